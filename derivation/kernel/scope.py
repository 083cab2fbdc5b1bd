"""Turn symbols into variables: indices, labels, data, shapes and the count n."""

import re
from collections.abc import Iterable
from fractions import Fraction
from typing import TypeAlias

from flint import fmpq
from msgspec.structs import replace

from derivation.kernel import expr as ex
from derivation.kernel.context import SCALAR, Context, Unsupported, families
from derivation.kernel.expr import Dim, Expr, Name, Shape
from derivation.kernel.survey import INDEX_LETTERS, Survey, survey
from derivation.terms import whole
from derivation.terms.nodes import Number, Pow, Relation, Symbol, Term
from derivation.terms.tree import symbols

Indices: TypeAlias = dict[str, Expr]  # What each bound letter stands for.
Key: TypeAlias = tuple[Name, tuple[object, ...]]  # A variable with particular indices.
_REMEMBERED = 256
_reached: dict[tuple[int, ...], tuple[object, tuple[Survey, list[Relation]]]] = {}
_COUNT = Symbol("n")
SQUARE = whole(2)
_SIDE = re.compile(r"\(?([A-Za-z]|\?\d+) *([+-] *\d+)?\)?")  # p, or p + 1.


def reach(terms: Iterable[Term], context: Context) -> tuple[Survey, list[Relation]]:
    """Survey the terms together with the definitions that they lead to. The result is shared."""
    terms = tuple(terms)
    identity = id(context.definitions), *map(id, terms)
    if (known := _reached.get(identity)) is None:
        if len(_reached) > _REMEMBERED:
            _reached.clear()
        known = _reached[identity] = (terms, context.definitions), _reach(terms, context)
    return known[1]


def _reach(terms: Iterable[Term], context: Context) -> tuple[Survey, list[Relation]]:
    found = Survey()
    for term in terms:
        found.include(survey(term))
    reached: list[Relation] = []
    if context.definitions:
        pending = list(dict.fromkeys([*found.families, *sorted(found.limits), "n"]))
        for family in pending:
            for definition in context.defined.get(family, ()):
                reached.append(definition)
                part = survey(definition.right)
                found.include(part)
                pending += [name for name in part.families if name not in pending]
    return found, reached


def exact(value: Fraction) -> fmpq:
    return fmpq(value.numerator, value.denominator)


def key(name: Name, indices: Iterable[Expr]) -> Key:
    return name, tuple(index.data if index.op in ("const", "index") else index for index in indices)


class Scope:
    """The variables of one problem."""

    def __init__(self, terms: Iterable[Term], context: Context) -> None:
        self.context = context
        self.survey, self.reached = reach(terms, context)
        self.count = self._fixed_count()
        self.count_symbol = _COUNT if self.count == "n" else Symbol(self.count)
        self.counts = (self.survey.limits | {self.count}) - self.survey.bound.difference("nN")
        if self.count != "n" and "n" in self.survey.bound:
            self.counts.discard("n")
        sides: set[str] = set()
        for symbol in self.survey.symbols if context.shapes else ():
            sides.update(context.shapes.get(symbol, ()))
            if symbol.name in ("I", "1"):
                sides.update(letter.family for letter in symbols(*symbol.indices))
        self.counts |= {match[1] for side in sides if (match := _SIDE.fullmatch(side))}
        self.integers = self.counts | self.survey.loose | self.survey.limits
        self.index_letters = (INDEX_LETTERS | self.survey.bound) - self.counts
        self._positive: set[tuple[str, tuple[str, ...]]] = set()  # A family and its slots.
        self.positive_members: list[Symbol] = []  # Such as β_1 or h_ii, which speak for no other.
        for symbol in context.positive:
            if symbol.family in self.survey.families:
                self._note_positive(symbol)
        self.positive_members.sort(key=repr)
        self.independent = families(context.independent)
        self.uncorrelated = families(context.uncorrelated) | self.independent
        self.random = families(context.random) | self.uncorrelated
        self.symmetric = families(context.symmetric)
        for letter in {family.lower() for family in self.symmetric}:  # The a_ij of A.
            if {len(s.indices) for s in self.survey.symbols if s.family == letter} == {2}:
                self.symmetric.add(letter)
        self.data = {self.column(symbol): values for symbol, values in context.data.items()}
        self.ranged: set[str] = set()  # Families used at an index that is not a number.
        self.variables: dict[Name, Shape | None] = {}
        self._declared = {
            self.pattern(symbol): dims
            for symbol, dims in context.shapes.items()
            if symbol.family in self.survey.families
        }
        self._shapes: dict[Key, Shape] = {}
        self._extents: dict[str, Expr] = {}
        self._unnamed: dict[Dim, str] = {}

    def _note_positive(self, symbol: Symbol) -> None:
        name = self.pattern(symbol)[0]
        indices = [i for i, label in zip(symbol.indices, name.slots, strict=True) if not label]
        letters = {i.family for i in indices if isinstance(i, Symbol)} & self.index_letters
        if len(letters) == len(indices):
            self._positive.add((name.family, name.slots))
        else:
            self.positive_members.append(symbol)

    def is_positive(self, name: Name) -> bool:
        """What is said of x is said of every x_i, but what is said of S is not said of S_xy."""
        if not self._positive:
            return False
        whole = not any(name.slots) and (name.family, ()) in self._positive
        return whole or (name.family, name.slots) in self._positive

    def _fixed_count(self) -> str:
        """A random N is a variable like any other, unless something runs up to it."""
        context, found = self.context, self.survey
        count = context.count.family if context.count else self._likely_count()
        if not found.moments:
            return count
        random = {s.family for s in context.random if s in found.symbols and not s.indices}
        if count in random and "sum" not in found.features:
            count = "n"
        if clash := random & (found.limits | {count}):
            raise Unsupported(f"{min(clash)} is random, and cannot also count terms")
        return count

    def _likely_count(self) -> str:
        limits, used = self.survey.limits, self.survey.families
        if "n" in limits or ("n" in used and "N" not in limits):
            return "n"
        usual = [name for name in "NmTM" if name in limits] + ["N"] * ("N" in used)
        return next(iter(usual + sorted(limits - set("pkd"))), "n")

    def pattern(self, symbol: Symbol) -> Key:
        """What x_i and x_j share, but not x_1 or x."""
        if not symbol.indices:
            return Name(symbol.family), ()
        name = self.name(symbol, {}, self.index_letters)
        return name, tuple([i if type(i) is Number else None for i in symbol.indices])

    def column(self, symbol: Symbol) -> Key:
        """The key of a column of data, without the index that runs down it."""
        kept = [i for i in symbol.indices if not (isinstance(i, Symbol) and i.name in "ij")]
        name = self.name(replace(symbol, superscripts=(), subscripts=tuple(kept)), {})
        numbers = tuple(exact(index.value) for index in kept if isinstance(index, Number))
        return replace(name, slots=("", *name.slots)), numbers

    def name(self, symbol: Symbol, bound: Indices, letters: Iterable[str] = ()) -> Name:
        slots = [
            ""
            if type(index) is not Symbol
            or index.indices
            or (letter := index.family) in bound
            or letter in self.integers
            or letter in letters
            else letter
            for index in symbol.indices
        ]
        return Name(symbol.family, tuple(slots))

    def is_squared(self, symbol: Symbol) -> bool:
        """Whether the variable is the square, so that σ² stays exact and can be varied."""
        if symbol.name != r"\sigma" and not self.survey.varied:
            return False
        paired = len(symbol.indices) > 1 or any(
            isinstance(index, Number) and index.value > 10 for index in symbol.indices
        )  # σ_xy and σ_12 are covariances.
        if (symbol.name == r"\sigma" and not paired) or Pow(symbol, SQUARE) in self.survey.varied:
            return self._declared.get(self.pattern(symbol), SCALAR) == SCALAR
        return False

    def variable(self, symbol: Symbol, name: Name, indices: tuple[Expr, ...]) -> Expr:
        constant = not indices or all(index.op == "const" for index in indices)
        if self.data and indices and constant:
            value = self.datum(name, tuple(index.data for index in indices))
            if value is not None:
                return ex.const(value)
        shape = self.shape(symbol)
        if not constant or shape:
            self.ranged.add(name.family)
        self.variables[name] = shape
        variable = Expr("var", indices, name, shape)
        variable.random = name.family in self.random
        return variable

    def datum(self, name: Name, indices: tuple[int, ...]) -> fmpq | None:
        column = self.data.get((name, indices[1:]))
        if column is None or not 1 <= indices[0] <= len(column):
            return None
        return exact(column[int(indices[0]) - 1])

    def shape(self, symbol: Symbol) -> Shape | None:
        if not self._declared:
            return None
        pattern = self.pattern(symbol)
        if pattern not in self._declared:
            pattern = pattern[0], (None,) * len(pattern[1])
        dims = self._declared.get(pattern, SCALAR)
        if dims == SCALAR:
            return None
        if pattern not in self._shapes:
            rows, columns = (Dim(dim.strip("?")) for dim in dims)
            if symbol.family in self.symmetric:
                rows.join(columns)
            self._shapes[pattern] = rows, columns
        return self._shapes[pattern]

    def side(self, dim: Dim) -> str:
        """The name of a size. Call it only after all terms are read, when no more sizes join."""
        return dim.name or self._unnamed.setdefault(dim.root, f"?{len(self._unnamed) + 1}")

    def extent(self, side: str) -> Expr:
        if side not in self._extents:
            self._extents[side] = self._extent(side)
        return self._extents[side]

    def _extent(self, side: str) -> Expr:
        if side.isdigit():
            return ex.const(int(side))
        if not (match := _SIDE.fullmatch(side)):
            raise Unsupported(f"the size {side} is not understood")
        self.counts.add(match[1])
        if match[1] == self.count and self.data:
            letter = ex.const(len(next(iter(self.data.values()))))
        else:
            letter = Expr("index", (), match[1])
        return letter + ex.const(int(match[2].replace(" ", ""))) if match[2] else letter
