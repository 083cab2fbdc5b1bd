"""Lines of mathematics, and the ledger that has the kernel judge each one as it is written."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from msgspec import structs

from derivation.deriver.algebra import COUNT
from derivation.deriver.rules import Rule
from derivation.errors import MathError
from derivation.prover import Context, Verdict, judge, prove
from derivation.terms import Relation, Term, latex, substitute

if TYPE_CHECKING:
    from derivation.documents import Equations, Prose, Wording

Kind = Literal["definition", "imposed", "claim", "chain", "consequence"]
_T = TypeVar("_T", Term, Relation)


@dataclass(frozen=True)
class Step:
    """One line, the named move that led to it, and the verdict that it got in `context`.

    A `claim` stands alone or opens a chain. A `chain` step's left side is the right side of the
    step before. A `consequence` rearranges an earlier equation, the first in `context.equations`.
    A `definition` or an `imposed` equation is not judged, so its verdict is None.
    """

    relation: Relation
    move: str
    kind: Kind
    verdict: Verdict | None
    context: Context
    about: tuple[Term | Relation, ...] = ()  # What the explanation refers to.
    rules: tuple[Rule[Any], ...] = field(default=(), compare=False, repr=False)  # That proposed it.

    @property
    def status(self) -> str:
        return "assumed" if self.verdict is None else self.verdict.status

    @property
    def latex(self) -> str:
        return latex(self.relation)

    def explanation(self, wording: Wording) -> Prose:
        """A few words on the move, such as "divide by $-2$". Empty where none are needed."""
        if not self.move:
            return ""
        return wording.phrase("derive/moves.md", self.move.replace("-", "_"), *self.about)

    def _repr_latex_(self) -> str:
        return f"$\\displaystyle {self.latex}$"


Steps = tuple[Step, ...]


class Parts(dict[str, Steps]):
    """Steps by the name of their part. A part that a derivation does not need is empty."""

    def __missing__(self, name: str) -> Steps:
        return ()


def displayed(steps: Iterable[Step], wording: Wording, *, notes: bool = True) -> Equations:
    """The steps as one aligned display, each with its explanation beside it."""
    from derivation.documents import Equations, Line

    lines = (
        Line(step.relation, step.explanation(wording) if notes else "", step.kind == "chain")
        for step in steps
    )
    return Equations(tuple(lines))


class Ledger:
    """Collects steps into named parts. A claim that is not proved raises MathError."""

    def __init__(self, context: Context | None = None, *, brief: bool = False) -> None:
        self.context = context or Context(count=COUNT)
        self.brief = brief
        self.steps: list[Step] = []
        self.parts = Parts()
        self.short_names: dict[Term, Term] = {}  # Long terms that are written by a defined name.
        self._open = 0

    def close(self, name: str) -> Steps:
        """Give a name to the steps written since the last part was closed."""
        part, self._open = tuple(self.steps[self._open :]), len(self.steps)
        self.parts[name] = part
        return part

    def include(self, steps: Steps, definitions: Sequence[Relation]) -> None:
        """Take in the steps of another derivation, as no part of this one."""
        self.steps += steps
        self._open = len(self.steps)
        self.know(*definitions)

    def assume(self, *relations: Relation) -> None:
        """Put conditions in force, such as x > 0, without writing a line."""
        self.context = structs.replace(
            self.context, equations=(*self.context.equations, *relations)
        )

    def know(self, *definitions: Relation) -> None:
        """Put definitions in force without writing a line."""
        self.context = structs.replace(
            self.context, definitions=(*self.context.definitions, *definitions)
        )

    def define(self, name: Term, term: Term, move: str = "") -> Relation:
        written = self._write(Relation(name, term), move, "definition", self.context)
        self.know(written)
        return written

    def abbreviate(self, definition: Relation) -> Relation:
        """Write a definition that no proof may use, so that they hold whatever it stands for."""
        return self._write(definition, "", "definition", self.context)

    def impose(self, relation: Relation, move: str = "", *about: Term) -> Relation:
        return self._write(relation, move, "imposed", self.context, about)

    def claim(
        self,
        relation: Relation,
        move: str = "",
        *about: Term | Relation,
        given: Sequence[Relation] = (),
        kind: Kind = "claim",
        squares: Term | None = None,
    ) -> Relation:
        return self._write(relation, move, kind, self._given(given), about, squares)

    def holds(
        self, relation: Relation, given: Sequence[Relation] = (), squares: Term | None = None
    ) -> bool:
        """Whether the kernel proves a claim. Nothing is written."""
        return prove(relation, self._given(given), squares=squares).status == "proved"

    def require(self, relation: Relation) -> None:
        """Have the kernel prove something that the text relies on without showing it."""
        _proof(relation, self.context, "unwritten")

    @contextmanager
    def briefly(self, wanted: bool = True) -> Iterator[None]:
        """For a calculation that only repeats the pattern of an earlier one."""
        brief = self.brief
        self.brief = brief or wanted
        yield
        self.brief = brief

    @contextmanager
    def ignoring(self, name: Term | None) -> Iterator[None]:
        """For steps that hold whatever a name stands for, and are quicker to prove that way."""
        hidden = [line for line in self.context.definitions if line.left == name]
        kept = tuple(line for line in self.context.definitions if line.left != name)
        self.context = structs.replace(self.context, definitions=kept)
        yield
        self.know(*hidden)

    def rewrite(self, term: Term, rules: Iterable[Rule[Term]], *, continues: bool = True) -> Term:
        """Write a chain term = ... = ..., a link for each rule that applies. Return its end."""
        for proposed, applied in self._moves(term, rules):
            self._apply(Relation(term, proposed), applied, "chain" if continues else "claim")
            term, continues = proposed, True
        return term

    def rearrange(self, line: Relation, rules: Iterable[Rule[Relation]]) -> Relation:
        """Write an equation for each rule that applies, each following from the one before."""
        for proposed, applied in self._moves(line, rules):
            self._apply(proposed, applied, "consequence", line)
            line = proposed
        return line

    def _moves(self, current: _T, rules: Iterable[Rule[_T]]) -> Iterator[tuple[_T, list[Rule[_T]]]]:
        """Each result to be shown, with its rules. In brief, a minor rule joins the next."""
        pending: list[Rule[_T]] = []
        for rule in rules:
            if (proposed := rule.propose(current)) != current:
                current = proposed
                pending.append(rule)
                if not (self.brief and rule.minor):
                    yield current, pending
                    pending = []
        if pending:
            yield current, pending

    def _apply(
        self,
        relation: Relation,
        rules: Sequence[Rule[Term]] | Sequence[Rule[Relation]],
        kind: Kind,
        *earlier: Relation,
    ) -> None:
        given = [*earlier, *(premise for rule in rules for premise in rule.given)]
        last = rules[-1]
        move = last.joined if len(rules) > 1 and last.joined else last.name
        self.claim(relation, move, *last.about, given=given, kind=kind)
        self.steps[-1] = replace(self.steps[-1], rules=tuple(rules))

    def _given(self, premises: Sequence[Relation]) -> Context:
        if not premises:
            return self.context
        shown = (_respelled(premise, self.short_names) for premise in premises)
        return structs.replace(self.context, equations=(*shown, *self.context.equations))

    def _write(
        self,
        relation: Relation,
        move: str,
        kind: Kind,
        context: Context,
        about: tuple[Term | Relation, ...] = (),
        squares: Term | None = None,
    ) -> Relation:
        shown = relation if kind == "definition" else _respelled(relation, self.short_names)
        verdict = None
        if kind not in ("definition", "imposed"):
            verdict = _proof(shown, context, move or kind, squares)
        self.steps.append(Step(shown, move, kind, verdict, context, about))
        return relation


def _proof(claim: Relation, context: Context, move: str, squares: Term | None = None) -> Verdict:
    verdict = judge(claim, context, squares=squares)
    if verdict.status != "proved":
        raise MathError(
            f"a step ({move}) was not proved, so nothing is written\n"
            f"  {latex(claim)}\n  {verdict.status}: {verdict.message}"
        )
    return verdict


def _respelled(relation: Relation, names: Mapping[Term, Term]) -> Relation:
    if not names:
        return relation
    return Relation(
        substitute(relation.left, names), substitute(relation.right, names), relation.sign
    )
