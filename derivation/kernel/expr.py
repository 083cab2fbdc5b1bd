"""What a formula means, with its notation gone: the few operations that the kernel knows.

Means, variances, derivatives and definitions have all been spelled out in these. The constructors
fold constants and check shapes. They never drop an operand, so 0 * (1/0) stays undefined.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import count
from typing import Any, TypeAlias

from flint import fmpq
from msgspec import Struct

from derivation.kernel.context import Misshapen, Undefined, Unsupported

MAX_BITS = 400_000
_serial = count()
_NO_INDICES: frozenset[str] = frozenset()


class Name(Struct, frozen=True, order=True, cache_hash=True, gc=False):
    """A variable. Each slot is a label, as in S_{xy}, or "" where an index goes."""

    family: str
    slots: tuple[str, ...] = ()
    squared: bool = False  # The variable is σ², of which σ is the root.

    def latex(self, indices: Iterable[object] = ()) -> str:
        given = iter(indices)
        parts = [slot or str(next(given, "i")) for slot in self.slots]
        below = ("," if any(len(part) > 1 for part in parts) else "").join(parts)
        below = f"_{{{below}}}" if len(below) > 1 else below and f"_{below}"
        return self.family + below + "^2" * self.squared


class Dim:
    """A number of rows or columns. One without a name takes that of the first it must equal."""

    def __init__(self, name: str = "") -> None:
        self._name = name
        self._same: Dim | None = None

    @property
    def root(self) -> Dim:
        return self._same.root if self._same else self

    @property
    def name(self) -> str:
        return self._same.name if self._same else self._name

    def equals(self, other: Dim) -> bool:
        return self.root is other.root or self.name == other.name != ""

    def join(self, other: Dim) -> bool:
        """Make the two equal, if they can be. An unknown size is never taken to be 1."""
        if self.equals(other):
            return True
        unknown, known = (other, self) if self.name else (self, other)
        if unknown.name or known.name == "1":
            return False
        unknown.root._same = known.root
        return True


UNIT = Dim("1")
Shape: TypeAlias = tuple[Dim, Dim]


class Expr:
    """An operation on `args`. `free` names its unbound indices; a scalar has no `shape`.

    Scalars: const, index, size, var, pi, opaque, add, mul, pow, function, delta, sum, product,
    expect, guard, trace, det, entry. Matrices also: identity, ones, grid, chain, transpose,
    inverse. A guard is its first argument, where the second is defined.
    """

    __slots__ = ("args", "data", "free", "op", "random", "shape")

    def __init__(
        self, op: str, args: tuple[Expr, ...] = (), data: Any = None, shape: Shape | None = None
    ) -> None:
        self.op, self.args, self.data = op, args, data
        self.shape = None if shape and shape[0].name == shape[1].name == "1" else shape
        free, random = _NO_INDICES, False
        if args:
            for arg in args:
                if arg.free:
                    free = free | arg.free if free else arg.free
                if arg.random:
                    random = op != "expect"
            if op == "sum" or op == "product":
                free -= {data}
        elif op == "index":
            free = frozenset((data,))
        self.free: frozenset[str] = free
        self.random: bool = random

    def over(self, args: Iterable[Expr]) -> Expr:
        """The same operation on other arguments."""
        changed = Expr(self.op, tuple(args), self.data, self.shape)
        changed.random |= self.random and self.op in ("var", "opaque")
        return changed

    def __add__(self, other: Expr) -> Expr:
        return add((self, other))

    def __sub__(self, other: Expr) -> Expr:
        return add((self, -other))

    def __neg__(self) -> Expr:
        if self.op == "const":
            return const(-self.data)
        return Expr("mul", (MINUS_ONE, self), None, self.shape)

    def __mul__(self, other: Expr) -> Expr:
        return mul((self, other))

    def __truediv__(self, other: Expr) -> Expr:
        return mul((self, power(other, MINUS_ONE)))


def const(value: int | fmpq) -> Expr:
    return Expr("const", (), fmpq(value))


ZERO, ONE, TWO, MINUS_ONE = map(const, (0, 1, 2, -1))
HALF = const(fmpq(1, 2))


def fresh_index() -> Expr:
    return Expr("index", (), f"#{next(_serial)}")


def is_zero(expr: Expr) -> bool:
    return expr.op == "const" and expr.data == 0


def nodes(*roots: Expr) -> list[Expr]:
    """Every node, once."""
    seen: dict[Expr, None] = {}
    pending = list(roots)
    while pending:
        if (expr := pending.pop()) not in seen:
            seen[expr] = None
            pending += expr.args
    return list(seen)


def put_in(expr: Expr, known: dict[Expr, Expr]) -> Expr:
    """Put new nodes for old ones. Bound indices are unique, so none is captured."""
    if expr not in known:
        known[expr] = expr.over(put_in(arg, known) for arg in expr.args) if expr.args else expr
    return known[expr]


def describe(shape: Shape | None) -> str:
    return "×".join(dim.name or "?" for dim in shape) if shape else "1×1"


def add(terms: Iterable[Expr]) -> Expr:
    total, rest = ZERO.data, []
    for term in terms:
        if term.op == "const":
            total += term.data
        else:
            rest.append(term)
    if total or not rest:
        rest.append(const(total))
    shape = rest[0].shape
    for term in rest[1:]:
        other = term.shape
        if (shape or other) and not (shape and other and all(map(Dim.join, shape, other))):
            raise Misshapen(f"a {describe(shape)} term is set beside a {describe(other)} one")
    return Expr("add", tuple(rest), shape=shape) if rest[1:] else rest[0]


def mul(factors: Iterable[Expr]) -> Expr:
    """Scalars first, then at most one matrix. A run that is 1×1 counts as a scalar."""
    coefficient, scalars = ONE.data, []
    matrices: list[Expr] = []
    for factor in factors:
        if factor.op == "const":
            coefficient *= factor.data
        elif factor.shape is None:
            scalars.append(factor)
        else:
            matrices.append(factor)
            starts = [k for k, matrix in enumerate(matrices) if shape_of(matrix)[0].name == "1"]
            if factor.shape[1].name == "1" and starts:
                scalars.append(_chain(matrices[starts[-1] :]))
                del matrices[starts[-1] :]
    if matrices:
        scalars.append(_chain(matrices))
    if coefficient != ONE.data or not scalars:
        scalars.insert(0, const(bounded(coefficient)))
    return Expr("mul", tuple(scalars), shape=scalars[-1].shape) if scalars[1:] else scalars[0]


def shape_of(expr: Expr) -> Shape:
    return expr.shape or (UNIT, UNIT)


def _chain(matrices: Sequence[Expr]) -> Expr:
    product = matrices[0]
    for matrix in matrices[1:]:
        left, right = shape_of(product), shape_of(matrix)
        if not left[1].join(right[0]):
            raise Misshapen(f"a {describe(left)} matrix multiplies a {describe(right)} one")
        product = Expr("chain", (product, matrix), shape=(left[0], right[1]))
    return product


def bounded(value: fmpq, exponent: int = 1) -> fmpq:
    if (value.height_bits() - 1) * abs(exponent) > MAX_BITS or abs(exponent) > MAX_BITS:
        raise Unsupported("a number is too large to work with")
    return value


def raise_exactly(base: fmpq, exponent: int) -> fmpq:
    if exponent < 0 and not base:
        raise Undefined("it divides by zero")
    return bounded(base, exponent) ** exponent


def power(base: Expr, exponent: Expr) -> Expr:
    whole = exponent.op == "const" and exponent.data.q == 1
    if exponent.shape or (base.shape and not (whole and 0 < abs(exponent.data) <= 16)):
        raise Unsupported("this power of a matrix is not understood")
    if base.shape:
        factor = base if exponent.data > 0 else of_square("inverse", base)
        return mul([factor] * abs(int(exponent.data)))
    if whole and base.op == "const":
        return const(raise_exactly(base.data, int(exponent.data)))
    return Expr("pow", (base, exponent))


def function(name: str, *args: Expr) -> Expr:
    if any(arg.shape for arg in args):
        raise Unsupported(f"{name} of a matrix is not understood")
    return Expr("function", args, name)


def total(index: Expr, lower: Expr, upper: Expr, body: Expr) -> Expr:
    return Expr("sum", (body, lower, upper), index.data, body.shape)


def delta(left: Expr, right: Expr) -> Expr:
    if left.op == right.op == "const":
        return ONE if left.data == right.data else ZERO
    return Expr("delta", (left, right))


def expect(body: Expr) -> Expr:
    return Expr("expect", (body,), shape=body.shape) if body.random else body


def transpose(expr: Expr) -> Expr:
    return Expr("transpose", (expr,), shape=expr.shape[::-1]) if expr.shape else expr


def of_square(op: str, matrix: Expr) -> Expr:
    """The inverse, trace or determinant."""
    if matrix.shape is None:
        return power(matrix, MINUS_ONE) if op == "inverse" else matrix
    if not matrix.shape[0].join(matrix.shape[1]):
        raise Misshapen(f"a {describe(matrix.shape)} matrix is not square, so it has no {op}")
    return Expr(op, (matrix,), shape=matrix.shape if op == "inverse" else None)


def size(dim: Dim) -> Expr:
    return const(int(dim.name)) if dim.name.isdigit() else Expr("size", (), dim)
