"""Exact values as terms."""

from fractions import Fraction

from derivation.terms.nodes import GROUPED, PLAIN, Div, Neg, Number, Pow, Term
from derivation.terms.tree import ungroup

_LONGEST_DECIMAL = 10
_LARGEST_POWER = 1000


def decimal_places(value: Fraction) -> int | None:
    """How many digits after the point write a value exactly, if any number does."""
    rest, twos, fives = value.denominator, 0, 0
    while rest % 2 == 0:
        rest, twos = rest // 2, twos + 1
    while rest % 5 == 0:
        rest, fives = rest // 5, fives + 1
    return max(twos, fives) if rest == 1 else None


def power_of_ten(term: Term) -> int | None:
    """The k of a factor written 10^k, as in 3.2 × 10⁻⁵."""
    match term:
        case Pow(Number(value=10), exponent):
            exponent = ungroup(exponent)
            sign, size = (-1, exponent.body) if isinstance(exponent, Neg) else (1, exponent)
            if isinstance(size, Number) and not size.places and size.value < _LARGEST_POWER:
                return sign * int(size.value) if size.value.denominator == 1 else None
    return None


def number(value: int | Fraction, places: int | None = None) -> Term:
    """An integer, an exact decimal of up to ten places, or else a fraction.

    With `places`, a decimal rounded half away from zero. Thousands are separated from 10,000 up.
    """
    above, below = value.as_integer_ratio()
    if places is None:
        size = Fraction(abs(above), below)
        places = decimal_places(size)
        if places is None or places > _LONGEST_DECIMAL:
            quotient = Div(number(abs(above)), number(below))
            return Neg(quotient) if above < 0 else quotient
    else:
        up, down = (10**places, 1) if places >= 0 else (1, 10**-places)
        units = (2 * abs(above) * up + below * down) // (2 * below * down)
        size = Fraction(units * down, up)
    is_long = size.numerator >= 10_000 * size.denominator
    shown = Number(size, max(places, 0), look=GROUPED if is_long else PLAIN)
    return Neg(shown) if above < 0 and size else shown
