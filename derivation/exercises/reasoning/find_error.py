"""`find-error`: a slip is planted in one line, and the rules carry on from it.

The kernel refutes that line and proves every other from the line before, so exactly one is wrong.
"""

from dataclasses import replace

from msgspec import structs

from derivation.deriver.steps import Step, Steps
from derivation.exercises.exercise import Choice, DrawAgain, Exercise, Request, Written
from derivation.exercises.reasoning.slips import slips
from derivation.exercises.reasoning.sources import an_equation, an_estimator, draw
from derivation.exercises.reasoning.wording import Words
from derivation.prover import Proved, Refuted, prove
from derivation.terms import Relation, parse

_FEWEST_LINES = 4


def make(request: Request) -> Exercise:
    source = an_equation if request.difficulty == "easy" else an_estimator
    argument, words = draw(request, source), Words(request, "find-error")
    steps = argument.steps
    if len(steps) < _FEWEST_LINES or not (slip := next(slips(steps[:-1], request.random), None)):
        raise DrawAgain
    at = slip.at
    flawed = carried_forward((*steps[:at], slip.step), steps[at + 1 :])
    numbers = tuple(str(number) for number in range(1, len(steps) + 1))
    feedback = {k: words.label("sound" if k < at else "follows") for k in range(len(steps))}
    del feedback[at]
    right = steps[at].relation
    correction = right if steps[at].kind == "consequence" else right.right
    answers = (
        Choice("line", words.label("line"), numbers, at, feedback),
        Written("correction", words.label("correction"), correction),
    )
    return words.exercise(
        answers,
        {"start": steps[0].latex, "end": flawed[-1].latex, "slip": slip.name},
        3,
        argument=argument,
        flawed=flawed,
        at=at,
        slip=words.describe(slip),
        evidence=_evidence(slip.step),
    )


def carried_forward(begun: Steps, rest: Steps) -> Steps:
    """Make the remaining moves from the last line, which is wrong. They must end wrong too."""
    written = list(begun)
    for step in rest:
        written.append(_next_after(written[-1].relation, step))
    ending, true = written[-1], rest[-1].relation
    if ending.kind == "consequence":
        context = structs.replace(
            ending.context, equations=(ending.relation, *ending.context.equations[1:])
        )
        if isinstance(prove(true, context), Proved):
            raise DrawAgain
    return tuple(written)


def _next_after(before: Relation, step: Step) -> Step:
    if step.kind == "imposed":
        return replace(step, relation=structs.replace(step.relation, left=before.right))
    context = step.context
    if step.kind == "chain":
        term = before.right
        for rule in step.rules:
            term = rule.propose(term)
        line = Relation(before.right, term)
    else:
        line, context = before, structs.replace(context, equations=(before, *context.equations[1:]))
        for rule in step.rules:
            line = rule.propose(line)
    if line == before or line.left == line.right:  # No rule made this line, or none applies now.
        raise DrawAgain
    if not isinstance(verdict := prove(line, context), Proved):
        raise DrawAgain
    return replace(step, relation=line, verdict=verdict, context=context)


def _evidence(step: Step) -> dict[str, object] | None:
    """The kernel's counterexample, if it is a few numbers that a student can put in."""
    assert isinstance(step.verdict, Refuted)
    values = step.verdict.counterexample
    texts = (*values.values(), step.verdict.left, step.verdict.right)
    if not values or any(set(text) - set("0123456789-/(), ") for text in texts):
        return None
    *given, left, right = (text.replace("-", "−") for text in texts)
    return {"values": list(zip(map(parse, values), given, strict=True)), "sides": (left, right)}
