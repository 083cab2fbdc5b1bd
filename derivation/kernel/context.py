"""What is in force when a claim is judged."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from operator import attrgetter

from msgspec import Struct, field
from msgspec.structs import replace

from derivation.lazy import lazy
from derivation.terms import Group
from derivation.terms.nodes import Call, Derivative, Function, Mean, Pow, Relation, Symbol, Term

_FAMILY = attrgetter("family")
SCALAR = ("1", "1")


class Unsupported(Exception):
    """The kernel cannot give a term a meaning or a value, or has spent its budget."""

    term: Term | None = None  # The smallest part that could not be read.

    @property
    def reason(self) -> str:
        return str(self)


class Undefined(Unsupported):
    """A term has no value at this point, as 1/0 has none."""


class Misshapen(Unsupported):
    """Matrices whose shapes cannot agree."""


class Context(Struct, frozen=True, dict=True):
    r"""Definitions, imposed equations, data and assumptions.

    A definition is substituted everywhere, under derivatives too, and the last for a name wins.
    Its left side is a Symbol (e_i defines every e_j), a Mean, a Call, a square, a Derivative, or
    E, Var or Cov of symbols. An equation holds at one point and is never differentiated; it may
    also be an inequality. `data` gives x_1..x_n for the Symbol x, and so fixes n. A shape is a
    pair such as ("n", "1"), in which "?" is a size that use decides. The sets go by family:
    x stands for every x_i. Symbols that nothing links are independent.
    """

    definitions: tuple[Relation, ...] = ()
    equations: tuple[Relation, ...] = ()
    data: Mapping[Symbol, Sequence[Fraction]] = field(default_factory=dict)
    count: Symbol | None = None
    positive: frozenset[Symbol] = frozenset()
    random: frozenset[Symbol] = frozenset()
    constant: frozenset[Symbol] = frozenset()
    independent: frozenset[Symbol] = frozenset()
    uncorrelated: frozenset[Symbol] = frozenset()
    shapes: Mapping[Symbol, tuple[str, str]] = field(default_factory=dict)
    symmetric: frozenset[Symbol] = frozenset()
    matrices: bool = False
    readings: tuple[str, ...] = ()  # Choices that the caller made, for a proof to list.
    patience: int = 150_000  # The operations that the search for a counterexample may take.

    def with_shapes(self, shapes: Mapping[Symbol, tuple[str, str]]) -> "Context":
        changed = replace(self, shapes=shapes)
        vars(changed)["defined"] = self.defined
        return changed

    @property
    def random_families(self) -> set[str]:
        """What is independent or uncorrelated is random too."""
        return families(self.random | self.independent | self.uncorrelated)

    @lazy
    def defined(self) -> dict[str, list[Relation]]:
        """The definitions filed under each family, latest first."""
        index: dict[str, list[Relation]] = {}
        for definition in reversed(self.definitions):
            if (symbol := head(definition.left)) is not None:
                index.setdefault(symbol.family, []).append(definition)
        return index


def head(name: Term) -> Symbol | None:
    """The symbol under which a name's definition is filed."""
    if type(name) is Symbol:
        return name
    match name:
        case Call():
            return name.function
        case Mean() | Derivative() | Group():
            return head(name.body)
        case Pow():
            return head(name.base)
        case Function():
            return head(name.arguments[0])
    return None


def families(symbols: frozenset[Symbol]) -> set[str]:
    return set(map(_FAMILY, symbols))
