"""Look for telling words in prose, whatever their case.

>>> Phrases(r"if\\b|suppos", "如果").occur_in("Supposing so"), Phrases(r"if\\b").occur_in("motif")
(True, False)
"""

import re

from derivation.lazy import lazy


class Phrases:
    """Patterns in lower case: `words` match from the start of a word, and `others` anywhere.

    Lowering the text is several times quicker than re.IGNORECASE, and skipping to a \\W than
    trying \\b at each place. A pattern is compiled only if a document needs it.
    """

    def __init__(self, words: str, others: str = "") -> None:
        self._sources = rf"\W(?:{words})", others

    @lazy
    def _patterns(self) -> list[re.Pattern[str]]:
        return list(map(re.compile, filter(None, self._sources)))

    def occur_in(self, text: str) -> bool:
        lowered = f" {text.lower()}"
        return any(pattern.search(lowered) for pattern in self._patterns)
