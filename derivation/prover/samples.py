"""Propose small samples that satisfy the premises, the easiest to check by hand first."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import NamedTuple, TypeVar

from flint import arb, fmpq, fmpq_mat

from derivation.kernel.context import Undefined
from derivation.kernel.expr import Expr, mul, nodes
from derivation.kernel.problem import Premise, Problem
from derivation.kernel.sample import Cell, Sample, flatten

Choice = TypeVar("Choice")
ATTEMPTS = 40
WORK_FOR_AN_EXAMPLE = 16_000
_WORK_FOR_A_GLANCE = 1_000
_MAX_CELLS_TRIED = 14
_MAX_CELL_BITS = 300
_RADIUS = 1e-45


def _numbers(text: str) -> list[fmpq]:
    return [fmpq(*map(int, number.split("/"))) for number in text.split()]


_SMALL = _numbers("1 2 3 4 5")
_SIGNED = _numbers("-3 -2 -1 0 1 2 3 5")
_UNIT = _numbers("1/2 1/3 2/3 1/4 3/4 1/5")
_BINARY = _numbers("0 1")
_NEGATIVE = _numbers("-1 -2 -3 -7 -1/2")
_WIDE = _numbers("-1009 -37 -7/3 -1/101 0 1/103 5/7 11/2 13 97 1000003")
_POOLS = [_SMALL, _SMALL, _SMALL, _UNIT, _UNIT, _SIGNED, _BINARY, _NEGATIVE, _WIDE]
# The values of the parameters, of y, and of x unless it is to vary.
_PLAIN = [_numbers(text) for text in ("0 0", "0 0 1", "1 1 1", "0 1", "0 1/2", "0 0 0")]
# Projections and rotations of the first two coordinates, row by row.
_CORNERS = [_numbers(text) for text in ("1 0 0 0", "0 1 -1 0", "1 1 0 0", "0 1 1 0", "1 2 2 5")]
_COUNTS = [3, 2, 3, 4, 1, 3, 5, 2, 4, 3, 6, 4, 7, 3, 5, 9, 4, 12, 3, 5, 2, 4, 17, 3, 30]
_SIDES = [2, 2, 3, 2]


class _Equation(NamedTuple):
    gap: Expr
    indices: dict[str, int]
    entry: int


def samples(
    problem: Problem, attempts: int, premises: Sequence[Premise] | None = None
) -> Iterator[Sample]:
    """The same ones every time. Each has yet to pass the kernel's check of the premises."""
    work = problem.scope.context.patience if premises is None else WORK_FOR_AN_EXAMPLE
    premises = problem.premises if premises is None else premises
    for attempt in range(attempts):
        sample = Sample(problem.scope, _drawer(problem, attempt))
        if not problem.scope.data:
            sample.work = min(sample.work, work)
        allowed = sample.work
        with suppress(Undefined):
            if _satisfy(problem, sample, premises, otherwise=attempt % 3 == 2):
                yield sample
        work -= allowed - sample.work
        if work < 0:
            return


def first_sample(problem: Problem) -> Sample:
    """Plain in the letters of the premises, which it does not solve, and quick to give up."""
    usual = _drawer(problem, _smallest(problem))
    plain = _plain_drawer(problem, *_PLAIN[0]) if problem.premises else usual
    inside = nodes(*(premise.gap for premise in problem.premises))
    tied = {node.data.family for node in inside if node.op == "var"}
    sample = Sample(problem.scope, lambda c: (plain if c.name.family in tied else usual)(c))
    sample.work = _WORK_FOR_A_GLANCE
    return sample


def examples(
    problem: Problem, premises: Sequence[Premise], known: Sample | None
) -> Iterator[Sample]:
    """Candidates for a sample at which the claim is defined and the premises hold."""
    plain = plain_samples(problem) if premises else ()
    return chain([known] if known else [], plain, samples(problem, ATTEMPTS, premises))


def plain_samples(problem: Problem) -> Iterator[Sample]:
    """Zeros, ones and identity matrices meet premises that are too hard to solve."""
    return (Sample(problem.scope, _plain_drawer(problem, *choice)) for choice in _PLAIN)


def _smallest(problem: Problem) -> int:
    """The cheapest attempt. An expectation has fewer outcomes in the second, whose n is 2."""
    return int("expect" in problem.operations)


def _plain_drawer(
    problem: Problem, parameter: fmpq, y: fmpq, x: fmpq | None = None
) -> Callable[[Cell], fmpq]:
    scope, usual = problem.scope, _drawer(problem, _smallest(problem))
    matrices = {name.family for name, shape in scope.variables.items() if shape}
    # Where the conditions are narrower than the claim, a zero may be a counterexample.
    written = () if problem.reader.narrowed else problem.reader.conditions.items()
    divisors = {e.data for c, e in written if c.sign == "≠" and e.op == "var" and not e.args}

    def draw(cell: Cell) -> fmpq:
        name, indices, role = cell.name, cell.indices, cell.role
        if role == "integer":
            return fmpq(2) if name.family.startswith("?") else usual(cell)
        if role == "spread" or scope.is_positive(name) or name.squared or name in divisors:
            return fmpq(1)
        if role == "load":
            return fmpq(0)
        if name.family in matrices and len(indices) == 2:
            return fmpq(indices[0] == indices[1])
        if name.family in ("x", "w", "t") and indices and role == "value":
            return usual(cell) if x is None else x
        return y if name.family == "y" else parameter

    return draw


def _drawer(problem: Problem, attempt: int) -> Callable[[Cell], fmpq]:
    scope = problem.scope
    state = 2_654_435_761 * (attempt + 1)
    pools: dict[str, Sequence[fmpq]] = {}
    count = _COUNTS[attempt % len(_COUNTS)]
    if "expect" in problem.operations:
        count = min(count, 3 + attempt % 2)
    sizes = {scope.count: count}
    special = _special_matrices(problem)

    def pick(options: Sequence[Choice]) -> Choice:
        nonlocal state
        state = (state * 6_364_136_223_846_793_005 + 1_442_695_040_888_963_407) % 2**64
        return options[(state >> 33) % len(options)]

    def draw(cell: Cell) -> fmpq:
        family = cell.name.family
        if cell.role == "integer":
            if family in scope.counts:
                if family not in sizes:
                    narrow = family.startswith("?") or scope.context.shapes
                    first = attempt < 2 and not narrow
                    sizes[family] = (
                        2 + attempt if first else pick(_SIDES if narrow else _COUNTS[:9])
                    )
                return fmpq(sizes[family])
            return fmpq(pick(range(1, min(sizes.values()) + 1)))
        if cell.role == "spread":
            return fmpq(1) if attempt < 2 else pick(_SMALL[:3])
        if cell.role == "load":
            return fmpq(0) if attempt % 3 == 0 else pick(_SIGNED[1:6])
        if family in special and len(cell.indices) == 2:
            row, column = cell.indices
            corner = _CORNERS[attempt % len(_CORNERS)]
            return corner[2 * row + column - 3] if max(row, column) < 3 else fmpq(row == column)
        if cell.name.squared:
            return pick(_SMALL[attempt < 2 :]) ** 2
        if attempt == 0 and len(cell.indices) == 1 and cell.role == "value" and family not in pools:
            return fmpq((1, 2, 3, 5)[cell.indices[0] % 4 - 1]) if family == "x" else pick(_SMALL)
        if family not in pools:
            pools[family] = (
                _SMALL if attempt < 3 else _POOLS[attempt] if attempt < 9 else pick(_POOLS)
            )
        value = pick(pools[family][1:] if attempt == 0 else pools[family])
        return abs(value) or fmpq(1) if scope.is_positive(cell.name) else value

    return draw


def _special_matrices(problem: Problem) -> set[str]:
    """Those with a premise of their own, as in H H = H, which no one entry can be moved to meet."""
    special = set()
    for premise in problem.premises:
        if premise.gap.shape:
            inside = nodes(premise.gap)
            letters = {node.data.family for node in inside if node.op == "var"}
            if len(letters) == 1 and not any(node.op in ("grid", "expect") for node in inside):
                special |= letters
    return special


def _satisfy(
    problem: Problem, sample: Sample, premises: Sequence[Premise], otherwise: bool
) -> bool:
    """Move numbers until each equation holds: one for each if possible, else several at once.

    `otherwise` starts from the other end, so that Cov(X, U) = 0 is not always met by making X
    special, and lets the last equation have an irrational root, which is harder to check by hand.
    """
    solved: list[_Equation] = []
    settled: dict[Cell, None] = {}
    if any(map(problem.letters, premises)):
        with suppress(Undefined):
            problem.gap_at(sample)
    equations = [premise for premise in premises if premise.sign == "="]
    for premise in equations:
        gap = _numerator(premise.gap)
        may_be_rough = otherwise and premise is equations[-1] and not problem.letters(premise)
        if may_be_rough and isinstance(sample.evaluate(gap), arb):
            free = [c for c in sample.reads if c == Cell(c.name) and c not in settled]
            return any(_enclose(problem, sample, premise, gap, cell) for cell in free)
        for indices in problem.instances(premise, sample):
            for entry in range(len(flatten(sample.evaluate(gap, indices))) if gap.shape else 1):
                solved.append(_Equation(gap, indices, entry))
                (residual,) = _residuals(sample, solved[-1:])
                cells = sorted(
                    reversed(sample.reads) if otherwise else sample.reads, key=_preference
                )
                cells = [cell for cell in cells if cell.role != "integer"]
                if residual:
                    fresh = [cell for cell in cells if cell not in settled][:_MAX_CELLS_TRIED]
                    alone = any(_solve_one(sample, solved[-1], cell, residual) for cell in fresh)
                    if not alone and not _solve_together(sample, solved, [*settled, *cells]):
                        return False
                settled |= dict.fromkeys(cells)
    return True


def _preference(cell: Cell) -> tuple[bool, bool, bool]:
    """Parameters move before data, and what is shared by many equations moves last."""
    return cell.role == "load", bool(cell.indices) and len(cell.name.family) == 1, cell.name.squared


def _numerator(gap: Expr) -> Expr:
    """Without its divisors a product has the same zeros, and is more often linear."""
    if gap.op == "mul":
        return mul(_numerator(factor) for factor in gap.args if not _divides(factor))
    sums = (f.args[0] for f in _outer_factors(gap) if _divides(f) and f.args[0].op == "add")
    return mul([*dict.fromkeys(sums), gap])


def _divides(factor: Expr) -> bool:
    return factor.op == "pow" and factor.args[1].op == "const" and factor.args[1].data < 0


def _outer_factors(expr: Expr) -> list[Expr]:
    if expr.op not in ("add", "mul"):
        return [expr]
    return [factor for arg in expr.args for factor in _outer_factors(arg)]


def _enclose(problem: Problem, sample: Sample, premise: Premise, gap: Expr, cell: Cell) -> bool:
    """Put a small ball round the root, if the gap times 1, c or c² is linear in the number c."""
    start = sample.cells[cell]
    with suppress(Undefined):
        before = arb(sample.evaluate(gap))
        sample.cells[cell] = start / 2
        after = arb(sample.evaluate(gap))
        for power in range(3):
            root = start - start / 2 * before / (before - after / 2**power)
            sample.cells[cell] = arb(root.mid(), _RADIUS)
            with suppress(Undefined):
                if root.is_finite() and problem.admits(sample, [premise]):
                    return True
    sample.cells[cell] = start
    return False


def _residuals(sample: Sample, equations: Sequence[_Equation]) -> list[fmpq]:
    """The entries of one matrix equation are evaluated together."""
    residuals: list[fmpq] = []
    for gap, indices, entry in equations:
        if not entry or not residuals:
            entries = flatten(sample.evaluate(gap, indices))
        if not isinstance(entries[entry], fmpq):
            raise Undefined("a premise cannot be met exactly")
        residuals.append(entries[entry])
    return residuals


def _solve_one(sample: Sample, equation: _Equation, cell: Cell, residual: fmpq) -> bool:
    """Succeeds if the residual is linear in the number c, once multiplied by 1, c or c²."""
    start = sample.cells[cell]
    seen = [(start, residual)]

    def solves(value: fmpq) -> bool:
        sample.cells[cell] = value
        seen.append((value, _residuals(sample, [equation])[0]))
        return not seen[-1][1]

    with suppress(Undefined):
        if solves(moved := start + 1 if start.q == 1 else start / 2):
            return True
        for power in range(3 if residual != seen[1][1] else 0):
            low, high, *others = (value * at**power for at, value in seen)
            slope = (high - low) / (moved - start)
            on_line = [low + slope * (at - start) for at, _ in seen[2:]]
            if slope and others == on_line:
                root = start - low / slope
                with suppress(Undefined):
                    if root.height_bits() <= _MAX_CELL_BITS and solves(root):
                        return True
    sample.cells[cell] = start
    return False


def _solve_together(sample: Sample, equations: list[_Equation], cells: list[Cell]) -> bool:
    """Succeeds if the equations are linear in the parameters, or in one family of data."""
    groups: dict[str, list[Cell]] = {"": []}
    for cell in dict.fromkeys(cells):
        is_parameter = not cell.indices or len(cell.name.family) > 1 or 0 in cell.indices
        groups.setdefault("" if is_parameter else cell.name.family, []).append(cell)
    for cell in dict.fromkeys(cells):
        groups.setdefault(f"{cell.name.family} {cell.role}", []).append(cell)
    for group in dict.fromkeys(tuple(group) for group in groups.values() if group):
        saved = dict(sample.cells)
        with suppress(Undefined):
            if _newton_step(sample, equations, group):
                return True
        sample.cells = saved
    return False


def _newton_step(sample: Sample, equations: list[_Equation], cells: Sequence[Cell]) -> bool:
    residuals = partial(_residuals, sample, equations)
    start, columns = residuals(), []
    for cell in cells:
        sample.cells[cell] += 1
        columns.append([moved - before for moved, before in zip(residuals(), start, strict=True)])
        sample.cells[cell] -= 1
    reduced, rank = fmpq_mat([*columns, start]).transpose().rref()
    for *slopes, step in reduced.tolist()[:rank]:
        if not any(slopes):
            return False
        sample.cells[next(c for c, slope in zip(cells, slopes, strict=True) if slope)] -= step
    return not any(residuals())
