"""Which index letters a term leaves free."""

from derivation.terms.nodes import Call, Entry, Mean, Sum, Symbol, Term
from derivation.terms.tree import children

_USUAL = frozenset("ijk")


def free_letters(term: Term, as_index: bool = False) -> set[str]:
    """The families of the plain symbols that no sum binds; with `as_index`, only in scripts.

    A sum that names no index binds the usual ones, and a bar binds all below it.
    """
    found = set()
    pending: list[tuple[Term, frozenset[str], bool]] = [(term, frozenset(), not as_index)]
    for node, bound, counts in pending:
        if type(node) is Symbol:
            if node.subscripts or node.superscripts:
                pending += [(index, bound, True) for index in node.indices]
            elif counts and (family := node.family) not in bound:
                found.add(family)
        elif type(node) is Sum:
            inner = bound | ({node.index.family} if node.index else _USUAL)
            pending.append((node.body, inner, counts))
            pending += [(limit, bound, counts) for limit in children(node)[1:]]
        elif type(node) is not Mean:
            pending += [(child, bound, counts) for child in children(node)]
            if isinstance(node, Entry | Call):
                scripts = node.indices if type(node) is Entry else node.function.indices
                pending += [(index, bound, True) for index in scripts]
    return found


def summed_letters(total: Sum) -> set[str]:
    """The index of a sum, which is read from its body if the author named none."""
    if total.index:
        return {total.index.family}
    return free_letters(total.body, as_index=True) & _USUAL
