"""Gather the cells of a display into statements, with their remarks and qualifiers."""

from itertools import pairwise

from msgspec import Struct, field

from derivation.terms.parsing.cells import Cell, opens_range, split_cells
from derivation.terms.parsing.cursor import NESTING
from derivation.terms.parsing.rows import is_related, outer, split_rows
from derivation.terms.parsing.scanner import Token


class Piece(Struct):
    """A statement whose sides are still tokens."""

    row: int = 0
    column: int = 0
    arrow: str = ""
    lead: str = ""
    remark: str = ""
    sides: list[list[Token]] = field(default_factory=lambda: [[]])
    signs: list[Token] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)  # One for each sign.
    qualifiers: list[str] = field(default_factory=list)
    subjects: list[list[Token]] = field(default_factory=list)


def lay_out(source: str, tokens: list[Token]) -> list[Piece]:
    builder = _Builder(source)
    for number, row in enumerate(split_rows(tokens)):
        if row[0].kind == "(" and len(outer(row)) == 1 and is_related(row[1:-1]):
            row = row[1:-1]
        builder.add_row(number, split_cells(source, row))
    return builder.pieces


class _Builder:
    def __init__(self, source: str) -> None:
        self.source = source
        self.pieces: list[Piece] = []
        self.above: list[Piece] = []  # The statements of the last row that had any.
        self.arrow = self.lead = ""  # Waiting for their statement, perhaps on the next row.

    def text(self, tokens: list[Token]) -> str:
        return self.source[tokens[0].start : tokens[-1].end]

    def add_row(self, row: int, cells: list[Cell]) -> None:
        current: Piece | None = None  # The last statement that this row added to.
        first_link = place = 0
        touched: list[Piece] = []
        while place < len(cells):
            cell = cells[place]
            end = place + 1
            while end < len(cells) and self.is_listed(cells[end - 1], cells[end], cell):
                end += 1
            group, place = cells[place:end], end
            self.arrow = cell.arrow or self.arrow
            if current and (qualifier := self.qualifier(group)):
                current.qualifiers.append(qualifier)
            elif not cell.tokens or self.is_aside(cell, current, len(cells)):
                words = (
                    f"{cell.lead} {self.text(cell.tokens)}".strip() if cell.tokens else cell.lead
                )
                if current and words:
                    current.remark = words
                    for link in range(first_link, len(current.remarks)):
                        current.remarks[link] = f"{current.remarks[link]} {words}".strip()
                elif not cell.tokens:
                    self.lead = words or self.lead
            else:
                current = self.continued(cell, current) or self.start(row, cell)
                first_link = len(current.signs)
                self.fill(current, group)
                touched.append(current)
        self.above = touched or self.above

    def is_listed(self, before: Cell, cell: Cell, first: Cell) -> bool:
        """Whether a cell belongs to the same list: x = 1, 2, 3 or a, b > 0."""
        if cell.before != "," or cell.arrow or cell.lead or not (cell.tokens and before.tokens):
            return False
        if first.signs:
            short = len(cell.tokens) < 4 and before.tokens[-1].kind in ("number", "dots")
            listed = short or "dots" in (cell.tokens[0].kind, before.tokens[-1].kind)
            return not cell.signs and (listed or cell.tokens[0].kind == "number")
        return not before.signs and cell.signs[:1] != [0]

    def qualifier(self, group: list[Cell]) -> str:
        first = group[0]
        if not first.tokens:
            return ""
        text = self.text([first.tokens[0], group[-1].tokens[-1]])
        if first.lead in ("\\forall", "∀"):
            return f"\\forall {text}"
        tokens = [token for cell in group for token in cell.tokens]
        if opens_range(tokens):
            return text
        counter = tokens[0].text in ("i", "j", "k", "t") and len(tokens) > 2
        ranging = any(token.kind in ("dots", ",") or token.text == "∈" for token in tokens)
        counter = counter and tokens[1].kind in ("relation", "name")
        return text if counter and (ranging or len(group) > 1) else ""

    def is_aside(self, cell: Cell, current: Piece | None, count: int) -> bool:
        """A note or an equation number that stands apart in its row."""
        if cell.arrow or cell.before == ",":
            return False
        if count > 1 and len(outer(cell.tokens)) == 1:
            return cell.tokens[0].kind in ("(", "[") or cell.tokens[0].font == "text"
        return current is not None and not cell.signs

    def continued(self, cell: Cell, current: Piece | None) -> Piece | None:
        """The statement that a cell with no left side carries on."""
        if cell.signs[:1] != [0] or not self.pieces:
            return None
        if current and current.column == cell.column:
            return current
        beside = self.above or self.pieces[-1:]
        # Of "a = b && \text{as } c = d", the next row continues a = b.
        main = [piece for piece in beside if not piece.lead or piece is beside[0] or piece.arrow]
        piece = next((each for each in reversed(main) if each.column == cell.column), main[-1])
        self.arrow = self.lead = ""
        return piece

    def start(self, row: int, cell: Cell) -> Piece:
        piece = Piece(row, cell.column, self.arrow, cell.lead or self.lead)
        self.arrow = self.lead = ""
        self.pieces.append(piece)
        return piece

    def fill(self, piece: Piece, group: list[Cell]) -> None:
        main = next((cell for cell in group if cell.signs), group[0])
        for cell in group:
            if cell is not main and main.signs and not piece.signs:
                piece.subjects.append(cell.tokens)
                continue
            if cell is not main:
                piece.sides[-1].append(Token(",", ",", cell.tokens[0].start, cell.tokens[0].start))
            for sign, end in pairwise([-1, *cell.signs, len(cell.tokens)]):
                if sign >= 0:
                    piece.signs.append(cell.tokens[sign])
                    piece.remarks.append("")
                    piece.sides.append([])
                side = cell.tokens[sign + 1 : end]
                is_aligned = side and "&" in self.text(side)
                piece.sides[-1] += _unaligned(side) if is_aligned else side


def _unaligned(tokens: list[Token]) -> list[Token]:
    """Without each & that is not in a matrix."""
    kept, inner = [], 0
    for token in tokens:
        if token.kind in ("\\begin", "\\end"):
            inner += NESTING[token.kind]
        if inner or token.kind != "&":
            kept.append(token)
    return kept
