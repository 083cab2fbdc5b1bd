"""Names, numbers, brackets and the arguments of commands."""

import re

from msgspec.structs import replace

from derivation.terms.nodes import (
    Add,
    Div,
    Dots,
    Function,
    Group,
    Matrix,
    Mul,
    Neg,
    Number,
    Pow,
    Symbol,
    Term,
    look,
)
from derivation.terms.notation import ParseError
from derivation.terms.parsing.cursor import BRACKETS, MAX_DEPTH, ONES, TOO_DEEP, TWO, bare_name
from derivation.terms.parsing.numerals import MAX_DIGITS, numeral, times_ten_to
from derivation.terms.parsing.points import Points
from derivation.terms.vocabulary import CONNECTIVES, SCALES, joins_formulas

ENDS_TERM = frozenset(["+", "-", "end", ")", "]", "}", "\\}", "&", "\\\\", "\\end"])
_UNREADABLE_WORDS = frozenset(["arg", "argmin", "argmax", "lim"])
_CONSTANT = frozenset(["const", "const.", "constant", "constants", "cst", "cte"])
_SPACED = re.compile(r"[1-9][0-9]{0,2}( [0-9]{3}){1,9}([.,][0-9]+)?")
_ESCAPED = re.compile(r"\\([_$&%#{}])")


class Atoms(Points):
    def fractional(self) -> Term:
        term = self.expression()
        if self.take("\\over"):
            return Div(term, self.expression())
        if self.take("\\choose"):
            return Function("binom", (term, self.expression()))
        return term

    def atom(self) -> Term:
        token = self.tokens[self.at]
        kind = token.kind
        if token.text in _CONSTANT:
            return self.some_constant()
        if kind == "name":
            return self.name()
        if kind == "number":
            self.join_thousands()
            return self.number()
        if kind in BRACKETS:
            if self.is_bracketed_operator():
                return self.without_braces(self.at, self.level(self.at + 1)[-1])
            return self.group()
        match kind:
            case "accent":
                return self.accented()
            case "\\sum" | "\\prod":
                return self.summation()
            case "\\frac":
                self.at += 1
                if self.is_derivative():
                    return self.derivative()
                return Div(self.argument(), self.argument())
            case "{":
                return self.braced()
            case "function":
                return self.function()
            case "\\sqrt":
                return self.root()
            case "\\binom":
                self.at += 1
                return Function("binom", (self.argument(), self.argument()))
            case "|" | "\\lvert" | "\\|" | "\\lVert":
                return self.barred()
            case "\\nabla" | "\\partial":
                return self.gradient()
            case "\\dv":
                return self.braced_derivative()
            case "\\begin":
                return self.matrix()
            case "\\langle":
                return self.inner_product()
            case "dots":
                self.at += 1
                return Dots()
            case "text":
                return self.phrase()
        return self.unexpected()

    def name(self) -> Term:
        token, following = self.tokens[self.at], self.tokens[self.at + 1]
        name = token.text
        if name == "d" and self.is_slashed_derivative():
            return self.slashed_derivative()
        if name == "E" and self.is_bare_expectation():
            return self.function()
        if name == "\\sigma" and (brace := self.variance_brace()):
            self.at = brace
            return self.applied("Var")
        if len(name) > 1:
            if self.is_letter_for_sum():
                return self.summation()
            if name in _UNREADABLE_WORDS or joins_formulas(name):
                self.refuse(f"the word “{name}” stands inside the formula")
            if name == "\\Delta" and following.kind in ("name", "accent"):
                return self.difference()
        self.at += 1
        if following.start == token.end and not token.font:
            if name == "d" and following.text == "f":
                self.at += 1
                return Symbol("df")
            if following.kind == "number" and following.text.isdigit() and name != "\\pi":
                return self.numbered(Symbol(name))
        return bare_name(name, token.font == "bold")

    def variance_brace(self) -> int | None:
        r"""Some books write Var(Y) as \sigma^2\{Y\}. Others only group a factor in braces."""
        brace = self.at + (5 if self.kinds[self.at + 2] == "{" else 3)
        typed = "".join(token.text for token in self.tokens[self.at + 1 : brace + 1])
        if typed not in ("^2\\{", "^{2}\\{"):
            return None
        *inside, _ = self.level(brace + 1)
        is_factor = any(
            self.kinds[place] in ("\\frac", "/", "(", "^")
            or self.tokens[place].text in ("n", "I")
            or (self.tokens[place].text == "1" and self.kinds[place - 1] != "_")
            for place in inside
        )
        return brace if not is_factor and self.choose("sigma", True, False) else None

    def some_constant(self) -> Term:
        """The "+ const" that stands for whatever does not matter."""
        if (
            self.kinds[self.at - 1] not in ("+", "-", "end")
            or self.kinds[self.at + 1] not in ENDS_TERM
        ):
            self.refuse("the word “const” stands inside the formula")
        self.at += 1
        return Symbol("const")

    def numbered(self, name: Symbol) -> Term:
        """b0 is b₀, but x2 may also be x² or 2x."""
        digits = self.argument(whole_number=True)
        indexed = replace(name, subscripts=(digits,))
        if digits != TWO:
            return indexed
        options: list[Term] = [indexed, Pow(name, TWO), Mul((name, TWO))]
        return self.choose("2 after a letter", *options)

    def difference(self) -> Term:
        """\\Delta x is one quantity: as a product, it would cancel in \\Delta y / \\Delta x."""
        self.at += 1
        changed = self.argument()
        if not isinstance(changed, Symbol):
            self.refuse("\\Delta of more than a name is not understood")
        return replace(changed, name=f"\\Delta {changed.name}")

    def phrase(self) -> Term:
        """Words that name a quantity, as in \\text{total variation}."""
        text = self.tokens[self.at].text
        words = text.lower().replace(".", " ").split()
        if not words or {words[0], words[-1]} & (CONNECTIVES | _UNREADABLE_WORDS | _CONSTANT):
            self.unexpected()
        name = _ESCAPED.sub(r"\1", text)
        if "\\" in name or not any(map(str.isalpha, name)):
            self.unexpected()
        self.at += 1
        return Symbol(name)

    def join_thousands(self) -> None:
        """12 500 is one number."""
        while self.kinds[self.at + 1] == "number":
            first, second = self.tokens[self.at : self.at + 2]
            text = f"{first.text} {second.text}"
            if second.start != first.end + 1 or not _SPACED.fullmatch(text):
                return
            self.replace(self.at, self.at + 2, replace(first, text=text, end=second.end))

    def number(self) -> Term:
        token = self.tokens[self.at]
        if token.font == "bold" and token.text == "1":
            self.at += 1
            return ONES
        text, comma = token.text, self.notation.decimal_comma
        if comma and re.fullmatch(r"[1-9][0-9]{0,2}\.[0-9]{3}", text):
            text = self.choose("point", text, text.replace(".", ""))
        value = numeral(text, comma)
        if value is None:
            self.refuse(f"this number has more than {MAX_DIGITS} digits")
        self.at += 1
        following = self.tokens[self.at]
        if type(value) is Number and value.places:
            if following.kind == "dots":
                self.at += 1
                return replace(value, trailing=True)
            if following.text == "bar" and self.kinds[self.at + 2] == "number":
                self.refuse("repeating decimals are not supported")
        if following.kind == "text" and self.kinds[self.at + 1] == "end":
            return self.scaled(value)
        if following.kind == "." and self.touches() and self.kinds[self.at + 1] in ENDS_TERM:
            self.at += 1  # As a program prints 1.
        return value

    def scaled(self, value: Term) -> Term:
        """A side that ends in "500 thousand dollars" may count in thousands, or in dollars."""
        word = self.tokens[self.at].text.partition(" ")[0].removesuffix("s")
        if word not in SCALES or not isinstance(value, Number):
            return value
        self.at += 1
        return self.choose("scale", value, times_ten_to(value, SCALES[word]))

    def argument(self, whole_number: bool = False) -> Term:
        token = self.tokens[self.at]
        if token.kind == "name":
            self.at += 1
            return bare_name(token.text, token.font == "bold")
        if token.kind == "number":
            if not whole_number and len(token.text) > 1 and token.text.isdigit():
                first = replace(token, text=token.text[0], end=token.start + 1)
                rest = replace(token, text=token.text[1:], start=token.start + 1)
                self.replace(self.at, self.at + 1, first, rest)
            return self.number()
        if token.kind not in ("{", "accent", "\\frac", "\\sqrt", "text"):
            self.unexpected()
        self.depth += 1
        if self.depth > MAX_DEPTH:
            self.refuse(TOO_DEEP)
        term = self.in_braces() if token.kind == "{" else self.atom()
        self.depth -= 1
        return term

    def in_braces(self) -> Term:
        opening, bar = self.tokens[self.at], self.bar
        if self.kinds[self.at + 2] == "}" and self.kinds[self.at + 1] in ("name", "number"):
            self.at += 1
            term = self.argument(whole_number=True)
        else:
            self.at += 1
            self.bar = ""
            term = self.fractional()
            self.bar = bar
        self.close(opening, "}")
        return term

    def braced(self) -> Term:
        """Braces group for the author, but a reader sees {a + b}c as a + bc."""
        start = self.at
        if self.kinds[start + 1] == "}":
            self.at += 2
            return self.factor()
        *inside, closing = self.level(start + 1)
        over = next((place for place in inside if self.kinds[place] == "\\over"), 0)
        if over and self.differential(start + 1) and self.starts_variable(over + 1):
            self.replace(over, over + 1, self.tokens[closing], self.tokens[start])
            return self.derivative()
        if self.tokens[start + 1].text in _UNREADABLE_WORDS:  # As in \mathop{argmin}.
            return self.without_braces(start, closing)
        last = self.tokens[closing]
        depth, bound, bar = self.depth, self.bound, self.bar
        try:
            body = self.in_braces()
        except ParseError as error:
            # The braces of {\sum_i} x_i end before the operand does.
            if last.kind != "}" or error.position != last.start:
                raise
            closing = self.tokens.index(last, start)  # Reading may have split or removed tokens.
            self.depth, self.bound, self.bar = depth, bound, bar
            return self.without_braces(start, closing)
        following, before = self.kinds[self.at], self.kinds[start - 1] if start else "+"
        if isinstance(body, Add) and self.kinds[start + 1] != "-":
            alone = following in ENDS_TERM and before in ("+", "{", *BRACKETS)
            unseen = not alone and self.either("braces", False)
        elif isinstance(body, Neg) and following == "^":
            unseen = before == "+" and self.either("braces", False)
        elif isinstance(body, Mul) and following in ("^", "_", "'"):
            unseen = following == "_" or self.either("braces", True)
        else:
            unseen = False
        return self.without_braces(start, self.at - 1) if unseen else body

    def without_braces(self, start: int, closing: int) -> Term:
        self.replace(start, closing + 1, *self.tokens[start + 1 : closing])
        self.at = start
        self.read_ahead = None
        self.open_until = self.called_at = -1
        return Neg(self.factor()) if self.take("-") else self.factor()

    def group(self) -> Term:
        opening = self.tokens[self.at]
        if self.read_ahead and self.read_ahead[0] == self.at:
            _, self.at, group = self.read_ahead
            self.read_ahead = None
            return group.body if isinstance(group.body, Matrix) else group
        entries, given = self.arguments()
        if len(entries) == 1:
            body = entries[0]
            return body if isinstance(body, Matrix) else Group(body, look(opening.kind[-1]))
        # Without a transpose, (a, b) may be a point, an interval, a row or a column.
        script = self.tokens[self.at + 1 + (self.kinds[self.at + 1] == "{")]
        turned = self.kinds[self.at] == "^" and (
            script.kind in ("\\top", "'") or script.text == "T"
        )
        if given or not (turned or self.kinds[self.at] == "'"):
            raise ParseError("a list in brackets is not a single value", opening.start)
        return Matrix((entries,))

    def root(self) -> Term:
        typed = self.tokens[self.at].text == "√"
        self.at += 1
        degree = self.enclosed() if self.kinds[self.at] == "[" and not typed else None
        if self.kinds[self.at] in BRACKETS:
            body = self.enclosed()
        else:
            body = self.factor() if typed else self.argument(whole_number=True)
        return Function("root", (body, degree)) if degree else Function("sqrt", (body,))
