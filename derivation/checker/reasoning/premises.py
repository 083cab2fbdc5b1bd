"""Choose the equations in force from which a step might follow."""

from collections.abc import Iterator, Sequence, Set
from itertools import islice
from math import inf

from msgspec.structs import replace

from derivation.checker.reasoning.expansion import Expansion, Plan, Reach
from derivation.checker.reasoning.facts import Fact, Spelling
from derivation.checker.reasoning.forms import ZERO, is_numeric
from derivation.lazy import lazy
from derivation.terms import Call, Derivative, Number, Relation, Symbol, children, symbols, walk

NEARBY = 3  # Displays between an equation and one that rearranges it.
MAX_PREMISES = 4  # Equations tried, one at a time and then together.


class Premises:
    def __init__(
        self,
        reach: Reach,
        spelling: Spelling,
        varied: Sequence[Symbol],
        stationary: bool,
    ) -> None:
        """The step may be at an optimum, if it is `stationary`."""
        self.knowledge, self.vocabulary = reach.knowledge, reach.knowledge.vocabulary
        self.whole, self.reach, self.spelling = reach.whole, reach, spelling
        self.varied = {self.knowledge.loose_key(variable) for variable in varied}
        self.stationary = stationary

    def latest(self) -> Iterator[tuple[Fact, ...]]:
        """The equation just before the step, if that is about the same things."""
        known = (*self.knowledge.equations, *self.knowledge.gradients.values())
        for fact in self._singles[:1] if any(map(self.knowledge.is_latest, known)) else ():
            if self.knowledge.is_latest(fact):
                yield (fact,)

    def __iter__(self) -> Iterator[tuple[Fact, ...]]:
        yield from ((fact,) for fact in self._singles)
        for group in dict.fromkeys(
            (self._equations[:2], self._equations, self._gradients[:MAX_PREMISES])
        ):
            if len(group) > 1:
                yield group
        if self.stationary and (optimum := self._optimum()):
            yield from dict.fromkeys([*((fact,) for fact in optimum), optimum])

    @lazy
    def _equations(self) -> tuple[Fact, ...]:
        now = self.knowledge.formula
        facts = self.knowledge.equations
        in_force = [f for f in facts if f.until >= now or self._is_put_in(f.relation)]
        return tuple(islice(self._relevant(in_force), MAX_PREMISES))

    def _is_put_in(self, value: Relation) -> bool:
        """Whether the step replaces a letter that was once given a number, however long ago."""
        if type(value.left) is not Symbol or type(value.right) is not Number:
            return False
        left, right = map(self.vocabulary.profile, children(self.whole))
        key = self.vocabulary.key(value.left)
        return key in left.names and key not in right.names and len(right.names) > 1

    @lazy
    def _gradients(self) -> tuple[Fact, ...]:
        return (
            tuple(self._relevant([*self.knowledge.gradients.values()])) if self.stationary else ()
        )

    @lazy
    def _singles(self) -> list[Fact]:
        facts = sorted(self._equations + self._gradients, key=lambda fact: -fact.order)
        # With many parameters, the first derivative is as likely to be meant as the last.
        older = [
            fact for fact in facts[MAX_PREMISES + 1 :] if fact in self._gradients[MAX_PREMISES:]
        ]
        return facts[: MAX_PREMISES + 1] + older

    def _relevant(self, facts: Sequence[Fact]) -> Iterator[Fact]:
        """The equations that are about what the step is about, latest first."""
        if not facts:
            return
        reached = self.reach(self.spelling)
        own = {key.removesuffix("_*") for key in reached.uses}
        for fact in reversed(facts):
            profile = fact.spelled(self.spelling, self.vocabulary).profile(self.vocabulary)
            is_near = self.knowledge.formula - fact.formula <= NEARBY
            if profile.matrices and not (reached.matrices or self.knowledge.is_latest(fact)):
                continue
            if profile.has_grid and not (reached.profiles[0].has_grid and is_near):
                continue
            if fact.until < inf and self._is_left_in(fact.relation):
                continue
            stems: Set[str] = profile.stems
            if not stems <= own:
                expansion = self.reach(self.spelling, fact)
                stems = expansion.stems(expansion.profiles[0])
            shared, extra = stems & own, stems - own - {"\\sigma"}
            # What the step does not mention must be eliminated, which takes a system of equations.
            in_system = (
                fact.is_stationary
                or fact.kind == "gradient"
                or fact.formula == self.knowledge.formula
            )
            allowed = 2 if in_system else 1 if is_near or fact.is_result else 0
            if shared and len(extra) <= min(len(shared), allowed) and not stems & self.varied:
                yield fact

    def _is_left_in(self, value: Relation) -> bool:
        """Whether it gives a number to something that the step has not replaced."""
        return is_numeric(value.right) and value.left in walk(children(self.whole)[-1])

    def _optimum(self) -> tuple[Fact, ...]:
        """That the latest objective is flat in each parameter that the step names."""
        knowledge, vocabulary, objective = self.knowledge, self.vocabulary, self.knowledge.objective
        if objective is None or vocabulary.profile(self.whole).moments:
            return ()
        name = objective.relation.left
        name = name.function if isinstance(name, Call) and not name.given else name
        if knowledge.loose_key(name) in self.reach("hatless").uses:
            return ()
        inside = Expansion(
            knowledge, [vocabulary.profile(name)], Plan("definitions", "hatless", usual=0)
        )
        parameters = [
            symbol
            for symbol in symbols(vocabulary.respelled(self.whole, hats=True))
            if vocabulary.key(symbol) in inside.uses and self._is_unknown(symbol)
        ]
        if len(parameters) > MAX_PREMISES:
            return ()
        flat = (Relation(Derivative(name, (parameter,)), ZERO) for parameter in parameters)
        return tuple(replace(objective.recast(r, "gradient"), is_implied=True) for r in flat)

    def _is_unknown(self, symbol: Symbol) -> bool:
        known = self.knowledge.names["hatless"].get(self.vocabulary.key(symbol))
        return (
            self.vocabulary.is_parameter(symbol)
            and self.vocabulary.stem(symbol) not in self.vocabulary.columns
            and symbol.name not in self.vocabulary.universal | {"\\lambda"}
            and not (symbol.name.isupper() and symbol.name.isascii())
            and not (known and known[-1].kind == "definition")
        )
