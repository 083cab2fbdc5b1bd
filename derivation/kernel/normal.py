"""The normal form of an expression. Equal forms are equal wherever both are defined."""

from msgspec.structs import replace

from derivation.kernel.context import Unsupported
from derivation.kernel.entries import Entries
from derivation.kernel.expr import MINUS_ONE, Expr, Name, fresh_index, nodes, shape_of
from derivation.kernel.moments import Moments
from derivation.kernel.polynomials import (
    Poly,
    as_constant,
    atoms_of,
    constant,
    minus,
    plus,
    scale,
    single,
)
from derivation.kernel.powers import as_exponent
from derivation.kernel.scope import Scope
from derivation.kernel.words import Letters


class Normaliser(Moments):
    """Matrices become words or, `by_entries`, sums over their entries."""

    def __init__(self, scope: Scope, by_entries: bool = False) -> None:
        super().__init__(scope)
        self.by_entries = by_entries
        self.entries = Entries()
        self.forms: dict[Expr, Poly] = {}

    def form(self, expr: Expr) -> Poly:
        if (form := self.forms.get(expr)) is None:
            form = self.forms[expr] = self._matrix(expr) if expr.shape else self._scalar(expr)
        return form

    def _scalar(self, expr: Expr) -> Poly:
        args = expr.args
        match expr.op:
            case "const":
                return constant(expr.data)
            case "var":
                return self.variable(expr.data, list(map(self.form, args)), expr.random)
            case "index":
                return self.index(expr.data)
            case "add":
                return plus(*map(self.form, args))
            case "mul" if args[0] is MINUS_ONE and len(args) == 2:
                return scale(self.form(args[1]), -1)
            case "mul":
                return self.product(list(map(self.form, args)))
            case "pow":
                return self._power(*args)
            case "sum" | "product":
                lower, upper = self.form(args[1]), self.form(args[2])
                with self.running(expr.data, lower, upper):
                    body = self.form(args[0])
                if expr.shape and any(
                    self.mentions(single(w), expr.data) for _, w in self.split(body)
                ):
                    raise Unsupported("it sums matrices that depend on the index")
                close = self.total if expr.op == "sum" else self.running_product
                return close(expr.data, body, lower, upper)
            case "function":
                return self._function(expr)
            case "delta":
                return self.delta(minus(*map(self.form, args)))
            case "expect":
                return self.expect(self.form(args[0]))
            case "guard":
                return self.form(args[0])
            case "size":
                return self.size(self.scope.side(expr.data))
            case "pi" | "opaque":
                parts = list(map(self.form, args))
                return single(self.atom(expr.op, expr.data, parts, expr.random))
        if self.by_entries or expr.op == "entry":
            return self.form(self.entries.spell_out(expr))
        if expr.op == "chain":
            return self.chain(*map(self.form, args))
        return (self.trace if expr.op == "trace" else self.determinant)(self.form(args[0]))

    def _matrix(self, expr: Expr) -> Poly:
        rows, columns = map(self.scope.side, shape_of(expr))
        match expr.op:
            case "var" | "ones" | "opaque":
                name = expr.data if expr.op == "var" else Name(str(expr.data or expr.op))
                parts = list(map(self.form, expr.args))
                return self.spell(
                    self.atom("matrix", (name, False, rows, columns), parts, expr.random)
                )
            case "identity":
                return self.word((), rows, columns)
            case "chain":
                return self.chain(*map(self.form, expr.args))
            case "transpose":
                return self.transpose(self.form(expr.args[0]))
            case "inverse":
                return self.inverse(self.form(expr.args[0]))
            case "grid":
                raise Unsupported("it has a matrix that is written out")
        return self._scalar(expr)

    def closed(self, letters: Letters, rotate: bool) -> Poly:
        """xᵀy is Σ x_i y_i, where the problem speaks of entries at all."""
        form = super().closed(letters, rotate)
        atoms = [self.atoms[letter] for letter in letters]
        if rotate or len(atoms) != 2 or any(atom.kind != "matrix" for atom in atoms):
            return form
        names = [atom.data[0] for atom in atoms]
        cells = [replace(name, slots=(*name.slots, "")) for name in names]
        spoken_of = any(self.scope.variables.get(cell, ()) is None for cell in cells)
        untouched = [self.atoms[number].kind for number in atoms_of(form)] == ["trace"]
        if not untouched or not (spoken_of or Name("ones") in names):
            return form
        index = fresh_index().data
        body = self.product(
            single(self.atom("var", cell, [*atom.parts, self.index(index)], atom.random))
            for atom, cell in zip(atoms, cells, strict=True)
            if cell.family != "ones"
        )
        return self.prefix(index, body, self.size(self.sides(letters[0])[1]))

    def _power(self, base: Expr, exponent: Expr) -> Poly:
        form, power = self.form(base), self.form(exponent)
        if exponent.op == "const" and exponent.data.q == 1:
            return self.raised(form, as_exponent(exponent.data))
        self.notice_squares(base)
        if exponent.op == "const":
            self.learn(form, strict=exponent.data < 0)
            return self.raised(form, as_exponent(exponent.data))
        value = as_constant(form)
        if value is not None and value <= 0:
            return self.make("power", None, form, power)
        self.learn(form, strict=True)
        return self.exp(self.times(power, self.log(form)))

    def _function(self, expr: Expr) -> Poly:
        form = self.form(expr.args[0])
        match expr.data:
            case "ln":
                self.learn(form, strict=True)
                return self.log(form)
            case "exp":
                return self.exp(form)
            case "abs":
                self.notice_squares(expr.args[0])
                return self.together(form)[0] and self.magnitude(form, 1)
            case "sign":
                return form and self.times(form, self.magnitude(form, -1))
            case "factorial":
                return self.factorial(form)
        return self.make("function", expr.data, *map(self.form, expr.args))

    def notice_squares(self, expr: Expr) -> None:
        """Remember that the sums of squares in an expression are not negative."""
        for node in nodes(expr):
            closed = node in self.forms and node.shape is None
            if (
                closed
                and node.op in ("sum", "expect", "chain", "add")
                and self.is_nonnegative(node)
            ):
                self.learn(self.forms[node], strict=False)

    def is_nonnegative(self, expr: Expr) -> bool:
        """Whether it is built from squares and from what is known to be positive."""
        args = expr.args
        match expr.op:
            case "add" | "mul" if all(map(self.is_nonnegative, args)):
                return True
            case "sum" | "product" | "expect" | "guard" if self.is_nonnegative(args[0]):
                return True
            case "pow" if args[1].op == "const" and (args[1].data.p % 2 == 0 or args[1].data.q > 1):
                return True
            case "pow" if self.is_nonnegative(args[0]):
                return True
            case "function" if expr.data in ("abs", "exp"):
                return True
            case "trace" if args[0].op == "chain" and self.is_nonnegative(args[0]):
                return True
            case "chain" if not self.by_entries and self._are_transposes(*args):
                return True
        return expr.shape is None and self.direction(self.form(expr)) == 1

    def _are_transposes(self, left: Expr, right: Expr) -> bool:
        return self.form(left) == self.transpose(self.form(right))

    def direction(self, poly: Poly) -> int:
        """1 if it is never negative, -1 if never positive, and 0 if its factors do not tell."""
        if not self.together(poly)[0]:
            return 1
        unit, factors = self.factor(poly)
        direction = 1 if unit > 0 else -1
        for factor, exponent in factors:
            if exponent % 2:
                direction *= self.sign(factor)[0]
        return direction
