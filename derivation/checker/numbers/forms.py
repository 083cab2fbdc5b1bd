r"""One spelling for each quantity, and what kind of side a term is.

>>> from derivation.terms import parse
>>> canonical(parse(r"\sum_{j=1}^n (x_j y_j)")) == canonical(parse(r"\sum x^{(i)} y^{(i)}"))
True
"""

from fractions import Fraction
from functools import lru_cache

from msgspec.structs import replace

from derivation.terms import (
    PLAIN,
    Add,
    Call,
    Div,
    Function,
    Group,
    Matrix,
    Mean,
    Mul,
    Neg,
    Number,
    Pow,
    Sum,
    Symbol,
    Term,
    Transpose,
    whole,
)
from derivation.terms.numbers import power_of_ten
from derivation.terms.tree import children, map_children, symbols, ungroup, walk

ROW = Symbol("i")  # Stands for every row index.
X, Y, N = Symbol("x"), Symbol("y"), Symbol("n")
FITTED = Symbol("y", accents=("hat",))
_ROW_NAMES = frozenset(map(Symbol, "ijk"))
_CONSTANTS = (Symbol("\\pi"),)
_ONE = whole(1)
_UNKNOWN = Symbol("?")
_ARITHMETIC = (Neg, Add, Mul, Div, Pow, Matrix, Transpose, Group)
_RANDOM = ("E", "Var", "SD", "Cov", "Corr")


def canonical(term: Term, index: Symbol | None = None) -> Term:
    """Without brackets, and with the row index called i. `index` is that of the enclosing sum."""
    if type(term) is Symbol:
        return _symbol(term, index)
    if type(term) is Number:
        return term
    match term:
        case Group():
            return canonical(term.body, index)
        case Mean():
            return Mean(bare(canonical(term.body)))
        case Mul():
            factors = (canonical(factor, index) for factor in term.factors)
            flat = [part for f in factors for part in (f.factors if type(f) is Mul else (f,))]
            return Mul(tuple(flat), term.look)
        case Sum():
            is_all = isinstance(term.upper, Symbol | None) and term.lower in (None, _ONE)
            return Sum(
                canonical(term.body, term.index),
                lower=None if is_all else canonical(term.lower or _ONE),
                upper=None if is_all else canonical(term.upper or N),
                excluded=term.excluded,
                product=term.product,
            )
    return map_children(term, lambda child: canonical(child, index))


def _symbol(symbol: Symbol, index: Symbol | None) -> Symbol:
    if index and symbol == index:
        return ROW
    if not symbol.indices:
        return Symbol("\\epsilon", accents=symbol.accents) if "vareps" in symbol.name else symbol
    return _indexed(symbol, index)


@lru_cache(maxsize=4096)
def _indexed(symbol: Symbol, index: Symbol | None) -> Symbol:
    rows = [part for part in symbol.indices if part == index or part in _ROW_NAMES]
    if len(rows) > 1 or (rows and index and rows[0] != index):
        return _UNKNOWN  # It ranges over something other than the current row.
    rest = tuple(canonical(part) for part in symbol.indices if part not in rows)
    name = symbol.name.replace("\\var", "\\")
    return Symbol(name, (*rest, *[ROW] * len(rows)), symbol.accents, mark=symbol.mark)


@lru_cache(maxsize=4096)
def bare(term: Term) -> Term:
    """A canonical term without its row indices: the column x y, not the cell x_i y_i."""
    if isinstance(term, Symbol):
        if term.subscripts[-1:] == (ROW,):
            return Symbol(term.name, term.subscripts[:-1], term.accents, mark=term.mark)
        return replace(term, look=PLAIN) if term.bold else term  # The cache cannot tell them apart.
    return map_children(term, bare)


def columns_in(term: Term) -> list[Term]:
    """The names that a canonical term uses, without their row indices."""
    return list(dict.fromkeys(map(bare, symbols(term))))


def by_row(column: Term) -> Term:
    """The cell x_i of the column x."""
    if isinstance(column, Symbol):
        return replace(column, subscripts=(*column.subscripts, ROW))
    return map_children(column, by_row)


def is_numeric(term: Term) -> bool:
    """Whether a side is made of numbers alone."""
    if type(term) is Symbol or type(term) is Number:
        return type(term) is Number or term in _CONSTANTS
    match term:
        case Pow(Symbol("e", (), (), (), ""), exponent):
            return is_numeric(exponent)
        case Function():
            return term.name not in _RANDOM and all(map(is_numeric, term.arguments))
    return type(term) in _ARITHMETIC and all(map(is_numeric, children(term)))


def is_name(term: Term) -> bool:
    """Whether a formula can define it."""
    match term:
        case Pow(Symbol(), Number()):
            return True
        case Call():
            return all(type(argument) is Symbol for argument in term.arguments)
        case Function():
            return term.name in _RANDOM
    return isinstance(term, Symbol | Mean) and term not in _CONSTANTS


def numbers_in(term: Term) -> list[Number]:
    """The numbers that a side works with. A small whole exponent is part of its shape."""
    if type(term) is Number:
        return [term]
    if type(term) is Pow and is_numeral(term.exponent):
        is_small = all(n.places == 0 and n.value < 10 for n in numbers_in(term.exponent))
        if is_small:
            return numbers_in(term.base)
    return [number for child in children(term) for number in numbers_in(child)]


def is_numeral(term: Term) -> bool:
    return isinstance(term.body if isinstance(term, Neg) else term, Number)


def numeral(term: Term) -> tuple[Fraction, Number] | None:
    r"""A result as printed (-1.5, 3.2 \times 10^{-5}), as a scale and its digits."""
    match term := ungroup(term):
        case Number():
            return _ONE.value, term
        case Neg(body) if inner := numeral(body):
            return -inner[0], inner[1]
        case Mul((digits, unit)) if is_numeral(digits) and (inner := numeral(digits)):
            power = power_of_ten(unit)
            return None if power is None else (inner[0] * Fraction(10) ** power, inner[1])
    return None


def has_decimals(term: Term) -> bool:
    return any(type(node) is Number and node.places > 0 for node in walk(term))
