"""Read x_1 + x_2 + ... + x_n as a sum, where the terms around the dots leave no doubt."""

from msgspec.structs import replace

from derivation.kernel.context import Unsupported
from derivation.terms.nodes import Add, Dots, Neg, Number, Sum, Symbol, Term
from derivation.terms.tree import children, map_children, ungroup

_INDEX = Symbol("dots")


def close_dots(parts: tuple[Term, ...], product: bool) -> tuple[Term, ...]:
    """The terms or factors, with the dots and their two neighbours made one Sum."""
    for at, part in enumerate(parts):
        if isinstance(part.body if isinstance(part, Neg) else part, Dots):
            if not 0 < at < len(parts) - 1:
                raise Unsupported("the dots do not stand between two terms")
            body, first, last = _pattern(parts[at - 1], parts[at + 1])
            if at > 1 and not _steps_by_one(parts[at - 2], parts[at - 1]):
                raise Unsupported("the terms before the dots do not count up by one")
            run = Sum(body, _INDEX, first, last, product=product)
            return close_dots((*parts[: at - 1], run, *parts[at + 2 :]), product)
    return parts


def _steps_by_one(before: Term, after: Term) -> bool:
    """False when both follow a pattern with another step, as 1 + 3 + ... does."""
    try:
        _, first, last = _pattern(_unsigned(before), _unsigned(after))
    except Unsupported:
        return True
    same_sign = isinstance(before, Neg) == isinstance(after, Neg)
    return same_sign and isinstance(last, Number) and last.value - first.value == 1


def _unsigned(term: Term) -> Term:
    return term.body if isinstance(term, Neg) else term


def _pattern(start: Term, end: Term) -> tuple[Term, Number, Term]:
    differences: set[tuple[Term, Term]] = set()

    def merge(left: Term, right: Term) -> Term:
        if left == right:
            return left
        if isinstance(left, Symbol) and isinstance(right, Symbol):
            alike = left.family == right.family and len(left.indices) == len(right.indices)
            if alike:
                indices = tuple(map(merge, left.indices, right.indices))
                return replace(left, superscripts=(), subscripts=indices)
        elif children(left) and _outline(left) == _outline(right):
            others = iter(children(right))
            return map_children(left, lambda child: merge(child, next(others)))
        differences.add((left, ungroup(right)))
        return _INDEX

    body = merge(start, end)
    if len(differences) == 1:
        first, last = differences.pop()
        ends = map(_unsigned, last.terms if isinstance(last, Add) else (last,))
        plain = all(isinstance(part, Number | Symbol) for part in ends)
        if isinstance(first, Number) and first.value.denominator == 1 and plain:
            return body, first, last
    raise Unsupported("the pattern of the dots is not clear")


def _outline(term: Term) -> Term:
    return map_children(term, lambda _: _INDEX)
