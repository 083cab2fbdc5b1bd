"""Differentiate a loss, and turn "every derivative is zero" into the normal equations."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from derivation.deriver.algebra import ZERO
from derivation.deriver.problem import FEW, Problem
from derivation.deriver.rules import Rule, on_both_sides
from derivation.deriver.rules.calculus import differentiation
from derivation.deriver.rules.equations import collect, common_factor, divide_by, divided
from derivation.deriver.rules.sums import MULTIPLY_OUT, SPLIT, TAKE_OUT, split_up
from derivation.deriver.steps import Ledger
from derivation.terms import Derivative, Relation, Term, look, substitute

SHOWN_IN_FULL = 2  # Calculations that show a pattern. Any more like them are done briefly.


def working_order(problem: Problem) -> list[Term]:
    """The intercept first, since its equation is the simplest."""
    return sorted(problem.parameters, key=lambda parameter: parameter != problem.intercept)


def differentiate(
    ledger: Ledger, problem: Problem, loss: Term, further: Sequence[Rule[Term]] = ()
) -> dict[Term, Term]:
    """Write the part `derivative K` for the Kth parameter. Return the derivatives."""
    gradient = {}
    for position, parameter in enumerate(working_order(problem)):
        derivative = derivative_of(problem, parameter)
        written_out: Rule[Term] = Rule(
            "write-out",
            lambda term: substitute(term, {problem.name: loss}),
            (problem.name,),
            minor=True,
        )
        with ledger.briefly(position >= SHOWN_IN_FULL):
            rules = (written_out, *differentiation(parameter), *further)
            gradient[parameter] = ledger.rewrite(derivative, rules, continues=False)
        ledger.close(f"derivative {position}")
    return gradient


def derivative_of(problem: Problem, parameter: Term) -> Derivative:
    return Derivative(
        problem.name, (parameter,), look("partial" if problem.parameters[1:] else "d")
    )


def set_to_zero(ledger: Ledger, problem: Problem, parameter: Term, derivative: Term) -> Relation:
    line = ledger.impose(Relation(problem.at_estimates(derivative), ZERO), "set-to-zero", parameter)
    return ledger.rearrange(line, [divide_by(common_factor(line.left, problem.estimates))])


def without_common_factor(problem: Problem, derivative: Term) -> Term:
    """What must vanish at the estimates for the derivative to."""
    return problem.at_estimates(divided(derivative, common_factor(derivative, problem.parameters)))


def split_both_sides(line: Relation) -> Relation:
    return Relation(split_up(line.left), split_up(line.right))


def normal_equations(
    ledger: Ledger, problem: Problem, gradient: Mapping[Term, Term]
) -> tuple[dict[Term, Relation], dict[Term, Relation]]:
    """Write the part `equation K` for the Kth parameter.

    Return each parameter's equation as a sum that is zero, and with the unknowns collected.
    """
    vanishing, collected = {}, {}
    expansion = [on_both_sides(rule) for rule in (MULTIPLY_OUT, SPLIT, TAKE_OUT)]
    gather = collect(problem.estimates)
    at_once = replace(gather, propose=lambda line: gather.propose(split_both_sides(line)))
    for position, (parameter, derivative) in enumerate(gradient.items()):
        if position < SHOWN_IN_FULL:
            line = set_to_zero(ledger, problem, parameter, derivative)
            with ledger.briefly(position > 0 and len(gradient) > FEW):
                collected[parameter] = ledger.rearrange(line, [*expansion, gather])
        else:
            line = ledger.impose(Relation(without_common_factor(problem, derivative), ZERO))
            collected[parameter] = ledger.rearrange(line, [at_once])
        vanishing[parameter] = line
        ledger.close(f"equation {position}")
    return vanishing, collected
