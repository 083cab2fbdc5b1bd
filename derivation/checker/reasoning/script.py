"""Turn passages into chains of relations, each with the words that lead up to it."""

import re
from collections.abc import Sequence
from functools import cache, partial
from typing import NamedTuple

from msgspec import Struct, field

from derivation.checker.numbers.surroundings import Surroundings
from derivation.checker.phrases import Phrases
from derivation.checker.reading.passages import Assumption, Formula, Heading, Passage, Prose, Table
from derivation.checker.reading.source import Place, Text
from derivation.checker.reasoning.cues import Cues
from derivation.checker.reasoning.forms import is_numeric
from derivation.terms import Notation, Term
from derivation.terms.statements import Side, Statement, split_statements

_PARAGRAPH_BREAK = re.compile(r"\n\s*\n")
_LAYOUT = re.compile(r"\s*(?:\\\\|(?<!\\)&)\s*|\s+")
_BRIDGE = r"(?: that| we (?:have|set|take))?\W*(?:(?:and|or)\W*)?$"
_SUPPOSING = Phrases(
    rf"(?:if|when|whenever|at|suppose|assum\w+|setting|se|quando|si|wenn){_BRIDGE}",
    f"(?:若|如果|当|假设){_BRIDGE}",
)
MAX_WORDS_BEFORE = 240
EQUALS = frozenset({"=", "≡", ":=", "=:", "≈"})
ORDERS = frozenset({"≤", "≥", "<", ">", "≠"})


class Sign(NamedTuple):
    """A relation sign, with the end of the side after it."""

    text: str
    start: Place
    end: Place
    note: str
    passage: int


class Chain(Struct):
    """Signs[k] joins sides[k] and sides[k + 1], which may stand in different formulas."""

    sides: list[Side]
    signs: list[Sign]
    statement: Statement
    display: bool
    before: str  # The words between the previous display and this chain.
    cues: Cues
    follows: bool  # Another chain comes before it in the same formula.
    is_supposed: bool = False  # It is a case that the sentence considers: "when x = 0".
    next_row: "Chain | None" = None  # The chain after it in the same formula.

    @property
    def is_in_block(self) -> bool:
        """Whether its display holds more than this one relation."""
        return self.display and (self.follows or bool(self.signs[1:] or self.next_row))

    def text(self, link: int) -> str:
        left, right = (_plain(side) for side in self.sides[link : link + 2])
        return f"{left} {self.signs[link].text} {right}".strip()

    @property
    def terms(self) -> list[Term]:
        return [side.readings[0] for side in self.sides if side.readings]


def _plain(side: Side) -> str:
    if "\\begin" in side.text:
        return side.text
    if "&" in side.text or "\\\\" in side.text:
        return _LAYOUT.sub(" ", side.text)
    return " ".join(side.text.split())


class Scene(Struct):
    """A passage, with the chains that start in it and any paragraph that does."""

    passage: Passage
    chains: list[Chain] = field(default_factory=list)
    paragraphs: list[str] = field(default_factory=list)  # Inline formulas stand between dollars.

    @property
    def line(self) -> int:
        return 0 if isinstance(self.passage, Table) else self.passage.content.place().line


def scenes_of(passages: Sequence[Passage], notation: Notation) -> list[Scene]:
    scenes = [Scene(passage) for passage in passages]
    _attach_paragraphs(scenes)
    open_chain: Chain | None = None  # The one that a formula opening with a sign would continue.
    before = ""
    statements_of = cache(partial(split_statements, notation=notation))  # Formulas recur.
    for number, scene in enumerate(scenes):
        passage = scene.passage
        if isinstance(passage, Prose):
            before = (before + passage.content.text)[-MAX_WORDS_BEFORE:]
            if open_chain and not open_chain.display and passage.content.text.strip():
                open_chain = None
        elif isinstance(passage, Heading):
            before, open_chain = passage.content.text[-MAX_WORDS_BEFORE:], None
        elif isinstance(passage, Assumption) or (
            isinstance(passage, Formula) and not passage.problem
        ):
            display = isinstance(passage, Formula) and passage.display
            for place, statement in enumerate(statements_of(passage.content.text)):
                signs = _signs(statement, passage.content, number)
                if statement.continues and open_chain and (display or not open_chain.display):
                    open_chain.sides += statement.sides[1:]
                    open_chain.signs += signs
                    continue
                if statement.continues and not display and _is_bound(statement):
                    continue
                cues = Cues(Surroundings(passages, number), statement, before)
                chain = Chain(
                    [*statement.sides], signs, statement, display, before, cues, place > 0
                )
                if not display and isinstance(passage, Formula):
                    chain.is_supposed = _SUPPOSING.occur_in(before[-30:])
                if scene.chains:
                    scene.chains[-1].next_row = chain
                scene.chains.append(chain)
                if display or not (open_chain and open_chain.display):
                    open_chain = chain
            before = "" if display else before + " $ "
    return scenes


def _is_bound(statement: Statement) -> bool:
    """The $< 0.05$ that follows words or fills a cell, and claims nothing by itself."""
    signs = [link.sign for link in statement.links]
    return (
        len(signs) == 1 and signs[0] in ORDERS and any(map(is_numeric, statement.sides[1].readings))
    )


def _signs(statement: Statement, content: Text, passage: int) -> list[Sign]:
    if not statement.links:
        return []
    return [
        Sign(
            link.sign,
            content.place(link.start),
            content.place(max(side.end, link.end) - 1),
            link.note,
            passage,
        )
        for link, side in zip(statement.links, statement.sides[1:], strict=True)
    ]


def _attach_paragraphs(scenes: Sequence[Scene]) -> None:
    """A paragraph is read as a whole before its first formula, since its verb may come late."""
    owner: Scene | None = None
    pieces: list[str] = []

    def close() -> None:
        nonlocal owner
        if owner and (paragraph := "".join(pieces)).strip():
            owner.paragraphs.append(paragraph)
        owner = None
        pieces.clear()

    for scene in scenes:
        passage = scene.passage
        if isinstance(passage, Prose):
            for place, part in enumerate(_PARAGRAPH_BREAK.split(passage.content.text)):
                if place:
                    close()
                owner = owner or scene
                pieces.append(part.replace("$", ""))
        elif isinstance(passage, Formula) and not passage.display:
            owner = owner or scene
            pieces.append(f"${passage.content.text}$")
        else:
            close()
            if isinstance(passage, Assumption):
                scene.paragraphs.append(passage.content.text)
    close()
