"""Find the one number or sign that spoils a line of arithmetic."""

from collections.abc import Callable, Collection, Iterator
from fractions import Fraction
from itertools import islice

from msgspec.structs import replace

from derivation.checker.numbers.amounts import is_typo, places
from derivation.checker.numbers.forms import numbers_in, numeral
from derivation.terms import Add, Div, Function, Group, Mul, Neg, Number, Pow, Term, look, number
from derivation.terms.tree import children, ungroup, walk, with_child

_TRIALS = 400
_LARGEST = 300  # Nodes in a side that is worth repairing.


def repaired(term: Term, known: Collection[Fraction], right: Callable[[Term], bool]) -> Term | None:
    """The term after one edit that makes it `right`: a sign, a power, or a number `known`."""
    if len(walk(term)) > _LARGEST:
        return None
    short = sorted(value for value in known if places(value, 6) is not None)[:200]
    typed = {0, 1, *(node.value for node in numbers_in(term))}
    searches: tuple[Callable[[Term], Iterator[Term]], ...] = (
        lambda node: _numbers(node, short, is_typo),
        _signs,
        _operations,
        lambda node: _numbers(node, short, lambda old, _: old not in known),
        lambda node: _factors(node, [number(value) for value in short if value not in typed]),
    )
    trials = (edited for search in searches for edited in _edits(term, search))
    return next(filter(right, islice(trials, _TRIALS)), None)


def printed_like(value: Fraction, shown: Term) -> Term:
    """The value with as many decimals as `shown` has, or exactly if that is short."""
    digits = numeral(shown)
    wanted = digits[1].places if digits else 0
    return number(value, wanted or 3) if places(value, max(wanted, 4)) is None else number(value)


def _edits(term: Term, change: Callable[[Term], Iterator[Term]]) -> Iterator[Term]:
    yield from change(term)
    for position, child in enumerate(children(term)):
        for edited in _edits(child, change):
            yield with_child(term, position, edited)


def _signs(term: Term) -> Iterator[Term]:
    if isinstance(term, Neg):
        yield term.body
    elif isinstance(term, Add):
        for at, part in enumerate(term.terms):
            if not isinstance(ungroup(part), Neg):
                yield with_child(term, at, Neg(part))
    elif isinstance(term, Number) and term.value:
        yield Neg(term)


def _operations(term: Term) -> Iterator[Term]:
    """A fraction upside down, or a square or root that was forgotten."""
    if isinstance(term, Div):
        yield Div(term.denominator, term.numerator, term.look)
    elif isinstance(term, Pow):
        yield term.base
        yield Pow(term.base, number(2))
    elif isinstance(term, Number | Group):
        yield Pow(term, number(2))
    if isinstance(term, Div | Number):
        yield Function("sqrt", (term,))


def _factors(term: Term, missing: Collection[Term]) -> Iterator[Term]:
    """A factor that was left out before a power or a product."""
    if isinstance(term, Pow | Mul):
        yield from (Mul((factor, term), look("\\cdot")) for factor in missing)


def _numbers(
    term: Term, known: Collection[Fraction], suspect: Callable[[Fraction, Fraction], bool]
) -> Iterator[Term]:
    if isinstance(term, Number):
        for value in known:
            if value != term.value and suspect(term.value, value):
                yield replace(term, value=value, places=places(value) or 0)
