"""What the last relation of a short document is taken to be, and why."""

import pytest

from derivation.checker import check
from derivation.checker.reasoning import budget
from derivation.checker.steps import Step

LOSS = r"$$E = \sum (y_i - m x_i - b)^2$$ "


def last_step(text: str) -> Step:
    return check(text=text).files[0].steps[-1]


@pytest.mark.parametrize(
    ("text", "status", "reason"),
    [
        (r"$$\sum (x_i - \bar x) = 0$$", "proved", "all values"),
        (r"$x_i = 2 t_i$ $$\sum x_i - \sum x_i = 0$$", "proved", "all values"),
        (LOSS, "assumed", "defines E"),
        (LOSS + r"$$\frac{\partial E}{\partial b} = 0$$", "assumed", "to zero"),
        (LOSS + r"$$b = \bar y - m \bar x$$", "proved", "to zero"),
        (LOSS + r"$$\frac{dE}{db} |_{b=\hat b} = -2 \sum (y_i - m x_i - \hat b)$$", "proved", "1"),
        (r"$$\bar R^2 = 1 - (1 - R^2) c$$ $$\overline{R^2} = 1 - c + c R^2$$", "proved", "line"),
        (r"$$\sum (R_i - \bar R)^2 = \sum R_i^2 - n \bar R^2$$", "proved", "all values"),
        (r"$$w = w - \alpha g$$", "assumed", "an update"),
        (r"$$a = b + c$$ When $a = b$", "assumed", "a condition"),
        (r"$$A x = b$$", "assumed", "a given equation"),
        (r"$\operatorname{Var}(u_i) = \sigma^2$", "assumed", "gives"),
        (r"$$H_0: \beta = 0$$", "assumed", "a hypothesis"),
        (r"$$\sum e_i^2 + \sum d_i^2 \ge \sum e_i^2$$", "proved", "all values"),
        (r"$$\int_0^1 f(x) dx = c$$", "unchecked", "not understood"),
        (r"$$p(\mu \mid y) = c\, p(y \mid \mu)$$", "assumed", r"defines p(\mu \mid y)"),
        (r"$$s = (t - a)^2 = t^2 - 2 a t + C$$", "assumed", "free of t"),
        (r"$$E[X Y] = E[X] E[Y]$$", "unchecked", "independent"),
        (r"$$\nabla_x (x^T A x) = 2 A x$$", "unchecked", "A is symmetric"),
        (r"$$s = \sum w_i x_i - m \sum w_i = \sum w_i x_i - m$$", "unchecked", r"\sum w_i = 1"),
        (
            r"$$\sum (x_i - c) = \sum x_i + n c = 0$$ $$\sum x_i + n c = 0$$",
            "assumed",
            "carries forward",
        ),
    ],
)
def test_status(text: str, status: str, reason: str) -> None:
    step = last_step(text)
    assert step.status == status
    assert reason in step.message


@pytest.mark.parametrize(
    "text", [r"$$Z = (A + B)^2 = A^2 + 2 A B + B^2$$ with $A^T$", r"$$C = A^T B = B A^T$$"]
)
def test_matrices_are_not_commuted(text: str) -> None:
    assert last_step(text).status != "proved"


def test_a_supposition_lapses() -> None:
    filler = "".join(f"$$u_{n} = v + {n} w$$\n" for n in range(1, 5))
    assert last_step(r"$$z = a + b x$$ When $x = 0$, $$z = a$$").status == "proved"
    assert last_step(rf"$$z = a + b x$$ When $x = 0$, {filler} $$z = a$$").status != "proved"


def test_a_fix_keeps_its_conditioning() -> None:
    step = last_step(r"$$E[a + Y \mid X] = a - E[Y \mid X]$$")
    assert step.fix is not None
    assert r"Y \mid X" in step.fix


def test_a_step_over_its_budget_is_unchecked(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(budget, "STEP_BUDGET", 0)
    step = last_step(r"$$s = \sum (x_i - c) = \sum x_i + n c$$")
    assert (step.status, step.message) == ("unchecked", budget.EXHAUSTED)


@pytest.mark.parametrize(
    "text",
    [
        r"$\sum_{i=1}^n x_i$ $$V = \frac{N - n}{N - 1} s = 0$$",
        r"$\sum_{i=1}^n x_i$ $\sum_{i=1}^m y_i$ $$V = \frac{s}{n} + \frac{s}{m} = \frac{2 s}{n}$$",
        r"$$\frac1N \sum_{i=1}^N x_i - \frac1n \sum_{i=1}^n x_i = 0$$",
    ],
)
def test_counts_that_stand_side_by_side_are_different(text):
    assert last_step(text).status != "proved"


def test_only_a_loss_is_taken_to_be_at_its_minimum():
    share = r"$$q = \frac{\sum (\hat b x_i)^2}{\sum y_i^2}$$"
    assert last_step(share + r"$$\hat b \sum x_i^2 = 0$$").status != "proved"


def test_an_unstated_assumption_is_named_through_usual_names():
    step = last_step(
        r"$y_i = a + b x_i + \epsilon_i$, $\epsilon_i \sim N(0, \sigma^2)$ "
        r"$$\hat b = S_{xy} / S_{xx}$$ $$\operatorname{Var}(\hat b) = \sigma^2 / S_{xx}$$"
    )
    assert step.status == "unchecked"
    assert "independent" in step.message


def test_a_divisor_that_is_always_zero_is_reported_once():
    quotient = r"\frac{\sum (x_i - \bar x) y_i}{\sum (x_i - \bar x)}"
    (step,) = check(text=rf"$$b = {quotient}$$ $$a = \bar y - {quotient} \bar x$$").wrong
    assert "always zero" in step.message
    assert step.fix.endswith(r"\bar{x})^2}")


@pytest.mark.parametrize(
    "text",
    [
        r"Let $L(a, b) = \sum (y_i - a - b x_i)^2$, so that $a = \bar y - b \bar x$. "
        r"Then $\frac{\partial^2 L}{\partial b^2} = 2 \sum x_i^2$.",
        r"Here $s_y^2$ is the unbiased sample variance: $(n-1) s_y^2 = \sum (y_i - \bar y)^2$.",
        "The errors are no longer uncorrelated.\n\n"
        r"$$Var(u) = \Omega$$ $$Var(a^T u) = a^T \Omega a$$",
        "A line through the origin comes later.\n\n# With an intercept\n\n"
        r"$$\sum (y_i - \hat y_i) = 0$$",
    ],
)
def test_words_cloud_only_what_they_bear_on(text):
    assert check(text=text).steps[-1].status == "proved"


def test_a_proof_lists_the_symmetry_that_it_needs():
    step = check(text=r"Let $A$ be symmetric. $$\nabla_x (x^T A x) = 2 A x$$").steps[-1]
    assert r"A \text{ symmetric}" in step.conditions


def test_a_column_named_n_is_not_the_count():
    rows = "| 1 | 90 | 4.500 |\n| 2 | 50 | 3.912 |\n| 3 | 20 | 2.699 |\n| 4 | 10 | 2.303 |"
    text = f"$N = c e^{{-kt}}$\n\n| $t$ | $N$ | $\\ln N$ |\n|---|---|---|\n{rows}"
    assert [step.fix for step in check(text=text).wrong] == ["2.996"]
