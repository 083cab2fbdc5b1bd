"""Prove that the solution of the normal equations is the least value of a quadratic loss.

Move every parameter by some amount. The loss then changes by a part that is linear in those
amounts, which the normal equations make zero, and by a part that is a sum of squares.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from msgspec.structs import replace

from derivation.deriver.algebra import (
    INDEX,
    ZERO,
    Product,
    factors,
    minus,
    multiplied_out,
    plus,
    summands,
    times,
    total,
)
from derivation.deriver.problem import Problem
from derivation.deriver.rules import Rule
from derivation.deriver.rules.equations import common_factor, divided
from derivation.deriver.rules.sums import MULTIPLY_OUT, SPLIT, TAKE_OUT, split_up
from derivation.deriver.steps import Ledger
from derivation.terms import Call, Number, Relation, Sum, Symbol, Term, substitute, symbols
from derivation.worked.notation import varies

RESIDUALS = tuple(Symbol(letter, (INDEX,)) for letter in ("e", "r", "\\varepsilon"))


@dataclass(frozen=True)
class Optimum:
    kind: str  # "minimum", "maximum", or "conditional": a minimum if `condition` holds.
    moved: tuple[Term, ...]  # m + \delta_1, b + \delta_2.
    excess: Term
    residual: Symbol | None = None
    assumed: tuple[Relation, ...] = ()  # What the data must satisfy for `kind` to hold.


def residual_name(problem: Problem) -> Symbol:
    return problem.unused(*RESIDUALS)


def _amounts(problem: Problem) -> list[Symbol]:
    r"""\delta_1 for \beta_1, or else by position."""
    letter = problem.unused(Symbol("\\delta"), Symbol("\\eta"), Symbol("h"))
    if len(problem.parameters) == 1:
        return [letter]
    labels = [symbols(parameter)[0].subscripts for parameter in problem.parameters]
    if len(set(labels)) < len(labels) or not all(
        len(label) == 1 and isinstance(label[0], Number) for label in labels
    ):
        labels = [(Number(Fraction(position + 1)),) for position in range(len(labels))]
    return [replace(letter, subscripts=label) for label in labels]


def _change(problem: Problem, term: Term, amounts: Sequence[Symbol]) -> list[Product]:
    """How far a linear term moves when each parameter moves by its amount."""
    form = problem.linear(term) or {}
    return [
        factors(amount) * product
        for parameter, amount in zip(problem.parameters, amounts, strict=True)
        for product in form[parameter]
    ]


def _degree(product: Product, small: Sequence[Term]) -> int:
    return sum(
        power * (_degree(factors(base.body), small) if isinstance(base, Sum) else base in small)
        for base, power in product.powers
    )


def prove_minimum(
    ledger: Ledger,
    problem: Problem,
    gradient: Mapping[Term, Term],
    known: Mapping[Term, Sequence[Relation]],
) -> Optimum:
    """Write the parts `residual`, `orthogonal`, `shift`, `cross` and `minimum`.

    `known` has, for each parameter, the equations from which its derivative is zero.
    """
    amounts = _amounts(problem)
    estimate = dict(zip(problem.parameters, problem.estimates, strict=True))
    moved: dict[Term, Term] = {
        p: plus((estimate[p], a)) for p, a in zip(problem.parameters, amounts, strict=True)
    }
    here, there = dict(estimate), dict(moved)
    small: list[Term] = list(amounts)
    residual = shift = None
    misfit = problem.misfit
    if misfit is not None and varies(misfit.residual):
        residual = here[misfit.residual] = residual_name(problem)
        if problem.at_estimates(misfit.residual) not in ledger.short_names:
            ledger.define(residual, problem.at_estimates(misfit.residual))
    ledger.close("residual")

    scale = common_factor(next(iter(gradient.values())), problem.parameters)
    vanishing = {
        parameter: divided(substitute(derivative, here), scale)
        for parameter, derivative in gradient.items()
    }
    orthogonal = [
        ledger.claim(Relation(term, ZERO), given=known[p]) for p, term in vanishing.items()
    ]
    ledger.close("orthogonal")

    if misfit is not None and residual is not None:
        change = _change(problem, misfit.residual, amounts)
        falls = change[0].coefficient < 0
        shift = total(-product if falls else product for product in change)
        if varies(shift):
            name = problem.unused(*(Symbol(letter, (INDEX,)) for letter in "dhq"))
            shift = ledger.define(name, shift).left
        there[misfit.residual] = minus(residual, shift) if falls else plus((residual, shift))
        small.append(shift)
    ledger.close("shift")

    elsewhere = substitute(problem.loss, there)
    expanded = multiplied_out(split_up(elsewhere))
    cross = total(p for p in expanded if _degree(p, small) == 1)
    excess = total(p for p in expanded if _degree(p, small) == 2)
    if problem.squares is not None:
        excess = plus(
            part.of(
                shift
                if part is misfit and shift is not None
                else total(_change(problem, part.residual, amounts))
            )
            for part in problem.squares
        )
        excess = TAKE_OUT.propose(excess)
    by_amount = plus(
        times(amount, vanishing[parameter])
        for parameter, amount in zip(problem.parameters, amounts, strict=True)
    )
    if divided(cross, scale) != by_amount:
        with ledger.ignoring(residual):
            ledger.claim(Relation(divided(cross, scale), by_amount), "group-amounts")
            ledger.claim(Relation(by_amount, ZERO), "sums-vanish", given=orthogonal, kind="chain")
    ledger.close("cross")

    best, rival = problem.at(problem.estimates), problem.at(list(moved.values()))
    if isinstance(rival, Call):
        ledger.claim(Relation(rival, elsewhere))
    else:
        best = replace(problem.name, subscripts=(Symbol("opt"),))
        rival = replace(problem.name, accents=("tilde",))
        ledger.define(best, substitute(problem.loss, here))
        ledger.close("best")
        ledger.require(Relation(substitute(problem.loss, moved), elsewhere))
        ledger.define(rival, elsewhere)
    drop_cross: Rule[Term] = Rule(
        "drop-cross-term",
        lambda _: total([factors(best), *summands(excess)]),
        (best,),
        (Relation(divided(cross, scale), ZERO),),
    )
    open_all: Rule[Term] = Rule(
        "multiply-out", lambda term: total(multiplied_out(term)), minor=True
    )
    end = ledger.rewrite(elsewhere, (MULTIPLY_OUT, SPLIT, TAKE_OUT, open_all, drop_cross))
    kind = "conditional"
    if ledger.holds(Relation(end, best, "≥"), squares=excess):
        kind = "minimum"
        ledger.claim(Relation(end, best, "≥"), "squares", kind="chain", squares=excess)
    elif ledger.holds(Relation(end, best, "≤")):
        kind = "maximum"
        ledger.claim(Relation(end, best, "≤"), "squares", kind="chain")
    ledger.close("minimum")
    return Optimum(kind, tuple(moved.values()), excess, residual)
