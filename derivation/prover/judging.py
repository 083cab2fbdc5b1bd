"""Judge a claim: compute it, prove it, or find data that break it."""

from contextlib import suppress
from fractions import Fraction
from itertools import chain, islice

from flint import ctx
from msgspec.structs import replace

from derivation.kernel import evidence
from derivation.kernel.context import Context, Misshapen, Undefined, Unsupported
from derivation.kernel.evidence import NeedsValue
from derivation.kernel.problem import Problem, fails
from derivation.kernel.sample import PRECISION, Sample, flatten
from derivation.kernel.scope import reach
from derivation.kernel.verdicts import Computed, Proved, Refuted, Tested, Undecided, Verdict
from derivation.prover import shapes
from derivation.prover.posing import EMPTY, problems
from derivation.prover.proving import NOT_FOUND, Unproved, contradictory, find_proof
from derivation.prover.randomness import (
    Assumption,
    assuming,
    beyond_covariances,
    usual_assumptions,
)
from derivation.prover.samples import (
    ATTEMPTS,
    WORK_FOR_AN_EXAMPLE,
    first_sample,
    plain_samples,
    samples,
)
from derivation.terms import nodes as t
from derivation.terms import walk
from derivation.terms.nodes import Relation, Term
from derivation.terms.tree import map_children

_ENOUGH_SAMPLES = 8
_EVERY_POOL = 9
_SHAPE_READINGS = 4
_TURNS = t.Symbol("t"), t.Symbol("T")
_TOO_DEEP = "it is nested too deeply"


def prove(
    claim: Relation, context: Context = EMPTY, *, squares: Term | None = None, likely: bool = False
) -> Proved | Undecided:
    """Look for a proof, and not for a counterexample. A `likely` claim is not tried out first."""
    with ctx.workprec(PRECISION):
        try:
            problem = next(problems(claim, context, squares))
            return find_proof(problem, None if likely else _unless_false(problem))
        except (Unsupported, RecursionError) as error:
            return _undecided(claim, error)


def _unless_false(problem: Problem) -> Sample | None:
    """One cheap sample spares most hopeless searches, and is the example of the others."""
    if problem.reader.narrowed or problem.scope.data or "opaque" in problem.operations:
        return None
    sample = first_sample(problem)
    try:
        if not problem.admits(sample):
            return None
        # The claim may reach further indices, at which the premises must hold too.
        is_false = fails(problem.gap_at(sample), problem.sign) and problem.admits(sample)
    except Unsupported:
        return None
    if is_false:
        raise Unsupported(NOT_FOUND)
    sample.work = WORK_FOR_AN_EXAMPLE
    return sample


def judge(claim: Relation, context: Context = EMPTY, *, squares: Term | None = None) -> Verdict:
    """Decide a claim if possible. `squares` is a sum of squares that closes an inequality."""
    with ctx.workprec(PRECISION):
        try:
            return _judge(claim, context, squares)
        except Misshapen as error:
            terms = [claim.left, claim.right]
            # Shapes that were only guessed prove nothing by failing to fit.
            declared = [s for s in reach(terms, context)[0].symbols if s in context.shapes]
            known = any(set(context.shapes[symbol]) - {"?", "1"} for symbol in declared)
            explicit = any(character.isdigit() and character != "1" for character in str(error))
            return (
                evidence.misshapen(claim, error) if known or explicit else _undecided(claim, error)
            )
        except (Unsupported, RecursionError) as error:
            return _undecided(claim, error)


def _undecided(claim: Relation, error: Exception) -> Undecided:
    return Undecided(claim, _TOO_DEEP if isinstance(error, RecursionError) else str(error))


def _judge(claim: Relation, context: Context, squares: Term | None) -> Verdict:
    readings = problems(claim, context, squares)
    problem = next(readings)
    verdict = _decide(problem)
    terms = [claim.left, claim.right]
    if isinstance(verdict, Proved) and not problem.scope.context.shapes:
        if not verdict.premises and shapes.may_not_commute(terms):
            as_matrices = judge(
                claim, replace(context, matrices=True, shapes=shapes.exchanged(terms))
            )
            if isinstance(as_matrices, Refuted):
                reason = "it holds for numbers, but not if the capitals are matrices"
                return Undecided(claim, reason, (), "the capitals commute", as_matrices)
            if any(type(node) is t.Pow and node.exponent in _TURNS for node in walk(*terms)):
                return Undecided(claim, "it holds for powers of numbers, but not for transposes")
        return verdict
    if not isinstance(verdict, Refuted):
        return verdict
    for other in islice(readings, _SHAPE_READINGS):
        if _matrices(other) == _matrices(problem) and not isinstance(
            second := _decide(other), Refuted
        ):
            return (
                Undecided(claim, "it depends on which letters are vectors", (), None, verdict)
                if not isinstance(second, Proved)
                else second
            )
    if "log" in problem.scope.survey.features and not verdict.counterexample:
        for base in (10, 2):
            left, right = (_to_base(term, base) for term in terms)
            with suppress(Unsupported):
                rebased = _decide(next(problems(Relation(left, right, claim.sign), context)))
                if isinstance(rebased, Computed | Proved):
                    return rebased
    return _unless_assumed(verdict, problem)


def _matrices(problem: Problem) -> set[t.Symbol]:
    """The letters that are not numbers. Taking one for a number could prove a false step."""
    return {
        symbol for symbol, dims in problem.scope.context.shapes.items() if dims == shapes.MATRIX
    }


def _to_base(term: Term, base: int) -> Term:
    term = map_children(term, lambda child: _to_base(child, base))
    if isinstance(term, t.Function) and term.name == "log" and len(term.arguments) == 1:
        return t.Function("log", (*term.arguments, t.Number(Fraction(base))))
    return term


def _unless_assumed(refuted: Refuted, problem: Problem) -> Refuted | Undecided:
    """A step that a usual assumption would make true is not wrong."""
    claim, context = problem.claim, problem.scope.context
    usual = list(usual_assumptions(claim, context))

    def holds(assumptions: list[Assumption]) -> bool:
        try:
            verdict = _decide(Problem(claim, assuming(context, assumptions)))
        except Unsupported:
            return False
        return isinstance(verdict, Proved | Tested)

    sure = [assumption for assumption in usual if not assumption.random and not assumption.constant]
    for needed in dict.fromkeys(map(tuple, (sure, usual))):
        if needed and holds(list(needed)):
            for assumption in needed:
                fewer = [other for other in needed if other is not assumption]
                if fewer and holds(fewer):
                    needed = tuple(fewer)
            needs = " and ".join(assumption.text for assumption in needed)
            return Undecided(claim, f"it holds if {needs}, which is not stated", (), needs, refuted)
    return refuted


def _decide(problem: Problem) -> Verdict:
    if not problem.scope.variables or problem.scope.data:
        with suppress(NeedsValue):
            return evidence.compute(problem)
    # Most slips show on the first sample, which costs less than a normal form.
    first = _first_look(problem)
    if isinstance(first, Refuted):
        return first
    try:
        if first is None and problem.premises and contradictory(problem):
            return Undecided(problem.claim, "its premises contradict each other")
        proof = find_proof(problem, first)
        return (problem.reader.narrowed and _beyond_conditions(problem)) or proof
    except Unsupported as error:
        failure = error.with_traceback(None)
    if problem.claim.sign == "≈":
        return Undecided(problem.claim, "an approximation between formulas has no digits to check")
    if "opaque" in problem.operations:
        return Undecided(problem.claim, "it uses a function or a derivative that is not defined")
    has_law = problem.premises or problem.scope.uncorrelated - problem.scope.independent
    if has_law and "expect" in problem.operations and beyond_covariances(problem.gap):
        return Undecided(problem.claim, "it depends on more than means and covariances")
    return _search(problem, failure)


def _first_look(problem: Problem) -> Refuted | Sample | None:
    """A refutation, or else a sample that can serve as a proof's example."""
    if "expect" not in problem.operations:
        with suppress(Unsupported):
            for sample in samples(problem, 1):
                return evidence.refute(problem, sample) or (
                    sample if problem.admits(sample) else None
                )
    return None


def _beyond_conditions(problem: Problem) -> Refuted | None:
    """xⁿ ≥ 0 is proved for x > 0, but it is defined, and false, for x = -1."""
    with suppress(Unsupported):
        for sample in chain(samples(problem, _EVERY_POOL), plain_samples(problem)):
            with suppress(Undefined):
                if refuted := evidence.refute(problem, sample):
                    return refuted
    return None


def _search(problem: Problem, failure: Unsupported) -> Verdict:
    claim, agreed = problem.claim, 0
    obstacle: Unsupported | None = None
    try:
        for sample in samples(problem, ATTEMPTS):
            try:
                if fails(gap := sample.evaluate(problem.gap), problem.sign):
                    if refuted := evidence.refute(problem, sample):
                        return refuted
                    if not problem.reader.faithful:
                        return Undecided(
                            claim, "how its symbols are linked is not fully understood"
                        )
                elif problem.sign == "=" and problem.admits(sample):
                    agreed += all(abs(entry) < 1e-30 for entry in flatten(gap) if entry != 0)
            except Undefined as error:
                obstacle = error.with_traceback(None)
    except Unsupported as error:
        obstacle = error.with_traceback(None)
    settled = isinstance(failure, Unproved) and failure.conclusive
    if agreed >= _ENOUGH_SAMPLES and not settled:
        return Tested(claim, f"no proof was found, but it held on {agreed} samples", ())
    if isinstance(failure, Unproved) and obstacle and not agreed:
        return Undecided(claim, f"no sample could be evaluated: {obstacle}")
    return Undecided(claim, str(failure))
