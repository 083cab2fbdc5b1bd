"""One set of premises under which a step might be meant."""

from collections.abc import Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from derivation.checker.reasoning.chance import Chance
from derivation.checker.reasoning.contexts import (
    as_usual,
    assumptions_for,
    maybe_symmetric,
    measured,
    rectangular,
    specimens_for,
    unsaid,
)
from derivation.checker.reasoning.counts import COUNT
from derivation.checker.reasoning.expansion import Expansion, Plan
from derivation.checker.reasoning.facts import Fact, spelled
from derivation.checker.reasoning.forms import TWO, with_regular_dots
from derivation.checker.reasoning.knowledge import Knowledge
from derivation.checker.reasoning.premises import NEARBY
from derivation.checker.reasoning.profile import Profile, count_in
from derivation.checker.reasoning.screen import Screen
from derivation.kernel.context import families
from derivation.lazy import lazy
from derivation.prover import Context, Proved, Refuted, Undecided, Verdict, infer_shapes
from derivation.prover.randomness import Assumption, with_randomness
from derivation.terms import (
    Mul,
    Neg,
    Relation,
    Symbol,
    Term,
    latex,
    substitute,
    symbols,
)

_LONG_AGO = 50  # Displays.
_MAX_REMOTE = 2
_CHEAPER = 40  # How much less a rough evaluation costs than a proof.


def as_read(claim: Relation, plan: Plan, stated: Sequence[Fact], knowledge: Knowledge) -> Relation:
    sides = [with_regular_dots(claim.left), with_regular_dots(claim.right)]
    if stated:
        results = {fact.relation.left: fact.relation.right for fact in stated}
        sides = [substitute(side, results) for side in sides]
    if plan.usual is not None and any(knowledge.vocabulary.profile(side).moments for side in sides):
        sides = [knowledge.conventions.of_sample(side, plan.usual) for side in sides]
    if sides[0] is not claim.left or sides[1] is not claim.right:
        claim = Relation(sides[0], sides[1], claim.sign)
    return spelled(claim, plan.spelling, knowledge.vocabulary)


class View(Struct, frozen=True, eq=False, dict=True):
    claim: Relation  # As it is read here.
    plan: Plan
    expansion: Expansion
    definitions: tuple[Relation, ...]
    equations: Sequence[Fact]
    stated: Sequence[Fact]
    is_ambiguous: bool = False  # Another reading of the usual names would give another view.
    specimens: tuple[Relation, ...] = ()  # Definitions made up for functions that have none.
    unsaid: Sequence[Assumption] | None = None  # Usual assumptions that it takes as made.

    @property
    def knowledge(self) -> Knowledge:
        return self.expansion.knowledge

    def read(self, claim: Relation) -> Relation:
        return as_read(claim, self.plan, self.stated, self.knowledge)

    def proof(self) -> Proved | None:
        if not self.may_hold or self._is_far_fetched:
            return None
        return self.knowledge.budget.prove(self.claim, self.context, likely=self.differs is False)

    @property
    def may_hold(self) -> bool:
        if self.claim.sign != "=":
            return not self.differs
        return not (self.lonely or self.differs)

    @lazy
    def guesswork(self) -> int:
        """How unlikely a proof is, where no rough evaluation speaks for one."""
        if self.differs is False and not self.is_flat:
            return 0
        now = self.knowledge.formula
        has_grid = any(fact.profile(self.knowledge.vocabulary).has_grid for fact in self.facts)
        return (
            1
            + 6 * has_grid
            + sum(1 if now - fact.formula <= NEARBY else 3 for fact in self.equations)
        )

    @lazy
    def _is_far_fetched(self) -> bool:
        """Facts from long ago that do not fit together are dear to try, and seldom meant."""
        past = self.knowledge.formula - _LONG_AGO
        remote = sum(0 < fact.formula < past for fact in self.facts)
        return remote > _MAX_REMOTE and self.expansion.random and self.differs is None

    @property
    def is_flat(self) -> bool:
        """Whether its rough evaluation takes matrices for numbers, which agree too easily."""
        return self.expansion.matrices

    def prove(self, other: Relation, given: Sequence[Relation] | None = None) -> Proved | None:
        """Prove another relation, perhaps with other equations in place of those of the view."""
        if self._is_far_fetched:
            return None
        claim = self.read(other)
        equations = None if given is None else tuple(map(self.read, given))
        left, right = self._sides
        self.knowledge.budget.pay(1 + (left.size + right.size) // _CHEAPER)
        differs = (self._screen if equations is None else self._screen_for(equations)).differs(
            claim
        )
        # What has lost the rough value that the claim had is no nearer to being true.
        is_lost = differs is None and self.differs and equations is None and claim.sign == "="
        if differs or is_lost:
            return None
        context = self.context if equations is None else replace(self.context, equations=equations)
        return self.knowledge.budget.prove(claim, context)

    def seems_true(self, other: Relation, given: Relation) -> bool:
        """Whether a rough evaluation finds no difference at a point that meets the premise."""
        return self._screen_for([self.read(given)]).differs(self.read(other)) is False

    def is_multiple(self, fixed: Relation, written: Relation) -> bool:
        """Whether an edit only negates or rescales the whole of the side that it changes."""
        side = "left" if fixed.right == written.right else "right"
        new, old = getattr(fixed, side), getattr(written, side)
        count = self.count or COUNT
        pairs: list[tuple[Term, Term]] = [(new, Neg(old))]
        pairs += [(a, Mul((by, b))) for by in (TWO, count) for a, b in ((new, old), (old, new))]
        return any(self.prove(Relation(*pair), given=()) for pair in pairs)

    @lazy
    def verdict(self) -> Verdict:
        return self.knowledge.budget.judge(self.claim, self.context)

    @property
    def refutation(self) -> Refuted | None:
        """A counterexample, even one that an assumption the text never made would rule out."""
        if isinstance(self.verdict, Undecided):
            return self.verdict.refutation
        return self.verdict if isinstance(self.verdict, Refuted) else None

    @lazy
    def square_refutation(self) -> Refuted | None:
        """Where vectors do not fit, the only reading left is that all are square matrices."""
        letters = symbols(self.claim.left, self.claim.right)
        shapes = {s: ("2", "2") for s in letters if s.name not in ("n", "\\sigma", "\\lambda")}
        return self._refuted_with(shapes, misshapen=False)

    def misfit(self, fixed: Relation) -> Refuted | None:
        """That the shapes cannot agree, given those of a relation in which they do."""
        fitting = infer_shapes([self.read(fixed)], self.context)
        shapes = {
            s: (rows if rows == "1" else "3", columns if columns == "1" else "3")
            for s, (rows, columns) in fitting.items()
        }
        return self._refuted_with(shapes, misshapen=True)

    @lazy
    def sized_refutation(self) -> Refuted | None:
        """With each matrix under a determinant taken to have two rows."""
        sized = dict.fromkeys(measured(self.expansion), ("2", "2"))
        shapes = {**sized, **self.context.shapes}
        return self._refuted_with(shapes, misshapen=False) if sized else None

    def _refuted_with(
        self, shapes: Mapping[Symbol, tuple[str, str]], *, misshapen: bool
    ) -> Refuted | None:
        verdict = self.knowledge.budget.judge(self.claim, replace(self.context, shapes=shapes))
        return verdict if isinstance(verdict, Refuted) and verdict.misshapen == misshapen else None

    @lazy
    def needs(self) -> str | None:
        """The usual assumption under which the relation would be true."""
        if isinstance(self.verdict, Undecided) and self.verdict.needs:
            return self.verdict.needs
        if self.refutation is None or self.differs:
            return None
        budget, known = self.knowledge.budget, self.context
        squares = tuple(
            s for s in maybe_symmetric(self.expansion) if s not in rectangular(self.claim)
        )
        for chosen in dict.fromkeys([*((symbol,) for symbol in squares[:3]), squares]):
            context = replace(known, symmetric=known.symmetric | frozenset(chosen))
            if chosen and budget.prove(self.claim, context):
                verb = "are" if chosen[1:] else "is"
                return f"{' and '.join(map(latex, chosen))} {verb} symmetric"
        return None

    @lazy
    def with_usual_assumptions(self) -> "View | None":
        usual = unsaid(self.claim, self.context) if self.expansion.random else []
        may_differ = usual or maybe_symmetric(self.expansion)
        return replace(self, unsaid=usual) if may_differ else None

    @property
    def concrete(self) -> "View":
        """The view with an example for each undefined function, so that it can be refuted."""
        return self._with_specimens or self

    @lazy
    def _with_specimens(self) -> "View | None":
        specimens = () if self.equations else specimens_for(self.expansion)
        return replace(self, specimens=specimens) if specimens else None

    @property
    def is_plainly_open(self) -> bool:
        """Whether it is no identity, as can be seen without the kernel."""
        return bool(self.differs or self.lonely) and not self.expansion.random

    @lazy
    def count(self) -> Symbol | None:
        facts = (*self.equations, *self.expansion.facts)
        return count_in([*self._sides, *(f.profile(self.knowledge.vocabulary) for f in facts)])

    @lazy
    def differs(self) -> bool | None:
        """Whether a rough evaluation tells the sides apart, or None if there is none."""
        return self._screen.differs(self.claim)

    @lazy
    def facts(self) -> tuple[Fact, ...]:
        return (*self.equations, *self.stated, *self.expansion.facts)

    @lazy
    def stems(self) -> tuple[frozenset[str], frozenset[str]]:
        """What each side rests on."""
        left, right = map(self.expansion.stems, self._sides)
        return left, right

    @lazy
    def lonely(self) -> set[str]:
        """The quantities that nothing cancels, so that no proof can exist."""
        premises = [fact.profile(self.knowledge.vocabulary) for fact in self.equations]
        return self.expansion.lonely(self._sides, premises)

    @property
    def slip(self) -> int | None:
        return next((fact.slip for fact in self.facts if fact.slip), None)

    @property
    def is_conventional(self) -> bool:
        return self.plan.usual is not None

    @property
    def is_closed(self) -> bool:
        """Whether both sides are about the same quantities."""
        return self.stems[0] == self.stems[1]

    @property
    def is_near(self) -> bool:
        """Whether it has an equation that the step may be rearranging."""
        now = self.knowledge.formula
        return any(f.kind == "gradient" or now - f.formula <= NEARBY for f in self.equations)

    @lazy
    def context(self) -> Context:
        known = assumptions_for(self.expansion)
        context = replace(
            known,
            definitions=self.definitions + self.specimens,
            equations=tuple(fact.relation for fact in self.equations),
            count=self.count,
            matrices=known.matrices and not self.specimens,
        )
        if self.unsaid is None:
            return context
        return as_usual(self.claim, context, self.expansion, self.unsaid)

    @property
    def _sides(self) -> tuple[Profile, Profile]:
        profile = self.expansion.vocabulary.profile
        return profile(self.claim.left), profile(self.claim.right)

    @lazy
    def _screen(self) -> Screen:
        stated = [fact.relation for fact in self.equations]
        return self._screen_for(self.context.equations if self.unsaid else stated)

    def _screen_for(self, equations: Sequence[Relation]) -> Screen:
        definitions, chance = self.definitions + self.specimens, None
        if self.expansion.random:
            context = replace(self.context, equations=tuple(equations))
            context = with_randomness([self.claim.left, self.claim.right], context)
            uncorrelated = frozenset(families(context.uncorrelated | context.independent))
            chance = Chance(frozenset(context.random_families), uncorrelated)
            definitions, equations = context.definitions, context.equations
        return self.knowledge.screen(
            definitions, tuple(equations), flat=self.is_flat, chance=chance
        )
