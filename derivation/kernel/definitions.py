"""Find the definition that applies to one use of a name."""

from collections.abc import Callable
from typing import NamedTuple

from msgspec.structs import replace

from derivation.kernel.context import Unsupported, head
from derivation.kernel.expr import Expr
from derivation.kernel.scope import Indices, Scope, exact, reach
from derivation.terms.nodes import Call, Derivative, Function, Number, Pow, Relation, Symbol, Term
from derivation.terms.tree import children, ungroup


class Circular(Unsupported):
    def __init__(self, cycle: list[Relation]) -> None:
        super().__init__("a definition depends on itself")
        self.cycle = cycle


def find(
    use: Term, scope: Scope, bound: Indices, read_index: Callable[[Term], Expr]
) -> tuple[Relation, Indices] | None:
    """The latest definition of `use`, with what its index letters stand for there."""
    symbol = head(use)
    for definition in scope.context.defined.get(symbol.family, ()) if symbol else ():
        attempt = _Match(definition, scope, bound, read_index, {})
        if attempt.matches(definition.left, use):
            return definition, attempt.letters
    return None


class _Match(NamedTuple):
    definition: Relation
    scope: Scope
    bound: Indices
    read_index: Callable[[Term], Expr]
    letters: Indices  # Filled in as the indices match.

    def matches(self, name: Term, use: Term) -> bool:
        name, use, scope = ungroup(name), ungroup(use), self.scope
        if isinstance(name, Symbol) and isinstance(use, Symbol):
            if name.family != use.family or not (name.indices or use.indices):
                return name.family == use.family
            used = scope.name(use, self.bound)
            alike = scope.name(name, {}, scope.index_letters) == used
            return alike and all(map(self._index_matches, name.indices, use.indices, used.slots))
        if type(name) is not type(use) or _detail(name) != _detail(use):
            return False
        if isinstance(name, Call) and isinstance(use, Call):
            alike = all(map(self._argument_fits, name.arguments, use.arguments))
            return alike and self.matches(name.function, use.function)
        if isinstance(name, Derivative) and isinstance(use, Derivative):
            return name.variables == use.variables and _same_point(name.body, use.body)
        return all(map(self.matches, children(name), children(use)))

    def _index_matches(self, pattern: Term, index: Term, label: str) -> bool:
        if label:
            return True
        value = self.read_index(index)
        if isinstance(pattern, Symbol) and pattern.family in self.scope.index_letters:
            earlier = self.letters.setdefault(pattern.family, value)
            return earlier is value or (not value.args and earlier.data == value.data)
        if isinstance(pattern, Number):
            return value.op == "const" and value.data == exact(pattern.value)
        return pattern == index and not any(name.startswith("#") for name in value.free)

    def _argument_fits(self, parameter: Term, argument: Term) -> bool:
        if not is_parameter(parameter):
            return parameter == argument
        # In p(y) = Π p(y_i), y is all the data: it cannot be replaced by one value.
        if isinstance(parameter, Symbol) and not parameter.indices and parameter != argument:
            body = reach([self.definition.right], self.scope.context)[0]
            return parameter.family not in body.indexed
        return True


def is_parameter(term: Term) -> bool:
    return isinstance(term.base if isinstance(term, Pow) else term, Symbol)


def unhatted(term: Term) -> Term:
    if isinstance(term, Pow):
        return Pow(unhatted(term.base), term.exponent)
    return replace(term, accents=(), mark="") if isinstance(term, Symbol) else term


def _detail(term: Term) -> object:
    match term:
        case Call():
            return term.primes, len(term.arguments)
        case Function():
            return term.name, len(term.arguments)
        case Number():
            return term.value
    return len(children(term))


def _same_point(left: Term, right: Term) -> bool:
    """J and J(a, b) are the same function at the same point; J(a, b) and J(1, 2) are not."""
    if isinstance(left, Call) and isinstance(right, Symbol):
        left, right = right, left
    if isinstance(left, Symbol) and isinstance(right, Call):
        plain = all(is_parameter(a) and a == unhatted(a) for a in right.arguments)
        return plain and left == right.function and not right.primes
    return left == right
