r"""Numbers and numeric matrices: how they compare, and how a message shows them.

>>> show(Fraction(10, 3)), show(Fraction(350000)), is_typo(Fraction(13510), Fraction(13150))
('10/3 ≈ 3.33333', '350000', True)
"""

from collections.abc import Iterable, Iterator
from decimal import Context
from fractions import Fraction
from typing import TypeAlias

from derivation.terms import Matrix, Neg, Number, Term

Rows: TypeAlias = tuple[tuple[Fraction, ...], ...]
Amount: TypeAlias = Fraction | Rows

_NOISE = Fraction(1, 10**35)  # Irrational values are known to 60 digits.
_LONG = 10**15


def entries(amount: Amount) -> list[Fraction]:
    return [amount] if isinstance(amount, Fraction) else [cell for row in amount for cell in row]


def shape(amount: Amount) -> tuple[int, int]:
    return (1, 1) if isinstance(amount, Fraction) else (len(amount), len(amount[0]))


def same(one: Amount, other: Amount) -> bool:
    if one == other:
        return True
    return shape(one) == shape(other) and all(
        max(a.denominator, b.denominator) > _LONG
        and abs(a - b) <= _NOISE * max(abs(a), abs(b), Fraction(1))
        for a, b in zip(entries(one), entries(other), strict=True)
        if a != b
    )


def distinct(amounts: Iterable[Amount]) -> list[Amount]:
    return list(dict.fromkeys(amounts))


def as_term(amount: Amount) -> Term:
    if isinstance(amount, Fraction):
        return Neg(Number(-amount)) if amount.numerator < 0 else Number(amount)
    return Matrix(tuple(tuple(map(as_term, row)) for row in amount))


def places(value: Fraction, most: int = 12) -> int | None:
    """How many decimals write the value exactly, if that is few."""
    return next((k for k in range(most + 1) if 10**k % value.denominator == 0), None)


def show(amount: Amount) -> str:
    if not isinstance(amount, Fraction):
        return "[" + "; ".join(", ".join(map(_decimal, row)) for row in amount) + "]"
    if places(amount, 6) is None and amount.denominator < 1000 and abs(amount) < 1000:
        return f"{amount} ≈ {_decimal(amount)}"
    return _decimal(amount)


def _decimal(value: Fraction) -> str:
    short = places(value, 8) is not None and abs(value) < _LONG
    digits = 24 if short else 6 if abs(value) < 1000 else 10
    decimal = Context(prec=digits).divide(value.numerator, value.denominator)
    if not short and decimal.as_tuple().digits[-2:] == (5, 0):  # It would seem to be a tie.
        decimal = Context(prec=digits + 3).divide(value.numerator, value.denominator)
    return f"{decimal:f}" if -7 < decimal.adjusted() < 16 else f"{decimal:e}"


def is_typo(typed: Fraction, meant: Fraction) -> bool:
    """Whether one slip of the pen leads from one to the other: a sign, a digit, a swap, a point."""
    if typed == -meant:
        return typed != 0
    shown = places(typed)
    if shown is None or max(abs(typed), abs(meant)) > _LONG:
        return False
    if typed * meant <= 0:
        return shown > 0 and round(meant, shown) == -typed
    if typed / meant in (10, Fraction(1, 10)):
        return len(str(abs(typed) * 10**shown).strip("0")) > 1
    return any(_one_keystroke(*pair) for pair in _spellings(abs(typed), abs(meant), shown))


def _spellings(typed: Fraction, meant: Fraction, shown: int) -> Iterator[tuple[str, str]]:
    for count in {shown, max(shown, places(meant, shown + 1) or 0)}:
        yield str(typed * 10**count), str(round(meant * 10**count))


def _one_keystroke(one: str, other: str) -> bool:
    if len(one) != len(other) or len(one) < 2:
        return False
    apart = [at for at in range(len(one)) if one[at] != other[at]]
    swapped = len(apart) == 2 and apart[1] == apart[0] + 1 and sorted(one) == sorted(other)
    return len(apart) == 1 or swapped


def is_close(one: Amount, other: Amount, parts: int = 5) -> bool:
    """Whether they differ by less than one part in `parts`."""
    return shape(one) == shape(other) and all(
        abs(a - b) * parts <= max(abs(a), abs(b)) or (parts == 5 and abs(a - b) * 10 < 1)
        for a, b in zip(entries(one), entries(other), strict=True)
    )


def difference(true: Amount, shown: Amount) -> str:
    """The right value against the printed one; of a matrix, the entry that is furthest off."""
    if isinstance(true, Fraction):
        return f"{show(true)}, not {show(shown)}"
    gaps = [abs(a - b) for a, b in zip(entries(true), entries(shown), strict=True)]
    at = gaps.index(max(gaps))
    row, column = divmod(at, shape(true)[1])
    return (
        f"{show(entries(true)[at])} in row {row + 1}, column {column + 1}, "
        f"not {show(entries(shown)[at])}"
    )
