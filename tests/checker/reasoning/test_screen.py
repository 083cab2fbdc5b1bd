"""The rough evaluation must never rule out what is true, and should rule out plain slips."""

import pytest

from derivation.checker.reasoning.chance import Chance
from derivation.checker.reasoning.screen import Screen
from derivation.terms import Notation, parse_relation

NOTATION = Notation(functions=frozenset("f"))


@pytest.mark.parametrize(
    ("claim", "definitions", "equations", "differs"),
    [
        (r"\sum (x_i - \bar x)^2 = \sum x_i^2 - n \bar x^2", [], [], False),
        (r"\sum (x_i - \bar x)^2 = \sum x_i^2 - \bar x^2", [], [], True),
        (r"\sum_{j \ne i} x_j = \sum_j x_j - x_i", [], [], False),
        (r"\sum e_j = \sum y_j - n a", ["e_i = y_i - a"], [], False),
        (r"s = \sqrt{v}", ["s^2 = v"], [], False),
        (r"f''(t) = 6 t", ["f(u) = u^3"], [], False),
        (r"f'(t) = 2 t^2", ["f(u) = u^3"], [], True),
        (r"\frac{d}{d \sigma^2} \log \sigma = \frac{1}{2 \sigma^2}", [], [], False),
        (r"a = \bar y - b \bar x", [], [r"\sum (y_i - a - b x_i) = 0"], False),
        (r"a = \bar y + b \bar x", [], [r"\sum (y_i - a - b x_i) = 0"], True),
        (r"\sum w_i x_i = \sum x_i", [], ["w_i = 1"], False),
        (r"a = b", [], ["a = 1", "a = 2"], None),
        (r"E[X] = \mu", [], [], None),
        (r"a + 1 \ge a", [], [], None),
    ],
)
def test_screen(
    claim: str, definitions: list[str], equations: list[str], differs: bool | None
) -> None:
    given = [
        [parse_relation(text, NOTATION) for text in group] for group in (definitions, equations)
    ]
    screen = Screen(*given, counts={"n"}, flat=False)
    assert screen.differs(parse_relation(claim, NOTATION)) is differs


@pytest.mark.parametrize(
    ("claim", "differs"),
    [(r"x^T y = \sum x_i y_i", False), (r"(I - A)^T b = b + A^T b", True)],
)
def test_matrices_are_taken_for_numbers(claim: str, differs: bool) -> None:
    assert Screen([], [], {"n"}, flat=True).differs(parse_relation(claim)) is differs


@pytest.mark.parametrize(
    ("claim", "laws", "uncorrelated", "differs"),
    [
        (r"Var(X) = E[X^2] - E[X]^2", [], "", False),
        (r"Var(X) = E[X^2] + E[X]^2", [], "", True),
        (r"Var(a X + Y) = a^2 Var(X) + Var(Y) + 2 a Cov(X, Y)", [], "", False),
        (r"Var(X + Y) = Var(X) + Var(Y)", [], "", True),
        (r"Var(X + Y) = Var(X) + Var(Y)", [], "XY", False),
        (r"Var(\bar X) = \sigma^2 / n", [r"Var(X_i) = \sigma^2"], "X", False),
        (r"Var(\bar X) = \sigma^2", [r"Var(X_i) = \sigma^2"], "X", True),
        (r"E[X^2] = \mu^2 + v", [r"E[X] = \mu", "Var(X) = v"], "", False),
        (r"Var(X) = m - E[X]^2", ["E[X^2] = m"], "", False),
        (r"Var(X^2) = Var(X)^2", [], "", None),
        (r"E[\log X] = \log E[X]", [], "", None),
    ],
)
def test_moments(claim, laws, uncorrelated, differs):
    chance = Chance(frozenset("XY"), frozenset(uncorrelated))
    screen = Screen(list(map(parse_relation, laws)), [], {"n"}, False, chance)
    assert screen.differs(parse_relation(claim)) is differs


@pytest.mark.parametrize(
    ("claim", "differs"), [(r"x^2 + 1 \le 2x", True), (r"x^2 + 1 \ge 2x", None), ("x < x", None)]
)
def test_an_inequality_can_only_be_ruled_out(claim, differs):
    assert Screen([], [], {"n"}, flat=False).differs(parse_relation(claim)) is differs
