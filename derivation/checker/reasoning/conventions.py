"""What the usual names of regression mean when a document uses them without a formula."""

import re
from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from derivation.checker.reasoning.forms import (
    INDEX,
    NOISE,
    ONE,
    RESPONSES,
    TWO,
    ZERO,
    addends,
    transform,
)
from derivation.checker.reasoning.vocabulary import Vocabulary
from derivation.terms import parse, symbols
from derivation.terms.nodes import (
    Add,
    Call,
    Function,
    Mean,
    Mul,
    Neg,
    Pow,
    Relation,
    Sum,
    Symbol,
    Term,
)
from derivation.terms.tree import substitute, ungroup, walk

# Authors differ on the divisor, so each meaning of s_xy and S_xy is one reading.
READINGS = 4
_CENTRED = r"\sum_{i=1}^n (u_i - \bar{u})(v_i - \bar{v})"
_SAMPLE, _POPULATION = rf"\frac{{1}}{{n-1}} {_CENTRED}", rf"\frac{{1}}{{n}} {_CENTRED}"
_RAW = r"\sum_{i=1}^n u_i v_i"
_PRODUCTS = {
    "s": (_SAMPLE, _POPULATION, _CENTRED, _RAW),
    "S": (_CENTRED, _CENTRED, _SAMPLE, _RAW),
    "SS": (_CENTRED,),
    "\\sigma": (_POPULATION, _SAMPLE, _POPULATION, _SAMPLE),
}
_SPREADS = {
    "s": (_SAMPLE, _POPULATION, _CENTRED, _SAMPLE),
    "S": (_SAMPLE, _POPULATION, _SAMPLE, _CENTRED),
    "\\sigma": _PRODUCTS["\\sigma"],
}
_CORRELATION = (
    rf"\frac{{{_CENTRED}}}"
    r"{\sqrt{\sum_{i=1}^n (u_i - \bar{u})^2} \sqrt{\sum_{i=1}^n (v_i - \bar{v})^2}}"
)
_SLOPE = rf"\frac{{{_CENTRED}}}{{\sum_{{i=1}}^n (u_i - \bar{{u}})^2}}"
_RESIDUAL = r"\sum_{i=1}^n (v_i - \hat{v}_i)^2"
_EXPLAINED = r"\sum_{i=1}^n (\hat{v}_i - \bar{v})^2"
_TOTAL = r"\sum_{i=1}^n (v_i - \bar{v})^2"
_SQUARES = (
    (re.compile(r"rss|ss_?res\w*|ss_?err\w*"), (_RESIDUAL,)),
    (re.compile(r"ss_?e"), (_RESIDUAL, _EXPLAINED)),
    (re.compile(r"ss_?r|ess"), (_EXPLAINED, _RESIDUAL)),
    (re.compile(r"ss_?(reg|mod|exp)\w*|ss_?m"), (_EXPLAINED,)),
    (re.compile(r"tss|ss_?t|ss_?tot\w*|ssto"), (_TOTAL,)),
)
_MATRICES = {
    "\\hat{\\beta}": r"(X^\top X)^{-1} X^\top v",
    "H": r"X (X^\top X)^{-1} X^\top",
    "\\hat{y}": r"X \hat{\beta}",
    "e": r"v - X \hat{\beta}",
    "\\hat{\\epsilon}": r"v - X \hat{\beta}",
}
_NOT_ORDINARY = frozenset({"\\lambda", "w_*", "W", "V", "\\Omega"})  # Penalties and weights.
_ERRORS = {"bias": r"\mathbb{E}[u] - v", "mse": r"\mathbb{E}[(u - v)^2]"}
# By the name of a distribution: the density at u, with parameters a and b.
_NORMAL_VECTOR = (
    r"\frac{1}{\sqrt{(2 \pi)^n \det(B)}} \exp(-\frac{1}{2} (u - a)^\top B^{-1} (u - a))"
)
_DENSITIES = (
    (
        re.compile(r"(\\math\w+\{)?N\}?"),
        3,
        r"\frac{1}{\sqrt{2 \pi b}} \exp(-\frac{(u - a)^2}{2 b})",
    ),
    (re.compile(r"Poi\w*"), 2, r"\frac{a^u \exp(-a)}{u!}"),
    (re.compile(r"Bin\w*"), 3, r"\binom{a}{u} b^u (1 - b)^{a - u}"),
    (re.compile(r"Ber\w*"), 2, r"a^u (1 - a)^{1 - u}"),
)


class Line(NamedTuple):
    """The letters of a document's straight line. The parameters have no hats."""

    x: str = "x"
    y: str = "y"
    intercept: Symbol = Symbol("\\beta", (ZERO,))
    slope: Symbol = Symbol("\\beta", (ONE,))


def line_of(name: Term, value: Term, vocabulary: Vocabulary) -> Line | None:
    """The line in `y = a + b x`, or in a sum of the squares of `y_i - a - b x_i`."""
    if type(name) is Symbol and name.name in RESPONSES:
        parts = [part for part in addends(value) if not _is_noise(part)]
        return _line(name.name, parts, vocabulary)
    for node in walk(value):
        if type(node) is Sum and type(node.body) is Pow and node.body.exponent == TWO:
            return _line_in_residual(node.body.base, vocabulary)
    return _line_in_residual(value, vocabulary)


def _is_noise(term: Term) -> bool:
    return isinstance(term, Symbol) and term.name in NOISE


def _line_in_residual(residual: Term, vocabulary: Vocabulary) -> Line | None:
    response, *rest = addends(residual)
    if not (isinstance(response, Symbol) and response.name in RESPONSES):
        return None
    subtracted = [part.body for part in rest if isinstance(part, Neg)]
    if len(subtracted) < len(rest):
        return None
    return _line(response.name, [part for body in subtracted for part in addends(body)], vocabulary)


def _line(response: str, parts: list[Term], vocabulary: Vocabulary) -> Line | None:
    match sorted(parts, key=lambda part: isinstance(part, Mul)):
        case [Symbol() as intercept, Mul(factors=(Symbol() as slope, Symbol() as x))]:
            if slope.name in ("x", "X"):
                slope, x = x, slope
            if (x.name in ("x", "X") or vocabulary.is_indexed(x)) and not (x.bold or slope.bold):
                return Line(x.name, response, *map(vocabulary.unhatted, (intercept, slope)))
    return None


@cache
def _formula(source: str, u: str, v: str = "y") -> Term:
    letters = {"u": u, "v": v}
    return transform(
        parse(source),
        lambda node: (
            replace(node, name=letters[node.name])
            if isinstance(node, Symbol) and node.name in letters
            else node
        ),
    )


def _hatted(symbol: Symbol) -> Symbol:
    return replace(symbol, accents=("hat",))


class Conventions:
    """Each meaning comes as a list of readings, which is longer where authors differ."""

    def __init__(
        self,
        vocabulary: Vocabulary,
        line: Line | None,
        is_line: bool = True,
        is_ordinary: bool = True,
    ) -> None:
        self.vocabulary, self._stated = vocabulary, (line, is_line, is_ordinary)
        self.has_line = line is not None
        x, y = (
            next((name for name in (lower, lower.upper()) if name in vocabulary.columns), lower)
            for lower in "xy"
        )
        self.line = line or Line(x, y)
        # A model may be written in Y and fitted to y.
        if self.line.y not in vocabulary.columns or y in vocabulary.columns:
            self.line = self.line._replace(y=y)
        if self.line.x in ("x", "X"):
            self.line = self.line._replace(x=x)

    def after(self, name: Term, value: Term, is_model: bool, is_loss: bool) -> "Conventions":
        """The usual estimates are not meant once the text has turned to another model or loss."""
        line, is_line, is_ordinary = self._stated
        profile = self.vocabulary.profile(value)
        if found := line_of(name, value, self.vocabulary):
            line, is_line, is_ordinary = found, True, is_ordinary or is_loss
        elif is_model and not profile.matrices and _is_noise(addends(value)[-1]):
            is_line = False
        if is_loss and not profile.stems.isdisjoint(self.vocabulary.columns | RESPONSES):
            is_ordinary &= _NOT_ORDINARY.isdisjoint(profile.names)
        stated = line, is_line, is_ordinary
        return self if stated == self._stated else Conventions(self.vocabulary, *stated)

    def meanings(self, name: Term, hatless: bool, matrices: bool) -> list[Relation]:
        if type(name) is Call:
            return list(filter(None, [_density(name) or _error_of_estimate(name)]))
        if type(name) is not Symbol:
            return []
        _, is_line, is_ordinary = self._stated
        if matrices and not name.indices and name.family in _MATRICES:
            if name.name == "\\beta" and not is_ordinary:
                return []
            return [Relation(name, _formula(_MATRICES[name.family], "x", self.line.y))]
        if fitted := self._fitted(name, hatless):
            is_residual = name.name not in RESPONSES and self.vocabulary.is_indexed(name)
            holds = is_line and (is_ordinary or name.name in RESPONSES)
            return [fitted] if holds or is_residual else []
        return self._statistic(name) or self._sum_of_squares(name)

    def _fitted(self, name: Symbol, hatless: bool) -> Relation | None:
        x, y, intercept, slope = self.line
        if self.vocabulary.is_indexed(name) and len(name.indices) == 1:
            each = replace(name, subscripts=(INDEX,), superscripts=())
            if name.name in RESPONSES and name.accents:
                slope_term = Mul((_hatted(slope), Symbol(x, (INDEX,))))
                return Relation(each, Add((_hatted(intercept), slope_term)))
            if name.family in ("e", "r", "\\hat{e}", "\\hat{u}", "\\hat{\\epsilon}"):
                return Relation(each, _formula(r"v_i - \hat{v}_i", x, y))
        plain = self.vocabulary.unhatted(name)
        if plain == name and not (hatless and self.has_line):
            return None
        if plain == slope:
            return Relation(name, _formula(_SLOPE, x, y))
        if plain == intercept:
            shift = Mul(
                (replace(name, name=slope.name, subscripts=slope.subscripts), Mean(Symbol(x)))
            )
            return Relation(name, Add((Mean(Symbol(y)), Neg(shift))))
        return None

    def _data(self, label: Term) -> str | None:
        """The column that a subscript or an argument names."""
        label = ungroup(label)
        if type(label) is Symbol and not label.indices and not label.accents:
            for name in (label.name, label.name.lower(), label.name.upper()):
                if name in self.vocabulary.columns:
                    return name
            if label.name in ("x", "y"):
                return label.name
        return None

    def _statistic(self, name: Symbol) -> list[Relation]:
        labels = name.subscripts
        of_data = any(isinstance(a, Symbol) and a.name in self.vocabulary.columns for a in labels)
        if not of_data and (moment := _moment(name)):
            return [moment]
        columns = [column for column in map(self._data, labels) if column]
        if len(columns) < len(labels) or len(columns) > 2 or name.bold:
            return []
        if name.family == "r" and len(columns) != 1:
            return [Relation(name, _formula(_CORRELATION, *(columns or self.line[:2])))]
        if len(columns) == 2 and name.family in _PRODUCTS:
            return [Relation(name, _formula(source, *columns)) for source in _PRODUCTS[name.family]]
        if len(columns) == 1 and name.family in _SPREADS:
            spreads = (_formula(source, *columns, *columns) for source in _SPREADS[name.family])
            return [Relation(Pow(name, TWO), spread) for spread in spreads]
        return []

    def _sum_of_squares(self, name: Symbol) -> list[Relation]:
        word = self.vocabulary.key(name).replace(",", "").lower()
        for pattern, meanings in _SQUARES:
            if pattern.fullmatch(word):
                return [Relation(name, _formula(source, *self.line[:2])) for source in meanings]
        if name == Symbol("R") and name in self.vocabulary.squared:
            share = rf"1 - \frac{{{_RESIDUAL}}}{{{_TOTAL}}}"
            return [Relation(Pow(name, TWO), _formula(share, *self.line[:2]))]
        return []

    def of_sample(self, term: Term, reading: int) -> Term:
        """Cov(x, y) and Var(x) as the statistics of two columns of data."""

        def change(node: Term) -> Term:
            if type(node) is not Function or node.name not in ("Var", "Cov", "SD", "Corr"):
                return node
            columns = [column for column in map(self._data, node.arguments) if column]
            if len(columns) < len(node.arguments):
                return node
            source = _CORRELATION if node.name == "Corr" else (_SAMPLE, _POPULATION)[reading % 2]
            value = _formula(source, columns[0], columns[-1])
            return Function("sqrt", (value,)) if node.name == "SD" else value

        return transform(term, change)


def _moment(name: Symbol) -> Relation | None:
    """The mean, variance or covariance that a Greek letter names by its capital subscripts."""
    labels = name.subscripts
    if not all(isinstance(label, Symbol) and label.name.isupper() for label in labels):
        return None
    match name.family, len(labels):
        case "\\mu", 1:
            return Relation(name, Function("E", labels))
        case "\\sigma", 1:
            return Relation(Pow(name, TWO), Function("Var", labels))
        case "\\sigma", 2:
            return Relation(name, Function("Cov", labels))
    return None


def _error_of_estimate(call: Call) -> Relation | None:
    source, estimate = _ERRORS.get(call.function.name.lower()), call.arguments[0]
    if source is None or call.arguments[1:] or not isinstance(estimate, Symbol):
        return None
    letters: dict[Term, Term] = {Symbol("u"): estimate, Symbol("v"): replace(estimate, accents=())}
    return Relation(call, substitute(parse(source), letters)) if estimate.accents else None


def _density(call: Call) -> Relation | None:
    for pattern, arity, source in _DENSITIES:
        if call.given and pattern.fullmatch(call.function.name) and len(call.arguments) == arity:
            arguments = tuple(map(Symbol, "uab"[:arity]))
            if arity == 3 and pattern is _DENSITIES[0][0] and _is_matrix(call.arguments[-1]):
                return Relation(
                    replace(call, arguments=(*arguments[:2], Symbol("B"))),
                    _formula(_NORMAL_VECTOR, "u"),
                )
            return Relation(replace(call, arguments=arguments), _formula(source, "u"))
    return None


def _is_matrix(variance: Term) -> bool:
    return any(s.name in ("I", "V", "\\Sigma", "\\Omega") for s in symbols(variance))
