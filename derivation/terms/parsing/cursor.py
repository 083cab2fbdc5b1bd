"""A position in a list of tokens, and the choices made on the way there."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping
from functools import lru_cache
from typing import NoReturn, TypeVar

from derivation.terms.nodes import BOLD, PLAIN, Call, Entry, Group, Sum, Symbol, Term, whole
from derivation.terms.notation import Notation, ParseError
from derivation.terms.parsing.scanner import Token
from derivation.terms.tree import children

ONE, TWO = whole(1), whole(2)
ONES = Symbol("1", look=BOLD)
MAX_DEPTH = 60
TOO_DEEP = f"the formula is nested more than {MAX_DEPTH} levels deep"
ONLY_DERIVATIVES = "a bar can evaluate only a derivative: at the estimates, or of f(x) at a point"
TOO_TANGLED = "the formula is too tangled to read"

CLOSERS = {"(": ")", "[": "]", "\\{": "\\}", "{": "}"}
OPENING = frozenset([*CLOSERS, "\\lvert", "\\lVert", "\\langle", "\\begin"])
CLOSING = frozenset([*CLOSERS.values(), "\\rvert", "\\rVert", "\\rangle", "\\end"])
NESTING = dict.fromkeys(OPENING, 1) | dict.fromkeys(CLOSING, -1)
BRACKETS = frozenset(["(", "[", "\\{"])
POINT_BARS = frozenset(["|", "\\rvert", "\\mid"])
SIMPLE_STARTS = frozenset(["name", "number", "accent", "\\sqrt"])
FACTOR_STARTS = (
    OPENING
    | SIMPLE_STARTS
    | {"function", "text", "dots", "\\frac", "\\binom", "\\sum", "\\prod", "\\partial", "\\nabla"}
    | {"\\dv"}
)

_UNSUPPORTED = {
    "\\pm": "± stands for two values: write each on its own",
    "±": "± stands for two values: write each on its own",
    "\\int": "integrals are not supported",
    "\\lim": "limits are not supported",
    "\\infty": "infinity is not supported",
    "\\arg": "argmin and argmax are not supported",
}

Option = TypeVar("Option")


@lru_cache(maxsize=1024)
def bare_name(name: str, bold: bool) -> Symbol:
    """The same object for each use of a name, which is then hashed once and compared at once."""
    return Symbol(name, look=BOLD if bold else PLAIN)


def _parts(term: Term) -> tuple[Term, ...]:
    """The operands of a term, and its indices too."""
    if type(term) is Symbol:
        return term.indices
    if type(term) is Entry:
        return (term.body, *term.indices)
    if type(term) is Call:
        return (term.function, *term.arguments)
    if type(term) is Sum and term.index:
        return (term.index, *children(term))
    return children(term)


class Cursor(ABC):
    """Reads one side of a relation. `decisions` replays it with other choices than the first."""

    def __init__(
        self,
        tokens: list[Token],
        notation: Notation,
        decisions: Mapping[Hashable, int],
        choices: dict[Hashable, int],
    ) -> None:
        # Padding lets every rule look ahead without checking the length.
        self.tokens = tokens + [Token("end", "", tokens[-1].end, tokens[-1].end)] * 8
        self.kinds = [token.kind for token in self.tokens]
        self.notation = notation
        self.decisions = decisions
        self.choices = choices  # Each choice met, and how many options it had.
        self.at = 0
        self.depth = 0
        self.steps_left = 200 + 20 * len(tokens)  # Bounds backtracking and looking ahead.
        self.bar = ""  # The plain | or \| that is open at this level of brackets.
        self.read_ahead: tuple[int, int, Group] | None = None  # A bracket, its start and end.

    @abstractmethod
    def expression(self) -> Term:
        """Terms joined by + and -."""

    @abstractmethod
    def product(self, first: Term | None = None, indices: frozenset[str] | None = None) -> Term:
        """Factors joined in any way. `indices` is given in the body of a sum."""

    @abstractmethod
    def factor(self) -> Term:
        """An atom with its scripts, primes and arguments."""

    @abstractmethod
    def argument(self, whole_number: bool = False) -> Term:
        """What a LaTeX command takes: braces, or one character."""

    def choose(self, question: Hashable, *options: Option) -> Option:
        """One of several plausible options, given likeliest first."""
        if len(options) > self.choices.get(question, 1):
            self.choices[question] = len(options)
        return options[min(self.decisions.get(question, 0), len(options) - 1)]

    def either(self, question: str, likely: bool) -> bool:
        """A yes-or-no choice that belongs to this place alone."""
        return self.choose((question, self.tokens[self.at].start), likely, not likely)

    def take(self, kind: str) -> bool:
        if self.kinds[self.at] != kind:
            return False
        self.at += 1
        return True

    def close(self, opening: Token, *kinds: str) -> None:
        if self.kinds[self.at] in kinds:
            self.at += 1
        elif self.kinds[self.at] == "end":
            raise ParseError(f"this `{opening.text}` is never closed", opening.start)
        else:
            self.unexpected()

    def enclosed(self) -> Term:
        """The expression inside the brackets or braces that open here."""
        opening, bar = self.tokens[self.at], self.bar
        self.at += 1
        self.bar = ""
        body = self.expression()
        self.bar = bar
        self.close(opening, CLOSERS[opening.kind])
        return body

    def level(self, at: int) -> list[int]:
        """The places from `at` that are outside inner brackets, ending with the closing one."""
        kinds, depth, start = self.kinds, 0, at
        places: list[int] = []
        while True:
            kind = kinds[at]
            if kind == "end" or (not depth and kind in CLOSING):
                self.steps_left -= (at - start) // 16
                return [*places, at]
            if not depth:
                places.append(at)
            depth += NESTING.get(kind, 0)
            at += 1

    def starts_factor(self) -> bool:
        kind = self.kinds[self.at]
        if kind in FACTOR_STARTS:
            return True
        token = self.tokens[self.at]
        if token.text == "||" and self.bar == "|":  # As in |a||b|.
            halves = (Token("|", "|", start, start + 1) for start in (token.start, token.start + 1))
            self.replace(self.at, self.at + 1, *halves)
            return False
        if kind not in ("|", "\\|") or kind == self.bar or self.at_point_bar():
            return False
        return sum(self.kinds[place] == kind for place in self.level(self.at)) % 2 == 0

    def at_point_bar(self) -> bool:
        """Whether a bar that evaluates at a point stands here."""
        is_bar = self.kinds[self.at] in POINT_BARS and self.bar != "|"
        return is_bar and self.kinds[self.at + 1] == "_"

    def touches(self) -> bool:
        """Whether no space comes before this token."""
        return self.tokens[self.at - 1].end == self.tokens[self.at].start

    def replace(self, start: int, end: int, *tokens: Token) -> None:
        self.tokens[start:end] = tokens
        self.kinds[start:end] = [token.kind for token in tokens]

    def check_depth(self, term: Term) -> None:
        """Keep later recursive passes safe, also from chains such as a/b/c/... ."""
        level = [term]
        for _ in range(MAX_DEPTH):
            level = [child for node in level for child in _parts(node)]
            if not level:
                return
        raise ParseError(TOO_DEEP, self.tokens[0].start)

    def refuse(self, reason: str) -> NoReturn:
        raise ParseError(reason, self.tokens[self.at].start)

    def unexpected(self) -> NoReturn:
        token = self.tokens[self.at]
        if token.kind == "end":
            self.refuse("the formula ends too early")
        if token.kind == "unknown":
            self.refuse(_UNSUPPORTED.get(token.text, f"`{token.text}` is not understood"))
        if token.kind == "text":
            self.refuse(f"the words “{token.text}” stand inside the formula")
        if token.kind == "," and self.kinds[self.at - 1] == self.kinds[self.at + 1] == "number":
            self.refuse("unexpected comma: write a decimal as 1.5 or 1{,}5")
        if self.at_point_bar():
            self.refuse(ONLY_DERIVATIVES)
        self.refuse(f"unexpected `{token.text}`")
