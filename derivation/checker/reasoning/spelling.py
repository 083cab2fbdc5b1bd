"""Respell a chain where its notation leaves something implicit, and spell a fix back again."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from derivation.checker.reasoning.forms import (
    MOMENTS,
    TWO,
    addends,
    is_moment,
    named_symbol,
    transform,
)
from derivation.checker.reasoning.groups import group_means
from derivation.checker.reasoning.vocabulary import Vocabulary
from derivation.terms import (
    BOLD,
    PLAIN,
    Add,
    Call,
    Derivative,
    Function,
    Group,
    Mean,
    Mul,
    Neg,
    Pow,
    Symbol,
    Term,
    substitute,
    symbols,
    ungroup,
    walk,
)
from derivation.terms.parsing.cursor import ONES

_DENSITIES = frozenset({"p", "P", "\\Pr", "\\mathbb{P}"})
_CONDITIONAL_DENSITIES = frozenset({"f", "q", "\\pi"})
_LABEL = re.compile(r"(\\mathrm\{)?density(pi|[pfq])Of[A-Za-z]*(?(1)\})")


class Spelling:
    """If all moments of a chain are conditional on the same things, those are held `fixed`."""

    def __init__(self, vocabulary: Vocabulary, terms: Sequence[Term]) -> None:
        self._vocabulary = vocabulary
        nodes = walk(*terms)
        calls = [node for node in nodes if type(node) is Call]
        conditions = set(map(_conditions, filter(_is_conditional_moment, calls)))
        self._given: tuple[Term, ...] = ()
        self.fixed: frozenset[Symbol] = frozenset()
        if len(conditions) == 1 and not any(map(is_moment, nodes)):
            given = conditions.pop()
            held = [_held(condition) for condition in given]
            if all(held):
                self._given, self.fixed = given, frozenset(s for part in held for s in part)
        self.group_means = group_means(terms, vocabulary)
        # What is only ever passed to a function in an expectation may as well be a number.
        passed = [argument for call in calls for argument in call.arguments]
        bold = [node for node in nodes if type(node) is Symbol and node.look is BOLD]
        are_passed = len(bold) == sum(argument in bold for argument in passed)
        self._has_no_vectors = bool(calls) and are_passed and any(map(is_moment, nodes))
        has_vectors = bold and any(map(_is_vector, nodes))
        self._needed = bool(self.group_means or calls or has_vectors)

    def tidied(self, term: Term) -> Term:
        return transform(term, self._tidy) if self._needed else term

    def readings(self, terms: Sequence[Term]) -> tuple[Term, ...]:
        """Beside a table, or beside the bar of the whole, the bar of a row is never that one."""
        first = {node for node in walk(*terms[:1]) if isinstance(node, Mean)} if terms[1:] else ()
        apart = [
            t
            for t in terms
            if not first or len({n for n in walk(t) if isinstance(n, Mean)}) >= len(first)
        ]
        return tuple(map(self.tidied, terms[:1] if self.group_means else apart))

    def as_written(self, term: Term) -> Term:
        def change(node: Term) -> Term:
            if self._given and isinstance(node, Function) and is_moment(node):
                arguments = (*node.arguments, *self._given)
                return Call(Symbol(node.name), arguments, given=len(self._given))
            return node

        return transform(term, change)

    def _tidy(self, node: Term) -> Term:
        if type(node) is Mean and node in self.group_means:
            return self.group_means[node].left
        if type(node) is Call:
            if self._given and _is_conditional_moment(node):
                return Function(node.function.name, node.arguments[: -node.given])
            if _is_variance(node):
                return Function("Var", node.arguments)
            if self._has_no_vectors:
                node = replace(node, arguments=tuple(map(_unbolded, node.arguments)))
            return self._labelled(node)
        if isinstance(node, Add | Pow):
            return _as_vectors(node)
        if type(node) is Derivative and _is_about_densities(node.body):
            node = replace(node, variables=tuple(map(_unbolded, node.variables)))
        if type(node) is Derivative and type(call := ungroup(node.body)) is Call:
            return self._at_arguments(node, call)
        return node

    def _labelled(self, call: Call) -> Call:
        """p(y | θ), p(y_i | θ), p(θ | y) and p(θ) are four functions."""
        function = call.function
        is_density = function.name in _DENSITIES or (
            call.given and function.name in _CONDITIONAL_DENSITIES
        )
        subjects = [named_symbol(argument) for argument in call.arguments]
        if not is_density or not subjects or subjects[0] is None:
            return call
        own = subjects[: len(subjects) - call.given]
        label = "".join(s.name + "Each" * bool(s.indices) for s in own if s) + "Given" * bool(
            call.given
        )
        letter = "p" if function.name in _DENSITIES else function.name
        arguments = tuple(map(_unbolded, call.arguments))
        name = re.sub("[^A-Za-z]", "", f"density{letter}Of{label}")
        return replace(call, function=replace(function, name=name), arguments=arguments)

    def _at_arguments(self, derivative: Derivative, call: Call) -> Term:
        r"""dJ(\hat a)/da is the derivative at \hat a."""
        unhatted = self._vocabulary.unhatted
        at = {unhatted(symbol): symbol for symbol in symbols(*call.arguments)}
        at |= {symbol: symbol for symbol in at.values()}

        def moved(part: Term) -> Term:
            return (
                at.get(part) or at.get(unhatted(part), part) if isinstance(part, Symbol) else part
            )

        return replace(
            derivative, variables=tuple(transform(v, moved) for v in derivative.variables)
        )


def unlabelled(text: str) -> str:
    """Text in which each density has its own letter again."""
    if "density" not in text:
        return text
    return _LABEL.sub(lambda match: "\\pi" if match[2] == "pi" else match[2], text)


def for_each_observation(name: Call) -> Call | None:
    """The density of one y_i, given that of a single y."""
    label = re.sub("(?<!Each)Given$", "EachGiven", name.function.name)
    if label == name.function.name:
        return None
    return replace(name, function=replace(name.function, name=label))


def _is_variance(call: Call) -> bool:
    """V(X) and V(\\hat b), but not the V(x) of a potential or the V(μ) of a link."""
    if call.function != Symbol("V") or len(call.arguments) != 1 or call.primes:
        return False
    return any(s.accents or s.name[0].isupper() for s in symbols(*call.arguments))


def _is_vector(term: Term) -> bool:
    while type(term) is Neg or type(term) is Mean or type(term) is Group:
        term = term.body
    if type(term) is Mul:
        return term.factors[-1] == ONES
    return type(term) is Symbol and term.bold and term.name.islower() and not term.indices


def _as_vectors(node: Add | Pow) -> Term:
    """The square of a vector is that of its length, and a bold mean beside one is a vector too."""
    if isinstance(node, Pow):
        is_square = node.exponent == TWO and all(map(_is_vector, addends(node.base)))
        return Pow(Function("norm", (ungroup(node.base),)), TWO) if is_square else node
    if not all(map(_is_vector, node.terms)):
        return node
    means = [part for part in walk(node) if isinstance(part, Mean)]
    responses = [mean for mean in means if mean.body == Symbol("y")]
    return substitute(node, {mean: Mul((mean, ONES)) for mean in responses})


def _unbolded(term: Term) -> Term:
    """What is only passed to a density may as well be a number."""
    return replace(term, look=PLAIN) if isinstance(term, Symbol) else term


def _is_about_densities(term: Term) -> bool:
    calls = [node for node in walk(term) if isinstance(node, Call)]
    return bool(calls) and all(_LABEL.fullmatch(call.function.name) for call in calls)


def _is_conditional_moment(node: Term) -> bool:
    if not (type(node) is Call and node.given and node.function.name in MOMENTS):
        return False
    return len(node.arguments) - node.given == 1 + (node.function.name in ("Cov", "Corr"))


def _conditions(moment: Term) -> tuple[Term, ...]:
    assert isinstance(moment, Call)
    return moment.arguments[-moment.given :]


def _held(condition: Term) -> list[Symbol]:
    """The symbols of X or of X = x. Any other condition says more than that they are known."""
    if isinstance(condition, Call) and condition.function.name == "=":
        sides = [side for side in condition.arguments if isinstance(side, Symbol)]
        return sides if len(sides) == 2 and sides[0].name.lower() == sides[1].name else []
    return [condition] if isinstance(condition, Symbol) else []
