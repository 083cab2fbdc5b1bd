"""A claim with the premises that bear on it, all read into expressions."""

from collections.abc import Iterator, Sequence
from itertools import permutations, product
from typing import NamedTuple

from flint import arb
from msgspec.structs import replace

from derivation.kernel import expr as ex
from derivation.kernel.context import Context, Undefined, Unsupported, families, head
from derivation.kernel.definitions import Circular
from derivation.kernel.expr import Expr, Name
from derivation.kernel.meaning import NOUGHT, Interpreter
from derivation.kernel.sample import Sample, Value, flatten
from derivation.kernel.scope import Scope, reach
from derivation.lazy import lazy
from derivation.terms.nodes import Mean, Number, Pow, Relation, Sign, Symbol, Term, Transpose

_SIZES = frozenset("nNpPkKdDmqr")


class Premise(NamedTuple):
    relation: Relation
    gap: Expr  # Oriented like the claim's.
    sign: Sign


class Problem:
    """`gap` is left minus right, turned round for ≤ and <, so that `sign` compares it with 0."""

    def __init__(self, claim: Relation, context: Context, squares: Term | None = None) -> None:
        self.claim = claim
        terms = [claim.left, claim.right, *filter(None, [squares])]
        equations = relevant(terms, context)
        sides = [side for equation in equations for side in (equation.left, equation.right)]
        self.scope = Scope(terms + sides, context)
        self.reader = Interpreter(self.scope)
        self.left, self.right = self.reader.read(claim.left, {}), self.reader.read(claim.right, {})
        self.gap, self.sign = _oriented(self.left, self.right, claim.sign)
        self.squares = self.reader.read(squares, {}) if squares else None
        self.premises: list[Premise] = []
        self.unread: list[tuple[Relation, Unsupported]] = []
        for equation in equations:
            self._add_premise(equation)
        for definition in self.scope.reached:
            if self._also_constrains(definition.left):
                self.reader.suspended = definition
                self._add_premise(definition)
        self.reader.suspended = None
        for symbol in self.scope.positive_members:
            self._add_premise(Relation(symbol, NOUGHT, ">"))
        for definition in list(self.reader.used):
            self._keep_properties(definition.left)
        if context.shapes or "matrix" in self.scope.survey.features:
            everything = ex.nodes(*self.expressions)
            self._size_vectors(everything)
            self._settle_sizes(everything)
        self.reader.faithful &= not any(map(self._may_be_linked, self.scope.variables))

    def _may_be_linked(self, name: Name) -> bool:
        """The imaginary i, the ones ι, the sizes n_j that make up n, or parts of a matrix."""
        scope, capital = self.scope, name.family.upper()
        is_row = name.slots == ("",) and scope.variables[name]
        if (name.slots == ("", "") or is_row) and capital != name.family:
            return capital in scope.context.defined or bool(scope.variables.get(Name(capital)))
        if name.slots == ("",) and name.family == scope.count:
            return Symbol(scope.count) in scope.survey.symbols
        return name.family in ("i", r"\iota") and not name.slots

    def _keep_properties(self, name: Term) -> None:
        """What was said of a name must hold for the expression that replaced it."""
        scope, context = self.scope, self.scope.context
        if type(name) is not Symbol:
            return
        if scope.is_positive(scope.pattern(name)[0]):
            self._add_premise(Relation(name, NOUGHT, ">"))
        if name.family in scope.symmetric:
            self._add_premise(Relation(name, Transpose(name)))
        if name.family in scope.uncorrelated or name.family in families(context.constant):
            sources = reach([name], context)[0].families.keys() & scope.random - {name.family}
            inherited = name.indices and name.family in scope.uncorrelated and len(sources) == 1
            self.reader.faithful &= not sources or bool(inherited and sources <= scope.uncorrelated)

    def _settle_sizes(self, everything: list[Expr]) -> None:
        """A vector of ones has n entries. Any other size without a name may be the author's p."""
        scope = self.scope
        for node in everything:
            if node.op == "ones" and node.shape and not node.shape[0].name:
                node.shape[0].join(ex.Dim(scope.count))
                scope.counts.add(scope.count)
        measured = [node.args[0] for node in everything if node.op in ("trace", "det")]
        sides = (dim for node in ex.nodes(*measured) for dim in node.shape or ())
        if unnamed := {dim.root for dim in sides if not dim.name}:
            of_letters = {dim.root for shape in scope.variables.values() for dim in shape or ()}
            adrift = unnamed - of_letters or scope.survey.families.keys() & _SIZES
            self.reader.faithful &= not adrift

    def _add_premise(self, relation: Relation) -> None:
        conditions = dict(self.reader.conditions)
        try:
            left, right = self.reader.read(relation.left, {}), self.reader.read(relation.right, {})
            self.premises.append(Premise(relation, *_oriented(left, right, relation.sign)))
        except Circular:
            raise
        except Unsupported as error:
            self.unread.append((relation, error.with_traceback(None)))
            self.reader.abandon()
            self.reader.conditions = conditions

    def _also_constrains(self, name: Term) -> bool:
        """Whether a defined name is tied to variables in use: x̄ to x_i, r² to r, x_1 to x_i."""
        symbol, scope = head(name), self.scope
        assert symbol
        if next(d for d in scope.context.defined[symbol.family] if d.left == name).left is not name:
            return False
        own = scope.name(symbol, {})
        if type(name) is Mean:
            return replace(own, slots=("", *own.slots)) in scope.variables
        if type(name) is Pow:
            return own in scope.variables
        if type(name) is Symbol and name.indices and symbol.family in scope.ranged:
            if all(type(index) is Number for index in name.indices):
                return True
            if scope.variables.get(replace(own, slots=own.slots[:-1])):
                self.reader.faithful = False  # Its entries are defined, but the vector is used.
        return False

    def _size_vectors(self, everything: list[Expr]) -> None:
        """A vector whose entries are summed from 1 to n has n of them."""
        vectors = {node.data: node.shape for node in everything if node.op == "var" and node.shape}
        for total in everything:
            if total.op == "sum" and total.args[2].op == "index":
                for node in ex.nodes(total.args[0]):
                    if node.op == "entry":
                        self._size_by(node.args[1:], ex.shape_of(node.args[0]), total)
                    elif node.op == "var" and not node.shape and node.args:
                        for width in (1, 2):
                            whole = replace(node.data, slots=node.data.slots[:-width])
                            dims = [dim for dim in vectors.get(whole, ()) if dim.name != "1"]
                            if len(dims) == width:
                                self._size_by(node.args[-width:], dims, total)
        for node in everything:
            if (
                node.op == "var"
                and node.args
                and replace(node.data, slots=node.data.slots[:-1]) in vectors
            ):
                self.reader.faithful &= node.args[-1].op == "index"

    def _size_by(self, indices: Sequence[Expr], dims: Sequence[ex.Dim], total: Expr) -> None:
        for dim, index in zip(dims, indices, strict=False):
            if index.data == total.data:
                from_one = total.args[1].data == 1
                self.reader.faithful &= from_one and dim.join(ex.Dim(total.args[2].data))

    @property
    def expressions(self) -> list[Expr]:
        return [self.gap, *(premise.gap for premise in self.premises)]

    @lazy
    def operations(self) -> set[str]:
        """The operations used, where the terms have more than sums and arithmetic."""
        found = self.scope.survey
        if found.features <= {"sum", "dot"} and not found.varied and not self.scope.context.shapes:
            return set()
        return {node.op for node in ex.nodes(*self.expressions)}

    def letters(self, premise: Premise) -> list[str]:
        """The indices for all of whose values a premise holds."""
        return sorted((premise.gap.free & self.scope.index_letters) - self.scope.counts)

    def gap_at(self, sample: Sample) -> Value:
        """The gap's value. A premise for all i must then hold for each i that this has used."""
        try:
            return sample.evaluate(self.gap)
        finally:
            general = [premise.gap for premise in self.premises if self.letters(premise)]
            named = {node.data.family for node in ex.nodes(*general) if node.op == "var"}
            for cell in sample.reads if named else ():
                sample.reached.update(cell.indices if cell.name.family in named else ())

    def instances(self, premise: Premise, sample: Sample) -> Iterator[dict[str, int]]:
        """A premise with a free index holds for each value; in Cov(e_i, e_j), i is not j."""
        letters = self.letters(premise)
        if not letters:
            yield {}
            return
        count = sample.integer(self.scope.extent(self.scope.count))
        values = sorted(sample.reached.union(range(1, count + 1)))
        inside = ex.nodes(*(node for node in ex.nodes(premise.gap) if node.op == "expect"))
        moment = len({node.data for node in inside if node.op == "var" and node.args}) == 1
        choices = (
            permutations(values, len(letters)) if moment else product(values, repeat=len(letters))
        )
        for choice in choices:
            yield dict(zip(letters, choice, strict=True))

    def admits(self, sample: Sample, premises: Sequence[Premise] | None = None) -> bool:
        """Whether every premise, or each of those chosen, certainly holds there."""
        unmet = (
            premise
            for premise in (self.premises if premises is None else premises)
            for indices in self.instances(premise, sample)
            if not holds(sample.evaluate(premise.gap, indices), premise.sign)
        )
        first = next(unmet, None)
        return first is None or (self._has_root(first, sample) and not any(unmet))

    def _has_root(self, premise: Premise, sample: Sample) -> bool:
        """An equation that is defined all over a ball, and changes sign there, holds within it."""
        balls = [(cell, value) for cell, value in sample.cells.items() if isinstance(value, arb)]
        plain = premise.sign == "=" and not premise.gap.shape and not self.letters(premise)
        if len(balls) != 1 or not plain or "opaque" in self.operations:
            return False
        ((cell, ball),) = balls
        ends = [ball.mid() + side * ball.rad() / 2 for side in (-1, 1)]
        try:
            sample.cells[cell] = ends[0]
            below = sample.evaluate(premise.gap)
            sample.cells[cell] = ends[1]
            return all(map(ball.contains, ends)) and bool(below * sample.evaluate(premise.gap) < 0)
        finally:
            sample.cells[cell] = ball

    def is_example(self, sample: Sample, premises: Sequence[Premise]) -> bool:
        """Whether the premises and conditions hold there, and the claim is defined."""
        # A divisor is divided by, at every value of its indices, when the claim is evaluated.
        signs = [(e, c.sign) for c, e in self.reader.conditions.items() if c.sign != "≠"]
        closed = (pair for pair in signs if pair[0].free <= self.scope.integers)
        try:
            if not self.admits(sample, premises):
                return False
            for expr in (self.gap, self.squares) if self.squares else (self.gap,):
                sample.evaluate(expr)
            return not any(fails(sample.evaluate(expr), sign) for expr, sign in closed)
        except Undefined:
            return False


def relevant(terms: list[Term], context: Context) -> list[Relation]:
    """The equations that share a symbol with the terms, directly or through each other."""
    if not context.equations:
        return []
    found = reach(terms, context)[0]
    known = set(found.families) | {"n"} | found.limits
    surveys = (reach([e.left, e.right], context)[0] for e in context.equations)
    pending = {place: set(found.families) for place, found in enumerate(surveys)}
    while linked := [place for place, used in pending.items() if (used - {"n"} or used) & known]:
        known.update(*map(pending.pop, linked))
    return [equation for place, equation in enumerate(context.equations) if place not in pending]


def _oriented(left: Expr, right: Expr, sign: Sign) -> tuple[Expr, Sign]:
    if sign in ("≤", "<"):
        left, right, sign = right, left, "≥" if sign == "≤" else ">"
    gap = left - right
    if gap.shape and sign not in ("=", "≈"):
        raise Unsupported("an inequality between matrices is not understood")
    return gap, sign


def holds(gap: Value, sign: Sign) -> bool:
    """Whether a gap certainly compares so with zero. A ball that contains zero decides nothing."""
    if sign in ("=", "≈"):
        return all(entry == 0 for entry in flatten(gap))
    return bool({"≥": gap >= 0, ">": gap > 0, "≠": gap > 0 or gap < 0}[sign])


def fails(gap: Value, sign: Sign) -> bool:
    if sign == "=":
        return any(entry > 0 or entry < 0 for entry in flatten(gap))
    return sign != "≈" and bool({"≥": gap < 0, ">": gap <= 0, "≠": gap == 0}[sign])
