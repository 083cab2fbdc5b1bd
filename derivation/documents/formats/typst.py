"""Typst source. The functions that it calls are defined in the layout, page.typ."""

import re
from collections.abc import Sequence

from derivation.documents.breaking import broken
from derivation.documents.displays import Display, Row, arrange
from derivation.documents.drawing import Dots, Label, Stroke, draw
from derivation.documents.formats.typst_math import string, typst_math
from derivation.documents.formats.writer import LINE_MILLIMETRES, Writer, clean, item_labels
from derivation.documents.model import (
    Blank,
    Block,
    Callout,
    Document,
    Equations,
    Heading,
    Items,
    Paragraph,
    Plot,
    Prose,
    Space,
    Styled,
    Table,
)
from derivation.documents.prose import plain
from derivation.documents.tables import PADDING, Grid, fitted, with_plain_numerals
from derivation.documents.widths import pieces

_ROWS_KEPT_TOGETHER = 16
_ROWS_OF_A_DISPLAY_KEPT_TOGETHER = 3
_SIGN = re.compile("([≈≤≥≠])")
_APOSTROPHE = re.compile(r"(?<=[^\W\d_])'(?=[^\W\d_]|\s)")


class Typst(Writer):
    layout = "page.typ"
    separator = "\n"
    paged = True
    _depth = 0

    def parts(self, document: Document) -> dict[str, object]:
        return super().parts(document) | {"name": string(clean(document.title))}

    def blocks(self, blocks: Sequence[Block]) -> str:
        self._depth += 1
        written = super().blocks(blocks)
        self._depth -= 1
        return written

    def lead(self, block: Block, source: str) -> str:
        if isinstance(block, Paragraph):
            return source.replace("#par", "#lead", 1)
        # What stays with its neighbour cannot break, so it must be well short of a page.
        # A row of working, with its sums and its note, is twice as tall as one of a table.
        rows = len(block.rows) if isinstance(block, Table) else 2 * source.count("\n")
        short = isinstance(block, Plot) or rows <= _ROWS_KEPT_TOGETHER
        return f"#whole[{source}]" if short and not isinstance(block, Heading) else source

    def text(self, text: str) -> str:
        text = _APOSTROPHE.sub("’", "\u200b".join(pieces(text)) if text.isascii() else text)
        # The font of the text lacks these signs.
        words, *rest = _SIGN.split(text)
        marked = (f"#{string(part)};" if at % 2 else f"${part}$" for at, part in enumerate(rest))
        return f"#{string(words)};" + "".join(marked)

    def math(self, source: str) -> str:
        lines = broken(source, self.room / 2) if len(source) > 60 else [source]
        formula = f"${typst_math(' '.join(lines))}$"
        return f"#box({formula});" if "=" in source and len(source) < 16 else formula  # Unbroken.

    def styled(self, styled: Styled) -> str:
        return f"#{'strong' if styled.style == 'strong' else 'emph'}[{self.prose(styled.content)}];"

    def code(self, text: str) -> str:
        return f"#raw({string(text)});"

    def blank(self, blank: Blank) -> str:
        return f"#blank({blank.millimetres}mm);"

    def paragraph(self, paragraph: Paragraph) -> str:
        return f"#par[{self.prose(paragraph.content)}]"

    def heading(self, heading: Heading) -> str:
        aside = self.prose(heading.aside)
        aside = aside and f"#aside[{aside}]"
        return f"#heading(level: {heading.level})[{self.prose(heading.content)}{aside}]"

    def equations(self, equations: Equations) -> str:
        display = arrange(equations, self.room)
        if display.notes_above:
            return self._steps(display)
        room = f"(width: {display.note_room:.1f}em)" if display.notes_wrap else ""
        rows = [
            (
                typst_math(left, True),
                typst_math(right, True),
                note and f"#note{room}[{self.prose(note)}]",
            )
            for left, right, note in display.rows
        ]
        size = f"size: {display.scale:.2f}em, " * (display.scale < 1)
        if len(rows) > _ROWS_OF_A_DISPLAY_KEPT_TOGETHER and not display.boxed:
            cells = (
                f"  ($ {left} zws $, $ {left} zws {right} $, $ {note or ''} zws $),\n"
                for left, right, note in rows
            )
            return f"#long({size}\n{''.join(cells)})"
        lines = (
            f"{left} & {right}" + (f" && {note}" if note else "") for left, right, note in rows
        )
        return (
            f"#equations({'boxed: true, ' * display.boxed}{size}$ " + " \\\n  ".join(lines) + " $)"
        )

    def _steps(self, display: Display) -> str:
        """Rows too wide for a column of notes, each kept on the page of the note above it."""

        def step(row: Row) -> str:
            left, right = (f"$display({typst_math(side, True) or 'zws'})$" for side in row[:2])
            note = f"[{self.prose(row.note)}]" if row.note else "none"
            return f"  ({left}, {right}, {note}),\n"

        return (
            f"#steps(margin: {display.margin:.1f}em, size: {display.scale:.2f}em,"
            f" boxed: {str(display.boxed).lower()},\n{''.join(map(step, display.rows))})"
        )

    def table(self, table: Table) -> str:
        grids = fitted(with_plain_numerals(table), self.room)
        captions = [self.prose(table.caption)] + [""] * (len(grids) - 1)
        return "\n".join(map(self._grid, grids, captions))

    def _grid(self, grid: Grid, caption: str) -> str:
        def cells(row: list[Prose]) -> str:
            return "".join(f"[{self.prose(cell)}], " for cell in row)

        # Measuring a column would make Typst set each cell twice.
        widths = "".join(f"{column.width + PADDING:.2f}em, " for column in grid.columns)
        sides = "".join("left, " if column.flush_left else "right, " for column in grid.columns)
        body = "".join(map(cells, grid.rows))
        return (
            f"#data(columns: ({widths}), sides: ({sides}), size: {grid.scale:.2f}em,"
            f" breakable: {str(len(grid.rows) > _ROWS_KEPT_TOGETHER).lower()},"
            f" tall: {str('frac(' in body).lower()},"
            f" caption: {f'[{caption}]' if caption else 'none'},\n"
            f"  ({cells(grid.header)}),\n  ({body}),\n  ({cells(grid.totals)}))"
        )

    def items(self, items: Items) -> str:
        entries = (
            f"({string(label)}, [{self.blocks(item)}]),\n"
            for label, item in zip(item_labels(items), items.items, strict=True)
        )
        return f"#items({''.join(entries)})"

    def callout(self, callout: Callout) -> str:
        return f"#callout[{self.blocks(callout.blocks)}]"

    def plots(self, plots: list[Plot]) -> str:
        figures = (
            f"({picture(plot, half=len(plots) == 2)}, {string(clean(plain(plot.alt)))},"
            f" [{self.prose(plot.caption)}]),"
            for plot in plots
        )
        return f"#plots({''.join(figures)})"

    def space(self, space: Space) -> str:
        return f"#room({min(space.lines * LINE_MILLIMETRES, 200)}mm)"

    def page_break(self) -> str:
        return "#pagebreak(weak: true)" if self._depth == 1 else "#colbreak(weak: true)"


def picture(plot: Plot, *, half: bool = False) -> str:
    drawing = draw(plot, half=half)
    shapes = "\n".join(map(_shape, drawing.shapes))
    return f"box(width: {drawing.width}pt, height: {drawing.height}pt, {{\n{shapes}\n}})"


def _shape(shape: Stroke | Dots | Label) -> str:
    if isinstance(shape, Label):
        x, y = shape.at
        words = f"text({shape.size}pt, top-edge: 0pt, {string(clean(shape.text))})"
        words = f"emph({words})" if shape.italic else words
        shift = {"start": 0, "middle": 105, "end": 210}[shape.anchor]
        side = {"start": "left", "middle": "center", "end": "right"}[shape.anchor]
        label = f"box(width: 210pt, align({side}, {words}))"
        label = label if shape.upright else f"rotate(-90deg, {label})"
        return f"place(top + left, dx: {x - shift:.1f}pt, dy: {y:.1f}pt, {label})"
    colour = f'rgb("{shape.colour}")'
    if isinstance(shape, Stroke):
        moves = "".join(
            f"curve.{'line' if at else 'move'}(({x:.1f}pt, {y:.1f}pt)), "
            for path in shape.paths
            for at, (x, y) in enumerate(path)
        )
        dash = ', dash: "dashed"' * shape.dashed
        pen = f"(paint: {colour}, thickness: {shape.thickness}pt{dash})"
        return f"place(top + left, curve(stroke: {pen}, {moves}))"
    paint = f"fill: white, stroke: 0.8pt + {colour}" if shape.hollow else f"fill: {colour}"
    corners = "".join(
        f"({x - shape.radius:.1f}pt, {y - shape.radius:.1f}pt), " for x, y in shape.centres
    )
    dot = f"circle(radius: {shape.radius}pt, {paint})"
    return f"for (x, y) in ({corners}) {{ place(top + left, dx: x, dy: y, {dot}) }}"
