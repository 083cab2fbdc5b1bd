"""Terms joined by signs, factors joined in products, and what follows an atom."""

from derivation.terms.indices import free_letters, summed_letters
from derivation.terms.nodes import (
    SLASH,
    Add,
    Derivative,
    Div,
    Dots,
    Function,
    Group,
    Mul,
    Neg,
    Number,
    Pow,
    Sum,
    Symbol,
    Term,
    look,
)
from derivation.terms.parsing.atoms import ENDS_TERM, Atoms
from derivation.terms.parsing.cursor import (
    BRACKETS,
    FACTOR_STARTS,
    MAX_DEPTH,
    POINT_BARS,
    TOO_DEEP,
    TOO_TANGLED,
)
from derivation.terms.parsing.functions import juxtapose
from derivation.terms.tree import ungroup, walk

_TIMES = {"\\cdot": "\\cdot", "\\times": "\\times", "*": "\\cdot"}
_POSTFIX = frozenset(["_", "^", "'", "!", *BRACKETS])


def _beside_dots(term: Term, goes_on: bool) -> list[Term]:
    r"""A later term of a sum is two if a sign was left out: a_1 + \cdots a_n."""
    if type(term) is Mul and not term.sign:
        first, *middle, last = term.factors
        if type(first) is Dots and type(last) is not Dots:
            return [first, juxtapose([*middle, last])]
        if goes_on and type(last) is Dots and type(first) is not Dots:
            return [juxtapose([first, *middle]), last]
    return [term]


class Parser(Atoms):
    def side(self) -> Term:
        term = self.fractional()
        if self.kinds[self.at] != "end":
            self.unexpected()
        if self.at > MAX_DEPTH // 2:
            self.check_depth(term)
        return term

    def expression(self) -> Term:
        kinds = self.kinds
        terms: list[Term] = []
        open_ended = []
        while True:
            sign = kinds[self.at]
            if sign == "-" or sign == "+":
                self.at += 1
            elif terms:
                break
            term = Neg(self.product()) if terms and self.take("-") else self.product()
            parts = _beside_dots(term, goes_on=kinds[self.at] in ("+", "-")) if terms else [term]
            terms += [Neg(part) for part in parts] if sign == "-" else parts
            if self.open_until == self.at:
                open_ended.append(len(terms) - 1)
        if open_ended:
            self.widen_all(terms, open_ended)
        return terms[0] if len(terms) == 1 else Add(tuple(terms))

    def product(self, first: Term | None = None, indices: frozenset[str] | None = None) -> Term:
        kinds = self.kinds
        run = [first] if first else self.spliced()
        parts: list[Term] = []
        following: list[Term]
        sign = ""
        while (kind := kinds[self.at]) not in ENDS_TERM:
            start = self.at
            if kind == "name" and kinds[start + 1] == "number" == kinds[start - 1]:
                kind = self.letter_or_times(run[-1])
            if kind in _TIMES:
                self.at += 1
                following = [Neg(self.factor())] if self.take("-") else self.spliced()
            elif kind == "/":
                self.at += 1
                following = [self.denominator(run)]
            elif kind in FACTOR_STARTS or self.starts_factor():
                self.check_neighbours(run)
                following = self.spliced()
            else:
                break
            if indices is not None and self.ends_sum(indices, parts + run, kind, following[0]):
                self.at = start
                break
            if kind in _TIMES:
                parts.append(juxtapose(run))
                run, sign = following, sign or _TIMES[kind]
            elif kind == "/":
                run = [Div(juxtapose(run), following[0], look=SLASH)]
            elif kind == "\\frac" and self.is_mixed_number(run, following[0]):
                run = [Add((run[0], following[0]))]
            else:
                run += following
        if parts:
            return Mul((*parts, juxtapose(run)), look(sign))
        return juxtapose(run)

    def letter_or_times(self, before: Term) -> str:
        """The x of 3 x 4 is typed for a times sign, and that of 3x1 may be."""
        token, following = self.tokens[self.at : self.at + 2]
        if token.text != "x" or not isinstance(before, Number):
            return "name"
        spaced = following.start > token.end
        return "\\times" if spaced or self.either("times", len(following.text) > 1) else "name"

    def spliced(self) -> list[Term]:
        """The next factor. Braces cannot be seen, so a product inside them joins the outer one."""
        braced = self.kinds[self.at] == "{"
        factor = self.factor()
        if braced and isinstance(factor, Mul) and not factor.sign:
            return list(factor.factors)
        return [factor]

    def check_neighbours(self, run: list[Term]) -> None:
        token, before = self.tokens[self.at], self.tokens[self.at - 1]
        if token.kind == "number" == before.kind and isinstance(run[-1], Number):
            self.refuse("two numbers stand side by side")
        if token.kind == "text":
            self.unexpected()
        if before.kind == "text" and token.kind not in BRACKETS:
            self.at -= 1
            self.unexpected()

    def ends_sum(self, indices: frozenset[str], body: list[Term], link: str, new: Term) -> bool:
        """Whether a later sum stands beside the one being read, and not inside it."""
        if not (isinstance(new, Sum) or (link == "/" and Sum in map(type, walk(new)))):
            return False
        letters = indices or summed_letters(Sum(juxtapose(body)))
        return not letters & free_letters(new)

    def is_mixed_number(self, run: list[Term], new: Term) -> bool:
        match run, new:
            case [Number(_, 0)], Div(Number(above, 0), Number(below, 0)) if above < below:
                return self.either("mixed number", False)
        return False

    def denominator(self, numerator: list[Term]) -> Term:
        """What follows a slash: a/bc is a/(bc) or (a/b)c."""
        if self.take("-"):
            return Neg(self.factor())
        factors = [self.factor()]
        following, constant = self.tokens[self.at], isinstance(numerator[-1], Number)
        if following.kind == "dots" or (constant and following.kind == "\\sum"):
            return factors[0]
        likely = following.kind in ("name", "accent", "\\sqrt") and not isinstance(
            factors[0], Group
        )
        if constant and isinstance(factors[0], Number):  # 1/2\pi, but 1/2 x.
            likely = likely and self.touches() and following.text not in ("x", "y")
        if self.starts_factor() and self.either("slash", likely):
            while self.starts_factor():
                factors.append(self.factor())
        return juxtapose(factors)

    def factor(self) -> Term:
        self.depth += 1
        self.steps_left -= 1
        if self.depth > MAX_DEPTH or self.steps_left < 0:
            self.refuse(TOO_DEEP if self.steps_left >= 0 else TOO_TANGLED)
        kinds, start = self.kinds, self.at
        term = self.atom()
        while (kind := kinds[self.at]) in _POSTFIX:
            if kind in BRACKETS:
                if kind == "(" and type(term) is Pow and self.is_function(term.base):
                    self.refuse("a power or inverse of a function is not supported")
                call = type(term) is Symbol and self.called(term)
                if not call:
                    break
                term = call
            elif kind == "!":
                self.at += 1
                if kinds[self.at] == "!":
                    self.refuse("double factorials are not supported")
                term = Function("factorial", (term.body if type(term) is Group else term,))
            else:
                term = self.scripted(term)
        if kind in POINT_BARS and self.at_point_bar() and type(ungroup(term)) is Derivative:
            term = self.evaluated(term, start)
        self.depth -= 1
        return term
