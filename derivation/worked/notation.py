"""The symbols and standard formulas that worked examples share."""

from functools import lru_cache

from msgspec.structs import replace

from derivation.terms import Mean, Number, Sum, Symbol, Term, parse
from derivation.terms.tree import children, map_children, substitute, ungroup

INDEX, N = Symbol("i"), Symbol("n")

_parse = lru_cache(maxsize=256)(parse)


def formula(source: str, **names: Term) -> Term:
    """Typed LaTeX, with some one-letter names replaced by the document's own."""
    term = _parse(source)
    return substitute(term, {Symbol(old): new for old, new in names.items()}) if names else term


def hatted(symbol: Symbol) -> Symbol:
    return replace(symbol, accents=(*symbol.accents, "hat"))


@lru_cache(maxsize=256)
def row(column: Symbol) -> Symbol:
    """x_i for the column x, and x_{i1} for x_1."""
    return replace(column, subscripts=(INDEX, *column.subscripts))


@lru_cache(maxsize=256)
def mean_formula(mean: Mean) -> Term:
    return formula(r"\frac{S}{n}", S=Sum(_indexed(mean.body)))


def _indexed(term: Term) -> Term:
    if isinstance(term, Symbol):
        return term if INDEX in term.subscripts else row(term)
    return map_children(term, _indexed)


def varies(term: Term) -> bool:
    """Whether it has a value for each row, as x_i has and the sum of x_i has not."""
    if isinstance(term, Symbol):
        return term == INDEX or INDEX in term.indices
    if isinstance(term, Mean) or (isinstance(term, Sum) and term.index in (None, INDEX)):
        return False
    return any(map(varies, children(term)))


def bare(term: Term) -> Term:
    """The term with sums over all the rows written without limits, so each has one spelling."""
    if isinstance(term, Sum) and not term.product and term.excluded is None:
        from_one = term.lower is None or (isinstance(term.lower, Number) and term.lower.value == 1)
        if from_one and term.index in (None, INDEX) and term.upper in (None, N):
            return Sum(bare(ungroup(term.body)))
    return map_children(term, bare)
