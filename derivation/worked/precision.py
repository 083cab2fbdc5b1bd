r"""How a number is printed: in full while it is short, and otherwise rounded.

>>> from derivation.terms import latex
>>> [latex(Precision(3).show(Amount(Fraction(a, b)))[0]) for a, b in ((7, 50), (10, 3), (1, 777))]
['0.14', '\\frac{10}{3}', '0.00129']
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from itertools import compress
from typing import NamedTuple

from derivation.errors import InputError
from derivation.terms import Mul, Neg, Number, Pow, Term, look, number
from derivation.terms.numbers import decimal_places

MAX_DIGITS = 30  # Irrational values are known to 60, and operands need some to spare.
_FLOATING_DIGITS = 11
_SHORT_DECIMAL = 8  # Significant digits.
_SHORT_FRACTION = (99_999, 99)  # The largest numerator times denominator, and denominator.
_SHORT_IN_TABLES = (2000, 36)
_SPARE_PLACES = 4  # Tried in turn, for a column that adds up as it is printed.
_PLAIN = range(-5, 12)  # Other magnitudes are written with a power of ten.
_TEN = number(10)


class Amount(NamedTuple):
    number: Fraction
    exact: bool = True  # False if the number only approximates an irrational one.


def written(value: Fraction) -> Term:
    """The value in full: a decimal if it has one, however long, and otherwise a fraction."""
    return _written(value.numerator, value.denominator)


@lru_cache(maxsize=4096)
def _written(numerator: int, denominator: int) -> Term:
    value = Fraction(numerator, denominator)
    places = _last_place(value)
    return number(value) if places is None else fixed(value, places)


def fixed(value: Fraction, places: int, power: int | None = None) -> Term:
    """Rounded to `places`, which is -3 for thousands. A column's cells share their `power`."""
    if power is None:
        value = round_to(value, max(places, 0) if magnitude(value) in _PLAIN else places)
        power = magnitude(value)
    if not value or power in _PLAIN or (power > 0 and places >= 0):
        return number(value, max(places, 0))
    power = max(power, -places)
    mantissa = number(abs(value) / Fraction(10) ** power, places + power)
    size = Mul((mantissa, Pow(_TEN, number(power))), look("\\times"))
    return Neg(size) if round_to(value, places) < 0 else size


def scientific(term: Term) -> tuple[Number, Pow] | None:
    """The mantissa and the power of ten, if the term is a number that `fixed` wrote so."""
    if isinstance(term, Mul) and len(term.factors) == 2:
        mantissa, scale = term.factors
        if isinstance(mantissa, Number) and isinstance(scale, Pow) and scale.base is _TEN:
            return mantissa, scale
    return None


def aligned(values: Sequence[Fraction]) -> list[Term]:
    """Exact values for a column: decimals to the same number of places, where all have them."""
    if all(value.denominator == 1 and abs(value.numerator) < 10**_PLAIN.stop for value in values):
        return list(map(written, values))
    places = [_last_place(value) for value in values if value]
    if None in places:
        return list(map(written, values))
    most, power = max(at for at in places if at is not None), shared_power(values)
    if power - min(map(magnitude, filter(None, values))) >= _PLAIN.stop:
        return list(map(written, values))
    return [fixed(value, most, power) if value else written(value) for value in values]


def shared_power(column: Sequence[Fraction]) -> int:
    """That of the largest cell. The last is left out, since it may be their total."""
    return magnitude(max(map(abs, column[:-1]), default=column[-1]) or column[-1])


def _last_place(value: Fraction) -> int | None:
    """That of the last digit, if there is one. Only in a huge number are final zeros not digits."""
    if value.denominator > 1:
        return decimal_places(value)
    whole, places = value.numerator, 0
    if abs(whole) >= 10**_PLAIN.stop:
        while whole % 10 == 0:
            whole, places = whole // 10, places - 1
    return places


def magnitude(value: Fraction) -> int:
    """The power of ten of the leading digit, and 0 for zero."""
    top, bottom = abs(value.numerator), value.denominator
    if not top:
        return 0
    power = (top.bit_length() - bottom.bit_length() - 1) * 30103 // 100000 - 1
    while (
        (top >= bottom * 10 ** (power + 1)) if power >= -1 else (top * 10 ** (-power - 1) >= bottom)
    ):
        power += 1
    return power


def round_to(value: Fraction, places: int) -> Fraction:
    """Halves go away from zero, as they do by hand."""
    up, down = (10**places, 1) if places >= 0 else (1, 10**-places)
    bottom = value.denominator * down
    size = (2 * abs(value.numerator) * up + bottom) // (2 * bottom) * down
    return Fraction(size if value.numerator >= 0 else -size, up)


@dataclass(frozen=True)
class Precision:
    """Round to `digits` significant digits, or to `places` decimals if those are given.

    Digits before the decimal point are kept, unless the number is written with a power of ten.
    """

    digits: int = 4
    places: int | None = None
    least_places: int | None = None

    def __post_init__(self) -> None:
        if not 1 <= self.digits <= MAX_DIGITS:
            raise InputError(f"the number of digits must be from 1 to {MAX_DIGITS}")

    @property
    def floating(self) -> "Precision":
        """For what rests on a quantile or a tail, which are known only to double precision."""
        return Precision(min(self.digits, _FLOATING_DIGITS), self.places)

    def resolving(self, gap: Fraction) -> "Precision":
        """With two digits of `gap`: 51.50012 and 51.50034 must not both be printed as 51.50."""
        if not gap or self.places is not None:
            return self
        places = min(1, self.digits - 1) - magnitude(gap)
        if self.least_places is not None:
            places = max(places, self.least_places)
        return replace(self, least_places=places)

    def places_for(self, value: Fraction) -> int:
        if self.places is not None:
            return self.places
        power = magnitude(value)
        places = self.digits - 1 - power
        if self.least_places is not None:
            places = min(max(places, self.least_places), MAX_DIGITS - 1 - power)
        return max(0, places) if power in _PLAIN else places

    def is_short_decimal(self, amount: Amount) -> bool:
        value, exact = amount
        if exact and 10 % value.denominator == 0 and abs(value.numerator) < 10**_PLAIN.stop:
            return True
        if not exact or (places := _last_place(value)) is None:
            return False
        # One digit more than was asked for covers every tie, which guard digits cannot settle.
        return places + magnitude(value) < max(_SHORT_DECIMAL, self.digits + 1)

    def is_short(self, amount: Amount) -> bool:
        return self.is_short_decimal(amount) or _is_fraction_within(amount, _SHORT_FRACTION)

    def show(self, amount: Amount, guard: int = 0) -> tuple[Term, bool]:
        """The number as printed, and whether that is exact. `guard` adds digits."""
        if self.is_short(amount):
            return written(amount.number), True
        return self.decimal(amount, guard)

    def decimal(self, amount: Amount, guard: int = 0) -> tuple[Term, bool]:
        value, exact = amount
        places = self.places_for(value) + guard if value else 0
        if exact and (needed := _last_place(value)) is not None and needed <= places:
            return written(value), True
        return fixed(value, places), False

    def roundings(self, columns: Sequence[Sequence[Amount]]) -> list[int | None]:
        """For each column that ends in its total, the places to round it to, or None for none."""
        long = [not all(map(self.is_short_decimal, column)) for column in columns]
        if all(
            _is_fraction_within(cell, _SHORT_IN_TABLES)
            or (cell.number.denominator == 1 and self.is_short_decimal(cell))
            for column in compress(columns, long)
            for cell in column
        ):
            return [None] * len(columns)
        return [
            self.adding_up([cell.number for cell in column]) if is_long else None
            for column, is_long in zip(columns, long, strict=True)
        ]

    def adding_up(self, column: Sequence[Fraction]) -> int:
        """The places that the cells need, or a few more if they then make the final total."""
        cells = column[:-1]
        largest = max(map(abs, cells))
        least = self.resolving(max(cells) - min(cells)).places_for(largest)
        if self.places is None and 0 <= magnitude(largest) < _SHORT_DECIMAL:
            least = max(least, 1)  # Whole numbers would look exact.
        tried = range(least, least + _SPARE_PLACES + 1)
        return next((places for places in tried if adds_up(column, places)), least)


def adds_up(column: Sequence[Fraction], places: int) -> bool:
    *cells, total = (round_to(value, places) for value in column)
    return sum(cells) == total


def _is_fraction_within(amount: Amount, limits: tuple[int, int]) -> bool:
    value, exact = amount
    return (
        exact
        and value.denominator <= limits[1]
        and abs(value.numerator) * value.denominator <= limits[0]
    )
