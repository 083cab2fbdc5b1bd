"""`check` on one article, on a shelf of published documents, and on ten times the text."""

import tempfile
from functools import partial
from pathlib import Path

from harness import DERIVATION, SHARED, Row, against_sympy, call, in_turns, process, report

from derivation import check

HEADER = "| $x$ | $y$ | $x - \\bar{x}$ | $xy$ |\n|---|---|---|---|\n"


def table(count):
    """Centred data, so that every cell is short."""
    xs = range(-count // 2, count // 2 + 1)
    return HEADER + "".join(f"| {x} | {x % 7} | {x} | {x * (x % 7)} |\n" for x in xs)


def rows():
    for name in ("housing.md", "three-points.md"):
        seconds = process(DERIVATION, "check", SHARED / "seeds" / name, repeat=5).seconds
        yield against_sympy(f"`check`, one article ({name})", seconds, 1)
    shelf = partial(process, DERIVATION, "check", SHARED / "documents", repeat=1)
    yield in_turns("`check`, 44 published documents", lambda: shelf().seconds, 7, 15)
    article = (SHARED / "seeds" / "three-points.md").read_text(encoding="utf-8") + "\n\n"
    with tempfile.TemporaryDirectory() as folder:
        times = []
        for copies in (3, 30):
            path = Path(folder, "long.md")
            path.write_text(article * copies, encoding="utf-8")
            times.append(process(DERIVATION, "check", path, repeat=1).seconds)
    yield Row("`check`, an article 30 times over", times[1], "3 times over", times[0], 11)
    short, long = (call(partial(check, text=table(count)), 1) for count in (300, 3000))
    yield Row("`check()`, a table of 3,000 rows", long, "300 rows", short, 11)


if __name__ == "__main__":
    report(rows())
