"""The worked example for gradient descent: its first step, a table of iterates, and plots."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from msgspec import structs

from derivation.documents import Block, Plot, Prose, Series, Table, Wording
from derivation.errors import InputError
from derivation.terms import Call, Derivative, Mean, Relation, Symbol, Term, number, substitute
from derivation.worked.comparison import compare, independent_fit
from derivation.worked.descent import (
    ExactSurface,
    Iterate,
    Point,
    Run,
    Surface,
    descend,
    on_raw_data,
    rate_by_trial,
    starting_point,
    take_step,
)
from derivation.worked.example import Example, Style, begin, finish
from derivation.worked.fitted import points_to_predict, predict
from derivation.worked.inputs import Dataset, Descent, Method, X, Y
from derivation.worked.line import line_design, work_line
from derivation.worked.notation import bare, formula, hatted, row
from derivation.worked.plots import MAX_POINTS, fit_plots, label
from derivation.worked.precision import Amount
from derivation.worked.tables import rounded_column, sums_table
from derivation.worked.worksheet import Worksheet

WORDS = "worked/descent.md"
MAX_NUMERICAL_ROWS = 200_000
_NUMERICAL_DIGITS = 8  # The iterates of a loss with no closed form are in double precision.
_SCALE, _Z = formula("s_x"), formula("z_i")
_RAW_STEPS = 10_000
_SHOWN_STEPS = (0, 1, 2, 3, 4, 5, 10, 15, 20, 50, 100, 200)


def descent_example(data: Dataset, descent: Descent, style: Style) -> Example:
    """The estimates are the closed form's, or else those of the lowest minimum, if one is found."""
    if descent.closed_form:
        return _towards_line(data, descent, descent.closed_form, style)
    return _numerically(data, descent, replace(style, digits=min(style.digits, _NUMERICAL_DIGITS)))


def _towards_line(data: Dataset, descent: Descent, target: Method, style: Style) -> Example:
    wording = style.wording
    sheet, blocks = begin(data, descent.constants, style)
    fit = independent_fit(sheet, data, line_design(target))
    work = work_line(sheet, target)
    compare(sheet, data, line_design(target), fit)
    blocks += wording.section(WORDS, "target", work)
    blocks += _unstandardised(sheet, target, wording) + _standardise(sheet, wording)
    surface = ExactSurface(sheet, *_formulas(descent))
    run, ends, shown = _iterated(surface, descent, (Fraction(0), Fraction(0)), wording)
    blocks += shown + _convert_back(sheet, target, ends, wording)
    plots = _lines_plot(sheet, data, run.iterates, wording), _loss_plot(run, wording)
    return finish(data.name, blocks + plots, sheet, target.parameters)


def _numerically(data: Dataset, descent: Descent, style: Style) -> Example:
    from derivation.worked.floating import Landscape
    from derivation.worked.newton import lowest_minimum

    if data.size > MAX_NUMERICAL_ROWS:
        raise InputError(
            f"{data.name}: a model with no closed form is worked on at most "
            f"{MAX_NUMERICAL_ROWS:,} rows, and there are {data.size:,}"
        )
    wording = style.wording
    sheet, blocks = begin(data, descent.constants, style)
    gradients, loss = _formulas(descent)
    landscape, exact = Landscape(sheet, gradients, loss), ExactSurface(sheet, gradients, loss)
    run, _, shown = _iterated(landscape, descent, starting_point(landscape, descent.start), wording)
    blocks += (*shown, _loss_plot(run, wording))
    found = lowest_minimum(landscape, exact, run.iterates[-1].values, elsewhere=not descent.start)
    if found is None:
        return finish(data.name, blocks + wording.section(WORDS, "no_minimum"), sheet, ())
    estimates = dict(zip(gradients, found.point, strict=True))
    names: dict[Term, Term] = {name: hatted(name) for name in gradients}
    stated = [sheet.give(names[name], value, False) for name, value in estimates.items()]
    height = sheet.precision.decimal(Amount(landscape.loss(found.point), False))[0]
    blocks += wording.section(WORDS, "minimum", stated, height, found.continued)
    predictions = []
    if descent.fitted:
        fitted = substitute(descent.fitted, names)
        predictions = [predict(sheet, data, fitted, point) for point in points_to_predict(data)]
        blocks += wording.section("worked/model.md", "predictions", predictions, data.outcome)
        blocks += tuple(fit_plots(sheet, data, fitted, wording))
    example = finish(data.name, blocks, sheet, (), predictions)
    return replace(example, estimates=estimates, exact=False)


def _formulas(descent: Descent) -> tuple[dict[Symbol, Term], Term]:
    return {name: bare(term) for name, term in descent.gradients.items()}, bare(descent.loss.right)


def _iterated(
    surface: Surface, descent: Descent, origin: Point, wording: Wording
) -> tuple[Run, list[Symbol], tuple[Block, ...]]:
    """The run, the names of its last values, and its first step and table."""
    sheet, gradients, name = surface.sheet, surface.gradients, _plain(descent.loss.left)
    rate: Prose
    if isinstance(descent.step, Relation):
        assert isinstance(descent.step.left, Symbol)
        size = descent.step.left
        rate = sheet.work(size, bare(descent.step.right))
    else:
        size = descent.step
        rate = sheet.give(size, rate_by_trial(surface, origin))
    run = descend(surface, origin, sheet[size])
    start = list(map(sheet.give, gradients, origin))
    derivatives = {
        parameter: Relation(Derivative(name, (parameter,)), term)
        for parameter, term in gradients.items()
    }
    step = take_step(sheet, derivatives, size)
    blocks = wording.section(WORDS, "first_step", rate, size == descent.step, start, step)
    ends = [structs.replace(parameter, mark="end") for parameter in gradients]
    last = zip(ends, run.iterates[-1].values, strict=True)
    blocks += wording.section(
        WORDS,
        "iterates",
        table=_table(sheet, wording.text(WORDS, "step_heading"), [*gradients, name], run),
        steps=len(run.iterates) - 1,
        ending=run.ending,
        reached=[sheet.give(end, value, False) for end, value in last],
    )
    return run, ends, blocks


def _plain(loss: Term) -> Term:
    return loss.function if isinstance(loss, Call) else loss


def _unstandardised(sheet: Worksheet, target: Method, wording: Wording) -> tuple[Block, ...]:
    rate, reached = on_raw_data(sheet, _RAW_STEPS)
    goal = [sheet[name] for name in target.parameters]
    arrived = all(abs(a - b) * 100 <= (abs(b) or 1) for a, b in zip(reached, goal, strict=True))
    shown = [sheet.precision.decimal(Amount(value, False))[0] for value in (rate, *reached)]
    return wording.section(WORDS, "unstandardised", number(_RAW_STEPS), *shown, arrived)


def _standardise(sheet: Worksheet, wording: Wording) -> tuple[Block, ...]:
    means = [] if Mean(X) in sheet.known else [sheet.mean(Mean(X))]
    line = sheet.work(_SCALE, formula(r"\sqrt{\frac{\sum (x_i - \bar{x})^2}{n}}"))
    rule = sheet.define(_Z, formula(r"\frac{x_i - \bar{x}}{s_x}"))
    table = sums_table(sheet, [row(X), row(Y), _Z, formula("z_i y_i")])
    return wording.section(WORDS, "standardise", [*means, line], rule, table)


def _convert_back(
    sheet: Worksheet, target: Method, ends: Sequence[Symbol], wording: Wording
) -> tuple[Block, ...]:
    slope, intercept = (structs.replace(name, mark="line") for name in target.parameters)
    lines = [
        sheet.work(slope, formula(r"\frac{a}{s_x}", a=ends[1])),
        sheet.work(intercept, formula(r"c - m \bar{x}", c=ends[0], m=slope)),
    ]
    show = sheet.precision.decimal
    agrees = all(
        show(Amount(sheet[found], False))[0] == show(Amount(sheet[goal], False))[0]
        for found, goal in zip((slope, intercept), target.parameters, strict=True)
    )
    return wording.section(WORDS, "convert_back", lines, agrees)


def _table(sheet: Worksheet, heading: str, names: Sequence[Term], run: Run) -> Table:
    last = len(run.iterates) - 1
    shown = [step for step in _SHOWN_STEPS if step < last] + [last]
    columns = zip(*((*run.iterates[k].values, run.iterates[k].loss) for k in shown), strict=True)
    cells = []
    for name, column in zip(names, columns, strict=True):
        # A loss that falls to almost nothing must not stretch every cell above it.
        size = max(abs(column[-1]), max(map(abs, column)) / 10**6)
        places = sheet.precision.places_for(size if column[-1] else size * 10**6)
        cells.append(rounded_column(name, column, places))
    return Table([heading, *names], list(zip(shown, *cells, strict=True)))


def _loss_plot(run: Run, wording: Wording) -> Plot:
    points = [(Fraction(step), iterate.loss) for step, iterate in enumerate(run.iterates)]
    marked = [Series(points, "dots")] if len(points) <= 40 else []
    return Plot(
        [Series(points, "line"), *marked],
        wording.text(WORDS, "step_axis"),
        wording.text(WORDS, "loss_axis"),
        wording.text(WORDS, "loss_alt", len(points) - 1),
        wording.phrase(WORDS, "loss_caption"),
    )


def _lines_plot(
    sheet: Worksheet, data: Dataset, iterates: Sequence[Iterate], wording: Wording
) -> Plot:
    x, y = data.columns[X], data.columns[Y]

    def line(iterate: Iterate) -> list[tuple[Fraction, Fraction]]:
        height, slope = iterate.values
        ends = x.limits
        return [(at, height + slope * (at - sheet[Mean(X)]) / sheet[_SCALE]) for at in ends]

    early = wording.text(WORDS, "early_key")
    points = list(zip(x.values, y.values, strict=True))[:: -(-data.size // MAX_POINTS)]
    series = [
        *(Series(line(it), "dashed", early * (k == 0)) for k, it in enumerate(iterates[1:-1][:3])),
        Series(line(iterates[-1]), "line", wording.text(WORDS, "last_key")),
        Series(points, "dots"),
    ]
    alt = wording.text(WORDS, "lines_alt", x.name, y.name)
    return Plot(series, label(x), label(y), alt, wording.phrase(WORDS, "lines_caption"))
