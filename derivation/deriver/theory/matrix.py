"""The topic `matrix`: least squares for any number of predictors, weighted and ridge too."""

from dataclasses import dataclass, replace

from msgspec import structs

from derivation.deriver.algebra import COUNT, TWO, ZERO, minus, plus, times, without_groups
from derivation.deriver.request import Draft, Request
from derivation.deriver.rules import Rule
from derivation.deriver.steps import Ledger
from derivation.deriver.theory import examples
from derivation.deriver.theory.moments import mean, variance
from derivation.deriver.theory.words import PENALTY, Words, inverse, tidy
from derivation.prover import Context
from derivation.terms import (
    Call,
    Derivative,
    Function,
    Relation,
    Symbol,
    Term,
    Transpose,
    look,
    parse,
    substitute,
)

BETA, Y, WEIGHTS = Symbol("\\beta"), Symbol("y"), Symbol("W")
_SHAPES = {"X": "np", "y": "n1", "W": "nn", "\\beta": "p1", "d": "p1", "\\varepsilon": "n1"}
_WORDS = Words(frozenset({WEIGHTS}), Y)


@dataclass(frozen=True)
class Criterion:
    """A quadratic loss, with the two sides of its normal equations: matrix β = vector."""

    name: str
    letter: str
    estimate: str
    loss: str
    matrix: str
    vector: str
    excess: str  # What a step d away from the estimate adds to the loss.
    floor: str  # A lower bound on the loss there, if the kernel can prove one.


_RESIDUAL = r"(y - X \beta)"
ORDINARY, WEIGHTED, RIDGE = CRITERIA = (
    Criterion(
        "ordinary",
        "S",
        r"\hat{\beta}",
        f"{_RESIDUAL}^T {_RESIDUAL}",
        "X^T X",
        "X^T y",
        r"\| X d \|^2",
        r"S(\hat{\beta})",
    ),
    Criterion(
        "weighted",
        "Q",
        r"\tilde{\beta}",
        f"{_RESIDUAL}^T W {_RESIDUAL}",
        "X^T W X",
        "X^T W y",
        "(X d)^T W (X d)",
        "",  # The kernel knows that W is symmetric, but not that it is diagonal and positive.
    ),
    Criterion(
        "ridge",
        "J",
        r"\beta^*",
        rf"{_RESIDUAL}^T {_RESIDUAL} + \lambda \beta^T \beta",
        r"X^T X + \lambda I",
        "X^T y",
        r"\| X d \|^2 + \lambda \| d \|^2",
        r"J(\beta^*) + \lambda \| d \|^2",
    ),
)


def _term(source: str) -> Term:
    return without_groups(parse(source))


def _written_out(*definitions: Relation) -> Rule[Term]:
    meanings = {line.left: line.right for line in definitions}

    def propose(term: Term) -> Term:
        changed = substitute(term, meanings)
        return changed if isinstance(changed, Derivative | Function) else tidy(changed)

    return Rule("definition", propose, definitions)


def _chain(ledger: Ledger, part: str, start: str, *rules: Rule[Term]) -> Relation:
    proved = Relation(_term(start), ledger.rewrite(_term(start), rules, continues=False))
    ledger.close(part)
    return proved


def _then(ledger: Ledger, source: str, move: str = "", *about: Relation) -> None:
    link = Relation(ledger.steps[-1].relation.right, parse(source))
    ledger.claim(link, move, *about, kind="chain")


def prove(*, brief: bool = False) -> Ledger:
    context = Context(
        count=COUNT,
        shapes={Symbol(name): (sides[0], sides[1]) for name, sides in _SHAPES.items()},
        symmetric=frozenset({WEIGHTS}),
        positive=frozenset({PENALTY}),
        constant=frozenset({Symbol("X"), BETA}),
    )
    ledger = Ledger(context, brief=brief)
    estimate = _minimise(ledger, ORDINARY)
    ledger.claim(Relation(Symbol("d"), parse("(X^T X)^{-1} X^T (X d)")), "cancel-inverse")
    ledger.close("unique")
    _hat_matrix(ledger, estimate)
    _minimise(ledger, WEIGHTED)
    _minimise(ledger, RIDGE)
    ledger.claim(Relation(parse(f"d^T ({RIDGE.matrix}) d"), parse(RIDGE.excess)))
    ledger.close("ridge inverse")
    _moments(ledger, estimate)
    return ledger


def _minimise(ledger: Ledger, criterion: Criterion) -> Relation:
    """Write the parts `NAME loss`, `gradient`, `equations`, `estimate` and `minimum`."""
    name, best = Symbol(criterion.letter), _term(criterion.estimate)
    loss = ledger.define(Call(name, (BETA,)), _term(criterion.loss))
    expanded = ledger.rewrite(
        loss.right, (_WORDS.transpose, _WORDS.multiply_out, _WORDS.join_numbers)
    )
    ledger.close(f"{criterion.name} loss")

    slope = Derivative(loss.left, (BETA,), look("nabla"))
    written = replace(_written_out(Relation(loss.left, expanded)), minor=True)
    gradient = ledger.rewrite(slope, (written, _WORDS.gradient(BETA)), continues=False)
    ledger.close(f"{criterion.name} gradient")

    matrix, vector = _term(criterion.matrix), _term(criterion.vector)
    zero = ledger.impose(Relation(substitute(gradient, {BETA: best}), ZERO), "set-to-zero", BETA)
    normal = Relation(tidy(times(matrix, best)), vector)
    ledger.claim(normal, "halve-and-gather", given=[zero], kind="consequence")
    solved = Relation(best, tidy(times(inverse(matrix), vector)))
    ledger.claim(solved, "multiply-left", inverse(matrix), given=[normal], kind="consequence")
    ledger.close(f"{criterion.name} equations")
    ledger.know(solved)

    moved, least = (Call(name, (at,)) for at in (plus((best, Symbol("d"))), best))
    step = Transpose(Symbol("d"))
    linear = times(TWO, step, minus(normal.left, normal.right))
    quadratic = tidy(times(step, matrix, step.body))
    ledger.claim(Relation(moved, plus((least, linear, quadratic))), "group-amounts")
    link = Relation(ledger.steps[-1].relation.right, plus((least, parse(criterion.excess))))
    ledger.claim(link, "normal-equations", normal, kind="chain")
    if criterion.floor:
        ledger.claim(Relation(link.right, _term(criterion.floor), "≥"), "squares", kind="chain")
    ledger.close(f"{criterion.name} minimum")
    return solved


def _hat_matrix(ledger: Ledger, estimate: Relation) -> None:
    hat = ledger.define(Symbol("H"), _term("X (X^T X)^{-1} X^T"))
    ledger.close("hat")
    fitted = ledger.define(_term(r"\hat{y}"), _term(r"X \hat{\beta}"))
    ledger.rewrite(fitted.right, [_written_out(estimate)])
    _then(ledger, "H y", "name", hat)
    ledger.close("fitted")
    ledger.define(Symbol("e"), _term(r"y - \hat{y}"))
    _then(ledger, "(I - H) y")
    ledger.close("residuals")

    opened = _written_out(hat)
    named: Rule[Term] = Rule("name", lambda term: substitute(term, {hat.right: hat.left}), (hat,))
    _chain(ledger, "symmetric", "H^T", opened, replace(_WORDS.transpose, minor=False), named)
    _chain(ledger, "idempotent", "H H", opened, _WORDS.cancel, named)
    _chain(ledger, "fixes-columns", "H X", opened, _WORDS.cancel)
    ledger.claim(Relation(_term("X^T e"), _term("X^T (I - H) y")), "definition", _RESIDUALS)
    _then(ledger, "X^T y - X^T X (X^T X)^{-1} X^T y", "definition", hat)
    _then(ledger, "0", "cancel-inverse")
    ledger.close("orthogonal")
    ledger.rewrite(_term(r"\operatorname{tr}(H)"), [opened], continues=False)
    _then(ledger, r"\operatorname{tr}((X^T X)^{-1} X^T X)", "cyclic-trace")
    _then(ledger, "p", "trace-of-identity")
    ledger.close("trace")


_RESIDUALS = Relation(Symbol("e"), _term("(I - H) y"))


def _moments(ledger: Ledger, estimate: Relation) -> None:
    error = Symbol("\\varepsilon")
    ledger.context = structs.replace(ledger.context, random=frozenset({error}))
    model = ledger.define(Y, _term(r"X \beta + \varepsilon"))
    ledger.define(mean(error), ZERO)
    ledger.define(variance(error), _term(r"\sigma^2 I"))
    ledger.close("model")
    centre = ledger.claim(Relation(mean(Y), _term(r"X \beta")))
    spread = ledger.claim(Relation(variance(Y), _term(r"\sigma^2 I")))
    ledger.close("response")
    opened = (_written_out(estimate), _WORDS.moment)
    _chain(ledger, "mean", r"E[\hat{\beta}]", *opened, _written_out(centre), _WORDS.cancel)
    rules = (*opened, _WORDS.transpose, _written_out(spread), _WORDS.cancel)
    _chain(ledger, "variance", r"\operatorname{Var}(\hat{\beta})", *rules)

    ledger.claim(
        Relation(Symbol("e"), _term(r"(I - H) (X \beta + \varepsilon)")), "definition", model
    )
    _then(ledger, r"(I - H) \varepsilon", "since", Relation(_term("H X"), Symbol("X")))
    ledger.close("residuals-in-errors")
    ledger.claim(
        Relation(_term("E[e^T e]"), _term(r"E[\varepsilon^T (I - H) \varepsilon]")), "projection"
    )
    _then(ledger, r"\sigma^2 \operatorname{tr}(I - H)", "mean-of-form")
    _then(
        ledger, r"(n - p) \sigma^2", "since", Relation(_term(r"\operatorname{tr}(H)"), Symbol("p"))
    )
    ledger.close("mean-of-rss")


def draft(request: Request) -> Draft:
    ledger = prove(brief=request.brief)
    parts = ledger.parts
    estimate = parts["ordinary equations"][-1].relation
    spread = Relation(parts["variance"][0].relation.left, parts["variance"][-1].relation.right)
    gram = Function("det", (_term(ORDINARY.matrix),))
    return Draft(
        "derive/theory/matrix.md",
        tuple(ledger.steps),
        {"parts": parts, "estimate": estimate, "variance": spread},
        {BETA: estimate.right},
        (Relation(gram, ZERO, "≠"),),
        examples.by_matrices(request),
        headline=(estimate, spread),
    )
