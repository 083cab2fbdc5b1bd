"""Linear equations with numbers for coefficients, and the values that are said to solve them."""

from fractions import Fraction

from derivation.checker.numbers.agreement import Whole, is_printed, prints
from derivation.checker.numbers.amounts import entries, is_typo, show
from derivation.checker.numbers.conventions import normal_sums
from derivation.checker.numbers.doubts import is_denied
from derivation.checker.numbers.forms import has_decimals
from derivation.checker.numbers.memory import Memory
from derivation.checker.numbers.repair import printed_like
from derivation.checker.numbers.surroundings import Surroundings
from derivation.checker.numbers.worlds import Setting, plain_value, worlds
from derivation.checker.phrases import Phrases
from derivation.checker.steps import Finding
from derivation.terms import Add, Matrix, Mul, Neg, Number, Symbol, Term, latex
from derivation.terms.tree import symbols, walk

_MOST_UNKNOWNS = 4
_MOST_EQUATIONS = 8
_ONE = Symbol("1")  # The key of an equation's constant.
_CONCLUDES = Phrases(
    r"(?:so|thus|hence|therefore|gives?|giving|yields?|solv\w+|solution|get|obtain|find|logo"
    r"|portanto|obtemos|resolv\w+|solu[cç]\w+)\b",
    r"\\(?:rightarrow|implies|therefore)|解得",
)
_ELIMINATES = Phrases("subtract|eliminat|multiply|divid|add(?:ing)? the")
_NORMAL = Phrases(r"norma(?:l|is|les|ux)\b", "normalgl")
_MODIFIED = Phrases("ridge|penal|regulari|lambda", "weight")
_CHOSEN = Phrases("when|if|start|initial|iterat|guess")
_Equation = dict[Term, Fraction]  # Its terms add up to zero.


class System:
    """The equations met since the subject last changed."""

    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._topic = memory.topic
        self._equations: list[_Equation] = []
        self._printed: dict[Term, Fraction] = {}
        self._rounded = False  # A coefficient may be rounded, which can move the solution far.

    def note(self, left: Term, right: Term, around: Surroundings) -> Finding | None:
        """Keep `left = right` if it is such an equation. It may be a step of an elimination."""
        match left, right:
            case Mul((Matrix(rows), Matrix(unknowns))), Matrix(sides) if len(rows) == len(sides):
                column = [cell for row in unknowns for cell in row]
                for row, side in zip(rows, sides, strict=True):
                    if len(row) == len(column) > 1 and len(side) == 1:
                        self.note(
                            Add(tuple(map(Mul, zip(row, column, strict=True)))), *side, around
                        )
                return None
        gap = Add((left, Neg(right)))
        linear = all(
            isinstance(node, Add | Neg | Number | Symbol)
            or (type(node) is Mul and sum(bool(symbols(f)) for f in node.factors) <= 1)
            for node in walk(gap)
        )
        if not linear or not 0 < len(names := symbols(gap)) <= _MOST_UNKNOWNS:
            return None
        if self._equations and _ELIMINATES.occur_in(around.before):
            self._topic = self._memory.topic  # "The second" is an equation, not another example.
        if self._topic != self._memory.topic or self._printed.keys() >= set(names):
            self._topic, self._equations, self._printed = self._memory.topic, [], {}
            self._rounded = False
        self._rounded |= has_decimals(gap)
        constant = _at(gap, names, None)
        equation: _Equation = {name: _at(gap, names, name) - constant for name in names}
        equation[_ONE] = constant
        finding = self._eliminated(equation, around) or self._normal(equation, around)
        self._equations = [*self._equations[1 - _MOST_EQUATIONS :], equation]
        return finding

    def _normal(self, equation: _Equation, around: Surroundings) -> Finding | None:
        """Compare an equation that is announced as a normal equation with the sums of the data."""
        memory, data = self._memory, self._memory.data
        if (
            data is None
            or data.doubted
            or len(equation) != 3
            or not _NORMAL.occur_in(around.earlier)
        ):
            return None
        typed = [abs(value) for value in equation.values()]
        for formulas in normal_sums(capitals=data.capitals):
            found = [next(worlds(total, Setting(memory), 1), None) for total in formulas]
            sums = [abs(entries(world.result)[0]) for world in found if world]
            if len(sums) < len(formulas):
                return None
            for meant in (sums, [sums[1], sums[0], sums[2]]):
                off = [(a, b) for a, b in zip(typed, meant, strict=True) if a != b]
                if not off:
                    return Finding("computed", "its numbers are the sums of the data")
                (shown, true), *more = off
                if more or shown in memory.spoiled or data.topic != memory.topic:
                    continue
                if is_typo(shown, true) and not _MODIFIED.occur_in(around.earlier):
                    memory.note_slip(true, shown)
                    return Finding("wrong", f"the data give {show(true)}, not {show(shown)}")
        return None

    def _eliminated(self, equation: _Equation, around: Surroundings) -> Finding | None:
        if self._rounded or not _ELIMINATES.occur_in(around.before):
            return None
        names = [name for name in equation if name != _ONE]
        solved = {name: _solved(self._equations, name) for name in names}
        values = {name: value for name, value in solved.items() if value is not None}
        if len(values) < len(names):
            return None
        if equation[_ONE] + sum(equation[name] * value for name, value in values.items()) == 0:
            return Finding("computed", "follows from the equations above")
        if sum(len(earlier) > 2 for earlier in self._equations) < 2 or is_denied(around):
            return None
        self._equations = []
        found = " and ".join(f"{latex(name)} = {show(value)}" for name, value in values.items())
        return Finding("wrong", f"the equations above give {found}, for which this fails")

    def solution(self, name: Term, right: Term, around: Surroundings) -> Finding | None:
        """Judge `name = right`, where `right` is made of numbers."""
        shown = plain_value(right)
        if self._topic != self._memory.topic or not isinstance(shown, Fraction):
            return None
        true = _solved(self._equations, name)
        if true is None or name in self._printed:
            return None
        # One unknown may be found from a rounded value of another.
        carried = [_solved([equation], name, self._printed) for equation in self._equations]
        self._printed[name] = shown
        values = [value for value in (true, *carried) if value is not None]
        if any(value == shown or prints(value, right, Whole.ROUNDED) for value in values):
            return Finding("computed", "solves the equations above")
        several = sum(len(equation) > 2 for equation in self._equations) >= 2
        self._equations = []
        concluded = _CONCLUDES.occur_in(f"{around.before} {around.typed}")
        chosen = _CHOSEN.occur_in(f"{around.before} {around.after}")
        near = abs(shown - true) * (4 if self._rounded else 200) < abs(true)
        if near or chosen or not (several and concluded and is_printed(right)):
            return None
        self._memory.note_slip(true, shown)
        message = f"the equations above give {latex(name)} = {show(true)}"
        return Finding("wrong", message, latex(printed_like(true, right)))


def _at(gap: Term, names: list[Symbol], unit: Symbol | None) -> Fraction:
    """The value where one name is 1 and the others are 0."""
    bound: dict[Term, Fraction] = {name: Fraction(name == unit) for name in names}
    found = [world.result for world in worlds(gap, Setting(Memory(), bound=bound), 1)]
    return found[0] if found and isinstance(found[0], Fraction) else Fraction(0)


def _solved(
    equations: list[_Equation], name: Term, known: dict[Term, Fraction] | None = None
) -> Fraction | None:
    """The one value that the equations allow a name, by elimination of the others."""
    rows = [*equations, *({n: Fraction(1), _ONE: -value} for n, value in (known or {}).items())]
    for other in dict.fromkeys(key for row in rows for key in row if key not in (name, _ONE)):
        if pivot := next((row for row in rows if row.get(other)), None):
            rows = [_without(row, other, pivot) for row in rows if row is not pivot]
    if any(row.get(_ONE) and not row.get(name) for row in rows):
        return None
    values = {-row.get(_ONE, 0) / row[name] for row in rows if row.get(name)}
    return values.pop() if len(values) == 1 else None


def _without(row: _Equation, name: Term, pivot: _Equation) -> _Equation:
    factor = row.get(name, 0) / pivot[name]
    return {key: row.get(key, 0) - factor * pivot.get(key, 0) for key in row | pivot}
