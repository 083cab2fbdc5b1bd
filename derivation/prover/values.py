"""The value of a term, and the shapes that a use implies."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from flint import ctx, fmpq
from msgspec.structs import replace

from derivation.kernel.context import Context, Unsupported
from derivation.kernel.evidence import as_fraction, no_value
from derivation.kernel.meaning import NOUGHT
from derivation.kernel.sample import PRECISION, Sample, flatten
from derivation.kernel.sample import Value as SampleValue
from derivation.prover.posing import EMPTY, problems
from derivation.prover.shapes import Shapes
from derivation.terms.nodes import Relation, Term


@dataclass(frozen=True)
class Value:
    """An irrational number has 60 digits. For a matrix, `number` is its first entry."""

    number: Fraction
    exact: bool
    rows: tuple[tuple[Fraction, ...], ...] | None = None


def evaluate(term: Term, context: Context = EMPTY) -> Value:
    """Raises Unsupported if a symbol has no value, or if the term is undefined."""
    with ctx.workprec(PRECISION):
        problem = next(problems(Relation(term, NOUGHT), context))
        return _wrap(Sample(problem.scope, no_value).evaluate(problem.left))


def tabulate(term: Term, context: Context) -> list[Value]:
    """The value in each row of the data, of a term whose free index is i."""
    with ctx.workprec(PRECISION):
        problem = next(problems(Relation(term, NOUGHT), context))
        sample = Sample(problem.scope, no_value)
        rows = range(1, len(next(iter(context.data.values()))) + 1)
        return list(map(_wrap, sample.column(problem.left, "i", rows)))


def _wrap(value: SampleValue) -> Value:
    if isinstance(value, fmpq):
        return Value(as_fraction(value), True)
    entries = flatten(value)
    rows = tuple(tuple(map(as_fraction, row)) for row in value.tolist()) if entries[1:] else None
    return Value(as_fraction(entries[0]), all(isinstance(e, fmpq) for e in entries), rows)


def infer_shapes(relations: Iterable[Relation], context: Context = EMPTY) -> Shapes:
    """The context's shapes, and those of the matrices and vectors that the relations use."""
    known = dict(context.shapes)
    for relation in relations:
        with suppress(Unsupported):
            problem = next(problems(relation, replace(context, shapes=known)))
            for symbol, guessed in problem.scope.context.shapes.items():
                if symbol not in known and (shape := problem.scope.shape(symbol)):
                    known[symbol] = (shape[0].name or guessed[0], shape[1].name or guessed[1])
    return known
