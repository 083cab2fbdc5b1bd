"""Walk and rebuild terms without knowing their kinds."""

from collections.abc import Callable, Mapping
from itertools import chain, pairwise
from operator import attrgetter, is_
from typing import Any

from msgspec.structs import astuple

from derivation.terms.nodes import (
    Add,
    Call,
    Derivative,
    Div,
    Entry,
    Function,
    Group,
    Matrix,
    Mean,
    Mul,
    Neg,
    Pow,
    Sum,
    Symbol,
    Term,
    Transpose,
)

# A table, because walking is much of the work of every command and `match` tries each kind.
_OPERANDS: dict[type, Callable[..., tuple[Term, ...]]] = {
    Mul: attrgetter("factors"),
    Add: attrgetter("terms"),
    Pow: attrgetter("base", "exponent"),
    Div: attrgetter("numerator", "denominator"),
    **dict.fromkeys((Function, Call), attrgetter("arguments")),
    **dict.fromkeys((Neg, Mean, Transpose), astuple),
    **dict.fromkeys((Group, Entry), lambda term: (term.body,)),
    Sum: lambda term: (term.body, *filter(None, (term.lower, term.upper, term.excluded))),
    Derivative: lambda term: (term.body, *term.variables),
    Matrix: lambda term: tuple(chain.from_iterable(term.rows)),
}


def _sum_over(old: Sum, parts: tuple[Term, ...]) -> Sum:
    new = iter(parts[1:])
    lower, upper, excluded = (limit and next(new) for limit in (old.lower, old.upper, old.excluded))
    return Sum(parts[0], old.index, lower, upper, excluded, old.product)


def _matrix_over(old: Matrix, cells: tuple[Term, ...]) -> Matrix:
    new = iter(cells)
    return Matrix(tuple(tuple(next(new) for _ in row) for row in old.rows))


_REBUILT: dict[type, Callable[[Any, tuple[Term, ...]], Term]] = {
    Mul: lambda old, new: Mul(new, old.look),
    Add: lambda old, new: Add(new),
    Pow: lambda old, new: Pow(*new),
    Div: lambda old, new: Div(new[0], new[1], old.look),
    Function: lambda old, new: Function(old.name, new),
    Call: lambda old, new: Call(old.function, new, old.primes, old.given),
    **dict.fromkeys((Neg, Mean, Transpose), lambda old, new: type(old)(*new)),
    Group: lambda old, new: Group(new[0], old.look),
    Entry: lambda old, new: Entry(new[0], old.indices),
    Sum: _sum_over,
    Derivative: lambda old, new: Derivative(new[0], new[1:], old.look),
    Matrix: _matrix_over,
}


def children(term: Term) -> tuple[Term, ...]:
    """The operands of a term. A Symbol is a leaf, and a Sum's index is not an operand."""
    operands = _OPERANDS.get(type(term))
    return operands(term) if operands else ()


def map_children(term: Term, change: Callable[[Term], Term]) -> Term:
    """The same node over changed operands. If none changes, it is the very same object."""
    if not (operands := _OPERANDS.get(type(term))):
        return term
    old = operands(term)
    new = tuple(map(change, old))
    return term if all(map(is_, old, new)) else _REBUILT[type(term)](term, new)


def with_child(term: Term, place: int, new: Term) -> Term:
    """The same node with one of its operands replaced."""
    old = children(term)
    return _REBUILT[type(term)](term, (*old[:place], new, *old[place + 1 :]))


def walk(*terms: Term) -> list[Term]:
    """Every node of the terms, each before its operands."""
    found = list(terms)
    for term in found:
        if type(term) is not Symbol and (operands := _OPERANDS.get(type(term))):
            found += operands(term)
    return found


def symbols(*terms: Term) -> list[Symbol]:
    """The symbols used as operands, each once."""
    return list({node: None for node in walk(*terms) if type(node) is Symbol})


def neighbours(*terms: Term) -> list[tuple[Term, Term]]:
    """The factors that stand side by side, in every product."""
    return [pair for node in walk(*terms) if type(node) is Mul for pair in pairwise(node.factors)]


def substitute(term: Term, replacements: Mapping[Term, Term]) -> Term:
    """Replace whole subterms as written. Indices are not renamed, so x_i does not match x_j."""
    if term in replacements:
        return replacements[term]
    return map_children(term, lambda child: substitute(child, replacements))


def ungroup(term: Term) -> Term:
    while type(term) is Group:
        term = term.body
    return term
