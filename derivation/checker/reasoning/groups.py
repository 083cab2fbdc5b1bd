"""Means that do not run from 1 to n: those of a second sample, and of a table y_{ij}."""

from collections.abc import Sequence

from msgspec.structs import replace

from derivation.checker.reasoning.forms import INDEX, ONE
from derivation.checker.reasoning.vocabulary import Vocabulary
from derivation.terms import Div, Dots, Mean, Relation, Sum, Symbol, Term, symbols, walk

_DOT = Symbol(".")


def group_means(terms: Sequence[Term], vocabulary: Vocabulary) -> dict[Term, Relation]:
    """For each such mean in a chain, the definition of a name to stand in its place."""
    found: dict[Term, Relation] = {}
    nodes = walk(*terms) if vocabulary.tables or vocabulary.counts.lengths else []
    if not (means := [node for node in nodes if type(node) is Mean]):
        return found
    sums = [node for node in nodes if type(node) is Sum]
    barred = {mean.body for mean in means}
    listed = {s.family for s in symbols(*terms) if len(s.indices) == 1 and s not in barred}
    for mean in means:
        symbol = mean.body
        if type(symbol) is Symbol and symbol.family in vocabulary.tables.keys() - listed:
            entry = vocabulary.tables[symbol.family]
            kept = [index for index in symbol.indices if type(index) is not Dots]
            if len(kept) < 2 and set(kept) <= set(entry.indices):
                found[mean] = _definition(entry, kept, vocabulary.limits(entry, sums))
        elif (
            type(symbol) is Symbol
            and symbol.family in vocabulary.counts.lengths
            and not symbol.indices
        ):
            count = vocabulary.counts.lengths[symbol.family]
            total = Sum(replace(symbol, subscripts=(INDEX,)), INDEX, ONE, count)
            name = replace(symbol, accents=(*symbol.accents, "bar"))
            found[mean] = Relation(name, Div(total, count))
    return found


def _definition(entry: Symbol, kept: Sequence[Term], limits: dict[Term, Term]) -> Relation:
    total: Term = entry
    count: Term = ONE
    for index in reversed(entry.indices):
        if isinstance(index, Symbol) and index not in kept:
            last = limits[index]
            total = Sum(total, index, ONE, last)
            count = last if count == ONE else Sum(count, index, ONE, last)
    subscripts = (_DOT, *kept) if kept == [entry.indices[1]] else tuple(kept)
    name = replace(entry, subscripts=subscripts, superscripts=(), accents=(*entry.accents, "bar"))
    return Relation(name, Div(total, count))
