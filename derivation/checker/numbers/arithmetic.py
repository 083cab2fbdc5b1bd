"""The worked arithmetic of one document, as the walk through it sees it."""

from collections.abc import Sequence
from dataclasses import replace

from derivation.checker.numbers.chains import Chain
from derivation.checker.numbers.forms import is_name, is_numeric
from derivation.checker.numbers.intervals import Intervals
from derivation.checker.numbers.layout import lay_out
from derivation.checker.numbers.listed import Listing, is_list, names_a_list
from derivation.checker.numbers.memory import Memory
from derivation.checker.numbers.spelling import decimal_comma
from derivation.checker.numbers.surroundings import Surroundings
from derivation.checker.numbers.systems import System
from derivation.checker.numbers.tables import check_table
from derivation.checker.reading import Formula, Heading, Passage, Prose, Table
from derivation.checker.steps import Finding, Step
from derivation.terms import Notation, Relation


class Arithmetic:
    """Keeps the data, values and formulas met so far. It must be shown everything, in order."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        self._passages = passages
        self._position = -1
        self._notation = Notation()
        self._memory = Memory()
        self._listing = Listing(self._memory)
        self._system = System(self._memory)
        self._chain: Chain | None = None
        self._intervals = Intervals(self._memory)

    def read(self, passage: Passage, notation: Notation) -> list[Step]:
        """Take in a passage, before its chains are judged. Only a table has steps of its own."""
        memory = self._memory
        self._position += 1
        self._notation = notation
        match passage:
            case Prose():
                self._listing.read(passage.content.text)
                memory.hear(passage.content.text)
            case Heading():
                memory.topic += 1
            case Formula():
                self._listing.read(passage.content.text)
                memory.pause = passage.display
            case Table():
                self._listing.finish()
                comma = notation.decimal_comma or decimal_comma([passage])
                return check_table(lay_out(passage, replace(notation, decimal_comma=comma)), memory)
        return []

    def chain(
        self, relations: Sequence[Relation], *, alternatives: Sequence[Sequence[Relation]] = ()
    ) -> list[Finding | None]:
        """A finding for each link that is arithmetic, and None for each that is algebra.

        `alternatives` are other readings of the same links.
        """
        self._listing.finish()
        earlier, links = self._chain, list(relations)
        around = Surroundings(self._passages, self._position)
        chain = Chain(self._memory, around)
        if earlier and earlier.last and chain.goes_on_from(earlier, links[0]):
            chain = earlier
            links[0] = Relation(earlier.last, links[0].right, links[0].sign)
        chain.words, chain.around = self._memory.words, around
        self._chain = chain
        left, right = chain.canonical(links[0].left), chain.canonical(links[0].right)
        others = [other for other in alternatives if len(other) == len(links)]
        found = [
            chain.link(link, [other[at] for other in others if is_numeric(other[at].right)])
            for at, link in enumerate(links)
        ]
        undecided = found[0] is None or found[0].status == "assumed"
        if undecided and links[0].sign in ("=", "≈"):
            if not is_name(left):
                found[0] = self._system.note(left, right, around) or found[0]
            elif is_numeric(right):
                found[0] = self._system.solution(left, right, around) or found[0]
        return found

    def unparsed(self, left: str, right: str) -> Finding | None:
        """Judge an equality with a side that is not one term: an interval, or a list of data."""
        if is_list(right):
            return Finding("assumed", "given data")
        around = Surroundings(self._passages, self._position)
        if finding := self._intervals.link(left, right, self._notation, around):
            return finding
        if names_a_list(left, right, self._notation):
            return Finding("assumed", "gives a list a name")
        return None
