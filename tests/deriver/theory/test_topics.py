"""The results of the four topics, against numbers found without the kernel."""

from fractions import Fraction
from functools import cache
from itertools import product

import pytest
from msgspec.structs import replace

from derivation import check, derive, fit
from derivation.deriver.theory import matrix, slope, unbiased
from derivation.deriver.theory.proofs import Proof
from derivation.deriver.theory.words import Words
from derivation.errors import InputError, MathError
from derivation.prover import Context, evaluate
from derivation.terms import Symbol, latex, number, parse, parse_relation, substitute

TOPICS = ("unbiased", "error-variance", "gauss-markov", "matrix")
X = [Fraction(value) for value in (1, 2, 4, 7)]
AWKWARD = {"dose": [0.5, 1.25, 1.25, 3, 4.75, 9], "effect": [-2.1, 0.4, 1.3, 2.2, 7.9, 11]}


@cache
def headline(topic):
    return {latex(line.left): line.right for line in derive(topic).draft.headline}


@cache
def every_sample():
    """The fit of y = 3x + 1 + error under each equally likely choice of errors of ±2."""
    return [
        fit(x=X, y=[3 * x + 1 + error for x, error in zip(X, errors, strict=True)])
        for errors in product((-2, 2), repeat=len(X))
    ]


def average(statistic):
    return sum(map(statistic, every_sample())) / len(every_sample())


@pytest.mark.parametrize(
    ("topic", "name", "statistic"),
    [
        ("unbiased", r"E[\hat{m}]", lambda line: line.estimates[1]),
        ("unbiased", r"E[\hat{b}]", lambda line: line.estimates[0]),
        ("unbiased", r"Var(\hat{m})", lambda line: (line.estimates[1] - 3) ** 2),
        ("unbiased", r"Var(\hat{b})", lambda line: (line.estimates[0] - 1) ** 2),
        (
            "unbiased",
            r"Cov(\hat{m}, \hat{b})",
            lambda line: (line.estimates[1] - 3) * (line.estimates[0] - 1),
        ),
        ("error-variance", "E[RSS]", lambda line: line.rss),
        ("error-variance", r"E[\hat{\sigma}^2]", lambda line: line.rss / 2),
    ],
)
def test_moment_is_the_average_over_every_sample(topic, name, statistic):
    truth = {parse(name): number(value) for name, value in (("m", 3), ("b", 1), (r"\sigma", 2))}
    truth[parse("S_{xx}")] = parse(r"\sum (x_i - \bar{x})^2")
    formula = substitute(headline(topic)[latex(parse(name))], truth)
    value = evaluate(formula, Context(data={Symbol("x"): X}, count=Symbol("n")))
    assert value.number == average(statistic)


@pytest.mark.parametrize("topic", TOPICS)
def test_own_data_give_the_least_squares_line_and_pass_the_check(topic, tmp_path):
    derived = derive(topic, data=AWKWARD, notation="beta", predict=2)
    (example,) = derived.to_json()["examples"]
    intercept, gradient = map(str, fit(AWKWARD).estimates)
    assert example["estimates"] == {r"\beta_0": intercept, r"\beta_1": gradient}
    derived.write(tmp_path, "md")
    summary = check(tmp_path).summary
    assert (summary["wrong"], summary["unchecked"]) == (0, 0)


def test_matrix_takes_as_many_predictors_as_are_named():
    data = {"a": [1, 2, 3, 4, 6], "b": [2, 1, 5, 3, 3], "y": [3, 4, 9, 8, 12]}
    (example,) = derive("matrix", data=data, x=["a", "b"], y="y").examples
    assert list(example.estimates.values()) == list(fit(data, x=["a", "b"], y="y").estimates)


def test_two_points_have_no_error_variance():
    with pytest.raises(InputError, match="at least three rows"):
        derive("error-variance", x=[1, 2], y=[3, 5])
    assert derive("unbiased", x=[1, 2], y=[3, 5]).to_json()["examples"][0]["estimates"]["m"] == "2"


@pytest.mark.parametrize("assumption", ["uncorrelated", "definitions"])
def test_proof_fails_without_its_assumptions(assumption):
    proof = Proof(None)
    empty = type(getattr(proof.ledger.context, assumption))()
    proof.ledger.context = replace(proof.ledger.context, **{assumption: empty})
    with pytest.raises(MathError, match="not proved"):
        slope.prove_slope(proof)


def test_brief_has_fewer_steps_and_the_same_results():
    full, brief = Proof(None), Proof(None, brief=True)
    assert unbiased.prove(full) == unbiased.prove(brief)
    assert len(brief.ledger.steps) < len(full.ledger.steps)


def test_a_broken_matrix_rule_is_caught(monkeypatch):
    monkeypatch.setattr(Words, "_backwards", lambda self, xs: tuple(map(self._transposed, xs)))
    with pytest.raises(MathError, match="transpose"):
        matrix.prove()


@pytest.mark.parametrize(
    ("rule", "before", "after"),
    [
        ("transpose", "(A B - C)^T", "B^T A^T - C^T"),
        ("transpose", "((X^T X)^{-1} X^T)^T", "X (X^T X)^{-1}"),
        ("multiply_out", "(A + B)(A - B)", "A A - A B + B A - B B"),
        ("cancel", "X (X^T X)^{-1} X^T X", "X"),
        ("cancel", "A^{-1} B A", "A^{-1} B A"),
        ("join_numbers", "u^T A v + v^T A^T u", "2 v^T A^T u"),
    ],
)
def test_matrix_rule_keeps_the_order_of_factors(rule, before, after):
    proposed = getattr(Words(), rule).propose(parse(before))
    assert latex(proposed) == latex(parse(after))


@pytest.mark.parametrize(
    ("topic", "claim"),
    [
        ("matrix", r"S(\hat{\beta}) + \| X d \|^2 \ge S(\hat{\beta})"),
        ("matrix", "d = (X^T X)^{-1} X^T (X d)"),
        ("matrix", r"d^T (X^T X + \lambda I) d = \| X d \|^2 + \lambda \| d \|^2"),
        ("gauss-markov", r"\sum_{i=1}^n (a_i - k_i) y_i = \sum_{i=1}^n d_i y_i"),
    ],
)
def test_uniqueness_rests_on_a_proved_line(topic, claim):
    statuses = {step.latex: step.status for step in derive(topic).steps}
    assert statuses[latex(parse_relation(claim))] == "proved"
