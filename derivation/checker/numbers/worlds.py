"""The values that a side may have.

A name may be carried forward as printed or exactly, a rounded number may stand for what it rounds,
and log may be to base 10. A World is one set of such choices.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache, reduce
from operator import add, mul
from typing import TypeAlias, TypeVar

from derivation.checker.numbers import conventions
from derivation.checker.numbers.amounts import Amount, as_term, entries
from derivation.checker.numbers.forms import FITTED, ROW, N, X, bare, by_row
from derivation.checker.numbers.memory import Definition, Memory, Stated
from derivation.checker.numbers.quantiles import QUANTILES, degrees, is_quantile, quantiles
from derivation.lazy import lazy
from derivation.prover import Context, Unsupported, evaluate
from derivation.terms import (
    Add,
    Call,
    Derivative,
    Div,
    Dots,
    Function,
    Matrix,
    Mean,
    Mul,
    Neg,
    Number,
    Pow,
    Sum,
    Symbol,
    Term,
    nodes,
)
from derivation.terms.tree import children, map_children

WORLDS = 48  # Tried for one side.
WORK = 5_000  # Operations for one side in all its worlds, and as many again for each 10 rows.
_LONGEST_SUM = 10_000
_BITS = 40_000  # Of a numerator or denominator.
_KEPT_OPERANDS = 400
_DEPTH = 12  # Of definitions that use definitions.
_E, _PI = Symbol("e"), Symbol("\\pi")
_COUNTS = frozenset([N, Symbol("N")])
_ANGLE_UNITS: tuple[Term, ...] = (nodes.whole(1), Div(_PI, nodes.whole(180)))
_BY_ROW = (FITTED, _E)  # A value stated for one of these is that of a single row.
_PLAIN = (Add, Mul, Neg, Div, Matrix)  # Most nodes, which nothing can define.
_TOTALS = (Sum, Mean)
_ZERO = Fraction(0)
_BLANK = Memory()
_NOTHING = Context()
_Option = TypeVar("_Option")


# The worlds in which each costly term has been worked out, and whether it had a value there.
Shared: TypeAlias = "dict[tuple[Term, ...], list[tuple[World, bool]]]"


class Unknown(Exception):
    """Something in a side has no value."""


@dataclass
class Setting:
    """What the worlds of one side share."""

    memory: Memory
    row: int | None = None
    bound: Mapping[Term, Amount] = field(default_factory=dict)
    unrounded: Mapping[Fraction, Sequence[Fraction]] = field(default_factory=dict)
    shared: Shared = field(default_factory=dict)
    moved: Mapping[Fraction, Fraction] = field(default_factory=dict)  # Sizes to take as others.
    work: int = field(init=False)

    def __post_init__(self) -> None:
        self.work = WORK + WORK * (self.memory.data.size if self.memory.data else 0) // 10


class World:
    def __init__(self, setting: Setting, choices: Mapping[Hashable, int], *, exact: bool) -> None:
        self.setting = setting
        self.memory = setting.memory
        self.choices = choices
        self.exact = exact
        self.result: Amount = _ZERO
        self.forks: dict[Hashable, int] = {}  # How many options each choice had.
        self._amounts: list[Amount] = []
        self._failed: set[tuple[Term, bool]] = set()
        self.used: dict[Term, Stated] = {}
        self.formulas: list[Definition] = []
        self.cells = 0  # How many cells of the current row were read.
        self.sums = 0  # How many sums over the data were used.
        self.conventional = False
        self._open: list[Term] = []
        self._merged: set[Hashable] = set()

    @property
    def reads_data(self) -> bool:
        return bool(self.cells or self.sums)

    @lazy
    def seen(self) -> set[Fraction]:
        """The size of every operand and partial result."""
        amounts = {id(amount): amount for amount in self._amounts}.values()  # Cells recur.
        return {abs(entry) for amount in amounts for entry in entries(amount)}

    def pick(self, key: Hashable, options: Sequence[_Option], exact: int = 0) -> _Option:
        if not options:
            raise Unknown
        if len(options) > 1:
            self.forks[key] = len(options)
        return options[self.choices.get(key, exact if self.exact else 0) % len(options)]

    def value(self, term: Term, row: int | None, bound: Mapping[Term, Amount]) -> Amount:
        self.setting.work -= 1
        if self.setting.work < 0:
            raise Unknown
        if type(term) is Number:
            return self._number(term.value)
        found = bound[term] if bound and term in bound else self._quantity(term, row, bound)
        self._amounts.append(found)
        if self.setting.moved and isinstance(found, Fraction) and abs(found) in self.setting.moved:
            return self.setting.moved[abs(found)] * (1 if found > 0 else -1)
        return found

    def _number(self, value: Fraction) -> Fraction:
        self._amounts.append(value)
        if self.setting.moved:
            return self.setting.moved.get(value, value)
        for unrounded in (self.setting.unrounded, self.memory.unrounded):
            if unrounded and (others := unrounded.get(value)):  # A Fraction is slow to hash.
                return self.pick(value, [value, *others], 1)
        return value

    def _quantity(self, term: Term, row: int | None, bound: Mapping[Term, Amount]) -> Amount:
        """Choose between what the document printed for a term and what it works out to."""
        data = self.memory.data
        if row is not None and data and (column := data.columns.get(bare(term))):
            self.cells += 1
            printed = column[row] if row < len(column) else None
            if printed is None:
                raise Unknown
            # A column that is only a name is data unless the document has given it a formula.
            if self.memory.is_data(bare(term)) or self.pick(
                (bare(term), "column"), (True, False), 1
            ):
                return printed
            with suppress(Unknown):
                return next(iter(self._worked_out(term, row, bound)), printed)
            return printed
        if row is not None and not bound and (capital := self.memory.capital_for(term)):
            # In econometrics the small letter is the capital less its mean.
            centred = Add((capital, Neg(Mean(capital))))
            return self.value(self.pick("small letters", (capital, centred)), row, bound)
        if not bound and type(term) in _TOTALS:
            return self._once(term)
        if not bound and row is None and self._is_costly(term):
            return self._once(term, *self._open)
        return self._stated_or_worked_out(term, row, bound)

    def _is_costly(self, term: Term) -> bool:
        if type(term) is Symbol:
            return bool(self._open) and term in self.memory.definitions
        return type(term) is Matrix

    def _stated_or_worked_out(
        self, term: Term, row: int | None, bound: Mapping[Term, Amount]
    ) -> Amount:
        stated = None if bound and children(term) else self.memory.stated.get(term)
        if stated is None:
            return self.pick(term, self._worked_out(term, row, bound))
        # After the values that were printed comes the option of working it out afresh.
        options = stated.values if is_quantile(term) else (*stated.values, None)
        chosen = self.pick((term, "stated"), options, len(stated.values) - 1)
        if chosen is None or (row is not None and bare(term) in _BY_ROW):
            return self.pick(term, self._worked_out(term, row, bound))
        self.used[term] = stated
        return chosen

    def _once(self, term: Term, *within: Term) -> Amount:
        """A term is the same in every world that agrees about its parts, and a sum in every row.

        `within` are the names whose formulas led here, which the term cannot use again.
        """
        earlier = self.setting.shared.setdefault((term, *within), [])
        for world, has_value in earlier:  # noqa: B007 (used after the loop)
            if not world.forks or (
                world.exact == self.exact
                and all(self.choices.get(key) == world.choices.get(key) for key in world.forks)
            ):
                break
        else:
            world, has_value = World(self.setting, self.choices, exact=self.exact), False
            world._open = self._open
            with suppress(Unknown):
                world.result, has_value = world._stated_or_worked_out(term, None, {}), True
            del world.setting  # The setting keeps the world, and a cycle is slow to collect.
            earlier.append((world, has_value))
        if has_value or type(term) not in _TOTALS:
            self.forks |= world.forks
        if not has_value:
            raise Unknown
        if term not in self._merged:
            self._merged.add(term)
            self._amounts += world._amounts[:_KEPT_OPERANDS]
            self.formulas += world.formulas[:_DEPTH]
        self.used |= world.used
        self.conventional |= world.conventional
        self.sums += world.reads_data
        return world.result

    def _worked_out(
        self, term: Term, row: int | None, bound: Mapping[Term, Amount]
    ) -> list[Amount]:
        if type(term) in _PLAIN:
            return [self._operation(term, row, bound)]
        match term:
            case Symbol():
                return self._symbol(term, row, bound)
            case Sum() | Mean():
                total = self._total(term, bound)
                return [total, *self.memory.printed_as.get(total, ())]
            case Call():
                return self._call(term, row, bound)
            case Derivative() | Dots():
                raise Unknown
            case Function(name="E" | "Var" | "SD" | "Cov" | "Corr"):
                return self._defined(term, row, bound) or self._usual(term, row)
            case Pow(Symbol(), Number()) if found := self._defined(term, row, bound):
                return found
        return [self._operation(term, row, bound)]

    def _symbol(self, term: Symbol, row: int | None, bound: Mapping[Term, Amount]) -> list[Amount]:
        data = self.memory.data
        if term == _PI:
            return [_computed(term)]
        if row is not None and term == ROW:
            self.cells += 1
            return [Fraction(row + 1)]
        if bound and bare(term) in bound:
            return [bound[bare(term)]]
        if data and not data.elided and term in _COUNTS and term not in data.columns:
            self.sums += 1
            return [Fraction(data.size), *(sum(f, Fraction(0)) for f in data.frequencies)]
        if term.name in QUANTILES and term.subscripts:
            with suppress(Unknown):
                return self._quantile(term.name, term.subscripts, bound)
        return self._defined(term, row, bound) or self._element(term) or self._usual(term, row)

    def _quantile(
        self, name: str, arguments: Sequence[Term], bound: Mapping[Term, Amount]
    ) -> list[Amount]:
        numbers = [_scalar(self.value(argument, None, bound)) for argument in arguments]
        found: list[Amount] = list(quantiles(name, numbers))
        if not found:
            raise Unknown
        self.memory.freedom = degrees(numbers) or self.memory.freedom
        return found

    def _element(self, term: Symbol) -> list[Amount]:
        """y_2 is the second row of y, if y varies by row."""
        data = self.memory.data
        last = term.subscripts[-1] if term.subscripts else None
        if data and isinstance(last, Number) and last.value.denominator == 1:
            whole = Symbol(term.name, (*term.subscripts[:-1], ROW), term.accents, mark=term.mark)
            varies = bare(whole) in data.columns or whole.accents or whole.name in "edr"
            if varies and whole.name.isalpha() and 1 <= last.value <= data.size and not data.elided:
                with suppress(Unknown):
                    return [self.value(whole, int(last.value) - 1, {})]
        return []

    def _call(self, term: Call, row: int | None, bound: Mapping[Term, Amount]) -> list[Amount]:
        function = term.function
        if function.name in QUANTILES and function.subscripts:
            return self._quantile(function.name, (*function.subscripts, *term.arguments), bound)
        try:
            arguments = [self.value(argument, row, bound) for argument in term.arguments]
        except Unknown:
            return self._defined(term, row, bound)
        if found := self._defined(term, row, bound, arguments):
            return found
        if len(arguments) == 1 and not term.primes:
            return self._defined(function, None, {X: arguments[0]}) if function.accents else []
        return []

    def _defined(
        self,
        name: Term,
        row: int | None,
        bound: Mapping[Term, Amount],
        arguments: Sequence[Amount] = (),
    ) -> list[Amount]:
        heading = self.memory.heading(name)
        definitions = self.memory.definitions.get(heading)
        if not definitions or (heading, row is None) in self._failed:
            return []
        # None stands for what the name usually means, in case every formula is for another model.
        options = [*definitions, None]
        for definition in options[self.pick((heading, "formula"), range(len(options))) :]:
            if definition is None:
                break
            inner = {**bound, **dict(zip(definition.parameters, arguments, strict=False))}
            if (value := self._attempt(heading, definition.body, row, inner)) is not None:
                self.formulas.append(definition)
                return [value]
        if not bound and not arguments:
            self._failed.add((heading, row is None))
        return []

    def _usual(self, name: Term, row: int | None) -> list[Amount]:
        data = self.memory.data
        if data is None or data.elided:
            return []
        meanings = conventions.meanings(self.memory.roles.get(name, name), capitals=data.capitals)
        if not meanings:
            return []
        value = self._attempt(bare(name), self.pick((bare(name), "usual"), meanings), row, {})
        self.conventional |= value is not None
        return [] if value is None else [value]

    def _attempt(
        self, name: Term, body: Term, row: int | None, bound: Mapping[Term, Amount]
    ) -> Amount | None:
        if name in self._open or len(self._open) >= _DEPTH:
            return None
        self._open.append(name)
        before = dict(self.used), self.cells, self.sums, self.conventional, len(self.formulas)
        try:
            return self.value(body, row, bound)
        except Unknown:
            self.used, self.cells, self.sums, self.conventional = before[:4]
            del self.formulas[before[4] :]
            return None
        finally:
            self._open.pop()

    def _total(self, term: Sum | Mean, bound: Mapping[Term, Amount]) -> Fraction:
        data = self.memory.data
        if type(term) is Sum and term.excluded is not None:
            raise Unknown
        if type(term) is Sum and term.lower is not None and term.upper is not None:
            first, last = (
                _scalar(self.value(end, None, bound)) for end in (term.lower, term.upper)
            )
            if first.denominator != 1 or last.denominator != 1 or last - first > _LONGEST_SUM:
                raise Unknown
            rows = range(int(first) - 1, int(last))
            if rows.start < 0 or (data and data.elided):
                raise Unknown
        elif data and not data.elided:
            rows = range(data.size)
        elif type(term) is Mean and N in self.memory.stated:
            totals = (Sum(term.body), Sum(by_row(term.body)))
            known = [total for total in totals if total in self.memory.stated]
            return _scalar(self.value(Div(self.pick((term, "total"), known), N), None, bound))
        else:
            raise Unknown
        before = self.cells
        cells = [_scalar(self.value(term.body, row, bound)) for row in rows]
        if self.cells == before:
            raise Unknown
        if type(term) is Sum and term.product:
            return _product(cells)
        total = _small(sum(cells, Fraction(0)))
        choice = "weighted sum" if type(term) is Sum else "weighted mean"
        if data and (weights := self.pick(choice, [None, *data.frequencies])):
            total = _small(sum(map(mul, weights, cells), Fraction(0)))
            return total if type(term) is Sum else total / sum(weights)
        if type(term) is Sum:
            return total
        self._amounts += [total, Fraction(len(rows))]
        return total / len(rows)

    def _operation(self, term: Term, row: int | None, bound: Mapping[Term, Amount]) -> Amount:
        if (
            type(term) is Pow
            and term.base == _E
            and _E not in self.memory.stated
            and (row is None or type(term.exponent) is not Number)
        ):
            term = Function("exp", (term.exponent,))
        operands = [self.value(child, row, bound) for child in children(term)]
        numbers = [operand for operand in operands if isinstance(operand, Fraction)]
        if len(numbers) == len(operands):
            match term:
                case Add():
                    return _small(reduce(add, numbers))
                case Neg():
                    return -numbers[0]
                case Mul():
                    return _product(numbers)
                case Div() if numbers[1]:
                    return _small(numbers[0] / numbers[1])
                case Pow() if numbers[1] == 2:
                    return _small(numbers[0] * numbers[0])
                case Matrix():
                    cells = iter(numbers)
                    return tuple(tuple(next(cells) for _ in line) for line in term.rows)
        filling = map(as_term, operands)
        filled = map_children(term, lambda _: next(filling))
        if type(filled) is Function and filled.name == "log" and len(operands) == 1:
            base = self.pick("log", (None, nodes.whole(10), nodes.whole(2)))
            filled = Function("log", (*filled.arguments, base)) if base else filled
        if type(filled) is Function and filled.name in ("sin", "cos", "tan"):
            unit = self.pick("angle", _ANGLE_UNITS)
            filled = Function(filled.name, (Mul((*filled.arguments, unit)),))
        return _computed(filled)


def worlds(term: Term, setting: Setting, most: int = WORLDS) -> Iterator[World]:
    """The worlds in which a term has a value: as printed, then exact, then the mixtures."""
    pending: deque[tuple[dict[Hashable, int], bool]] = deque([({}, False)])
    tried: set[tuple[frozenset[tuple[Hashable, int]], bool]] = set()
    for count in range(most):
        if not pending:
            return
        choices, exact = pending.popleft()
        world = World(setting, choices, exact=exact)
        try:
            world.result = world.value(term, setting.row, setting.bound)
        except (Unknown, RecursionError):
            if count == 0 or setting.work < 0:
                return
            continue
        yield world
        if count == 0 and world.forks:
            pending.append(({}, True))
        for key, size in world.forks.items():
            for option in range(size) if key not in choices and len(pending) < most else ():
                mixed = {**choices, key: option}
                if (exact or option) and (mark := (frozenset(mixed.items()), exact)) not in tried:
                    tried.add(mark)
                    pending.append((mixed, exact))


@lru_cache(maxsize=256)
def plain_value(term: Term) -> Amount | None:
    """The value of numbers exactly as they are printed."""
    if isinstance(term, Number):
        return term.value
    world = next(worlds(term, Setting(_BLANK)), None)
    return world.result if world else None


@lru_cache(maxsize=1024)
def _computed(term: Term) -> Amount:
    try:
        value = evaluate(term, _NOTHING)
    except Unsupported:
        raise Unknown from None
    if value.rows is None:
        return _small(value.number)
    rows = tuple(tuple(map(_small, row)) for row in value.rows)
    return rows[0][0] if len(rows) == len(rows[0]) == 1 else rows


def _scalar(amount: Amount) -> Fraction:
    if not isinstance(amount, Fraction):
        raise Unknown
    return amount


def _product(numbers: Sequence[Fraction]) -> Fraction:
    if sum(n.numerator.bit_length() + n.denominator.bit_length() for n in numbers) > 4 * _BITS:
        raise Unknown
    return _small(reduce(mul, numbers)) if numbers else Fraction(1)


def _small(value: Fraction) -> Fraction:
    if max(value.numerator.bit_length(), value.denominator.bit_length()) > _BITS:
        raise Unknown
    return value
