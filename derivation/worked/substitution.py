r"""Put numbers in the place of names, with the signs and brackets that numbers need.

m \bar{x} becomes 0.14 \times 2000, and y - b becomes 5 - (-3).
"""

from collections.abc import Callable
from fractions import Fraction

from derivation.terms import SLASH, Add, Div, Group, Mul, Neg, Number, Pow, Term, look
from derivation.terms.tree import map_children, ungroup
from derivation.worked.precision import scientific

Operand = Callable[[Term], Term | None]


def fill(term: Term, operand: Operand) -> Term:
    """The term with each outermost part that `operand` knows replaced by its answer."""
    if isinstance(term, Number) or scientific(term):
        return term
    if isinstance(term, Mul):
        return product([fill(factor, operand) for factor in term.factors])
    if isinstance(term, Add):
        return total([fill(part, operand) for part in term.terms], term.terms)
    if isinstance(term, Neg):
        return Neg(_protected(fill(term.body, operand)))
    if isinstance(term, Div):
        top, bottom = fill(term.numerator, operand), fill(term.denominator, operand)
        return Div(_flat(top), _flat(bottom))
    if (found := operand(term)) is not None:
        return found
    if isinstance(term, Pow):
        base = fill(term.base, operand)
        return Pow(
            Group(base) if isinstance(base, Neg | Div | Mul) else base, fill(term.exponent, operand)
        )
    return map_children(term, lambda child: fill(child, operand))


def product(factors: list[Term]) -> Term:
    return Mul(
        tuple(Group(f) if scientific(f) else _protected(f) for f in factors), look("\\times")
    )


def total(parts: list[Term], written: tuple[Term, ...] = ()) -> Term:
    """A sum of numbers. One that is negative keeps its plus sign, unless a minus was `written`."""
    shown = [
        part if at == 0 or (written and isinstance(written[at], Neg)) else _protected(part)
        for at, part in enumerate(parts)
    ]
    return Add(tuple(shown)) if len(shown) > 1 else shown[0]


def _protected(term: Term) -> Term:
    return Group(term) if isinstance(term, Neg) else term


def _flat(term: Term) -> Term:
    """A fraction within a fraction is easier to read with a slash."""
    if isinstance(term, Div) and isinstance(term.numerator, Number):
        return Div(term.numerator, term.denominator, look=SLASH)
    return Neg(_flat(term.body)) if isinstance(term, Neg) else term


def literal(value: Fraction) -> Term:
    """A value for the prover to read, however many digits it has."""
    return Neg(Number(-value)) if value.numerator < 0 else Number(value)


def is_numeral(term: Term) -> bool:
    """A number as it would be printed: 3, -0.5 or a fraction of whole numbers."""
    term = ungroup(term)
    if isinstance(term, Neg):
        return is_numeral(term.body)
    if isinstance(term, Div):
        return isinstance(term.numerator, Number) and isinstance(term.denominator, Number)
    return isinstance(term, Number) or scientific(term) is not None
