"""Text that remembers where in its file each character was typed."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from derivation.lazy import lazy

LINE_BREAK = re.compile(r"\r\n?|\n")


class Source:
    """A file as it is on disk."""

    def __init__(self, path: str, content: str) -> None:
        self.path = path
        self.content = content
        self.cell_starts: list[int] = []  # In a notebook, the offset of each cell.

    @lazy
    def line_starts(self) -> list[int]:
        return [0, *(match.end() for match in LINE_BREAK.finditer(self.content))]

    def line_text(self, line: int) -> str:
        starts = self.line_starts
        end = starts[line] if line < len(starts) else len(self.content)
        return self.content[starts[line - 1] : end].rstrip("\r\n")


class Place(NamedTuple):
    """One character of a file. Lines, columns and notebook cells count from 1."""

    source: Source
    offset: int

    @property
    def path(self) -> str:
        return self.source.path

    @property
    def line(self) -> int:
        return bisect_right(self.source.line_starts, self.offset)

    @property
    def column(self) -> int:
        return self.offset - self.source.line_starts[self.line - 1] + 1

    @property
    def cell(self) -> int | None:
        return bisect_right(self.source.cell_starts, self.offset) or None

    def __repr__(self) -> str:
        return f"{self.path}:{self.line}:{self.column}"


class Text(NamedTuple):
    """A string with the file offset of each character. What a macro adds points at its call."""

    text: str
    source: Source
    origins: Sequence[int]  # One more than there are characters, so that empty text has a place.

    @staticmethod
    def of(source: Source) -> Text:
        return Text(source.content, source, range(len(source.content) + 1))

    def place(self, offset: int = 0) -> Place:
        """Where `text[offset]` was typed. An offset past the end gives the last character."""
        return Place(self.source, self.origins[max(0, min(offset, len(self.text) - 1))])

    def slice(self, start: int, end: int | None = None) -> Text:
        if end is None or end > len(self.text):
            end = len(self.text)
        if start > end:
            start = end
        return Text(self.text[start:end], self.source, self.origins[start : end + 1])

    def strip(self, characters: str | None = None) -> Text:
        inside = self.text.strip(characters)
        if inside == self.text:
            return self
        start = len(self.text) - len(self.text.lstrip(characters))
        return self.slice(start, start + len(inside))

    def insertion(self, text: str, offset: int) -> Text:
        """New text that points at one character of this one."""
        return Text(text, self.source, [self.origins[offset]] * (len(text) + 1))

    def joined(self, pieces: Iterable[Text]) -> Text:
        """Pieces of this text's file, end to end."""
        texts: list[str] = []
        origins: list[int] = []
        for piece in pieces:
            texts.append(piece.text)
            origins += piece.origins[:-1]
        origins.append(self.origins[-1])
        return Text("".join(texts), self.source, origins)

    def sub(self, pattern: re.Pattern[str], change: str | Callable[[re.Match[str]], str]) -> Text:
        """Replace each match by literal text, which points at the start of the match."""
        pieces, done = [], 0
        for match in pattern.finditer(self.text):
            new = change if isinstance(change, str) else change(match)
            if new != match[0]:
                pieces += [self.slice(done, match.start()), self.insertion(new, match.start())]
                done = match.end()
        return self.joined([*pieces, self.slice(done)]) if pieces else self

    def __repr__(self) -> str:
        return f"Text({self.text!r} at {self.place()})"
