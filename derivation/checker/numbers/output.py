"""The two tables that regression programs print: analysis of variance, and coefficients.

Their numbers are rounded, so a cell is right if any values that round to its operands give it.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import product
from operator import truediv

from derivation.checker.numbers.agreement import half_unit, is_miskeyed
from derivation.checker.numbers.amounts import show
from derivation.checker.numbers.cells import cell_step
from derivation.checker.numbers.layout import Cell, Column, Layout
from derivation.checker.numbers.memory import Memory
from derivation.checker.numbers.quantiles import quantiles, tails
from derivation.checker.numbers.repair import printed_like
from derivation.checker.steps import Finding, Step
from derivation.terms import latex

_ROLES = {
    "df": r"df|degreesoffreedom|gl",
    "ss": r"ss|sums?ofsquares?|sumsq|sq",
    "ms": r"ms|meansquares?|meansq|qm",
    "f": r"f(?:value|ratio|stat\w*)?",
    "p": r"p(?:value|rf|rt|t)?|sig",
    "estimate": r"estimates?|coef\w*",
    "error": r"se|sterr\w*|stderr\w*|standarderror|secoef",
    "t": r"t(?:value|ratio|stat\w*)?",
    "lower": r"lower(?:ci|bound|limit)?|conflow",
    "upper": r"upper(?:ci|bound|limit)?|confhigh",
}
_NOT_LETTERS = re.compile(r"\\(?:text\w*|math\w*|operatorname)|[^a-z]")
_BARS = re.compile(r"\||vert")
_ABSOLUTE = re.compile(r"\babsolute (?:values? of (?:the )?)?t\b")
_MOST_SOURCES = 8
_LEVEL = Fraction(975, 1000)
_Columns = dict[str, Column]


def output_steps(layout: Layout, memory: Memory) -> list[Step] | None:
    """The steps of such a table, or None if this is another kind."""
    columns = {
        role: column
        for column in layout.columns
        for role, pattern in _ROLES.items()
        if re.fullmatch(pattern, _NOT_LETTERS.sub("", column.header.text.lower()))
    }
    if {"df", "ss"} <= columns.keys():
        return _one_slip(_anova(columns, memory))
    if {"estimate", "error"} <= columns.keys():
        rows = range(len(columns["error"].cells))
        return [step for row in rows for step in _one_slip(_coefficient(columns, row, memory))]
    return None


def _one_slip(steps: Iterable[Step]) -> list[Step]:
    """One wrong number spoils every cell that is worked out from it: report the first."""
    found = list(steps)
    for at in [at for at, step in enumerate(found) if step.status == "wrong"][1:]:
        message = f"may follow from the slip in this table: {found[at].message}"
        found[at] = replace(found[at], status="assumed", message=message)
    return found


def _anova(columns: _Columns, memory: Memory) -> Iterator[Step]:
    freedom, squares = columns["df"], columns["ss"]
    # Degrees of freedom are counts: they have no digits that could be rounded.
    freedom.cells = [cell._replace(first=None) for cell in freedom.cells]
    freedom.summaries = [(kind, cell._replace(first=None)) for kind, cell in freedom.summaries]
    if residual := freedom.cells[-1].value:
        memory.freedom = (freedom.cells[0].value or residual, residual)
    if "ms" in columns:
        yield from _mean_squares(columns)
    for column in (freedom, squares):
        for kind, cell in column.summaries:
            # With more rows, some may be subtotals or be left out.
            if kind == "total" and len(column.cells) <= _MOST_SOURCES:
                steps = _check(column, cell, column.cells, _added, "their sum")
                yield from (s for s in steps if len(column.cells) == 2 or s.status == "computed")


def _added(*parts: Fraction) -> Fraction:
    return sum(parts, Fraction(0))


def _mean_squares(columns: _Columns) -> Iterator[Step]:
    means, squares, freedom = (columns[role] for role in ("ms", "ss", "df"))
    for cell, *operands in zip(means.cells, squares.cells, freedom.cells, strict=True):
        yield from _check(means, cell, operands, truediv, "SS / df")
    if "f" in columns and len(means.cells) == 2 and columns["f"].cells[1].value is None:
        ratio = columns["f"].cells[0]
        yield from _check(columns["f"], ratio, means.cells, truediv, "the ratio of MS")
        numerator, residual = freedom.values
        if "p" in columns and numerator and residual:
            yield from _tail(columns["p"], 0, "F", ratio, (numerator, residual))


def _coefficient(columns: _Columns, row: int, memory: Memory) -> Iterator[Step]:
    cells = {role: column.cells[row] for role, column in columns.items()}
    operands = [cells["estimate"], cells["error"]]
    if "t" in cells:
        yield from _statistic(columns, row, memory)
    if not memory.freedom:
        return
    # The degrees of freedom and the level are guesses, so only a slip of the pen is reported.
    freedom = memory.freedom[-1:]
    if "t" in cells and "p" in cells:
        yield from _if_typo(_tail(columns["p"], row, "t", cells["t"], freedom), cells["p"])
    for critical in quantiles("t", (_LEVEL, *freedom))[:1]:
        for role, by in (("lower", -critical), ("upper", critical)):
            if role in cells:
                end = partial(lambda by, a, b: a + by * b, by)
                steps = _check(columns[role], cells[role], operands, end, "this end at 95%")
                yield from _if_typo(steps, cells[role])


def _statistic(columns: _Columns, row: int, memory: Memory) -> list[Step]:
    """A t that does not test zero may test another value, which all rows then share."""
    statistics, estimates, errors = (columns[role] for role in ("t", "estimate", "error"))
    unsigned = _BARS.search(statistics.header.text) or _ABSOLUTE.search(memory.recent_words)

    def against(null: Fraction, at: int) -> list[Step]:
        def ratio(estimate: Fraction, error: Fraction) -> Fraction:
            return abs((estimate - null) / error) if unsigned else (estimate - null) / error

        meaning = f"(estimate - {show(null)}) / error" if null else "estimate / error"
        operands = [estimates.cells[at], errors.cells[at]]
        return list(_check(statistics, statistics.cells[at], operands, ratio, meaning))

    steps = against(Fraction(0), row)
    statistic, estimate, error = (c.cells[row].value for c in (statistics, estimates, errors))
    if _none_wrong(steps) or statistic is None or estimate is None or error is None:
        return steps
    null, rows = round(estimate - statistic * error, 1), range(len(errors.cells))[:_MOST_SOURCES]
    is_shared = len(rows) > 1 and all(_none_wrong(against(null, at)) for at in rows)
    if (is_shared or null == 1) and _none_wrong(shifted := against(null, row)):
        return shifted
    return steps


def _none_wrong(steps: Iterable[Step]) -> bool:
    return all(step.status != "wrong" for step in steps)


def _if_typo(steps: Iterable[Step], cell: Cell) -> Iterator[Step]:
    for step in steps:
        if not step.fix or (cell.last and is_miskeyed(cell.last, Fraction(step.fix))):
            yield step


def _tail(
    column: Column, row: int, name: str, statistic: Cell, freedom: Sequence[Fraction]
) -> Iterator[Step]:
    cell = column.cells[row]
    if statistic.value is None or not (found := tails(name, statistic.value, freedom)):
        return
    if cell.value and cell.value.numerator == 1 and found[0] < cell.value <= Fraction(1, 1000):
        return  # A bound, as in p < 0.001.
    yield from _check(
        column, cell, [statistic], lambda s: tails(name, s, freedom)[0], f"the tail of {name}"
    )


def _check(
    column: Column,
    cell: Cell,
    operands: Sequence[Cell],
    formula: Callable[..., Fraction],
    meaning: str,
) -> Iterator[Step]:
    ranges = [_range(operand) for operand in operands]
    shown = _range(cell)
    if shown is None or None in ranges:
        return
    try:
        ends = [formula(*corner) for corner in product(*filter(None, ranges))]
        middle = formula(*(operand.value for operand in operands))
    except ZeroDivisionError:
        return
    if shown[0] <= middle <= shown[1] or (shown[0] < max(ends) and min(ends) < shown[1]):
        finding = Finding("computed", f"{meaning}, to the digits shown")
    else:
        fix = latex(printed_like(middle, cell.last)).replace("{,}", "") if cell.last else None
        finding = Finding("wrong", f"{meaning} is {show(middle)}, not {cell.content.text}", fix)
    yield cell_step(cell, column.header.text, finding)


def _range(cell: Cell) -> tuple[Fraction, Fraction] | None:
    """The values that round to a cell."""
    if cell.value is None:
        return None
    if cell.last is None:
        return cell.value, cell.value
    half = half_unit(cell.last) or Fraction(1, 2)
    return cell.value - half, cell.value + half
