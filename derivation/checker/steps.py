"""What the checker says about each relation and table cell of a document."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, TypeAlias

from msgspec import Struct

if TYPE_CHECKING:
    from derivation.checker.reading.source import Place

Status: TypeAlias = Literal["proved", "computed", "tested", "assumed", "unchecked", "wrong"]
STATUSES: tuple[Status, ...] = ("proved", "computed", "tested", "assumed", "unchecked", "wrong")


class Finding(Struct, frozen=True):
    """A judgement that has no place yet."""

    status: Status
    message: str  # The counterexample or right value, or why the step is assumed or unchecked.
    fix: str | None = None  # The side after the one small edit that repairs it, in LaTeX.
    conditions: tuple[str, ...] = ()  # In LaTeX.
    counterexample: Mapping[str, str] | None = None

    def at(self, start: Place, end: Place, text: str) -> Step:
        return Step(
            start, end, self.status, text, self.message, self.fix, self.conditions,
            self.counterexample,
        )  # fmt: skip


@dataclass(frozen=True, slots=True)
class Step:
    """A relation or table cell, from its sign to the last character of its right side."""

    start: Place
    end: Place
    status: Status
    text: str  # The relation in LaTeX, with its left side even where that stands on an earlier row.
    message: str
    fix: str | None = None
    conditions: tuple[str, ...] = ()
    counterexample: Mapping[str, str] | None = None
