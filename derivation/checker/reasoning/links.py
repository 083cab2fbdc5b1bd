"""One equals sign of a chain, with what its place in the text says about it."""

from collections.abc import Sequence
from itertools import islice, product
from typing import Literal, TypeAlias

from msgspec import Struct

from derivation.checker.reasoning.facts import Fact
from derivation.checker.reasoning.forms import (
    is_derivative,
    is_moment,
    is_name,
    is_plain_name,
    variables,
)
from derivation.checker.reasoning.inquiry import Inquiry
from derivation.checker.reasoning.knowledge import Knowledge
from derivation.checker.reasoning.script import Chain, Sign
from derivation.checker.reasoning.views import Aim
from derivation.lazy import lazy
from derivation.terms import Call, Pow, Relation, Symbol, Term

MAX_READINGS = 4

Role: TypeAlias = Literal[
    "calculation",  # It continues a chain, or works out a derivative or a moment.
    "equation",  # It opens a chain with two expressions.
    "naming",  # It gives a value to a name.
]


class Link(Struct, frozen=True, dict=True):
    """Sign `number` joins side `at`, the last one that could be read, to side `number + 1`."""

    chain: Chain
    sides: Sequence[tuple[Term, ...]]  # The readings of every side, likeliest first.
    run: range  # The sides that equals signs join to this one.
    at: int
    number: int
    knowledge: Knowledge

    @property
    def sign(self) -> Sign:
        return self.chain.signs[self.number]

    @property
    def left(self) -> Term:
        return self.sides[self.at][0]

    @property
    def right(self) -> Term:
        return self.sides[self.number + 1][0]

    @property
    def opens(self) -> bool:
        return self.at == self.run.start

    @property
    def follows_by_arrow(self) -> bool:
        return self.opens and self.chain.statement.arrow in ("⇒", "⇔")

    @property
    def is_derived(self) -> bool:
        """Whether it stands where steps do, and not where formulas are merely stated."""
        is_later_row = self.chain.follows and self.chain.display
        return self.role == "calculation" or self.follows_by_arrow or is_later_row

    @property
    def is_another_case(self) -> bool:
        """Whether it gives a moment or derivative once more, under a new heading or condition."""
        earlier = self.knowledge.stated.get(self.left) if self.opens else None
        if earlier is None:
            return False
        is_conditional = is_moment(self.left) and self.chain.cues.is_a_case
        return is_conditional or earlier.order <= self.knowledge.section

    def terms(self, start: int = 0, stop: int | None = None) -> list[Term]:
        """The readable sides of the run, between two places in the chain."""
        stop = self.run.stop if stop is None else min(stop, self.run.stop)
        return [side[0] for side in self.sides[max(start, self.run.start) : stop] if side]

    @lazy
    def role(self) -> Role:
        left = self.left
        if not self.opens or is_derivative(left) or is_moment(left):
            return "calculation"
        if (
            isinstance(left, Pow)
            and is_name(left)
            and self._is_matrix(self.knowledge.meaning(left))
        ):
            return "calculation"
        if is_plain_name(left):
            return "naming"
        meaning = self.knowledge.meaning(left) if isinstance(left, Call) else None
        return "calculation" if meaning and isinstance(meaning.relation.left, Call) else "equation"

    def _is_matrix(self, definition: Fact | None) -> bool:
        if definition is None:
            return False
        is_plain = isinstance(definition.relation.left, Symbol)
        return is_plain and definition.profile(self.knowledge.vocabulary).matrices

    @lazy
    def inquiry(self) -> Inquiry:
        pairs = sorted(
            product(enumerate(self.sides[self.at]), enumerate(self.sides[self.number + 1])),
            key=lambda pair: pair[0][0] + pair[1][0],
        )
        claims = (Relation(left, right) for (_, left), (_, right) in pairs)
        return Inquiry(self.knowledge, list(islice(claims, MAX_READINGS)), self.aim(self.at))

    def aim(self, at: int) -> Aim:
        """What a link from that side may rest on."""
        knowledge, before = self.knowledge, self.terms(stop=at + 1)
        if any(map(is_derivative, before)):
            varied = dict.fromkeys(symbol for term in before for symbol in variables(term))
            return Aim(variables=tuple(varied))
        head, opens = before[0], at == self.run.start
        free: frozenset[str] = frozenset()
        if opens and is_name(head):
            meaning = knowledge.meaning(head)
            if meaning is None or meaning.kind == "solved":
                free = frozenset({knowledge.vocabulary.key(head), knowledge.loose_key(head)})
        rearranges = opens and not is_moment(head)
        profile = knowledge.vocabulary.profile
        hatted = any(symbol.accents for symbol in profile(before[-1]).symbols)
        # Hats appear on solving, but β beside its estimate in a calculation is the true value.
        used = {symbol for term in self.terms() for symbol in profile(term).symbols}
        merged = len({knowledge.vocabulary.unhatted(symbol) for symbol in used}) < len(used)
        has_noise = any(symbol.family in knowledge.noise_families for symbol in used)
        keeps_hats = merged and has_noise
        return Aim(rearranges, rearranges or hatted, (), free, keeps_hats, self.is_derived)
