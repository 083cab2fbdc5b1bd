"""One step of gradient descent worked in full, and many steps computed."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from operator import mul, sub
from typing import NamedTuple, Protocol

from msgspec.structs import replace

from derivation.documents import Chain
from derivation.errors import InputError
from derivation.terms import Relation, Symbol, Term
from derivation.worked.evaluation import UndefinedError
from derivation.worked.notation import N, formula
from derivation.worked.precision import Amount, Precision, magnitude, round_to
from derivation.worked.worksheet import Worksheet

MAX_STEPS = 500
_MIN_STEPS = 12
_ROW_STEPS = 50_000  # Rows times steps.
_TRIAL_STEPS = 10
_SMALLEST_RATE = -60  # As a power of ten.
_SPARE_DIGITS = 12  # Exact iterates would grow longer at every step.


Point = tuple[Fraction, ...]


class Step(NamedTuple):
    gradients: list[Chain]
    updates: list[Chain]


class Iterate(NamedTuple):
    values: Point
    loss: Fraction


class Run(NamedTuple):
    iterates: list[Iterate]
    ending: str  # "settled", "stalled" if the next step would raise the loss, or "unfinished".


def updated(parameter: Symbol) -> Symbol:
    return replace(parameter, mark="new")


def take_step(
    sheet: Worksheet,
    derivatives: Mapping[Symbol, Relation],
    rate: Symbol,
    precision: Precision | None = None,
) -> Step:
    """From the values that the worksheet has for the parameters."""
    gradients = [sheet.work(line.left, line.right, precision) for line in derivatives.values()]
    updates = [
        sheet.work(updated(name), formula("m - a g", m=name, a=rate, g=line.left), precision)
        for name, line in derivatives.items()
    ]
    return Step(gradients, updates)


class Surface(Protocol):
    """A loss and its gradient on the worksheet's data, as functions of the parameters."""

    @property
    def sheet(self) -> Worksheet: ...
    @property
    def gradients(self) -> Mapping[Symbol, Term]: ...
    def loss(self, point: Point) -> Fraction: ...
    def gradient(self, point: Point) -> Point: ...


@dataclass(frozen=True)
class ExactSurface:
    sheet: Worksheet
    gradients: Mapping[Symbol, Term]
    formula: Term

    def loss(self, point: Point) -> Fraction:
        return self._at(self.formula, point)

    def gradient(self, point: Point) -> Point:
        return tuple(self._at(term, point) for term in self.gradients.values())

    def _at(self, term: Term, point: Point) -> Fraction:
        values: dict[Term, Amount] = dict(zip(self.gradients, map(Amount, point), strict=True))
        return self.sheet.evaluate(term, values).at().number


def starting_point(surface: Surface, given: Mapping[Symbol, Fraction]) -> Point:
    """Zeros, or ones if the loss is undefined or level there, for the values not `given`."""
    zeros, ones = (
        tuple(given.get(name, Fraction(default)) for name in surface.gradients)
        for default in (0, 1)
    )
    with suppress(UndefinedError):
        surface.loss(zeros)
        if any(surface.gradient(zeros)):
            return zeros
    return ones


def descend(surface: Surface, start: Point, rate: Fraction, steps: int = MAX_STEPS) -> Run:
    """Until the printed digits settle or the steps run out. Long data get fewer steps."""
    digits = surface.sheet.precision.digits
    values, iterates = start, [Iterate(start, surface.loss(start))]
    for _ in range(min(steps, max(_MIN_STEPS, _ROW_STEPS // int(surface.sheet[N])))):
        try:
            moves = [rate * slope for slope in surface.gradient(values)]
            values = tuple(
                round_to(value, digits + _SPARE_DIGITS - magnitude(value))
                for value in map(sub, values, moves)
            )
            reached = surface.loss(values)
        except UndefinedError:
            return Run(iterates, "stalled")
        if reached > iterates[-1].loss:
            return Run(iterates, "stalled")
        iterates.append(Iterate(values, reached))
        small = 10 ** (digits + 2)
        if all(abs(move) * small <= abs(value) for move, value in zip(moves, values, strict=True)):
            return Run(iterates, "settled")
    return Run(iterates, "unfinished")


def rate_by_trial(surface: Surface, start: Point) -> Fraction:
    """The largest of 1, 0.1, 0.01, ... at which each of the first steps lowers the loss."""
    for power in range(0, _SMALLEST_RATE - 1, -1):
        rate = Fraction(10) ** power
        if descend(surface, start, rate, _TRIAL_STEPS).ending != "stalled":
            return rate
    raise InputError("no step size lowers the loss from its start; rescale the data")


def on_raw_data(sheet: Worksheet, steps: int) -> tuple[Fraction, list[Fraction]]:
    """A safe step size for a line's mean squared error, and the slope and intercept it reaches.

    The size is one over the trace of the Hessian. A step is then a fixed matrix acting on
    (slope, intercept, 1), and squaring that matrix takes the place of many steps.
    """
    x, y, xx, xy = (
        sheet.value(formula(rf"\frac{{\sum {body}}}{{n}}")).number
        for body in ("x_i", "y_i", "x_i^2", "x_i y_i")
    )
    rate = 1 / (2 * (1 + xx))
    pull = 2 * rate
    zero, one = Fraction(0), Fraction(1)
    step = [
        [1 - pull * xx, -pull * x, pull * xy],
        [-pull * x, 1 - pull, pull * y],
        [zero, zero, one],
    ]
    state, places = [zero, zero, one], 60 + 2 * abs(magnitude(xx))

    def applied(vector: Sequence[Fraction]) -> list[Fraction]:
        return [round_to(sum(map(mul, line, vector), zero), places) for line in step]

    while steps:
        steps, odd = divmod(steps, 2)
        state = applied(state) if odd else state
        step = [list(line) for line in zip(*map(applied, zip(*step, strict=True)), strict=True)]
    return rate, state[:2]
