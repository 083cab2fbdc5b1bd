"""Tell a slip from a relation that only lacks a premise, by finding the edit that repairs it.

A counterexample alone does not convict: the text may have assumed something in words. But a false
relation that one small edit makes provable was almost surely meant to hold as it stands.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, product

from msgspec.structs import replace

from derivation.checker.reasoning.counts import COUNT
from derivation.checker.reasoning.edits import KINDS, Kind, Repair, Side, Stock, edits, stock_of
from derivation.checker.reasoning.evidence import Evidence
from derivation.checker.reasoning.forms import (
    addends,
    is_moment,
    is_name,
    is_zero,
)
from derivation.checker.reasoning.inquiry import Reading
from derivation.checker.reasoning.links import Link
from derivation.checker.reasoning.view import View
from derivation.lazy import lazy
from derivation.terms import (
    Call,
    Derivative,
    Group,
    Mean,
    Relation,
    Symbol,
    Term,
    substitute,
    symbols,
    ungroup,
    walk,
)

MAX_EDITS = 200  # Of one kind, to one side.
MAX_SIFTED = 6  # Views in which a rough evaluation sifts the edits.
_WORTH_A_GUESS = ("sign", "order", "transpose")
_MOMENT_NAMES = {"\\mu", "\\sigma", "I"}  # All that the usual assumptions bring in.
MAX_BLIND = 3  # Views in which edits go to the prover unsifted.


def find_repair(link: Link, sides: Sequence[Side]) -> Repair | None:
    """The likeliest single edit, to one of these sides, that makes a refuted relation provable."""
    if any(reading.looks_true for reading in link.inquiry.readings):
        return None
    if any(reading.needs for reading in link.inquiry.readings):
        return fails_by_itself(link, KINDS[:2])
    for kinds, searches in _rounds(link):
        link.knowledge.budget.renew(_share(link))
        for search in searches:
            if repair := search.run(sides, kinds):
                return repair
    return None


def _share(link: Link) -> float:
    """Less is spent on a stated result, which more often lacks a premise than holds a slip."""
    if not link.opens or link.follows_by_arrow or (link.is_derived and link.chain.is_in_block):
        return 1
    return 1 / 3 if link.is_derived or link.chain.display else 1 / 8


def fails_by_itself(link: Link, kinds: Sequence[Kind] = KINDS[:1]) -> Repair | None:
    """The edit that would make it an identity, so that no premise or earlier slip explains it."""
    reading = link.inquiry.readings[0]
    view = next((view for view in reading.views() if not view.facts), None)
    return _Search(link, reading, view).run(["right"], kinds) if view and not link.opens else None


def _rounds(link: Link) -> Iterator[tuple[Sequence[Kind], list["_Search"]]]:
    """A sign is tried under every view, and rarer slips under the likeliest few."""
    readings = link.inquiry.readings
    first, fullest = readings[0], readings[0].fullest
    if not first.is_legible:
        yield ["order", "transpose"], [_Search(link, first, fullest)] if fullest else []
        return
    everywhere = (
        _Search(link, reading, view) for reading in readings[:2] for view in reading.views()
    )
    yield KINDS[:1], _affordable(search for search in everywhere if search.evidence.admits("sign"))
    if link.at == link.number:
        yield KINDS[1:], _affordable(_Search(link, first, view) for view in _likeliest(link, first))
    if link.role == "calculation":
        usual = [view for view in first.as_usual if view.stems[1] - view.stems[0] <= _MOMENT_NAMES]
        yield KINDS[: 1 if link.opens else 2], [_Search(link, first, view) for view in usual]


def _affordable(searches: Iterable["_Search"]) -> list["_Search"]:
    """Where no rough evaluation sifts the edits well, each costs a question to the prover."""
    sifted, blind = [], []
    for search in searches:
        view = search.view
        if view.differs and not view.is_flat:
            sifted.append(search)
        elif search.is_promising:
            blind.append(search)
    blind.sort(key=lambda search: not search.view.differs)
    return sifted[:MAX_SIFTED] + blind[:MAX_BLIND]


def _likeliest(link: Link, reading: Reading) -> list[View]:
    views, fullest = list(reading.views()), reading.fullest
    plain = [view for view in views if not view.equations and not view.is_conventional]
    chosen = [view for view in plain if view.is_closed][:2] + [v for v in plain if v is fullest]
    chosen += [view for view in plain if view.stated][:1]
    if link.role == "calculation":
        chosen += [view for view in views if view.is_conventional and not view.equations][:1]
    chosen.sort(key=lambda view: bool(view.lonely))
    moves = [view for view in views if view.equations and view.is_near]
    moves.sort(key=lambda view: view.is_conventional)
    if link.role == "calculation" or (fullest and fullest.is_closed):
        return list(dict.fromkeys(chosen + moves[:2]))
    normal = [view for view in moves if [fact.kind for fact in view.equations] == ["gradient"]]
    return list(dict.fromkeys(moves[:4] + (normal[:3] if link.is_derived else []) + chosen))


class _Search:
    def __init__(self, link: Link, reading: Reading, view: View) -> None:
        self.link, self.claim, self.view = link, reading.claim, view.concrete
        self.evidence = Evidence(link, reading, self.view)

    @property
    def is_promising(self) -> bool:
        view = self.view
        if not (self.link.is_derived or self.link.chain.display or not view.facts):
            return False
        if view.differs is None and (view.is_conventional or (view.is_flat and view.equations)):
            return False
        if view.equations:
            premise = view.equations[0]
            is_solved = self.link.role == "naming" and view.knowledge.is_latest(premise)
            is_next = self.link.is_derived or view.differs or premise.is_stationary or is_solved
            return (
                len(view.equations) == 1
                and bool(is_next)
                and view.is_near
                and not view.is_conventional
            )
        is_turned = view.is_flat and view.differs is False  # Right for numbers, as Xy for X^T y is.
        return self.link.is_derived or (
            view.is_closed and bool(view.differs or is_turned or not view.facts)
        )

    def run(self, sides: Sequence[Side], kinds: Sequence[Kind]) -> Repair | None:
        knowledge, view = self.link.knowledge, self.view
        if view.differs is None and not view.is_closed and self.link.role != "naming":
            kinds = [kind for kind in kinds if kind in _WORTH_A_GUESS]
        for side, kind in product(sides, filter(self.evidence.admits, kinds)):
            for fixed in self._edited(side, kind):
                if knowledge.budget.is_spent:
                    return None
                if self._is_repaired(fixed) and (
                    refutation := self.evidence.refutation(fixed, kind)
                ):
                    term = getattr(fixed, side)
                    shown = knowledge.as_written(term)
                    return Repair(kind, side, term, shown, refutation, view.specimens)
        return None

    def _is_repaired(self, fixed: Relation) -> bool:
        """An equation that the proof does not use lends the step no standing."""
        proof, equations = self.view.prove(fixed), self.view.equations
        return bool(proof and all(fact.relation in proof.premises for fact in equations[:1]))

    def _edited(self, side: Side, kind: Kind) -> Iterator[Relation]:
        claim, vocabulary = self.claim, self.link.knowledge.vocabulary
        term: Term = getattr(claim, side)
        if (is_name(term) and side == "left") or (is_zero(term) and kind != "number"):
            return
        if side == "left" and self.link.opens and is_moment(term) and kind != "sign":
            return  # That would change the question, and not the answer.
        stock = self._stock
        found: Iterable[Term] = (
            () if kind == "number" and self.view.lonely else edits(term, kind, stock)
        )
        if kind == "number" and self.link.role == "calculation":
            # A letter that the document uses nowhere else may be a mistyped digit.
            strays = [symbol for symbol in symbols(term) if vocabulary.uses[symbol] == 1]
            found = chain(found, (substitute(term, {s: n}) for s in strays for n in stock.numbers))
        for new in dict.fromkeys(islice(found, MAX_EDITS)):
            fixed = Relation(new, claim.right) if side == "left" else Relation(claim.left, new)
            if not self.view.specimens or _calls(new) == _calls(term):
                yield fixed

    @lazy
    def _stock(self) -> Stock:
        around = [self.claim.right, self.claim.left]
        around += [fact.relation.left for fact in self.view.facts]
        around += [fact.relation.right for fact in self.view.facts]
        # The second of two normal equations is one factor away from the first.
        whole_sums = not self.view.equations or self.link.follows_by_arrow
        return stock_of(around, self.view.count or COUNT, whole_sums, self._slopes())

    def _slopes(self) -> list[Term]:
        """The derivative of each term of what the left side differentiates."""
        left, vocabulary = ungroup(self.claim.left), self.link.knowledge.vocabulary
        if not (isinstance(left, Derivative) and left.variables):
            return []
        body = ungroup(left.body)
        if isinstance(body, Symbol | Call):
            meaning = self.view.expansion.chosen.get(vocabulary.key(body))
            body = meaning.written.right if meaning else body
        # A mean is often held fixed while one observation varies.
        parts = [part for part in addends(body) if Mean not in map(type, walk(part)[:2])]
        return [replace(left, body=Group(part)) for part in parts] if parts[1:] else []


def _calls(term: Term) -> set[Term]:
    return {node for node in walk(term) if type(node) is Call}
