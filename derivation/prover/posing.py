"""Pose a claim to the kernel, with guesses at what is random and what is a matrix."""

from collections.abc import Iterator
from itertools import islice

from msgspec.structs import replace

from derivation.kernel.context import Context, Misshapen, Unsupported
from derivation.kernel.definitions import Circular
from derivation.kernel.problem import Problem, relevant
from derivation.kernel.scope import reach
from derivation.prover import shapes
from derivation.prover.randomness import with_randomness
from derivation.terms.nodes import Relation, Symbol, Term
from derivation.terms.printer import latex

EMPTY = Context()
_GUESSES_READ = 12
_COUNT = Symbol("n")
_PARAMETERS = ("b", "w", r"\beta", r"\theta")


def problems(claim: Relation, context: Context, squares: Term | None = None) -> Iterator[Problem]:
    """The claim under each guess at its shapes that fits, the likeliest first."""
    try:
        yield from _posed(claim, context, squares)
    except Circular as circular:
        # Definitions that lead back to themselves can still be used as equations.
        demoted = max(circular.cycle, key=context.definitions.index)
        kept = tuple(definition for definition in context.definitions if definition != demoted)
        context = replace(context, definitions=kept, equations=(*context.equations, demoted))
        yield from problems(claim, context, squares)


def _posed(claim: Relation, context: Context, squares: Term | None) -> Iterator[Problem]:
    terms = [claim.left, claim.right, *filter(None, [squares])]
    context = with_randomness(terms, context)
    terms += [side for e in relevant(terms, context) for side in (e.left, e.right)]
    if not shapes.suggests_matrices(terms, context):
        yield Problem(claim, context, squares)
        return
    errors: list[Unsupported] = []
    misfits: list[dict[Symbol, tuple[str, str]]] = []  # Shapes that cannot occur together.
    partial_fits, fitted = [], False
    fresh = (
        guess
        for guess in shapes.guesses(terms, context)
        if not any(misfit.items() <= guess.shapes.items() for misfit in misfits)
    )
    for guess, doubtful in islice(fresh, _GUESSES_READ):
        try:
            problem = Problem(claim, _with_lengths(terms, context.with_shapes(guess)), squares)
        except Circular:
            raise
        except Unsupported as error:
            errors.append(error.with_traceback(None))
            misfits.append(_to_blame(claim, error, guess, context))
            if not misfits[-1]:  # No guess can mend it.
                fresh.close()
            continue
        if doubtful:
            errors.append(Unsupported(f"it fits only with an odd shape for {latex(doubtful[0])}"))
            continue
        # A premise that no shapes could mend is left out, and the rest still decide the guess.
        blamed = [_to_blame(*unread, guess, context) for unread in problem.unread]
        if any(blamed):
            misfits += filter(None, blamed)
            partial_fits.append(problem)
        else:
            fitted = True
            yield problem
    if not fitted and not partial_fits:
        if next(fresh, None):
            errors.append(Unsupported("no shapes were found that fit"))
        errors.sort(key=lambda error: isinstance(error, Misshapen))
        raise errors.pop(0)
    if not fitted:
        yield min(partial_fits, key=lambda problem: len(problem.unread))


def _with_lengths(terms: list[Term], context: Context) -> Context:
    """Beside n, a random vector of observations has n entries, as in E[eᵀe] = nσ²."""
    found = reach(terms, context)[0]
    if not found.moments or _COUNT not in found.symbols:
        return context
    random = context.random_families
    vectors = [
        symbol
        for symbol in found.symbols
        if context.shapes.get(symbol) == shapes.VECTOR and symbol.family in random
        if not (symbol.indices or symbol.accents or symbol.name in _PARAMETERS)
    ]
    readings = (rf"{latex(vector)} \text{{ has }} n \text{{ entries}}" for vector in vectors)
    sized = {**context.shapes, **dict.fromkeys(vectors, ("n", "1"))}
    return replace(context, shapes=sized, readings=(*context.readings, *readings))


def _to_blame(
    relation: Relation, error: Unsupported, guess: shapes.Shapes, context: Context
) -> dict[Symbol, tuple[str, str]]:
    """The guessed shapes of the letters in the part that could not be read."""
    # A size with a name may have spread there from any other part.
    named = any(side not in "?1" for dims in context.shapes.values() for side in dims)
    whole = named and isinstance(error, Misshapen)
    parts = [relation.left, relation.right] if whole or not error.term else [error.term]
    used = reach(parts, context)[0].families
    return {s: dims for s, dims in guess.items() if s.family in used and s not in context.shapes}
