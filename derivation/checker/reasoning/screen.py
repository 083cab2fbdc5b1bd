"""Rule out a relation that fails at a point where its premises hold."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import TypeAlias

from derivation.checker.reasoning.chance import Chance, Unclear, is_law
from derivation.checker.reasoning.sketch import GIVING_UP, Bound, Cell, Sketch
from derivation.terms import Function, Mean, Relation

_ROUNDS = 8
_MAX_TRIED = 12  # Numbers that may be moved to meet the premises.
_NUDGE = 1e-6
_SOLVED = 1e-7
_DIFFERENT = 1e-4

# How the residuals change, and the move of some numbers that changes them so.
Direction: TypeAlias = tuple[list[float], dict[Cell, float]]


class Screen:
    def __init__(
        self,
        definitions: Sequence[Relation],
        equations: Sequence[Relation],
        counts: Collection[str],
        flat: bool,
        chance: Chance | None = None,
    ) -> None:
        laws = list(filter(is_law, equations)) if chance else []
        self._sketch = Sketch([*definitions, *laws], counts, flat, chance)
        self._instances: list[tuple[Relation, Bound]] = []
        self._is_ready = False
        unmet = [equation for equation in equations if equation not in laws]
        unmet += [d for d in definitions if isinstance(d.left, Mean | Function) and not is_law(d)]
        with suppress(*GIVING_UP):
            if unmet:
                self._meet(unmet)
            self._is_ready = True

    def differs(self, claim: Relation) -> bool | None:
        """Whether the relation fails at the point, or None if that tells nothing."""
        if not self._is_ready or claim.sign in "≈≠":
            return None
        try:
            left, right = self._sketch.at(claim.left, {}), self._sketch.at(claim.right, {})
        except GIVING_UP:
            return None
        is_apart = abs(left - right) > _DIFFERENT * (abs(left) + abs(right) + 0.1)
        if claim.sign == "=":
            return is_apart
        return (is_apart and (left < right) == (claim.sign in "≥>")) or None

    def _meet(self, equations: Sequence[Relation]) -> None:
        """Newton's method, which takes one round where the equations are linear."""
        sketch = self._sketch
        for equation in equations:
            sketch.loose.clear()
            sketch.move({})
            sketch.at(equation.left, {}), sketch.at(equation.right, {})
            if len(sketch.loose) > 1:
                raise Unclear
            rows = [{letter: row + 1} for letter in sketch.loose for row in range(sketch.size)]
            self._instances += [(equation, row) for row in rows or [{}]]
        residuals = self._residuals()
        point = dict(sorted(sketch.point.items(), key=lambda item: _reluctance(item[0])))
        cells = list(point)[:_MAX_TRIED]
        worst: list[float] = []
        for _ in range(_ROUNDS):
            worst.append(max(map(abs, residuals)))
            if worst[-1] < _SOLVED:
                return
            if worst[2:] and worst[-1] > 0.9 * worst[-2]:  # It is not closing in on a root.
                raise Unclear
            move = self._move(point, cells, residuals)
            cells = list(move)
            for cell, step in move.items():
                point[cell] += step
                # A factor that is made zero or infinite meets an equation and means nothing.
                if not 1e-4 < abs(point[cell]) < 1e3 or (point[cell] < 0 and _reluctance(cell) > 1):
                    raise Unclear
            sketch.move({cell: point[cell] for cell in cells})
            residuals = self._residuals()
        raise Unclear

    def _residuals(self) -> list[float]:
        at = self._sketch.at
        return [at(given.left, row) - at(given.right, row) for given, row in self._instances]

    def _move(
        self, point: dict[Cell, float], cells: Sequence[Cell], residuals: list[float]
    ) -> dict[Cell, float]:
        """Eliminate with one number after another until no residual is left."""
        directions: list[Direction] = []
        for cell in cells:
            self._sketch.move({cell: point[cell] + _NUDGE})
            moved = self._residuals()
            self._sketch.move({cell: point[cell]})
            slopes = [(new - old) / _NUDGE for new, old in zip(moved, residuals, strict=True)]
            direction = _reduced((slopes, {cell: 1.0}), directions)
            if max(map(abs, direction[0])) > 1e-3:
                directions.append(direction)
                rest, move = _reduced((residuals, {}), directions)
                if max(map(abs, rest)) < 1e-4 * max(map(abs, residuals)):
                    return move
        raise Unclear


def _reduced(target: Direction, directions: Sequence[Direction]) -> Direction:
    changes, move = target
    for slopes, cells in directions:
        pivot = max(range(len(slopes)), key=lambda row: abs(slopes[row]))
        times = changes[pivot] / slopes[pivot]
        changes = [change - times * slope for change, slope in zip(changes, slopes, strict=True)]
        move |= {cell: move.get(cell, 0) - times * step for cell, step in cells.items()}
    return changes, move


def _reluctance(cell: Cell) -> int:
    """Responses enter most equations linearly, and spreads must stay positive."""
    family = str(cell[0])
    if "sigma" in family or "lambda" in family:
        return 2
    return family not in ("y", "Y") and ("beta" not in family and "theta" not in family)
