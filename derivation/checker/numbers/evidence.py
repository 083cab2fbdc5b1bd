"""Whether numbers that disagree with a formula are a slip, or belong to another example.

Arithmetic on numbers alone is right or wrong. A name is different: the text may have moved on to
other data without a table. So a mismatch is a slip only if the line is visibly made of the
numbers that the name stands for.
"""

import re
from collections.abc import Sequence
from fractions import Fraction
from itertools import islice

from derivation.checker.numbers.agreement import is_miskeyed, is_printed, prints
from derivation.checker.numbers.amounts import Amount, entries, is_typo, shape
from derivation.checker.numbers.conventions import is_sum_of_squares
from derivation.checker.numbers.doubts import is_denied
from derivation.checker.numbers.forms import FITTED, X, is_name, numbers_in
from derivation.checker.numbers.memory import RECENT, Memory, Stated
from derivation.checker.numbers.quantiles import is_quantile
from derivation.checker.numbers.surroundings import Surroundings
from derivation.checker.numbers.worlds import World, plain_value
from derivation.lazy import lazy
from derivation.terms import Add, Div, Matrix, Mean, Number, Sum, Symbol, Term
from derivation.terms.tree import symbols, walk

_GROUPING = re.compile(r"(?<=\d)\{?,\}?(?=\d{3})")
_NUMBER = re.compile(r"[0-9]{1,30}(?:\.[0-9]{1,30})?")
_ONE_CLAUSE = 25  # Letters.
_ONE_SENTENCE = 80
_UNKNOWNS = frozenset(map(Symbol, "xyz"))
_STATED = re.compile(r"=\s*(-?[0-9]{1,30}(?:\.[0-9]{1,30})?)")


class Mismatch:
    """A side with names in it, its worlds, and the numbers that follow it."""

    def __init__(
        self, left: Term, found: Sequence[World], right: Term, shown: Amount, memory: Memory
    ) -> None:
        self.left, self.right, self.shown, self.memory = left, right, shown, memory
        self.world, self._found = found[0], found
        self.numbers = set(numbers_in(right))

    @lazy
    def known(self) -> set[Fraction]:
        """The numbers that working for the left side would be made of."""
        known = {value for world in self._found[:4] for value in world.seen}
        if self.memory.data and self._rests_on_data:
            known.update(map(abs, self.memory.data.summaries))
        return known

    @property
    def certain(self) -> bool:
        r"""Nothing that the document said earlier went into the value, as in \sum_{i=1}^4 i."""
        world = self.world
        data = self.memory.data
        said = [name for name in world.used if not is_quantile(name)]
        return not (said or world.formulas or world.conventional or (world.reads_data and data))

    @property
    def _rests_on_data(self) -> bool:
        return self.world.reads_data or any(stated.settled for stated in self.world.used.values())

    @property
    def fresh(self) -> bool:
        """Nothing suggests that the subject has changed since these numbers were last used."""
        memory, world = self.memory, self.world
        topics = [stated.topic for stated in world.used.values() if not stated.settled]
        if self._rests_on_data and memory.data:
            topics.append(memory.data.topic)
        topics += [formula.topic for formula in world.formulas if formula.parameters]
        return all(topic == memory.topic for topic in topics)

    @property
    def _clause_start(self) -> int:
        return self.memory.words - _ONE_CLAUSE

    @property
    def needs_repair(self) -> bool:
        """Whether it is a slip only if one small edit puts it right."""
        used = self.world.used.values()
        if any(self._confuses(stated) for stated in used if not self._shows(stated)):
            return False
        if self.world.conventional or (
            not is_printed(self.right) and not all(s.settled or self._shows(s) for s in used)
        ):
            return True
        if self.certain or is_printed(self.right):
            return False
        earlier = self.world.used.get(self.left)
        if earlier and (earlier.words < self._clause_start or earlier.topic != self.memory.topic):
            return True  # It is worked out again, and the words between may say for what.
        strange = sum(not self._is_known(number) for number in self.numbers)
        return strange > (len(self.numbers) >= 5 and self.fresh)

    def is_slip(self, *, first: bool, around: Surroundings) -> bool:
        """`first` means that `left` starts the chain."""
        data = self.memory.data
        if shape(self.world.result) != shape(self.shown) or is_denied(around):
            return False
        if self.certain:
            return True
        if self._rests_on_data and data and (data.doubted or self._averages_other_rows(data.size)):
            return False
        if self._is_equation:
            return False
        if any(number.value in self.memory.spoiled for number in self.numbers):
            return False  # It carries forward a slip that has been reported.
        if is_printed(self.right):
            return self._result_is_slip(first, around.listed)
        return self._substitution_is_slip(first, around)

    def _averages_other_rows(self, size: int) -> bool:
        match self.left, self.right:
            case Mean(), Div(Add(terms), Number(count)):
                return len(terms) == count != size
        return False

    @property
    def _is_equation(self) -> bool:
        """x + 2y = 14 describes a line, and a vector of unknowns is being given values."""
        unknowns = all(name in _UNKNOWNS for name in symbols(self.left)) and not self._rests_on_data
        return unknowns and isinstance(self.left, Add | Matrix) and is_printed(self.right)

    @property
    def _is_prediction(self) -> bool:
        """The fitted value is given by a line with numbers, at the x that this clause names."""
        at = self.world.used.get(X)
        only_x = (
            len(self.world.used) == len(self.world.formulas) == 1 and X not in self.memory.spent
        )
        return self.left == FITTED and only_x and at is not None and at.words >= self._clause_start

    def _result_is_slip(self, first: bool, listed: str) -> bool:
        memory, world = self.memory, self.world
        pairs = list(zip(entries(self.shown), entries(world.result), strict=True))
        if len(pairs) > 1:
            close = sum(_near(*pair) or is_typo(*pair) for pair in pairs)
            scalars = any(isinstance(stated.values[0], Fraction) for stated in world.used.values())
            stale = scalars and not self.fresh  # Its letters may be unknowns by now.
            return not (is_name(self.left) or stale) and 2 * close >= len(pairs)
        typo = is_typo(*pairs[0])
        settled = all(stated.settled for stated in world.used.values())
        if not first:
            sturdy = settled or self.fresh
            return not world.conventional and sturdy and (self.fresh or typo) and self.shown != 0
        if memory.turned or world.conventional or self.shown in (0, 1):
            return False
        if self._is_prediction:
            return typo and self.fresh
        confirmed = memory.data.confirmed if settled and memory.data else set()
        others = {Fraction(n) for n in _STATED.findall(_GROUPING.sub("", listed))}
        others -= {Fraction(0), Fraction(1), pairs[0][0]}
        company = others & confirmed
        if world.result in confirmed:  # The document has worked this out, and now misquotes it.
            agree = bool(company) and company == others
            is_long = not others and is_miskeyed(self.right, pairs[0][1])
            return agree or (typo and (self.fresh or bool(company) or is_long))
        if company and self.shown in confirmed and isinstance(self.left, Sum):
            # It quotes one total under the formula of another.
            return any(isinstance(node, Mean) for node in walk(self.left))
        if settled and self.fresh and memory.data and isinstance(self.left, Sum | Mean):
            # The values listed with it show that the text is about the table.
            agree = len(others) >= 2 and others <= confirmed | memory.data.summaries
            at_once = memory.words - memory.data.words <= _ONE_SENTENCE
            return typo and (agree or (at_once and len(company) >= 2)) and not memory.spoiled
        worked_out = not is_name(self.left) and not isinstance(self.left, Sum | Mean)
        return worked_out and self.left not in world.used and self.fresh and typo

    def _substitution_is_slip(self, first: bool, around: Surroundings) -> bool:
        world = self.world
        earlier = world.used.get(self.left) if first else None
        if earlier and not (earlier.settled and self.fresh):
            return False  # A name that had a value takes another.
        updated = isinstance(self.right, Add) and plain_value(self.right.terms[0]) == world.result
        if updated or (earlier and len(self.numbers) == 2 and self._shows(earlier)):
            return False  # The old value goes into a new one, as in an update or a correction.
        absent = [s for s in world.used.values() if not s.settled and not self._shows(s)]
        familiar = [number for number in self.numbers if self._is_known(number)]
        miscopied = len(absent) == 1 and self.fresh and self._miscopies(absent[0])
        miscopied |= len(absent) == 1 and self.fresh and self._confuses(absent[0])
        if absent and not (miscopied or self._awaited(len(absent), around)):
            return False
        if world.conventional:
            stated = {abs(e) for s in self.memory.recent() for e in entries(s.values[0])}
            if any(n.value in stated for n in self.numbers if n not in familiar):
                return False
            return len(familiar) >= 3 and len(self.numbers) - len(familiar) <= 1
        size = self.memory.data.size if self.memory.data else 0
        telling = any((n.places or n.value > 10) and n.value != size for n in familiar)
        return 2 * len(familiar) >= len(self.numbers) and (telling or self.fresh)

    def _awaited(self, absent: int, around: Surroundings) -> bool:
        """Whether the values were stated for this very formula, and no others have been since."""
        given = [name for name, stated in self.world.used.items() if not stated.settled]
        if is_name(self.left) or not self.fresh:
            return False
        strange = {number.value for number in self.numbers if not self._is_known(number)}
        if self.memory.spent.intersection(given):
            return not strange and len(self.numbers) >= 3
        oldest = min(self.world.used[name].words for name in given)
        if strange and oldest < self._clause_start:
            return False  # The words since then may have given the new number.
        mentioned = _NUMBER.findall(_GROUPING.sub("", around.earlier))
        return len(strange) <= (absent == 1) and strange.isdisjoint(map(Fraction, mentioned))

    def _is_known(self, number: Number) -> bool:
        return number.value in self.known or (
            number.places > 0 and any(prints(value, number) for value in self.known)
        )

    def _shows(self, stated: Stated) -> bool:
        """Whether the numbers include this value, or else stand on their own."""
        return any(
            all(
                any(prints(abs(entry), number) for number in self.numbers)
                for entry in entries(value)
            )
            for value in stated.values
        )

    def _miscopies(self, stated: Stated) -> bool:
        remote = stated.words < self._clause_start
        if not stated.result and (is_name(self.left) or remote):
            return False  # A formula is being used again, on another input.
        strange = [number.value for number in self.numbers if not self._is_known(number)]
        values = [abs(entry) for entry in entries(stated.values[0])]
        return len(strange) == 1 and any(is_typo(strange[0], value) for value in values)

    def _confuses(self, absent: Stated) -> bool:
        """Whether one sum of squares has been put in for another."""
        strange = {n.value for n in self.numbers} - {s.values[0] for s in self.world.used.values()}
        latest = islice(reversed(self.memory.stated.items()), RECENT)
        sums = [stated for name, stated in latest if is_sum_of_squares(name)]
        others = {stated.values[0] for stated in sums if stated.topic == absent.topic}
        return absent in sums and len(strange) == 1 and strange <= others and not is_name(self.left)


def _near(shown: Fraction, true: Fraction) -> bool:
    return abs(shown - true) * 200 <= abs(true)
