"""`verify`: judge a claim as it was typed, under every plausible reading."""

from collections.abc import Iterable
from itertools import islice, product
from typing import Any

from msgspec.structs import replace

from derivation.kernel.context import Context
from derivation.kernel.scope import reach
from derivation.kernel.verdicts import Computed, Proved, Refuted, Tested, Undecided, Verdict
from derivation.prover.givens import (
    contexts,
    declared_signs,
    independent_groups,
    notation_of,
    relation_of,
)
from derivation.prover.judging import judge, prove
from derivation.terms import chain_readings
from derivation.terms.nodes import Number, Relation, Symbol
from derivation.terms.printer import latex

_MAX_READINGS = 12
_STRENGTH = (Refuted, Undecided, Tested, Computed, Proved)


def verify(claim: Any, given: Iterable[Any] | str = ()) -> Verdict:
    r"""Judge a claim in LaTeX or as a SymPy relation. `given` holds equations and assumptions.

    A chain a = b = c gets the verdict of its weakest step.

    >>> verify(r"\sum (x_i - \bar{x})^2 = \sum x_i^2 - n \bar{x}^2").status
    'proved'
    >>> verify(r"\sum (x_i - \bar{x})^2 = \sum x_i^2 - \bar{x}^2").message
    'with n = 3, x = (1, 2, 3), the left is 2 and the right is 10'
    """
    premises: list[Any] = (
        list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    )
    if isinstance(claim, str):
        chains = chain_readings(claim, notation_of(premises))
    else:
        chains = ((relation_of(claim),),)
        premises += declared_signs(claim)
    verdicts, groups = [], independent_groups(premises)
    for context, chain in islice(product(contexts(premises, chains[0]), chains), _MAX_READINGS):
        if chain is not chains[0]:
            reading = r",\ ".join(map(latex, chain))
            context = replace(context, readings=(rf"\text{{it is read as }} {reading}",))
        verdicts.append(_weakest([_judge(step, context, groups) for step in chain]))
        if isinstance(verdicts[-1], Proved | Computed | Tested):
            return verdicts[-1]
    return next((verdict for verdict in verdicts if isinstance(verdict, Undecided)), verdicts[0])


def _judge(claim: Relation, context: Context, groups: list[frozenset[Symbol]]) -> Verdict:
    """A Context goes by families and has one independent set, so it may say more than was given."""
    verdict = judge(claim, context)
    if isinstance(verdict, Refuted) and (binding := _binding_unused(claim, context)):
        rest = tuple(d for d in context.definitions if d not in binding)
        context = replace(context, definitions=rest, equations=(*context.equations, *binding))
        verdict = judge(claim, context)
    if not isinstance(verdict, Proved | Tested):
        return verdict
    for group in (context.independent, context.uncorrelated, context.constant, context.symmetric):
        numbered = {s.family for s in group if any(isinstance(i, Number) for i in s.indices)}
        for other in reach([claim.left, claim.right], context)[0].symbols if numbered else ():
            if other.family in numbered and other not in group:
                reason = f"what is given of its neighbours is not given of {latex(other)}"
                return Undecided(claim, reason)
    if len(groups) < 2 or context.independent in groups:
        return verdict
    random = context.random | context.independent
    for group in groups:
        verdict = prove(claim, replace(context, independent=group, random=random))
        if isinstance(verdict, Proved):
            return verdict
    needs = f"{', '.join(sorted(map(latex, context.independent)))} are all independent together"
    return Undecided(claim, f"it holds if {needs}, which is not stated", (), needs)


def _binding_unused(claim: Relation, context: Context) -> list[Relation]:
    """Definitions that the claim does not use, but that may say something of its letters.

    x = w + x - 3 does so of w, and so do x_1 = 3 and x_i = w together.
    """
    used = reach([claim.left, claim.right], context)[1]
    return [
        definition
        for family, filed in context.defined.items()
        for definition in filed
        if definition not in used
        if filed[1:] or family in reach([definition.right], context)[0].families
    ]


def _weakest(verdicts: list[Verdict]) -> Verdict:
    return min(verdicts, key=lambda verdict: _STRENGTH.index(type(verdict)))
