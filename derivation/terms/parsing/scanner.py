"""Tokens, and the state that is kept while they are collected."""

import re

from msgspec import Struct

from derivation.terms.notation import Notation
from derivation.terms.vocabulary import (
    FUNCTIONS,
    LETTER_COMMANDS,
)

NEXT = re.compile(
    r"""\s*+([A-Za-z]+|[-+_^(){}](?![>])|\\[A-Za-z]+|<=>|==>|[<>=~:]=|=>|=:|->|\*\*|\|\||\.{2,}
    |&(?:amp|lt|gt);|\\[\s\S]|[\s\S])""",
    re.VERBOSE,
)
_FLAT_ARGUMENT = re.compile(r"\s*+\{((?:[^{}\\]|\\[^{}]){0,40}+)\}")  # Needs no matching of braces.
_BRACES = re.compile(r"\\[\s\S]|[{}]")


class Token(Struct):
    """`kind` is a word such as `name`, `number` or `relation`, or the sign's usual spelling."""

    kind: str
    text: str
    start: int
    end: int
    font: str = ""  # "bold", "upright" or "text".
    note: str = ""  # What is written over a relation sign.


def commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in names.split())


class Scanner:
    def __init__(self, source: str, notation: Notation) -> None:
        self.source = source
        self.notation = notation
        self.tokens: list[Token] = []
        self.braces: list[int] = []  # Where each open brace stands in `tokens`.
        self.bold_until = 0
        self.skips: dict[int, int] = {}  # The label of an \underbrace, from its start to its end.
        self.note = ""
        self.closers: dict[int, int] | None = None

    def add(self, kind: str, text: str, start: int, end: int, font: str = "") -> int:
        self.tokens.append(
            Token(kind, text, start, end, "bold" if start < self.bold_until else font)
        )
        return end

    def previous(self, index: int | None = None) -> str:
        index = len(self.tokens) if index is None else index
        return self.tokens[index - 1].kind if index else ""

    def argument(self, at: int) -> tuple[str, int]:
        """The text of a command's argument, and where it ends."""
        if flat := _FLAT_ARGUMENT.match(self.source, at):
            return flat[1], flat.end()
        found = NEXT.match(self.source, at)
        if not found:
            return "", at
        start, end = found.span(1)
        if found[1] != "{":
            end = start + 1 if found[1].isalpha() else end
            return self.source[start:end], end
        if self.closers is None:
            self.closers = _closers(self.source)
        if start not in self.closers:
            return "", at
        return self.source[end : self.closers[start]], self.closers[start] + 1

    def word(self, name: str, start: int, end: int, font: str = "") -> int:
        if name in FUNCTIONS:
            return self.add("function", FUNCTIONS[name], start, end)
        if not font and len(name) > 3:
            if "\\" + name in LETTER_COMMANDS:
                name = "\\" + name
            elif name[1:] in ("bar", "hat"):
                self.add("accent", name[1:], start, end)
                name = name[0]
        return self.add("name", name, start, end, font)


def match_end(pattern: re.Pattern[str], source: str, at: int) -> int:
    found = pattern.match(source, at)
    return found.end() if found else at


def _closers(source: str) -> dict[int, int]:
    """Where each brace is closed."""
    closers, opened = {}, []
    for found in _BRACES.finditer(source):
        if found[0] == "{":
            opened.append(found.start())
        elif found[0] == "}" and opened:
            closers[opened.pop()] = found.start()
    return closers
