"""With no shape declared, a slip in matrix algebra is not proved by taking letters for numbers."""

import random

import numpy as np
import pytest
from msgspec.structs import replace

from derivation import verify
from derivation.terms import (
    Add,
    Function,
    Group,
    Mul,
    Neg,
    Number,
    Pow,
    Symbol,
    Transpose,
    latex,
    parse_relation,
    substitute,
    walk,
)

IDENTITIES = [
    r"(y - X\beta)^T (y - X\beta) = y^T y - 2 \beta^T X^T y + \beta^T X^T X \beta",
    r"(A (x + y))^T = (x + y)^T A^T",
    r"\|A x - b\|^2 = (A x - b)^T (A x - b)",
    r"((x - y)^T (u - v))^2 = (x - y)^T (u - v) (u - v)^T (x - y)",
    r"(A B x)^T = x^T B^T A^T",
    r"x^T A y = y^T A^T x",
    r"\operatorname{tr}(A x x^T) = x^T A x",
    r"(X^T X)^{-1} X^T (X \beta + u) = \beta + (X^T X)^{-1} X^T u",
    r"(H y)^T (H y) = y^T H^T H y",
    r"(A + B)^T w = A^T w + B^T w",
    r"\|x - y\|^2 = x^T x - 2 x^T y + y^T y",
    r"(w - v)(w - v)^T = w w^T - w v^T - v w^T + v v^T",
    r"((A B)^{-1})^T = (A^{-1})^T (B^{-1})^T",
    r"(\lambda A w)^T v = \lambda w^T A^T v",
]


def value(term, letters):
    """By NumPy, where capitals are matrices, λ is a number and the other letters are columns."""
    match term:
        case Symbol():
            return letters[term.name]
        case Number():
            return np.array([[float(term.value)]])
        case Group():
            return value(term.body, letters)
        case Neg():
            return -value(term.body, letters)
        case Transpose():
            return value(term.body, letters).T
        case Add():
            parts = [value(part, letters) for part in term.terms]
            return np.stack(parts).sum(axis=0)  # Unlike +, it refuses unequal shapes.
        case Mul():
            return product([value(factor, letters) for factor in term.factors])
        case Pow():
            exponent = int(value(term.exponent, letters).item())
            return np.linalg.matrix_power(value(term.base, letters), exponent)
        case Function(name=name, arguments=(inner,)):
            return np.array(
                [[(np.trace if name == "tr" else np.linalg.norm)(value(inner, letters))]]
            )


def product(factors):
    """A run of factors that is 1×1 is a number, which multiplies any shape."""
    scale, run = 1.0, []
    for factor in factors:
        run.append(factor)
        starts = [at for at, each in enumerate(run) if len(each) == 1]
        if factor.shape[1] == 1 and starts:
            scale *= np.linalg.multi_dot([np.eye(1), *run[starts[-1] :]]).item()
            del run[starts[-1] :]
    return scale * (np.linalg.multi_dot([np.eye(len(run[0])), *run]) if run else np.eye(1))


def slips(term):
    """With one transpose lost or gained, or two factors exchanged."""
    for node in dict.fromkeys(walk(term)):
        if isinstance(node, Transpose):
            yield substitute(term, {node: node.body})
        elif isinstance(node, Mul):
            for at, factor in enumerate(node.factors):
                before, after = node.factors[:at], node.factors[at + 1 :]
                if after:
                    yield substitute(term, {node: Mul((*before, after[0], factor, *after[1:]))})
                if isinstance(factor, Symbol | Group) and factor != Symbol(r"\lambda"):
                    yield substitute(term, {node: Mul((*before, Transpose(factor), *after))})


def holds(claim, letters):
    try:
        left, right = value(claim.left, letters), value(claim.right, letters)
    except ValueError:
        return False
    return left.shape == right.shape and np.allclose(left, right)


@pytest.mark.parametrize("source", IDENTITIES)
def test_against_numpy(source):
    draw = np.random.default_rng(random.Random(source).getrandbits(32)).normal
    letters = {name: draw(size=(3, 3)) for name in "ABHX"}
    letters |= {name: draw(size=(3, 1)) for name in [*"buvwxy", r"\beta"]}
    letters[r"\lambda"] = draw(size=(1, 1))
    true = parse_relation(source)
    assert holds(true, letters)
    assert verify(source).status == "proved"
    claims = [replace(true, right=side) for side in slips(true.right)]
    claims += [replace(true, left=side) for side in slips(true.left)]
    verdicts = [(latex(c), holds(c, letters), verify(latex(c)).status) for c in claims]
    assert [v for v in verdicts if v[1:] in ((False, "proved"), (True, "wrong"))] == []
