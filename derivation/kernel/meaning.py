"""Read a Term as an Expr, noting the definitions used and the conditions under which it exists."""

from collections.abc import Callable
from functools import lru_cache
from itertools import repeat

from msgspec.structs import replace

from derivation.kernel import expr as ex
from derivation.kernel import functions
from derivation.kernel.calls import Calls
from derivation.kernel.context import Unsupported
from derivation.kernel.ellipsis import close_dots
from derivation.kernel.expr import ONE, TWO, Dim, Expr
from derivation.kernel.names import ROW, SIZELESS, entry_of
from derivation.kernel.scope import SQUARE, Indices, exact, key
from derivation.kernel.survey import summation_index, survey
from derivation.terms import nodes as t
from derivation.terms.nodes import Relation, Sign, Symbol, Term
from derivation.terms.printer import latex
from derivation.terms.tree import symbols, ungroup

NOUGHT = t.whole(0)
_LONGEST_WRITTEN_OUT = 10
_EULER = Symbol("e")
_NAMES = (Symbol, t.Mean)


class Interpreter(Calls):
    def read(self, term: Term, bound: Indices) -> Expr:
        if type(term) is t.Number:
            return _number(term)
        if type(term) is t.Group:
            return self.read(term.body, bound)
        if bound:
            if type(term) is Symbol and term.family in bound and not term.indices:
                return bound[term.family]
            if type(term) in _NAMES and _ignores(term, bound):
                bound = {}
        self._grow(1)
        shared = self._alike_are_equal or (type(term) is Symbol and term.name not in SIZELESS)
        alike = shared and (term, self._differentiating, id(self.suspended), *bound.items())
        if alike and (known := self._cache.get(alike)):
            return known
        try:
            meaning = self._symbol(term, bound) if type(term) is Symbol else self._read(term, bound)
        except Unsupported as error:
            error.term = error.term or term
            raise
        if alike:
            self._cache[alike] = meaning
        return meaning

    def _read(self, term: Term, bound: Indices) -> Expr:
        if type(term) is t.Mul:
            factors = self._operands(term.factors, bound, product=True)
            if term.sign == r"\cdot" and _is_dot_product(factors):
                factors[0] = ex.transpose(factors[0])
            return ex.mul(factors)
        if type(term) is t.Add:
            return ex.add(self._operands(term.terms, bound, product=False))
        if type(term) is t.Neg:
            return -self.read(term.body, bound)
        if type(term) is t.Pow:
            return self._power(term, bound)
        match term:
            case t.Div():
                divisor = self.read(term.denominator, bound)
                if divisor.shape:
                    raise Unsupported("it divides by a matrix")
                self._require(term.denominator, "≠", divisor)
                return self.read(term.numerator, bound) / divisor
            case t.Sum():
                return self._sum(term, bound)
            case t.Mean():
                return self._defined(term, bound) or self._mean(term.body, bound)
            case t.Function():
                return self._defined(term, bound) or self._named_function(term, bound)
            case t.Call():
                return self._call(term, bound)
            case t.Derivative():
                return self._defined(term, bound) or self._derivative(term, bound)
            case t.Transpose():
                return ex.transpose(self.read(term.body, bound))
            case t.Entry():
                indices = [self.read(index, bound) for index in term.indices]
                return entry_of(self.read(term.body, bound), indices)
            case t.Matrix() if len(set(map(len, term.rows))) == 1:
                cells = tuple(self.read(cell, bound) for row in term.rows for cell in row)
                if not any(cell.shape for cell in cells):
                    shape = Dim(str(len(term.rows))), Dim(str(len(term.rows[0])))
                    return Expr("grid", cells, shape=shape) if cells[1:] else cells[0]
        raise Unsupported("dots, block matrices and ragged matrices are not understood here")

    def _operands(self, parts: tuple[Term, ...], bound: Indices, product: bool) -> list[Expr]:
        if "dots" in self.scope.survey.features:
            parts = close_dots(parts, product)
        return list(map(self.read, parts, repeat(bound)))

    def _named_function(self, term: t.Function, bound: Indices) -> Expr:
        args = [self.read(argument, bound) for argument in term.arguments]
        has_corner = term.name in ("abs", "sqrt") and not args[0].shape and args[0].op != "const"
        if self._differentiating and has_corner:
            self._require(term.arguments[0], "≠", args[0])
        self.narrowed |= term.name in ("sign", "root")
        return functions.apply(term, args, self._require)

    def _require(self, term: Term, sign: Sign, meaning: Expr) -> None:
        if meaning.op != "const":
            self.conditions[Relation(ungroup(term), NOUGHT, sign)] = meaning
        elif meaning.data < 0 and sign != "≠":
            raise Unsupported("it takes a root, power or logarithm of a negative number")
        elif meaning.data == 0 and sign != "≥":
            raise Unsupported("it divides by zero, or takes the logarithm of zero")

    def _power(self, term: t.Pow, bound: Indices) -> Expr:
        written, exponent = ungroup(term.base), self.read(term.exponent, bound)
        whole = exponent.op == "const" and exponent.data.q == 1
        if whole and exponent.data.p % 2 == 0 and (square := self._known_square(written, bound)):
            if exponent.data < 0:
                self._require(written, "≠", square)
            return square if exponent.data == 2 else ex.power(square, exponent / TWO)
        if not whole and written == _EULER and self.scope.shape(_EULER) is None:
            return ex.function("exp", exponent)
        base = self.read(written, bound)
        if base.shape and whole and exponent.data < 0:
            self._require(t.Function("det", (written,)), "≠", ex.of_square("det", base))
        elif whole and exponent.data < 0:
            self._require(written, "≠", base)
        elif not whole and not base.shape and not (base.op == "const" and exponent.op != "const"):
            root = exponent.op == "const" and exponent.data > 0
            self._require(written, "≥" if root else ">", base)
            self.narrowed |= exponent.op != "const" and base.op != "const"
        return ex.power(base, exponent)

    def _known_square(self, base: Term, bound: Indices) -> Expr | None:
        """A square that is known better than its root: σ², s² with a definition, or ‖v‖²."""
        if type(base) is t.Function and base.name == "norm":
            return functions.squared_length(self.read(base.arguments[0], bound))
        if type(base) is not Symbol or (ROW in bound and self._lacks_row(base)):
            return None
        if self._held and key(*self._locate(base, bound)) in self._held:
            return None
        if self.scope.is_squared(base) and not self._defined(base, bound):
            return self._square(base, bound)
        is_defined = base.family in self.scope.context.defined
        return self._defined(t.Pow(base, SQUARE), bound) if is_defined else None

    def _sum(self, term: t.Sum, bound: Indices) -> Expr:
        letter = summation_index(term, frozenset(bound))
        lower = self.read(term.lower, bound) if term.lower else ONE
        upper = self.read(term.upper or self.scope.count_symbol, bound)
        skipped = self.read(term.excluded, bound) if term.excluded else None
        implicit = False
        if term.index is None or self.scope.data:
            inside = survey(term.body)
            used = {s.family for symbol in inside.symbols for s in symbols(*symbol.indices)}
            implicit = letter not in used | inside.loose and letter not in inside.families
            if term.index is not None:
                written = {symbol.family for symbol in inside.symbols if not symbol.indices}
                implicit &= any(name.family in written for name, _ in self.scope.data)

        def body(index: Expr) -> Expr:
            inner = bound | {letter: index} | ({ROW: index} if implicit else {})
            value = self.read(term.body, inner)
            if skipped is None:
                return value
            hit = ex.delta(index, skipped)
            return (ONE - hit) * value + hit if term.product else (ONE - hit) * value

        return _repeat(body, lower, upper, term.product)

    def _rows(self) -> tuple[Expr, Expr]:
        """What a mean runs over: 1 to n, unless every sum runs from 0, or to 5."""
        found, count = self.scope.survey, self.scope.count_symbol
        usual = ONE, self._symbol(count, {})
        if len(found.ranges) != 1 or usual[1].op == "const":
            return usual
        ((start, end),) = found.ranges
        fixed = isinstance(end, t.Number) and count.family not in found.families
        if not (start == NOUGHT or fixed) or survey(end).families.keys() & self.scope.index_letters:
            return usual
        shifted = any(isinstance(i, t.Add) for symbol in found.symbols for i in symbol.indices)
        if start == NOUGHT and (end == count or shifted):
            self.faithful = False
            return usual
        first = latex(start) if start else "1"
        self.readings[rf"\text{{a mean runs from }} {first} \text{{ to }} {latex(end)}"] = None
        return self.read(start, {}) if start else ONE, self.read(end, {})

    def _mean(self, body: Term, bound: Indices) -> Expr:
        scope = self.scope
        lower, upper = self._rows()
        body = ungroup(body)
        if type(body) is Symbol:
            others = [s for s in scope.survey.symbols if s.family == body.family]
            width = max(len(other.indices) for other in [body, *others])
            if len(body.indices) == width == 1 and not scope.name(body, bound).slots[0]:
                letters = {letter.family for letter in symbols(*body.indices)}
                if letters & scope.counts:  # The mean of the first n + 1.
                    upper = self.read(body.indices[0], bound)
                plain = replace(body, subscripts=(), superscripts=())
                if letters - scope.counts and (letters != {"i"} or plain in scope.survey.averaged):
                    self.faithful = False  # The mean of a group, whose members are not shown.
                    return self._symbol(replace(body, accents=(*body.accents, "bar")), bound)
                if letters:
                    body = plain
            if width > 1:
                # With groups, which index is averaged, and up to what, is a guess.
                ends = [end for _, end in scope.survey.ranges]
                is_plain = not ends[1:] and not any(s.indices for s in symbols(*ends))
                self.faithful &= len(body.indices) == width - 1 and is_plain
            if scope.shape(body) and ex.shape_of(self.read(body, bound))[1].name != "1":
                raise Unsupported("the mean of a matrix is not understood")
        span = f"{lower.data} {upper.data}"  # FLINT's fractions are slow to hash.
        cache_key = None if bound and survey(body).loose else (body, span)
        if upper.args or cache_key not in self._cache:

            def value(row: Expr) -> Expr:
                if type(body) is Symbol and not self._lacks_row(body):
                    return self._in_row(body, bound | {ROW: row})
                found = self.read(body, bound | {ROW: row, "i": row})
                return entry_of(found, [row]) if found.shape else found

            mean = _repeat(value, lower, upper, False) / (upper - lower + ONE)
            if upper.args or cache_key is None or mean.free - scope.counts:
                return mean
            self._cache[cache_key] = mean
        return self._cache[cache_key]


@lru_cache(maxsize=256)
def _number(number: t.Number) -> Expr:
    return TWO if number.value == 2 else ex.const(exact(number.value))


def _ignores(term: Term, bound: Indices) -> bool:
    """Whether it is a name such as β_1 or x̄, which means the same inside a sum as outside."""
    name = term.body if type(term) is t.Mean else term
    if type(name) is not Symbol or name.family in bound or ROW in bound:
        return False
    return not name.indices or {t.Number} == set(map(type, name.indices))


def _is_dot_product(factors: list[Expr]) -> bool:
    columns = [factor.shape is not None and factor.shape[1].name == "1" for factor in factors]
    return columns == [True, True]


def _repeat(body: Callable[[Expr], Expr], lower: Expr, upper: Expr, product: bool) -> Expr:
    if lower.shape or upper.shape:
        raise Unsupported("a limit of the sum is not a number")
    if lower.op == upper.op == "const" and lower.data.q == upper.data.q == 1:
        values = range(int(lower.data), int(upper.data) + 1)
        if 0 <= upper.data - lower.data < _LONGEST_WRITTEN_OUT:
            return (ex.mul if product else ex.add)([body(ex.const(k)) for k in values])
    index = ex.fresh_index()
    inside = body(index)
    if product and inside.shape:
        raise Unsupported("a product of many matrices is not understood")
    return Expr("product" if product else "sum", (inside, lower, upper), index.data, inside.shape)
