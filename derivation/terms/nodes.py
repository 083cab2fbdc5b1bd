"""A formula as written: a frozen tree that keeps its author's order, brackets and digits.

Nothing here simplifies. A node's `look` only affects its spelling, and never its equality.
"""

from __future__ import annotations

from fractions import Fraction
from functools import cache, lru_cache
from typing import Literal, TypeAlias, final

from msgspec import Struct, structs


class Look(tuple[()]):
    """How a node is written. As empty tuples, all looks are equal: only their `text` differs."""

    text: str

    def __repr__(self) -> str:
        return repr(self.text)

    def __reduce__(self) -> tuple[object, ...]:
        return look, (self.text,)  # A copy is then the same object.


@cache
def look(text: str) -> Look:
    made = Look()
    made.text = text
    return made


PLAIN, BOLD, GROUPED, SLASH = map(look, ("", "bold", "grouped", "/"))


class _Node(Struct, frozen=True, cache_hash=True, gc=False):
    """Terms are the keys of most caches, and a Struct is built, hashed and compared in C.

    Its metaclass makes isinstance slow, so what runs often asks `type(node) is Sum`.
    """


@final
class Number(_Node, frozen=True):
    """A number that is never negative: -3 is Neg(Number(3))."""

    value: Fraction
    places: int = 0  # Digits after the point: 2 for 1.50, and 4 for 1.5e-3.
    trailing: bool = False  # Followed by dots, as in 3.14\ldots.
    look: Look = PLAIN

    @property
    def grouped(self) -> bool:
        """Whether thousands are separated."""
        return bool(self.look.text)


@lru_cache(maxsize=256)
def whole(value: int) -> Number:
    """The same object each time, for Fractions are slow to hash and to compare."""
    return Number(Fraction(value))


@final
class Symbol(_Node, frozen=True):
    r"""A name with its decorations.

    `name` is LaTeX (`x`, `\beta`, `\mathcal{L}`), or a plain word (`RSS`). Subscripts are split:
    x_{ij} has (i, j), S_{xy} has (x, y), x_{i1} has (i, 1), x_{i-1} has one, and so has a word
    as in SS_{res}. The ones vector \mathbf{1} or 1_n is a bold Symbol named `1`.
    """

    name: str
    subscripts: tuple[Term, ...] = ()
    accents: tuple[str, ...] = ()  # Innermost first: "hat", "tilde", "dot". A bar is a Mean.
    superscripts: tuple[Term, ...] = ()  # The i of x^{(i)}: an index, not a power.
    mark: str = ""  # A superscript that is part of the name: "*", "'", "OLS".
    look: Look = PLAIN
    # These two follow from the others.
    family: str = ""  # What x, x_1 and x^{(j)} share.
    indices: tuple[Term, ...] = ()

    def __post_init__(self) -> None:
        name = self.name.replace("\\var", "\\")
        for accent in self.accents:
            name = f"\\{accent}{{{name}}}"
        structs.force_setattr(self, "family", f"{name}^{{{self.mark}}}" if self.mark else name)
        structs.force_setattr(self, "indices", self.superscripts + self.subscripts)

    @property
    def bold(self) -> bool:
        r"""Also under \vec: it is not a scalar."""
        return bool(self.look.text)


@final
class Mean(_Node, frozen=True):
    r"""A bar. \bar{x} and \bar{x_i} are Mean(x), \bar{x}_1 is Mean(x_1); also \overline{xy}."""

    body: Term


@final
class Neg(_Node, frozen=True):
    body: Term


@final
class Add(_Node, frozen=True):
    """Two or more terms. A subtracted one is a Neg: a - 2b is Add((a, Neg(Mul((2, b)))))."""

    terms: tuple[Term, ...]


@final
class Mul(_Node, frozen=True):
    r"""Two or more factors, in order. 2a \cdot b is Mul((Mul((2, a)), b), look("\cdot"))."""

    factors: tuple[Term, ...]
    look: Look = PLAIN

    @property
    def sign(self) -> str:
        r"""Nothing, \cdot or \times."""
        return self.look.text


@final
class Div(_Node, frozen=True):
    numerator: Term
    denominator: Term
    look: Look = PLAIN

    @property
    def slash(self) -> bool:
        return bool(self.look.text)


@final
class Pow(_Node, frozen=True):
    """Also e^x, whose base is Symbol("e"), and a matrix inverse, whose exponent is Neg(1)."""

    base: Term
    exponent: Term


@final
class Group(_Node, frozen=True):
    """Brackets that the author wrote. The printer adds any others that are needed."""

    body: Term
    look: Look = look("(")

    @property
    def bracket(self) -> str:
        """The opening one: round, square or curly."""
        return self.look.text


@final
class Function(_Node, frozen=True):
    """A function with a fixed meaning. Its own brackets are not a Group.

    One argument: ln, log, exp, sqrt, abs, norm (Euclidean), factorial, sin, cos, tan, sign, tr,
    det, E, Var, SD. Two: log (argument, base), root (radicand, degree), binom, Cov, Corr,
    inner (angle brackets). Any number: max, min.
    """

    name: str
    arguments: tuple[Term, ...]


@final
class Call(_Node, frozen=True):
    """The author's own function: J(a, b), f'(x) with primes=1, or p(y | m) with one `given`."""

    function: Symbol
    arguments: tuple[Term, ...]
    primes: int = 0
    given: int = 0  # How many of the last arguments stand after a bar or a semicolon.


@final
class Sum(_Node, frozen=True):
    r"""A sum or product. What the author left out is None.

    \sum_{j \ne i} has `excluded` i; \sum_{j < i} has `upper` i - 1; \sum_{i,j} is two Sums.
    """

    body: Term
    index: Symbol | None = None
    lower: Term | None = None
    upper: Term | None = None
    excluded: Term | None = None
    product: bool = False


@final
class Derivative(_Node, frozen=True):
    r"""One variable for each order. A variable is a Symbol, a Pow such as \sigma^2 or a Transpose.

    `variables` is empty for \nabla J(w), which differentiates by the argument of the Call.
    """

    body: Term
    variables: tuple[Term, ...]
    look: Look = look("partial")

    @property
    def style(self) -> str:
        """Its sign: partial, d or nabla."""
        return self.look.text


@final
class Transpose(_Node, frozen=True):
    body: Term


@final
class Matrix(_Node, frozen=True):
    rows: tuple[tuple[Term, ...], ...]


@final
class Entry(_Node, frozen=True):
    """An entry of a bracketed vector or matrix: (W e)_i."""

    body: Term
    indices: tuple[Term, ...]


@final
class Dots(_Node, frozen=True):
    r"""The \cdots of x_1 + \cdots + x_n, of a product, or of a matrix."""


Term: TypeAlias = (
    Number
    | Symbol
    | Mean
    | Neg
    | Add
    | Mul
    | Div
    | Pow
    | Group
    | Function
    | Call
    | Sum
    | Derivative
    | Transpose
    | Matrix
    | Entry
    | Dots
)

Sign: TypeAlias = Literal["=", "≈", "≤", "≥", "<", ">", "≠"]


@final
class Relation(_Node, frozen=True):
    left: Term
    right: Term
    sign: Sign = "="
