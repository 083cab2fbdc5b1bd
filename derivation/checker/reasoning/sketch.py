"""Evaluate terms roughly at one point, to spare the prover questions whose answer is plainly no.

What is true in general is true in any special case, so a sketch takes the easiest: three data
points, or matrices of one entry. It decides no status, and gives up at anything unusual.
"""

import math
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import lru_cache
from typing import Any, TypeAlias
from zlib import crc32

from derivation.checker.reasoning.chance import MOMENT_OF, Chance, Random, Rough, Unclear, is_law
from derivation.checker.reasoning.forms import TWO, is_moment, named_symbol
from derivation.terms import (
    Add,
    Call,
    Derivative,
    Div,
    Entry,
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
    symbols,
    ungroup,
)
from derivation.terms.indices import summed_letters

Cell: TypeAlias = tuple[str | int, ...]  # A family, and then its labels and indices.
Bound: TypeAlias = Mapping[str, int]

DATA_POINTS = 3
_FREE_INDICES = {"i": 2, "j": 1, "k": 2, "l": 1, "t": 2}
_CONSTANTS = {"e": math.e, "\\pi": math.pi, "I": 1.0, "\\mathbb{I}": 1.0, "1": 1.0}
_AT_ROW = (Symbol("i"),)
_EULER = Symbol("e")
_STEP = 1e-4
_MAX_EVALUATIONS = 300
_MAX_DEPTH = 16  # Of definitions, which may lead back to themselves.
_MAX_TERMS = 12
_FUNCTIONS: dict[str, Callable[..., float]] = {
    "ln": math.log,
    "log": math.log,
    "exp": math.exp,
    "sqrt": math.sqrt,
    "abs": abs,
    "norm": abs,
    "det": float,
    "inner": lambda left, right: left * right,
    "factorial": lambda value: math.gamma(value + 1),
    "binom": lambda n, k: math.gamma(n + 1) / math.gamma(k + 1) / math.gamma(n - k + 1),
    "sin": math.sin,
    "cos": math.cos,
}
GIVING_UP = (ArithmeticError, ValueError, RecursionError)


@lru_cache(maxsize=256)
def _rough(number: Number) -> float:
    return float(number.value)


@lru_cache(maxsize=4096)
def _drawn(cell: Cell) -> float:
    """Between 0 and 1, so that it may be a probability. A larger σ keeps densities off zero."""
    code = crc32(repr(cell).encode())
    return ("sigma" in str(cell[0])) + 0.1 + 0.8 * (code * code % 1_000_003) / 1_000_003


class Sketch:
    def __init__(
        self,
        definitions: Iterable[Relation],
        counts: Collection[str],
        flat: bool,
        chance: Chance | None = None,
    ) -> None:
        self.counts, self.flat, self.chance = counts, flat, chance
        self.size = 1 if flat else DATA_POINTS
        self.point: dict[Cell, float] = {}  # The numbers drawn so far.
        self.loose: set[str] = set()  # The indices met that no sum binds.
        self._definitions: dict[str, list[tuple[Symbol, Relation]]] = {}
        self._held: dict[Cell, Rough] = {}  # The parameters of calls and derivatives.
        self._known: dict[Any, Rough] = {}  # By cell, and by term.
        self._in_moment = False
        self._evaluations = self._depth = 0
        for definition in definitions:
            name, heading = definition.left, ""
            if type(name) is Function and is_law(definition):
                heading, name = f"{name.name} ", name.arguments[0]
            if symbol := name.function if type(name) is Call else named_symbol(name):
                filed = self._definitions.setdefault(heading + symbol.family, [])
                filed.insert(0, (symbol, definition))

    def move(self, values: Mapping[Cell, float]) -> None:
        self.point |= values
        self._known = {**self.point}

    def at(self, term: Term, bound: Bound) -> float:
        """The value of a whole term. Raises one of GIVING_UP if the sketch has none."""
        self._evaluations = self._depth = 0
        return float(self._kept(term, bound, Sketch._value))

    def _kept(self, term: Term, bound: Bound, rule: "Rule") -> Rough:
        """The edits of a term share most of their parts, and all of the other side."""
        key = (term, *bound.items()) if bound else term
        if (value := self._known.get(key)) is None:
            value = self._known[key] = rule(self, term, bound)
        return value

    def _value(self, term: Term, bound: Bound) -> Rough:
        # The commonest kinds are handled in place, for a call costs more than their arithmetic.
        if type(term) is Symbol:
            family, indices = term.family, term.indices
            cell: Cell
            if not indices:
                if family in bound:
                    return bound[family]
                cell = (family,)
            elif not self.flat and "i" in bound and indices == _AT_ROW:
                cell = family, bound["i"]
            else:
                cell = self._cell(term, bound)
            return self._known.get(cell) or self._meaning(cell)
        value: Rough
        if type(term) is Mul:
            value = 1.0
            for part in term.factors:
                value *= self._value(part, bound)
            return value
        if type(term) is Add:
            value = 0.0
            for part in term.terms:
                if type(part) is Neg:
                    value += -1.0 * self._value(part.body, bound)
                else:
                    value += self._value(part, bound)
            return value
        if type(term) is Group or type(term) is Transpose or type(term) is Entry:
            return self._value(term.body, bound)
        if type(term) is Neg:
            return -1.0 * self._value(term.body, bound)
        if type(term) is Number:
            return _rough(term)
        if type(term) is Pow:
            return self._power(term, bound)
        if type(term) is Div:
            return self._divide(term, bound)
        if type(term) not in _RULES:
            raise Unclear
        return self._kept(term, {} if type(term) is Mean else bound, _RULES[type(term)])

    def _letter(self, letter: str) -> int | str:
        """The value of a count or of an index that no sum binds. Any other is a label."""
        if letter in self.counts:
            return self.size
        if letter not in _FREE_INDICES:
            return letter
        self.loose.add(letter)
        return min(_FREE_INDICES[letter], self.size)

    def _index(self, index: Term, bound: Bound) -> int | str:
        value = float(self._value(index, bound))
        if value % 1:
            raise Unclear
        return str(int(value)) if self.flat and type(index) is Number else int(value)

    def _cell(self, symbol: Symbol, bound: Bound) -> Cell:
        cell: Cell = (symbol.family,)
        for index in symbol.indices:
            if type(index) is Symbol and not index.indices:
                place = bound[index.family] if index.family in bound else self._letter(index.family)
            else:
                place = self._index(index, bound)
            if not self.flat or type(place) is str:
                cell += (place,)
            elif place != 1:  # A matrix of one entry is that entry.
                raise Unclear
        return cell

    def _meaning(self, cell: Cell) -> Rough:
        family = str(cell[0])
        value: Rough
        if cell in self._held:
            value = self._held[cell]
        elif family in self._definitions and (found := self._definition(family, cell)):
            value = self._within(found[0].right, found[1])
            value = math.sqrt(value) if type(found[0].left) is Pow else value
        elif self._in_moment and self.chance and family in self.chance.random:
            value = self._random(cell, family in self.chance.uncorrelated)
        elif family in self.counts or (len(cell) == 1 and family in _FREE_INDICES):
            value = float(self._letter(family))
        elif len(cell) == 1 and family in _CONSTANTS:
            value = _CONSTANTS[family]
        elif family in ("I", "1"):
            raise Unclear
        elif (value := self.point.get(cell, math.inf)) == math.inf:
            value = self.point[cell] = _drawn(cell)
        self._known[cell] = value
        return value

    def _law(self, moment: str, cell: Cell) -> float | None:
        found = self._definition(f"{moment} {cell[0]}", cell)
        return None if found is None else float(self._within(found[0].right, found[1]))

    def _parameter(self, name: str, cell: Cell) -> float:
        """As a law gives it, or else a number of the point, which an equation may move."""
        given = self._law(name, cell)
        return float(self._meaning((f"drawn {name}", *cell))) if given is None else given

    def _random(self, cell: Cell, is_uncorrelated: bool) -> Random:
        mean, variance, share = (self._parameter(name, cell) for name in ("E", "Var", "share"))
        shared = 0.0 if is_uncorrelated else share
        own, common = math.sqrt(variance * (1 - shared**2)), math.sqrt(variance) * shared
        return Random(mean, {cell: own, "shared": common})

    def _moment(self, term: Function, bound: Bound) -> float:
        if self.chance is None:
            raise Unclear
        if type(subject := term.arguments[0]) is Symbol:
            given = self._law(term.name, self._cell(subject, bound))
            if given is not None:
                return given
        saved = self._in_moment, self._known
        self._in_moment, self._known = True, self._known if self._in_moment else {}
        try:
            values = [self._within(argument, bound) for argument in term.arguments]
        finally:
            self._in_moment, self._known = saved
        return MOMENT_OF[term.name](values[0], values[-1])

    def _definition(self, family: str, cell: Cell) -> tuple[Relation, Bound] | None:
        found, is_said_of_whole = [], False
        for name, definition in self._definitions.get(family, ()):
            letters = {
                index.family: place if isinstance(place, int) else 1
                for index, place in zip(name.indices, cell[1:], strict=False)
                if type(index) is Symbol and index.family in _FREE_INDICES
            }
            if self._cell(name, letters) == cell:
                found.append((definition, letters))
            is_said_of_whole |= not name.indices
        if is_said_of_whole and not found and len(cell) > 1 and isinstance(cell[1], int):
            raise Unclear  # What is said of z may be meant of each z_i.
        if len({definition.right for definition, _ in found} if found[1:] else ()) > 1:
            raise Unclear
        return found[0] if found else None

    def _within(self, term: Term, bound: Bound) -> Rough:
        self._evaluations += 1
        self._depth += 1
        if self._evaluations > _MAX_EVALUATIONS or self._depth > _MAX_DEPTH:
            raise Unclear
        value = self._value(term, bound)
        self._depth -= 1
        return value

    def _divide(self, term: Div, bound: Bound) -> Rough:
        divisor = float(self._value(term.denominator, bound))
        if abs(divisor) < 1e-9:
            raise Unclear
        return self._value(term.numerator, bound) * (1 / divisor)

    def _power(self, term: Pow, bound: Bound) -> Rough:
        if term.exponent == TWO:
            value = self._value(term.base, bound)
            return value * value
        exponent = float(self._value(term.exponent, bound))
        if term.base == _EULER:
            return math.exp(exponent)
        value = self._value(term.base, bound)
        if exponent < 0 and abs(float(value)) < 1e-9:
            raise Unclear
        return math.pow(value, exponent)

    def _function(self, term: Function, bound: Bound) -> float:
        if is_moment(term):
            return self._moment(term, bound)
        if term.name not in _FUNCTIONS:
            raise Unclear
        return _FUNCTIONS[term.name](*[float(self._value(part, bound)) for part in term.arguments])

    def _sum(self, term: Sum, bound: Bound) -> Rough:
        own = summed_letters(term)
        letters = own if term.index else own - bound.keys() or own & {"i"}
        if len(letters) != 1:
            raise Unclear
        letter = letters.pop()
        first = float(self._value(term.lower, bound)) if term.lower else 1
        last = float(self._value(term.upper, bound)) if term.upper else self.size
        if first % 1 or last % 1 or not -1 <= last - first < _MAX_TERMS:
            raise Unclear
        self._evaluations += int(last - first) + 1
        if self._evaluations > _MAX_EVALUATIONS:
            raise Unclear
        skipped = term.excluded and self._value(term.excluded, bound)
        inner = dict(bound)
        result: Rough = float(term.product)
        for row in range(int(first), int(last) + 1):
            if row != skipped:
                inner[letter] = row
                value = self._value(term.body, inner)
                result = result * value if term.product else result + value
        return result

    def _mean(self, term: Mean, bound: Bound) -> Rough:
        body = term.body
        if type(body) is not Symbol or body.indices:
            raise Unclear
        family = body.family
        rows: list[Cell] = [(family,)] if self.flat else [(family, k + 1) for k in range(self.size)]
        known = [self._known.get(row) or self._meaning(row) for row in rows]
        return sum(known, 0.0) * (1 / self.size)

    def _holding(self, values: Mapping[Cell, Rough], term: Term, bound: Bound) -> Rough:
        saved = self._held, self._known
        self._held = {**self._held, **values}
        self._known = {**self._held} if self._in_moment else {**self.point, **self._held}
        try:
            return self._within(term, bound)
        finally:
            self._held, self._known = saved

    def _set(self, variable: Term, value: Rough, bound: Bound) -> dict[Cell, Rough]:
        symbol = named_symbol(variable)
        if symbol is None:
            raise Unclear
        root = math.sqrt(value) if type(ungroup(variable)) is Pow else value
        return {self._cell(symbol, bound): root}

    def _call(self, call: Call, bound: Bound) -> Rough:
        if call.primes:
            lower = Call(call.function, call.arguments, call.primes - 1)
            return self._derivative(Derivative(lower, call.arguments[:1]), bound)
        family, cell = call.function.family, self._cell(call.function, bound)
        values = [self._value(argument, bound) for argument in call.arguments]
        if family not in self._definitions:  # Any smooth function will do.
            angles = [_drawn((*cell, place)) * float(value) for place, value in enumerate(values)]
            return _drawn(cell) + math.sin(sum(angles)) / 20
        definition, letters = self._definition(family, cell) or (None, {})
        name = definition and definition.left
        if not (definition and type(name) is Call and len(name.arguments) == len(values)):
            raise Unclear
        held: dict[Cell, Rough] = {}
        for parameter, argument, value in zip(name.arguments, call.arguments, values, strict=True):
            if parameter != argument:
                held |= self._set(parameter, value, bound)
        return self._holding(held, definition.right, {**bound, **letters})

    def _derivative(self, term: Derivative, bound: Bound) -> Rough:
        body = ungroup(term.body)
        arguments = body.arguments if type(body) is Call else ()
        if not (variables := term.variables or arguments[: len(arguments) == 1]):
            raise Unclear
        *earlier, variable = variables
        if arguments and named_symbol(variable) not in symbols(*arguments):
            raise Unclear
        inner = Derivative(body, tuple(earlier)) if earlier else body
        point = self._value(variable, bound)
        above, below = (
            self._holding(self._set(variable, point + step, bound), inner, bound)
            for step in (_STEP, -_STEP)
        )
        return (above + -1.0 * below) * (0.5 / _STEP)


Rule: TypeAlias = Callable[[Sketch, Any, Bound], Rough]
_RULES: dict[type, Rule] = {
    Function: Sketch._function,
    Sum: Sketch._sum,
    Mean: Sketch._mean,
    Call: Sketch._call,
    Derivative: Sketch._derivative,
}
