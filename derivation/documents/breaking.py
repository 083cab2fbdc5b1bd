"""Break one long formula where a typesetter would: before a sign, as far outside as possible."""

import re
from fractions import Fraction
from typing import NamedTuple

from derivation.documents.model import Chain, Formula, Latex
from derivation.documents.prose import source_of
from derivation.documents.widths import width
from derivation.terms import SLASH, look
from derivation.terms.nodes import Div, Function, Group, Mul, Number, Pow, Relation, Term
from derivation.terms.tree import map_children, ungroup

TOKEN = re.compile(
    r"\\(?:left|right|[bB]igg?[lr]?)(?![a-zA-Z])\s*(?:\\[a-zA-Z]+|\\?.)|\\[a-zA-Z]+|\\?."
)
_RELATIONS = frozenset(
    ["=", "<", ">", *(f"\\{name}" for name in ["approx", "le", "leq", "ge", "geq", "ne", "neq"])]
)
_BINDS = re.compile(r"(?:\\not|[_^])\s*$")
_ONE = Number(Fraction(1))
_TALL = re.compile(r"\\(?:d?frac|sum|prod|begin)")


class _Piece(NamedTuple):
    source: str
    penalty: int  # For breaking before it.


def sides(source: str) -> list[str]:
    """`a = b < c` as `a`, `= b` and `< c`."""
    cuts, depth = [0], 0
    for token in TOKEN.finditer(source):
        text = token[0]
        if text in ("{", "(", "[", "\\begin") or (text.startswith("\\left") and _sized(text)):
            depth += 1
        elif text in ("}", ")", "]", "\\end") or (text.startswith("\\right") and _sized(text)):
            depth -= 1
        elif depth == 0 and text in _RELATIONS and not _BINDS.search(source, 0, token.start()):
            cuts.append(token.start())
    return [source[start:end].strip() for start, end in zip(cuts, [*cuts[1:], None], strict=True)]


def _sized(token: str) -> bool:
    r"""Whether this is \left( and the like, and not \leftarrow."""
    return not token[1:].isalpha()


def opened(formula: Formula, room: float) -> str:
    """LaTeX with no fraction or root wider than `room`, since neither can be broken."""

    def reshape(term: Term) -> Term:
        if width(source_of(term)) <= room:
            return term
        term = map_children(term, reshape)
        if isinstance(term, Div) and not term.slash:
            above, below = ungroup(term.numerator), ungroup(term.denominator)
            if width(source_of(below)) < room / 2:
                return Mul((Div(_ONE, below), Group(above, look("["))))
            return Div(Group(above, look("[")), Group(below, look("[")), look=SLASH)
        if isinstance(term, Function) and term.name == "sqrt":
            half = Div(_ONE, Number(Fraction(2)), look=SLASH)
            return Pow(Group(ungroup(term.arguments[0]), look("[")), half)
        return term

    def both(relation: Relation) -> Relation:
        return Relation(reshape(relation.left), reshape(relation.right), relation.sign)

    if isinstance(formula, Latex):
        return formula.source
    if isinstance(formula, Chain):
        return source_of(Chain(tuple(map(both, formula.relations))))
    return source_of(both(formula) if isinstance(formula, Relation) else reshape(formula))


def broken(source: str, room: float, indent: float = 0.0) -> list[str]:
    """Lines within `room`, of which all but the first will be indented."""
    if width(source) <= room:
        return [source]
    pieces = _pieces(_with_fixed_brackets(source, room - indent - 2))
    widths = [width("{}" + piece.source) for piece in pieces]
    # best[k]: the least cost of setting the first k pieces, and where their last line starts.
    best = [(0.0, 0)]
    for end in range(1, len(pieces) + 1):
        options, used = [], 0.0
        for start in range(end - 1, -1, -1):
            used += widths[start]
            spare = room - used - (indent if start else 0)
            if spare < 0 and start < end - 1:
                break
            cost = 10 + 4 * pieces[start].penalty + 6 * (spare / room) ** 2
            options.append((best[start][0] + cost, start))
        best.append(min(options))
    lines, end = list[str](), len(pieces)
    while end:
        start = best[end][1]
        lines.insert(0, "".join(piece.source for piece in pieces[start:end]).strip())
        end = start
    # A product that runs over a break needs its sign.
    return [
        f"\\times {line}" if at and re.match(r"\(|\[|\\left|\\[bB]igg?l|\\sum", line) else line
        for at, line in enumerate(lines)
    ]


def _with_fixed_brackets(source: str, room: float) -> str:
    r"""A break cannot fall between \left and \right, so wide pairs get a fixed size."""
    open_tokens, changes = [], []
    for token in TOKEN.finditer(source):
        if token[0].startswith("\\left") and _sized(token[0]):
            open_tokens.append(token)
        elif token[0].startswith("\\right") and _sized(token[0]):
            left = open_tokens.pop()
            inside = source[left.start() : token.end()]
            if width(inside) > room:
                size = "\\bigg" if _TALL.search(inside) else "\\big"
                changes += [(left.start(), 5, f"{size}l"), (token.start(), 6, f"{size}r")]
    for start, length, command in sorted(changes, reverse=True):
        source = source[:start] + command + source[start + length :]
    return source


def _pieces(source: str) -> list[_Piece]:
    pieces, start, penalty = [], 0, 0
    sealed = brackets = 0  # Depth within what cannot be broken, and within what can.
    after_operand = after_bracket = False
    for token in TOKEN.finditer(source):
        text, cost = token[0], None
        if text.isspace():
            continue
        opens = text in ("(", "[") or bool(re.match(r"\\[bB]igg?l", text))
        closes = text in (")", "]") or bool(re.match(r"\\[bB]igg?r", text))
        sign = text in _RELATIONS or text in ("+", "-", "\\pm", "\\cdot", "\\times", "/")
        if not sealed and after_operand:
            if text in _RELATIONS or text in ("\\quad", "\\qquad"):
                cost = 4 * brackets
            elif sign:
                cost = 4 * brackets + (1 if text in ("+", "-", "\\pm", "/") else 2)
            elif after_bracket and (opens or text.startswith(("\\left", "\\sum"))):
                cost = 4 * brackets + 3
        if cost is not None:
            pieces.append(_Piece(source[start : token.start()], penalty))
            start, penalty = token.start(), cost
        if text in ("{", "\\begin") or (text.startswith("\\left") and _sized(text)):
            sealed += 1
        elif text in ("}", "\\end") or (text.startswith("\\right") and _sized(text)):
            sealed -= 1
            closes = text.startswith("\\right")
        elif not sealed:
            brackets += opens - closes
        after_operand, after_bracket = not (sign or opens or text in ("^", "_")), closes
    return [*pieces, _Piece(source[start:], penalty)]
