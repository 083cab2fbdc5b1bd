r"""Make a Problem of a user's model or loss: which letters are data, and which parameters.

>>> from derivation.terms import latex
>>> latex(model_problem(r"y = a + b \ln x", "a,b").loss)
'\\sum_{i=1}^{n} (y_i - a - b \\ln x_i)^2'
"""

from collections.abc import Collection, Sequence
from dataclasses import replace

from msgspec import structs

from derivation.deriver import symbolic
from derivation.deriver.algebra import (
    COUNT,
    EULER,
    INDEX,
    ONE,
    ZERO,
    factors,
    mentions,
    plus,
    tidied,
)
from derivation.deriver.domain import domain
from derivation.deriver.problem import CONSTANTS, Problem, at_row, column_of
from derivation.deriver.rules.sums import LOG_OF_PRODUCT
from derivation.deriver.spelling import (
    check_supported,
    differentiable,
    over_all_rows,
    plain,
    read_parameters,
    read_sides,
)
from derivation.errors import InputError
from derivation.regression.wording import listed
from derivation.terms import (
    Add,
    Call,
    Function,
    Group,
    Mean,
    Mul,
    Pow,
    Sum,
    Symbol,
    Term,
    latex,
    map_children,
    substitute,
    symbols,
    walk,
)
from derivation.worked.notation import varies

MAX_PARAMETERS = 21
_ALSO_VARIABLES = ("t", "z", "u", "v")
_NOISE = ("\\epsilon",)


def model_problem(
    model: object,
    parameters: object = None,
    *,
    weighted: bool = False,
    constants: Collection[Symbol] = (),
) -> Problem:
    """Least squares for `response = prediction`, or for a prediction of y."""
    left, right = read_sides(model, "--model")
    left = Symbol("y") if left is None or _names_prediction(left) else plain(left)
    if isinstance(left, Symbol):
        left = structs.replace(left, accents=())
    right = plain(right)
    named = read_parameters(parameters)
    if isinstance(right, Add):
        right = plus(term for term in right.terms if term in named or not _is_noise(term, right))
    if mentions(right, {COUNT}) and COUNT not in named:
        raise InputError("--model: n counts the rows; choose another letter")
    check_supported(left, right, where="--model")
    if any(isinstance(node, Sum) for node in walk(left, right)):
        raise InputError(
            "--model describes one observation, so it has no sum: did you mean --loss?"
        )
    free = _unassigned(right, (*named, *constants))
    variables = list(filter(_is_data, free))
    usual = _ALSO_VARIABLES if named else _ALSO_VARIABLES[:2]
    variables += [s for s in free if s.name in usual and s.subscripts != (ZERO,)]
    if not variables:  # Then words are the names of columns, as in rate = a + b dose.
        variables = [s for s in free if s.name.isalpha() and (named or len(s.name) > 1)]
    responses = [s for s in symbols(left) if s not in (*CONSTANTS, *constants)]
    if not responses or mentions(left, named):
        raise InputError("--model: the left side must be the response, as in y = a + b x")
    data = {column_of(symbol) for symbol in (*variables, *responses)}
    named = named or [s for s in free if column_of(s) not in data and s.name not in "xyt"]
    weight = at_row(Symbol("w")) if weighted else ONE
    response, prediction = _indexed(left, data), _indexed(right, data)
    if {s for s in symbols(response) if varies(s)} <= set(symbols(prediction)):
        raise InputError(
            f"--model: write one equation with {latex(left)} on its left only, as in y = a + b x"
        )
    return _checked(Problem.of_model(response, prediction, named, weight=weight), "--model")


def loss_problem(
    loss: object, parameters: object = None, *, constants: Collection[Symbol] = ()
) -> Problem:
    """A loss that adds up the rows, with or without a name: `L(m) = ...`."""
    left, right = read_sides(loss, "--loss")
    name: Term | None = left.function if isinstance(left, Call) else left
    if isinstance(left, Mul):
        name = left.factors[0]
    if name is not None and not isinstance(name, Symbol):
        raise InputError("--loss: give an expression, or name it as in L(m) = ...")
    named = read_parameters(parameters)
    if not named and isinstance(left, Call):
        named = list(left.arguments)
    term = over_all_rows(plain(right))
    check_supported(term, where="--loss")
    free = _unassigned(term, (*named, *constants))
    data = {column_of(s) for s in free if _is_data(s)}
    term = _indexed(term, data)
    if any(isinstance(n, Sum) and n.product for n in walk(LOG_OF_PRODUCT.propose(term))):
        raise InputError(r"--loss: to maximise a likelihood, give the loss as -\ln \prod ...")
    if varies(term) or not any(varies(name) and name != INDEX for name in symbols(term)):
        raise InputError(r"--loss must add up the rows of the data, as in \sum (y_i - m x_i)^2")
    if not named:
        letters = [s for s in free if column_of(s) not in data]
        named = [s for s in letters if not _is_strength(s, term)] or [*letters]
    inner = _within_increasing(term, named)
    problem = Problem(tuple(named), inner, stated=None if inner == term else term)
    if problem.stated is not None:
        name = None
    return _checked(problem if name is None else replace(problem, name=name), "--loss")


def _is_strength(name: Symbol, loss: Term) -> bool:
    """Whether a letter only scales a term, as λ does a penalty, so that it has no best value."""
    summed = any(isinstance(node, Sum) and mentions(node, {name}) for node in walk(loss))
    return not summed and Problem((name,), loss).linear(loss) is not None


def _within_increasing(loss: Term, parameters: Sequence[Term]) -> Term:
    """A root mean square is least where the mean square is."""
    moving, scale = factors(loss).split(lambda base: mentions(base, parameters))
    positive = scale.coefficient > 0 and all(base == COUNT for base, _ in scale.powers)
    match moving.term:
        case Function("sqrt" | "ln" | "log", (inner,)) if positive:
            if Problem(tuple(parameters), inner).squares:
                return inner
    return loss


def _is_data(symbol: Symbol) -> bool:
    """x, y, x_1 and anything with the subscript i. But x_0 is a fixed point."""
    return varies(symbol) or (symbol.name.lower() in ("x", "y") and symbol.subscripts != (ZERO,))


def _names_prediction(left: Term) -> bool:
    """f(x) or E[y]."""
    return isinstance(left, Call) or (
        isinstance(left, Mul)
        and left.factors[0] == Symbol("E")
        and isinstance(left.factors[1], Group)
    )


def _is_noise(term: Term, model: Add) -> bool:
    """ε, e_i, or a plain e that ends a model which has an intercept already."""
    if term == EULER:
        return term == model.terms[-1] and any(isinstance(t, Symbol) for t in model.terms[:-1])
    return isinstance(term, Symbol) and (
        term.family in _NOISE or (term.name in ("e", "u") and varies(term))
    )


def _unassigned(term: Term, taken: Collection[Term]) -> list[Symbol]:
    """The symbols that have no role yet, from left to right. Only in e^x is e a known number."""
    exponential = any(isinstance(node, Pow) and node.base == EULER for node in walk(term))
    known = {*taken, *(s for s in CONSTANTS if s != EULER or exponential)}
    found: list[Symbol] = []

    def visit(node: Term) -> Term:
        if isinstance(node, Symbol) and node not in known:
            found.append(node)
        return map_children(node, visit)

    visit(term)
    return list(dict.fromkeys(found))


def _indexed(term: Term, data: Collection[Symbol]) -> Term:
    if isinstance(term, Symbol):
        return at_row(column_of(term)) if column_of(term) in data else term
    return term if isinstance(term, Mean) else map_children(term, lambda t: _indexed(t, data))


def _listed(names: Sequence[Term]) -> str:
    return listed([*map(latex, names)], most=len(names))


def _checked(problem: Problem, where: str) -> Problem:
    parameters = problem.parameters
    if not parameters:
        raise InputError(f"{where}: there is no parameter to solve for; name them with --for")
    if len(parameters) > MAX_PARAMETERS:
        raise InputError(f"{where}: there are over {MAX_PARAMETERS} parameters")
    if missing := [name for name in parameters if not mentions(problem.loss, {name})]:
        raise InputError(f"--for: {_listed(missing)} does not appear in {where}")
    if reserved := [name for name in parameters if name in CONSTANTS[:1] or varies(name)]:
        raise InputError(
            f"--for: {_listed(reserved)} cannot be a parameter, since n counts the rows and i "
            "numbers them; choose another letter"
        )
    problem = replace(problem, loss=differentiable(problem.loss, parameters))
    # The rules tidy each derivative, and must still recognise the residuals in it.
    residuals = {part.residual: tidied(part.residual) for part in problem.squares or ()}
    problem = replace(problem, loss=substitute(problem.loss, residuals))
    confounded = symbolic.confounded(problem.loss, parameters)
    if len(confounded) == 1:
        raise InputError(f"{where}: {_listed(confounded)} cancels, so no data can determine it")
    if confounded:
        raise InputError(
            f"{where}: the parameters {_listed(confounded)} cannot be told apart. A change in one "
            "can be made up for by the rest, so different values fit any data equally well. "
            "Remove one, fix it with --set, or if it is data leave it out of --for"
        )
    if mentions(problem.loss, {problem.name}):
        problem = replace(problem, name=problem.unused(Symbol("L"), Symbol("J"), Symbol("Q")))
    return replace(problem, domain=domain(problem))
