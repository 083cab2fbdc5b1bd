"""What follows from the estimates: the fitted equation, predictions and residuals."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from msgspec.structs import replace

from derivation.documents import Chain
from derivation.errors import InputError
from derivation.terms import Relation, Sum, Symbol, Term, number
from derivation.terms.tree import substitute, walk
from derivation.worked.design import with_estimates
from derivation.worked.evaluation import arithmetic
from derivation.worked.inputs import Column, Dataset, Method, W, Y
from derivation.worked.notation import formula, hatted, row
from derivation.worked.precision import Amount, Precision, magnitude
from derivation.worked.tables import Tabulated, sums_table
from derivation.worked.worksheet import MAX_GUARD_DIGITS, Worksheet

_DRIFT = 100  # Rounding may move a printed model by one part in this many of the range of y.


class Prediction(NamedTuple):
    point: tuple[Fraction, ...]
    at: list[Relation]
    name: Symbol
    line: Chain
    amount: Amount
    shown: Term
    rounded: bool
    outside: bool  # Beyond the range of the data.


class Residuals(NamedTuple):
    fitted: Relation
    residual: Relation
    table: Tabulated
    squares: Chain
    perfect: bool


def fitted_equation(sheet: Worksheet, fitted: Term, response: Symbol = Y) -> Relation:
    """ŷ = 0.14x + 150."""
    used = walk(fitted)
    names = [name for name in sheet.known if isinstance(name, Symbol) and name in used]
    precision, values = sheet.precision, {name: sheet.known[name] for name in names}
    if precision.places is None and all(map(precision.is_short, values.values())):
        shown = {name: precision.show(value) for name, value in values.items()}
    else:
        guard = _guard_digits(sheet, fitted, names, response)
        shown = {name: precision.decimal(value, guard) for name, value in values.items()}
    model = with_estimates(fitted, {name: term for name, (term, _) in shown.items()})
    return Relation(
        hatted(response), model, "=" if all(exact for _, exact in shown.values()) else "≈"
    )


def _guard_digits(sheet: Worksheet, fitted: Term, names: list[Symbol], response: Symbol) -> int:
    """Enough that the equation still fits as printed, though x be a year or y hardly vary."""
    precision = sheet.precision
    if precision.places is not None or response not in sheet.data:
        return 0
    allowed, true = sheet.spread(row(response)) / _DRIFT, sheet.evaluate(fitted)
    for guard in range(MAX_GUARD_DIGITS if allowed else 0):
        shown = {name: precision.decimal(sheet.known[name], guard)[0] for name in names}
        printed = sheet.evaluate(fitted, {name: arithmetic(shown[name]) for name in names})
        rows = zip(printed.tops, true.tops, strict=True)
        drift = max(abs(u * true.bottom - v * printed.bottom) for u, v in rows)
        if drift <= allowed * true.bottom * printed.bottom:
            return guard
    return 0


def new_point(predictor: Symbol) -> Symbol:
    """x_0 for x, and a star for x_1, which has a subscript already."""
    if predictor.subscripts:
        return replace(predictor, mark="*")
    return replace(predictor, subscripts=(number(0),))


def predict(
    sheet: Worksheet,
    data: Dataset,
    fitted: Term,
    point: tuple[Fraction, ...],
    precision: Precision | None = None,
) -> Prediction:
    predictors = data.predictors
    if len(point) != len(predictors):
        raise InputError(
            f"a prediction needs one value for each of {len(predictors)} predictors, "
            f"but {len(point)} were given"
        )
    at = [sheet.give(new_point(x), value) for x, value in zip(predictors, point, strict=True)]
    guess = hatted(data.response)
    name = new_point(guess) if len(point) == 1 else replace(guess, mark="*")
    term = substitute(fitted, {row(x): new_point(x) for x in predictors})
    low, high = data.outcome.limits
    precision = (precision or sheet.precision).resolving(high - low)
    line = sheet.work(name, term, precision)
    shown, exact = precision.decimal(sheet.known[name])
    limits = [data.columns[x].limits for x in predictors]
    outside = any(not u <= value <= v for value, (u, v) in zip(point, limits, strict=True))
    return Prediction(point, at, name, line, sheet.known[name], shown, not exact, outside)


def points_to_predict(data: Dataset) -> tuple[tuple[Fraction, ...], ...]:
    """Those asked for, or else a round number in the upper half of each predictor's range."""
    if data.predict or not data.predictors:
        return data.predict
    return (tuple(_round_number(data.columns[x]) for x in data.predictors),)


def _round_number(column: Column) -> Fraction:
    low, high = column.limits
    if all(value in (low, high) for value in column.values):
        return high  # Perhaps an indicator, with no meaning in between.
    unit = Fraction(10) ** magnitude((high - low) / 2)
    return min(high, round((low + 3 * high) / 4 / unit) * unit) or high


def weighted(data: Dataset, source: str, **names: Term) -> Term:
    """A formula whose `w_i` is left out when the data have no weights."""
    return formula(source if W in data.columns else source.replace("w_i ", ""), **names)


def residuals(
    sheet: Worksheet, data: Dataset, method: Method, fitted: Term, more: Sequence[Term] = ()
) -> Residuals:
    """The table of fitted values, residuals and their squares, and `more` columns after those."""
    error, observed = row(sheet.unused(method.residual)), row(data.response)
    guess = hatted(observed)
    definitions = (
        sheet.define(guess, fitted),
        sheet.define(error, formula("y - f", y=observed, f=guess)),
    )
    square = weighted(data, "w_i e^2", e=error)
    lone = [row(x) for x in data.predictors if len(data.predictors) == 1]
    table = sums_table(sheet, [*lone, observed, guess, error, square, *more])
    squares = sheet.work(method.squares[2], Sum(square))
    return Residuals(*definitions, table, squares, sheet[method.squares[2]] == 0)
