import pickle
import re
from fractions import Fraction

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from derivation.terms import (
    BOLD,
    PLAIN,
    SLASH,
    Add,
    Call,
    Derivative,
    Div,
    Entry,
    Function,
    Group,
    Matrix,
    Mean,
    Mul,
    Neg,
    Number,
    Pow,
    Sum,
    Symbol,
    Transpose,
    latex,
    look,
    map_children,
    number,
    parse,
)

a, b, i, j, n, x = map(Symbol, "abijnx")
names = st.builds(
    Symbol,
    st.sampled_from(["a", "d", "f", "n", "x", "E", "X", "\\beta", "\\sigma", "RSS"]),
    st.sampled_from([(), (), (i,), (i, j), (number(0),), (Add((i, number(1))),)]),
    st.sampled_from([(), (), ("hat",)]),
    st.sampled_from([(), (), (), (j,)]),
    st.sampled_from(["", "", "", "*", "OLS"]),
)
numbers = st.builds(number, st.fractions(0, 20_000), st.integers(0, 3))
leaves = names | numbers | st.sampled_from([a, x, Mean(x), Mean(Mul((x, b)))])


# Double bars are a norm, bars round a matrix its determinant, a script has no thousands, and a 1
# beside a transpose is the vector of ones.
AMBIGUOUS = re.compile(
    r"\\lvert (\\left)?(\\lvert|\\begin)|\\log_\{.*\{,\}|1\^\{\\top|top\} (\\cdot )?1"
)


def is_no_label(exponent):
    """A bracket or a word in a superscript is part of the name."""
    return not isinstance(exponent, Group) and getattr(exponent, "name", "") != "RSS"


def compounds(terms):
    several = st.lists(terms, min_size=2, max_size=3).map(tuple)
    unary = st.sampled_from(["ln", "exp", "sqrt", "abs", "norm", "factorial", "E", "Var", "tr"])
    return st.one_of(
        st.builds(Add, several),
        st.builds(Mul, several, st.sampled_from(["", "", "\\cdot"]).map(look)),
        st.builds(Div, terms, terms, st.sampled_from([PLAIN, SLASH])),
        st.builds(Neg, terms),
        st.builds(Pow, terms, terms.filter(is_no_label)),
        st.builds(Group, terms, st.sampled_from("([{").map(look)),
        st.builds(Transpose, terms),
        st.builds(Function, unary, st.tuples(terms)),
        st.builds(Function, st.sampled_from(["Cov", "log", "binom"]), st.tuples(terms, terms)),
        st.builds(Call, st.just(Symbol("J")), several),
        st.builds(Sum, terms, st.sampled_from([i, j]), st.just(number(1)), st.just(n)),
        st.builds(Sum, terms),
        st.builds(Derivative, terms, st.sampled_from([(a,), (a, a), (a, x)])),
        st.builds(Entry, terms, st.just((i,))),
        st.builds(Matrix, st.tuples(st.tuples(terms, terms))),
    )


def skeleton(term):
    """A term without its brackets, and with nested sums and products flattened."""
    term = map_children(term, skeleton)
    if isinstance(term, Group):
        return term.body
    if isinstance(term, Add):
        return Add(tuple(part for each in term.terms for part in getattr(each, "terms", [each])))
    if isinstance(term, Mul):
        return Mul(tuple(p for each in term.factors for p in getattr(each, "factors", [each])))
    return term


def over_one_bar(term):
    """A flat product that ends in a quotient, as the equal quotient that `a b / c` reads as."""
    term = map_children(term, over_one_bar)
    if isinstance(term, Mul) and isinstance(last := term.factors[-1], Div):
        above = skeleton(Mul((*term.factors[:-1], last.numerator)))
        return Div(over_one_bar(above), last.denominator)
    return term


@settings(max_examples=600, derandomize=True, deadline=None, database=None)
@given(st.recursive(leaves, compounds, max_leaves=8))
def test_printing_then_parsing_returns_the_term(term):
    assume(not AMBIGUOUS.search(latex(term)))
    parsed = parse(latex(term))
    assert over_one_bar(skeleton(parsed)) == over_one_bar(skeleton(term)), latex(term)


@pytest.mark.parametrize(
    "source",
    [
        r"\sum_{i=1}^{n} (y_i - m x_i - b)^2",
        r"\frac{\partial E}{\partial b} - 2 \sum_{i=1}^{n} x_i y_i",
        r"\left( \sum x_i \right)^2 + \sum x_i \sum y_i",
        r"(X^{\top} X)^{-1} X^{\top} y",
        r"430 - 0.14 \cdot 2000 + 350{,}000",
        r"(-1000)(-180) + 1.5(2)",
        r"\frac{\mathrm{RSS}}{n - 2}",
        r"\mathrm{Var}(\hat{\beta}_1) + \mathrm{E}[Y \mid X = x]",
        r"\lVert y \rVert^2 + n \ln \sigma",
    ],
)
def test_textbook_spelling_is_kept(source):
    assert latex(parse(source)) == source


def test_a_users_name_stays_text():
    assert latex(Symbol("price_$ & 100%")) == r"\text{price\_\$ \& 100\%}"
    assert latex(Symbol(r"\input{x}")) == r"\text{\textbackslash{}input\{x\}}"


@pytest.mark.parametrize(
    ("value", "places", "printed"),
    [
        (2000, None, "2000"),
        (-350_000, None, "-350{,}000"),
        (Fraction(7, 50), None, "0.14"),
        (Fraction(-1, 3), None, r"-\frac{1}{3}"),
        (Fraction(-5, 2), 0, "-3"),
        (Fraction(1, 8), 2, "0.13"),
        (Fraction(-1, 1000), 2, "0.00"),
    ],
)
def test_numbers(value, places, printed):
    assert latex(number(value, places)) == printed


def test_a_number_never_prints_fewer_digits_than_it_has():
    assert latex(Number(Fraction(3, 2))) == "1.5"


def test_a_copy_keeps_its_look_and_an_edit_its_family():
    bold = parse(r"\mathbf{x}_i")
    assert pickle.loads(pickle.dumps(bold)).look is BOLD
    assert bold == parse("x_i")
    assert replace(bold, accents=("hat",)).family == r"\hat{x}"
