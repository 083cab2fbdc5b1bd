"""Part a row at its columns, spaces, punctuation, arrows and words."""

import re
from itertools import pairwise

from msgspec import Struct, field
from msgspec.structs import replace

from derivation.terms.parsing.rows import GAPS, OPERATORS, first_kind, outer_places
from derivation.terms.parsing.scanner import Token
from derivation.terms.vocabulary import CONNECTIVES, UNITS, joins_formulas

_LOOK_AHEAD = 400  # Tokens.
_STOPS = frozenset([*GAPS, ",", ";", "arrow", "text", ":", "\\forall"])
_NOT_A_FACTOR = re.compile(r"[^A-Za-z ]|\b(?:per|square|sq|units|we)\b| .* ")
_SCALES = re.compile(r"hundred|thousand|million|billion|percent|^[kKM]$|%")


class Cell(Struct):
    """A stretch of one row between separators. Its brackets are whole."""

    before: str  # The kind of the separator that opens it.
    column: int
    arrow: str = ""
    lead: str = ""
    tokens: list[Token] = field(default_factory=list)
    signs: list[int] = field(default_factory=list)  # Where the outer relation signs stand.


def _is_words(token: Token) -> bool:
    return token.kind == "text" or (token.kind == "name" and joins_formulas(token.text))


def split_cells(source: str, row: list[Token]) -> list[Cell]:
    cells = [Cell("", 0)]
    column = 0
    places = outer_places(row)
    outside = [row[place] for place in places]
    for count, (place, end) in enumerate(pairwise([*places, len(row)]), 1):
        cell, token = cells[-1], row[place]
        kind = token.kind
        if kind == "name" and token.font and _is_unit(cell, token, row[place + 1 : place + 2]):
            token, kind = replace(token, kind="text", font=""), "text"
        elif kind == "(" and cell.signs and opens_range(row[place : place + 8]):
            cells.append(cell := Cell("\\quad", column))
        if end > place + 1:
            cell.tokens += [inner for inner in row[place:end] if inner.kind != "\\quad"]
        elif kind in _STOPS or kind in (".", "relation") or _is_words(token):
            rest = outside[count : count + _LOOK_AHEAD]
            if _separates(cell, token, rest):
                column += kind == "&" and bool(cell.tokens)
                if kind == ":" and not cell.signs and cell.tokens:
                    cell.lead = source[cell.tokens[0].start : token.start].strip()
                    cell.tokens = []
                    continue
                if cell.tokens or (kind == "," and cell.lead and len(cells) > 1):
                    cells.append(cell := Cell(kind, column))
                elif kind in GAPS and cell.before != ",":
                    cell.before = cell.before or kind
                if kind in ("arrow", "relation"):
                    cell.arrow = token.text.replace("→", "⇒")
                elif _is_words(token) or kind == "\\forall":
                    cell.lead = f"{cell.lead} {token.text}".strip()
            elif kind == "\\quad" and token.text.strip() and _interrupts(cell, rest):
                cell.tokens.append(replace(token, kind="unknown"))
            elif kind not in GAPS:
                if kind == "relation":
                    cell.signs.append(len(cell.tokens))
                cell.tokens.append(token)
        else:
            cell.tokens.append(token)
    return cells


def _is_unit(cell: Cell, word: Token, following: list[Token]) -> bool:
    """Whether an upright word after a number, at the end of a side, is its unit."""
    if not cell.tokens or cell.tokens[-1].kind != "number":
        return False
    if following and following[0].kind not in {".", "relation", *_STOPS}:
        return False
    worded = word.font == "text" and len(word.text) > 1 and word.text.islower()
    return word.font != "bold" and (word.text in UNITS or (worded and _is_lone_number(cell)))


def _is_lone_number(cell: Cell) -> bool:
    side = cell.tokens[cell.signs[-1] + 1 if cell.signs else 0 :]
    return [token.kind for token in side] in (["number"], ["-", "number"])


def opens_range(tokens: list[Token]) -> bool:
    """Whether (i = 1, ...) starts here."""
    kinds = [token.kind for token in tokens[:5]]
    return kinds == ["(", "name", "relation", "number", ","] and tokens[1].text in "ijkt"


def _interrupts(cell: Cell, rest: list[Token]) -> bool:
    """Whether a wide space has mathematics on both sides, which may or may not be one product."""
    joining = {"relation", *OPERATORS}
    return cell.tokens[-1].kind not in joining and first_kind(rest) not in joining


def _relation_ahead(rest: list[Token]) -> bool:
    """Whether a relation sign comes before the next separator."""
    for token in rest:
        if token.kind == "relation" or token.kind in _STOPS - {"&"}:
            return token.kind == "relation"
    return False


def _separates(cell: Cell, token: Token, rest: list[Token]) -> bool:
    """Whether a token outside brackets ends the cell, or leads in to it."""
    kind, following = token.kind, first_kind(rest)
    last = cell.tokens[-1] if cell.tokens else None
    unfinished = last is not None and (last.kind == "relation" or last.kind in OPERATORS)
    if kind == "relation":
        return token.text == "→" and (not last or (bool(cell.signs) and _relation_ahead(rest)))
    if kind in GAPS:
        if kind == "&" and rest and rest[0].kind == "&" and cell.signs and not unfinished:
            return following != "relation"
        if following == "-" and cell.signs and not unfinished:
            return _relation_ahead(rest[[each.kind for each in rest].index("-") :])
        if last and (unfinished or following == "relation" or following in OPERATORS):
            return False
        if kind == "&" or not last:
            return bool(cell.signs) or not last
        beyond = [each for each in rest if each.kind not in GAPS]
        if not beyond or following in {"|", ".", *_STOPS} or beyond[0].font == "text":
            return True
        noted = following in ("(", "[") and (len(beyond) == 1 or beyond[1].kind in {".", *_STOPS})
        listed = [each.kind for each in beyond[:2]] == ["name", ","]
        return noted or listed or _relation_ahead(beyond) or not cell.signs
    if kind == ",":
        digits = last and rest and last.kind == rest[0].kind == "number"
        return not (digits and last and last.end + 1 == rest[0].start)
    if kind == ".":
        return not rest or rest[0].kind in _STOPS or _is_words(rest[0])
    if kind == ":":
        return not cell.signs or not rest
    if not _is_words(token):
        return True
    if unfinished or (last and last.kind in ("_", "^", "accent", "function")):
        return False
    words = token.text.lower().split()
    if words and words[0].strip("(") in CONNECTIVES:
        return True
    direct = rest[0].kind if rest else ""
    if following == "relation" or direct in OPERATORS - {"-"} or direct in ("_", "^"):
        return not last and cell.before == "" and token.text.endswith(":")
    if direct == "-" and not token.text.endswith(":") and words[-1] not in CONNECTIVES:
        return False
    attached = bool(last) and token.font == "text" and token.text[0] not in "(["
    if last and last.kind == "number":
        # In 150 + 0.14 \text{ area} the word is a factor; after a lone number it is a unit.
        spoken = not attached and bool(_NOT_A_FACTOR.search(token.text))
        unit = _is_lone_number(cell) or token.text in UNITS or spoken
        return unit and direct not in ("(", "number") and not _SCALES.search(token.text)
    return not attached
