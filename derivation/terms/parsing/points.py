r"""A derivative at a point: \frac{\partial Q}{\partial b} \big|_{b=\hat b}."""

from msgspec.structs import replace

from derivation.terms.nodes import Call, Derivative, Number, Symbol, Term
from derivation.terms.parsing.cursor import ONLY_DERIVATIVES
from derivation.terms.parsing.operators import Operators
from derivation.terms.tree import map_children, symbols, ungroup


def _plain(symbol: Symbol) -> Symbol:
    return replace(symbol, accents=(), mark="")


class Points(Operators):
    evaluated_until = 0  # Where the last such bar ended.

    def evaluated(self, term: Term, start: int) -> Term:
        """The factor that began at `start`, at the point under the bar that stands here."""
        derivative, bar = ungroup(term), self.at
        # The bar may reach back over other factors and terms, so they must be constants.
        before = self.tokens[self.evaluated_until : start]
        if any(token.kind == "name" and token.text not in ("n", "N") for token in before):
            self.refuse("it is not clear how far back this bar reaches")
        point, found = self.point(), None
        if point and isinstance(derivative, Derivative):
            found = _at_estimates(derivative, point) or _at_value(derivative, point)
        if found is None:
            self.at = bar
            self.refuse(ONLY_DERIVATIVES)
        self.evaluated_until = self.at
        return found

    def point(self) -> dict[Symbol, Term]:
        r"""The values in _{a=\hat a, b=\hat b} or _{\hat b}."""
        self.at += 2
        opening, point = self.tokens[self.at], {}
        if not self.take("{"):
            return {}
        while True:
            name = value = self.expression()
            if self.tokens[self.at].text == "=":
                self.at += 1
                value = self.expression()
            if not isinstance(name, Symbol) or _plain(name) == value:
                return {}
            point[_plain(name) if name is value else name] = value
            if not self.take(","):
                self.close(opening, "}")
                return point


def _at_estimates(derivative: Derivative, point: dict[Symbol, Term]) -> Term | None:
    r"""At b = \hat b it is the same derivative with \hat b written for b, also in b_j."""
    estimates = {n: v for n, v in point.items() if isinstance(v, Symbol) and _plain(v) == n}
    styles = {(value.accents, value.mark) for value in estimates.values()}
    if len(estimates) < len(point) or len(styles) != 1:
        return None
    ((accents, mark),) = styles

    def renamed(term: Term) -> Term:
        if isinstance(term, Symbol) and (term in point or replace(term, subscripts=()) in point):
            return replace(term, accents=accents, mark=mark)
        return map_children(term, renamed)

    named = symbols(derivative)
    moved = {renamed(symbol) for symbol in named if renamed(symbol) != symbol}
    varied = symbols(*derivative.variables or [derivative.body])
    if not moved.isdisjoint(named) or any(renamed(symbol) == symbol for symbol in varied):
        return None
    return renamed(derivative)


def _at_value(derivative: Derivative, point: dict[Symbol, Term]) -> Term | None:
    """df(x)/dx at x = a is f'(a)."""
    (name, value), *others = point.items()
    match derivative.body:
        case Call(function, (argument,), primes) if argument == name and not others:
            is_scalar = not name.bold and isinstance(ungroup(value), Number | Symbol)
            if is_scalar and set(derivative.variables) == {name}:
                return Call(function, (value,), primes + len(derivative.variables))
    return None
