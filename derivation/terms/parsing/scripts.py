"""What decorates an atom: accents, subscripts, superscripts and primes."""

from msgspec.structs import replace

from derivation.terms.nodes import (
    BOLD,
    Add,
    Call,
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
    Symbol,
    Term,
    Transpose,
)
from derivation.terms.notation import ParseError
from derivation.terms.parsing.cursor import CLOSERS, ONE, ONES, TWO, Cursor, bare_name
from derivation.terms.tree import map_children, substitute, symbols, ungroup, walk

_COUNTERS = frozenset(map(Symbol, "ijkl"))
_DOTS = frozenset([".", "\\cdot", "dots"])
_RUN_TOGETHER = _DOTS | {"name", "number"}
_MARKS = {"*": "*", "\\dagger": "†"}
_ESTIMATORS = frozenset(["LS", "ML", "IV", "MAP", "MM", "FE", "RE", "LAD", "TLS", "GMM"])
_COEFFICIENTS = frozenset(["b", "w", "\\beta", "\\theta"])
_R = Symbol("R")
_ONE_GIVEN_ANOTHER = (["name", "|", "name"], ["name", "\\mid", "name"])  # The label of s_{y|x}.


def is_plain(term: Term) -> bool:
    """A letter with no index."""
    return isinstance(term, Symbol) and not term.subscripts and not term.superscripts


def may_be_matrix(term: Term, numbers: str = "") -> bool:
    """`numbers` are the capitals that do not suggest one."""

    def is_capital(name: str) -> bool:
        return name not in numbers and name.lstrip("\\")[:1].isupper()

    return any(
        isinstance(node, Matrix | Transpose)
        or (isinstance(node, Symbol) and (node.bold or is_capital(node.name)))
        for node in walk(term)
    )


def _counts(term: Term) -> bool:
    """Whether a term looks like an index: i, 2, or t + 1."""
    if isinstance(term, Add) and len(term.terms) == 2:
        letter, step = term.terms
        return is_plain(letter) and isinstance(step.body if isinstance(step, Neg) else step, Number)
    return is_plain(term) or (isinstance(term, Number) and not term.places)


def _names_entry(indices: tuple[Term, ...]) -> bool:
    return len(indices) == 2 and all(index in _COUNTERS for index in indices)


def _without_index(term: Term, index: Symbol) -> Term:
    if not isinstance(term, Symbol):
        return map_children(term, lambda child: _without_index(child, index))
    return replace(
        term,
        subscripts=tuple(script for script in term.subscripts if script != index),
        superscripts=tuple(script for script in term.superscripts if script != index),
    )


class Scripts(Cursor):
    def scripted(self, base: Term) -> Term:
        """The base with the subscript, superscript or prime that stands here."""
        if self.kinds[self.at] == "_":
            return self.subscripted(base)
        return self.primed(base) if self.take("'") else self.superscripted(base)

    def accented(self) -> Term:
        token = self.tokens[self.at]
        self.at += 1
        self.name_if_function()
        body = self.argument()
        if token.text == "bar":
            return self.mean(ungroup(body))
        outer = body
        if isinstance(body, Pow | Transpose):
            body = body.base if type(body) is Pow else body.body
        if isinstance(body, Mean | Number) and token.text == "vec":
            return outer
        if type(body) is Function and token.text != "vec":
            body = Call(Symbol(body.name), body.arguments)  # An estimate of its value.
        name = body.function if type(body) is Call else body
        if type(name) is not Symbol:
            raise ParseError(f"a {token.text} over more than a name is not understood", token.start)
        vector = token.text == "vec"
        accents = name.accents if vector else (*name.accents, token.text)
        name = Symbol(
            name.name,
            name.subscripts,
            accents,
            name.superscripts,
            name.mark,
            BOLD if vector else name.look,
        )
        body = replace(body, function=name) if type(body) is Call else name
        if type(outer) is Pow:
            return Pow(body, outer.exponent)
        return Transpose(body) if type(outer) is Transpose else body

    def name_if_function(self) -> None:
        """Under a hat or in a script, Var and max are only words."""
        at = self.at + (self.kinds[self.at] == "{")
        applied = at > self.at and (
            self.kinds[at + 1] in CLOSERS
            or (self.tokens[at].text in ("ln", "log") and self.kinds[at + 1] == "name")
        )
        if self.kinds[at] == "function" and not applied:
            self.replace(at, at + 1, replace(self.tokens[at], kind="name"))

    def mean(self, body: Term) -> Term:
        if self.notation.adjusted_r and body in (_R, Pow(_R, TWO)):
            return substitute(body, {_R: replace(_R, accents=("bar",))})
        if is_plain(body):
            return Mean(body)
        self.check_depth(body)
        used = {index for symbol in symbols(body) for index in symbol.indices}
        for letter in "ijk":
            if Symbol(letter) in used:
                if letter == "i" or self.choose("bar over an index", True, False):
                    return Mean(_without_index(body, Symbol(letter)))
                break
        return Mean(body)

    def subscripted(self, base: Term) -> Term:
        start = self.tokens[self.at].start
        numbered = self.at > 1 and self.kinds[self.at - 2 : self.at] == ["name", "number"]
        self.at += 1
        indices = self.subscripts(base)
        if numbered and isinstance(base, Symbol):  # x1_i is x_{1i}.
            return replace(base, subscripts=(*base.subscripts, *indices))
        lowered = self.lower(base, indices)
        if lowered is None:
            raise ParseError("this subscript is not understood", start)
        return lowered

    def lower(self, base: Term, indices: tuple[Term, ...]) -> Term | None:
        match base:
            case Symbol(subscripts=()):
                return Symbol(
                    base.name, indices, base.accents, base.superscripts, base.mark, base.look
                )
            case Mean(Symbol(subscripts=()) as name):
                indexed = Mean(replace(name, subscripts=indices))
                if indices in ((Symbol("n"),), (Symbol("N"),)):
                    return base
                if indices == (Symbol("i"),):
                    return self.choose("index on a bar", indexed, base)
                return indexed
            case Function("Var"):
                return Entry(base, indices)
            case Pow(Symbol(), Neg(Number(1))) if _names_entry(indices) and may_be_matrix(base):
                return Entry(base, indices)  # Of the inverse.
            case Pow(Symbol() | Mean() | Function("norm") as inner, exponent):
                lowered = self.lower(inner, indices)
                return lowered and Pow(lowered, exponent)
            case Transpose(Symbol() as inner):
                lowered = self.lower(inner, indices)
                return lowered and Transpose(lowered)
            case Function("norm"):
                euclidean = len(indices) == 1 and getattr(indices[0], "value", None) == 2
                return base if euclidean else None
            case Number(value, 0) if value in (0, 1):
                return Symbol("1", indices, look=BOLD) if value else base
            case Group() | Pow(Group()) | Transpose(Group()):
                return Entry(base.body if isinstance(base, Group) else base, indices)
            case Matrix():
                sized = len(indices) == 1 and isinstance(indices[0], Mul)  # As in _{n \times p}.
                return base if sized else Entry(base, indices)
        return None

    def subscripts(self, base: Term | None = None) -> tuple[Term, ...]:
        tokens, kinds, at = self.tokens, self.kinds, self.at
        if kinds[at] == "name":
            first, second = tokens[at].text, tokens[at + 1].text
            self.at += 1
            moment = type(base) is Symbol and base.name in ("S", "s", "SS")
            if moment and first + second in ("xx", "xy", "yy") and self.touches():
                self.at += 1
                return (Symbol(first), Symbol(second))
            return (bare_name(first, False),)
        self.name_if_function()
        label = at + (kinds[at] == "{")
        if kinds[label] == "text" and (label == at or kinds[label + 1] == "}"):
            self.replace(label, label + 1, replace(tokens[label], kind="name"))
        if kinds[at] != "{":
            return self.take_dots() or (self.argument(),)
        *inside, closing = self.level(at + 1)
        letters = "".join(tokens[place].text for place in inside)
        given = [kinds[place] for place in inside] in _ONE_GIVEN_ANOTHER
        if given or (closing - at > 3 and self.spells_word(inside, letters)):
            self.at = closing
            self.close(tokens[at], "}")
            return (Symbol(letters.replace("\\mid", "|")),)
        bracketed = len(inside) == 1 and kinds[at + 1] == "("
        self.at += 1 + bracketed
        indices = self.index_list()
        if bracketed:
            self.close(tokens[at + 1], ")")
        self.close(tokens[at], "}")
        return indices

    def take_dots(self) -> tuple[Term, ...]:
        """The dots of y_{i.} and y_{..}, one for each index that is summed over."""
        token = self.tokens[self.at]
        if token.kind not in _DOTS:
            return ()
        self.at += 1
        return (Dots(),) * max(token.text.count("."), 1)

    def spells_word(self, places: list[int], letters: str) -> bool:
        return (
            all(self.kinds[place] == "name" for place in places)
            and len(letters) == len(places)
            and not set(letters) <= set("ijklmnt")
            and not set(letters.lower()) <= set("xyz")
        )

    def index_list(self) -> tuple[Term, ...]:
        """Indices split at commas, and between letters and digits that run together."""
        indices: list[Term] = []
        while True:
            start = self.at
            while self.kinds[self.at] in _RUN_TOGETHER:
                self.at += 1
            run = self.kinds[start : self.at]
            product = "\\cdot" in run[1:-1] and run[0] not in _DOTS and run[-1] not in _DOTS
            if run and not product and self.kinds[self.at] in (",", ";", "}", ")"):
                end, self.at = self.at, start
                while self.at < end:
                    indices += self.take_dots() or [self.argument(whole_number=True)]
            else:
                self.at = start
                index = self.expression()
                split = isinstance(index, Mul) and not index.sign
                indices += index.factors if isinstance(index, Mul) and split else [index]
            if not (self.take(",") or self.take(";")):
                return tuple(indices)

    def superscripted(self, base: Term) -> Term:
        self.at += 1
        tokens, kinds = self.tokens, self.kinds
        braced = kinds[self.at] == "{"
        at = self.at + braced
        if braced and kinds[at] == "^" and len(inner := self.level(at + 1)) == 2:  # Raised twice.
            self.replace(at - 1, inner[1] + 1, *tokens[at + 1 : inner[1]])
            self.at -= 1
            return base
        if braced and kinds[at] == "{" and kinds[at + 2] == kinds[at + 3] == "}":
            self.replace(at, at + 3, tokens[at + 1])
        token = tokens[at]
        alone = not braced or kinds[at + 1] == "}"
        if token.kind == "number" and alone:
            return Pow(base, self.argument(whole_number=True))
        if alone and (decorated := self.decorate(base, at, at + 1 + braced)):
            return decorated
        if braced and isinstance(base, Symbol) and (label := self.estimator_label(base, at)):
            self.at = at + len(label) + 1
            return replace(base, mark=base.mark + label)
        if braced and token.kind in ("*", "'", "("):
            # x^{*T} and x^{(i)2} are two superscripts.
            end = self.level(at + 1)[-1] + 1 if token.kind == "(" else at + 1
            second = kinds[end] in ("\\top", "'", "*") or tokens[end].text in ("T", "2")
            second = second or (kinds[end] == "name" and bool(tokens[end].font))
            if second and kinds[end + 1] == "}":
                opening, caret = tokens[at - 1], tokens[at - 2]
                self.replace(end, end, tokens[end + 1], caret, opening)
                self.at -= 1
                return base
        inverse = braced and token.kind == "-" and kinds[at + 2] == "}"
        turned = kinds[at + 1] == "\\top" or tokens[at + 1].text == "T"
        if inverse and turned and may_be_matrix(base):
            self.at = at + 3
            return Transpose(Pow(base, Neg(ONE)))
        if not braced and token.kind == "(":
            return self.power(base, Group(self.enclosed()), plain=True)
        if not braced and self.take("-"):
            return Pow(base, Neg(self.argument(whole_number=True)))
        return self.power(base, self.argument(whole_number=True))

    def estimator_label(self, base: Symbol, at: int) -> str:
        r"""The LS of \hat\beta^{LS}, if such letters fill the braces that open before `at`."""
        end = at
        while self.kinds[end] == "name" and len(self.tokens[end].text) == 1:
            end += 1
        letters = "".join(token.text for token in self.tokens[at:end])
        is_label = letters.upper() in _ESTIMATORS and self.kinds[end] == "}"
        return letters if is_label and (base.accents or base.name in _COEFFICIENTS) else ""

    def decorate(self, base: Term, at: int, end: int) -> Term | None:
        """A superscript of one token that is not an exponent."""
        token, start = self.tokens[at], self.at
        self.at = end
        if base == ONE and (token.kind in ("\\top", "'") or token.text == "T"):
            return Transpose(ONES)
        if token.kind == "\\top":
            return Transpose(base)
        if token.kind == "'":
            return self.primed(base)
        if token.kind == "name" and token.text in ("T", "t") and (turned := self.turn(base, at)):
            return turned
        word = token.kind == "text" or (token.kind == "name" and token.text[1:].isalpha())
        signed = token.kind in ("+", "-") and (end > at + 1 or self.ends_mark(base, at))
        if signed or token.kind in _MARKS or (word and token.text[0] != "\\"):
            mark = token.text if word else _MARKS.get(token.kind, token.kind)
            if isinstance(base, Symbol):
                return replace(base, mark=base.mark + mark)
            if isinstance(base, Mean) and isinstance(base.body, Symbol):
                return Mean(replace(base.body, mark=base.body.mark + mark))
        self.at = start
        return None

    def ends_mark(self, base: Term, at: int) -> bool:
        """Whether the sign of X^+ y is all of the superscript, as that of e^-x is not."""
        is_plus = self.kinds[at] == "+" and self.kinds[at + 1] != "number" and base != Symbol("e")
        return is_plus or self.kinds[at + 1] in ("end", ")", "+")

    def turn(self, base: Term, at: int) -> Term | None:
        """What ^T or ^t makes of a base, or None where it is only a power."""
        letter = self.tokens[at].text
        habit = self.notation.capital_t_transposes if letter == "T" else self.notation.t_transposes
        if self.tokens[at].font:
            return Transpose(base)
        followed = self.starts_factor()
        euler = isinstance(base, Symbol) and base == Symbol("e") and not base.bold
        if isinstance(base, Number) or (euler and not (followed and (habit or letter == "T"))):
            return None
        if habit:
            return Transpose(base)
        options: list[Term] = [Pow(base, Symbol(letter))]
        if isinstance(base, Symbol) and letter == "t" and not base.superscripts:
            step = replace(base, superscripts=(Symbol(letter),))
            options.insert(0 if base.bold and base.name.islower() else 1, step)
        if habit is None:
            iterate = isinstance(options[0], Symbol)
            likely = followed or (may_be_matrix(base) and not iterate)
            options.insert(0 if likely else 2, Transpose(base))
        kind = self.choose(("superscript", letter), *map(type, options))
        return next(option for option in options if type(option) is kind)

    def power(self, base: Term, exponent: Term, plain: bool = False) -> Term:
        raised: Term = Pow(base, ungroup(exponent) if plain else exponent)
        if not isinstance(base, Symbol) or base.superscripts:
            return raised
        index = ungroup(exponent)
        if not _counts(index):
            return raised
        letters = {symbol.name for symbol in symbols(index)}
        indexed: Term = replace(base, superscripts=(index,))
        if not isinstance(exponent, Group):
            step = letters == {"t"} and base.name != "e"
            row = letters == {"i"} and base.name in "xyXY" and index not in base.subscripts
            return self.choose(("index", *letters), raised, indexed) if step or row else raised
        if letters <= set("ijklt") and (letters or not plain):
            return indexed
        if base.name == "e" or (plain and not letters):
            return raised
        if isinstance(index, Add):
            return self.choose("bracketed superscript", raised, indexed)
        return indexed

    def primed(self, base: Term) -> Term:
        """The base with the prime that was just read."""
        habit = self.notation.prime_transposes
        if base == ONE and self.kinds[self.at] in ("name", "number"):
            return Transpose(ONES)
        if isinstance(base, Number):
            self.at -= 1
            self.refuse("a prime on a number is not understood")
        if not isinstance(base, Symbol):
            if habit or (habit is None and (may_be_matrix(base) or self.starts_factor())):
                return Transpose(base)
            self.at -= 1
            self.refuse("this prime may be a derivative, but its variable is not named")
        marked = replace(base, mark=base.mark + "'")
        called = self.kinds[self.at] == "'" or (
            self.kinds[self.at] == "(" and not base.bold and self.is_called(base)
        )
        if called or habit is False or (base.name in "ijk" and not base.bold):
            return marked
        if habit or (base.bold and self.starts_factor()):
            return Transpose(base)
        turned = self.starts_factor() or may_be_matrix(base)
        return Transpose(base) if self.choose("prime", turned, not turned) else marked

    def is_called(self, name: Symbol) -> bool:
        """Whether a primed name is a function of the bracket that follows it."""
        if name.family in self.notation.functions or name.name in ("f", "g"):
            return True
        *inside, closing = self.level(self.at + 1)
        if self.kinds[closing + 1] in ("^", "'") or self.notation.prime_transposes:
            return False
        return not any(self.kinds[place] in ("+", "'", "^") for place in inside) and not any(
            self.kinds[place] == "-" for place in inside[1:]
        )
