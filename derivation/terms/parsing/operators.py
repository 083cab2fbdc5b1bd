"""Derivatives, and how far they and sums reach over later terms."""

from msgspec.structs import replace

from derivation.terms.indices import free_letters, summed_letters
from derivation.terms.nodes import (
    Add,
    Call,
    Derivative,
    Function,
    Group,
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
from derivation.terms.parsing.cursor import CLOSERS, ONE, TWO
from derivation.terms.parsing.sums import Sums
from derivation.terms.tree import symbols, ungroup, walk

MAX_ORDER = 8


def _mentions(term: Term, variables: tuple[Term, ...]) -> bool:
    families = {symbol.family for symbol in symbols(*variables)}
    return any(symbol.family in families for symbol in symbols(term))


def _trailing(term: Term) -> list[Term]:
    """The nodes that end where the term ends, outermost first."""
    path = [term]
    while isinstance(term, Mul | Neg | Sum | Derivative):
        term = term.factors[-1] if isinstance(term, Mul) else term.body
        path.append(term)
    return path


def _extend(path: list[Term], later: list[Term]) -> Term:
    """Rebuild a path with later terms added to its last node."""
    term: Term = Add((path[-1], *later))
    for node in reversed(path[:-1]):
        if isinstance(node, Mul):
            term = Mul((*node.factors[:-1], term), node.look)
        elif isinstance(node, Neg | Sum | Derivative):
            term = replace(node, body=term)
    return term


class Operators(Sums):
    def widen_all(self, terms: list[Term], places: list[int]) -> None:
        if places[0] < len(terms) - 1:
            free = [free_letters(term) for term in terms]
            for place in reversed(places):
                if place < len(terms) - 1 and (
                    count := self.widen(terms, place, free[place + 1 :])
                ):
                    free[place : place + count + 1] = [free_letters(terms[place])]

    def widen(self, terms: list[Term], place: int, free: list[set[str]]) -> int:
        """Let the operator that ends terms[place] cover later terms, and say how many."""
        path, later = _trailing(terms[place]), terms[place + 1 :]
        for depth in reversed(range(len(path) - 1)):
            node = path[depth]
            if isinstance(node, Sum):
                letters = summed_letters(node)
                dangling = [count for count, used in enumerate(free, 1) if used & letters]
                if not dangling:
                    continue
                rest = dangling[-1]
                while rest < len(later) and not any(type(n) is Sum for n in walk(later[rest])):
                    rest += 1
                options = dict.fromkeys((dangling[-1], rest, 0))
            elif isinstance(node, Derivative) and not isinstance(node.body, Group):
                if not any(_mentions(term, node.variables) for term in later) or any(
                    isinstance(each, Derivative) for each in walk(*later)
                ):
                    continue
                options = dict.fromkeys((0, len(later)))
            else:
                continue
            if count := self.choose(("widen", self.tokens[self.at].start, place, depth), *options):
                terms[place : place + count + 1] = [_extend(path[: depth + 2], later[:count])]
                return count
        return 0

    def differential(self, at: int) -> str:
        """The style of the derivative whose d or ∂ stands here, if one does."""
        if self.kinds[at] == "\\partial":
            return "partial"
        named = self.kinds[at] == "name" and self.tokens[at].text in ("d", "\\delta")
        return "d" if named and self.kinds[at + 1] not in ("_", "+", "-") else ""

    def starts_variable(self, at: int) -> bool:
        if self.kinds[at : at + 2] == ["\\partial", "_"]:  # Lowered by mistake, and all there is.
            return len(self.level(at + 2)) == 2
        return bool(self.differential(at)) and self.kinds[at + 1] in ("name", "accent", "(", "{")

    def is_derivative(self) -> bool:
        """Whether the fraction whose arguments start here is one."""
        at = self.at
        if self.kinds[at] == "\\partial":
            return self.kinds[at + 1] == "{" and self.starts_variable(at + 2)
        if self.kinds[at] != "{" or not self.differential(at + 1):
            return False
        below = self.level(at + 1)[-1] + 1
        return self.kinds[below] == "{" and self.starts_variable(below + 1)

    def is_bracketed_operator(self) -> bool:
        """Whether the bracket here holds only a d/dx, which then acts on what follows it."""
        at = self.at + 1
        if self.kinds[at : at + 2] != ["\\frac", "{"] or self.kinds[at + 3 : at + 5] != ["}", "{"]:
            return False
        alone = self.differential(at + 2) and self.starts_variable(at + 5)
        return bool(alone) and len(self.level(at)) == 4

    def derivative(self) -> Term:
        opening = self.tokens[self.at]
        braced = self.take("{")
        partial = self.differential(self.at) == "partial"
        order = self.order()
        body = None
        if braced and not self.take("}"):
            body = self.operand_of_d(whole=True)
            self.close(opening, "}")
        opening = self.tokens[self.at]
        self.close(opening, "{")
        variables = self.variables(order)
        self.close(opening, "}")
        return self.differentiated(body, variables, partial)

    def is_slashed_derivative(self) -> bool:
        """Whether dy/dx starts here."""
        for place in self.level(self.at + 1)[:10]:
            if self.kinds[place] == "/":
                return self.starts_variable(place + 1)
            if self.kinds[place] in ("+", "-", "\\cdot"):
                break
        return False

    def slashed_derivative(self) -> Term:
        partial = self.differential(self.at) == "partial"
        order = self.order()
        body = None if self.kinds[self.at] == "/" else self.operand_of_d(whole=False)
        if not self.take("/"):
            self.unexpected()
        return self.differentiated(body, self.variables(order), partial)

    def order(self) -> int:
        self.at += 1
        if not self.take("^"):
            return 1
        order = self.argument()
        if not isinstance(order, Number) or order.value not in range(1, MAX_ORDER + 1):
            self.refuse(f"the order of a derivative must be a whole number up to {MAX_ORDER}")
        return int(order.value)

    def operand_of_d(self, whole: bool) -> Term:
        named = self.kinds[self.at] == "name" and self.kinds[self.at + 1] == "("
        if named and self.kinds[self.level(self.at + 2)[-1] + 1] in ("}", "/"):
            self.called_at = self.at + 1
        return self.expression() if whole else self.factor()

    def variable(self) -> Term:
        """A name with its scripts, which a bracket after it does not call."""
        inner = self.enclosed() if self.kinds[self.at] in CLOSERS else self.argument()
        while self.kinds[self.at] in ("_", "^", "'"):
            inner = self.scripted(inner)
        return inner

    def variables(self, order: int) -> tuple[Term, ...]:
        start = self.tokens[self.at].start
        found: list[Term] = []
        while len(found) < order and self.starts_variable(self.at):
            self.at += 1
            self.take("_")
            found.append(self.variable())
        while len(found) < order and self.kinds[self.at] in ("name", "accent"):
            found.append(self.variable())
        variables: list[Term] = []
        missing = order - len(found)
        for each in found:
            if missing and isinstance(each, Pow) and isinstance(each.exponent, Number):
                repeats = min(int(each.exponent.value), MAX_ORDER + 1)
                variables += [each.base] * repeats
                missing -= repeats - 1
            else:
                variables.append(each)
        if missing or not all(map(_is_variable, variables)):
            raise ParseError("the variables of this derivative are not understood", start)
        return tuple(variables)

    def differentiated(self, body: Term | None, variables: tuple[Term, ...], partial: bool) -> Term:
        if body is None:
            body = self.operand(variables)
        elif isinstance(body, Symbol) and self.kinds[self.at] == "(":
            start = self.at
            arguments, given = self.arguments()
            first = arguments[0]
            point = isinstance(first, Symbol | Number) and not getattr(first, "indices", ())
            if len(arguments) > 1 or (point and self.either("point", True)):
                body = Call(body, arguments, given=given)
            else:
                self.remember_group(start, first)
        return Derivative(body, variables, look("partial" if partial else "d"))

    def operand(self, variables: tuple[Term, ...]) -> Term:
        """What an operator such as d/dx acts on."""
        if self.take("-"):
            body: Term = Neg(self.product())
        else:
            if self.kinds[self.at] == "name" and self.tokens[self.at].text in ("E", "V"):
                self.called_at = self.at + 1
            body = self.factor()
            dotted = self.kinds[self.at] in ("\\cdot", "\\times", "*")
            self.check_depth(body)
            complete = isinstance(body, Call | Function) or _mentions(body, variables)
            continues = dotted or self.starts_factor()
            chained = (
                self.kinds[self.at + dotted] == "\\frac"
                and "\\partial" in self.kinds[self.at + dotted : self.at + dotted + 3]
            )
            narrow = chained or (dotted and isinstance(body, Group))
            if not (continues and (complete or chained) and self.either("operand", narrow)):
                body = self.product(body)
        self.open_until = self.at
        return body

    def braced_derivative(self) -> Term:
        """\\pdv{J}{b}, or the operator \\pdv{b}."""
        partial = self.tokens[self.at].text == "\\pdv"
        self.at += 1
        first = self.argument()
        body, variable = (first, self.argument()) if self.kinds[self.at] == "{" else (None, first)
        if not _is_variable(variable) or (body and self.kinds[self.at] == "{"):
            self.refuse("the variables of this derivative are not understood")
        return self.differentiated(body, (variable,), partial)

    def gradient(self) -> Term:
        """\\nabla J(w), \\nabla_w J, \\nabla_w^2 J and \\partial_w J."""
        nabla = self.kinds[self.at] == "\\nabla"
        if not nabla and self.kinds[self.at + 1] != "_":
            if not self.is_slashed_derivative():
                self.unexpected()
            return self.slashed_derivative()
        self.at += 1
        variables: tuple[Term, ...] = ()
        order: Term = ONE
        for _ in range(2):
            if not variables and self.take("_"):
                variables = (self.argument(),)
            elif order is ONE and self.take("^"):
                order = self.argument()
        if order not in (ONE, variables and TWO) or not all(map(_is_variable, variables)):
            self.refuse("this derivative needs one variable as its subscript")
        if order == TWO:  # The Hessian.
            variables += (Transpose(variables[0]),) if nabla else variables
        if self.kinds[self.at] == "name" and self.kinds[self.at + 1] == "(":
            self.called_at = self.at + 1
            after = self.kinds[self.level(self.at + 2)[-1] + 1]
            if nabla and (not variables or after == "^"):
                name = self.argument()
                call = self.called(name) if isinstance(name, Symbol) else None
                return Derivative(call or name, variables, look("nabla"))
        return Derivative(self.operand(variables), variables, look("nabla" if nabla else "partial"))


def _is_variable(term: Term) -> bool:
    term = ungroup(term)
    if isinstance(term, Pow | Transpose):
        term = term.base if isinstance(term, Pow) else term.body
    return isinstance(term, Symbol)
