"""Evaluate expressions at one point: exactly where possible, and otherwise in Arb's balls.

A random variable is its mean, plus a two-valued coin of its own with mean 0, plus a multiple of
one coin that all share. That is enough for any variance and for correlation, and it is finite.
"""

from collections.abc import Callable
from functools import reduce
from itertools import product
from math import factorial
from operator import add
from typing import Any, TypeAlias

from flint import arb, arb_mat, fmpq, fmpq_mat
from msgspec import Struct
from msgspec.structs import replace

from derivation.kernel.context import Undefined, Unsupported
from derivation.kernel.expr import MAX_BITS, TWO, Dim, Expr, Name, bounded, raise_exactly, shape_of
from derivation.kernel.scope import Scope

Value: TypeAlias = Any  # fmpq or arb, or a matrix of either.
PRECISION = 256
_BUDGET = 60_000  # Operations, beyond a few for each row of data.
_MAX_COINS = 9
_MAX_SIDE = 60
_BALLS = (arb, arb_mat)
_AS_BALLS = {fmpq: arb, fmpq_mat: arb_mat}


class Cell(Struct, frozen=True, order=True, cache_hash=True, gc=False):
    """One number of a sample. Roles: value, integer, and for a random one mean, spread, load."""

    name: Name
    indices: tuple[Any, ...] = ()
    role: str = "value"


SHARED_COIN = Cell(Name("C"), (), "spread")


class Sample:
    """`draw` chooses each number when it is first needed."""

    def __init__(self, scope: Scope, draw: Callable[[Cell], fmpq]) -> None:
        self.scope, self._draw = scope, draw
        self.cells: dict[Cell, Value] = {}  # Exact, but for a ball round an irrational root.
        self.reads: dict[Cell, None] = {}  # What the last evaluation depended on.
        self.work = _BUDGET + 200 * sum(map(len, scope.data.values()))
        self.reached: set[int] = {1}  # Index values that the claim uses.
        self._indices: dict[str, int] = {}
        self._coins: dict[Cell, fmpq] = {}
        self._fixed: dict[object, Value] = {}
        self._random: dict[object, Value] = {}

    def evaluate(self, expr: Expr, indices: dict[str, int] | None = None) -> Value:
        self._indices, self.reads = dict(indices or {}), {}
        self._coins, self._fixed, self._random = {}, {}, {}
        return self._value(expr)

    def column(self, expr: Expr, index: str, rows: range) -> list[Value]:
        """The value for each of an index's values. Arithmetic goes a whole column at a time."""
        if rows and index not in expr.free:
            return [self._value(expr)] * len(rows)
        known = self._random if expr.random else self._fixed
        key = expr, index, rows, *(self._indices and map(self._indices.get, expr.free))
        values: list[Value] | None = known.get(key)
        if values is not None:
            return values
        if operation := _ARITHMETIC.get(expr.op):
            self.work -= len(rows)
            operation = add if operation is _plus and expr.shape is None else operation
            values = self.column(expr.args[0], index, rows)
            for arg in expr.args[1:]:
                values = list(map(operation, values, self.column(arg, index, rows)))
        elif expr.op == "var" and not expr.shape and [a.op for a in expr.args] == ["index"]:
            self.work -= len(rows)
            values = [self._variable(expr.data, (row,), expr.random) for row in rows]
        else:
            saved, values = self._indices, []
            self._indices = dict(saved)
            for row in rows:
                self._indices[index] = row
                values.append(self._value(expr))
            self._indices = saved
        if not self.scope.data:
            known[key] = values
        return values

    def cell(self, cell: Cell) -> Value:
        self.reads[cell] = None
        if (value := self.cells.get(cell)) is None:
            value = self.cells[cell] = self._draw(cell)
        return value

    def _value(self, expr: Expr) -> Value:
        op = expr.op
        if op == "const":
            return expr.data
        self.work -= 1
        known = self._random if expr.random else self._fixed
        key = (expr, *map(self._indices.get, expr.free)) if self._indices else expr
        if (value := known.get(key)) is not None:
            return value
        if op == "var" and expr.shape is None:
            indices = tuple(map(self.integer, expr.args)) if expr.args else ()
            value = self._variable(expr.data, indices, expr.random)
        elif self.work < 0:
            raise Unsupported("evaluating it takes more than the work allowed for one step")
        elif op == "add" and expr.shape is None:
            value = reduce(add, map(self._value, expr.args))
        elif op in _ARITHMETIC:
            value = reduce(_ARITHMETIC[op], map(self._value, expr.args))
        else:
            value = known[key] = self._compound(expr)
        if not self.scope.data:  # Every operation on every row would fill the memory.
            known[key] = value
        return value

    def integer(self, expr: Expr) -> int:
        if expr.op == "index":
            if expr.data in self._indices:
                return self._indices[expr.data]
            if expr.data not in self._fixed:
                self._fixed[expr.data] = _whole(self.cell(Cell(Name(expr.data), (), "integer")))
            if (value := int(self._fixed[expr.data])) < 1:
                raise Undefined(f"{expr.data} is below 1")
            return value
        return _whole(self._value(expr))

    def side(self, dim: Dim) -> int:
        if dim not in self._fixed:
            self._fixed[dim] = self.integer(self.scope.extent(self.scope.side(dim)))
        if not 0 < (side := int(self._fixed[dim])) <= _MAX_SIDE:
            raise Undefined(f"a matrix has no rows, or more than {_MAX_SIDE}")
        return side

    def _variable(self, name: Name, indices: tuple[int, ...], random: bool) -> Value:
        scope = self.scope
        if scope.data and indices and (datum := scope.datum(name, indices)) is not None:
            return datum
        if name.family in scope.symmetric:
            indices = tuple(sorted(indices))
        if not random:
            value = self.cell(Cell(name, indices))
        else:
            value = self.cell(Cell(name, indices, "mean"))
            value += self._toss(Cell(name, indices, "spread"))
            if name.family not in scope.uncorrelated and (
                load := self.cell(Cell(name, indices, "load"))
            ):
                value += load * self._toss(SHARED_COIN)
        if (name.squared or scope.is_positive(name)) and not value > 0:
            raise Undefined(f"{name.latex()} must be positive")
        return value

    def faces(self, coin: Cell) -> list[tuple[fmpq, fmpq]]:
        """Values and probabilities, with mean 0 and the cell's number as their variance."""
        variance = fmpq(1) if coin == SHARED_COIN else self.cell(coin)
        if variance < 0:
            raise Undefined("a variance is negative")
        faces = [(variance, 1 / (1 + variance)), (fmpq(-1), variance / (1 + variance))]
        return faces if variance else faces[:1]

    def _toss(self, coin: Cell) -> fmpq:
        if coin not in self._coins:
            self._coins[coin] = self.faces(coin)[0][0]
        return self._coins[coin]

    def _expect(self, body: Expr) -> Value:
        saved = self._coins, self._random
        self._coins, self._random = {}, {}
        self._value(body)
        coins, terms = list(self._coins), []
        if len(coins) > _MAX_COINS:
            raise Undefined(f"it has more than {_MAX_COINS} random values")
        for outcome in product(*map(self.faces, coins)):
            self._coins = {coin: face for coin, (face, _) in zip(coins, outcome, strict=True)}
            self._random, probability = {}, fmpq(1)
            for _, chance in outcome:
                probability *= chance
            terms.append(_times(probability, self._value(body)))
            if len(self._coins) > len(coins):
                raise Unsupported("it has a random number of random values")
        self._coins, self._random = saved
        return reduce(_plus, terms)

    def _repeat(self, expr: Expr) -> Value:
        body, lower, upper = expr.args[0], self.integer(expr.args[1]), self.integer(expr.args[2])
        if upper < lower - 1 or (upper < lower and expr.shape):
            raise Undefined("a sum runs backwards")
        self.work -= upper - lower
        if self.work < 0:
            raise Unsupported("a sum has more terms than the work allowed for one step")
        terms = self.column(body, expr.data, range(lower, upper + 1))
        if expr.op == "sum":
            return reduce(_plus, terms or [fmpq(0)])
        return reduce(_times, terms, fmpq(1))

    def _compound(self, expr: Expr) -> Value:
        match expr.op:
            case "sum" | "product":
                return self._repeat(expr)
            case "expect":
                return self._expect(expr.args[0])
            case "index":
                return fmpq(self.integer(expr))
            case "size":
                return fmpq(self.side(expr.data))
            case "pi":
                return arb.pi()
            case "var" | "identity" | "ones":
                return self._letter(expr)
        args = list(map(self._value, expr.args))
        match expr.op:
            case "function":
                return _function(expr.data, args)
            case "delta":
                return fmpq(self.integer(expr.args[0]) == self.integer(expr.args[1]))
            case "guard":
                return args[0]
            case "opaque" if expr.shape is None:
                return self.cell(Cell(Name(str(expr.data)), tuple(map(str, args))))
            case "grid":
                kind = fmpq_mat if all(isinstance(arg, fmpq) for arg in args) else arb_mat
                rows, columns = map(self.side, shape_of(expr))
                return kind(rows, columns, args)
            case "chain":
                result = _times(*args)
                self.work -= result.nrows() * result.ncols() // 8
                if isinstance(result, fmpq_mat):
                    bounded(max(result.entries(), key=fmpq.height_bits))
                return result if expr.shape else result[0, 0]
            case "transpose":
                return args[0].transpose()
            case "trace":
                return reduce(_plus, [args[0][k, k] for k in range(args[0].nrows())])
            case "det":
                return args[0].det()
            case "inverse":
                if not _sign(args[0].det()):
                    raise Undefined("it inverts a singular matrix")
                return args[0].inv()
            case "entry":
                row, column = self.integer(expr.args[1]), self.integer(expr.args[2])
                if 0 < row <= args[0].nrows() and 0 < column <= args[0].ncols():
                    return args[0][row - 1, column - 1]
        raise Undefined("a matrix has no such entry, or no value")

    def _letter(self, expr: Expr) -> Value:
        shape = shape_of(expr)
        rows, columns = map(self.side, shape)
        ranges = range(1, rows + 1), range(1, columns + 1)
        if expr.op != "var":
            places = product(*ranges)
            return fmpq_mat(rows, columns, [int(expr.op == "ones" or i == j) for i, j in places])
        kept = [ranges[k] for k in (0, 1) if shape[k].name != "1"]
        name = replace(expr.data, slots=expr.data.slots + ("",) * len(kept))
        own = tuple(map(self.integer, expr.args))
        self.work -= rows * columns
        cells = [self._variable(name, own + at, expr.random) for at in product(*kept)]
        return fmpq_mat(rows, columns, cells)


def flatten(value: Value) -> list[Value]:
    return value.entries() if isinstance(value, fmpq_mat | arb_mat) else [value]


def _whole(value: Value) -> int:
    if not isinstance(value, fmpq) or value.q != 1:
        raise Undefined("an index or a limit is not a whole number")
    return int(value.p)


def _plus(left: Value, right: Value) -> Value:
    if type(left) is arb_mat or type(right) is arb_mat:
        return arb_mat(left) + arb_mat(right)
    return left + right


def _times(left: Value, right: Value) -> Value:
    if type(left) is fmpq and type(right) is fmpq:
        result = left * right
        return result if result.height_bits() < MAX_BITS else bounded(result)
    if type(left) in _BALLS or type(right) in _BALLS:
        left = _AS_BALLS[type(left)](left) if type(left) in _AS_BALLS else left
        right = arb_mat(right) if type(right) is fmpq_mat else right
    return left * right


def _sign(value: Value) -> int:
    """0 also for a ball that may be zero."""
    return int(value > 0) - int(value < 0)


def _power(base: Value, exponent: Value) -> Value:
    if exponent is TWO.data and type(base) is fmpq:
        return _times(base, base)
    exact = isinstance(exponent, fmpq)
    if exact and exponent.q == 1 and isinstance(base, fmpq):
        return raise_exactly(base, int(exponent.p))
    if exact and exponent.q == 1 and (exponent >= 0 or _sign(base)):
        return _finite(base ** int(exponent))
    if exact and isinstance(base, fmpq) and base >= 0 and exponent.q < 100:
        root = fmpq(base.p.root(int(exponent.q)), base.q.root(int(exponent.q)))
        if root ** int(exponent.q) == base:
            return raise_exactly(root, int(exponent.p))
    if _sign(base) < 1:
        raise Undefined("it takes a root or a power of a number that is not positive")
    return _finite(arb(base) ** arb(exponent))


def _finite(value: arb) -> arb:
    if not value.is_finite() or abs(value) > arb(2) ** 400_000:
        raise Undefined("a number is too large to work with")
    return value


def _function(name: str, args: list[Value]) -> Value:
    value = args[0]
    match name:
        case "abs":
            return abs(value)
        case "sign" if _sign(value) or value == 0:
            return fmpq(_sign(value))
        case "ln" if _sign(value) == 1:
            return fmpq(0) if value == 1 else arb(value).log()
        case "exp" | "sin" | "cos":
            return fmpq(name != "sin") if value == 0 else _finite(getattr(arb(value), name)())
        case "factorial" if isinstance(value, fmpq) and value.q == 1 and 0 <= value <= 10_000:
            return fmpq(factorial(int(value)))
        case "max" | "min" if all(isinstance(arg, fmpq) for arg in args):
            return max(args) if name == "max" else min(args)
    raise Undefined(f"{name} is not defined there")


_ARITHMETIC = {"add": _plus, "mul": _times, "pow": _power}
