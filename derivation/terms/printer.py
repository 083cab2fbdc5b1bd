r"""Terms as LaTeX that GitHub, pdflatex, pandoc and MathML converters all accept.

GitHub rejects \operatorname, and Markdown takes *, | and \{ for its own, so none is written.
"""

import re
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise

from derivation.terms.indices import free_letters, summed_letters
from derivation.terms.nodes import (
    SLASH,
    Add,
    Call,
    Derivative,
    Div,
    Dots,
    Entry,
    Function,
    Group,
    Matrix,
    Mean,
    Mul,
    Neg,
    Number,
    Pow,
    Relation,
    Sum,
    Symbol,
    Term,
    Transpose,
)
from derivation.terms.numbers import decimal_places
from derivation.terms.parsing.functions import call_options, is_event
from derivation.terms.sets import membership
from derivation.terms.tree import ungroup, walk
from derivation.terms.vocabulary import LETTER_COMMANDS

_SIGNS = {"≈": "\\approx", "≤": "\\le", "≥": "\\ge", "≠": "\\ne"}
_BRACKETS = {
    "(": ("(", ")"),
    "[": ("[", "]"),
    "{": ("\\lbrace ", "\\rbrace"),
    "abs": ("\\lvert ", "\\rvert"),
    "norm": ("\\lVert ", "\\rVert"),
    "inner": ("\\langle ", "\\rangle"),
}
_DOT = "\\cdot"
_TALL = re.compile(r"\\(?:frac|sum|prod|binom|begin|left)(?![a-z])")
_MARKS = {"+": "+", "-": "-", "†": "\\dagger"}
_ALPHABET = re.compile(r"\\math(?:cal|bb|scr|frak)\{[A-Za-z]\}")
_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "_$&%#{}"}
    | {"\\": "\\textbackslash{}", "^": "\\textasciicircum{}", "~": "\\textasciitilde{}"}
)
_BARE_FUNCTIONS = ("ln", "log", "sin", "cos", "tan")
_BUILT_IN = (*_BARE_FUNCTIONS, "exp", "det", "max", "min")


def latex(term: Term | Relation) -> str:
    r"""LaTeX for a term or relation, with the brackets that its structure needs.

    >>> print(latex(Pow(Add((Symbol("y"), Neg(Mean(Symbol("y"))))), Symbol("k"))))
    (y - \bar{y})^k
    """
    return _PRINTERS[type(term)](term)


def _relation(relation: Relation) -> str:
    sign = _SIGNS.get(relation.sign, relation.sign)
    return f"{latex(relation.left)} {sign} {latex(relation.right)}"


def _matrix(matrix: Matrix) -> str:
    rows = " \\\\ ".join(" & ".join(map(latex, row)) for row in matrix.rows)
    return f"\\begin{{bmatrix}} {rows} \\end{{bmatrix}}"


def _bracket(text: str, kind: str = "(") -> str:
    opening, closing = _BRACKETS[kind]
    if _TALL.search(text):
        return f"\\left{opening.strip()} {text} \\right{closing}"
    return f"{opening}{text}{' ' * (len(closing) > 1)}{closing}"


def _tight(term: Term) -> str:
    """A term where a top-level sign would be misread."""
    return _bracket(latex(term)) if isinstance(term, (Add, Neg)) else latex(term)


def _script(text: str) -> str:
    return text if len(text) == 1 else f"{{{text}}}"


def _number(number: Number) -> str:
    digits = _digits(*number.value.as_integer_ratio(), max(number.places, 0), number.grouped)
    return digits + "\\ldots" if number.trailing and not digits.startswith("\\") else digits


@lru_cache(maxsize=4096)
def _digits(above: int, below: int, places: int, grouped: bool) -> str:
    if 10**places % below:
        places = decimal_places(Fraction(above, below)) or 0
        if not places:
            return f"\\frac{{{above}}}{{{below}}}"
    whole, decimals = divmod(above * 10**places // below, 10**places)
    text = f"{whole:,}".replace(",", "{,}") if grouped else str(whole)
    return text + (f".{decimals:0{places}}" if places else "")


@lru_cache(maxsize=1024)
def _name(name: str, bold: bool = False) -> str:
    """Anything but a known letter is set as text, since it may be a user's column name."""
    if name.startswith("\\Delta "):
        return "\\Delta " + _name(name.removeprefix("\\Delta "), bold)
    if name in LETTER_COMMANDS or _ALPHABET.fullmatch(name):
        return f"\\boldsymbol{{{name}}}" if bold else name
    if name.isascii() and name.isalnum():
        if len(name) == 1:
            return f"\\mathbf{{{name}}}" if bold else name
        return f"\\mathrm{{{name}}}"
    return f"\\text{{{' '.join(name.split()).translate(_ESCAPES)}}}"


def _indices(indices: tuple[Term, ...]) -> str:
    parts = [
        _DOT if type(index) is Dots else latex(index).replace(" + ", "+").replace(" - ", "-")
        for index in indices
    ]
    if len(parts) == 1:
        return parts[0]
    if len(parts) == 2 and all(len(part) == 1 for part in parts) and not "".join(parts).isdigit():
        return "".join(parts)
    return ",".join(parts)


def _symbol(symbol: Symbol, bar: bool = False) -> str:
    text = _name(symbol.name, symbol.bold)
    if not (bar or symbol.accents or symbol.mark or symbol.superscripts):
        return f"{text}_{_script(_indices(symbol.subscripts))}" if symbol.subscripts else text
    wide = text.startswith(("\\mathrm", "\\text", "\\Delta "))
    for accent in symbol.accents:
        text = f"\\{'wide' * (wide and accent in ('hat', 'tilde'))}{accent}{{{text}}}"
    if bar:
        text = f"\\{'overline' if wide else 'bar'}{{{text}}}"
    primes = len(symbol.mark) - len(symbol.mark.rstrip("'"))
    mark = symbol.mark.rstrip("'")
    raised = "\\ast" * len(mark) if set(mark) <= {"*"} else _MARKS.get(mark) or _name(mark)
    if len(raised) == 1 and mark not in _MARKS:
        raised = f"\\mathrm{{{raised}}}"
    if symbol.superscripts:
        raised = f"({_indices(symbol.superscripts)})" + raised
    if symbol.subscripts:
        text += "_" + _script(_indices(symbol.subscripts))
    if raised:
        return text + "^{" + raised + "\\prime" * primes + "}"
    return text + "'" * primes


def _mean(body: Term) -> str:
    return _symbol(body, bar=True) if isinstance(body, Symbol) else f"\\overline{{{latex(body)}}}"


def _last(term: Term) -> Term:
    while isinstance(term, Mul | Neg):
        term = term.factors[-1] if type(term) is Mul else term.body
    return term


def _open_letters(term: Term) -> set[str]:
    """The indices of the sums that run to the end of a term."""
    last = _last(term)
    if not isinstance(last, Sum | Derivative):
        return set()
    own = summed_letters(last) if isinstance(last, Sum) else set()
    return own | _open_letters(last.body)


def _flat_terms(term: Term) -> list[Term]:
    if isinstance(term, Add):
        return [inner for outer in term.terms for inner in _flat_terms(outer)]
    return [term]


def _add(total: Add) -> str:
    terms, text = _flat_terms(total), ""
    for place, term in enumerate(terms):
        body = term.body if type(term) is Neg else term
        part = _tight(body)
        letters = set() if type(body) is Neg else _open_letters(body)
        if letters and any(letters & free_letters(later) for later in terms[place + 1 :]):
            part = _bracket(part)
        if type(term) is Neg:
            text += " - " if place else "-"
        elif place:
            text += " + "
        text += part
    return text


def _is_open(term: Term) -> bool:
    """Whether a factor written after this term would be taken into it."""
    last = _last(term)
    if type(last) is Derivative:
        return not _is_compact(last)
    return type(last) is Sum or (type(last) is Div and last.slash)


def _factor(factor: Term, following: Term, dotted: bool, bare_sum: bool) -> str:
    if isinstance(factor, Add | Neg):
        return _tight(factor)
    last = _last(factor)
    if type(last) is Sum and bare_sum:
        beside = not summed_letters(last) & free_letters(following)
        if beside and not _is_open(last.body):
            return latex(factor)
    if _is_open(factor) and not (dotted and type(last) is Div):
        return _bracket(latex(factor))
    if type(factor) is Function and not dotted:
        return _function(factor, closed=True)
    return latex(factor)


def _needs_dot(left: Term, right: Term, text: str) -> bool:
    """Whether two factors side by side would read as one number, or as a call."""
    if text[0].isdigit():
        return True
    if text.startswith("\\frac"):
        return isinstance(left, Number) or (isinstance(left, Div) and isinstance(right, Div))
    if text.startswith("\\cdots"):
        return isinstance(left, Number)
    if not text.startswith(("(", "\\left(", "[", "\\left[", "\\lbrace", "\\left\\lbrace")):
        return isinstance(left, Symbol) and left.name == "\\Delta"
    if isinstance(left, Symbol):
        inside = right.base if isinstance(right, Pow) else right
        inside = inside.body if isinstance(inside, Transpose) else inside
        return left.name in ("E", "V") or "'" in left.mark or call_options(left, ungroup(inside))[0]
    return isinstance(left, Derivative) or (isinstance(left, Function) and left.name == "E")


def _flat_factors(term: Term) -> list[Term]:
    if type(term) is Mul and not term.sign:
        return [inner for outer in term.factors for inner in _flat_factors(outer)]
    return [term]


def _mul(product: Mul) -> str:
    factors = list(product.factors) if product.sign else _flat_factors(product)
    dotted = bool(product.sign) or any(type(factor) is Mul for factor in factors)
    parts = [_tight(factors[-1])]
    for factor, following in reversed(list(pairwise(factors))):
        bare_sum = type(following) is Sum and parts[0].startswith(("\\sum", "\\prod"))
        parts.insert(0, _factor(factor, following, dotted, bare_sum))
    if (
        dotted
        or any(map(_needs_dot, factors, factors[1:], parts[1:]))
        or any(part.startswith("\\text{") for part in parts)
    ):
        return f" {product.sign or _DOT} ".join(parts)
    text = parts[0]
    for factor, before, part in zip(factors, parts, parts[1:], strict=False):
        word = part.startswith("\\mathrm") or (
            type(factor) is Symbol and before.startswith("\\mathrm")
        )
        touching = part[0] == "(" and (before[-1] == ")" or type(factor) is Number)
        text += (" \\, " if word else "" if touching else " ") + part
    return text


def _div(quotient: Div) -> str:
    above, below = quotient.numerator, quotient.denominator
    if not quotient.slash:
        return f"\\frac{{{latex(above)}}}{{{latex(below)}}}"
    top = _tight(above)
    if _is_open(above) or (isinstance(above, Mul) and (_DOT in top or "\\times" in top)):
        top = _bracket(top)
    loose = isinstance(below, Mul | Div | Derivative)
    return f"{top} / {_bracket(latex(below)) if loose else _tight(below)}"


def _base(term: Term) -> str:
    """A term that can take a superscript."""
    text = latex(term)
    named = term.body if type(term) is Mean else term
    if type(named) is Symbol:
        return _bracket(text) if named.mark or named.superscripts else text
    closed = isinstance(term, Group | Mean | Matrix | Entry | Call) or (
        type(term) is Function and term.name in ("abs", "norm", "inner", "binom")
    )
    return text if closed or (type(term) is Number and text[-1].isdigit()) else _bracket(text)


def _pow(power: Pow) -> str:
    exponent = power.exponent
    if isinstance(exponent, Div) and not any(isinstance(n, Add | Sum) for n in walk(exponent)):
        exponent = Div(exponent.numerator, exponent.denominator, look=SLASH)
    text = latex(exponent)
    return f"{_base(power.base)}^{_script(text.replace(' / ', '/'))}"


def _all_factors(term: Term) -> list[Term]:
    if isinstance(term, Div) and term.slash:
        return [*_all_factors(term.numerator), term.denominator]
    if isinstance(term, Mul):
        return [inner for outer in term.factors for inner in _all_factors(outer)]
    return [term]


def _sum(total: Sum) -> str:
    below = []
    index = latex(total.index) if total.index else ""
    if in_set := membership(total):
        below.append(" \\in ".join(map(latex, in_set)))
    elif total.lower:
        below.append(f"{index}={_indices((total.lower,))}" if index else latex(total.lower))
    if total.excluded:
        below.append(f"{index} \\ne {latex(total.excluded)}")
    text = "\\prod" if total.product else "\\sum"
    if below or index:
        text += f"_{{{', '.join(below) or index}}}"
    if total.upper:
        text += f"^{{{_indices((total.upper,))}}}"
    body = total.body
    later = _all_factors(body)[1:]
    apart = any(
        isinstance(factor, Sum) and not summed_letters(total) & free_letters(factor)
        for factor in later
    )
    return f"{text} {_bracket(latex(body)) if apart else _tight(body)}"


def _function(function: Function, closed: bool = False) -> str:
    name, first = function.name, function.arguments[0]
    parts = [latex(argument) for argument in function.arguments]
    match name:
        case "sqrt":
            return f"\\sqrt{{{parts[0]}}}"
        case "root":
            return f"\\sqrt[{parts[1]}]{{{parts[0]}}}"
        case "binom":
            return f"\\binom{{{parts[0]}}}{{{parts[1]}}}"
        case "abs" | "norm" | "inner":
            return _bracket(", ".join(parts), name)
        case "factorial":
            return (parts[0] if isinstance(first, Symbol | Number) else _bracket(parts[0])) + "!"
    head = f"\\{name}" if name in _BUILT_IN else f"\\mathrm{{{name}}}"
    if name == "log" and len(parts) == 2:
        head += f"_{{{parts.pop()}}}"
    if name in _BARE_FUNCTIONS and not closed and isinstance(first, Symbol | Number | Mean):
        return f"{head} {parts[0]}"
    return head + _bracket(", ".join(parts), "[" if name == "E" else "(")


def _call(call: Call) -> str:
    parts = [latex(argument) for argument in call.arguments]
    if is_event(call):
        return f" {_SIGNS.get(call.function.name, call.function.name)} ".join(parts)
    free = len(parts) - call.given
    inside = " \\mid ".join(filter(None, (", ".join(parts[:free]), ", ".join(parts[free:]))))
    if call.given and call.function == Symbol("E"):
        return "\\mathrm{E}" + _bracket(inside, "[")
    return latex(call.function) + "'" * call.primes + _bracket(inside)


def _is_compact(derivative: Derivative) -> bool:
    """Whether the body goes in the numerator."""
    named = isinstance(derivative.body, Symbol | Call)
    return named and derivative.style != "nabla" and bool(derivative.variables)


def _derivative(derivative: Derivative) -> str:
    body, variables = derivative.body, derivative.variables
    if not variables or (derivative.style == "nabla" and len(variables) == 1):
        script = f"_{{{latex(variables[0])}}}" if variables else ""
        return f"\\nabla{script} {_operand(body)}"
    sign = "d" if derivative.style == "d" else "\\partial"
    order = len(variables)
    if order > 1 and len(set(variables)) == 1:
        below = f"{sign} {latex(Pow(variables[0], Number(Fraction(order))))}"
    else:
        below = " \\, ".join(f"{sign} {latex(variable)}" for variable in variables)
    above = sign if order == 1 else f"{sign}^{order}"
    if _is_compact(derivative):
        return f"\\frac{{{above} {latex(body)}}}{{{below}}}"
    return f"\\frac{{{above}}}{{{below}}} {_operand(body)}"


def _operand(body: Term) -> str:
    """The body of d/dx. A product is bracketed unless it is a constant times a sum."""
    if isinstance(body, Mul) and not isinstance(body.factors[-1], Sum):
        text = latex(body)
        return _bracket(text, "[" if "(" in text else "(")
    return _tight(body)


_PRINTERS: dict[type, Callable[..., str]] = {
    Number: _number,
    Symbol: _symbol,
    Mean: lambda mean: _mean(mean.body),
    Neg: lambda negative: "-" + _tight(negative.body),
    Add: _add,
    Mul: _mul,
    Div: _div,
    Pow: _pow,
    Group: lambda group: _bracket(latex(group.body), group.bracket),
    Function: _function,
    Call: _call,
    Sum: _sum,
    Derivative: _derivative,
    Transpose: lambda turned: _base(turned.body) + "^{\\top}",
    Matrix: _matrix,
    Entry: lambda entry: _bracket(latex(entry.body)) + "_" + _script(_indices(entry.indices)),
    Dots: lambda _: "\\cdots",
    Relation: _relation,
}
