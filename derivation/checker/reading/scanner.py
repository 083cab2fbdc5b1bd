"""One pass over a text, in time proportional to its length."""

import re
from typing import ClassVar

from derivation.checker.reading.collector import Collector
from derivation.checker.reading.groups import Groups
from derivation.checker.reading.macros import DEFINER
from derivation.checker.reading.source import Text
from derivation.lazy import lazy

NEWLINE = r"(?:\r\n|\r(?!\n)|\n)"
BLANK_LINE = re.compile(rf"{NEWLINE}[ \t>]*[\r\n]")
_SENTENCE = re.compile(r"(?<![\\\w])(?:[^\W\d_]{2,}[,.:]? +){3}[^\W\d_]{2,}|[\u4e00-\u9fff]{4}")
_WORDS_IN_MATHS = re.compile(r"\\(?:\w*text\w*|[mh]box|mathrm|tag)\s*\{[^{}]*\}|%.*")


def reads_as_prose(text: str) -> bool:
    return bool(_SENTENCE.search(_WORDS_IN_MATHS.sub("", text)))


class Scanner:
    """Calls the method that is named like the group of TOKENS that matched.

    The method returns where to go on, having passed the prose before anything that it takes.
    """

    TOKENS: ClassVar[re.Pattern[str]]

    def __init__(self, text: Text, collector: Collector) -> None:
        self.text = text
        self.string = text.text
        self.collector = collector
        self._done = 0
        self._found: dict[str, tuple[int, re.Match[str] | None]] = {}

    @lazy
    def groups(self) -> Groups:
        return Groups(self.string)

    def run(self) -> None:
        position = self.preamble()
        while match := self.TOKENS.search(self.string, position):
            position = getattr(self, match.lastgroup or "skip")(match)
        self.take(len(self.string), len(self.string))

    def preamble(self) -> int:
        """Read what only the start of a file can hold, and return where that ends."""
        return 0

    def take(self, start: int, end: int) -> Text:
        """Take a stretch out of the prose."""
        self.collector.prose(self.text.slice(self._done, start))
        self._done = end
        return self.text.slice(start, end)

    def drop(self, start: int, end: int) -> int:
        self.take(start, end)
        return end

    def find(self, pattern: str, position: int) -> re.Match[str] | None:
        """The next match. It is remembered, so that many openers never search the same stretch."""
        since, match = self._found.get(pattern, (position + 1, None))
        if since > position or (match and match.start() < position):
            match = re.compile(pattern).search(self.string, position)
            self._found[pattern] = position, match
        return match

    def skip(self, match: re.Match[str]) -> int:
        return match.end()

    def definition(self, match: re.Match[str]) -> int:
        definer = DEFINER.match(self.string, match.start())
        if definer is None:
            return match.end()
        return self.drop(match.start(), self.collector.macros.define(definer, self.groups))

    def environment(self, match: re.Match[str]) -> int:
        name = match["name"]
        closer = self.find(rf"\\\\?end\s*\{{{re.escape(name)}\}}", match.end())
        if closer is None:
            return self.unclosed(match)
        return self.maths(match, closer, display=name != "math", environment=name)

    def delimited(self, match: re.Match[str], closing: str, *, display: bool) -> int:
        closer = self.find(closing, match.end())
        if closer is None:
            return self.unclosed(match)
        blank = self.find(BLANK_LINE.pattern, match.end())
        if blank and blank.start() < closer.start():
            # A forgotten delimiter must not turn the prose after it into mathematics.
            inside = self.string[match.end() : min(closer.start(), blank.end() + 2000)]
            if reads_as_prose(inside):
                return self.unclosed(match)
        return self.maths(match, closer, display=display)

    def unclosed(self, match: re.Match[str]) -> int:
        self.collector.problem(self.take(*match.span()), f"{match[0]} is never closed")
        return match.end()

    def maths(
        self, opener: re.Match[str], closer: re.Match[str], *, display: bool, environment: str = ""
    ) -> int:
        whole = self.take(opener.start(), closer.end())
        body = self.repair(self.text.slice(opener.end(), closer.start()), opener)
        body = self.collector.uncomment(body)
        self.collector.formula(whole, body, display=display, environment=environment)
        return closer.end()

    def repair(self, body: Text, opener: re.Match[str]) -> Text:
        """Undo what the format did to a formula."""
        return body
