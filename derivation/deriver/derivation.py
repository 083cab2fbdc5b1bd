"""From a Problem to its proved steps, with no document. The form of the loss chooses the method."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from msgspec import structs

from derivation.deriver import symbolic
from derivation.deriver.algebra import (
    COUNT,
    EULER,
    INDEX,
    ZERO,
    Product,
    factors,
    mentions,
    minus,
    multiplied_out,
    over_rows,
    plus,
    square,
    summands,
    total,
)
from derivation.deriver.domain import positive_symbols
from derivation.deriver.minimum import Optimum, prove_minimum, residual_name
from derivation.deriver.nonlinear import partial_solutions, simplified, turning_point, update_rules
from derivation.deriver.problem import FEW, Problem
from derivation.deriver.renaming import rename_columns
from derivation.deriver.reparametrising import StandIn, introduce, stand_ins
from derivation.deriver.rules.sums import (
    LAWS_OF_LOGARITHMS,
    LOG_OF_PRODUCT,
    SPLIT,
    TAKE_OUT,
    split_up,
)
from derivation.deriver.solving import Solution, has_closed_form, solve
from derivation.deriver.stationary import differentiate, normal_equations
from derivation.deriver.steps import Ledger, Steps
from derivation.prover import Context
from derivation.terms import Function, Relation, Sum, Symbol, Term, substitute, walk

Form = Literal["closed", "equations", "turning", "iterative"]


@dataclass(frozen=True)
class Derivation:
    """The steps in order, and the same steps by named part.

    `closed`: a quadratic loss, solved in symbols. `equations`: a quadratic loss with too many
    unknowns for that. `turning`: another loss, whose one turning point is found. `iterative`: no
    closed form was found.

    Parts, with K from 0 and the intercept first: `stand-ins`, `renaming`, `loss`, `derivative K`,
    `equation K`, `means`, `intercept`, `shortcut K`, `reduced K`, `coefficients`, `system`,
    `eliminated`, `solved K`, `condition`, then the proof of the minimum: `residual`, `orthogonal`,
    `shift`, `cross`, `minimum`. A part may be empty.
    """

    problem: Problem
    form: Form
    steps: Steps
    parts: Mapping[str, Steps]
    context: Context  # With every definition made on the way.
    gradient: Mapping[Term, Term]
    solution: Solution = field(default_factory=Solution)
    equations: tuple[Relation, ...] = ()  # The normal equations.
    optimum: Optimum | None = None
    inner: Derivation | None = None  # The least-squares problem within a likelihood.
    stand_ins: tuple[StandIn, ...] = ()

    @property
    def estimates(self) -> dict[Term, Term]:
        """How each estimate is written, by the parameter that was asked for."""
        old = {stand_in.new: stand_in.old for stand_in in self.stand_ins}
        asked = replace(
            self.problem, parameters=tuple(old.get(p, p) for p in self.problem.parameters)
        )
        return dict(zip(asked.parameters, asked.estimates, strict=True))

    @property
    def headline(self) -> tuple[Relation, ...]:
        """The closed form of each parameter."""
        names = (*self.problem.estimates, *self.estimates.values())
        return tuple(line for line in self.solution.formulas if line.left in names)

    def series(self, name: str) -> list[Steps]:
        """The parts `name 0`, `name 1` and so on."""
        return [steps for key, steps in self.parts.items() if key.startswith(f"{name} ")]


def derive_steps(problem: Problem, *, brief: bool = False) -> Derivation:
    """Raises MathError if a step is not proved."""
    ledger = Ledger(_context(problem), brief=brief)
    if problem.density is not None:
        return _likelihood(ledger, problem)
    if any(_takes_apart(node, problem) for node in walk(problem.loss)):
        term = ledger.rewrite(problem.loss, (LOG_OF_PRODUCT, LAWS_OF_LOGARITHMS), continues=False)
        ledger.close("logarithms")
        problem = replace(problem, loss=term)
    changed, chosen = stand_ins(problem)
    if not chosen:
        return _minimise(ledger, problem)
    introduce(ledger, problem, changed, chosen)
    return _recover(ledger, _minimise(ledger, changed), chosen)


def _takes_apart(node: Term, problem: Problem) -> bool:
    """Whether this is the logarithm of a product, as in a negative log-likelihood."""
    match node:
        case Function("ln" | "log", (argument,)) if mentions(argument, problem.parameters):
            return len(factors(argument).powers) > 1 or getattr(argument, "product", False)
    return False


def _context(problem: Problem) -> Context:
    weights = [Relation(weight, ZERO, ">") for weight in problem.positive]
    positive = positive_symbols([*problem.domain, *weights])
    letters = frozenset({EULER} & set(problem.parameters))  # A parameter e is not Euler's number.
    return Context(count=COUNT, equations=problem.domain, positive=positive, constant=letters)


def _minimise(ledger: Ledger, problem: Problem) -> Derivation:
    problem, names = rename_columns(problem)
    ledger.context = _context(problem)
    for name in names:
        ledger.abbreviate(name)
    ledger.close("renaming")
    _state_loss(ledger, problem)
    if problem.squares is None and (inner := _least_squares_within(ledger, problem, problem.loss)):
        return _in_two_stages(ledger, problem, problem.loss, inner)
    gradient = differentiate(ledger, problem, problem.loss)
    if problem.squares is not None or all(_is_linear(problem, term) for term in gradient.values()):
        return _quadratic(ledger, problem, gradient, names)
    return _nonlinear(ledger, problem, gradient)


def _is_linear(problem: Problem, derivative: Term) -> bool:
    return problem.linear(split_up(derivative)) is not None


def _recover(ledger: Ledger, found: Derivation, chosen: tuple[StandIn, ...]) -> Derivation:
    """Write `recovered`: each parameter that was asked for, from the one that stood in for it."""
    found = replace(found, stand_ins=chosen)
    if found.form == "iterative":
        return found
    for stand_in in chosen:
        line = Relation(found.estimates[stand_in.old], found.problem.at_estimates(stand_in.inverse))
        found.solution.formulas.append(ledger.abbreviate(line))
        if found.form == "closed":
            found.solution.conditions += stand_in.reach
    ledger.close("recovered")
    return replace(found, steps=tuple(ledger.steps))


def _finish(
    ledger: Ledger, problem: Problem, form: Form, gradient: Mapping[Term, Term]
) -> Derivation:
    return Derivation(problem, form, tuple(ledger.steps), ledger.parts, ledger.context, gradient)


def _state_loss(ledger: Ledger, problem: Problem) -> None:
    if len(problem.parameters) > FEW and problem.misfit is not None:
        residual = problem.misfit.residual
        name = problem.unused(Symbol("r", (INDEX,))) if problem.hats else residual_name(problem)
        ledger.define(name, residual)
        ledger.short_names[residual] = name
        ledger.close("residuals")
    name_objective(ledger, problem, substitute(problem.loss, ledger.short_names))
    ledger.close("loss")


def name_objective(ledger: Ledger, problem: Problem, term: Term) -> None:
    ledger.know(Relation(problem.name, term))
    ledger.define(problem.objective, term)


def _quadratic(
    ledger: Ledger, problem: Problem, gradient: Mapping[Term, Term], names: list[Relation]
) -> Derivation:
    if ledger.short_names and problem.hats and problem.misfit is not None:
        residual = problem.at_estimates(problem.misfit.residual)
        fitted = ledger.define(residual_name(problem), residual)
        ledger.short_names[fitted.right] = fitted.left
        ledger.close("fitted residual")
    closed = has_closed_form(problem)
    raw = symbolic.stationary_point(problem.loss, problem.parameters) if closed else []
    vanishing, collected = normal_equations(ledger, problem, gradient)
    equations = tuple(collected.values())
    solution = solve(ledger, problem, collected) if closed else Solution()
    solution.names[:0] = names
    if closed:
        _sharpen_conditions(ledger, solution)
        solution.raw = dict(zip(problem.estimates, raw, strict=True))
        _compare_with_sympy(ledger, solution)
    known = {name: solution.formulas if closed else [line] for name, line in vanishing.items()}
    optimum = prove_minimum(ledger, problem, gradient, known)
    found = _finish(ledger, problem, "closed" if closed else "equations", gradient)
    return replace(found, solution=solution, equations=equations, optimum=optimum)


def _sharpen_conditions(ledger: Ledger, solution: Solution) -> None:
    """A divisor that cannot be negative must be positive, and one that is needs no condition."""
    kept = []
    for condition in solution.conditions:
        positive, not_negative = (Relation(condition.left, ZERO, sign) for sign in (">", "≥"))
        if ledger.holds(positive):
            ledger.claim(positive)
        elif ledger.holds(not_negative):
            ledger.claim(not_negative)
            kept.append(positive)
        else:
            kept.append(condition)
    solution.conditions = kept
    ledger.close("condition")


def _compare_with_sympy(ledger: Ledger, solution: Solution) -> None:
    """SymPy solves the whole problem in raw sums, and the kernel must find the answers equal."""
    known: dict[Term, Term] = {}
    for formula in solution.formulas:
        known[formula.left] = substitute(formula.right, known)
        ledger.require(Relation(known[formula.left], solution.raw[formula.left]))


def _nonlinear(ledger: Ledger, problem: Problem, gradient: Mapping[Term, Term]) -> Derivation:
    if len(problem.parameters) == 1:
        problem_with_hats = replace(problem, hats=True)
        if found := turning_point(ledger, problem_with_hats, *gradient.values()):
            done = _finish(ledger, problem_with_hats, "turning", gradient)
            return replace(done, solution=found[0], optimum=found[1])
    gradient = simplified(ledger, problem, gradient)
    partial_solutions(ledger, problem, gradient)
    update_rules(ledger, problem, gradient)
    return _finish(ledger, problem, "iterative", gradient)


def _likelihood(ledger: Ledger, problem: Problem) -> Derivation:
    logarithm = Function("ln", (problem.loss,))
    name_objective(ledger, problem, logarithm)
    term = ledger.rewrite(logarithm, (LOG_OF_PRODUCT, LAWS_OF_LOGARITHMS))
    inner = _least_squares_within(ledger, problem, term)
    if inner is not None:
        return _in_two_stages(ledger, problem, term, inner)
    ledger.close("loss")
    return _nonlinear(ledger, problem, differentiate(ledger, problem, term))


def _in_two_stages(ledger: Ledger, problem: Problem, term: Term, inner: Problem) -> Derivation:
    """Minimise the sum of squares within the objective, then find the one other parameter."""
    term = ledger.rewrite(term, (SPLIT, TAKE_OUT))
    ledger.parts["loss"] += ledger.close("separated")
    problem = replace(problem, hats=True)
    first = derive_steps(inner, brief=ledger.brief)
    ledger.include(first.steps, first.context.definitions)
    residual = first.parts["residual"][0].relation
    least = ledger.define(Symbol("RSS"), over_rows(square(residual.left)))
    rest = tuple(p for p in problem.parameters if p not in inner.parameters)
    profile = substitute(term, {inner.loss: least.left})
    outer = replace(
        problem, parameters=rest, loss=profile, name=structs.replace(problem.name, mark="*")
    )
    ledger.close("least")
    name_objective(ledger, outer, profile)
    ledger.close("profile")
    best, other = outer.objective, problem.objective
    rate, gap = _weight_of(inner.loss, term), minus(other, best)
    if problem.density is not None:
        rate, gap = -rate, minus(best, other)
    ledger.claim(Relation(gap, (rate * factors(minus(inner.objective, least.left))).term))
    ledger.close("bound")
    second = _nonlinear(ledger, outer, differentiate(ledger, outer, profile))
    solution = Solution(
        first.solution.names,
        [
            *first.solution.formulas,
            residual,
            least,
            *second.solution.formulas,
        ],
        [*first.solution.conditions, *second.solution.conditions],
    )
    return replace(second, problem=problem, solution=solution, inner=first)


def _weight_of(part: Term, term: Term) -> Product:
    return next((p / factors(part) for p in summands(term) if p.power_of(part) == 1), factors(ZERO))


def _least_squares_within(ledger: Ledger, problem: Problem, term: Term) -> Problem | None:
    """A sum of squares that holds all parameters but one, and is a cost whatever that one is."""
    separated = TAKE_OUT.propose(SPLIT.propose(term))
    for node in walk(separated):
        inside = tuple(p for p in problem.parameters if mentions(node, {p}))
        if not isinstance(node, Sum) or len(inside) != len(problem.parameters) - 1:
            continue
        name = problem.unused(Symbol("E"), Symbol("Q"))
        candidate, weight = Problem(inside, node, name, hats=True), _weight_of(node, separated)
        rest = minus(separated, (weight * factors(node)).term)
        cost = (weight if problem.density is None else -weight).term
        if (
            candidate.misfit is not None
            and not candidate.misfit.weight.powers
            and has_closed_form(candidate)
            and not mentions(plus((total(multiplied_out(rest)), cost)), inside)
            and ledger.holds(Relation(cost, ZERO, ">"))
        ):
            return candidate
    return None
