"""A quotient whose divisor is zero for all data, as when Σ(x_i - x̄)² has lost its square."""

from derivation.checker.reasoning.edits import HINTS
from derivation.checker.reasoning.forms import TWO, ZERO
from derivation.checker.reasoning.inquiry import Reading
from derivation.checker.reasoning.links import Link
from derivation.checker.reasoning.views import Aim
from derivation.checker.steps import Finding
from derivation.terms import (
    Div,
    Group,
    Mean,
    Mul,
    Pow,
    Relation,
    Sum,
    Symbol,
    Term,
    latex,
    substitute,
    ungroup,
    walk,
)


def zero_divisor(link: Link) -> Finding | None:
    """Reported where it first stands, and only if every reading of the side has it."""
    knowledge = link.knowledge
    readings = [_sums_divided_by(side) for side in link.sides[link.number + 1]]
    for total in readings[0]:
        if total in knowledge.zero_divisors or not all(total in sums for sums in readings):
            continue
        if Reading(knowledge, Relation(total, ZERO), Aim()).identity():
            knowledge.zero_divisors.add(total)
            squared = substitute(total, {total.body: Pow(total.body, TWO)})
            fix = knowledge.as_written(substitute(link.right, {total: squared}))
            message = f"it divides by {latex(total)}, which is always zero; check {HINTS['power']}"
            return Finding("wrong", message, latex(fix))
    return None


def _sums_divided_by(side: Term) -> list[Sum]:
    divisors = (ungroup(node.denominator) for node in walk(side) if type(node) is Div)
    factors = (f for d in divisors for f in (d.factors if type(d) is Mul else (d,)))
    sums = (factor for factor in factors if type(factor) is Sum and not factor.product)
    whole = (total for total in sums if total.upper in (None, *map(Symbol, "nNm")))
    return [s for s in whole if type(s.body) is Group and Mean in map(type, walk(s))]
