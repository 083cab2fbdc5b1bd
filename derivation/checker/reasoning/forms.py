"""Questions about the form of a term."""

from collections.abc import Callable
from functools import lru_cache

from derivation.terms import whole
from derivation.terms.nodes import (
    Add,
    Call,
    Derivative,
    Dots,
    Function,
    Group,
    Mean,
    Neg,
    Number,
    Pow,
    Sum,
    Symbol,
    Term,
    Transpose,
)
from derivation.terms.tree import map_children, ungroup, walk

ZERO, ONE, TWO = map(whole, range(3))
INDEX = Symbol("i")
_DOTS = frozenset({Dots(), Neg(Dots())})
MOMENTS = frozenset({"E", "Var", "Cov", "SD", "Corr"})
NOISE = frozenset({"\\epsilon", "\\varepsilon", "u", "e", "\\eta", "\\xi", "\\nu"})
RESPONSES = frozenset({"y", "Y"})


def transform(term: Term, change: Callable[[Term], Term]) -> Term:
    """Rebuild a term from its leaves upwards."""
    return change(map_children(term, lambda child: transform(child, change)))


def is_zero(term: Term) -> bool:
    term = ungroup(term)
    return type(term) is Number and not term.value


def is_moment(term: Term) -> bool:
    return type(term) is Function and term.name in MOMENTS


def is_inverse(term: Term) -> bool:
    return isinstance(term, Pow) and term.exponent == Neg(ONE)


@lru_cache(maxsize=4096)
def is_numeric(term: Term) -> bool:
    return not any(isinstance(node, Symbol | Call) for node in walk(term))


def is_derivative(term: Term) -> bool:
    """Whether the term is a derivative, perhaps negated."""
    term = ungroup(term)
    if type(term) is Neg:
        return is_derivative(term.body)
    return type(term) is Derivative or (type(term) is Call and term.primes > 0)


def is_first_derivative(term: Term) -> bool:
    orders = (
        max(len(node.variables), 1) if isinstance(node, Derivative) else node.primes
        for node in walk(term)
        if isinstance(node, Derivative | Call)
    )
    return is_derivative(term) and sum(orders) == 1


@lru_cache(maxsize=4096)
def is_statistic(term: Term) -> bool:
    """Whether the term is a formula over data, rather than a few letters and numbers."""
    return any(isinstance(node, Sum | Mean | Transpose) or is_moment(node) for node in walk(term))


def named_symbol(term: Term) -> Symbol | None:
    """The symbol of x, x^2 or x^T."""
    term = ungroup(term)
    if type(term) is Pow and term.exponent == TWO:
        term = ungroup(term.base)
    elif type(term) is Transpose:
        term = ungroup(term.body)
    return term if type(term) is Symbol else None


def is_name(term: Term) -> bool:
    """Whether a definition could have this left side."""
    if type(term) is Symbol:
        return True
    match term:
        case Call():
            return not term.primes and all(map(named_symbol, term.arguments))
        case Mean():
            return isinstance(term.body, Symbol)
        case Pow():
            return named_symbol(term) is not None
    return False


def is_plain_name(term: Term) -> bool:
    """A name that has no meaning of its own, as a mean without a label has."""
    if type(term) is Mean and type(term.body) is Symbol:
        labels = term.body.subscripts
        return any(type(label) is Symbol and label.name not in "ijkntN" for label in labels)
    return is_name(term)


def addends(term: Term) -> tuple[Term, ...]:
    term = ungroup(term)
    return term.terms if type(term) is Add else (term,)


def negated(term: Term) -> Term:
    return term.body if isinstance(term, Neg) else Neg(term)


def total(terms: tuple[Term, ...]) -> Term:
    return Add(terms) if len(terms) > 1 else terms[0]


def with_regular_dots(term: Term) -> Term:
    """a_1 + a_2 + ... - a_n as the plain run, less twice the term whose sign breaks the pattern."""
    parts = term.terms if type(term) is Add else ()
    for at in () if _DOTS.isdisjoint(parts) else range(2, len(parts) - 1):
        first, before, dots, after = parts[at - 2 : at + 2]
        signs = [type(part) is Neg for part in (first, before, dots, after)]
        if dots in _DOTS and signs[0] == signs[1] and len(set(signs)) > 1:
            odd = [part for part in (before, after) if (type(part) is Neg) != signs[2]]
            run = Group(Add(tuple(negated(p) if p in odd else p for p in (before, dots, after))))
            return Add((*parts[: at - 1], run, *odd, *odd, *parts[at + 2 :]))
    return term


def variables(term: Term) -> list[Symbol]:
    """What the term differentiates by."""
    found: list[Term] = []
    for node in walk(term):
        if type(node) is Derivative:
            body = ungroup(node.body)
            found += node.variables or (body.arguments if type(body) is Call else ())
        elif type(node) is Call and node.primes:
            found += node.arguments
    return [symbol for symbol in map(named_symbol, found) if symbol]
