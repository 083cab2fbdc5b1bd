"""Every question to the prover goes through here, and is paid for from the budget of its step."""

from collections.abc import Iterator
from contextlib import contextmanager

from derivation.prover import Context, Proved, Undecided, Unsupported, Verdict, judge, prove
from derivation.prover.posing import problems
from derivation.prover.proving import NOT_FOUND
from derivation.terms import Matrix, Relation, walk

STEP_BUDGET = 3_000  # In nodes of the formulas that are handed to the prover.
PATIENCE = 8_000  # For each search for a counterexample. Most slips show on the first.
EXHAUSTED = "deciding it takes more than the work allowed for one step"
_OVERHEAD = 20  # The cost of the smallest question. Matrices and equations each double it.


class Budget:
    """Renewed for each stage of a step: proving, repairing, explaining.

    The first question of a stage is always asked, however long its formulas are.
    """

    def __init__(self) -> None:
        self._left = STEP_BUDGET
        self.legible: set[Relation] = set()  # The kernel has read these, and found no proof.
        self._failed: dict[object, Context] = {}  # Views overlap, and so do their questions.

    def renew(self, share: float = 1) -> None:
        self._left = int(STEP_BUDGET * share)

    @property
    def is_spent(self) -> bool:
        return self._left <= 0

    @contextmanager
    def aside(self) -> Iterator[None]:
        """A fresh budget for a few questions, after which the old one goes on."""
        left = self._left
        self.renew()
        yield
        self._left = left

    def pay(self, work: int) -> None:
        self._left -= work

    def prove(self, claim: Relation, context: Context, likely: bool = False) -> Proved | None:
        if self.is_spent:
            return None
        self.pay(_cost(claim, context))
        question = claim, context.definitions, context.equations
        if self._failed.get(question) == context:
            return None
        if isinstance(verdict := prove(claim, context, likely=likely), Proved):
            return verdict
        self._failed[question] = context
        if verdict.message == NOT_FOUND:
            self.legible.add(claim)
        return None

    def judge(self, claim: Relation, context: Context) -> Verdict:
        """A counterexample may overdraw the budget: it ends the search that spent it."""
        if self._left < -STEP_BUDGET:
            return Undecided(claim, EXHAUSTED)
        self.pay(2 * _cost(claim, context))
        return judge(claim, context)


def is_legible(claim: Relation, context: Context) -> bool:
    """Whether the kernel can give both sides a meaning."""
    try:
        next(problems(claim, context))
    except (Unsupported, RecursionError):
        return False
    return True


def _cost(claim: Relation, context: Context) -> int:
    relations = (claim, *context.definitions, *context.equations)
    nodes = walk(*(side for relation in relations for side in (relation.left, relation.right)))
    hardships = (context.matrices, bool(context.equations), Matrix in map(type, nodes))
    return (_OVERHEAD + len(nodes)) << sum(hardships)
