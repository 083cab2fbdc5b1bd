"""What a document has said so far about its data and its numbers."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import combinations_with_replacement
from operator import mul
from typing import TypeVar

from msgspec.structs import replace

from derivation.checker.numbers.amounts import Amount, entries
from derivation.checker.numbers.forms import X, bare, columns_in, is_name
from derivation.checker.phrases import Phrases
from derivation.terms import Call, Symbol, Term
from derivation.terms.tree import walk

_Kept = TypeVar("_Kept")
RECENT = 12  # Stated values among which a line is taken to find its numbers.
_KEPT = 4  # Formulas for one name, and other values for one number.
_CAPITAL_X = Symbol("X")
_FREQUENCIES = tuple(map(Symbol, "fwnp"))
_NEW_PARAGRAPH = re.compile(r"(?<=\.)\s*\n\s*\n(?=\w)")
_CHANGE_OF_SUBJECT = Phrases(
    r"suppose|assum|instead|another|other|different|example|exercise|problem|question|new\b"
    r"|consider|if\b|tr(?:y|ie)|guess|compar|hypothe|true\b|population|candidate|alternativ|but\b"
    r"|wrong|mistak|incorrect|without|remov|outlier|whereas|second|test"
    r"|resampl|bootstrap|train|subset|adding|regressing|revers|shift|leaving"
    r"|omit|exclud|drop|correct|replac|chang|updat|again"
    r"|exemplo|ejemplo|exemple|beispiel|supon|outr[oa]|otr[oa]|exerc|ejerc",
    r"\\begin\{ex|例|假设|如果|예제|가정",
)


@dataclass(frozen=True, slots=True)
class Stated:
    """A quantity's value as printed, then any others that later lines may carry forward."""

    values: tuple[Amount, ...]  # The most exact is last.
    topic: int
    result: bool  # It was calculated, not given.
    settled: bool  # The data determine it, so it cannot change while they stand.
    words: int  # How many letters of prose had come before it.


@dataclass(frozen=True, slots=True)
class Definition:
    body: Term
    parameters: tuple[Term, ...]
    topic: int


@dataclass
class Data:
    """Columns by their bare headers. Derived columns are kept as printed."""

    size: int
    columns: dict[Term, list[Fraction | None]]
    topic: int
    elided: bool = False
    doubted: bool = False  # The text has since stated something that these data contradict.
    confirmed: set[Amount] = field(default_factory=set)  # Values that it has worked out from them.
    line_stated: bool = False  # It has printed their fitted line.
    words: int = 0  # How many letters of prose had come before them.
    _summaries: tuple[int, frozenset[Fraction]] = (0, frozenset())  # With the count of columns.

    @property
    def summaries(self) -> frozenset[Fraction]:
        """The count, totals, means and sums of products that working is usually made of."""
        if self._summaries[0] != len(self.columns) and not self.elided:
            columns = [[value or Fraction(0) for value in c] for c in self.columns.values()]
            totals = {sum(column, Fraction(0)) for column in columns}
            pairs = combinations_with_replacement(columns[:4], 2)
            products = {sum(map(mul, *pair), Fraction(0)) for pair in pairs}
            means = {total / self.size for total in totals}
            self._summaries = (
                len(columns),
                frozenset({Fraction(self.size), *totals, *products, *means}),
            )
        return self._summaries[1]

    @property
    def capitals(self) -> bool:
        return _CAPITAL_X in self.columns and X not in self.columns

    @property
    def frequencies(self) -> list[list[Fraction]]:
        """Columns that may say how often each row counts."""
        found = [self.columns.get(name, [None]) for name in _FREQUENCIES]
        filled = [[value or Fraction(0) for value in c] for c in found if None not in c]
        return [column for column in filled if sum(column) > 0]


class Memory:
    def __init__(self) -> None:
        self.data: Data | None = None
        self.stated: dict[Term, Stated] = {}
        self.spent: set[Term] = set()  # Names whose stated value has been put into a formula.
        self.definitions: dict[Term, list[Definition]] = {}
        self.roles: dict[Term, Term] = {}  # Which names the model gives its slope and intercept.
        self.printed_as: dict[Amount, list[Amount]] = {}  # A true value, rounded or miscalculated.
        self.unrounded: dict[Fraction, list[Fraction]] = {}  # Both without their signs.
        self.rough: dict[Fraction, Fraction] = {}  # Rounded from we know not what, and how far.
        self.exact: set[Fraction] = set()  # Numbers that are known not to be rounded.
        self.spoiled: set[Fraction] = set()  # The sizes of slips, and of what follows from them.
        self.topic = 0  # Goes up wherever the text may have turned to other numbers.
        self.pause = False  # A display has come since the latest words, so new words replace them.
        self.words = 0
        self.freedom: tuple[Fraction, ...] = ()  # The degrees of freedom of the latest quantile.
        self.recent_words = ""

    def hear(self, prose: str) -> None:
        if prose.strip():
            self.words += sum(map(str.isalpha, prose[:200]))
            self.topic += _CHANGE_OF_SUBJECT.occur_in(prose)
            if self.pause:
                self.recent_words, self.pause = "", False
        self.recent_words = (self.recent_words + prose[-160:])[-160:]

    @property
    def turned(self) -> bool:
        """Whether the words just before the current formula suggest a turn to other numbers."""
        return _CHANGE_OF_SUBJECT.occur_in(_NEW_PARAGRAPH.split(self.recent_words)[-1])

    def state(self, name: Term, stated: Stated) -> None:
        self.spent.discard(name)
        self.stated.pop(name, None)  # So that the latest stay last.
        self.stated[name] = stated

    def recent(self, count: int = 40) -> list[Stated]:
        latest = reversed(self.stated.values())
        return [stated for stated, _ in zip(latest, range(count), strict=False)]

    def define(self, name: Term, body: Term) -> None:
        if not is_name(name):
            return
        if bare(name) in [bare(node) for node in walk(body) if type(node) is type(name)]:
            return
        parameters = name.arguments if isinstance(name, Call) else ()
        known = self.definitions.setdefault(self.heading(name), [])
        older = [definition for definition in known if definition.body != body]
        known[:] = [Definition(body, parameters, self.topic), *older[: _KEPT - 1]]

    def is_data(self, column: Term) -> bool:
        """Whether a header is a plain name that the document has not given a formula."""
        if type(column) is not Symbol or column.accents:
            return False
        return column.name in "xyXY" or (column.name != "e" and column not in self.definitions)

    def capital_for(self, term: Term) -> Term | None:
        """The column X of the table, for an x that the text has not given a formula in X."""
        if not (type(term) is Symbol and term.name in ("x", "y") and self.data):
            return None
        capital = bare(replace(term, name=term.name.upper()))
        if capital not in self.data.columns or not self.data.capitals:
            return None
        formulas = self.definitions.get(bare(term), ())
        return None if any(capital in columns_in(each.body) for each in formulas) else capital

    @staticmethod
    def heading(name: Term) -> Term:
        """What the definitions of a name are filed under."""
        if type(name) is Call:
            blanks = (Symbol(""),) * len(name.arguments)
            return Call(name.function, blanks, name.primes, name.given)
        return bare(name)

    def note_printed(self, true: Amount, printed: Amount, *, rounded: bool) -> None:
        if true == printed:
            return
        _keep(self.printed_as.setdefault(true, []), printed)
        if rounded and isinstance(true, Fraction) and isinstance(printed, Fraction):
            _keep(self.unrounded.setdefault(abs(printed), []), abs(true))

    def refines(self, shown: Fraction, earlier: Fraction) -> bool:
        """Whether `shown` may be the value that `earlier` was rounded from."""
        return abs(earlier) in self.rough and abs(shown - earlier) <= self.rough[abs(earlier)]

    def note_slip(self, true: Amount, printed: Amount) -> None:
        self.note_printed(true, printed, rounded=False)
        self.spoiled.update({*map(abs, entries(printed))} - {*map(abs, entries(true))})
        if isinstance(printed, Fraction):
            self.spoiled.add(abs(printed))

    def start_data(self, data: Data) -> None:
        """Values that belonged to earlier data go. Those given for the new ones stay."""
        if self.data is not None:
            self.stated = {
                name: stated
                for name, stated in self.stated.items()
                if not stated.settled and stated.topic == self.topic
            }
            self.printed_as.clear()
            self.rough.clear()
            self.spoiled.clear()
            self.freedom = ()
        self.data, data.words = data, self.words


def _keep(values: list[_Kept], value: _Kept) -> None:
    if value not in values:
        values.insert(0, value)
        del values[_KEPT:]
