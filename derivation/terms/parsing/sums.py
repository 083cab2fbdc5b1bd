"""Sum and product signs with their ranges."""

from msgspec.structs import replace

from derivation.terms.nodes import (
    Add,
    Mul,
    Neg,
    Number,
    Sum,
    Symbol,
    Term,
)
from derivation.terms.notation import ParseError
from derivation.terms.numbers import number
from derivation.terms.parsing.cursor import ONE
from derivation.terms.parsing.functions import Functions
from derivation.terms.parsing.scanner import Token
from derivation.terms.parsing.scripts import is_plain
from derivation.terms.sets import membership, over_set


def _shift(term: Term, sign: str) -> Term:
    """The nearest index that a strict bound allows."""
    if sign in "≤≥":
        return term
    return Add((term, Neg(ONE) if sign == "<" else ONE))


class Sums(Functions):
    bound: frozenset[str] = frozenset()  # The indices of the sums around this place.
    open_until = -1  # Where the last sum or derivative with no closing bracket ended.

    def summation(self) -> Term:
        product = self.kinds[self.at] == "\\prod" or self.tokens[self.at].text == "\\Pi"
        self.at += 1
        ranges, upper = [Sum(ONE)], None
        for _ in range(2):
            if self.take("_"):
                ranges = self.ranges()
            elif self.take("^"):
                index, sign = self.tokens[self.at + 1 : self.at + 3]
                if sign.text == "=" and Symbol(index.text) == ranges[-1].index:  # Up to i=n.
                    self.replace(self.at + 1, self.at + 3)
                upper = self.argument(whole_number=True)
        if (product or upper) and any(map(membership, ranges)):
            self.refuse("only a plain sum can run over a set")
        named = frozenset(each.index.family for each in ranges if each.index)
        outside = self.bound
        self.bound = outside | named
        self.take("+")
        body = Neg(self.product(None, named)) if self.take("-") else self.product(None, named)
        self.bound = outside
        for each in reversed(ranges):
            body = Sum(body, each.index, each.lower, each.upper or upper, each.excluded, product)
        self.open_until = self.at
        return body

    def ranges(self) -> list[Sum]:
        """What stands under a sum sign, as sums that still lack a body, outermost first."""
        opening = self.tokens[self.at]
        if opening.kind != "{":
            return self.range_of([self.argument(whole_number=True)], "", opening.start)
        if self.kinds[self.at + 1] == "{" and len(inner := self.level(self.at + 1)) == 2:
            self.replace(self.at, inner[1] + 1, *self.tokens[self.at + 1 : inner[1]])
        self.at += 1
        self.take("\\forall")
        if listed := self.listed_range():
            self.close(opening, "}")
            return [listed]
        ranges: list[Sum] = []
        while True:
            sides, signs = [self.expression()], ""
            while self.kinds[self.at] == "relation":
                signs += self.tokens[self.at].text
                self.at += 1
                sides.append(self.expression())
            last = ranges[-1] if ranges else None
            if last and signs == "≠" and last.index in sides and not last.excluded:
                ranges[-1] = replace(last, excluded=sides[sides[0] == last.index])
            elif signs == "∈" and self.notation.sums_over_sets:
                # i,j ∈ S puts both in S.
                members = [each.index for each in ranges if each == Sum(ONE, each.index)]
                ranges = [each for each in ranges if each.index not in members]
                ranges += [self.in_set(each, sides[1], opening) for each in (*members, sides[0])]
            else:
                found = self.range_of(sides, signs, opening.start)
                if signs == "=":  # i,j=1 starts both at 1.
                    ranges = [replace(each, lower=each.lower or sides[1]) for each in ranges]
                ranges += found
            if self.kinds[self.at] not in (",", "\\\\", ";", ":"):
                break
            self.at += 1
        self.close(opening, "}")
        indices = {each.index for each in ranges}
        if len(ranges) > 1 and (None in indices or len(indices) < len(ranges)):
            raise ParseError("the range of this sum is not understood", opening.start)
        return ranges

    def in_set(self, member: Term | None, whole: Term, opening: Token) -> Sum:
        if total := over_set(member, whole):
            return total
        raise ParseError("the range of this sum is not understood", opening.start)

    def listed_range(self) -> Sum | None:
        """i = 1, …, n, also with the second value, in the braces of a set, or as i ∈ [n]."""
        start = self.at
        if self.kinds[start] != "name" or self.tokens[start + 1].text not in ("=", "∈"):
            return None
        index, bracket = Symbol(self.tokens[start].text), self.kinds[start + 2]
        if bracket == "[" and self.kinds[start + 4] == "]":
            self.at += 2
            return Sum(ONE, index, ONE, self.enclosed())
        first = start + 2 + (bracket == "\\{")
        dots = next((at for at in range(first, first + 5) if self.kinds[at] == "dots"), None)
        lead = "".join(token.text for token in self.tokens[first : dots or first]).rstrip(",")
        if not dots or lead not in ("0", "1", "2", "0,1", "1,2"):
            return None
        self.at = dots + 1
        self.take(",")
        total = Sum(ONE, index, number(int(lead[0])), self.expression())
        if bracket == "\\{":
            self.close(self.tokens[start + 2], "\\}")
        return total

    def range_of(self, sides: list[Term], signs: str, position: int) -> list[Sum]:
        rising = set(signs) <= {"<", "≤"}
        match sides:
            case [Number() as lower]:
                return [Sum(ONE, None, lower)]
            case [Symbol(subscripts=()) as index]:
                return [Sum(ONE, index)]
            case [Mul((Symbol("i", ()) as first, Symbol("j", ()) as second))]:
                return [Sum(ONE, first), Sum(ONE, second)]
            case [Symbol(subscripts=()) as index, lower] if signs == "=":
                return [Sum(ONE, index, lower)]
            case [Symbol(subscripts=()) as index, other] if signs in ("≠", "<", "≤", ">", "≥"):
                return self.compared(index, signs, other)
            case [lower, Symbol() as index, upper] if rising:
                return [Sum(ONE, index, *self.between(lower, signs, upper))]
            case [lower, Symbol() as first, Symbol() as second, upper] if rising:
                low, high = self.between(lower, signs, upper)
                inner = Sum(ONE, first, low, _shift(second, signs[1]))
                return [Sum(ONE, second, low, high), inner]
        raise ParseError("the range of this sum is not understood", position)

    def between(self, lower: Term, signs: str, upper: Term) -> tuple[Term, Term]:
        return _shift(lower, signs[0].replace("<", ">")), _shift(upper, signs[-1])

    def compared(self, index: Symbol, sign: str, other: Term) -> list[Sum]:
        """Under a sum, i < j runs over both letters unless one of them is already fixed."""
        outer = []
        if isinstance(other, Symbol) and is_plain(other) and other.family not in self.bound:
            if index.family in self.bound:
                index, other, sign = other, index, sign.translate(str.maketrans("<≤>≥", ">≥<≤"))
            elif other.name in "ijkl" and self.either("both", index.name < other.name):
                outer = [Sum(ONE, other)]
        if sign == "≠":
            return [*outer, Sum(ONE, index, excluded=other)]
        if sign in "<≤":
            return [*outer, Sum(ONE, index, upper=_shift(other, sign))]
        return [*outer, Sum(ONE, index, lower=_shift(other, sign))]

    def is_letter_for_sum(self) -> bool:
        """Whether the name here is typed for a sum or product sign."""
        token, kinds, at = self.tokens[self.at], self.kinds, self.at + 1
        if kinds[at] == "_" and kinds[at + 1] == "{" and kinds[at + 3] == "relation":
            return token.text in ("\\Sigma", "\\Pi")
        if token.text != "\\Sigma":
            return token.text == "sum" and kinds[at] == "("
        if kinds[at] == "_" and self.tokens[at + 1].text in ("i", "j"):
            at += 2
        elif kinds[at] == "_" and kinds[at + 1] == "{" and self.tokens[at + 2].text in ("i", "j"):
            at += 4
        if token.font == "bold" or kinds[at] not in ("name", "accent", "(", "[", "|", "\\frac"):
            return False
        if self.at and kinds[self.at - 1] in ("\\top", "'"):
            return False
        typed = token.end - token.start == 1
        if not typed and (self.tokens[self.at - 1].text == "T" or self.tokens[at].font == "bold"):
            return False
        likely = typed or kinds[at] != "name" or self.tokens[at].text in ("x", "y", "e")
        return True if typed else self.choose("sigma", likely, not likely)
