"""Functions, the author's own calls, bars and matrices."""

import re

from msgspec.structs import replace

from derivation.terms.nodes import (
    SLASH,
    Add,
    Call,
    Div,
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
    Term,
    Transpose,
    look,
)
from derivation.terms.notation import ParseError
from derivation.terms.parsing.cursor import BRACKETS, CLOSERS, ONE, ONES, SIMPLE_STARTS, TOO_TANGLED
from derivation.terms.parsing.derived import DERIVED
from derivation.terms.parsing.scanner import Token
from derivation.terms.parsing.scripts import Scripts, may_be_matrix
from derivation.terms.tree import walk
from derivation.terms.vocabulary import SIGNS

_ARITIES = {"Cov": (1, 2), "Corr": (2,)}
_RANDOM = frozenset(["E", "Var", "SD", "Cov", "Corr"])
_ALWAYS_CALLED = frozenset(["f", "g", "\\ell", "\\mathcal{L}", "\\Gamma", "\\mathbb{P}"])
_OFTEN_CALLED = frozenset(["F", "G", "J", "L", "\\sigma", "\\phi", "\\varphi", "\\Phi", "\\psi"])
_COEFFICIENTS = frozenset(
    [*"abcdkmnNrwx", "\\alpha", "\\beta", "\\gamma", "\\eta", "\\theta", "\\lambda", "\\mu"]
)
_OF_EVENTS = frozenset(["P", "p", "Pr", "\\mathbb{P}", "I", "\\mathbb{I}"])  # And indicators.
_MATRICES = frozenset(["matrix", "pmatrix", "bmatrix", "Bmatrix", "smallmatrix", "array"])
_TWO_NUMBERS = re.compile(r"([0-9]+),([1-9][0-9]*|0)")


def is_word(name: str) -> bool:
    return len(name) > 1 and name[0] != "\\"


def is_event(term: Term) -> bool:
    return isinstance(term, Call) and term.function.name in SIGNS


def call_options(name: Symbol, argument: Term) -> tuple[bool, ...]:
    """Whether name(argument) is a call, likeliest answer first, if nothing is known of the name."""
    inner = argument.body if type(argument) is Neg else argument
    inner = inner.base if type(inner) is Pow else inner
    simple = isinstance(inner, Symbol | Number | Mean)
    variable = type(argument) is Symbol and not argument.indices
    if name.name in _ALWAYS_CALLED:
        return (True,) if simple else (True, False)
    if is_word(name.name):
        return (True,) if isinstance(argument, Symbol | Mean) else (True, False)
    if not simple:
        return (False, True) if name.name in _OFTEN_CALLED and not name.bold else (False,)
    if name.name in _COEFFICIENTS:
        return (False, True) if variable and name.name not in "nN" else (False,)
    usual = name.name.isupper() or name.name in ("h", "l", "p", "y")
    return (True,) if variable and usual and not name.bold else (True, False)


class Functions(Scripts):
    called_at = -1  # The bracket here holds arguments, as in the numerator of a derivative.

    def arguments(self, events: bool = False) -> tuple[tuple[Term, ...], int]:
        """What the bracket here holds, and how many of those come after a bar or semicolon."""
        opening, bar = self.tokens[self.at], self.bar
        self.at += 1
        self.bar = ""
        found, before = [self.event(events)], None
        while (kind := self.kinds[self.at]) in (",", ";", "|", "\\mid"):
            if kind != "," and before is None:
                before = len(found)
            self.at += 1
            found.append(self.event(events or before is not None))
        self.bar = bar
        self.close(opening, CLOSERS[opening.kind])
        return tuple(found), len(found) - (before or len(found))

    def event(self, allowed: bool) -> Term:
        """An argument. In P(X > 1) or after a bar, a relation is a Call named by its sign."""
        term = self.expression()
        sign = self.tokens[self.at]
        if not (allowed and sign.kind == "relation" and sign.text in SIGNS):
            return term
        self.at += 1
        return Call(Symbol(sign.text), (term, self.expression()))

    def split_pair(self, likely: bool) -> None:
        """In f(1,200) the comma may part two arguments."""
        token = self.tokens[self.at + 1]
        pair = self.kinds[self.at + 2] == ")" and _TWO_NUMBERS.fullmatch(token.text)
        if pair and self.either("pair", likely):
            parts = ("number", pair[1]), (",", ","), ("number", pair[2])
            self.replace(
                self.at + 1, self.at + 2, *(Token(*part, token.start, token.end) for part in parts)
            )

    def called(self, name: Symbol) -> Term | None:
        """The call that the bracket after a name makes, or None if it is a factor."""
        start, square = self.at, self.kinds[self.at] != "("
        if name.name in ("E", "V") and (moment := self.moment(name)):
            return self.applied(moment)
        if square and not (is_word(name.name) or name.name in ("P", "\\mathbb{P}")):
            return None
        primes = len(name.mark) - len(name.mark.rstrip("'"))
        if primes and name.bold:
            return None
        if primes:
            name = replace(name, mark=name.mark[:-primes])
        known = start == self.called_at or name.family in self.notation.functions
        if not (known or primes or name.name not in _COEFFICIENTS or self.may_be_arguments()):
            return None
        if name.name not in _COEFFICIENTS:
            self.split_pair(likely=name.name in ("N", "\\mathcal{N}"))
        chance = name.name in _OF_EVENTS
        arguments, given = self.arguments(events=chance)
        if len(arguments) > 1 or primes or (chance and is_event(arguments[0])):
            return Call(name, arguments, primes, given)
        options = call_options(name, arguments[0])
        if known:
            also_factor = isinstance(arguments[0], Add) and name.name not in _ALWAYS_CALLED
            options = (True, False) if also_factor else (True,)
        if self.choose(("call", name.family, options), *options):
            return Call(name, arguments)
        self.remember_group(start, arguments[0])
        return None

    def may_be_arguments(self) -> bool:
        kinds = [self.kinds[place] for place in self.level(self.at + 1)]
        return "," in kinds or ";" in kinds or not ("+" in kinds or "-" in kinds)

    def remember_group(self, start: int, body: Term) -> None:
        """Go back to a bracket that turned out to be a factor, without reading it twice."""
        self.read_ahead = (start, self.at, Group(body, look(self.kinds[start][-1])))
        self.at = start

    def moment(self, name: Symbol) -> str:
        """E or Var, if that is what a plain E or V before this bracket means."""
        if name.accents or name.mark or name.superscripts:
            return ""
        kinds = [self.kinds[place] for place in self.level(self.at + 1)]
        if "," in kinds and "|" not in kinds and "\\mid" not in kinds:
            return ""
        square = self.kinds[self.at] != "("
        upright = self.tokens[self.at - 1].font in ("upright", "text")
        if name.name == "V":
            if name.bold or name.subscripts or "V" in self.notation.functions:
                return ""
            if self.notation.v_is_matrix and not upright:
                return ""
            likely = square or upright
            return "Var" if upright or self.choose("V", likely, not likely) else ""
        habit = self.notation.expectation
        if upright or habit or (square and habit is None):
            return "E"
        if habit is False or "E" in self.notation.functions or self.at == self.called_at:
            return ""
        return "E"

    def is_bare_expectation(self) -> bool:
        """Whether the E here is an expectation with no bracket next to it: EX or E^2(X)."""
        habit, following = self.notation.expectation, self.tokens[self.at + 1]
        token = self.tokens[self.at]
        if habit is False or token.font == "bold" or "E" in self.notation.functions:
            return False
        if following.kind == "^":
            return self.kinds[self.at + 2] == "number" and self.kinds[self.at + 3] in BRACKETS
        if following.kind not in ("name", "accent", "\\sum", "|", "\\lvert", "\\|", "\\lVert"):
            return False
        return bool(habit or token.font) or self.choose("bare E", False, True)

    def is_function(self, term: Term) -> bool:
        if not isinstance(term, Symbol):
            return False
        return term.name in ("f", "g", "F", "\\Phi") or term.family in self.notation.functions

    def function(self) -> Term:
        token = self.tokens[self.at]
        name = token.text
        self.at += 1
        if name in ("abs", "norm") and self.kinds[self.at] == "{":
            return Function(name, (self.argument(),))
        base = exponent = None
        while self.kinds[self.at] in ("_", "^"):
            if self.take("^"):
                exponent = self.argument(whole_number=True)
                if not isinstance(exponent, Number):
                    raise ParseError(f"this power of {name} is not understood", token.start)
            elif name == "log":
                self.at += 1
                base = self.argument(whole_number=True)
            elif name in _RANDOM:
                self.skip_subscript()
            else:
                self.refuse(f"{name} over a variable is not supported")
        if self.kinds[self.at] == "{" and self.kinds[self.at + 1] in BRACKETS:
            inside = self.level(self.at + 1)
            if len(inside) == 2 and self.kinds[inside[1]] == "}":
                self.replace(self.at, inside[1] + 1, *self.tokens[self.at + 1 : inside[1]])
        if self.kinds[self.at] in BRACKETS:
            value = self.applied(name)
        elif name in ("SD", "Var") and not self.starts_factor():
            value = Symbol(name)
        elif name in ("Cov", "Corr", "max", "min"):
            self.refuse(f"{name} needs its arguments in brackets")
        else:
            value = Function(name, (self.bare_argument(name),))
        if base and isinstance(value, Function):
            natural = base == Symbol("e")
            value = Function("ln" if natural else "log", value.arguments + (base,) * (not natural))
        if name in DERIVED and isinstance(value, Function):
            self.steps_left -= len(walk(value))  # The argument is repeated, and may nest.
            if self.steps_left < 0:
                self.refuse(TOO_TANGLED)
            value = Group(DERIVED[name](*value.arguments))
        return Pow(value, exponent) if exponent else value

    def skip_subscript(self) -> None:
        """The subscript of E says what is random. One that conditions cannot be left out."""
        self.at += 1
        if self.kinds[self.at] != "{":
            self.argument()
            return
        opening, places = self.tokens[self.at], self.level(self.at + 1)
        if any(self.kinds[place] in ("|", "\\mid") for place in places):
            self.refuse("a condition in a subscript is not supported")
        self.at = places[-1]
        self.close(opening, "}")

    def applied(self, name: str) -> Term:
        """A function of the bracket here, which may reach further: E(X - m)^2."""
        start = self.at
        if name in ("max", "min"):
            self.split_pair(likely=True)
        arguments, given = self.arguments()
        if given and name in _RANDOM:
            return Call(Symbol(name), arguments, given=given)
        several = name in ("max", "min")
        if given or not (
            len(arguments) > 1 if several else len(arguments) in _ARITIES.get(name, (1,))
        ):
            self.at = start
            self.refuse(f"{name} of {len(arguments)} argument(s) is not supported")
        if len(arguments) > 1:
            return Function(name, arguments)
        name = "Var" if name == "Cov" else name
        following, compound = self.kinds[self.at], isinstance(arguments[0], Add | Sum | Div)
        if (name in ("E", "ln", "log", "tr") and compound) or name == "tr":
            wider = following in ("^", "'") or (name == "E" and following == self.kinds[start])
            likely = name == "E" and self.kinds[start] == "(" and isinstance(arguments[0], Add)
            if wider and self.either("reach", likely or name == "tr"):
                self.remember_group(start, arguments[0])
                factors = [self.factor()]
                while name == "E" and self.kinds[self.at] == self.kinds[start]:
                    factors.append(self.factor())
                arguments = (juxtapose(factors),)
        elif name in ("ln", "log") and following == "^" and self.either("reach", False):
            self.remember_group(start, arguments[0])
            arguments = (self.factor(),)
        return Function(name, arguments)

    def bare_argument(self, name: str) -> Term:
        """The argument of \\log 2\\pi, which has no brackets to end it."""
        if self.take("-"):
            return Neg(self.product())
        braced = self.kinds[self.at] == "{"
        factors = [self.factor()]
        if braced:
            return factors[0]
        kind = self.kinds[self.at]
        if (kind in SIMPLE_STARTS or kind in ("(", "\\frac")) and self.either(
            "argument", kind in SIMPLE_STARTS
        ):
            factors.append(self.factor())
            while self.kinds[self.at] in SIMPLE_STARTS:
                factors.append(self.factor())
        body = juxtapose(factors)
        if self.kinds[self.at] == "/" and name not in _RANDOM and self.either("quotient", False):
            self.at += 1
            return Div(body, self.factor(), look=SLASH)
        return body

    def barred(self) -> Term:
        opening, bar = self.tokens[self.at], self.bar
        norm = opening.kind in ("\\|", "\\lVert")
        plain, closing = ("\\|", "\\rVert") if norm else ("|", "\\rvert")
        self.at += 1
        self.bar = plain
        body = self.expression()
        self.bar = bar
        self.close(opening, plain, closing)
        if norm:
            return Function("norm", (body,))
        if isinstance(body, Function) and body.name == "abs" and opening.kind == "\\lvert":
            return Function("norm", body.arguments)
        if isinstance(body, Matrix):
            return Function("det", (body,))
        shaped = may_be_matrix(body, numbers="XYZ")  # These are random variables, as in E|X|.
        name = self.choose("bars", "abs", "det", "norm") if shaped else "abs"
        return Function(name, (body,))

    def inner_product(self) -> Term:
        opening = self.tokens[self.at]
        self.at += 1
        left = self.expression()
        if self.take("\\rangle"):  # A physicist's mean.
            return Mean(left)
        self.close(opening, ",")
        right = self.expression()
        self.close(opening, "\\rangle")
        return Function("inner", (left, right))

    def matrix(self) -> Term:
        opening, bar = self.tokens[self.at], self.bar
        if opening.text not in _MATRICES and opening.text != "vmatrix":
            self.refuse(f"a `{opening.text}` environment inside a formula is not supported")
        self.at += 1
        self.bar = ""
        rows = []
        while self.kinds[self.at] not in ("\\end", "end"):
            row = [self.expression()]
            while self.take("&"):
                row.append(self.expression())
            rows.append(tuple(row))
            if not self.take("\\\\"):
                break
            while self.take("\\\\"):
                pass
        self.bar = bar
        self.close(opening, "\\end")
        if len({len(row) for row in rows}) != 1:
            raise ParseError("the rows of this matrix are empty or differ in length", opening.start)
        matrix = Matrix(tuple(rows))
        return Function("det", (matrix,)) if opening.text == "vmatrix" else matrix


def juxtapose(factors: list[Term]) -> Term:
    if len(factors) == 1:
        return factors[0]
    if factors[-1] == ONE and type(factors[-2]) is Transpose:  # As in x^T 1.
        return Mul((*factors[:-1], ONES))
    return Mul(tuple(factors))
