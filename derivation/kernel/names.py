"""Read a symbol: as an index, a constant or a variable, or through its definition."""

from abc import ABC, abstractmethod

from msgspec.structs import replace

from derivation.kernel import expr as ex
from derivation.kernel.context import Unsupported
from derivation.kernel.definitions import Circular, find, is_parameter
from derivation.kernel.expr import HALF, ONE, UNIT, Dim, Expr, Name
from derivation.kernel.scope import SQUARE, Indices, Key, Scope, key
from derivation.terms import nodes as t
from derivation.terms.nodes import Relation, Symbol, Term

ROW = "*"  # In a mean or in Σxy: the index that the data letters were written without.
IDENTITIES = ("I", r"\mathbb{I}")
SIZELESS = (*IDENTITIES, "1")  # Each use takes its size from its place.
_ROW_INDEX = Symbol("row")
_DATA_LETTERS = {*"defghoqrstuvwxyzUVWXYZ", r"\epsilon", r"\varepsilon"}
_MAX_DEFINITION_DEPTH = 25
_MAX_NODES = 60_000


class Names(ABC):
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.conditions: dict[Relation, Expr] = {}  # A term against 0, and the term's meaning.
        self.used: dict[Relation, None] = {}
        self.faithful = True  # False if a link between symbols was lost: do not refute.
        self.readings = dict.fromkeys(scope.context.readings)  # Choices made, in LaTeX.
        self.narrowed = False  # A condition excludes points at which the terms are defined.
        self.suspended: Relation | None = None
        self._expanding: list[Relation] = []
        self._held: dict[Key, Expr] = {}  # Parameters of the calls being expanded.
        self._cache: dict[object, Expr] = {}
        self._differentiating = False
        # Among matrices, terms that look alike may differ: each I takes a size of its own.
        found = scope.survey
        self._alike_are_equal = not (scope.context.shapes or "matrix" in found.features) or (
            "dot" not in found.features and all(s.name not in SIZELESS for s in found.symbols)
        )
        self._nodes = 0

    @abstractmethod
    def read(self, term: Term, bound: Indices) -> Expr: ...

    def _grow(self, nodes: int) -> None:
        self._nodes += nodes
        if self._nodes > _MAX_NODES:
            raise Unsupported("it is too large once written out")

    def abandon(self) -> None:
        """Go on after a premise could not be read. A counterexample might not satisfy it."""
        self.faithful = False
        self._expanding, self._held, self._cache = [], {}, {}

    def _locate(self, symbol: Symbol, bound: Indices) -> tuple[Name, tuple[Expr, ...]]:
        if not symbol.indices:
            return Name(symbol.family), ()
        name = self.scope.name(symbol, bound)
        indices: tuple[Expr, ...] = ()
        for index, label in zip(symbol.indices, name.slots, strict=True):
            if not label:
                indices += (self.read(index, bound),)
                if indices[-1].shape:
                    raise Unsupported("a subscript is not understood")
        return name, indices

    def _symbol(self, symbol: Symbol, bound: Indices) -> Expr:
        scope, family = self.scope, symbol.family
        if ROW in bound and self._lacks_row(symbol):
            return self._defined(symbol, bound, {ROW: bound[ROW]}) or self._in_row(symbol, bound)
        name, indices = self._locate(symbol, bound)
        if self._held and (held := self._held.get(key(name, indices))):
            return held
        if family in scope.context.defined and (value := self._by_definition(symbol, bound)):
            return value
        if not symbol.indices:
            if family == scope.count and scope.data:
                return ex.const(len(next(iter(scope.data.values()))))
            if family in scope.integers:
                return Expr("index", (), family)
            if family in (r"\pi", "e") and self._is_constant(symbol):
                return Expr("pi") if family == r"\pi" else ex.function("exp", ONE)
        if family in (r"\delta", "I") and len(indices) == len(name.slots) == 2:
            self.faithful = False  # It may be something else.
            self.readings[rf"{name.latex('ij')} = 1 \text{{ if }} i = j \text{{, else }} 0"] = None
            return ex.delta(*indices)
        if family == "1" or (symbol.name in IDENTITIES and scope.shape(symbol)):
            side = Dim("".join(str(index.data or "") for index in indices[:1]))
            if family == "1":
                return Expr("ones", shape=(side, UNIT))
            return Expr("identity", shape=(side, side))
        if scope.is_squared(symbol):
            return ex.power(self._square(symbol, bound), HALF)
        return scope.variable(symbol, name, indices)

    def _is_constant(self, symbol: Symbol) -> bool:
        """Whether e or π is the number, and not a residual or a probability."""
        found, family = self.scope.survey, symbol.family
        varies = symbol in found.varied or family in found.indexed or family in self.scope.random
        named = symbol in self.scope.context.constant
        return not varies and not named and self.scope.shape(symbol) is None

    def _by_definition(self, symbol: Symbol, bound: Indices) -> Expr | None:
        if value := self._defined(symbol, bound):
            return value
        stripped = Symbol(symbol.name, accents=symbol.accents, mark=symbol.mark)
        for definition in self.scope.context.defined[symbol.family]:
            name = definition.left
            if isinstance(name, t.Call) and name.function == symbol and not name.primes:
                if all(map(is_parameter, name.arguments)):
                    return self._expand(definition, {})
            elif name == stripped and self.scope.context.shapes and not self.scope.shape(symbol):
                whole = self._expand(definition, {})
                located, indices = self._locate(symbol, bound)
                if whole.shape and not any(located.slots):
                    if all(index.op != "const" for index in indices):
                        return entry_of(whole, list(indices))
                    self.faithful = False
        return None

    def _lacks_row(self, symbol: Symbol) -> bool:
        numbered = all(isinstance(index, t.Number) for index in symbol.indices)
        data = self.scope.data
        return numbered and (symbol.name in _DATA_LETTERS or self.scope.column(symbol) in data)

    def _in_row(self, symbol: Symbol, bound: Indices) -> Expr:
        """The symbol with the row index put where its family has it elsewhere."""
        indices, place = symbol.indices, 0
        for other in self.scope.survey.symbols if indices else ():
            if other.family == symbol.family and other.indices[:-1] == indices:
                place = len(indices)
        placed = (*indices[:place], _ROW_INDEX, *indices[place:])
        inner = {letter: value for letter, value in bound.items() if letter != ROW}
        symbol = Symbol(symbol.name, placed, symbol.accents, mark=symbol.mark, look=symbol.look)
        return self._symbol(symbol, inner | {"row": bound[ROW]})

    def _square(self, symbol: Symbol, bound: Indices) -> Expr:
        name, indices = self._locate(symbol, bound)
        name = replace(name, squared=True)
        return (
            self._held.get(key(name, indices))
            or self._defined(t.Pow(symbol, SQUARE), bound)
            or self.scope.variable(symbol, name, indices)
        )

    def _find(self, use: Term, bound: Indices) -> tuple[Relation, Indices] | None:
        if not self.scope.reached:
            return None
        found = find(use, self.scope, bound, lambda index: self.read(index, bound))
        return None if found and found[0] is self.suspended else found

    def _defined(self, use: Term, bound: Indices, extra: Indices | None = None) -> Expr | None:
        found = self._find(use, bound)
        return found and self._expand(found[0], found[1] | (extra or {}))

    def _expand(self, definition: Relation, letters: Indices) -> Expr:
        cache_key = id(definition), tuple(letters), key(Name(""), letters.values())
        if cache_key not in self._cache:
            if definition in self._expanding:
                raise Circular(self._expanding[self._expanding.index(definition) :])
            if len(self._expanding) > _MAX_DEFINITION_DEPTH:
                raise Unsupported("its definitions are nested too deeply")
            self.used[definition] = None
            self._expanding.append(definition)
            self._cache[cache_key] = self.read(definition.right, letters)
            self._expanding.pop()
        return self._cache[cache_key]


def entry_of(matrix: Expr, indices: list[Expr]) -> Expr:
    sides = [dim.name != "1" for dim in ex.shape_of(matrix)]
    if sum(sides) != len(indices):
        raise Unsupported("the subscripts do not name one entry")
    given = iter(indices)
    return Expr("entry", (matrix, *(next(given) if side else ONE for side in sides)))
