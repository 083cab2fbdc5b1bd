"""Check certificates. Anything may search for one; only `Goal.certify` says proved."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from itertools import product
from typing import NamedTuple

from flint import fmpq

from derivation.kernel.context import Unsupported
from derivation.kernel.entries import positions
from derivation.kernel.expr import ONE, Expr, fresh_index, nodes, put_in, shape_of, total
from derivation.kernel.gram import Squares, sign_by_squares
from derivation.kernel.normal import Normaliser
from derivation.kernel.polynomials import (
    UNITY,
    Embedding,
    Frozen,
    Poly,
    atoms_of,
    constant,
    freeze,
    minus,
)
from derivation.kernel.problem import Premise, Problem
from derivation.kernel.sample import Sample
from derivation.kernel.survey import MOMENTS
from derivation.kernel.verdicts import _SEAL, Proved
from derivation.terms.nodes import Relation
from derivation.terms.printer import latex

_MARGIN = constant(fmpq(1, 10**6))  # What is at least this is positive.


class Combination(NamedTuple):
    """multiplier × gap = Σ weight × premise, for a multiplier that cannot be zero."""

    multiplier: Poly
    weights: Sequence[Poly]


class Goal:
    """A problem in normal form: `gaps` must vanish, given that the `equations` do.

    Matrices are words, or are compared `by_entries`. `turns` chooses, for each matrix premise,
    the word that it rewrites.
    """

    def __init__(
        self, problem: Problem, by_entries: bool = False, turns: Sequence[int] = ()
    ) -> None:
        self.problem = problem
        self.algebra = algebra = Normaliser(problem.scope, by_entries)
        self.equations: list[tuple[Relation, Poly]] = []
        self._positions: dict[tuple[str, int], list[Expr]] = {}
        self._nonzero = [e for c, e in problem.reader.conditions.items() if c.sign != "≥"]
        with ExitStack() as self._ranges:
            for divisor in self._nonzero:
                if divisor.op == "var" and not divisor.args:
                    algebra.nonzero |= atoms_of(algebra.form(divisor))
            for node in nodes(*problem.expressions) if "inverse" in problem.operations else ():
                if node.op in ("inverse", "det") and node.args[0].op in ("var", "transpose"):
                    algebra.inverted |= {v.data for v in nodes(node) if v.op == "var"}
            choices = iter(turns)
            plain = [p for p in problem.premises if not self._absorb(p, choices)]
            for premise in plain:
                for numerators in map(self._numerators, self._consequences(premise)):
                    self.equations += [(premise.relation, top) for top in numerators]
            claimed = problem.gap - problem.squares if problem.squares else problem.gap
            forms = [algebra.form(part) for part in self._parts(claimed)]
        self.gaps = [
            gap
            for form in forms
            if not algebra.vanishes_termwise(form)
            and (gap := algebra.together(form)[0])
            and not algebra.vanishes_cleared(form)
        ]

    def _absorb(self, premise: Premise, turns: Iterator[int]) -> bool:
        """Build a premise into the normal form, unless it is to be used by a Combination."""
        algebra, (relation, gap, sign) = self.algebra, premise
        has_moments = "expect" in self.problem.operations
        if sign == "=" and (algebra.by_entries if gap.shape else not has_moments):
            return False
        with suppress(Unsupported):  # The claim may not need it.
            if sign == "=":
                form = algebra.form(gap)
                if gap.shape:
                    absorbed = algebra.impose(form, next(turns, 0), relation)
                else:
                    absorbed = algebra.state(form, relation)
                if not absorbed:
                    return False
                algebra.forms.clear()
            elif sign != "≈":
                algebra.applied[relation] = None
                if sign != "≥":
                    self._nonzero.append(gap)
                if sign != "≠":
                    algebra.learn(algebra.form(gap), strict=sign == ">")
                    letters = self.problem.letters(premise)
                    if gap.op == "var" and letters == [index.data for index in gap.args]:
                        algebra.never_negative.add(gap.data)
        return True

    def _consequences(self, premise: Premise) -> list[Expr]:
        """Its gap, and if it holds for each i, the sum of those gaps."""
        letters = self.problem.letters(premise)
        if len(letters) != 1 or premise.gap.shape:
            return [premise.gap]
        index, count = fresh_index(), self.problem.scope.extent(self.problem.scope.count)
        uses = (node for node in nodes(premise.gap) if node.op == "index")
        body = put_in(premise.gap, {node: index for node in uses if node.data in letters})
        return [premise.gap, total(index, ONE, count, body)]

    def _parts(self, gap: Expr) -> list[Expr]:
        if gap.shape is None or not self.algebra.by_entries:
            return [gap]
        sides = []
        for axis, dim in enumerate(shape_of(gap)):
            key = self.problem.scope.side(dim), axis
            if key not in self._positions:
                self._positions[key] = (first, *_) = positions(dim)
                if first.op == "index":
                    size = self.algebra.size(key[0])
                    self._ranges.enter_context(self.algebra.running(first.data, UNITY, size))
            sides.append(self._positions[key] or [ONE])
        return [self.algebra.entries.of(gap, row, column) for row, column in product(*sides)]

    def _numerators(self, gap: Expr) -> list[Poly]:
        try:
            forms = map(self.algebra.form, self._parts(gap))
            return [top for form in forms if (top := self.algebra.together(form)[0])]
        except Unsupported:
            return []

    def may_vanish(self, poly: Poly) -> list[Poly]:
        """The factors that are neither positive nor among those of a divisor as written."""
        algebra = self.algebra
        doubtful = [f for f, _ in algebra.factor(poly)[1] if not algebra.sign(f)[1]]
        known: set[Frozen] = set()
        for divisor in self._nonzero if doubtful else ():
            if not any(index.startswith("#") for index in divisor.free):
                with suppress(Unsupported):
                    for factor, _ in algebra.factor(algebra.form(divisor))[1]:
                        known |= {freeze(factor), freeze(algebra.inside_bars(factor))}
        return [factor for factor in doubtful if freeze(algebra.inside_bars(factor)) not in known]

    def certify(
        self,
        combinations: Sequence[Combination],
        examples: Callable[[list[Premise]], Iterable[Sample]],
        find_squares: Callable[[Poly], Squares | None] = lambda _: None,
    ) -> Proved:
        """Accept one Combination for each gap, or an inequality's sums of squares.

        Nothing is proved from a contradiction: one of the `examples` must satisfy the premises
        that the proof uses, and the conditions, all together.
        """
        problem = self.problem
        used = dict.fromkeys(problem.reader.used)
        if problem.sign in ("=", "≈") or problem.squares:
            for gap, combination in zip(self.gaps, combinations, strict=True):
                used |= dict.fromkeys(self._check(gap, combination))
        if problem.sign not in ("=", "≈"):
            self._check_sign(find_squares)
        used |= self.algebra.applied
        conditions = self._conditions()
        premises = [premise for premise in problem.premises if premise.relation in used]
        restricted = conditions or premises or "guard" in problem.operations
        if restricted and not any(problem.is_example(s, premises) for s in examples(premises)):
            raise Unsupported("no example satisfies its premises and conditions together")
        conditions += [f"{name} > 0" for name in self.algebra.taken_positive]
        message = "holds for all values" if not used else "follows from what is given"
        conditions = list(dict.fromkeys(conditions + self._readings()))
        return Proved(problem.claim, message, tuple(conditions), _SEAL, tuple(used))

    def _check(self, gap: Poly, combination: Combination) -> list[Relation]:
        multiplier, weights = combination
        premises = [poly for _, poly in self.equations]
        lift = Embedding([gap, multiplier, *weights, *premises]).to_flint
        rest = lift(multiplier) * lift(gap)
        for weight, premise in zip(weights, premises, strict=True):
            rest -= lift(weight) * lift(premise)
        if not rest.is_zero():
            raise Unsupported("the multiples of the premises leave a remainder")
        if any(map(self.algebra.has_word, multiplier)) or self.may_vanish(multiplier):
            raise Unsupported("it follows only after dividing by something that may be zero")
        return [relation for (relation, _), w in zip(self.equations, weights, strict=True) if w]

    def _check_sign(self, find_squares: Callable[[Poly], Squares | None]) -> None:
        problem, algebra = self.problem, self.algebra
        excess = problem.squares or problem.gap
        form = algebra.form(excess)
        algebra.notice_squares(excess)
        if problem.sign != "≠" and not (
            algebra.is_nonnegative(excess) or sign_by_squares(algebra, form, find_squares) == 1
        ):
            raise Unsupported("the difference was not found to be a sum of squares")
        if problem.sign == "≥" or self._never_zero(excess):
            return
        if sign_by_squares(algebra, minus(form, _MARGIN), find_squares) != 1:
            raise Unsupported("the two sides may be equal")

    def _never_zero(self, expr: Expr) -> bool:
        algebra = self.algebra
        adds_up = expr.op == "add" and all(map(algebra.is_nonnegative, expr.args))
        if adds_up and any(map(self._never_zero, expr.args)):
            return True
        form = algebra.form(expr)
        return bool(algebra.together(form)[0]) and not self.may_vanish(form)

    def _conditions(self) -> list[str]:
        """Read from the terms as written: the normal form of nb/n has forgotten n."""
        written = self.problem.reader.conditions
        counts = self.problem.scope.counts
        needed = [
            latex(c) for c, meaning in written.items() if not _plainly_positive(meaning, counts)
        ]
        return needed + list(self.algebra.limits)

    def _readings(self) -> list[str]:
        """What was taken to be random, or a matrix."""
        scope, notes = self.problem.scope, list(self.problem.reader.readings)
        if scope.survey.features & MOMENTS:
            for what, chosen in (
                ("random", scope.random),
                ("independent", scope.independent),
                ("uncorrelated", scope.uncorrelated - scope.independent),
                ("constant", scope.survey.families.keys() - scope.random),
            ):
                if names := [name.latex() for name in scope.variables if name.family in chosen]:
                    notes.append(rf"{', '.join(names)} \text{{ {what}}}")
        for what, is_vector in (("matrices", False), ("vectors", True)):
            names = [
                name.latex()
                for name, shape in scope.variables.items()
                if shape and is_vector == ("1" in (shape[0].name, shape[1].name))
            ]
            notes += [rf"\text{{{what} }} {', '.join(names)}"] * bool(names)
        square = [
            name.latex()
            for name, shape in scope.variables.items()
            if shape and shape[0].equals(shape[1]) and not shape[0].name
        ]
        symmetric = [
            name.latex()
            for name, shape in scope.variables.items()
            if name.family in scope.symmetric and (shape is None or shape[0].equals(shape[1]))
        ]
        for what, names in (("square", square), ("symmetric", symmetric)):
            notes += [rf"{', '.join(names)} \text{{ {what}}}"] * bool(names)
        return notes


def _plainly_positive(expr: Expr, counts: set[str]) -> bool:
    if expr.op in ("add", "mul", "pow"):
        return all(
            _plainly_positive(arg, counts) for arg in expr.args[: 1 if expr.op == "pow" else None]
        )
    if expr.op == "const":
        return bool(expr.data > 0)
    return expr.op == "pi" or expr.data == "exp" or (expr.op == "index" and expr.data in counts)
