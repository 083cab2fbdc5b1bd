"""The sections on how well a least-squares model fits, and how certain its estimates are."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from msgspec.structs import replace

from derivation.documents import Block, Chain, Wording
from derivation.regression import Fit
from derivation.terms import Mean, Relation, Sum, Symbol, Term, number
from derivation.terms.tree import substitute
from derivation.worked import inference
from derivation.worked.comparison import fit_order
from derivation.worked.design import Design, regressors
from derivation.worked.fitted import Prediction, new_point, weighted
from derivation.worked.inputs import Dataset, Method, W
from derivation.worked.notation import formula, row
from derivation.worked.variation import R_SQUARED, VARIANCE, anova, error_variance
from derivation.worked.worksheet import Worksheet

WORDS = "worked/analysis.md"
_MAX_WORKED = 4  # Of more standard errors, one is worked and the rest are tabulated.


@dataclass(frozen=True)
class Analysis:
    """`fit` is the same model fitted independently, and every statistic is compared with it."""

    sheet: Worksheet
    data: Dataset
    method: Method
    terms: Design
    fit: Fit
    wording: Wording
    spread: Term | None = None  # S_xx, if the model is the line, which has formulas in it.

    @property
    def has_intercept(self) -> bool:
        return len(regressors(self.terms)) < len(self.terms)

    def centre(self) -> tuple[list[Chain], Term]:
        """The lines that find the centre of y, if not yet known, and the square summed about it."""
        y = self.data.response
        if not self.has_intercept:
            return [], weighted(self.data, "w_i y^2", y=row(y))
        mean = Mean(replace(y, subscripts=(W,)) if W in self.data.columns else y)
        square = weighted(self.data, "w_i (y - c)^2", y=row(y), c=mean)
        if mean in self.sheet.known:
            return [], square
        if W in self.data.columns:
            term = formula(r"\frac{\sum w_i y}{\sum w_i}", y=row(y))
            return [self.sheet.work(mean, term)], square
        return [self.sheet.mean(mean)], square

    def variation(self, square: Term) -> tuple[Block, ...]:
        sheet, (total, _, residual) = self.sheet, self.method.squares
        slopes = len(regressors(self.terms))
        sheet.expect(residual, self.fit.rss, sheet.value(Sum(square)).number / 10**20)
        if not self.fit.df:
            return ()
        line = sheet.work(total, Sum(square))
        if not sheet[total]:
            return self.wording.section(WORDS, "no_variation", line)
        table = anova(sheet, self.method.squares, slopes, self.has_intercept)
        sheet.expect(R_SQUARED, self.fit.r_squared or 0, Fraction(1))
        return self.wording.section(
            WORDS, "variation", line, table, self.has_intercept, self.data.outcome, VARIANCE
        )

    def variance(self) -> Chain | None:
        if not self.fit.df:
            return None
        return error_variance(self.sheet, self.method.squares[2], len(self.terms))

    def uncertainty(self, level: Fraction, predictions: Sequence[Prediction]) -> tuple[Block, ...]:
        sheet, df = self.sheet, self.fit.df
        if not df or not sheet[VARIANCE]:
            return self.wording.section(WORDS, "no_uncertainty", df)
        given, variances = self._variances()
        errors = {name: inference.standard_error(sheet, name, v) for name, v in variances.items()}
        for name, found in zip(fit_order(self.terms), self.fit.coefficients, strict=True):
            sheet.expect(inference.error_of(name), found.standard_error or 0.0)
        critical, quantile = inference.state_quantile(sheet, level, df)
        first = next(iter(regressors(self.terms)))
        worked = list(errors) if len(errors) <= _MAX_WORKED else [first]
        blocks = self.wording.section(
            WORDS,
            "coefficients",
            given=[given[name] for name in worked if name in given],
            errors=[errors[name] for name in worked],
            weighted=W in self.data.columns,
            name=first,
            df=df,
            percent=100 * level,
            rest=100 - 100 * level,
            quantile=quantile,
            test=inference.t_test(sheet, first, df, critical),
            interval=inference.interval(sheet, first, critical, inference.error_of(first)),
            rows=[inference.coefficient_row(sheet, name, df, critical) for name in variances],
        )
        for at, prediction in enumerate(predictions):
            blocks += self._intervals(prediction, critical, 100 * level, first=at == 0)
        return blocks

    def _variances(self) -> tuple[Mapping[Symbol, Relation], Mapping[Symbol, Term]]:
        """A formula for the variance of each estimate, and the values that those take as given."""
        if self.spread is not None:
            slope, intercept = self.method.parameters
            source = r"V (\frac{1}{n} + \frac{\bar{x}^2}{S})"
            return {}, {
                slope: inference.slope_variance(self.spread),
                intercept: formula(source, V=VARIANCE, S=self.spread),
            }
        given, variances, inverse = {}, {}, self.fit.inverse
        exact = all(self.sheet.known[name].exact for name in self.terms)
        for at, name in enumerate(fit_order(self.terms)):
            entry = Symbol("c", (number(at + 1 - self.has_intercept),))
            given[name] = self.sheet.give(entry, inverse[at][at], exact)
            variances[name] = formula("V c", V=VARIANCE, c=entry)
        return given, variances

    def _intervals(
        self, prediction: Prediction, critical: Symbol, percent: Fraction, first: bool
    ) -> tuple[Block, ...]:
        sheet, name, leverage = self.sheet, prediction.name, inference.LEVERAGE
        at = [
            sheet.give(given.left, value)
            for given, value in zip(prediction.at, prediction.point, strict=True)
        ]
        sheet.known[name] = prediction.amount
        moved: dict[Term, Term] = {row(x): new_point(x) for x in self.data.predictors}
        values = [sheet.value(substitute(term, moved)) for term in regressors(self.terms).values()]
        independent = self.fit.predict([value.number for value in values])
        sheet.expect(name, independent.exact, max(map(abs, self.data.outcome.limits)))
        line: Chain | Relation
        if self.spread is None:
            exact = prediction.amount.exact and all(value.exact for value in values)
            line = sheet.give(leverage, independent.leverage, exact)
        else:
            source = r"\frac{1}{n} + \frac{(x_0 - \bar{x})^2}{S}"
            line = sheet.work(leverage, formula(source, S=self.spread))
            sheet.expect(leverage, independent.leverage)
        mean, single = (
            inference.interval(sheet, name, critical, formula(source, V=VARIANCE, h=leverage))
            for source in (r"\sqrt{V h}", r"\sqrt{V (1 + h)}")
        )
        return self.wording.section(
            WORDS,
            "intervals",
            at=at,
            estimate=Relation(name, prediction.shown, "≈" if prediction.rounded else "="),
            leverage=line,
            derived=self.spread is not None,
            weighted=W in self.data.columns,
            first=first,
            percent=percent,
            mean=mean,
            single=single,
            y=self.data.outcome,
        )
