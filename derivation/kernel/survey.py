"""Which letters of a formula are indices, counts and data, judging by how it uses them."""

from msgspec import Struct, field
from msgspec.structs import astuple

from derivation.terms import Add, Div, Group, Mul, Neg, Pow
from derivation.terms.nodes import (
    Call,
    Derivative,
    Dots,
    Entry,
    Function,
    Matrix,
    Mean,
    Number,
    Sum,
    Symbol,
    Term,
    Transpose,
)
from derivation.terms.tree import children, symbols, walk

INDEX_LETTERS = frozenset("ijklt") | {f"{letter}^{{'}}" for letter in "ijk"}
MOMENTS = frozenset({"E", "Var", "Cov", "SD", "Corr"})

_ARITHMETIC = frozenset({Number, Add, Neg, Mul, Div, Pow, Group})
_REMEMBERED = 4_000
_surveyed: dict[int, tuple[Term, "Survey"]] = {}


class Survey(Struct):
    """Ordered sets are dicts, so that nothing depends on the hash seed."""

    symbols: dict[Symbol, None] = field(default_factory=dict)
    families: dict[str, None] = field(default_factory=dict)
    indexed: set[str] = field(default_factory=set)  # Families with an index or a bar.
    bound: set[str] = field(default_factory=set)  # Letters that some sum runs over.
    loose: set[str] = field(default_factory=set)  # Indices that no sum binds.
    limits: set[str] = field(default_factory=set)
    ranges: set[tuple[Term | None, Term]] = field(default_factory=set)
    varied: set[Term] = field(default_factory=set)  # What derivatives are taken by.
    averaged: set[Term] = field(default_factory=set)  # What stands under a bar.
    moments: dict[Function, None] = field(default_factory=dict)
    features: set[str] = field(default_factory=set)  # Function names; matrix, call, dot, dots, sum.

    def include(self, other: "Survey") -> None:
        for mine, theirs in zip(astuple(self), astuple(other), strict=True):
            if theirs:
                mine.update(theirs)

    def note(self, term: Term, bound: frozenset[str]) -> None:
        if type(term) is Symbol:
            self._symbol(term, bound)
        elif type(term) is Sum:
            self._sum(term, bound)
        else:
            if type(term) not in _ARITHMETIC:
                self._operator(term, bound)
            elif type(term) is Mul and term.sign == r"\cdot":
                self.features.add("dot")
            inner = bound | {"i"} if type(term) is Mean else bound
            for child in children(term):
                self.note(child, inner)

    def _operator(self, term: Term, bound: frozenset[str]) -> None:
        match term:
            case Mean():
                self.indexed.update(symbol.family for symbol in symbols(term.body))
                self.averaged.add(term.body)
                self.features.add("sum")
            case Function():
                self.features.add(term.name)
                if term.name in MOMENTS:
                    self.moments[term] = None
            case Call():
                self.families[term.function.family] = None
                self.features.add("call")
            case Derivative():
                self.varied.update(term.variables)
            case Entry():
                self._indices(term.indices, bound)
                self.features.add("matrix")
            case Transpose() | Matrix():
                self.features.add("matrix")
            case Dots():
                self.features.add("dots")

    def _symbol(self, symbol: Symbol, bound: frozenset[str]) -> None:
        family = symbol.family
        if symbol.indices:
            if self._indices(symbol.indices, bound):
                self.indexed.add(family)
        elif family in bound:
            return
        if symbol.bold or family == "1":
            self.features.add("matrix")
        self.symbols[symbol] = self.families[family] = None

    def _indices(self, indices: tuple[Term, ...], bound: frozenset[str]) -> bool:
        found = False
        for index in indices:
            for letter in [index] if type(index) is Symbol else symbols(index):
                name = letter.family
                if name in bound:
                    found = True
                elif name in INDEX_LETTERS or letter is not index:
                    found = True
                    (self.limits if name in ("n", "N") else self.loose).add(name)
        return found

    def _sum(self, term: Sum, bound: frozenset[str]) -> None:
        index = summation_index(term, bound)
        self.bound.add(index)
        self.features.add("sum")
        if term.upper is not None:
            self.ranges.add((term.lower, term.upper))
        for limit in filter(None, (term.lower, term.upper, term.excluded)):
            self.note(limit, bound)
            for letter in symbols(limit):
                if not letter.indices and letter.family not in bound:
                    is_count = limit is term.upper and letter.family not in ("i", "j")
                    (self.limits if is_count else self.loose).add(letter.family)
        self.note(term.body, bound | {index})


def survey(term: Term) -> Survey:
    """The result is shared: include it in another Survey, and do not change it."""
    # By identity, for equal terms may differ in what is bold. Keeping a term keeps its id.
    if (known := _surveyed.get(id(term))) is None:
        if len(_surveyed) > _REMEMBERED:
            _surveyed.clear()
        found = Survey()
        found.note(term, frozenset())
        known = _surveyed[id(term)] = term, found
    return known[1]


def summation_index(term: Sum, bound: frozenset[str]) -> str:
    """The index of a sum. A bare one takes the first index of its body that dangles, or i."""
    if term.index is not None:
        return term.index.family
    inside = walk(term.body)
    taken = bound | {node.index.family for node in inside if isinstance(node, Sum) and node.index}
    used = {
        letter.family
        for node in inside
        if isinstance(node, Symbol | Entry) and node.indices
        for letter in symbols(*node.indices)
    } & INDEX_LETTERS
    return min(used - taken or used - bound or {"i"})
