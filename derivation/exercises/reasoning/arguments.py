"""A few proved lines taken from a derivation, with what a student needs in order to follow them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from msgspec import structs

from derivation.deriver.algebra import without_groups
from derivation.deriver.steps import Step, Steps, displayed
from derivation.documents import Equations, Wording
from derivation.terms import Call, Function, Mean, Relation, Symbol, Term, symbols, walk
from derivation.worked.notation import varies

# Each names a macro of reasoning/settings.md, which says what the letters stand for.
Setting = Literal["data", "line", "loss", "errors", "matrices"]


def conclusion(steps: Steps) -> Relation:
    """What a chain proves: its two ends."""
    return Relation(steps[0].relation.left, steps[-1].relation.right)


@dataclass(frozen=True)
class Argument:
    """`steps` are a chain, equations that each follow from the last, or the one then the other."""

    setting: Setting
    steps: Steps
    given: tuple[Relation, ...] = ()  # Definitions that the steps need and do not name.
    lemmas: tuple[Relation, ...] = ()  # The same for earlier results.

    @property
    def is_chain(self) -> bool:
        return all(step.kind == "chain" for step in self.steps[1:])

    @cached_property
    def facts(self) -> tuple[Relation, ...]:
        """The earlier results that the steps cite."""
        # The shortcut formulas are cited backwards, so they are given as lemmas instead.
        about = (item for step in self.steps if step.move != "name-sums" for item in step.about)
        cited = (line for line in about if isinstance(line, Relation))
        defined = {_plain(line) for line in self.steps[-1].context.definitions}
        imposed = set(self.conditions)
        facts = (line for line in cited if _plain(line) not in defined and line not in imposed)
        return tuple(dict.fromkeys((*self.lemmas, *facts)))

    @cached_property
    def conditions(self) -> tuple[Relation, ...]:
        """Equations that were imposed before these steps, and so are assumed."""
        first = self.steps[0]
        return tuple(line for line in first.context.equations if line.sign == "=")

    @cached_property
    def definitions(self) -> tuple[Relation, ...]:
        """Those of the names in use, and of the names in those, in the order they were made."""
        if self.given:
            return self.given
        wanted = _names(*(step.relation for step in self.steps), *self.facts)
        found: list[Relation] = []
        for line in reversed(self.steps[-1].context.definitions):
            if _name(line.left) in wanted and not isinstance(line.left, Function):
                found.append(line)
                wanted |= _names(line)
        return tuple(reversed(found))

    @cached_property
    def letters(self) -> set[str]:
        """Those that appear anywhere, so that the wording introduces no others."""
        lines = (*(step.relation for step in self.steps), *self.facts, *self.definitions)
        return {symbol.name for line in lines for symbol in symbols(line.left, line.right)}

    @cached_property
    def means(self) -> list[Term]:
        lines = (*(step.relation for step in self.steps), *self.definitions)
        nodes = walk(*(side for line in lines for side in (line.left, line.right)))
        return sorted({node for node in nodes if isinstance(node, Mean)}, key=repr)


def numbered(steps: Sequence[Step], wording: Wording, first: int = 1) -> Equations:
    """The display, with the number of each line before its explanation."""
    lines = displayed(steps, wording).lines
    return Equations(
        tuple(replace(line, note=(f"({at}) ", line.note)) for at, line in enumerate(lines, first))
    )


def _plain(line: Relation) -> tuple[Term, Term]:
    return without_groups(line.left), without_groups(line.right)


def _name(term: Term) -> Term:
    """What a definition shares with each of its uses: u for u_i and for its mean, S for S(β)."""
    if isinstance(term, Call):
        return term.function
    return (
        structs.replace(term, subscripts=()) if isinstance(term, Symbol) and varies(term) else term
    )


def _names(*lines: Relation) -> set[Term]:
    sides: Iterable[Term] = (side for line in lines for side in (line.left, line.right))
    return set(map(_name, walk(*sides)))
