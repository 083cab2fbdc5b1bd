"""What is to be optimised: a loss in named parameters, and what can be read off its form."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

from msgspec.structs import replace

from derivation.deriver.algebra import (
    COUNT,
    EULER,
    INDEX,
    ONE,
    VARIANCE,
    ZERO,
    Product,
    coefficients,
    factors,
    mentions,
    minus,
    multiplied_out,
    over_rows,
    plus,
    square,
    summands,
    times,
    total,
    without_groups,
)
from derivation.terms import (
    Add,
    Call,
    Mean,
    Pow,
    Relation,
    Sum,
    Symbol,
    Term,
    map_children,
    substitute,
    symbols,
)
from derivation.worked.notation import varies

CONSTANTS = (COUNT, EULER, INDEX, Symbol("\\pi"))
# Past this many parameters, neither a closed form nor a list of arguments is readable.
FEW = 3


def at_row(column: Symbol) -> Symbol:
    """x_i for x, and x_{i1} for x_1."""
    return replace(column, subscripts=(INDEX, *column.subscripts))


def column_of(symbol: Symbol) -> Symbol:
    return replace(symbol, subscripts=tuple(part for part in symbol.subscripts if part != INDEX))


def mean_of(symbol: Symbol) -> Mean:
    return Mean(column_of(symbol))


def unhatted(estimate: Term) -> Term:
    if isinstance(estimate, Symbol):
        return replace(estimate, accents=tuple(a for a in estimate.accents if a != "hat"))
    return map_children(estimate, unhatted)


def hatted(parameter: Term) -> Term:
    if isinstance(parameter, Pow):
        return Pow(hatted(parameter.base), parameter.exponent)
    assert isinstance(parameter, Symbol)
    if "hat" in parameter.accents:
        return parameter
    return replace(parameter, accents=(*parameter.accents, "hat"))


@dataclass(frozen=True)
class Square:
    """weight * residual^2, added over the rows if `summed`. The residual is linear."""

    weight: Product
    residual: Term
    summed: bool

    def of(self, residual: Term) -> Term:
        """The same term with another residual."""
        if not self.summed:
            return (self.weight * factors(square(residual))).term
        inside, outside = self.weight.split(varies)
        return (outside * factors(over_rows(times(inside.term, square(residual))))).term


@dataclass(frozen=True)
class Support:
    """The values that a distribution can take."""

    description: str
    contains: Callable[[Fraction], bool]


@dataclass(frozen=True)
class Problem:
    r"""A loss to minimise, or with `density` a likelihood to maximise.

    In a term, a symbol with the subscript i is a column of data, and any other symbol that is not
    a parameter is a known constant. A parameter is a Symbol, or \sigma^2.
    """

    parameters: tuple[Term, ...]
    loss: Term
    name: Symbol = field(default=Symbol("E"))
    response: Term | None = None  # y_i.
    prediction: Term | None = None  # What the model makes of the response: m x_i + b.
    density: Term | None = None  # Of one observation. `loss` is then the likelihood.
    domain: tuple[Relation, ...] = ()  # Inequalities that the parameters and the data satisfy.
    support: Support | None = None
    hats: bool = False  # Whether the estimates are written with hats.
    stated: Term | None = None  # The user's loss, if it is an increasing function of `loss`.

    @classmethod
    def of_model(
        cls,
        response: Term,
        prediction: Term,
        parameters: Iterable[Term],
        *,
        weight: Term = ONE,
        penalty: Term = ZERO,
    ) -> Problem:
        """Least squares for response = prediction."""
        residual = total(summands(minus(response, prediction)))
        loss = plus((over_rows(times(weight, square(residual))), penalty))
        return cls(tuple(parameters), loss, response=response, prediction=prediction)

    @classmethod
    def of_density(cls, density: Term, parameters: Iterable[Term], *domain: Relation) -> Problem:
        """Maximum likelihood for independent observations."""
        density = without_groups(density)
        likelihood = over_rows(density, product=True)
        name = Symbol("\\ell")
        return cls(tuple(parameters), likelihood, name, density=density, domain=domain, hats=True)

    @property
    def estimates(self) -> tuple[Term, ...]:
        return tuple(map(hatted, self.parameters)) if self.hats else self.parameters

    def at_estimates(self, term: Term) -> Term:
        return substitute(term, dict(zip(self.parameters, self.estimates, strict=True)))

    @property
    def objective(self) -> Term:
        """E(m, b), or plain E where the parameters are too many to list."""
        return self.at(self.parameters)

    def at(self, values: Sequence[Term]) -> Term:
        listed = len(self.parameters) <= FEW and VARIANCE not in self.parameters
        return Call(self.name, tuple(values)) if listed else self.name

    @cached_property
    def columns(self) -> tuple[Symbol, ...]:
        """The data that the loss uses, as x_i."""
        return tuple(s for s in symbols(self.loss) if s != INDEX and varies(s))

    @cached_property
    def constants(self) -> tuple[Symbol, ...]:
        """Known numbers, such as the strength of a penalty."""
        others = {*CONSTANTS, *symbols(*self.parameters), *map(column_of, self.columns)}
        return tuple(s for s in symbols(self.loss) if s not in others and not varies(s))

    def unused(self, *candidates: Symbol) -> Symbol:
        """The first candidate whose letter the problem does not use already."""
        stated = filter(None, (self.response, self.prediction))
        taken = {symbol.family for symbol in symbols(self.loss, self.name, *stated)}
        free = (candidate for candidate in candidates if candidate.family not in taken)
        return next(free, replace(candidates[0], mark="*"))

    def linear(self, term: Term) -> dict[Term, list[Product]] | None:
        """What multiplies each parameter in a term, or None if the term is not linear in them."""
        return coefficients(multiplied_out(term, self._moves), self.parameters)

    def _moves(self, term: Term) -> bool:
        return mentions(term, self.parameters)

    def _costs(self, term: Term) -> Iterator[tuple[Product, Product]]:
        r"""Each term's factors with and without parameters. \lambda (a^2 + b^2) is two terms."""
        for product in summands(term):
            moving, weight = product.split(self._moves)
            if isinstance(moving.term, Add):
                yield from ((part, weight * scale) for part, scale in self._costs(moving.term))
            elif moving.powers:
                yield moving, weight

    @cached_property
    def squares(self) -> tuple[Square, ...] | None:
        """The loss as weighted squares of linear residuals, if that is how it is written."""
        found = []
        for moving, weight in self._costs(self.loss):
            cost = moving.term
            summed = isinstance(cost, Sum) and not cost.product
            for inner, scale in self._costs(
                cost.body if isinstance(cost, Sum) and summed else cost
            ):
                (residual, power), *others = inner.powers
                if others or power != 2 or self.linear(residual) is None:
                    return None
                found.append(Square(weight * scale, residual, summed))
        return tuple(found) or None

    @cached_property
    def misfit(self) -> Square | None:
        """The one square that is summed over the rows, if there is just one."""
        summed = [part for part in self.squares or () if part.summed]
        return summed[0] if len(summed) == 1 else None

    @cached_property
    def intercept(self) -> Term | None:
        """The parameter that moves every prediction alike, unless it is penalised."""
        if self.misfit is None or self.squares is None:
            return None
        form = self.linear(self.misfit.residual) or {}
        penalties = [part.residual for part in self.squares if not part.summed]
        for parameter in self.parameters:
            penalised = any(mentions(penalty, {parameter}) for penalty in penalties)
            if [product.powers for product in form[parameter]] == [()] and not penalised:
                return parameter
        return None

    @cached_property
    def positive(self) -> tuple[Term, ...]:
        """The factors that weight a square, which must be positive for it to count as a cost."""
        weights = (pair for part in self.squares or () for pair in part.weight.powers)
        found = (base for base, power in weights if power % 2 and base not in CONSTANTS)
        return tuple(dict.fromkeys(found))
