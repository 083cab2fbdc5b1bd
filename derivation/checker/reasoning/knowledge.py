"""What a document has established up to some point."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from math import inf

from msgspec.structs import replace

from derivation.checker.reasoning.budget import PATIENCE, Budget, is_legible
from derivation.checker.reasoning.conventions import Conventions
from derivation.checker.reasoning.cues import Paragraph, speaks_of_zeros_and_ones
from derivation.checker.reasoning.facts import (
    SPELLINGS,
    Fact,
    Kind,
    Spelling,
    spelled,
    spelled_term,
)
from derivation.checker.reasoning.forms import (
    NOISE,
    RESPONSES,
    ZERO,
    addends,
    is_first_derivative,
    is_moment,
    is_name,
    is_numeric,
    is_statistic,
    named_symbol,
    total,
)
from derivation.checker.reasoning.screen import Screen
from derivation.checker.reasoning.spelling import for_each_observation
from derivation.checker.reasoning.vocabulary import Vocabulary
from derivation.prover import Context
from derivation.terms import Div, Mean
from derivation.terms.nodes import (
    Add,
    Call,
    Dots,
    Function,
    Group,
    Matrix,
    Mul,
    Neg,
    Relation,
    Sum,
    Symbol,
    Term,
)
from derivation.terms.tree import symbols, walk

OF_CHANCE = ("independent", "uncorrelated")

# Bounds on what one step may look back at, which keep the time linear in the text.
MAX_MEANINGS = 3
MAX_EQUATIONS = 30
MAX_GRADIENTS = 12
MAX_STATED = 40
MAX_PARAGRAPHS = 3
MAX_SCREENS = 256
MAX_GRID = 60  # Nodes in a premise that has a matrix written out.
# Displays for which an equation stays in force, unless it is about the data as a whole.
LIFE_OF_EQUATION = 8
LIFE_OF_SUPPOSITION = 2


def is_usable(term: Term) -> bool:
    """A premise that the kernel cannot read would spoil every step that reached it."""
    kinds = set(map(type, walk(term)))
    if Matrix in kinds and (Dots in kinds or len(walk(term)) > MAX_GRID):
        return False
    return not kinds & {Dots, Matrix} or is_legible(Relation(term, term), Context())


def _may_be_minimised(value: Term) -> bool:
    """Nobody sets the slope of R² or of the explained sum of squares to zero."""
    return is_statistic(value) and not any(
        type(node) is Mean or (type(node) is Div and is_statistic(node.denominator))
        for node in walk(value)
    )


class Knowledge:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.budget = Budget()
        # Neighbouring steps rest on the same premises, which are slow to meet.
        self.screen = lru_cache(MAX_SCREENS)(partial(Screen, counts=vocabulary.counts.names))
        self.assumptions = Context(patience=PATIENCE)  # What is random, symmetric and so on.
        self.independence = False  # The text called something independent without naming it.
        self.recent: deque[Paragraph] = deque(maxlen=MAX_PARAGRAPHS)  # Of this section.
        self._unsearched: list[str] = []  # For talk of zeros and ones.
        self._two_valued = False
        self.names: dict[Spelling, dict[str, list[Fact]]] = {spelling: {} for spelling in SPELLINGS}
        self.upcoming: dict[str, Fact] = {}  # Definitions that follow the step in hand.
        self.moments: dict[Term, Fact] = {}
        self.stated: dict[Term, Fact] = {}
        self.equations: deque[Fact] = deque(maxlen=MAX_EQUATIONS)
        self.gradients: dict[tuple[Term, bool], Fact] = {}
        self.objective: Fact | None = None
        self.conventions = Conventions(vocabulary, None)
        self.noise: set[Symbol] = set()
        self.divisor: Term | None = None  # What the words say that a sample variance divides by.
        self.errors: set[str] = set()  # The families that the words call errors.
        self.mentioned: set[str] = set()
        self._usual: dict[tuple[Term, Spelling, bool], list[Fact]] = {}
        self.unread: set[str] = set()
        self.zero_divisors: set[Term] = set()  # Those that have been reported.
        self.replaced: dict[int, int] = {}  # By their orders: a definition, and its successor.
        self.is_supposing = False  # What is recorded meanwhile stands under a passing "if".
        self._supposed: list[Fact | tuple[str, Symbol]] = []
        self.section = 0  # The order of the last fact before the latest heading.
        self.line = self.formula = self._order = 0
        self._deriving = False
        # Of the chain in hand: what its moments are conditional on, and how it was spelled.
        self.fixed: frozenset[Symbol] = frozenset()
        self.as_written: Callable[[Term], Term] = lambda term: term

    def fact(self, relation: Relation, kind: Kind, slip: int | None = None) -> Fact:
        self._order += 1
        fact = Fact(
            relation, kind, self.line, self.formula, slip, self._order, is_result=self._deriving
        )
        self._supposed += [fact] * self.is_supposing
        return fact

    def is_latest(self, fact: Fact) -> bool:
        """Whether it comes from this display or the one before."""
        return self.formula - fact.formula <= 1

    def hear(self, paragraph: str) -> None:
        """Call it before the paragraph's own assumptions are recorded."""
        self.recent.append(Paragraph(paragraph, self.line, self._order, self.formula))
        self._unsearched.append(paragraph)

    @property
    def two_valued(self) -> bool:
        """Whether the text has spoken of something that is its own square."""
        self._two_valued = self._two_valued or any(map(speaks_of_zeros_and_ones, self._unsearched))
        self._unsearched.clear()
        return self._two_valued

    def begin_section(self) -> None:
        self.section = self._order
        self.recent.clear()
        self.generalise()

    @property
    def has_suppositions(self) -> bool:
        return bool(self._supposed)

    def generalise(self) -> None:
        """Drop what was only supposed in passing."""
        for supposed in self._supposed:
            if not isinstance(supposed, Fact):
                self.retract(*supposed)
            elif self.moments.get(supposed.relation.left) is supposed:
                del self.moments[supposed.relation.left]
            else:
                supposed.until = -1
        self._supposed.clear()

    @contextmanager
    def deriving(self) -> Iterator[None]:
        """What is recorded meanwhile has just been proved."""
        self._deriving = True
        yield
        self._deriving = False

    def loose_key(self, name: Term) -> str:
        return self.vocabulary.key(self.vocabulary.respelled(name, hats=True))

    def mention(self, *terms: Term) -> None:
        for term in terms:
            self.mentioned.update(
                self.vocabulary.profile(self.vocabulary.respelled(term, True)).names
            )

    def is_size(self, name: Term) -> bool:
        """Whether a letter has a meaning though no relation gave it one, as n, p and I have."""
        return isinstance(name, Symbol) and name.name in self.sizes - {"e"} and not name.accents

    @property
    def sizes(self) -> frozenset[str]:
        sides = (side for shape in self.assumptions.shapes.values() for side in shape)
        return self.vocabulary.universal | set("".join(sides))

    @property
    def noise_families(self) -> set[str]:
        return {symbol.family for symbol in self.noise}

    def is_new(self, name: Term) -> bool:
        """Whether no relation so far has used the name, with or without a hat."""
        return self.loose_key(name) not in self.mentioned

    def meaning(self, name: Term) -> Fact | None:
        known = self.names["literal"].get(self.vocabulary.key(name))
        return known[-1] if known else None

    def define(self, name: Term, value: Term, slip: int | None = None) -> None:
        if not is_usable(value):
            self.forget(name)
            return
        kind = self._kind(name, value)
        each = for_each_observation(name) if isinstance(name, Call) else None
        if each and not any(isinstance(node, Sum | Dots) for node in walk(value)):
            self._store(Relation(each, value), kind, slip)
        fact = self._store(Relation(name, value), kind, slip)
        if kind == "definition" and _may_be_minimised(value) and not self._is_indexed(name):
            self.objective = fact
        usual = self.conventions.after(name, value, kind == "model", fact is self.objective)
        if usual is not self.conventions:
            self.conventions, self._usual = usual, {}
        if kind == "model":
            self._solve_for_noise(name, value)
        if isinstance(name, Symbol) and name.name in RESPONSES and not name.indices:
            row = self.vocabulary.lifted(Add((name, value)))
            if isinstance(row, Add) and (name.accents or self._noise_of(value)):
                self._store(Relation(row.terms[0], row.terms[1]), kind, slip)
                if kind == "model":
                    self._solve_for_noise(row.terms[0], row.terms[1])

    def usual_meanings(
        self, key: str, name: Term, spelling: Spelling, matrices: bool
    ) -> list[Fact]:
        """What authors mean by a name that this one never defines, in each reading."""
        if key in self.unread:
            return []
        if (found := self._usual.get((name, spelling, matrices))) is None:
            meanings = self.conventions.meanings(name, spelling == "hatless", matrices)
            found = self._usual[name, spelling, matrices] = [
                Fact(spelled(meaning, spelling, self.vocabulary), "convention")
                for meaning in meanings
            ]
        return found if found and self.vocabulary.key(found[0].relation.left) == key else []

    def presume(self, definition: Relation) -> None:
        """Give a name its usual meaning, unless the text has given it one."""
        if self.meaning(definition.left) is None:
            self._store(definition, "convention", None).line = 0
            self.mention(definition.left)

    def forget(self, name: Term) -> None:
        """The name was given a meaning that could not be read, so its usual one is no guide."""
        self.unread.add(self.vocabulary.key(name))
        for spelling in SPELLINGS:
            key = self.vocabulary.key(spelled_term(name, spelling, self.vocabulary))
            self.names[spelling].pop(key, None)
        self._drop_results_about(name)

    def impose(
        self,
        relation: Relation,
        slip: int | None = None,
        supposed: bool = False,
        stationary: bool = False,
    ) -> None:
        for old in [fact for fact in self.equations if fact.relation == relation]:
            self.equations.remove(old)
        is_value = is_name(relation.left) and is_numeric(relation.right)
        if is_usable(relation.left) and is_usable(relation.right):
            fact = self.fact(relation, "equation", slip)
            fact.is_stationary = stationary
            if not stationary and not is_statistic(Add((relation.left, relation.right))):
                brief = is_value or (supposed and is_name(relation.left))
                fact.until = self.formula + (LIFE_OF_SUPPOSITION if brief else LIFE_OF_EQUATION)
            self.equations.append(fact)
        match relation:
            case Relation(left=Function(name="log" | "ln", arguments=(inner,)), right=value):
                self.impose(Relation(inner, Function("exp", (value,))), slip, supposed)

    def keep(self, relation: Relation) -> None:
        """Leave an imposed equation in force to the end."""
        for fact in self.equations:
            if fact.relation == relation:
                fact.until = inf

    def state(self, head: Term, value: Term, slip: int | None = None) -> None:
        """Remember what a derivative or moment came to."""
        self.stated.pop(head, None)
        self.stated[head] = self.fact(Relation(head, value), "stated", slip)
        if len(self.stated) > MAX_STATED:
            del self.stated[next(iter(self.stated))]

    def worked_out(self, derivative: Term) -> list[Fact]:
        """What the text found this derivative to be, at any point, each set to zero."""
        outline = self._outline(derivative)
        return [
            fact for (head, _), fact in self.gradients.items() if self._outline(head) == outline
        ]

    def _outline(self, derivative: Term) -> Term:
        return self.vocabulary.respelled(derivative, hats=True)

    def note_gradient(self, head: Term, value: Term, slip: int | None) -> None:
        """Keep the latest right and the latest wrong form of each first derivative."""
        if is_first_derivative(head):
            key = (head, slip is None)
            self.gradients.pop(key, None)
            self.gradients[key] = self.fact(Relation(value, ZERO), "gradient", slip)
            if len(self.gradients) > MAX_GRADIENTS:
                del self.gradients[next(iter(self.gradients))]

    def assume_moment(self, moment: Function, value: Term) -> None:
        factors = symbols(value) if isinstance(value, Mul | Symbol) else []
        capitals = [s for s in factors if s.name.lstrip("\\")[0].isupper() and not s.indices]
        if moment.name in ("Var", "Cov") and len(moment.arguments) == len(capitals) == 1:
            self.assume("symmetric", *(s for s in capitals if s.name not in ("I", "X")))
        counts = (s for s in moment.arguments if isinstance(s, Symbol) and s not in symbols(value))
        self.assume("random", *(s for s in counts if s.family in self.vocabulary.counts.names))
        self.moments.pop(moment, None)
        self.moments[moment] = self.fact(Relation(moment, value), "moment")
        if len(self.moments) > MAX_STATED:
            del self.moments[next(iter(self.moments))]

    def assume(self, quality: str, *subjects: Symbol) -> None:
        """Add symbols to one of the sets of a Context, such as `independent`."""
        known = getattr(self.assumptions, quality)
        self.assumptions = replace(self.assumptions, **{quality: known.union(subjects)})
        if self.is_supposing and quality != "random":
            self._supposed += [(quality, symbol) for symbol in subjects if symbol not in known]

    def retract(self, quality: str, *subjects: Symbol) -> None:
        """What was independent stays random."""
        known = getattr(self.assumptions, quality)
        random = self.assumptions.random | (known if quality in OF_CHANCE else frozenset())
        changes = {"random": random, quality: known.difference(subjects)}
        self.assumptions = replace(self.assumptions, **changes)
        for subject in known.intersection(subjects):
            self._drop_results_about(subject)

    def replace_meaning(self, name: Term) -> None:
        """The name is about to get a meaning that does not follow from those it has."""
        for fact in self.names["literal"].get(self.vocabulary.key(name), ()):
            self.replaced[fact.order] = self._order + 1

    def _store(self, relation: Relation, kind: Kind, slip: int | None) -> Fact:
        fact = self.fact(relation, kind, slip)
        if kind == "definition" and self.meaning(relation.left):
            self._drop_results_about(relation.left)
        for spelling in SPELLINGS:
            name = spelled_term(relation.left, spelling, self.vocabulary)
            meanings = self.names[spelling].setdefault(self.vocabulary.key(name), [])
            meanings[:] = [old for old in meanings if old.relation != relation][1 - MAX_MEANINGS :]
            meanings.append(fact)
        return fact

    def _drop_results_about(self, name: Term) -> None:
        key = self.vocabulary.key(name)
        for head in [head for head in self.stated if key in self.vocabulary.profile(head).names]:
            del self.stated[head]
        for stale in [at for at in self.gradients if key in self.vocabulary.profile(at[0]).names]:
            del self.gradients[stale]

    def _is_indexed(self, name: Term) -> bool:
        symbol = name.function if isinstance(name, Call) else named_symbol(name)
        return symbol is not None and self.vocabulary.is_indexed(symbol)

    def _kind(self, name: Term, value: Term) -> Kind:
        symbol = named_symbol(name)
        if symbol is None:
            return "definition"
        if isinstance(name, Symbol) and symbol.name in RESPONSES and not symbol.accents:
            return "model"
        if not self.vocabulary.is_parameter(symbol) or any(map(is_moment, walk(value))):
            return "definition"
        if old := self.meaning(name):
            return old.kind
        return "solved" if symbol.accents or not self.is_new(name) else "definition"

    def _noise_of(self, value: Term) -> Symbol | None:
        last = addends(value)[-1]
        plain = isinstance(last, Symbol) and last.name in NOISE and not last.accents
        return last if plain and isinstance(last, Symbol) and last != value else None

    def _solve_for_noise(self, response: Term, value: Term) -> None:
        if noise := self._noise_of(value):
            self.noise.add(noise)
            known = self.meaning(noise)
            if known is None or known.kind == "noise":
                signal = Group(total(addends(value)[:-1]))
                self._store(Relation(noise, Add((response, Neg(signal)))), "noise", None)
