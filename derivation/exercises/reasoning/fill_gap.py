"""`fill-gap`: one line of an argument is left out. A quiz offers it among lines that are wrong."""

from dataclasses import replace
from itertools import islice

from msgspec import structs

from derivation.deriver.steps import Step
from derivation.exercises.exercise import Choice, DrawAgain, Exercise, Request
from derivation.exercises.reasoning.slips import slips
from derivation.exercises.reasoning.sources import a_derivative, an_equation, draw
from derivation.exercises.reasoning.wording import Words
from derivation.terms import Relation, Term

_FEWEST_DISTRACTORS, _MOST_DISTRACTORS = 2, 3


def make(request: Request) -> Exercise:
    argument, random = draw(request, a_derivative, an_equation), request.random
    steps, words = argument.steps, Words(request, "fill-gap")
    if len(steps) < 3:
        raise DrawAgain
    at = random.integer(1, len(steps) - 2)
    if not steps[at].move:
        raise DrawAgain
    wrong = list(islice(slips(steps[at : at + 1], random), _MOST_DISTRACTORS))
    if len(wrong) < _FEWEST_DISTRACTORS:
        raise DrawAgain
    correct = random.integer(0, len(wrong))
    options = [_written(slip.step) for slip in wrong]
    options.insert(correct, _written(steps[at]))
    feedback = {k + (k >= correct): words.describe(slip) for k, slip in enumerate(wrong)}
    answer = Choice("line", words.label("line"), tuple(options), correct, feedback)

    after = list(steps[at + 1 :])
    if argument.is_chain:  # Its next link would begin with the missing line.
        resumed = structs.replace(after[0].relation, left=steps[0].relation.left)
        after[0] = replace(after[0], relation=resumed, kind="claim")
    data = {"start": steps[0].latex, "missing": str(at + 1)}
    return words.exercise((answer,), data, 2, argument=argument, at=at, after=after)


def _written(step: Step) -> Term | Relation:
    return step.relation.right if step.kind == "chain" else step.relation
