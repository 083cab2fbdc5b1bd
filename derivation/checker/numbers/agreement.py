"""Whether a printed side is right, given the values that the side before it may have."""

from collections.abc import Collection, Iterable, Sequence
from enum import IntEnum
from fractions import Fraction
from typing import Literal, NamedTuple

from derivation.checker.numbers.amounts import Amount, entries, is_typo, same, shape
from derivation.checker.numbers.forms import has_decimals, numbers_in, numeral
from derivation.checker.numbers.memory import Memory
from derivation.checker.numbers.worlds import WORLDS, Setting, plain_value, worlds
from derivation.prover import rounding
from derivation.terms import Matrix, Mul, Neg, Number, Term
from derivation.terms.tree import substitute

Kind = Literal["exact", "rounded", "truncated"]
_ORDER: tuple[Kind, ...] = ("exact", "rounded", "truncated")
_MOST_NUMBERS = 60  # Varied one by one to see what their rounding can do.


class Agreement(NamedTuple):
    kind: Kind
    value: Amount  # The value of the side before.


class Whole(IntEnum):
    """How far a whole number may be from the value that it prints."""

    EXACT = 0
    ROUNDED = 1  # The step carries rounded values, or is a cell of a table.
    ABOUT = 2  # After ≈, 1200 may even stand for 1234.


def prints(value: Fraction, shown: Term, whole: Whole = Whole.EXACT) -> Kind | None:
    """How a numeral prints a value."""
    found = numeral(shown)
    if found is None:
        return None
    scale, digits = found
    value /= scale
    if same(value, digits.value):
        return "exact"
    if digits.places <= 0 and not digits.trailing and abs(scale) == 1:
        return "rounded" if whole and _rounds_whole(value, digits.value, whole) else None
    if abs(value - digits.value) * 10 ** max(digits.places, 0) > 1:
        return None
    kind: Kind | None = rounding(value, digits)
    return kind


def _rounds_whole(value: Fraction, shown: Fraction, whole: Whole) -> bool:
    """Zeros that end a number may stand for dropped digits, if two others precede them."""
    if shown.denominator != 1 or shown > 10**100:
        return False
    if value.denominator == 1 and whole != Whole.ABOUT:
        return False
    text = str(shown)
    zeros = min(len(text) - len(text.rstrip("0")), max(len(text) - 2, 0))
    return abs(value - shown) * 2 <= Fraction(10) ** zeros


def is_printed(term: Term) -> bool:
    """Whether a side is a result as printed, with nothing left to work out."""
    if type(term) is Matrix:
        return all(numeral(cell) for row in term.rows for cell in row)
    return numeral(term) is not None


def as_printed(
    values: Iterable[Amount], shown: Term, whole: Whole = Whole.EXACT
) -> Agreement | None:
    cells = [cell for row in shown.rows for cell in row] if isinstance(shown, Matrix) else [shown]
    size = (len(shown.rows), len(shown.rows[0])) if isinstance(shown, Matrix) else (1, 1)
    if isinstance(shown, Matrix) and has_decimals(shown):
        whole = max(whole, Whole.ROUNDED)
    best = None
    for value in values:
        if shape(value) != size or len(cells) != len(entries(value)):
            continue
        pairs = zip(entries(value), cells, strict=True)
        kinds = [prints(entry, cell, whole) for entry, cell in pairs]
        if None not in kinds:
            found = Agreement(max((kind for kind in kinds if kind), key=_ORDER.index), value)
            if found.kind != "truncated":
                return found
            best = best or found
    return best


def as_expression(
    values: Sequence[Amount],
    shown: Term,
    operands: Iterable[Fraction],
    memory: Memory,
    whole: Whole = Whole.EXACT,
) -> Agreement | None:
    """A number in `shown` may be any of the `operands`, partial results included, rounded."""
    printed = plain_value(shown)
    for value in values:
        if printed is not None and same(value, printed):
            return Agreement("exact", value)
    numbers, seen = set(numbers_in(shown)), set(operands)
    unrounded: dict[Fraction, list[Fraction]] = {}
    for number in numbers if len(numbers) * len(seen) < 100_000 else ():
        if number.places > 0 or whole:
            near = (value for value in seen if abs(value - number.value) * 10**number.places < 1)
            found = sorted(v for v in near if prints(v, number, whole) not in (None, "exact"))
            known = memory.unrounded.get(number.value, [])
            unrounded[number.value] = list(dict.fromkeys([*known, *found]))[:4]
        rough = (value for value in seen if memory.rough and value != number.value)
        if coarser := [value for value in rough if memory.refines(number.value, value)]:
            unrounded[number.value] = [*unrounded.get(number.value, ()), min(coarser)]
    for world in worlds(shown, Setting(memory, unrounded=unrounded), WORLDS):
        for value in values:
            if same(value, world.result):
                for key, options in unrounded.items():
                    if key in world.forks and (true := world.pick(key, [key, *options], 1)) != key:
                        memory.note_printed(true, key, rounded=True)
                return Agreement("exact" if set(world.forks) == {"log"} else "rounded", value)
    fresh = [
        number
        for number in numbers
        if (number.places > 0 or (whole and number.value >= 100))
        and (number.value not in seen or unrounded.get(number.value))
    ]
    for value in values if fresh else ():
        if within_rounding(value, shown, fresh):
            return Agreement("rounded", value)
    return None


def within_rounding(
    target: Amount, term: Term, numbers: Collection[Number], slack: Fraction = Fraction(0)
) -> bool:
    """Whether `term` could equal `target` if the given numbers in it are rounded ones."""
    middle = plain_value(term)
    if middle is None or shape(middle) != shape(target) or not 0 < len(numbers) <= _MOST_NUMBERS:
        return False
    reach = [slack] * len(entries(middle))
    for number in numbers:
        half = Fraction(1, 2 * 10**number.places)
        ends = [plain_value(substitute(term, {number: _moved(number, by)})) for by in (half, -half)]
        moved = [entries(end) for end in ends if end is not None and shape(end) == shape(middle)]
        for at, centre in enumerate(entries(middle)):
            reach[at] += max((abs(end[at] - centre) for end in moved), default=0)
    triples = zip(entries(target), entries(middle), reach, strict=True)
    return all(wanted == centre or abs(wanted - centre) < far for wanted, centre, far in triples)


def _moved(number: Number, by: Fraction) -> Term:
    value = number.value + by
    return Number(value) if value >= 0 else Mul((Neg(Number(Fraction(1))), Number(-value)))


def looks_rounded(number: Number) -> bool:
    """Whether it has enough digits to be a measurement or a program's output, not a 0.5."""
    digits = number.value * 10**number.places
    return number.places > 0 and digits >= (10 if number.places > 1 else 100) and digits % 25 != 0


def is_miskeyed(shown: Term, true: Fraction) -> bool:
    """Whether a result shares so many digits with a value that it was surely meant to be it."""
    found = numeral(shown)
    if found is None or found[1].value * 10 ** found[1].places < 100:
        return False
    scale, digits = found
    typed, meant = digits.value, true / scale
    # The last digits move with the rounding of whatever the value was worked out from.
    return is_typo(typed, meant) and abs(typed - meant) * 50 > abs(meant)


def half_unit(shown: Term) -> Fraction:
    """How far a printed result may lie from the value that it rounds."""
    found = [numeral(c) for row in shown.rows for c in row] if isinstance(shown, Matrix) else []
    halves = [
        abs(scale) / (2 * 10**digits.places)
        for scale, digits in filter(None, found or [numeral(shown)])
        if digits.places > 0
    ]
    return max(halves, default=Fraction(0))
