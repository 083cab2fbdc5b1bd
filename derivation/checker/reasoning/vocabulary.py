"""The symbols of one document: which letters are indices, and which spellings name one thing."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import TypeAlias

from msgspec.structs import replace

from derivation.checker.reasoning.balance import uses_in
from derivation.checker.reasoning.counts import COUNT, Counts
from derivation.checker.reasoning.forms import (
    INDEX,
    NOISE,
    ONE,
    RESPONSES,
    TWO,
    ZERO,
    named_symbol,
    transform,
)
from derivation.checker.reasoning.profile import Profile
from derivation.terms import (
    Add,
    Call,
    Dots,
    Mean,
    Number,
    Pow,
    Sum,
    Symbol,
    Term,
    map_children,
    symbols,
    ungroup,
    walk,
)

UNIVERSAL = frozenset({"\\pi", "e", "I", "1"})
_PLAIN_SUBSCRIPTS = {(), (INDEX,), (ZERO,), (ONE,)}
_METHODS = frozenset({"ml", "mle", "ols", "ls", "wls", "gls", "map", "ridge"})


# One use of a symbol: its key, its quantity, and its cofactors unless it may have no effect.
Exposure: TypeAlias = tuple[str, str, frozenset[str] | None]


class Vocabulary:
    def __init__(self, terms: Sequence[Term], paragraphs: Sequence[str]) -> None:
        nodes = walk(*terms)
        sums = [node for node in nodes if type(node) is Sum]
        self.uses = Counter(node for node in nodes if type(node) is Symbol)
        self.indices = {"i", "j"} | {node.index.name for node in sums if node.index}
        self.counts = Counts(terms, paragraphs, sums, self.indices, self.uses)
        self.universal = UNIVERSAL | self.counts.names | self.indices
        self._keys: dict[Term, str] = {}
        self._stems: dict[Symbol, str] = {}
        self.columns = {symbol.family for symbol in self.uses if self.is_indexed(symbol)}
        self.columns |= {
            symbol.family for node in nodes if type(node) is Mean for symbol in symbols(node.body)
        }
        self.squared = {node.base for node in nodes if type(node) is Pow and node.exponent == TWO}
        self._sums = sums
        self._limits: dict[Symbol, dict[Term, Term]] = {}
        summed = {node.index for node in sums if node.upper}
        self.tables = {
            symbol.family: symbol
            for symbol in reversed(self.uses)
            if len(symbol.indices) == len(set(symbol.indices) & summed) == 2
        }
        # Where x_i is X_i less its mean, the two are not spellings of one letter.
        self._apart = {
            name.name
            for name, value in pairwise(terms)
            if type(name) is Symbol and name.name.islower() and name.indices
            if Mean(Symbol(name.name.upper())) in walk(value)
        }
        self._profiles: dict[Term, Profile] = {}
        self._exposures: dict[Term, list[Exposure]] = {}
        # By identity, for equal terms may differ in what is bold. Keeping a term keeps its id.
        self._respellings: tuple[dict[int, tuple[Term, Term]], ...] = {}, {}

    def is_running(self, index: Term) -> bool:
        if type(index) is Symbol:
            return index.name in self.indices
        return any(symbol.name in self.indices for symbol in symbols(index))

    def is_indexed(self, symbol: Symbol) -> bool:
        return any(map(self.is_running, symbol.indices))

    def key(self, name: Term) -> str:
        """What all uses of one definition share: e_i and e_j, s and s^2, J and J(a, b)."""
        if type(name) is Symbol and not name.indices:
            return name.family
        return self._keys.get(name) or self._keys.setdefault(name, self._key(name))

    def _key(self, name: Term) -> str:
        if type(name) is Mean:
            return "mean " + " ".join(map(self.key, symbols(name.body)))
        if type(name) is Call:
            return self.key(name.function)
        symbol = named_symbol(name)
        assert symbol is not None
        labels = ("*" if self.is_running(index) else _label(index) for index in symbol.indices)
        return f"{symbol.family}_{','.join(labels)}" if symbol.indices else symbol.family

    def stem(self, symbol: Symbol) -> str:
        if symbol.name in ("I", "1"):
            return symbol.name
        if not symbol.indices:
            return symbol.family
        return self._stems.get(symbol) or self._stems.setdefault(symbol, self._stem(symbol))

    def _stem(self, symbol: Symbol) -> str:
        if symbol.family in self.columns and all(
            isinstance(index, Number) or self.is_running(index) or index in self.counts.letters
            for index in symbol.indices
        ):
            return symbol.family
        return self.key(symbol)

    def limits(self, entry: Symbol, nearby: Sequence[Sum]) -> dict[Term, Term]:
        """Where each index of a table ends. A sum over that table says it best."""
        if entry not in self._limits:
            self._limits[entry] = _ends(self._sums) | _ends(self._sums, entry)
        return self._limits[entry] | _ends(nearby, entry)

    def each(self, symbol: Symbol) -> Symbol:
        """What is said of y_1, ..., y_n is said of y_i."""
        if len(symbol.subscripts) == 1 and self.stem(symbol) == symbol.family:
            return replace(symbol, subscripts=(INDEX,))
        return symbol

    def profile(self, term: Term) -> Profile:
        found = self._profiles.get(term)
        if found is None:
            found = self._profiles[term] = Profile(term, self)
        return found

    def exposures(self, term: Term) -> list[Exposure]:
        found = self._exposures.get(term)
        if found is None:
            found = self._exposures[term] = self._exposed(term)
        return found

    def _exposed(self, term: Term) -> list[Exposure]:
        """Successive sides share most of their terms."""
        if type(term) is Add and Dots not in map(type, term.terms):
            return [use for part in term.terms for use in self.exposures(part)]
        return [
            (self.key(s), s.family if s.family in self.columns else self.stem(s), others)
            for s, others in uses_in(term)
        ]

    def is_parameter(self, symbol: Symbol) -> bool:
        """Whether a hat on this symbol would mean an estimate, not a fitted value or residual."""
        return symbol.name not in RESPONSES | NOISE and not any(
            type(index) is Symbol and index.name == "i" for index in symbol.indices
        )

    def unhatted(self, symbol: Symbol) -> Symbol:
        """The parameter that an estimate, perhaps labelled with its method, is an estimate of."""
        if not (symbol.accents or symbol.mark) or "bar" in symbol.accents or "'" in symbol.mark:
            return symbol
        if not self.is_parameter(symbol):
            return symbol
        own = symbol.subscripts
        for start in range(len(own)):  # LS is read as two subscripts.
            if "".join(map(_label, own[start:])).lower() in _METHODS:
                own = own[:start]
        return Symbol(symbol.name, own, (), symbol.superscripts, "", symbol.look)

    def respelled(self, term: Term, hats: bool) -> Term:
        """One spelling for n and N, Y_i and y_i, and with `hats` an estimate and its aim."""
        if type(term) is Number:
            return term
        known = self._respellings[hats]
        if (found := known.get(id(term))) is None:
            found = known[id(term)] = term, self._respelled(term, hats)
        return found[1]

    def _respelled(self, term: Term, hats: bool) -> Term:
        if type(term) is not Symbol:
            term = map_children(term, partial(self.respelled, hats=hats))
            if hats and type(term) is Call and (term.function.accents or term.function.mark):
                return replace(term, function=self.unhatted(term.function))
            return term
        if term.superscripts or term.subscripts not in _PLAIN_SUBSCRIPTS:
            indices = tuple(self.respelled(ungroup(index), False) for index in term.indices)
            if indices != term.subscripts:
                term = replace(term, subscripts=indices, superscripts=())
        elif term.name in self.counts.names and not (term.accents or term.indices):
            return COUNT if term in self.counts.spellings else term
        is_capital = len(term.name) == 1 and term.name.isupper() and not term.bold
        if is_capital and term.family in self.columns:
            lower = term.name.lower()
            term = replace(term, name=lower) if lower in self.columns - self._apart else term
        return self.unhatted(term) if hats else term

    def lifted(self, term: Term) -> Term | None:
        """y = a + b x as a statement about each y_i, if it is not one about matrices."""
        nodes = walk(term)
        if self.profile(term).matrices or any(isinstance(node, Sum | Dots) for node in nodes):
            return None
        if any(
            self.is_indexed(symbol)
            or (symbol.name.isupper() and not symbol.indices and symbol.family not in self.columns)
            for symbol in symbols(term)
            if symbol.name not in RESPONSES
        ):
            return None

        def lift(node: Term) -> Term:
            if isinstance(node, Symbol) and not node.indices:
                if node.family in self.columns or node.name in RESPONSES | {"x"} | NOISE - {"e"}:
                    return replace(node, subscripts=(INDEX,))
            elif isinstance(node, Mean) and isinstance(node.body, Symbol):
                subscripts = tuple(index for index in node.body.subscripts if index != INDEX)
                return Mean(replace(node.body, subscripts=subscripts))
            return node

        return transform(term, lift)


def _label(index: Term) -> str:
    if type(index) is Symbol:
        return index.family
    parts = (
        node.family if type(node) is Symbol else str(node.value)
        for node in walk(index)
        if isinstance(node, Symbol | Number)
    )
    return "".join(parts)


def _ends(sums: Sequence[Sum], over: Symbol | None = None) -> dict[Term, Term]:
    chosen = (node for node in sums if over is None or over in symbols(node.body))
    return {node.index: node.upper for node in chosen if node.index and node.upper}
