"""A derivation's answer with every abbreviation written out, so that it can stand alone."""

from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from derivation.deriver.algebra import COUNT, INDEX, ONE, ZERO, mentions, over_rows, times, total
from derivation.deriver.derivation import Derivation
from derivation.deriver.problem import mean_of
from derivation.deriver.rules.equations import linear_form
from derivation.terms import (
    Div,
    Entry,
    Function,
    Group,
    Matrix,
    Mul,
    Neg,
    Pow,
    Relation,
    Sum,
    Symbol,
    Term,
    map_children,
    number,
    substitute,
)

_INDICES = tuple(map(Symbol, "ijkl"))


def written_out(formulas: Iterable[Relation]) -> dict[Term, Term]:
    """What each name stands for, when each formula may use the names before it."""
    known: dict[Term, Term] = {}
    for line in formulas:
        known[line.left] = term = substitute(line.right, known)
        if isinstance(line.left, Symbol) and INDEX in line.left.subscripts:
            known[mean_of(line.left)] = times(Div(ONE, COUNT), over_rows(term))
    return known


def _apart(term: Term, depth: int = 0) -> Term:
    """Give a sum within a sum an index of its own."""
    if isinstance(term, Symbol) and INDEX in term.subscripts and depth:
        return replace(term, subscripts=(_INDICES[depth - 1], *term.subscripts[1:]))
    if isinstance(term, Sum):
        return replace(term, body=_apart(term.body, depth + 1), index=_INDICES[depth])
    if term == INDEX and depth:
        return _INDICES[depth - 1]
    term = map_children(term, lambda child: _apart(child, depth))
    if isinstance(term, Mul):  # Without brackets, a sum would seem to reach over the next factor.
        *first, last = term.factors
        return Mul((*(Group(f) if isinstance(f, Sum) else f for f in first), last))
    return term


def in_data_alone(derivation: Derivation) -> tuple[Mapping[Term, Term], tuple[Relation, ...]]:
    """Each parameter's estimate, and the conditions under which it is the optimum."""
    problem, solution = derivation.problem, derivation.solution
    known = written_out(solution.in_order)
    conditions = [replace(c, left=_apart(substitute(c.left, known))) for c in solution.conditions]
    if derivation.form == "equations":
        matrix, totals = (substitute(side, known) for side in linear_system(derivation))
        solved = Mul((Pow(matrix, Neg(ONE)), totals))
        known = {e: Entry(solved, (number(k + 1),)) for k, e in enumerate(problem.estimates)}
        conditions.append(Relation(Function("det", (_apart(matrix),)), ZERO, "≠"))
    estimates = derivation.estimates.items()
    named = [line.left for line in solution.names]
    fixed = [limit for limit in problem.domain if not mentions(limit.left, named)]
    stated = [limit for limit in fixed if not known or not mentions(limit.left, problem.parameters)]
    return {p: _apart(known[e]) for p, e in estimates if e in known}, (*stated, *conditions)


def linear_system(derivation: Derivation) -> tuple[Matrix, Matrix]:
    """The coefficients of the normal equations, and their right sides."""
    unknowns = derivation.problem.estimates
    forms = [linear_form(equation, unknowns) or {} for equation in derivation.equations]
    matrix = tuple(tuple(total(form[unknown]) for unknown in unknowns) for form in forms)
    return Matrix(matrix), Matrix(tuple((total(form[ONE]),) for form in forms))
