"""Identities that hold for the least-squares line, each with its proof."""

from msgspec.structs import replace

from derivation.deriver.algebra import over_rows
from derivation.deriver.centring import Centring
from derivation.deriver.models import X, Y, linear_model, slope_and_intercept
from derivation.deriver.rules import Rule
from derivation.deriver.rules.sums import MULTIPLY_OUT, SPLIT, TAKE_OUT, put_in, simplify_with
from derivation.deriver.steps import Ledger
from derivation.terms import (
    Relation,
    Sum,
    Symbol,
    Term,
    map_children,
    parse,
    parse_relation,
    substitute,
    symbols,
    ungroup,
)


class Writer:
    """Typed lines for a ledger to judge, with m and b spelt as the document spells them."""

    def __init__(self, ledger: Ledger, slope: Term, intercept: Term, **others: Term) -> None:
        self.ledger = ledger
        self._names: dict[Term, Term] = {Symbol("m"): slope, Symbol("b"): intercept}
        self._names.update((Symbol(letter), name) for letter, name in others.items())

    def term(self, source: str) -> Term:
        return self._spelt(parse(source))

    def relation(self, source: str) -> Relation:
        typed = parse_relation(source)
        return Relation(self._spelt(typed.left), self._spelt(typed.right), typed.sign)

    def define(self, source: str) -> Relation:
        relation = self.relation(source)
        return self.ledger.define(relation.left, relation.right)

    def claim(self, source: str, move: str = "", *about: Term | Relation) -> Relation:
        return self.ledger.claim(self.relation(source), move, *about)

    def then(self, source: str, move: str = "", *about: Term | Relation) -> Term:
        """Continue the chain that the last step belongs to."""
        link = Relation(self.ledger.steps[-1].relation.right, self.term(source))
        return self.ledger.claim(link, move, *about, kind="chain").right

    def _spelt(self, term: Term) -> Term:
        return substitute(_with_limits(term), self._names)


def _with_limits(term: Term) -> Term:
    if isinstance(term, Sum):
        return over_rows(ungroup(_with_limits(term.body)))
    return map_children(term, _with_limits)


def prove_properties(notation: str | None, *, brief: bool) -> Ledger:
    ledger = Ledger(brief=brief)
    write = Writer(ledger, *slope_and_intercept(linear_model(notation, [X])))
    centring = Centring((X, Y))
    for pair in ((X, X), (X, Y), (Y, Y)):
        centring.define(ledger, *pair)
    ledger.close("sums")
    ledger.assume(write.relation("S_{xx} > 0"), write.relation("S_{yy} > 0"))
    write.define(r"m = \frac{S_{xy}}{S_{xx}}")
    intercept = write.define(r"b = \bar{y} - m \bar{x}")
    ledger.close("line")
    fitted = write.define(r"\hat{y}_i = m x_i + b")
    residual = write.define(r"e_i = y_i - \hat{y}_i")
    ledger.close("residuals")
    _orthogonality(write, centring, intercept, fitted, residual)
    _no_line_is_better(write)
    _variation(write)
    _correlation(write)
    _change_of_units(write)
    return ledger


def _using(*definitions: Relation) -> Rule[Term]:
    return put_in("definition", {line.left: line.right for line in definitions})


def _orthogonality(
    write: Writer, centring: Centring, intercept: Relation, fitted: Relation, residual: Relation
) -> None:
    ledger = write.ledger
    written_out = put_in("definition", {residual.left: write.term("y_i - m x_i - b")})
    expansion = (MULTIPLY_OUT, SPLIT, TAKE_OUT)
    use_intercept = simplify_with("substitute", {intercept.left: intercept.right})
    rules = (written_out, *expansion, centring.use_means, use_intercept)
    ledger.rewrite(write.term(r"\sum e_i"), rules, continues=False)
    ledger.close("residual-sum")

    write.claim(r"S_{xy} = \sum x_i y_i - n \bar{x} \bar{y}")
    write.claim(r"S_{xx} = \sum x_i^2 - n \bar{x}^2")
    ledger.close("shortcuts")

    name_sums = simplify_with("name-sums", centring.raw_as_centred([(X, X), (X, Y)]))
    ledger.rewrite(write.term(r"\sum x_i e_i"), (*rules, name_sums), continues=False)
    write.then("0", "substitute", write.relation(r"m = \frac{S_{xy}}{S_{xx}}"))
    ledger.close("orthogonal-to-x")

    ledger.rewrite(write.term(r"\sum \hat{y}_i e_i"), (_using(fitted), *expansion), continues=False)
    write.then("0", "sums-vanish")
    ledger.close("orthogonal-to-fit")


def _no_line_is_better(write: Writer) -> None:
    ledger = write.ledger
    write.define(r"d_i = \delta_1 x_i + \delta_2")
    ledger.close("shift")
    write.claim(r"\sum (e_i - d_i)^2 = \sum e_i^2 - 2 \sum e_i d_i + \sum d_i^2", "expand-sum")
    cross = r"\delta_1 \sum x_i e_i + \delta_2 \sum e_i"
    write.then(rf"\sum e_i^2 - 2 \left({cross}\right) + \sum d_i^2", "group-amounts")
    end = write.then(r"\sum e_i^2 + \sum d_i^2", "sums-vanish")
    least, excess = write.term(r"\sum e_i^2"), write.term(r"\sum d_i^2")
    ledger.claim(Relation(end, least, "≥"), "squares", kind="chain", squares=excess)
    ledger.close("least")


def _variation(write: Writer) -> None:
    ledger = write.ledger
    write.define(r"SST = \sum (y_i - \bar{y})^2")
    write.define(r"SSR = \sum (\hat{y}_i - \bar{y})^2")
    write.define(r"SSE = \sum e_i^2")
    ledger.close("squares")
    write.claim(
        r"\sum (\hat{y}_i - \bar{y}) e_i = \sum \hat{y}_i e_i - \bar{y} \sum e_i", "expand-sum"
    )
    write.then("0", "sums-vanish")
    ledger.close("cross-term")
    write.claim(
        r"SST = \sum ((\hat{y}_i - \bar{y}) + e_i)^2", "add-and-subtract", write.term(r"\hat{y}_i")
    )
    write.then(
        r"\sum (\hat{y}_i - \bar{y})^2 + 2 \sum (\hat{y}_i - \bar{y}) e_i + \sum e_i^2",
        "expand-sum",
    )
    write.then("SSR + SSE", "cross-term-vanishes")
    ledger.close("sum-of-squares")
    write.claim(
        r"SSR = \sum (m x_i + b - \bar{y})^2",
        "definition",
        write.relation(r"\hat{y}_i = m x_i + b"),
    )
    write.then(
        r"\sum (m (x_i - \bar{x}))^2", "substitute", write.relation(r"b = \bar{y} - m \bar{x}")
    )
    write.then("m^2 S_{xx}", "take-out-constants")
    write.then(
        r"\frac{S_{xy}^2}{S_{xx}}", "substitute", write.relation(r"m = \frac{S_{xy}}{S_{xx}}")
    )
    ledger.close("explained")


def _correlation(write: Writer) -> None:
    ledger = write.ledger
    write.define(r"R^2 = \frac{SSR}{SST}")
    write.define(r"r = \frac{S_{xy}}{\sqrt{S_{xx} S_{yy}}}")
    ledger.close("correlation")
    write.claim(r"R^2 = \frac{S_{xy}^2 / S_{xx}}{S_{yy}}")
    write.then(r"\frac{S_{xy}^2}{S_{xx} S_{yy}}")
    write.then("r^2")
    ledger.close("r-squared")
    write.define(r"s_x = \sqrt{\frac{S_{xx}}{n - 1}}")
    write.define(r"s_y = \sqrt{\frac{S_{yy}}{n - 1}}")
    ledger.close("deviations")
    write.claim(
        r"r \frac{s_y}{s_x} = \frac{S_{xy}}{\sqrt{S_{xx} S_{yy}}} \sqrt{\frac{S_{yy}}{S_{xx}}}",
        "cancel",
        write.term("n - 1"),
    )
    write.then(r"\frac{S_{xy}}{S_{xx}}", "cancel", write.term(r"\sqrt{S_{yy}}"))
    write.then("m")
    ledger.close("slope-from-r")


def _change_of_units(write: Writer) -> None:
    ledger = write.ledger
    new_x, new_y = write.define("u_i = a x_i + c"), write.define("v_i = p y_i + q")
    ledger.close("units")
    old = Centring((X, Y))
    for definition, name in ((new_x, "u"), (new_y, "v")):
        line = write.claim(rf"\bar{{{name}}} = \frac{{1}}{{n}} \sum {name}_i")
        with ledger.briefly():
            ledger.rewrite(line.right, (_using(definition), SPLIT, TAKE_OUT, old.use_means))
        ledger.close(f"mean-of-{name}")
    write.define(r"S_{uu} = \sum (u_i - \bar{u})^2")
    write.then(r"\sum (a (x_i - \bar{x}))^2", "cancel", write.term("c"))
    write.then("a^2 S_{xx}", "take-out-constants")
    write.define(r"S_{uv} = \sum (u_i - \bar{u})(v_i - \bar{v})")
    write.then(
        r"\sum a p (x_i - \bar{x})(y_i - \bar{y})", "cancel", write.term("c"), write.term("q")
    )
    write.then("a p S_{xy}", "take-out-constants")
    ledger.close("new-sums")
    slope, intercept = (replace(symbols(write.term(name))[0], mark="*") for name in "mb")
    new = Writer(ledger, write.term("m"), write.term("b"), M=slope, B=intercept)
    new.define(r"M = \frac{S_{uv}}{S_{uu}}")
    new.then(r"\frac{a p S_{xy}}{a^2 S_{xx}}")
    new.then(r"\frac{p}{a} m")
    ledger.close("new-slope")
    new.define(r"B = \bar{v} - M \bar{u}")
    new.then(r"p \bar{y} + q - \frac{p}{a} m (a \bar{x} + c)")
    new.then(r"p b + q - \frac{c p}{a} m")
    ledger.close("new-intercept")
