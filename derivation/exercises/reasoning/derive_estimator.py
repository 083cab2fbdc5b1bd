"""`derive-estimator`: minimise a loss that differs from student to student."""

from fractions import Fraction

from derivation.deriver.algebra import TWO, ZERO, factors
from derivation.deriver.derivation import Derivation
from derivation.deriver.steps import Ledger, Steps
from derivation.deriver.theory.matrix import CRITERIA
from derivation.exercises.exercise import Exercise, Request, Written
from derivation.exercises.reasoning.arguments import Argument
from derivation.exercises.reasoning.losses import derived, one_parameter, two_parameters
from derivation.exercises.reasoning.sources import matrix_parts
from derivation.exercises.reasoning.wording import Words
from derivation.terms import Derivative, Matrix, Relation, latex, look


def make(request: Request) -> Exercise:
    words = Words(request, "derive-estimator")
    hard = request.difficulty == "hard"
    if hard and request.random.chance(Fraction(1, 15)):
        return _in_matrices(request, words)
    pair = hard and request.random.chance(Fraction(1, 10))
    model = (two_parameters if pair else one_parameter)(request)
    found = derived(model)
    loss = found.parts["loss"][0].relation
    return words.exercise(
        (_answer(words, *found.headline),),
        {"loss": model.loss},
        22 if pair else 15,
        model=model,
        found=found,
        loss=loss,
        curvature=() if pair else _curvature(found),
    )


def _answer(words: Words, *formulas: Relation) -> Written:
    """One answer, however many parameters: a quiz needs as many in every variant."""
    names, values = (
        Matrix(tuple((side,) for side in sides))
        for sides in zip(*((line.left, line.right) for line in formulas), strict=True)
    )
    result = Relation(names, values) if formulas[1:] else formulas[0]
    return Written("estimator", words.label("estimator"), result)


def _curvature(found: Derivation) -> Steps:
    """The second derivative, which does not depend on the parameter."""
    (parameter,), (equation,) = found.problem.parameters, found.equations
    coefficient = factors(equation.left) / factors(parameter)
    ledger = Ledger(found.context)
    second = Derivative(found.problem.name, (parameter, parameter), look("d"))
    ledger.claim(Relation(second, (factors(TWO) * coefficient).term))
    ledger.assume(*found.solution.conditions)
    ledger.require(Relation(coefficient.term, ZERO, ">"))
    return tuple(ledger.steps)


def _in_matrices(request: Request, words: Words) -> Exercise:
    name = request.random.choice(CRITERIA).name
    stages = [matrix_parts()[f"{name} {stage}"] for stage in ("loss", "gradient", "equations")]
    loss, formula = stages[0][0].relation, stages[-1][-1].relation
    return words.exercise(
        (_answer(words, formula),),
        {"loss": latex(loss.right)},
        15,
        model=None,
        argument=Argument("matrices", stages[0][1:], given=(loss,)),
        stages=stages,
    )
