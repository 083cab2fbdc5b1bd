"""The slips that students make, as edits of a line. Only the kernel says that one is wrong.

A slip is made in what a move has just written, never in a part copied from the line before.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice, zip_longest
from math import isqrt

from msgspec import structs

from derivation.deriver.algebra import COUNT, TWO, factors, over_rows, plus, square, times
from derivation.deriver.steps import Step, Steps
from derivation.exercises.randomness import RandomSource
from derivation.prover import Refuted, judge
from derivation.terms import (
    Add,
    Derivative,
    Div,
    Mul,
    Neg,
    Number,
    Pow,
    Relation,
    Sum,
    Symbol,
    Term,
    Transpose,
    children,
    number,
    walk,
)
from derivation.terms.tree import with_child
from derivation.worked.notation import varies


@dataclass(frozen=True, slots=True)
class Slip:
    name: str  # Its description is the macro of this name in reasoning/slips.md.
    at: int  # Which of the steps it spoils.
    step: Step  # With the verdict that refutes it.


def _sign(term: Term) -> Iterator[Term]:
    if isinstance(term, Neg):
        yield term.body
    elif isinstance(term, Add) and not isinstance(term.terms[-1], Neg):
        yield Add((*term.terms[:-1], Neg(term.terms[-1])))


def _without(unwanted: Callable[[Term], bool]) -> Callable[[Term], Iterator[Term]]:
    def edit(term: Term) -> Iterator[Term]:
        if isinstance(term, Mul):
            for at, factor in enumerate(term.factors):
                if unwanted(factor):
                    yield times(*term.factors[:at], *term.factors[at + 1 :])

    return edit


def _lost_factor(term: Term) -> Iterator[Term]:
    """The factor before a bracket, which comes first among those that vary, misses one term."""
    return islice(_without(varies)(term), 1)


def _lost_square(term: Term) -> Iterator[Term]:
    if isinstance(term, Pow) and term.exponent == TWO and term.base != Symbol("\\sigma"):
        yield term.base


def _lost_term(term: Term) -> Iterator[Term]:
    if isinstance(term, Add) and len(term.terms) == 3:
        first, middle, last = term.terms
        if abs(factors(middle).coefficient) == 2:
            yield plus((first, last))


def _product_of_sums(term: Term) -> Iterator[Term]:
    if isinstance(term, Sum) and isinstance(term.body, Mul):
        first, *others = term.body.factors
        if len(others) == 1 and varies(first) and varies(others[0]):
            yield Mul((over_rows(first), over_rows(others[0])))


def _square_of_sum(term: Term) -> Iterator[Term]:
    if isinstance(term, Sum) and isinstance(term.body, Pow) and term.body.exponent == TWO:
        yield square(over_rows(term.body.base))


def _upside_down(term: Term) -> Iterator[Term]:
    if isinstance(term, Div) and factors(term.numerator).powers:
        yield structs.replace(term, numerator=term.denominator, denominator=term.numerator)


def _order_kept(term: Term) -> Iterator[Term]:
    if isinstance(term, Mul):
        for at, pair in enumerate(zip(term.factors, term.factors[1:], strict=False)):
            if all(isinstance(factor, Transpose) for factor in pair):
                yield Mul((*term.factors[:at], *pair[::-1], *term.factors[at + 2 :]))


def _lost_inner_derivative(term: Term) -> Iterator[Term]:
    if (
        isinstance(term, Mul)
        and term.factors[0] == TWO
        and isinstance(term.factors[-1], Derivative)
    ):
        yield times(*term.factors[:-1])


def _lost_transpose(term: Term) -> Iterator[Term]:
    if isinstance(term, Mul) and isinstance(term.factors[-1], Transpose):
        yield times(*term.factors[:-1])


def _unsquared_number(term: Term) -> Iterator[Term]:
    if isinstance(term, Number) and 1 < (root := isqrt(int(term.value))) ** 2 == term.value:
        yield number(root)


# Each edit, with the moves in which it is made. None stands for any move.
_EDITS: dict[str, tuple[Callable[[Term], Iterator[Term]], set[str] | None]] = {
    "sign": (_sign, None),
    "lost-count": (_without(lambda factor: factor == COUNT), None),
    "lost-two": (_without(lambda factor: factor == TWO), None),
    "lost-square": (_lost_square, None),
    "lost-cross-term": (_lost_term, None),
    "lost-inner-derivative": (_lost_inner_derivative, {"chain-rule"}),
    "unsquared-number": (_unsquared_number, {"scale"}),
    "lost-factor": (_lost_factor, {"multiply-out"}),
    "product-of-sums": (_product_of_sums, {"take-out-constants"}),
    "square-of-sum": (_square_of_sum, {"take-out-constants"}),
    "upside-down": (_upside_down, {"isolate", "cancel"}),
    "order-kept": (_order_kept, {"transpose"}),
    "one-side": (_lost_transpose, {"fixed-matrix"}),
}


def slips(steps: Steps, random: RandomSource) -> Iterator[Slip]:
    """Forms of these steps that the kernel refutes, in random order.

    The kinds of slip take turns, or a wrong sign, which fits anywhere, would crowd out the rest.
    """
    by_name: dict[str, list[tuple[str, int, Relation]]] = {}
    for at, step in enumerate(steps):
        for line, name in _proposed(step).items() if step.verdict else ():
            by_name.setdefault(name, []).append((name, at, line))
    queues = [random.shuffled(queue) for queue in random.shuffled(list(by_name.values()))]
    for name, at, line in filter(None, chain.from_iterable(zip_longest(*queues))):
        if isinstance(verdict := judge(line, steps[at].context), Refuted):
            yield Slip(name, at, replace(steps[at], relation=line, verdict=verdict))


def _proposed(step: Step) -> dict[Relation, str]:
    before = step.context.equations[0] if step.kind == "consequence" else step.relation.left
    copied = set(walk(*_sides(before)))
    found: dict[Relation, str] = {}
    for name, (edit, moves) in _EDITS.items():
        if moves is None or step.move in moves:
            for line in _edited_lines(step, edit, copied):
                found.setdefault(line, name)
    return {line: name for line, name in found.items() if line != before}


def _sides(line: Term | Relation) -> tuple[Term, ...]:
    return (line.left, line.right) if isinstance(line, Relation) else (line,)


def _edited_lines(
    step: Step, edit: Callable[[Term], Iterator[Term]], copied: set[Term]
) -> Iterator[Relation]:
    line = step.relation
    for right in _edited(line.right, edit, copied):
        if right != line.left:
            yield structs.replace(line, right=right)
    if step.kind == "consequence":
        for left in _edited(line.left, edit, copied):
            yield structs.replace(line, left=left)


def _edited(
    term: Term, edit: Callable[[Term], Iterator[Term]], copied: set[Term]
) -> Iterator[Term]:
    """The term with one edit, at each place in turn."""
    if term in copied or isinstance(term, Derivative):
        return
    yield from edit(term)
    for at, child in enumerate(children(term)):
        for changed in _edited(child, edit, copied):
            yield with_child(term, at, changed)
