"""The letters that count things: which are spellings of n, and which stand for another size."""

from collections import Counter
from collections.abc import Collection, Sequence

from derivation.terms import Sum, Symbol, Term, symbols, walk

COUNT = Symbol("n")
_SPELLINGS = (Symbol("N"), Symbol("m"))


class Counts:
    def __init__(
        self,
        terms: Sequence[Term],
        paragraphs: Sequence[str],
        sums: Sequence[Sum],
        indices: set[str],
        used: Collection[Symbol],
    ) -> None:
        self.letters = {total.upper for total in sums if isinstance(total.upper, Symbol)}
        self.letters -= {Symbol(index) for index in indices - {"n", "m"}}
        alike = {letter for letter in _SPELLINGS if letter in used and COUNT in used}
        others = alike & (_beside_n(terms) | _named_with_n(paragraphs)) if alike else set()
        usual = {COUNT, Symbol("N")} - others
        self.names = {letter.name for letter in usual | self.letters}
        self.spellings = (alike - others) & (usual | self.letters) if "n" not in indices else set()
        self.lengths = _lengths(sums, others)


def operands(*terms: Term) -> list[Symbol]:
    """The symbols, but for any that is only the limit of a sum, where n and N get mixed."""
    nodes = walk(*terms)
    limits = Counter(node.upper for node in nodes if type(node) is Sum)
    uses = Counter(node for node in nodes if type(node) is Symbol)
    return [symbol for symbol, count in uses.items() if count > limits[symbol]]


def _beside_n(terms: Sequence[Term]) -> set[Symbol]:
    """The letters that some side sets beside n, as N - n does, so that they cannot spell it.

    Only the limit of a sum is often carelessly written, as in 1/N times a sum up to n.
    """
    found: set[Symbol] = set()
    for term in terms:
        used = {symbol for symbol in symbols(term) if symbol.name in "nNm"}
        if COUNT in used and len(used) > 1:
            limits = {node.upper for node in walk(term) if isinstance(node, Sum)}
            for alike in (used.intersection(operands(term)), used & limits):
                found |= alike if COUNT in alike else set()
    return found


def _named_with_n(paragraphs: Sequence[str]) -> set[Symbol]:
    """As in "m examples and n features"."""
    naming = [paragraph for paragraph in paragraphs if "$n$" in paragraph]
    return {letter for letter in _SPELLINGS if any(f"${letter.name}$" in text for text in naming)}


def _lengths(sums: Sequence[Sum], counts: set[Symbol]) -> dict[str, Symbol]:
    """The columns that are only ever summed up to one of these counts, as a second sample is."""
    uppers: dict[str, set[Term]] = {}
    for total in sums if counts else ():
        for symbol in symbols(total.body):
            if total.upper and symbol.indices == (total.index,):
                uppers.setdefault(symbol.family, set()).add(total.upper)
    return {family: count for count in counts for family in uppers if uppers[family] == {count}}
