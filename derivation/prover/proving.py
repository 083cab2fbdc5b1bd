"""Try each way to bring a problem to normal form, until the kernel accepts a certificate."""

from collections.abc import Iterator
from functools import partial
from itertools import islice, product

from derivation.kernel.context import Unsupported
from derivation.kernel.polynomials import atoms_of
from derivation.kernel.problem import Problem
from derivation.kernel.proofs import Goal
from derivation.kernel.sample import Sample
from derivation.kernel.verdicts import Proved
from derivation.prover.certificates import combination, sum_of_squares
from derivation.prover.samples import examples

NOT_FOUND = "neither a proof nor a counterexample was found"
_TURNS = 4


class Unproved(Unsupported):
    """The normal forms differ. If they are `conclusive`, agreement on samples is an accident."""

    def __init__(self, goal: Goal, divides: bool = False) -> None:
        super().__init__(
            "it follows only after dividing by something that may be zero" if divides else NOT_FOUND
        )
        plain = all(
            atom.kind in ("var", "index")
            or (atom.kind == "sum" and atom.height == 1)
            or (atom.kind in ("divisor", "abs") and atom.free <= goal.problem.scope.integers)
            for atom in goal.algebra.atoms
        )
        self.conclusive = divides or (plain and not goal.equations)


def find_proof(problem: Problem, known: Sample | None = None) -> Proved:
    """Raises Unsupported if there is none. `known` is a sample that meets the premises."""
    failures: list[Unsupported] = []
    for by_entries, turns in _strategies(problem):
        try:
            return _certify(Goal(problem, by_entries, turns), known)
        except Unsupported as error:
            failures.append(error.with_traceback(None))  # Else it keeps the whole Goal.
    raise failures.pop(0)


def _strategies(problem: Problem) -> Iterator[tuple[bool, tuple[int, ...]]]:
    operations = problem.operations
    if "grid" not in operations:
        matrices = sum(premise.gap.shape is not None for premise in problem.premises)
        for turns in islice(sorted(product(range(3), repeat=min(matrices, 4)), key=sum), _TURNS):
            yield False, turns
    has_matrices = problem.gap.shape or operations & {"chain", "trace", "transpose"}
    has_entries = operations & {"sum", "ones"} or any(
        "" in n.slots for n in problem.scope.variables
    )
    if operations & {"grid", "entry"} or (has_matrices and has_entries):
        yield True, ()


def _certify(goal: Goal, known: Sample | None) -> Proved:
    problem, combinations = goal.problem, []
    for gap in goal.gaps if problem.sign in ("=", "≈") or problem.squares else ():
        found = combination(goal, gap)
        if found is None or goal.may_vanish(found.multiplier):
            raise Unproved(goal, divides=found is not None)
        combinations.append(found)
    squares = partial(sum_of_squares, goal.algebra)
    return goal.certify(combinations, partial(examples, problem, known=known), squares)


def contradictory(problem: Problem) -> bool:
    """Whether the equations make something zero that is positive, such as 1 or n."""
    if problem.operations & {"expect", "chain", "grid"} or problem.gap.shape:
        return False
    goal = Goal(problem)
    atoms = atoms_of(*(equation for _, equation in goal.equations))
    positive = tuple((atom, 3) for atom in sorted(atoms) if goal.algebra.is_positive(atom))
    found = combination(goal, {positive: 1})
    return found is not None and not goal.may_vanish(found.multiplier)
