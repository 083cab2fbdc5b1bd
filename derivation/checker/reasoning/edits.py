"""The small edits that undo the slips people make."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Literal, NamedTuple, TypeAlias, get_args

from msgspec.structs import replace

from derivation.checker.reasoning.forms import (
    ONE,
    TWO,
    ZERO,
    addends,
    is_inverse,
    is_moment,
    negated,
    total,
)
from derivation.prover import Refuted
from derivation.terms.nodes import (
    Add,
    Derivative,
    Div,
    Entry,
    Function,
    Group,
    Mean,
    Mul,
    Neg,
    Number,
    Pow,
    Relation,
    Sum,
    Symbol,
    Term,
    Transpose,
)
from derivation.terms.tree import children, ungroup, walk, with_child

Kind: TypeAlias = Literal[
    "sign",
    "factor",
    "power",
    "number",
    "symbol",
    "weight",
    "sums",
    "inverse",
    "order",
    "transpose",
    "term",
]
KINDS: tuple[Kind, ...] = get_args(Kind)
Side: TypeAlias = Literal["left", "right"]
Change: TypeAlias = Callable[[Term], Iterator[Term]]
HINTS: dict[Kind, str] = {
    "sign": "a sign",
    "factor": "a constant factor",
    "power": "a power",
    "number": "a number",
    "symbol": "a symbol or index",
    "weight": "a factor that is missing or left over",
    "sums": "an operation on a sum, which is not that on each term",
    "inverse": "what is divided by what",
    "order": "the order of a product",
    "transpose": "a transpose",
    "term": "a term that has been left out",
}


class Repair(NamedTuple):
    kind: Kind
    side: Side
    fixed: Term
    shown: Term  # The same, as its author would spell it.
    refutation: Refuted
    specimens: Sequence[Relation] = ()  # What the counterexample takes undefined functions to be.


class Stock(NamedTuple):
    """What an edit may put in."""

    size: Symbol  # The n of the data.
    symbols: Sequence[Term]
    numbers: Sequence[Number]
    weights: Sequence[Term]
    whole_sums: bool  # Whether a sum may gain a factor, or only a term that stands beside others.
    terms: Sequence[Term]  # Those that a side may have lost.


def edits(term: Term, kind: Kind, stock: Stock) -> Iterator[Term]:
    """Each term that differs from this one by one edit of this kind."""
    match kind:
        case "sign":
            yield from sign_edits(term)
        case "factor":
            yield from _in_addends(term, lambda part: _scalings(part, stock.size))
            if isinstance(term, Add):
                yield from _scalings(Group(term), stock.size)
            yield from _anywhere(term, lambda node: _inner_scalings(node, stock.size))
        case "power":
            yield from _anywhere(term, _powers, skip=_is_base)
        case "number":
            yield from _anywhere(term, lambda node: _numbers(node, stock), skip=_is_exponent)
        case "symbol":
            yield from _anywhere(term, lambda node: _symbols(node, stock), skip=_is_barred)
        case "weight":
            yield from _anywhere(term, lambda node: _reweighted_terms(node, stock))
            if stock.whole_sums:
                yield from _anywhere(term, lambda node: _reweighted_sum(node, stock))
        case "sums":
            yield from _anywhere(term, _merged_sums)
        case "inverse":
            yield from _anywhere(term, _inverses)
        case "order":
            yield from _anywhere(term, _swaps)
        case "transpose":
            yield from transpose_edits(term)
        case "term":
            yield from (Add((*addends(term), lost)) for lost in stock.terms)


def transpose_edits(term: Term) -> Iterator[Term]:
    return _anywhere(term, _transposes, skip=_is_transposed)


def sign_edits(term: Term) -> Iterator[Term]:
    yield from _anywhere(term, _signs)
    yield total(tuple(map(negated, addends(term))))
    yield from _anywhere(term, _leading_signs)


def _anywhere(
    term: Term, change: Change, skip: Callable[[Term, int], bool] = lambda parent, at: False
) -> Iterator[Term]:
    yield from change(term)
    yield from _below(term, change, skip)


def _below(term: Term, change: Change, skip: Callable[[Term, int], bool]) -> Iterator[Term]:
    operands = children(term)
    # The limits of a sum and the variables of a derivative are left alone.
    for at, child in enumerate(operands[:1] if type(term) in (Sum, Derivative) else operands):
        changed = _below(child, change, skip) if skip(term, at) else _anywhere(child, change, skip)
        for new in changed:
            yield with_child(term, at, new)


def _is_base(parent: Term, at: int) -> bool:
    return isinstance(parent, Pow | Mean)


def _is_exponent(parent: Term, at: int) -> bool:
    return isinstance(parent, Pow) and at == 1


def _is_barred(parent: Term, at: int) -> bool:
    return isinstance(parent, Mean)


def _is_transposed(parent: Term, at: int) -> bool:
    return isinstance(parent, Transpose)


def _signs(node: Term) -> Iterator[Term]:
    if type(node) is Add:
        for at, part in enumerate(node.terms):
            if type(part) is not Neg:
                yield with_child(node, at, Neg(part))
    elif type(node) is Neg:
        yield node.body
    elif type(node) is Function and node.name == "exp":
        yield replace(node, arguments=(Neg(node.arguments[0]),))


def _leading_signs(node: Term) -> Iterator[Term]:
    """The minus that a bracketed factor or a power of e has lost."""
    if type(node) is Group and not isinstance(node.body, Add | Neg):
        yield replace(node, body=Neg(node.body))
    elif type(node) is Pow and node.base == Symbol("e") and node.exponent != TWO:
        yield replace(node, exponent=Neg(node.exponent))


def _in_addends(term: Term, change: Change) -> Iterator[Term]:
    if isinstance(term, Add | Neg):
        for at, part in enumerate(children(term)):
            for new in _in_addends(part, change):
                yield with_child(term, at, new)
    else:
        yield from change(term)


def _inner_scalings(node: Term, count: Symbol) -> Iterator[Term]:
    """A factor on a term of a bracket, numerator, denominator or argument."""
    if isinstance(node, Group | Div | Function):
        for at, child in enumerate(children(node)):
            if type(child) is Add:
                for new in _in_addends(child, lambda part: _scalings(part, count)):
                    yield with_child(node, at, new)


def _scalings(term: Term, count: Symbol) -> Iterator[Term]:
    for factor in (TWO, count):
        yield _times(term, factor)
        yield _over(term, factor)


def _factors(term: Term) -> tuple[Term, ...]:
    return term.factors if type(term) is Mul else (term,)


def _product(factors: Sequence[Term]) -> Term:
    return Mul(tuple(factors)) if len(factors) > 1 else factors[0] if factors else ONE


def _without(term: Term, factor: Term) -> Term | None:
    factors = list(_factors(term))
    if factor not in factors:
        return None
    factors.remove(factor)
    return _product(factors)


def _times(term: Term, factor: Term) -> Term:
    first, *rest = _factors(term)
    if type(first) is Div:
        if (below := _without(first.denominator, factor)) is None:
            return _product([replace(first, numerator=_times(first.numerator, factor)), *rest])
        if below != ONE:
            return _product([replace(first, denominator=below), *rest])
        return _product(rest if first.numerator == ONE else [first.numerator, *rest])
    if type(first) is Number:
        if type(factor) is Number:
            return _product([replace(first, value=first.value * factor.value), *rest])
        return _product([factor, *rest] if first == ONE else [first, factor, *rest])
    return _product([Pow(factor, TWO), *rest]) if first == factor else Mul((factor, first, *rest))


def _over(term: Term, factor: Term) -> Term:
    if (shorter := _without(term, factor)) is not None:
        return shorter
    first, *rest = _factors(term)
    if not isinstance(first, Div):
        return Mul((Div(ONE, factor), first, *rest))
    if (above := _without(first.numerator, factor)) is not None:
        return _product([replace(first, numerator=above), *rest])
    return _product([replace(first, denominator=_times(first.denominator, factor)), *rest])


def _powers(node: Term) -> Iterator[Term]:
    if type(node) is Pow and type(node.exponent) is Number:
        power = node.exponent.value
        for new in dict.fromkeys((power - 1, power + 1, power * 2, power / 2, Fraction(2))):
            if new == 1:
                yield node.base
            elif 1 < new != power and new.denominator == 1:
                yield Pow(node.base, Number(new))
        match node.base:
            case Function(name="E", arguments=(Symbol() as variable,)):
                yield Function("E", (Pow(variable, node.exponent),))
    elif isinstance(node, Symbol | Mean | Group | Entry) or is_moment(node):
        yield Pow(node, TWO)


def _numbers(node: Term, stock: Stock) -> Iterator[Term]:
    if isinstance(node, Number) and not node.places:
        near = [Number(value) for value in (node.value + 1, node.value - 1) if value >= 0]
        others: list[Term] = [*near, *stock.numbers, ONE, TWO, ZERO, stock.size]
        yield from (other for other in dict.fromkeys(others) if other != node)


def _symbols(node: Term, stock: Stock) -> Iterator[Term]:
    if isinstance(node, Symbol | Mean):
        alike = [other for other in stock.symbols if _in_lower_case(other) != _in_lower_case(node)]
        yield from sorted(alike, key=lambda other: _letter(other) != _letter(node))


def _in_lower_case(term: Term) -> Term:
    """Y for y is another spelling, not a slip."""
    return replace(term, name="y") if isinstance(term, Symbol) and term.name == "Y" else term


def _letter(term: Term) -> str:
    return next((node.name for node in walk(term) if isinstance(node, Symbol)), "")


def _reweighted(term: Term, stock: Stock) -> Iterator[Term]:
    """With one factor more, or one fewer."""
    if isinstance(term, Neg):
        yield from map(Neg, _reweighted(term.body, stock))
    elif isinstance(term, Sum):
        yield from _reweighted_sum(term, stock)
    else:
        factors = _factors(term)
        for weight in stock.weights:
            places = range(len(factors)) if Transpose in map(type, factors) else ()
            yield weight if term == ONE else Mul((*factors, weight))
            yield from (Mul((*factors[:at], weight, *factors[at:])) for at in places)
            if len(factors) > 1 and (shorter := _without(term, weight)):
                yield shorter


def _reweighted_terms(node: Term, stock: Stock) -> Iterator[Term]:
    for at, part in enumerate(node.terms if isinstance(node, Add) else ()):
        yield from (with_child(node, at, new) for new in _reweighted(part, stock))


def _reweighted_sum(node: Term, stock: Stock) -> Iterator[Term]:
    if isinstance(node, Sum) and not isinstance(node.body, Add):
        yield from (replace(node, body=body) for body in _reweighted(node.body, stock))


def _merged_sums(node: Term) -> Iterator[Term]:
    factors = _factors(node.body if type(node) is Sum else node)
    last = ungroup(factors[-1])
    if type(node) is Sum and type(last) is Sum and factors[1:]:  # Σx Σy reads as nested.
        yield replace(node, body=Mul((*factors[:-1], *_factors(last.body))))
    elif type(node) is Mul and type(last) is Sum:
        if type(first := ungroup(factors[-2])) is Sum:
            merged = replace(first, body=Mul((*_factors(first.body), *_factors(last.body))))
            yield _product([*factors[:-2], merged])
    elif type(node) is Pow and type(base := ungroup(node.base)) is Sum:
        yield replace(base, body=Pow(base.body, node.exponent))
    elif type(node) is Function and node.name in ("log", "ln"):
        inner = ungroup(node.arguments[0])
        if type(inner) is Sum and not inner.product:
            yield replace(inner, body=replace(node, arguments=(inner.body,)))


def _swaps(node: Term) -> Iterator[Term]:
    """Only of two transposes or inverses: a plain letter may be a number after all."""
    factors = _factors(node)
    for at, pair in enumerate(pairwise(factors)):
        if all(isinstance(part, Transpose) or is_inverse(part) for part in pair):
            yield Mul((*factors[:at], *reversed(pair), *factors[at + 2 :]))


def _inverses(node: Term) -> Iterator[Term]:
    if type(node) is Div:
        yield replace(node, numerator=node.denominator, denominator=node.numerator)
    elif type(node) is Pow and is_inverse(node):
        yield node.base
    elif type(node) is Group and any(type(part) is Transpose for part in walk(node)):
        yield Pow(node, Neg(ONE))


def _transposes(node: Term) -> Iterator[Term]:
    if isinstance(node, Transpose):
        yield node.body
    elif isinstance(node, Symbol | Group):
        yield Transpose(node)


def stock_of(terms: Sequence[Term], count: Symbol, whole_sums: bool, lost: Sequence[Term]) -> Stock:
    """The symbols and small whole numbers of the terms around a step."""
    nodes = list(dict.fromkeys(walk(*terms)))
    barred = {node.body for node in nodes if type(node) is Mean}
    found = [node for node in nodes if type(node) in (Symbol, Mean) and node not in barred]
    numbers = [node for node in nodes if type(node) is Number and node.value > Fraction(1)]
    powers = [node for node in nodes if type(node) is Pow and type(node.base) is Symbol]
    powers += [
        Pow(power.base, Number(2 * power.exponent.value))
        for power in powers
        if type(power.exponent) is Number
    ]
    weights = [*found[:8], *dict.fromkeys(powers[:6])]
    return Stock(count, found[:12], numbers[:4], weights, whole_sums, lost)
