"""What a term mentions, gathered once for the many views that hold it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec.structs import replace

from derivation.checker.reasoning.forms import INDEX, is_moment, variables
from derivation.terms import (
    BOLD,
    Call,
    Derivative,
    Function,
    Matrix,
    Mean,
    Sum,
    Symbol,
    Term,
    Transpose,
    symbols,
    walk,
)

if TYPE_CHECKING:
    from derivation.checker.reasoning.vocabulary import Vocabulary


class Profile:
    def __init__(self, term: Term, vocabulary: Vocabulary) -> None:
        nodes = walk(term)
        kinds = set(map(type, nodes))
        self.term, self.size = term, len(nodes)
        self.names: dict[str, dict[Term, None]] = {}  # By the key that a definition would have.
        self.stems: set[str] = set()  # Its quantities, with indices, bars and constants left out.
        self.has_grid = Matrix in kinds  # A matrix is written out.
        self.matrices = self.has_grid or Transpose in kinds
        self.moments = False
        self.variables = variables(term) if Derivative in kinds or Call in kinds else []
        self.measured: list[Symbol] = []  # What stands between bars, or under a determinant.
        self.sums: list[tuple[Term, set[str]]] = []  # Upper limits, and the columns summed.
        self.barred: set[str] = set()
        self.symbols: dict[Symbol, None] = {}
        for node in nodes:
            if type(node) is Symbol:
                if node not in self.symbols:
                    self._symbol(node, vocabulary)
                self.matrices |= node.look is BOLD
            elif type(node) is Function:
                self.moments |= is_moment(node)
                self.matrices |= node.name in ("norm", "tr", "det", "inner")
                if node.name in ("det", "abs"):
                    self.measured += (inside := symbols(node))
                    self.matrices |= any(s.family in ("\\Sigma", "\\Omega") for s in inside)
            elif type(node) is Call:
                self._name(vocabulary.key(node), node)
                self.stems.add(vocabulary.key(node))
            elif type(node) is Mean:
                self._name(vocabulary.key(node), node)
                self.barred.update(symbol.family for symbol in self._run_through(node.body, True))
            elif type(node) is Sum:
                inside = self._run_through(node.body, not node.index)
                summed = {symbol.family for symbol in inside if symbol.indices}
                self.sums += [(node.upper, summed)] if node.upper else []

    def _name(self, key: str, use: Term) -> None:
        self.names.setdefault(key, {})[use] = None

    def _symbol(self, symbol: Symbol, vocabulary: Vocabulary) -> None:
        self.symbols[symbol] = None
        self._name(vocabulary.key(symbol), symbol)
        stem = vocabulary.stem(symbol)
        if stem not in vocabulary.universal or stem in vocabulary.columns:
            self.stems.add(stem)
        if symbol.indices and stem == symbol.family:  # r_1 is an instance of r_i.
            self._name(f"{stem}_*", symbol)

    def _run_through(self, body: Term, is_implicit: bool) -> list[Symbol]:
        """The symbols of a body. Where no index is written, d stands for the d_i."""
        inside = symbols(body)
        for symbol in inside if is_implicit else ():
            if not symbol.indices:
                self._name(f"{symbol.family}_*", replace(symbol, subscripts=(INDEX,)))
        return inside


def count_in(profiles: list[Profile]) -> Symbol | None:
    """The letter up to which a mean runs, where the sums show it."""
    sums = [total for profile in profiles for total in profile.sums]
    barred = {family for profile in profiles for family in profile.barred}
    over_data = {upper for upper, summed in sums if not barred.isdisjoint(summed)}
    limits = over_data or {upper for upper, _ in sums}
    if len(limits) == 1 and isinstance(limit := next(iter(limits)), Symbol) and not limit.indices:
        return limit if over_data or limit.name in "nNmT" else None
    return None
