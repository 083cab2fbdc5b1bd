"""Moves that work out a derivative, from the outside in. SymPy supplies each derivative."""

from collections.abc import Callable

from msgspec.structs import replace

from derivation.deriver import symbolic
from derivation.deriver.algebra import (
    EULER,
    ZERO,
    Product,
    factors,
    mentions,
    over_rows,
    plus,
    summands,
    tidied,
    times,
)
from derivation.deriver.rules import Rule
from derivation.deriver.rules.sums import TAKE_OUT
from derivation.terms.nodes import (
    Add,
    Derivative,
    Div,
    Function,
    Mul,
    Neg,
    Number,
    Pow,
    Sum,
    Symbol,
    Term,
)
from derivation.terms.tree import map_children, substitute, walk

_INNER = Symbol("inner")


def _each_derivative(change: Callable[[Term, Term], Term]) -> Callable[[Term], Term]:
    """Apply `change` to the body and the variable of each derivative in a line."""

    def propose(term: Term) -> Term:
        if isinstance(term, Derivative):
            return _in_style_of(term, change(term.body, term.variables[0]))
        changed = map_children(term, propose)
        return _one_product(changed) if isinstance(changed, Mul) and changed != term else changed

    return propose


def _in_style_of(model: Derivative, term: Term) -> Term:
    if isinstance(term, Derivative):
        return replace(term, look=model.look)
    return map_children(term, lambda child: _in_style_of(model, child))


def _one_product(product: Mul) -> Term:
    """A product that replaces a factor needs no brackets, its number goes first, and a 1 goes."""
    parts = [part for f in product.factors for part in (f.factors if isinstance(f, Mul) else (f,))]
    if not isinstance(parts[0], Div):
        parts.sort(key=lambda part: not isinstance(part, Number))
    return times(*parts)


def _term_by_term(body: Term, variable: Term) -> Term:
    if not mentions(body, {variable}):
        return ZERO
    if isinstance(body, Sum) and not body.product:
        return over_rows(_term_by_term(body.body, variable))
    if isinstance(body, Add):
        if not any(_is_composite(node, variable) for node in walk(body)):
            return Derivative(body, (variable,))
        return plus(_term_by_term(part.term, variable) for part in summands(body))
    moving, constant = factors(body).split(lambda base: mentions(base, {variable}))
    if constant == Product():
        return Derivative(body, (variable,))
    inner = _term_by_term(moving.term, variable)
    if constant.coefficient < 0:
        return Neg(times((-constant).term, inner))
    return times(constant.term, inner)


def _inner_function(body: Term, variable: Term) -> Term | None:
    match body:
        case Pow() if body.base == EULER:
            inner = body.exponent
        case Pow() if not mentions(body.exponent, {variable}):
            inner = body.base
        case Function(_, (argument,)):
            inner = argument
        case _:
            return None
    return inner if inner != variable and body != variable and mentions(inner, {variable}) else None


def _is_composite(term: Term, variable: Term) -> bool:
    if isinstance(term, Sum):
        return mentions(term, {variable})
    return _inner_function(term, variable) is not None


def _chain_rule(body: Term, variable: Term) -> Term:
    inner = _inner_function(body, variable)
    if inner is None:
        return Derivative(body, (variable,))
    outer = symbolic.derivative(map_children(body, lambda c: _INNER if c == inner else c), _INNER)
    outer = substitute(outer, {_INNER: inner})
    parts = outer.factors if isinstance(outer, Mul) else (outer,)
    return Mul((*parts, Derivative(inner, (variable,))))


def _tidy(term: Term) -> Term:
    return TAKE_OUT.propose(tidied(term))


def differentiation(variable: Term) -> tuple[Rule[Term], ...]:
    return (
        Rule("term-by-term", _each_derivative(_term_by_term), (variable,), minor=True),
        Rule("chain-rule", _each_derivative(_chain_rule), (variable,), minor=True),
        Rule("differentiate", _each_derivative(symbolic.derivative), (variable,), joined="derive"),
        Rule("tidy-derivative", _tidy),
    )
