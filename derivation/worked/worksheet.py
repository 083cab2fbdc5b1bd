r"""Work a formula through: name = formula = numbers = result.

Arithmetic is exact, and only the printing rounds. A rounded operand is given as many digits as it
takes for the line to add up as printed, to the result that exact arithmetic gives.

>>> from derivation.documents.prose import source_of
>>> from derivation.terms import parse
>>> sheet = Worksheet({Symbol("x"): [Fraction(2), Fraction(3), Fraction(5)]})
>>> source_of(sheet.work(Symbol("a"), parse(r"\frac{\sum x_i}{n}")))
'a = \\frac{\\sum x_i}{n} = \\frac{10}{3} \\approx 3.333'
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

from msgspec import structs

from derivation.documents import Chain
from derivation.terms import (
    Add,
    Call,
    Derivative,
    Div,
    Function,
    Group,
    Mean,
    Neg,
    Pow,
    Relation,
    Sum,
    Symbol,
    Term,
)
from derivation.terms.tree import children, map_children, substitute, walk
from derivation.worked.evaluation import Data, Evaluator, Scaled, UndefinedError, arithmetic
from derivation.worked.notation import N, mean_formula, row
from derivation.worked.precision import Amount, Precision, round_to, scientific, written
from derivation.worked.substitution import fill, is_numeral, total
from derivation.worked.verification import confirm, confirm_close

MAX_GUARD_DIGITS = 25
_SPELLED_OUT = 8  # A mean of this many values or fewer shows them being added,
_SPELLED_DIGITS = 40  # if they have no more digits than this between them.
_NAMES = (Symbol, Mean, Sum, Call, Pow, Derivative)


class Worksheet:
    """The values found so far, and the lines that were printed to find them."""

    def __init__(
        self,
        data: Data | None = None,
        precision: Precision = Precision(),  # noqa: B008 (frozen)
    ) -> None:
        self.precision = precision
        self.data = data or {}
        self.columns: dict[Term, Symbol] = {row(name): name for name in self.data}
        self.known: dict[Term, Amount] = {}
        self.formulas: dict[Term, Term] = {}  # In the order in which they were worked.
        self.steps: list[Relation] = []
        self._evaluator = Evaluator(self.data)
        if data:
            self.known[N] = Amount(Fraction(len(next(iter(data.values())))))

    def __getitem__(self, name: Term) -> Fraction:
        return self.known[name].number

    def give(self, name: Term, value: Fraction | int | float, exact: bool = True) -> Relation:
        """Take a value as given, and state it."""
        found = self.known[name] = Amount(Fraction(value), exact)
        shown, is_exact = self.precision.show(found)
        return Relation(name, shown, "=" if is_exact else "≈")

    def state(self, name: Term) -> Relation:
        """`name = value`, for what is known already or can be read off the data."""
        found = self.value(name)
        relation = confirm(name, found.number, *self.precision.show(found))
        self.steps.append(relation)
        return relation

    def record(self, name: Term, found: Amount) -> Chain:
        """`name = fraction ≈ decimal`, for a result that was found and verified elsewhere."""
        self.known[name] = found
        links = self._ending([name], found, self.precision)
        self.steps += links
        return Chain(tuple(links))

    def answer(self, name: Term) -> Term:
        """The value as a decimal, to be quoted in a sentence."""
        return self.precision.decimal(self.known[name])[0]

    def value(self, term: Term) -> Amount:
        """The value of a formula, without printing anything."""
        return self.evaluate(term).at()

    def unused(self, name: Symbol) -> Symbol:
        """The name, with a star if the user's model has taken its letter."""
        return structs.replace(name, mark="*") if name in self.known or name in self.data else name

    def define(self, name: Term, term: Term) -> Relation:
        """Name a column, as in e_i = y_i - m x_i."""
        defined = self._evaluator.defined
        defined[name] = Group(substitute(term, defined))
        return Relation(name, term)

    def evaluate(self, term: Term, changed: Mapping[Term, Amount] | None = None) -> Scaled:
        """The value of a term such as x_i y_i in each row, perhaps with other values for names."""
        known = self.known
        if changed:  # A sum that was found with the old values no longer holds.
            known = {k: v for k, v in known.items() if changed.keys().isdisjoint(walk(k))}
            known.update(changed)
        return self._evaluator.evaluate(term, known)

    def column(self, term: Term) -> list[Amount]:
        return list(map(self.evaluate(term).at, range(self._evaluator.size)))

    def add_up(self, term: Term) -> tuple[Scaled, Amount]:
        """A column and its total, which is known from then on."""
        column = self.evaluate(term)
        found = self.known[Sum(term)] = self._evaluator.total(column).at()
        return column, found

    def spread(self, term: Term) -> Fraction:
        """The range of a column."""
        tops, bottom, _ = self.evaluate(term)
        return Fraction(max(tops) - min(tops), bottom)

    def work(self, name: Term | None, term: Term, precision: Precision | None = None) -> Chain:
        """Print and verify one calculation. A `precision` marks an answer, to be rounded so."""
        operands = self._operands(term)
        links = [] if name is None or name == term else [Relation(name, term)]
        if all(map(self.precision.is_short, operands.values())):
            shown = {part: written(value.number) for part, value in operands.items()}
            numbers = fill(term, shown.get)
            result = _checked(numbers, term)
            sides = [term, numbers, self._simplified(numbers, result)]
            links += self._ending(sides, result, precision)
        else:
            result = arithmetic(term, operands)
            links += self._rounded_calculation(term, operands, result, precision or self.precision)
        self.steps += links[len(links) > 1 and links[0].left is name :]
        self.known[name or term] = result
        self.formulas[name or term] = term
        return Chain(tuple(links))

    def mean(self, mean: Mean) -> Chain:
        term = mean_formula(mean)
        if not self.data:
            return self.work(mean, term)
        body = children(children(term)[0])[0]
        column, summed = self.add_up(body)
        both = summed, summed._replace(number=summed.number / self[N])
        short = all(map(self.precision.is_short, both))
        precision = None if short else self.precision.resolving(self.spread(body))
        chain = self.work(mean, term, precision)
        if not 1 < self[N] <= _SPELLED_OUT:
            return chain
        values = list(map(column.at, range(len(column.tops))))
        first, second, *rest = chain.relations
        if second.sign != "=" or not all(map(self.precision.is_short_decimal, values)):
            return chain
        cells = [written(value.number) for value in values]
        if sum(len(str(value.number.numerator)) for value in values) > _SPELLED_DIGITS or any(
            map(scientific, cells)
        ):
            return chain
        spelled = Div(total(cells), written(self[N]))
        confirm(term, self[mean], spelled, True)
        return Chain((first, Relation(term, spelled), Relation(spelled, second.right), *rest))

    def expect(
        self, name: Term, independent: Fraction | float, scale: Fraction = Fraction(0)
    ) -> None:
        """Fail unless a result equals the same quantity found another way."""
        confirm_close(name, self.known[name], independent, scale)

    def replay(self, changed: Mapping[Term, Fraction]) -> dict[Term, Fraction]:
        """The results of someone who carries these values forward in place of the true ones."""
        values = {name: found.number for name, found in self.known.items()} | dict(changed)
        for name, term in self.formulas.items():
            if name not in changed and name != term:
                operands = {part: Amount(values[part]) for part in self._operands(term)}
                values[name] = arithmetic(term, operands).number
        return values

    def _operands(self, term: Term) -> dict[Term, Amount]:
        """The outermost parts of a term that have values. Sums and means are found as needed."""
        found: dict[Term, Amount] = {}
        pending = [term]
        while pending:
            part = pending.pop()
            if isinstance(part, _NAMES) and (value := self.known.get(part)) is not None:
                found[part] = value
            elif isinstance(part, Sum | Mean) and self.data:
                found[part] = self.known[part] = self.value(part)
            else:
                pending += children(part)
        return found

    def _ending(self, sides: list[Term], result: Amount, asked: Precision | None) -> list[Relation]:
        """Link equal sides, and go on to the result: exact if that is short, then as a decimal."""
        precision = asked or self.precision
        links = [Relation(left, right) for left, right in pairwise(sides) if left != right]
        last = sides[-1]
        if precision.is_short(result) and (exactly := written(result.number)) != last:
            links.append(confirm(last, result.number, exactly, True))
            last = exactly
        if asked or not precision.is_short_decimal(result):
            decimal, exact = precision.decimal(result)
            if decimal != last:
                links.append(confirm(last, result.number, decimal, exact))
        return links

    def _rounded_calculation(
        self, term: Term, operands: Mapping[Term, Amount], result: Amount, precision: Precision
    ) -> list[Relation]:
        places = precision.places_for(result.number)
        decimal, exact = precision.decimal(result)
        direct = confirm(term, result.number, decimal, exact)
        # A result is asked for with fewer digits when an operand has no more that are right.
        usual = replace(self.precision, digits=min(self.precision.digits, precision.digits))
        guards = None if term in operands else _guards(term, operands, result, places, usual)
        if guards is None:
            return [direct]
        shown = {part: usual.show(operands[part], guards[part]) for part in operands}
        for part, (operand, is_exact) in shown.items():
            confirm(part, operands[part].number, operand, is_exact)
        numbers = fill(term, {part: printed for part, (printed, _) in shown.items()}.get)
        unrounded = all(is_exact for _, is_exact in shown.values())
        return [
            Relation(term, numbers, "=" if unrounded else "≈"),
            confirm(numbers, arithmetic(numbers).number, decimal, unrounded and exact),
        ]

    def _simplified(self, numbers: Term, result: Amount) -> Term:
        """One step on, where that can be written exactly: 430 - 0.14 × 2000 gives 430 - 280."""
        if not isinstance(numbers, Add | Div | Function) or all(map(is_numeral, children(numbers))):
            return numbers
        parts = []
        for part in children(numbers):
            subtracted = isinstance(numbers, Add) and isinstance(part, Neg)
            body = children(part)[0] if subtracted else part
            if not is_numeral(body):
                value = arithmetic(body)
                if not self.precision.is_short(value):
                    return numbers
                body = written(value.number)
            parts.append((subtracted, body))
        simpler = _rebuilt(numbers, parts)
        return confirm(numbers, result.number, simpler, True).right


def _guards(
    term: Term, operands: Mapping[Term, Amount], result: Amount, places: int, precision: Precision
) -> dict[Term, int] | None:
    """How many more digits each operand needs, for the printed ones to give the result."""
    target = round_to(result.number, places)

    def enough(guards: Mapping[Term, int]) -> bool:
        shown = {
            part: arithmetic(precision.show(value, guards[part])[0])
            for part, value in operands.items()
        }
        try:
            return round_to(arithmetic(term, shown).number, places) == target
        except UndefinedError:  # A difference of rounded numbers was zero, or negative.
            return False

    alike = (dict.fromkeys(operands, guard) for guard in range(MAX_GUARD_DIGITS))
    if (guards := next(filter(enough, alike), None)) is None:
        return None
    for part in operands:  # Often only one of them needed so many.
        fewer = (guards | {part: guard} for guard in range(guards[part] - 1))
        guards = next(filter(enough, fewer), guards)
    return guards


def _checked(numbers: Term, formula: Term) -> Amount:
    try:
        return arithmetic(numbers)
    except UndefinedError as error:
        raise UndefinedError(formula, error.reason) from None


def _rebuilt(numbers: Term, parts: list[tuple[bool, Term]]) -> Term:
    names: dict[Term, Term] = {Symbol(str(at)): body for at, (_, body) in enumerate(parts)}
    slots: Iterator[Term] = (
        Neg(name) if minus else name for name, (minus, _) in zip(names, parts, strict=True)
    )
    return fill(map_children(numbers, lambda _: next(slots)), names.get)
