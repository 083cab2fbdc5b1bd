"""Put one relation to the prover, in each of its readings and under each view."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from derivation.checker.reasoning.budget import is_legible
from derivation.checker.reasoning.facts import Fact
from derivation.checker.reasoning.guesses import guess_in
from derivation.checker.reasoning.knowledge import Knowledge
from derivation.checker.reasoning.sketch import DATA_POINTS
from derivation.checker.reasoning.view import View
from derivation.checker.reasoning.views import Aim, Views
from derivation.lazy import lazy
from derivation.prover import Proved
from derivation.terms import Call, Relation, Symbol

MAX_GUESSES = 6  # The guesswork after which only what looks true is tried.


class Proof(NamedTuple):
    claim: Relation
    verdict: Proved
    facts: Sequence[Fact]  # Those that it uses.
    is_conventional: bool
    guess: str | None  # What it takes for granted, which the author may not mean.

    @property
    def slip(self) -> int | None:
        return next((fact.slip for fact in self.facts if fact.slip), None)

    @property
    def is_sound(self) -> bool:
        return not (self.slip or self.guess)

    @property
    def spells_out(self) -> bool:
        """Whether it puts in what a function, or a name that the text never defined, stands for."""
        kinds = {fact.kind for fact in self.facts}
        has_call = any(isinstance(fact.relation.left, Call) for fact in self.facts)
        return kinds <= {"definition", "convention"} and (has_call or "convention" in kinds)

    @property
    def equations(self) -> list[Fact]:
        return [fact for fact in self.facts if fact.kind in ("equation", "gradient")]


class Reading:
    """One reading of a relation. Its views are built as they are needed, and kept."""

    def __init__(self, knowledge: Knowledge, claim: Relation, aim: Aim) -> None:
        self.claim = claim
        self._source = Views(knowledge, claim, aim)
        self._waiting = chain.from_iterable([self._source])  # Nothing is done until it is asked.
        self._views: list[View] = []

    def views(self) -> Iterator[View]:
        place = 0
        while True:
            if place == len(self._views):
                if (view := next(self._waiting, None)) is None:
                    return
                self._views.append(view)
            yield self._views[place]
            place += 1

    def proofs(self) -> Iterator[Proof]:
        allowed = MAX_GUESSES if self._source.aim.is_derived else MAX_GUESSES // 3
        guesses = {True: allowed, False: MAX_GUESSES}  # With equations, and without.
        for view in self.views():
            if not view.may_hold or (cost := view.guesswork) > guesses[bool(view.equations)]:
                continue
            if verdict := view.proof():
                yield self.proof_from(view, verdict)
            elif view.knowledge.budget.is_spent or (cost and not self.is_legible):
                return
            guesses[bool(view.equations)] -= cost

    def identity(self) -> Proof | None:
        """A proof that holds whatever values the parameters have."""
        view = self._source.with_free_parameters()
        verdict = view and view.proof()
        return self.proof_from(view, verdict) if view and verdict else None

    def unfolded(self) -> View:
        return self._source.unfolded("definitions")

    def given(self, premise: Fact) -> View | None:
        return self._source.given(premise)

    def proof_from(self, view: View, verdict: Proved) -> Proof:
        used = {premise.right for premise in verdict.premises}
        idle = [fact for fact in view.equations if fact.relation not in verdict.premises]
        idle += [fact for fact in view.expansion.facts if fact.relation.right not in used]
        facts = [fact for fact in view.facts if fact not in idle]
        guess = guess_in(self.claim, view, facts, self._source.aim.rearranges)
        return Proof(self.claim, verdict, facts, view.is_conventional, guess)

    @lazy
    def looks_true(self) -> View | None:
        """A view under which it holds roughly, so that only a proof is missing."""
        # As many equations as there are data points leave no residual, so that too much holds.
        scalar = (v for v in self.views() if not v.is_flat and len(v.equations) < DATA_POINTS)
        view = next((view for view in scalar if view.differs is False and not view.slip), None)
        return view if view and view.refutation is None else None

    @lazy
    def as_usual(self) -> list[View]:
        """The fullest views, with all that authors often leave unsaid taken as said."""
        conventional = (v for v in self.views() if v.is_conventional and not v.equations)
        named = max(conventional, key=lambda view: len(view.facts), default=None)
        views = [self.fullest, named if named and named.expansion.random else None]
        return [usual for view in views if view and (usual := view.with_usual_assumptions)]

    @lazy
    def needs(self) -> str | None:
        """What is usually assumed of its random variables, if that makes it true."""
        for view in self.as_usual:
            if view.unsaid and view.differs is False and not view.slip and view.proof():
                return " and ".join(assumption.text for assumption in view.unsaid)
        return None

    @property
    def may_be_true(self) -> bool:
        return bool(self.looks_true or self.needs)

    @property
    def hidden(self) -> Symbol | None:
        return self._source.hidden

    @lazy
    def is_legible(self) -> bool:
        """Whether the kernel can read it, as it stands or once its names are unfolded."""
        first = next(self.views(), None)
        if first is None or (first.differs is not None and not first.is_flat):
            return True
        if first.claim in first.knowledge.budget.legible:
            return True
        usual = (view for view in self.views() if view.is_conventional)
        views = chain((first, self._source.unfolded("all")), islice(usual, 1))
        return any(is_legible(view.claim, view.concrete.context) for view in views)

    @lazy
    def fullest(self) -> View | None:
        """The view that unfolds the most of what the document itself defined."""
        plain = [view for view in self.views() if not view.equations and not view.is_conventional]
        plain = [view for view in plain if view.plan.instead is None]
        literal = [view for view in plain if view.plan.spelling != "hatless"] or plain
        return max(literal, key=lambda view: (view.is_closed, len(view.facts)), default=None)


class Inquiry:
    def __init__(self, knowledge: Knowledge, claims: Sequence[Relation], aim: Aim) -> None:
        self.readings = [Reading(knowledge, claim, aim) for claim in claims]
        self._budget = knowledge.budget

    def proof(self) -> Proof | None:
        """The first proof, and if possible one that rests on no wrong step and no guess."""
        tainted = None
        for reading in self.readings:
            self._budget.renew()
            for proof in reading.proofs():
                if proof.is_sound:
                    return proof
                tainted = tainted or proof
        return tainted
