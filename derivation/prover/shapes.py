"""Guess which letters are matrices and which are vectors, from how a formula uses them."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, combinations, islice
from typing import NamedTuple

from derivation.kernel.context import SCALAR, Context, head
from derivation.kernel.names import IDENTITIES
from derivation.kernel.scope import reach
from derivation.kernel.survey import INDEX_LETTERS
from derivation.terms import nodes as t
from derivation.terms import symbols
from derivation.terms.nodes import Symbol, Term
from derivation.terms.tree import children, neighbours, ungroup, walk

Shapes = Mapping[Symbol, tuple[str, str]]
MATRIX, VECTOR = ("?", "?"), ("?", "1")
_CUES = {"matrix", "tr", "det", "norm", "inner"}
_CAPITALS = {rf"\{name}" for name in ("Phi", "Sigma", "Omega", "Lambda", "Psi", "Gamma", "Theta")}
_USUALLY_VECTORS = {*"bdefghqrtuvwxyzY", r"\beta", r"\theta", r"\epsilon", r"\varepsilon", r"\mu"}
_SELDOM_VECTORS = set("AHMPQ")
_USUALLY_MATRICES = {*"BUVWX", *_SELDOM_VECTORS, *_CAPITALS}
_NEVER_VECTORS = {*"nNijk", r"\sigma", r"\pi", r"\lambda", r"\eta"}
_USUALLY_NUMBERS = set("NJE")
_UNTELLING = {Symbol, t.Number, t.Add, t.Mul, t.Neg, t.Group}
_GUESSES = 149


def suggests_matrices(terms: list[Term], context: Context) -> bool:
    found = reach(terms, context)[0]
    declared = (dims for symbol, dims in context.shapes.items() if symbol in found.symbols)
    if found.features & _CUES or any(dims != SCALAR for dims in declared):
        return True
    plain = [symbol for symbol in found.symbols if _is_capital(symbol) and not symbol.indices]
    return bool(plain) and (context.matrices or (Symbol("I") in plain and len(plain) > 1))


def may_not_commute(terms: list[Term]) -> bool:
    """Whether plain capitals multiply each other, or are inverted, as matrices would be."""
    for node in walk(*terms):
        if isinstance(node, t.Div) and _capitals(node.denominator):
            return False
        if isinstance(node, t.Sum | t.Mean | t.Function | t.Derivative):
            return False
    return len({symbol for term in terms for symbol in _capitals(term)} | {*exchanged(terms)}) > 1


def exchanged(terms: list[Term]) -> Shapes:
    """A capital and a usual vector that multiply in both orders, as in A x = x A."""
    pairs = set(neighbours(*terms))
    return {
        letter: MATRIX
        for capital, vector in pairs
        if (vector, capital) in pairs and isinstance(capital, Symbol) and isinstance(vector, Symbol)
        if _capitals(capital) and vector.name in _USUALLY_VECTORS and not vector.indices
        for letter in (capital, vector)
    }


def _capitals(term: Term) -> list[Symbol]:
    return [s for s in walk(term) if isinstance(s, Symbol) and _is_capital(s) and not s.indices]


def _is_capital(symbol: Symbol) -> bool:
    latin = len(symbol.name) == 1 and symbol.name.isupper() and symbol.name not in _USUALLY_NUMBERS
    return latin or symbol.name in _CAPITALS or symbol.name == r"\mathbb{I}"


class Guess(NamedTuple):
    shapes: Shapes
    doubtful: list[Symbol]  # Given a smaller shape than their place suggests.


def guesses(terms: list[Term], context: Context) -> Iterator[Guess]:
    """Shapes for every letter, the likeliest first. What the context declares is kept."""
    found, definitions = reach(terms, context)
    everything = [*terms, *(definition.right for definition in definitions)]
    nodes = [node for node in walk(*everything) if type(node) not in _UNTELLING]
    marked, numbers = set(_marked(nodes)), set(_numbers(nodes))
    defined = {definition.left for definition in definitions}
    random = {argument for moment in found.moments for argument in moment.arguments}
    # Where a law gives the shape of y_i, it gives that of y_j.
    declared = {_outline(symbol) for symbol in context.shapes}
    options: dict[Symbol, list[tuple[str, str]]] = {}
    for symbol in found.symbols:
        if symbol in defined or (outline := _outline(symbol)) in declared or symbol.name == "1":
            continue
        is_marked = symbol in marked or symbol.bold
        entry = any(not isinstance(i, Symbol) or i.family in INDEX_LETTERS for i in symbol.indices)
        if symbol.name in IDENTITIES:
            choices = [MATRIX]
        elif _is_capital(symbol) and not (entry and len(symbol.indices) > 1):
            choices = (
                [VECTOR, MATRIX] if symbol.name == "Y" or symbol in random else [MATRIX, VECTOR]
            )
            unmarked_entry = entry and not is_marked and symbol.name in "XYZ"
            if not is_marked:
                choices = (
                    [SCALAR, *choices]
                    if symbol in numbers or unmarked_entry
                    else [*choices, SCALAR]
                )
        elif is_marked:
            choices = [VECTOR] + [MATRIX] * (symbol.name in _USUALLY_NUMBERS)
        elif symbol in numbers or symbol.name in _NEVER_VECTORS or symbol.family in found.limits:
            choices = [SCALAR]
        elif symbol.name in _USUALLY_VECTORS and not (entry and not symbol.superscripts):
            choices = [VECTOR, SCALAR]
        else:
            choices = [SCALAR, VECTOR]
        options.setdefault(outline, choices)
    likeliest = {**context.shapes, **{symbol: choices[0] for symbol, choices in options.items()}}
    # Nobody transposes numbers, or takes their trace: that would make a false step true.
    measured = [_open_letters(node, options, context) for node in nodes if _measures(node)]

    def is_apt(guess: Shapes) -> bool:
        return all(any(guess[s] != SCALAR for s in letters) for letters in measured if letters)

    if is_apt(likeliest):
        yield Guess(likeliest, [])
    changes = [(symbol, other) for symbol, choices in options.items() for other in choices[1:]]
    unlikely = _unlikely(everything)
    changes.sort(key=lambda change: (_is_capital(change[0]), change[1] == SCALAR))
    for changed in islice(chain(*(combinations(changes, k) for k in (1, 2, 3))), _GUESSES):
        doubtful = [symbol for symbol, shape in changed if symbol in unlikely.get(shape, ())]
        if is_apt(guess := likeliest | dict(changed)):
            yield Guess(guess, doubtful)


def _measures(node: Term) -> bool:
    """Whether only a vector or a matrix is ever its operand."""
    is_function = type(node) is t.Function and node.name in _CUES
    return type(node) is t.Transpose or type(node) is t.Entry or is_function


def _open_letters(
    node: Term, options: Mapping[Symbol, list[tuple[str, str]]], context: Context
) -> list[Symbol]:
    """The letters below a node, if one of them has yet to be made a vector or a matrix."""
    found = reach([node], context)[0]
    letters = list(dict.fromkeys(map(_outline, found.symbols)))
    is_settled = any(context.shapes.get(s, SCALAR) != SCALAR or s.name == "1" for s in letters)
    if is_settled or t.Matrix in map(type, walk(node)):
        return []
    return [s for s in letters if options.get(s, [SCALAR]) != [SCALAR]]


def _unlikely(terms: list[Term]) -> dict[tuple[str, str], set[Symbol]]:
    """The letters whose places speak against a smaller shape, in which they would commute."""
    as_numbers = _right_factors(terms)
    as_vectors = _inverted(terms) | {s for s in symbols(*terms) if s.name in _SELDOM_VECTORS}
    for left, right in neighbours(*terms):
        if type(left) is Symbol and type(right) is Symbol and _capitals(left) and _capitals(right):
            as_numbers |= {left, right}
        elif type(left) is Symbol and _is_usual_matrix(left):
            as_numbers |= {left} if type(right) in (Symbol, t.Group, t.Transpose) else set()
            as_vectors |= {left} if type(right) is Symbol else set()
    return {SCALAR: as_numbers, VECTOR: as_vectors}


def _inverted(terms: list[Term]) -> set[Symbol]:
    """Capitals inside an inverse. As vectors they would make it a number, which commutes."""
    powers = (node for node in walk(*terms) if type(node) is t.Pow)
    inverses = (power for power in powers if type(ungroup(power.exponent)) is t.Neg)
    return {symbol for inverse in inverses for symbol in _capitals(inverse.base)}


def _right_factors(terms: list[Term]) -> set[Symbol]:
    """Letters that follow a transpose or a matrix, and are never added."""
    added = set(map(ungroup, terms))
    for node in walk(*terms):
        if type(node) is Symbol and node.bold:
            return set()  # This author marks the vectors.
        if type(node) is t.Add:
            added.update(part.body if type(part) is t.Neg else part for part in node.terms)
    after = {b for a, b in neighbours(*terms) if type(a) is t.Transpose or _is_usual_matrix(a)}
    after -= added
    after.update(*(symbols(b) for b in list(after) if type(b) is t.Group and _are_letters(b.body)))
    return {part for part in after if type(part) is Symbol and not part.indices}


def _is_usual_matrix(factor: Term) -> bool:
    return type(factor) is Symbol and factor.name in _USUALLY_MATRICES and not factor.indices


def _are_letters(term: Term) -> bool:
    """Whether it only adds and subtracts letters."""
    return {Symbol, t.Add, t.Neg}.issuperset(map(type, walk(term)))


def _outline(symbol: Symbol) -> Symbol:
    """x_j as x_i, so that both get one shape."""
    if not symbol.indices:
        return symbol
    indices = tuple(
        Symbol("i") if type(i) is t.Add or (type(i) is Symbol and i.family in INDEX_LETTERS) else i
        for i in symbol.indices
    )
    return Symbol(symbol.name, indices, symbol.accents, mark=symbol.mark, look=symbol.look)


def _marked(nodes: Iterable[Term]) -> Iterator[Symbol]:
    """Letters that are transposed, measured, or under a gradient sign."""
    for node in nodes:
        if _measures(node):
            parts = list(children(node))
            for part in parts:
                if type(part) is Symbol:
                    yield part
                elif type(part) in (t.Group, t.Add, t.Neg):
                    parts += children(part)
        elif type(node) is t.Derivative and node.style == "nabla":
            yield from filter(None, map(head, node.variables))


def _numbers(nodes: Iterable[Term]) -> Iterator[Symbol]:
    """Letters that are divided by, squared, or under a root or a logarithm."""
    for node in nodes:
        parts: Iterable[Term] = ()
        if type(node) is t.Div:
            below = ungroup(node.denominator)
            parts = below.factors if type(below) is t.Mul else (below,)
            parts = () if any(type(part) is t.Transpose for part in parts) else parts
        elif type(node) is t.Function and node.name in ("sqrt", "ln", "log", "exp"):
            parts = node.arguments
        elif type(node) is t.Pow and type(node.base) is Symbol:
            parts = (node.exponent,) if _is_capital(node.base) else (node.base, node.exponent)
        yield from (part for part in map(ungroup, parts) if type(part) is Symbol)
