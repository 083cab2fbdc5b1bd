r"""The bridge to SymPy. No text is ever handed to SymPy's parser.

A plain symbol becomes `sympy.Symbol` named by its LaTeX (`\hat{\beta}_0`), and so does the mean
`\bar{x}`. One with an index letter becomes `IndexedBase("x")[i]`. Nothing carries assumptions, so
`sympy.Symbol("m")` is the m of a formula. `from_sympy` reads those names back.
"""

import re
from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from typing import Any

import sympy
from msgspec.structs import replace
from sympy.core.function import AppliedUndef

from derivation.errors import InputError
from derivation.terms.indices import summed_letters
from derivation.terms.nodes import (
    BOLD,
    PLAIN,
    Add,
    Call,
    Derivative,
    Div,
    Function,
    Group,
    Matrix,
    Mean,
    Mul,
    Neg,
    Number,
    Pow,
    Relation,
    Sign,
    Sum,
    Symbol,
    Term,
    Transpose,
)
from derivation.terms.notation import ParseError
from derivation.terms.numbers import decimal_places, number
from derivation.terms.parsing.cursor import MAX_DEPTH, TOO_DEEP
from derivation.terms.parsing.functions import juxtapose
from derivation.terms.parsing.readings import parse
from derivation.terms.printer import latex
from derivation.terms.tree import symbols
from derivation.terms.vocabulary import LETTER_COMMANDS

MAX_EXPONENT = 1000
MAX_BITS = 100_000

_COUNT = Symbol("n")
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "log": sympy.log,
    "ln": sympy.log,
    "exp": sympy.exp,
    "abs": sympy.Abs,
    "factorial": sympy.factorial,
    "sin": sympy.sin,
    "cos": sympy.cos,
    "tan": sympy.tan,
    "sign": sympy.sign,
    "binom": sympy.binomial,
    "max": sympy.Max,
    "min": sympy.Min,
}
_MATRIX_FUNCTIONS = {"tr": sympy.Trace, "det": sympy.Determinant}
_NAMES = {function: name for name, function in (_FUNCTIONS | _MATRIX_FUNCTIONS).items()}
_RELATIONS: dict[Sign, Any] = {
    "=": sympy.Eq,
    "≠": sympy.Ne,
    "≤": sympy.Le,
    "≥": sympy.Ge,
    "<": sympy.Lt,
    ">": sympy.Gt,
}
_SIGNS = {relation: sign for sign, relation in _RELATIONS.items()}
_MOMENTS = {"Expectation": "E", "Variance": "Var", "Covariance": "Cov"}


def to_sympy(term: Term | Relation, count: Symbol = _COUNT) -> Any:
    r"""A SymPy expression or unevaluated relation. Raises InputError for what SymPy cannot hold.

    Sums with no bounds run from 1 to `count`. A plain e under a power is Euler's number.

    >>> to_sympy(parse(r"\sum (y_i - m x_i)^2"))
    Sum((-m*x[i] + y[i])**2, (i, 1, n))
    """
    try:
        if not isinstance(term, Relation):
            return _Writer(count).write(term)
        if term.sign not in _RELATIONS:
            raise InputError(f"SymPy has no relation {term.sign}")
        sides = map(_Writer(count).write, (term.left, term.right))
        return _RELATIONS[term.sign](*sides, evaluate=False)
    except InputError:
        raise
    except (TypeError, ValueError) as error:
        raise InputError(f"SymPy cannot hold {latex(term)}: {error}") from error


class _Writer:
    def __init__(self, count: Symbol, bound: frozenset[str] = frozenset("ijk")) -> None:
        self.count = count
        self.bound = bound

    def write(self, term: Term) -> Any:
        write = self.write
        match term:
            case Number():
                return sympy.Rational(term.value.numerator, term.value.denominator)
            case Symbol():
                return self.symbol(term)
            case Mean(Symbol() as name) if not self.is_indexed(name):
                return sympy.Symbol(latex(Mean(replace(name, look=PLAIN))))
            case Mean() if not any(map(self.is_indexed, symbols(term))):
                return sympy.Symbol(latex(term))
            case Group():
                return write(term.body)
            case Neg():
                return -write(term.body)
            case Add():
                return reduce(lambda left, right: left + right, map(write, term.terms))
            case Mul():
                factors = list(map(write, term.factors))
                if any(isinstance(factor, sympy.MatrixBase) for factor in factors):
                    return reduce(lambda left, right: left * right, factors)
                return sympy.Mul(*factors)
            case Div():
                return write(term.numerator) / write(term.denominator)
            case Pow(Symbol("e", (), (), (), ""), exponent):
                return sympy.exp(write(exponent))
            case Pow():
                return _power(write(term.base), write(term.exponent))
            case Sum():
                return self.sum(term)
            case Function():
                return self.function(term)
            case Call() if not (term.primes or term.given):
                return sympy.Function(latex(term.function))(*map(write, term.arguments))
            case Derivative() if term.variables:
                return sympy.Derivative(write(term.body), *map(write, term.variables))
            case Matrix():
                return sympy.ImmutableMatrix([list(map(write, row)) for row in term.rows])
            case Transpose() if isinstance(body := write(term.body), sympy.MatrixBase):
                return body.T
        raise InputError(f"{latex(term)} has no counterpart in SymPy")

    def is_indexed(self, name: Symbol) -> bool:
        return any(letter.family in self.bound for letter in symbols(*name.indices))

    def symbol(self, name: Symbol) -> Any:
        name = replace(name, look=PLAIN)
        if name == Symbol("\\pi"):
            return sympy.pi
        if not self.is_indexed(name):
            return sympy.Symbol(latex(name))
        # The label keeps the place of each index, so that x^{(i)} is written back as it came.
        label = latex(replace(name, subscripts=(), superscripts=()))
        label += "^()" * len(name.superscripts)
        return sympy.IndexedBase(sympy.Symbol(label))[tuple(map(self.write, name.indices))]

    def sum(self, total: Sum) -> Any:
        letters = summed_letters(total)
        if len(letters) > 1 or total.excluded:
            raise InputError(f"{latex(total)} has no counterpart in SymPy")
        index = total.index or Symbol(min(letters, default="i"))
        inner = _Writer(self.count, self.bound | {index.family})
        limits = (index, total.lower or number(1), total.upper or self.count)
        operator = sympy.Product if total.product else sympy.Sum
        return operator(inner.write(total.body), tuple(map(self.write, limits)))

    def function(self, function: Function) -> Any:
        name, arguments = function.name, [self.write(each) for each in function.arguments]
        if name in ("sqrt", "root"):
            return _power(arguments[0], 1 / arguments[1] if name == "root" else sympy.S.Half)
        if name in ("factorial", "binom") and any(
            each.is_Number and abs(each) > MAX_EXPONENT for each in arguments
        ):
            raise InputError(f"{latex(function)} is too large: the limit is {MAX_EXPONENT}")
        if name in _MATRIX_FUNCTIONS and isinstance(arguments[0], sympy.MatrixBase):
            return _MATRIX_FUNCTIONS[name](arguments[0])
        if name not in _FUNCTIONS:
            raise InputError(f"{latex(function)} has no counterpart in SymPy")
        return _FUNCTIONS[name](*arguments)


def _power(base: Any, exponent: Any) -> Any:
    """SymPy works out numeric powers at once, so their size is checked first."""
    if exponent.is_Rational:
        sizes = [max(abs(each.p), each.q).bit_length() for each in base.atoms(sympy.Rational)]
        if abs(exponent) > MAX_EXPONENT or abs(exponent) * max(sizes, default=0) > MAX_BITS:
            raise InputError(f"a power is too large: the limit on exponents is {MAX_EXPONENT}")
    return base**exponent


def from_sympy(expression: Any) -> Any:
    r"""The Term for a SymPy expression, or the Relation for a SymPy relation.

    >>> m, x = sympy.symbols("m x")
    >>> print(latex(from_sympy(x / 2 - m * x**2 / (1 + m))))
    \frac{x}{2} - \frac{m x^2}{m + 1}
    """
    if isinstance(expression, bool | sympy.logic.boolalg.BooleanAtom):
        raise InputError(
            f"SymPy already reduced this to {expression}: build it with evaluate=False"
        )
    if type(expression) in _SIGNS:
        left, right = (_read(side, 0) for side in expression.args)
        return Relation(left, right, _SIGNS[type(expression)])
    return _read(expression, 0)


def _read(value: Any, depth: int) -> Term:
    if depth > MAX_DEPTH // 2:
        raise InputError(TOO_DEEP)

    def read(each: Any) -> Term:
        return _read(each, depth + 1)

    match value:
        case int() | Fraction():
            return number(value)
        case sympy.Rational():
            size = number(abs(value.p))
            size = size if value.q == 1 else Div(size, number(value.q))
            return Neg(size) if value.p < 0 else size
        case sympy.Float():
            shown = Fraction(str(value))
            return number(shown, decimal_places(shown))
        case sympy.Symbol():
            return _named(value.name)
        case sympy.MatrixSymbol():
            name = _named(value.name)
            return replace(name, look=BOLD) if isinstance(name, Symbol) else name
        case sympy.Identity():
            return Symbol("I", look=BOLD)
        case sympy.Idx():
            return read(value.label)
        case sympy.Indexed():
            return _indexed(value.base.name, tuple(map(read, value.indices)))
        case sympy.MatrixBase():
            return Matrix(tuple(tuple(map(read, row)) for row in value.tolist()))
        case sympy.Transpose():
            return Transpose(read(value.arg))
        case sympy.MatPow():
            return Pow(read(value.base), read(value.exp))
        case sympy.MatMul():
            return _signed([read(factor) for factor in value.args], [])
        case sympy.Add():
            parts = value.args if isinstance(value, sympy.MatAdd) else value.as_ordered_terms()
            terms = list(map(read, parts))
            first = next((term for term in terms if not isinstance(term, Neg)), terms[0])
            terms.remove(first)
            return Add((first, *terms))
        case sympy.Mul() | sympy.Pow():
            return _quotient(value, read)
        case sympy.Sum() | sympy.Product():
            body = read(value.function)
            for index, lower, upper in value.limits:
                name = _named(index.name)
                if not isinstance(name, Symbol):
                    raise InputError(f"{index} cannot be the index of a sum")
                body = Sum(body, name, read(lower), read(upper), None, value.func is sympy.Product)
            return body
        case sympy.Derivative():
            return Derivative(read(value.expr), tuple(map(read, value.variables)))
        case sympy.exp():
            return Pow(Symbol("e"), read(value.args[0]))
        case AppliedUndef() if isinstance(function := _named(value.name), Symbol):
            return Call(function, tuple(map(read, value.args)))
        case sympy.UnevaluatedExpr():
            return read(value.args[0])
    if value is sympy.pi:
        return Symbol("\\pi")
    if value is sympy.E:
        return Function("exp", (number(1),))
    if known := _NAMES.get(type(value)):
        return Function(known, tuple(map(read, value.args)))
    raise InputError(f"this {type(value).__name__} has no counterpart in a formula: {value}")


def _named(label: str) -> Term:
    """The name that a SymPy symbol prints as: beta_0, x1, xbar, or LaTeX."""
    stem, separator, script = re.split(r"(_|(?=[0-9])|$)", label, maxsplit=1)
    plain = label.isascii() and stem.isalpha() and (script.isalnum() or not script)
    if plain and stem[1:] not in ("bar", "hat"):
        stem = "\\lambda" if stem == "lamda" else stem
        stem = "\\" + stem if "\\" + stem in LETTER_COMMANDS else stem
        if not script:
            return Symbol(stem + separator)
        lowered = _parsed_name(f"x_{{{script}}}")
        if isinstance(lowered, Symbol):
            return Symbol(stem, lowered.subscripts)
    return _parsed_name(label) or Symbol(label)


def _parsed_name(label: str) -> Term | None:
    try:
        term = parse(label)
    except ParseError:
        return None
    return term if isinstance(term, Symbol | Mean) else None


def _indexed(label: str, indices: tuple[Term, ...]) -> Term:
    raised = label.count("^()")
    name = _named(label.replace("^()", ""))
    if not isinstance(name, Symbol):
        raise InputError(f"{label} cannot take an index")
    return replace(
        name, superscripts=indices[:raised], subscripts=name.subscripts + indices[raised:]
    )


def _quotient(product: Any, read: Callable[[Any], Term]) -> Term:
    above: list[Term] = []
    below: list[Term] = []
    factors = product.as_ordered_factors() if product.is_commutative else product.args
    for factor in factors if isinstance(product, sympy.Mul) else [product]:
        if factor.is_Rational:
            above.append(number(factor.p))
            below += [number(factor.q)] * (factor.q != 1)
        elif not isinstance(factor, sympy.Pow):
            above.append(read(factor))
        elif factor.is_commutative and factor.exp.is_Rational and factor.exp < 0:
            below.append(_raised(read(factor.base), -factor.exp, read))
        else:
            above.append(_raised(read(factor.base), factor.exp, read))
    # Sums go last, where they need no brackets.
    if product.is_commutative:
        above.sort(key=lambda factor: isinstance(factor, Sum))
        below.sort(key=lambda factor: isinstance(factor, Sum))
    return _signed(above, below)


def _raised(base: Term, exponent: Any, read: Callable[[Any], Term]) -> Term:
    if exponent == sympy.S.Half:
        return Function("sqrt", (base,))
    return base if exponent == 1 else Pow(base, read(exponent))


def _signed(above: list[Term], below: list[Term]) -> Term:
    """A product or quotient with one sign in front, and no factor 1."""
    negative = sum(isinstance(factor, Neg) for factor in above) % 2
    above = [factor.body if isinstance(factor, Neg) else factor for factor in above]
    top = juxtapose([factor for factor in above if factor != number(1)] or [number(1)])
    size = Div(top, juxtapose(below)) if below else top
    return Neg(size) if negative else size
