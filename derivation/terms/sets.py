r"""Sums over a set, which the kernel knows only as sums with a weight on each term.

\sum_{i \in S} f_i is the sum of w_i f_i over everything there is, where w_i is 1 in S and 0
outside. What holds for all weights therefore holds for all sets, empty or overlapping.
"""

from collections.abc import Iterable

from msgspec.structs import replace

from derivation.terms.indices import free_letters
from derivation.terms.nodes import Call, Function, Mean, Mul, Relation, Sum, Symbol, Term
from derivation.terms.numbers import number
from derivation.terms.tree import children, map_children, symbols, walk

_IN = "∈"
_ONE = number(1)
_EVERYTHING = Symbol("all")
_SPARE_INDICES = "kjltuv"
_BARS = ("abs", "det", "norm")


def over_set(member: Term | None, whole: Term) -> Sum | None:
    """The range x ∈ S or x_i ∈ S, as a sum that still lacks a body."""
    if not (isinstance(member, Symbol) and isinstance(whole, Symbol)):
        return None
    match member.indices:
        case ():
            return Sum(_ONE, member, Call(Symbol(_IN), (whole,)))
        case (Symbol(indices=()) as index,):
            return Sum(_ONE, index, Call(Symbol(_IN, mark=member.name, look=member.look), (whole,)))
    return None


def membership(term: Term) -> tuple[Symbol, Term] | None:
    """The x and the S, if the term is a sum over x ∈ S."""
    match term:
        case Sum(_, Symbol() as index, Call(Symbol("∈", mark=letter, look=font), (whole,))):
            return Symbol(letter, (index,), look=font) if letter else index, whole
    return None


def memberships(*terms: Term) -> list[tuple[Symbol, Term]]:
    return list(filter(None, map(membership, walk(*terms))))


def weighted(claim: Relation, size: Term | None = None) -> Relation | None:
    """The claim with ordinary sums, or None if that might change its meaning.

    With `size`, it is the special case in which every set has that many members.
    """
    found = memberships(claim.left, claim.right)
    if not found:
        return claim
    nodes = walk(claim.left, claim.right)
    named = symbols(claim.left, claim.right)
    scripts = {letter.name for symbol in named for letter in symbols(*symbol.indices)}
    for node in filter(membership, nodes):
        scripts |= free_letters(children(node)[0], as_index=True)
    taken = scripts | {symbol.name for symbol in named} | {member.name for member, _ in found}
    taken |= {node.index.name for node in nodes if type(node) is Sum and node.index}
    spare = [Symbol(letter) for letter in _SPARE_INDICES if letter not in taken]
    sets = {whole for _, whole in found}
    # A member that is no index, as the x of x ∈ S, becomes the x_k of a list.
    listed = {m for m, _ in found if not m.indices and scripts.isdisjoint({m.name, m.family})}
    listed -= set(map(Symbol, "ijk"))
    if len(spare) <= max(_depth(claim.left), _depth(claim.right)) or _is_tangled(claim, listed):
        return None

    def total(body: Term, index: Symbol, whole: Symbol, excluded: Term | None = None) -> Sum:
        weight = Symbol(f"in {whole.family}", (*whole.indices, index))
        if size:
            return Sum(body, index, _ONE, size, excluded)
        return Sum(Mul((weight, body)), index, _ONE, _EVERYTHING, excluded)

    def change(term: Term, rows: dict[Term, Term], depth: int) -> Term:
        if type(term) is Function and term.name in _BARS and term.arguments[0] in sets:
            return total(_ONE, spare[depth], symbols(term)[0])
        if type(term) is Mean or term in rows:
            return rows.get(term, term)
        if not (type(term) is Sum and term.index and membership(term) and term.lower):
            return map_children(term, lambda child: change(child, rows, depth))
        index = term.index
        if index in listed:
            rows = {**rows, index: replace(index, subscripts=(spare[depth],))}
            index = spare[depth]
        body = change(term.body, rows, depth + 1)
        return total(body, index, symbols(term.lower)[0], term.excluded)

    return Relation(change(claim.left, {}, 0), change(claim.right, {}, 0))


def has_weights(source: str) -> bool:
    """Whether LaTeX shows a sum that `weighted` made, which no reader would recognise."""
    return f"\\mathrm{{{_EVERYTHING.name}}}" in source or "\\text{in " in source


def _depth(term: Term) -> int:
    return bool(membership(term)) + max(map(_depth, children(term)), default=0)


def _is_tangled(claim: Relation, listed: Iterable[Symbol]) -> bool:
    """Whether a member's letter is also free, decorated or excluded, or counts another sum."""
    free = free_letters(claim.left) | free_letters(claim.right)
    nodes = walk(claim.left, claim.right)
    return any(
        member.family in free
        or any(isinstance(n, Symbol) and n.name == member.name and n != member for n in nodes)
        or any(
            isinstance(n, Sum) and n.index == member and (n.excluded or not membership(n))
            for n in nodes
        )
        for member in listed
    )
