"""Notation that the parser takes one way, though its author may well have meant another."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from derivation.checker.reasoning.counts import COUNT
from derivation.checker.reasoning.forms import ONE, is_derivative, is_zero, named_symbol
from derivation.terms import (
    Add,
    Div,
    Function,
    Group,
    Mean,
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
    symbols,
    walk,
)

_SPREADS = (Symbol("\\sigma"), Symbol("s"), Symbol("S"))
_IN_FACTORS = frozenset({ONE, COUNT, Symbol("I")})
_SHORT = 3  # Letters and numbers.
_DATA = frozenset(map(Symbol, "xyXY"))


def other_meaning(claim: Relation, opens: bool) -> str | None:
    """Why a counterexample to the relation, as it was read, shows nothing."""
    if opens and (reason := _stated_property(claim)):
        return reason
    sides = (claim.left, claim.right)
    if (
        len(children(claim.left)) == 2
        and _is_spread_of(claim.left)
        and any(map(_is_spread_of, walk(claim.right)))
    ):
        return "what is read as a product here may be the variance of the bracket"
    if any(_has_loose_data(side) for side in sides):
        return "a sum without an index may reach over the terms after it"
    if any(map(_has_open_divisor, walk(*sides))):
        return "the divisor after the slash may include the number after it"
    return None


def _stated_property(claim: Relation) -> str | None:
    match claim.left, claim.right:
        case Add((Sum(Symbol() as each), Neg(Mean(Symbol() as barred)))), Number():
            if each.family == barred.family:
                return "the sum may reach over the mean after it"
        case Mean(Symbol(subscripts=(Neg() | Group(),))), _:
            return "this may define the mean of a part of the data"
        case Pow(matrix, Neg()), Transpose(turned) if matrix == turned:
            return "this may say that the matrix is orthogonal"
        case Add((first, second)), right if first == second == right:
            return "this may be a rule for sets, constants or orders of magnitude"
        case Mul((Symbol() as one, Group())), Mul((other, Group())) if one == other:
            return _symmetry(claim)
        case Function(name="E" | "Cov" as moment), Function() as same if same.name == moment:
            return _symmetry(claim)
    return None


def _symmetry(claim: Relation) -> str | None:
    r"""As in \gamma(-h) = \gamma(h): the sides differ only in signs and order."""
    left, right = (
        Counter(node for node in walk(side) if isinstance(node, Symbol | Number))
        for side in (claim.left, claim.right)
    )
    is_short = left.total() <= _SHORT
    return "this may state a symmetry" if is_short and left == right else None


def is_new_condition(claim: Relation) -> bool:
    """Whether a derivative is set to zero together with that of a penalty or a constraint."""
    parts = claim.left.terms if isinstance(claim.left, Add) else ()
    return is_zero(claim.right) and any(map(is_derivative, parts))


def _is_spread_of(term: Term) -> bool:
    r"""As in \sigma^2(aX) or s^2\{b\}."""
    factors = term.factors if isinstance(term, Mul) else ()
    return any(
        named_symbol(first) in _SPREADS
        and isinstance(second, Group)
        and _IN_FACTORS.isdisjoint(walk(second))
        for first, second in pairwise(factors)
    )


def _has_loose_data(side: Term) -> bool:
    r"""As in \sum xy - a x, where the last x is no single number."""
    summed = [node.body for node in walk(side) if type(node) is Sum and not node.index]
    return bool(_DATA.intersection(symbols(*summed), _outside_sums(side)))


def _outside_sums(term: Term) -> Iterator[Term]:
    if not isinstance(term, Sum | Mean):
        yield term
        for child in children(term):
            yield from _outside_sums(child)


def _has_open_divisor(node: Term) -> bool:
    r"""As in \sum d_i^2 / n - 1."""
    for first, second in pairwise(node.terms) if type(node) is Add else ():
        last = first.body if type(first) is Sum else first
        is_slashed = type(last) is Div and last.slash and last.denominator == COUNT
        if is_slashed and type(second) is Neg and type(second.body) is Number:
            return True
    return False
