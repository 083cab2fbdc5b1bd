"""Read a call of the author's own function, and a derivative."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from derivation.kernel import expr as ex
from derivation.kernel.calculus import differentiate
from derivation.kernel.context import Unsupported, head
from derivation.kernel.definitions import is_parameter, unhatted
from derivation.kernel.expr import HALF, Expr, Name
from derivation.kernel.names import Names
from derivation.kernel.scope import SQUARE, Indices, key, reach
from derivation.kernel.survey import MOMENTS, survey
from derivation.terms import nodes as t
from derivation.terms.nodes import Relation, Symbol, Term
from derivation.terms.tree import symbols, ungroup

# Letters that usually stand for something that depends on the parameters.
_FUNCTIONS = re.compile(r"[efghruvzA-WZ]|[A-Za-z]{2,}|\\(ell|epsilon|hat|math).*")
_SCALAR_FUNCTIONS = {"p", "J", "L", "l", r"\ell", r"\mathcal{L}"}
_FITTED = re.compile(r"\\hat\{([yeu]|\\epsilon).*|e_i")


class Calls(Names):
    @contextmanager
    def _holding(self, values: list[tuple[Term, Expr]], letters: Indices) -> Iterator[None]:
        """Give parameters values, in every definition that is expanded meanwhile."""
        saved = self._held, self._cache
        self._held, self._cache = dict(self._held), {}
        for parameter, value in values:
            symbol = head(parameter)
            assert symbol
            name, indices = self._locate(symbol, letters)
            if symbol is not parameter:
                if parameter != t.Pow(symbol, SQUARE):
                    raise Unsupported("a parameter that is a power is not understood")
                self._held[key(replace(name, squared=True), indices)] = value
                if self.scope.is_squared(symbol):
                    self._held.pop(key(name, indices), None)
                    continue
                value = ex.power(value, HALF)
            self._held[key(name, indices)] = value
        yield
        self._held, self._cache = saved

    def _function(
        self, call: t.Call, bound: Indices
    ) -> tuple[Relation, Indices, tuple[Term, ...]] | None:
        """The definition of a function, and its parameters. E = ... defines E(m, b) too."""
        if found := self._find(call, bound):
            assert isinstance(found[0].left, t.Call)
            return *found, found[0].left.arguments
        if not call.primes and (found := self._find(call.function, bound)):
            inside = reach([found[0].right], self.scope.context)[0].symbols
            parameters = tuple(a if head(a) in inside else unhatted(a) for a in call.arguments)
            if all(is_parameter(p) and head(p) in inside for p in parameters):
                return *found, parameters
        return None

    def _call(self, call: t.Call, bound: Indices, by: tuple[Term, ...] = ()) -> Expr:
        """The value of a call, after differentiating by some of the function's parameters."""
        found = self._function(call, bound)
        for primes in reversed(range(call.primes if len(call.arguments) == 1 else 0)):
            if not found and (found := self._function(replace(call, primes=primes), bound)):
                by += found[2] * (call.primes - primes)
        values = [self.read(argument, bound) for argument in call.arguments]
        if not found:
            name, indices = self._locate(call.function, bound)
            is_number = call.given or call.function.name in _SCALAR_FUNCTIONS
            if not is_number and any(value.shape for value in values):
                raise Unsupported(f"the function {name.latex()} is not defined")
            unknown = Expr("opaque", (*indices, *values), (name, call.primes))
            unknown.random |= bool(call.function.accents)  # An estimate, even at a fixed point.
            return unknown
        definition, letters, parameters = found
        pairs = [pair for pair in zip(parameters, values, strict=True) if is_parameter(pair[0])]
        pairs = [(p, value) for p, value in pairs if not self._stands_for_itself(p, call)]
        with self._holding(pairs, letters):
            if by:
                self.used[definition] = None
                return self._derivative(t.Derivative(definition.right, by), letters)
            return self._expand(definition, letters)

    def _stands_for_itself(self, parameter: Term, call: t.Call) -> bool:
        """The y of p(y | μ) is all the data, which the body reaches as y_i."""
        if not isinstance(parameter, Symbol) or parameter.indices:
            return False
        return parameter in call.arguments and parameter.family in self.scope.survey.indexed

    def _derivative(self, term: t.Derivative, bound: Indices) -> Expr:
        body = ungroup(term.body)
        variables = tuple(v.body if type(v) is t.Transpose else v for v in term.variables)
        if type(body) is t.Call and (found := self._function(body, bound)):
            parameters = found[2]
            if not variables and len(parameters) == 1:
                variables = parameters
            in_arguments = any(head(v) in symbols(*body.arguments) for v in variables)
            by_parameters = variables and set(variables) <= set(parameters)
            if by_parameters and (body.arguments == parameters or not in_arguments):
                return self._call(body, bound, variables)
        if not variables or not all(map(is_parameter, variables)):
            raise Unsupported("it is not clear what this derivative is taken by")
        *earlier, variable = variables
        point = self.read(variable, bound)
        inner = t.Derivative(body, tuple(earlier)) if earlier else body
        moving, function = self._as_function_of(variable, point, inner, bound)
        leaves = {node.data for node in ex.nodes(function) if node.op in ("var", "index")}
        others = [leaf for leaf in leaves - {moving.data} if isinstance(leaf, Name)]
        letter = (head(variable) or Symbol("")).name
        if moving.data not in leaves and (
            isinstance(body, Symbol | t.Call)
            or any(
                other.family.partition("^")[0] == letter or _FUNCTIONS.fullmatch(other.family)
                for other in others
            )
            or (letter == "e" and not others)
        ):
            # ∂E/∂b is not zero just because nothing says how E depends on b.
            letters = tuple(bound[name] for name in sorted(survey(term).loose & bound.keys()))
            return Expr("opaque", letters, (term, *self._held.values()), point.shape)
        fitted = any(_FITTED.fullmatch(other.latex()) for other in others)
        if fitted and letter not in (r"\sigma", "y"):
            raise Unsupported("it differentiates fitted values or residuals that are not defined")
        if any(node.op == "expect" for node in ex.nodes(function)) and self._in_a_law(variable):
            raise Unsupported("it differentiates by a parameter of a distribution")
        slope = differentiate(function, moving)
        self._grow(len(ex.nodes(slope)))
        if moving is not point:
            slope = ex.put_in(slope, {moving: point})
        by_row = term.variables == (t.Transpose(variable),) and function.shape is None
        return ex.transpose(slope) if by_row else slope

    def _in_a_law(self, variable: Term) -> bool:
        context = self.scope.context
        premises = (reach([e.left, e.right], context)[0] for e in context.equations)
        named = survey(variable).families.keys()
        return any(p.features & MOMENTS and named & p.families.keys() for p in premises)

    def _as_function_of(
        self, variable: Term, point: Expr, body: Term, bound: Indices
    ) -> tuple[Expr, Expr]:
        """The variable to differentiate by, and the body. A value it has is put in afterwards."""
        saved, self._differentiating = self._differentiating, True
        if point.op in ("var", "index") and not self._held and not self._find(variable, bound):
            moving, function = point, self.read(body, bound)
        else:
            moving = Expr("var", (), Name(ex.fresh_index().data), point.shape)
            with self._holding([(variable, moving)], bound):
                function = self.read(body, bound)
            if isinstance(variable, Symbol) and variable.indices:
                summed = (n for n in ex.nodes(function) if n.op == "var" and n.free)
                if any(node.data.family == variable.family for node in summed):
                    raise Unsupported("it differentiates by one term of a sum, at a given value")
        self._differentiating = saved
        return moving, function
