"""Means, and sums of squares and products about them, with the shortcut formula of each."""

from dataclasses import dataclass, replace

from msgspec import structs

from derivation.deriver.algebra import (
    COUNT,
    ONE,
    Product,
    factors,
    minus,
    over_rows,
    plus,
    square,
    times,
)
from derivation.deriver.problem import column_of, mean_of
from derivation.deriver.rules import Rule
from derivation.deriver.rules.sums import MULTIPLY_OUT, SPLIT, TAKE_OUT, simplify_with
from derivation.deriver.steps import Ledger
from derivation.terms import Div, Mean, Number, Relation, Symbol, Term


@dataclass(frozen=True)
class Centring:
    """The names that go with measuring `columns`, such as x_i and y_i, from their means."""

    columns: tuple[Symbol, ...]
    weight: Product = Product()  # noqa: RUF009 (it is frozen)
    total: Symbol = COUNT  # The sum of the weights.
    letter: str = "S"

    @property
    def weighted(self) -> bool:
        return self.weight.term != ONE

    def raw(self, *columns: Symbol) -> Term:
        """The weighted sum of a product of columns."""
        return over_rows((self.weight * factors(times(*columns))).term)

    def mean(self, column: Symbol) -> Term:
        if not self.weighted:
            return mean_of(column)
        name = column_of(column)
        return Mean(structs.replace(name, subscripts=(*name.subscripts, Symbol("w"))))

    def name(self, first: Symbol, second: Symbol) -> Symbol:
        """S_{xy}, or S_{1y} for x_{i1} and y_i."""
        labels: list[Term] = []
        for column in sorted((first, second), key=self.columns.index):
            name = column_of(column)
            labels += name.subscripts if name.name == "x" and name.subscripts else (name,)
        digits = [label.value for label in labels if isinstance(label, Number)]
        if len(digits) == 2 and all(0 < digit < 10 for digit in digits):
            labels = [Number(10 * digits[0] + digits[1])]  # S_{12}, with no comma.
        return Symbol(self.letter, tuple(labels))

    def centred(self, first: Symbol, second: Symbol) -> Term:
        one, other = (minus(column, self.mean(column)) for column in (first, second))
        product = (square(one),) if first == second else (one, other)
        return over_rows(times(self.weight.term, *product))

    @property
    def sums_as_means(self) -> dict[Term, Term]:
        """The sum of a column is n times its mean."""
        found: dict[Term, Term] = {
            self.raw(column): times(self.total, self.mean(column)) for column in self.columns
        }
        return {**found, self.raw(): self.total} if self.weighted else found

    def raw_as_centred(self, pairs: list[tuple[Symbol, Symbol]]) -> dict[Term, Term]:
        """The shortcut formulas, read backwards."""
        return {
            self.raw(*pair): plus((self.name(*pair), times(self.total, *map(self.mean, pair))))
            for pair in pairs
        }

    @property
    def use_means(self) -> Rule[Term]:
        rule = simplify_with("use-means", self.sums_as_means)
        return replace(rule, about=(self.total,))

    def define_means(self, ledger: Ledger) -> list[Relation]:
        """Write the means out. Return the definitions that are not standard."""
        if not self.weighted:
            for column in self.columns:
                ledger.claim(Relation(self.mean(column), times(Div(ONE, COUNT), self.raw(column))))
            return []
        total = ledger.define(self.total, self.raw())
        means = [
            ledger.define(self.mean(column), times(Div(ONE, self.total), self.raw(column)))
            for column in self.columns
        ]
        return [total, *means]

    def define(self, ledger: Ledger, first: Symbol, second: Symbol) -> Relation:
        return ledger.define(self.name(first, second), self.centred(first, second))

    def shortcut(self, ledger: Ledger, first: Symbol, second: Symbol) -> Relation:
        """Define a centred sum, and derive its form in raw sums. Return the definition."""
        definition = self.define(ledger, first, second)
        ledger.rewrite(definition.right, (MULTIPLY_OUT, SPLIT, TAKE_OUT, self.use_means))
        return definition
