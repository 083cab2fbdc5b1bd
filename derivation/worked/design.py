"""A model as a list of coefficients and what each multiplies."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from msgspec.structs import replace

from derivation.terms import Add, Div, Group, Mul, Neg, Number, Symbol, Term, number
from derivation.terms.tree import substitute, ungroup, walk
from derivation.worked.notation import INDEX
from derivation.worked.precision import scientific
from derivation.worked.substitution import fill

ONE = number(1)
Design = dict[Symbol, Term]


def design(fitted: Term, parameters: Sequence[Symbol]) -> Design | None:
    """m x_i + b gives {m: x_i, b: 1}. None unless each term has one parameter as a factor."""
    found: Design = {}
    fitted = ungroup(fitted)
    for part in fitted.terms if isinstance(fitted, Add) else (fitted,):
        split = _split(part, parameters)
        if split is None or split[0] in found or set(walk(split[1])) & set(parameters):
            return None
        found[split[0]] = split[1]
    return found


def _split(part: Term, parameters: Sequence[Symbol]) -> tuple[Symbol, Term] | None:
    if isinstance(part, Symbol) and part in parameters:
        return part, ONE
    if isinstance(part, Neg) and (inner := _split(part.body, parameters)):
        return inner[0], Neg(inner[1])
    if isinstance(part, Div) and (inner := _split(part.numerator, parameters)):
        return inner[0], Div(inner[1], part.denominator)
    if isinstance(part, Mul):
        for at, factor in enumerate(part.factors):
            if isinstance(factor, Symbol) and factor in parameters:
                rest = part.factors[:at] + part.factors[at + 1 :]
                return factor, rest[0] if len(rest) == 1 else Mul(rest)
    return None


def combination(parts: Sequence[tuple[Term, Term]]) -> Term:
    """Printed coefficients times terms, tidied: 2x - 3, never 2x + (-3) or 1x + 0."""
    terms: list[Term] = []
    for coefficient, factor in parts:
        negative = isinstance(coefficient, Neg) != isinstance(factor, Neg)
        size, factor = (
            part.body if isinstance(part, Neg) else part for part in (coefficient, factor)
        )
        if not (isinstance(size, Number) and size.value == 0):
            terms.append(Neg(_times(size, factor)) if negative else _times(size, factor))
    return Add(tuple(terms)) if len(terms) > 1 else terms[0] if terms else number(0)


def _times(size: Term, factor: Term) -> Term:
    if ONE in (size, factor):
        return factor if size == ONE else size
    if isinstance(factor, Div) and factor.numerator == ONE and isinstance(size, Number):
        return Div(size, factor.denominator)
    size = Group(size) if scientific(size) else size
    return Mul((size, *(factor.factors if isinstance(factor, Mul) else (factor,))))


def with_estimates(fitted: Term, shown: Mapping[Symbol, Term]) -> Term:
    """The model with numbers for its parameters and no row index: 0.14x + 150."""
    fitted = _without_index(fitted)
    if terms := design(fitted, list(shown)):
        return combination([(shown[name], factor) for name, factor in terms.items()])
    return fill(fitted, lambda part: shown.get(part) if isinstance(part, Symbol) else None)


@lru_cache(maxsize=32)
def _without_index(term: Term) -> Term:
    rows = [part for part in walk(term) if isinstance(part, Symbol) and INDEX in part.subscripts]
    return substitute(term, {x: replace(x, subscripts=x.subscripts[1:]) for x in rows})


def regressors(terms: Design) -> Design:
    """The terms other than the intercept."""
    return {name: factor for name, factor in terms.items() if factor != ONE}
