"""Choose the definitions that a step reaches."""

from collections.abc import Iterable, Sequence
from itertools import chain, repeat
from operator import contains
from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from derivation.checker.reasoning.facts import Fact, Spelling, spelled_term
from derivation.checker.reasoning.forms import named_symbol
from derivation.checker.reasoning.knowledge import LIFE_OF_EQUATION, Knowledge
from derivation.checker.reasoning.profile import Profile
from derivation.terms import Call, Relation, Symbol, Term, symbols

# "unshared" unfolds only what tells the sides apart, which is fast and survives a stale meaning.
# "definitions" leaves parameters free, and "all" puts in the values found for them.
Depth: TypeAlias = Literal["none", "unshared", "definitions", "all"]
MAX_DEFINITIONS = 24


class Plan(Struct, frozen=True):
    depth: Depth
    spelling: Spelling = "literal"
    usual: int | None = None  # The reading in which undefined names get their usual meanings.
    free: frozenset[str] = frozenset()  # Keys that are not unfolded.
    instead: Fact | None = None  # Another meaning of one name.


class Expansion:
    """The definitions behind some terms, without cycles, and what each term then rests on."""

    def __init__(self, knowledge: Knowledge, profiles: Sequence[Profile], plan: Plan) -> None:
        self.knowledge, self.vocabulary, self.plan = knowledge, knowledge.vocabulary, plan
        self.chosen: dict[str, Fact] = {}
        self.moments: list[Fact] = []
        self.open: list[set[str]] = []
        self.uses: dict[str, dict[Term, None]] = {}
        self.random = self.matrices = False
        self.variables: list[Symbol] = []
        self.measured: list[Symbol] = []
        self.profiles = profiles
        self.is_ambiguous = False  # Another reading of the usual names would unfold otherwise.
        self._offers: dict[str, Fact] = {}  # For names that are reached and not settled.
        self._settled = set(plan.free)
        for profile in profiles:
            self.open.append(set(profile.names))
            self._note(profile)
        if plan.depth != "none":
            self._unfold()
            if self.random:
                self._add_moments()

    @property
    def facts(self) -> list[Fact]:
        return [*self.chosen.values(), *self.moments]

    def definitions(self) -> tuple[Relation, ...]:
        if not (self.chosen or self.moments):
            return ()
        found = [
            relation
            for key, fact in self.chosen.items()
            for relation in _fitted_to(fact.relation, self.uses[key])
        ]
        return (*dict.fromkeys(found), *(fact.relation for fact in self.moments))

    def leaves(self) -> list[Term]:
        """The names that are reached and left as they are."""
        found = (use for key, uses in self.uses.items() if key not in self.chosen for use in uses)
        return list(dict.fromkeys(found))

    def stems(self, profile: Profile) -> frozenset[str]:
        """The quantities that are left in a term once the chosen definitions are put in."""
        found: set[str] = set()
        seen: set[str] = set()
        waiting = [profile]
        while waiting:
            part = waiting.pop()
            defined: set[str] = set()
            for key in part.names.keys() & self.chosen.keys():
                defined |= {key, key.removesuffix("_*")}
                if key not in seen:
                    seen.add(key)
                    waiting.append(self.chosen[key].profile(self.vocabulary))
            found |= part.stems - defined
        return frozenset(found)

    def lonely(self, sides: Sequence[Profile], premises: Sequence[Profile]) -> set[str]:
        """The quantities that occur once in all, where nothing could cancel them."""
        vocabulary, chosen = self.vocabulary, self.chosen
        counts: dict[str, int] = {}
        visits = dict.fromkeys(chosen, 0)
        exposed: set[str] = set()
        bound = {key.partition("_")[0] for key in chain(chosen, *(p.names for p in premises))}

        def count(pending: list[tuple[Term, bool]]) -> None:
            for term, shows in pending:
                for key, quantity, cofactors in vocabulary.exposures(term):
                    is_open = shows and cofactors is not None and bound.isdisjoint(cofactors)
                    counts[quantity] = counts.get(quantity, 0) + 1
                    if key in chosen:
                        visits[key] += 1
                        if visits[key] <= 2:
                            pending.append((chosen[key].relation.right, is_open))
                    elif is_open:
                        exposed.add(quantity)

        count([(p.term, True) for p in sides] + [(p.term, len(premises) == 1) for p in premises])
        for fact in [*(f for key, f in chosen.items() if not visits[key]), *self.moments]:
            count([(fact.relation.right, False)])
            exposed -= {quantity for _, quantity, _ in vocabulary.exposures(fact.relation.left)}
        lonely = {name for name in exposed if counts[name] == 1}
        return lonely and lonely - self.knowledge.sizes

    @property
    def could_deepen(self) -> bool:
        """Whether its depth alone has kept some name from being unfolded."""
        return any(self._is_wanted(key, fact, "all") for key, fact in self._offers.items())

    def has_usual_names(self) -> bool:
        return any(
            self._usual(key) for key in self.uses.keys() - self._settled - self._offers.keys()
        )

    def _note(self, profile: Profile) -> None:
        uses, plan = self.uses, self.plan
        fresh: Iterable[str] = profile.names.keys() - uses.keys()
        if uses:
            for key, more in profile.names.items():
                uses[key] = uses[key] | more if key in uses else more
        else:
            uses |= profile.names
        if profile.matrices and not self.matrices:
            self.matrices = True
            fresh = fresh if plan.usual is None else uses  # Some names now mean matrices.
        self.random |= profile.moments
        self.variables += profile.variables
        self.measured += profile.measured
        known, upcoming = self.knowledge.names[plan.spelling], self.knowledge.upcoming
        for key in fresh if plan.depth != "none" else ():
            may_mean = key in known or key in upcoming or plan.usual is not None
            if may_mean and key not in self._settled and (fact := self._look_up(key)):
                self._offers[key] = fact

    def _unfold(self) -> None:
        while self._offers and len(self.chosen) < MAX_DEFINITIONS:
            latest = sorted([(fact.order, key) for key, fact in self._offers.items()], reverse=True)
            for _, key in latest:
                if self._is_wanted(key, self._offers[key], self.plan.depth):
                    self._choose(key, self._offers.pop(key))
                    break
            else:
                return

    def _choose(self, key: str, fact: Fact) -> None:
        self._settled.add(key)
        profile = fact.profile(self.vocabulary)
        reached = self.reached(profile)
        if key not in reached:
            self.chosen[key] = fact
            self._note(profile)
            for names in self.open:
                if key in names:
                    names.remove(key)
                    names |= reached - self.chosen.keys()

    def reached(self, profile: Profile) -> set[str]:
        """The names in a term, and in the chosen definitions behind it."""
        reached = set(profile.names)
        waiting = list(reached & self.chosen.keys())
        while waiting:
            if fact := self.chosen.get(waiting.pop()):
                new = fact.profile(self.vocabulary).names.keys() - reached
                reached |= new
                waiting += new
        return reached

    def _look_up(self, key: str) -> Fact | None:
        plan = self.plan
        known = self.knowledge.names[plan.spelling].get(key)
        fact = known[-1] if known else self.knowledge.upcoming.get(key)
        if known and plan.instead in known:
            fact = plan.instead
        if fact:
            is_old = 0 < fact.formula < self.knowledge.formula - LIFE_OF_EQUATION
            if is_old and fact.profile(self.vocabulary).has_grid:
                return None  # A matrix that is written out belongs to its own example.
            return fact.spelled(plan.spelling, self.vocabulary)
        if plan.usual is None or not (usual := self._usual(key)):
            return None
        self.is_ambiguous |= len(usual) > 1
        return usual[plan.usual % len(usual)]

    def _usual(self, key: str) -> list[Fact]:
        name = next(iter(self.uses[key]))
        return self.knowledge.usual_meanings(key, name, self.plan.spelling, self.matrices)

    def _is_wanted(self, key: str, fact: Fact, depth: Depth) -> bool:
        shared = all(map(contains, self.open, repeat(key)))
        if shared and depth == "unshared":
            return False
        if self.variables:
            is_estimate = depth == "all" and fact.kind == "solved" and key.startswith("\\hat")
            is_varied = any(key == self.vocabulary.key(variable) for variable in self.variables)
            if is_varied and not (is_estimate or fact.kind == "definition"):
                return False
            if fact.kind == "model":
                return False
        match fact.kind:
            case "noise":
                return not self.random
            case "model":
                if depth != "all" and self._has_moments(key):
                    return False
                if f"{key}_*" in self.uses and not self.matrices:
                    return False  # The line y = m x + b does not pass through the data.
                return self.random or not shared
            case "solved":
                return depth != "definitions"
        return True

    def _has_moments(self, key: str) -> bool:
        return any(key in self.vocabulary.profile(head).names for head in self.knowledge.moments)

    def _add_moments(self) -> None:
        """The given means and variances of the symbols that are left."""
        families = {key.partition("_")[0] for names in self.open for key in names}
        for known in self.knowledge.moments.values():
            fact = known.spelled(self.plan.spelling, self.vocabulary)
            subjects = symbols(fact.relation.left)
            if all(
                subject.family in families and self.vocabulary.key(subject) not in self.chosen
                for subject in subjects
            ):
                self.moments.append(fact)
                profile = fact.profile(self.vocabulary)
                self._note(profile)
                self.open[0] |= profile.names.keys() - self.chosen.keys()
        if self.moments:
            self._unfold()


def _fitted_to(definition: Relation, uses: Iterable[Term]) -> list[Relation]:
    """The definition of J(a, b) as one of J, and the reverse, as each use needs."""
    name, found = definition.left, []
    for use in uses:
        if type(name) is Call and type(use) is Symbol:
            found.append(replace(definition, left=name.function))
        elif type(use) is Call and not (
            type(name) is Call and len(name.arguments) == len(use.arguments)
        ):
            if all(map(named_symbol, use.arguments)):
                found.append(replace(definition, left=replace(use, primes=0)))
        else:
            found.append(definition)
    return found


class Reach:
    """What a step, or one of its premises, leads to in each spelling."""

    def __init__(self, knowledge: Knowledge, whole: Term) -> None:
        self.knowledge, self.whole = knowledge, whole
        self._known: dict[tuple[Fact | None, Spelling], Expansion] = {}

    def __call__(self, spelling: Spelling, premise: Fact | None = None) -> Expansion:
        if (found := self._known.get((premise, spelling))) is None:
            vocabulary = self.knowledge.vocabulary
            if premise:
                profile = premise.spelled(spelling, vocabulary).profile(vocabulary)
            else:
                profile = vocabulary.profile(spelled_term(self.whole, spelling, vocabulary))
            plan = Plan("definitions" if premise else "all", spelling)
            found = self._known[premise, spelling] = Expansion(self.knowledge, [profile], plan)
        return found
