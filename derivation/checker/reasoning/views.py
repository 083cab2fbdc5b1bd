"""The few sets of premises under which a step might be meant, likeliest first."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from msgspec import Struct
from msgspec.structs import replace

from derivation.checker.reasoning.conventions import READINGS
from derivation.checker.reasoning.expansion import Depth, Expansion, Plan, Reach
from derivation.checker.reasoning.facts import SPELLINGS, Fact, Spelling, spelled, spelled_term
from derivation.checker.reasoning.forms import (
    is_moment,
    named_symbol,
    variables,
)
from derivation.checker.reasoning.guesses import confuses_estimates
from derivation.checker.reasoning.knowledge import Knowledge
from derivation.checker.reasoning.premises import Premises
from derivation.checker.reasoning.view import View, as_read
from derivation.lazy import lazy
from derivation.terms import (
    Add,
    Call,
    Derivative,
    Pow,
    Relation,
    Symbol,
    symbols,
    ungroup,
    walk,
)

MAX_VIEWS = 32


class Aim(Struct, frozen=True):
    """What the place of a step in the text allows it to rest on."""

    rearranges: bool = False  # It opens a chain, so it may follow from an earlier equation.
    stationary: bool = False  # It may rest on a derivative being zero.
    variables: tuple[Symbol, ...] = ()  # Its chain works out a derivative by these.
    free: frozenset[str] = frozenset()  # It solves for these, so their old values are no premise.
    keeps_hats: bool = False  # Its chain sets an estimate beside the parameter itself.
    is_derived: bool = True  # It stands where steps do, and not where formulas are merely stated.
    by_equations: bool = True  # It may rest on equations, and not only on definitions.


class Views:
    def __init__(self, knowledge: Knowledge, claim: Relation, aim: Aim) -> None:
        self.knowledge, self.vocabulary = knowledge, knowledge.vocabulary
        self.claim, self.aim = claim, aim
        self.whole = Add((claim.left, claim.right))
        self.profile = self.vocabulary.profile(self.whole)
        self.hidden: Symbol | None = None  # A variable that the differentiated term does not show.
        self._seen: set[object] = set()
        self._reach = Reach(knowledge, self.whole)

    def __iter__(self) -> Iterator[View]:
        premises = self._premises if self.aim.by_equations else ()
        families = [self._definitional(), self._conventional(), self._equational(premises)]
        if self.aim.rearranges:
            # A result is better proved from the equation before it than from its announcement.
            families.insert(0 if self.aim.free else 1, families.pop())
            families.insert(0, islice(self._equational(self._premises.latest()), 1))
        if not self.profile.variables:
            # What a name stands for decides whether it is random, so there it comes first.
            families.insert(len(families) * self.profile.moments, map(self._view, [Plan("none")]))
        return islice(filter(self._is_worth_trying, chain(*families)), MAX_VIEWS)

    def unfolded(self, depth: Depth) -> View:
        expansion = Expansion(self.knowledge, [self.profile], Plan(depth))
        return View(self.claim, expansion.plan, expansion, expansion.definitions(), (), ())

    def given(self, premise: Fact) -> View | None:
        view = self._view(Plan("definitions", self._spellings[-1]), [premise])
        return view if self._is_worth_trying(view) else None

    def with_free_parameters(self) -> View | None:
        view = self.unfolded("definitions")
        return None if self._hides_variable(view.expansion, self.claim, ()) else view

    @lazy
    def _premises(self) -> Premises:
        return Premises(self._reach, self._spellings[-1], self.aim.variables, self.aim.stationary)

    @lazy
    def _spellings(self) -> list[Spelling]:
        """Dropping hats must not merge an estimate with the parameter beside it."""
        # The variable of a derivative that is shown at the estimates is not used beside them.
        left = self.claim.left
        found = symbols(left.body if type(left) is Derivative else left, self.claim.right)
        merged = len({self.vocabulary.unhatted(symbol) for symbol in found}) < len(found)
        random = self.profile.moments and not self.profile.variables
        return list(SPELLINGS[:2] if merged or random or self.aim.keeps_hats else SPELLINGS)

    def _distinct_spellings(self) -> list[Spelling]:
        """Those that change the step, or the definitions that it reaches."""
        found: dict[object, Spelling] = {}
        for spelling in self._spellings:
            reached = self._reach(spelling)
            found.setdefault((id(reached.profiles[0]), *reached.chosen.values()), spelling)
        return list(found.values())

    def _definitional(self) -> Iterator[View]:
        yield (shallow := self._view(Plan("unshared")))
        stated = self._stated()
        if stated:
            yield self._view(Plan("unshared"), stated=stated)
        meanings = self.knowledge.names["literal"]
        others = [f for key in self._reach("literal").chosen for f in meanings.get(key, ())[-2::-1]]
        yield from (self._view(Plan("unshared", instead=fact)) for fact in others[:2])
        deeper: tuple[Depth, ...] = ("definitions", "all")
        for spelling in self._distinct_spellings():
            view = shallow if spelling == "literal" else self._view(Plan("unshared", spelling))
            yield view
            if view.expansion.could_deepen:
                yield from (self._view(Plan(depth, spelling)) for depth in deeper)
            elif self.aim.variables and any(fact.kind == "solved" for fact in view.facts):
                yield self._view(Plan("definitions", spelling))  # The other parameters held fixed.
            if stated:
                yield self._view(Plan("all", spelling), stated=stated)
        yield from (self._view(Plan("all", instead=fact)) for fact in others[:3])

    def _conventional(self) -> Iterator[View]:
        spellings = self._spellings
        choices: list[tuple[Depth, Spelling]] = [("unshared", spellings[0])]
        choices += [("all", spelling) for spelling in spellings[1:]]
        choices += [("unshared", spellings[-1])] if self.aim.variables else []
        choices = [choice for choice in choices if self._has_usual_names(self._reach(choice[1]))]
        for reading in range(READINGS):
            for depth, spelling in [*choices]:
                yield (view := self._view(Plan(depth, spelling, reading)))
                if not view.is_ambiguous:
                    choices.remove((depth, spelling))

    def _equational(self, choices: Iterable[Sequence[Fact]]) -> Iterator[View]:
        may_combine = self.aim.is_derived or self.aim.free
        for premises in (choice for choice in choices if may_combine or len(choice) == 1):
            spelling = self._spelling_for(premises, self._spellings)
            yield (view := self._view(Plan("unshared", spelling), premises))
            if len(premises) == 1 and view.expansion.could_deepen:
                yield self._view(Plan("all", spelling), premises)
            is_simple = premises[0].kind == "gradient" or len(premises) == 1
            if is_simple and self._has_usual_names(view.expansion):
                yield self._view(Plan("unshared", spelling, usual=0), premises)

    def _has_usual_names(self, expansion: Expansion) -> bool:
        return self.profile.moments or expansion.has_usual_names()

    def _spelling_for(self, premises: Sequence[Fact], spellings: list[Spelling]) -> Spelling:
        """Hats are kept where the step and its premises agree on them."""
        used = [self.profile, *(fact.profile(self.vocabulary) for fact in premises)]
        keys = {key for profile in used for key in profile.names}
        keys |= self._reach("literal").uses.keys()
        for premise in premises:
            keys |= self._reach("literal", premise).uses.keys()
        plain = {key.removeprefix("\\hat{").replace("}", "").replace("^{*", "") for key in keys}
        twins = len(plain) < len(keys) or any("\\hat" in key for key in keys)
        return spellings[-1] if twins else "loose"

    def _stated(self) -> list[Fact]:
        stated = self.knowledge.stated
        if not stated or not (self.profile.moments or self.profile.variables):
            return []
        heads = (
            node
            for node in walk(self.whole)
            if isinstance(node, Derivative | Call) or is_moment(node)
        )
        return [stated[head] for head in dict.fromkeys(heads) if head in stated]

    def _view(self, plan: Plan, premises: Sequence[Fact] = (), stated: Sequence[Fact] = ()) -> View:
        vocabulary = self.vocabulary
        claim = as_read(self.claim, plan, stated, self.knowledge)
        premises = [fact.spelled(plan.spelling, vocabulary) for fact in premises]
        if premises:
            whole = vocabulary.profile(Add((claim.left, claim.right)))
            profiles = [whole, *(fact.profile(vocabulary) for fact in premises)]
        else:
            profiles = [vocabulary.profile(claim.left), vocabulary.profile(claim.right)]
        if free := self._free(plan, claim, bool(premises)):
            plan = replace(plan, free=free)
        expansion = Expansion(self.knowledge, profiles, plan)
        if any(profile.variables for profile in profiles[1:]) and premises:
            expansion, premises = self._at_a_point(expansion, premises)
        is_ambiguous = expansion.is_ambiguous
        if plan.usual is not None:
            is_ambiguous |= self.profile.moments and claim != as_read(
                self.claim, replace(plan, usual=plan.usual + 1), stated, self.knowledge
            )
            is_plain = all(fact.kind != "convention" for fact in expansion.facts)
            if is_plain and claim == spelled(self.claim, plan.spelling, vocabulary):
                plan = replace(plan, usual=None)
        return View(claim, plan, expansion, expansion.definitions(), premises, stated, is_ambiguous)

    def _is_worth_trying(self, view: View) -> bool:
        equations = [fact.relation for fact in view.equations]
        identity = (view.claim, frozenset(view.definitions), frozenset(equations))
        if identity in self._seen:
            return False
        self._seen.add(identity)
        if view.plan.spelling == "hatless" and confuses_estimates(self.claim, view):
            return False
        return not self._hides_variable(view.expansion, view.claim, equations)

    def _free(self, plan: Plan, claim: Relation, solving: bool) -> frozenset[str]:
        free = self.aim.free if solving else frozenset()
        if not self.aim.variables:
            return free
        # At the optimum every derivative is zero, which would prove any multiple of it.
        varied = spelled_term(Add(self.aim.variables), plan.spelling, self.vocabulary)
        keys = self.vocabulary.profile(varied).names.keys()
        known = self.knowledge.names[plan.spelling]
        return free | {
            key
            for key in keys & self.vocabulary.profile(claim.right).names.keys()
            if key not in known or known[key][-1].kind != "definition"
        }

    def _at_a_point(
        self, expansion: Expansion, premises: Sequence[Fact]
    ) -> tuple[Expansion, Sequence[Fact]]:
        """A derivative that is set to zero is taken before any parameter gets its value."""
        solved = {key for key, fact in expansion.chosen.items() if _is_value(fact)}
        if not solved:
            return expansion, premises
        facts = [expansion.chosen[key] for key in sorted(solved)]
        values = [fact.recast(fact.relation, "equation") for fact in facts]
        profiles = [*expansion.profiles, *(fact.profile(self.vocabulary) for fact in values)]
        plan = replace(expansion.plan, free=expansion.plan.free | solved)
        return Expansion(self.knowledge, profiles, plan), [*premises, *values]

    def _hides_variable(
        self, expansion: Expansion, claim: Relation, equations: Sequence[Relation]
    ) -> bool:
        """Whether a derivative is taken of a name whose dependence on the variable is unknown."""
        if not expansion.variables:
            return False
        sides = (
            side for relation in (claim, *equations) for side in (relation.left, relation.right)
        )
        for node in walk(*sides):
            if type(node) is Derivative and type(ungroup(node.body)) is not Derivative:
                inside = expansion.reached(self.vocabulary.profile(node.body))
                families = {key.partition("_")[0] for key in inside}
                unknown = inside - expansion.chosen.keys()
                bare = type(ungroup(node.body)) is Symbol and unknown == inside
                for variable in variables(node):
                    shown = variable.family in families and not (
                        bare and self.vocabulary.key(variable) not in inside
                    )
                    if not shown and (bare or any(map(_may_depend, unknown))):
                        self.hidden = variable
                        return True
        return False


def _is_value(fact: Fact) -> bool:
    symbol = named_symbol(fact.relation.left)
    fitted = fact.kind == "convention" and isinstance(fact.relation.left, Symbol | Pow)
    return fact.kind == "solved" or bool(fitted and symbol and not _is_running(symbol))


def _is_running(symbol: Symbol) -> bool:
    return Symbol("i") in symbol.indices


def _may_depend(key: str) -> bool:
    """Whether an undefined name could stand for a function of the parameters."""
    return key.partition("_")[0] not in ("x", "y", "X", "Y", "n", "N", "\\pi", "\\sigma")
