"""Which decimal mark a document uses."""

import re
from collections.abc import Iterable

from derivation.checker.reading import Formula, Passage, Table

_MARKED = re.compile(r"[.,]\}?\d")
_SUBSCRIPT = re.compile(r"[_^]\{[^{}]*\}")
_POINT = re.compile(r"\d\.(?:\d{1,2}|\d{4,})(?!\d)|\b0\.\d")
# A list such as 1,2,3 and a pair such as (1,2) are no evidence.
_COMMA = re.compile(
    r"(?<![\d,(\[{.])-?\d+,(?:\d{1,2}|\d{4,})(?![\d)\]]|\s*,\s*[\d\\.])|\d\{,\}(?:\d{1,2}|\d{4,})(?!\d)"
    r"|(?<![\d,])0(?:\{,\}|,)\d{3}|\d\.\d{3}(?:\{,\}|,)\d{1,2}(?![\d.])"
)
_BRACED_COMMA = re.compile(r"\d\{,\}\d{1,2}(?!\d)")  # No list is typed so: it counts twice.
_INDEX_LIST = re.compile(r"\b[ijk]\s*=\s*\d,\s*\d")


def decimal_comma(passages: Iterable[Passage]) -> bool:
    """Whether the document writes 1,5 for one and a half."""
    commas = points = 0
    for passage in passages:
        if isinstance(passage, Formula) and _MARKED.search(passage.content.text):
            texts = [_INDEX_LIST.sub("", _SUBSCRIPT.sub("", passage.content.text))]
        elif isinstance(passage, Table):
            texts = [cell.text for row in passage.rows for cell in row]
        else:
            continue
        for text in texts:
            commas += len(_COMMA.findall(text)) if "," in text else 0
            commas += len(_BRACED_COMMA.findall(text)) if "{,}" in text else 0
            points += len(_POINT.findall(text)) if "." in text else 0
    return commas > points and commas > 1
