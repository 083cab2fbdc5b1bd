"""Find the uses of symbols that nothing in a relation could cancel.

A symbol that is written once, and is not multiplied by anything that may vanish, changes the
value of its side. No proof can then exist, and seeing so costs far less than asking for one.
"""

from derivation.checker.reasoning.forms import is_moment, is_zero
from derivation.terms import (
    Add,
    Call,
    Derivative,
    Div,
    Dots,
    Entry,
    Function,
    Matrix,
    Mean,
    Mul,
    Sum,
    Symbol,
    Term,
    children,
)

_MAY_VANISH = (Add, Sum, Mean, Derivative, Matrix, Call, Function)
_MAY_HIDE = (Derivative, Call, Matrix, Entry)


def uses_in(term: Term) -> list[tuple[Symbol, frozenset[str] | None]]:
    """Each use, with the families of its cofactors, or None if it may have no effect."""
    found = []
    pending: list[tuple[Term, frozenset[str] | None]] = [(term, frozenset())]
    for node, cofactors in pending:
        if type(node) is Symbol:
            found.append((node, cofactors))
            continue
        if not (parts := children(node)):
            continue
        if type(node) in _MAY_HIDE or is_moment(node) or Dots in map(type, parts):
            cofactors = None
        if cofactors is None or type(node) not in (Mul, Div):
            pending += [(part, cofactors) for part in parts]
            continue
        # One set serves all the factors. A family too many in it only makes a use less telling.
        factors = list(map(_families, parts))
        shared = cofactors.union(*filter(None, factors))
        vanishing = factors.count(None)
        for at, part in enumerate(parts):
            if at == 0 and type(node) is Div:
                pending.append((part, cofactors))
            else:
                pending.append((part, None if vanishing > (factors[at] is None) else shared))
    return found


def _families(factor: Term) -> set[str] | None:
    """Those in a factor, or None if it may vanish."""
    found, pending = set(), [factor]
    for node in pending:
        if type(node) is Symbol:
            found.add(node.family)
        elif type(node) in _MAY_VANISH or is_zero(node):
            return None
        else:
            pending += children(node)
    return found
