"""Read what a user typed, or built in SymPy, and respell it in the forms that the rules know."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from msgspec.structs import replace

from derivation.deriver import symbolic
from derivation.deriver.algebra import (
    INDEX,
    ONE,
    TWO,
    VARIANCE,
    ZERO,
    factors,
    mentions,
    minus,
    multiplied_out,
    over_rows,
    plus,
    summands,
    total,
    without_groups,
)
from derivation.errors import InputError
from derivation.terms import (
    Call,
    Derivative,
    Div,
    Dots,
    Entry,
    Function,
    Matrix,
    Mul,
    Neg,
    Notation,
    Number,
    ParseError,
    Pow,
    Sum,
    Symbol,
    Term,
    Transpose,
    latex,
    map_children,
    parse,
    parse_chain,
    substitute,
    symbols,
    walk,
)

MAX_NODES = 400
_NOTATION = Notation(expectation=False, prime_transposes=False, t_transposes=False)
_EXTREMES = ("max", "min")
_NOT_SCALAR = ("E", "Var", "SD", "Cov", "Corr", "norm", "tr", "det", "inner")


def read_symbol(typed: object, where: str) -> Term:
    r"""m, \beta_0, or beta_0 with no backslash."""
    if not isinstance(typed, str):
        term = symbolic.as_sides(typed, where)[1]
    else:
        term = _parsed(typed, where)
        if isinstance(term, Mul) and typed.strip().isascii():
            try:
                term = parse(f"\\{typed.strip()}", _NOTATION)
            except ParseError:
                raise InputError(
                    f"{where}: {typed!r} is not one name; put commas between names"
                ) from None
    if not isinstance(term, Symbol) and term != VARIANCE:
        raise InputError(f"{where}: {latex(term)} is not the name of a quantity")
    return term


def read_value(typed: object, where: str) -> Fraction:
    r"""2, 0.5, 1/3 or \frac{1}{3}."""
    product = factors(_parsed(str(typed), where))
    if product.powers:
        raise InputError(f"{where}: {typed} is not a decimal or a fraction")
    return product.coefficient


def read_parameters(typed: object) -> list[Term]:
    if isinstance(typed, str):
        typed = [name for name in typed.split(",") if name.strip()]
    if isinstance(typed, set | frozenset):
        typed = sorted(typed, key=str)
    names = typed if isinstance(typed, Iterable) else [] if typed is None else [typed]
    return list(dict.fromkeys(read_symbol(name, "--for") for name in names))


def _parsed(source: str, where: str) -> Term:
    try:
        return parse(source, _NOTATION)
    except ParseError as error:
        raise InputError(f"{where}: {error}") from error


def read_sides(formula: object, where: str) -> tuple[Term | None, Term]:
    if not isinstance(formula, str):
        return symbolic.as_sides(formula, where)
    source = formula.strip().strip("$")
    if "=" not in source:
        return None, _parsed(source, where)
    try:
        return None, parse(source, _NOTATION)  # The = of a sum's limits.
    except ParseError:
        pass
    try:
        first, *others = parse_chain(source, _NOTATION)
    except ParseError as error:
        raise InputError(f"{where}: {error}") from error
    if others or first.sign not in ("=", "≈"):
        raise InputError(f"{where}: give one equation")
    return first.left, first.right


def plain(term: Term) -> Term:
    """No brackets of the author's, a(x + 1) as a product, |r|^2 as r^2, and x^{(i)} as x_i."""
    term = map_children(without_groups(term), plain)
    if isinstance(term, Call) and len(term.arguments) == 1 and not term.primes:
        return Mul((term.function, *term.arguments))
    match term:
        case Pow(Function("abs", (inside,)), exponent) if exponent == TWO:
            return Pow(inside, TWO)
    if isinstance(term, Symbol) and term.superscripts:
        return replace(term, subscripts=term.indices, superscripts=())
    return term


def differentiable(term: Term, parameters: Sequence[Term]) -> Term:
    """A root is a power, and the greater of two numbers is their mean plus half their distance."""
    term = map_children(term, lambda child: differentiable(child, parameters))
    if isinstance(term, Function) and term.name == "root" and mentions(term, parameters):
        return Pow(term.arguments[0], Div(ONE, term.arguments[1]))
    if not (isinstance(term, Function) and term.name in _EXTREMES and mentions(term, parameters)):
        return term
    first, second = sorted(term.arguments, key=lambda argument: argument == ZERO)
    distance = Function("abs", (total(summands(minus(first, second))),))
    signed = distance if term.name == "max" else Neg(distance)
    return Div(plus((total(summands(plus((first, second)))), signed)), TWO)


def _from_one(term: Term) -> Term:
    """Rows numbered from 0 to n - 1 are the same rows, unless the number itself is used."""
    term = map_children(term, _from_one)
    if isinstance(term, Sum) and term.lower == ZERO and term.upper is not None:
        count = total(multiplied_out(plus((term.upper, ONE))))
        if term.index not in symbols(term.body):
            return replace(term, lower=ONE, upper=count)
    return term


def over_all_rows(term: Term) -> Term:
    """Spell every sum as running over i = 1..n, whatever its own letters were."""
    term = _from_one(term)
    counts = {node.upper for node in walk(term) if isinstance(node, Sum)} - {None}
    if len(counts) > 1 or not all(isinstance(count, Symbol) for count in counts):
        raise InputError("--loss: every sum must run over all the rows, from 1 to n")

    def respell(node: Term) -> Term:
        if not isinstance(node, Sum):
            return map_children(node, respell)
        if node.lower not in (None, ONE) or node.excluded is not None:
            raise InputError("--loss: every sum must run over all the rows, from 1 to n")
        if any(isinstance(inner, Sum) for inner in walk(node.body)):
            raise InputError("--loss: a sum within a sum is not supported; write the inner one out")
        index = node.index or INDEX
        renamed: dict[Term, Term] = {
            s: replace(s, subscripts=tuple(INDEX if p == index else p for p in s.subscripts))
            for s in symbols(node.body)
        }
        return over_rows(substitute(node.body, {**renamed, index: INDEX}), product=node.product)

    return substitute(respell(term), {count: Symbol("n") for count in counts if count is not None})


def check_supported(*terms: Term, where: str) -> None:
    nodes = walk(*terms)
    if len(nodes) > MAX_NODES:
        raise InputError(f"{where}: the formula is over the limit of {MAX_NODES} symbols and signs")
    for node in nodes:
        if isinstance(node, Function) and node.name in _EXTREMES and len(node.arguments) != 2:
            raise InputError(f"{where}: {node.name} must have two arguments")
        if isinstance(node, Dots):
            raise InputError(f"{where}: write out every term in place of the dots")
        if isinstance(node, Call | Derivative | Transpose | Matrix | Entry) or (
            isinstance(node, Function) and node.name in _NOT_SCALAR
        ):
            raise InputError(f"{where}: {latex(node)} is not supported; write it out in scalars")
        if isinstance(node, Symbol) and not all(
            isinstance(part, Number | Symbol) for part in node.subscripts
        ):
            raise InputError(f"{where}: {latex(node)} is not supported; each row must stand alone")
