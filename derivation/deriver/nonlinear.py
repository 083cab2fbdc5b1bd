"""What can be derived when the derivatives are not linear in the parameters."""

from collections.abc import Mapping

from msgspec.structs import replace

from derivation.deriver import symbolic
from derivation.deriver.algebra import (
    COUNT,
    ONE,
    ZERO,
    Product,
    factors,
    mentions,
    minus,
    positive_first,
    summands,
    times,
    total,
)
from derivation.deriver.centring import Centring
from derivation.deriver.minimum import Optimum
from derivation.deriver.problem import Problem
from derivation.deriver.rules import on_both_sides
from derivation.deriver.rules.equations import (
    collect,
    common_factor,
    denominator,
    divide_by,
    isolate,
    linear_form,
    multiply_by,
    scaled,
)
from derivation.deriver.rules.sums import MULTIPLY_OUT, SPLIT, TAKE_OUT, simplify_with, split_up
from derivation.deriver.solving import Solution
from derivation.deriver.stationary import (
    derivative_of,
    set_to_zero,
    split_both_sides,
)
from derivation.deriver.steps import Ledger
from derivation.terms import Add, Relation, Sum, Symbol, Term, substitute, symbols, walk

_EXPANSION = tuple(map(on_both_sides, (MULTIPLY_OUT, SPLIT, TAKE_OUT)))


def turning_point(
    ledger: Ledger, problem: Problem, derivative: Term
) -> tuple[Solution, Optimum] | None:
    """Solve for one parameter, if the equation is linear once its fractions are cleared.

    The derivative is then a factor times the distance from the solution. Where that factor keeps
    its sign, the function is monotonic on either side, so the turning point is the global optimum.
    Writes the parts `equation 0`, `solved 0`, `sign` and `factor`.
    """
    (parameter,), (estimate,) = problem.parameters, problem.estimates
    separated = split_up(derivative)
    divisor = denominator(separated, parameter)
    form = linear_form(Relation(scaled(separated, divisor), ZERO), [parameter])
    if form is None or not form[parameter] or not form[ONE]:
        return None

    line = ledger.rearrange(set_to_zero(ledger, problem, parameter, derivative), _EXPANSION)
    rules = (multiply_by(denominator(line.left, estimate)), collect([estimate]), isolate(estimate))
    formula = ledger.rearrange(line, rules)
    means = simplify_with("as-mean", Centring(problem.columns).sums_as_means)
    if sum(len(p.powers) for p in summands(means.propose(formula.right))) == 1:
        formula = Relation(estimate, ledger.rewrite(formula.right, [means]))
    ledger.close("equation 0")
    slope = factors(total(positive_first(form[parameter])))
    optimum = _classify(ledger, problem, formula, slope, divisor)
    within = [
        without_count(replace(limit, left=substitute(limit.left, {parameter: formula.right})))
        for limit in problem.domain
        if mentions(limit.left, {parameter})
    ]
    conditions = [*optimum.assumed, *(limit for limit in within if not ledger.holds(limit))]
    return Solution(formulas=[formula], conditions=conditions), optimum


def _classify(
    ledger: Ledger, problem: Problem, formula: Relation, slope: Product, divisor: Product
) -> Optimum:
    """The derivative is slope / divisor times the distance from the solution."""
    (parameter,), (estimate,) = problem.parameters, problem.estimates
    size = without_count(Relation(Product(powers=slope.powers).term, ZERO, ">"))
    assumed = () if ledger.holds(size) else (size,)
    factor, distance, kind = slope / divisor, minus(parameter, estimate), "minimum"
    if factor.coefficient < 0:
        factor, distance, kind = -factor, minus(estimate, parameter), "maximum"
    line = Relation(derivative_of(problem, parameter), times(factor.term, distance))
    ledger.claim(line, given=[formula])
    ledger.close("sign")
    # Across a pole, the sign of the derivative says nothing about which side is lower.
    signs = [Relation(term, ZERO, ">") for term in (factor.term, *dict(divisor.powers))]
    if not all(ledger.holds(sign, given=assumed) for sign in signs):
        nonzero = tuple(replace(limit, sign="≠") for limit in assumed)
        return Optimum("conditional", (), (slope / divisor).term, assumed=nonzero)
    ledger.assume(*assumed)
    ledger.claim(signs[0])
    ledger.close("factor")
    return Optimum(kind, (), factor.term, assumed=assumed)


def without_count(limit: Relation) -> Relation:
    """RSS > 0 for RSS / n > 0."""
    rest = factors(limit.left).split(lambda base: base == COUNT)[1]
    return replace(limit, left=rest.term) if limit.right == ZERO else limit


def partial_solutions(ledger: Ledger, problem: Problem, gradient: Mapping[Term, Term]) -> None:
    """Write `equation K` for each parameter, solved for it where the equation is linear in it."""
    for position, (parameter, derivative) in enumerate(gradient.items()):
        line = ledger.impose(Relation(problem.at_estimates(derivative), ZERO))
        divide = divide_by(common_factor(line.left, problem.estimates))
        if ledger.holds(divide.propose(line), given=[line]):
            line = ledger.rearrange(line, [divide])
        separated = split_both_sides(line)
        form = linear_form(separated, [parameter])
        if form is not None and form[parameter] and form[ONE]:
            solved = isolate(parameter).propose(collect([parameter]).propose(separated))
            if ledger.holds(solved, given=[line]):
                with ledger.briefly():
                    ledger.rearrange(line, (*_EXPANSION, collect([parameter]), isolate(parameter)))
        ledger.close(f"equation {position}")


def simplified(ledger: Ledger, problem: Problem, gradient: Mapping[Term, Term]) -> dict[Term, Term]:
    """Write `simplified`: each derivative again, where SymPy finds a shorter summand."""
    shorter = {}
    for parameter, derivative in gradient.items():
        bodies = {node.body for node in walk(derivative) if isinstance(node, Sum)}
        found: dict[Term, Term] = {b: symbolic.simplest(b) for b in bodies if isinstance(b, Add)}
        proposal = TAKE_OUT.propose(substitute(derivative, found))
        line = Relation(derivative_of(problem, parameter), proposal)
        if proposal != derivative and ledger.holds(line):
            derivative = ledger.claim(line).right
        shorter[parameter] = derivative
    ledger.close("simplified")
    return shorter


def step_size(problem: Problem) -> Symbol:
    return problem.unused(Symbol("\\alpha"), Symbol("\\eta"), Symbol("\\gamma"))


def updated(parameter: Term) -> Symbol:
    return replace(symbols(parameter)[0], mark="new")


def update_rules(ledger: Ledger, problem: Problem, gradient: Mapping[Term, Term]) -> None:
    """Write the part `updates`: one step of gradient descent."""
    size = step_size(problem)
    for parameter, derivative in gradient.items():
        step = minus(parameter, times(size, derivative_of(problem, parameter)))
        ledger.define(updated(parameter), step)
        downhill = total([factors(parameter), -(factors(size) * factors(derivative))])
        ledger.claim(Relation(step, downhill), kind="chain")
    ledger.close("updates")
