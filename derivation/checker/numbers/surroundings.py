"""The words and formulas on either side of a formula."""

import re
from collections.abc import Iterable, Sequence

from derivation.checker.reading import Formula, Passage, Prose
from derivation.lazy import lazy

_REACH = 12  # Passages on each side.
_LONGEST = 300  # Characters of each.
_SENTENCE_END = re.compile(r"[.!?。](?:\s|\Z)|\n\s*\n")
_LONGEST_GLUE = 30  # Characters between the formulas of one list.


class Surroundings:
    def __init__(self, passages: Sequence[Passage], position: int) -> None:
        self._passages, self._position = passages, position
        own = passages[position]
        self.typed = own.content.text if isinstance(own, Formula) else ""
        self.display = isinstance(own, Formula) and own.display

    @property
    def _earlier(self) -> Iterable[Passage]:
        return reversed(self._passages[max(self._position - _REACH, 0) : self._position])

    @property
    def _later(self) -> Iterable[Passage]:
        return self._passages[self._position + 1 : self._position + 1 + _REACH]

    @lazy
    def before(self) -> str:
        """The start of the sentence, without its formulas."""
        words = " ".join(text[-_LONGEST:] for text in reversed(_words(self._earlier)))
        return _SENTENCE_END.split(words.rstrip() if self.display else words)[-1]

    @lazy
    def after(self) -> str:
        """The rest of the sentence with its full stop, or the sentence that follows a display."""
        words = " ".join(text[:_LONGEST] for text in _words(self._later)).lstrip()
        end = _SENTENCE_END.search(words)
        return words[: end.end()] if end else words

    @property
    def earlier(self) -> str:
        """The last few passages, formulas and all."""
        near = (passage for passage in self._earlier if isinstance(passage, Prose | Formula))
        return " ".join(passage.content.text[-_LONGEST:] for passage in near)

    @lazy
    def listed(self) -> str:
        """This formula, and those that only a word or two separate from it."""
        found = [self.typed]
        for side in (self._earlier, self._later):
            for passage in side:
                if isinstance(passage, Formula) and passage.display == self.display:
                    found.append(passage.content.text)
                elif not isinstance(passage, Prose) or not _is_glue(passage.content.text):
                    break
        return " ".join(found)


def _words(passages: Iterable[Passage]) -> list[str]:
    """The prose up to the first display, table or heading."""
    found = []
    for passage in passages:
        if isinstance(passage, Prose):
            found.append(passage.content.text)
        elif not isinstance(passage, Formula) or passage.display:
            break
    return found


def _is_glue(prose: str) -> bool:
    return len(prose) <= _LONGEST_GLUE and len(prose.split()) <= 3
