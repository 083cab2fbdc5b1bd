"""One thing that a document has established, in each of the spellings that it may be used in."""

from __future__ import annotations

from math import inf
from typing import Literal, TypeAlias

from msgspec import Struct, field
from msgspec.structs import replace

from derivation.checker.reasoning.profile import Profile
from derivation.checker.reasoning.vocabulary import Vocabulary
from derivation.terms import Add, Relation, Term

Kind: TypeAlias = Literal[
    "definition",
    "solved",  # The value found for a parameter.
    "model",  # The response in terms of parameters and noise.
    "noise",  # A model, solved for its noise.
    "moment",  # A given mean, variance or covariance.
    "stated",  # What the text found a derivative or moment to be.
    "equation",
    "gradient",  # A derivative that the text may go on to set to zero.
    "convention",
]
Spelling: TypeAlias = Literal["literal", "loose", "hatless"]
SPELLINGS: tuple[Spelling, ...] = ("literal", "loose", "hatless")


class Fact(Struct, eq=False):
    relation: Relation
    kind: Kind
    line: int = 0
    formula: int = 0  # How many displayed formulas came before it.
    slip: int | None = None  # The line of the wrong step that it rests on.
    order: int = 0
    until: float = inf  # The last display for which an equation is in force.
    is_stationary: bool = False  # It sets a derivative to zero.
    is_result: bool = False  # The text derived it, and did not merely state it.
    is_implied: bool = False  # No line says so: a loss is taken to be at its minimum.
    _written: Relation | None = None
    _spelled: dict[Spelling, Fact | None] = field(default_factory=dict)
    _profile: Profile | None = None

    @property
    def written(self) -> Relation:
        """As it was before any respelling."""
        return self._written or self.relation

    def profile(self, vocabulary: Vocabulary) -> Profile:
        """Of both sides of an equation, and of the right side of anything else."""
        if self._profile is None:
            left, right = self.relation.left, self.relation.right
            whole = self.kind in ("equation", "gradient")
            self._profile = vocabulary.profile(Add((left, right)) if whole else right)
        return self._profile

    def recast(self, relation: Relation, kind: Kind) -> Fact:
        """Another fact with the same origin."""
        return replace(self, relation=relation, kind=kind, _spelled={}, _profile=None)

    def spelled(self, spelling: Spelling, vocabulary: Vocabulary) -> Fact:
        if spelling == "literal":
            return self
        if spelling not in self._spelled:
            relation = spelled(self.relation, spelling, vocabulary)
            self._spelled[spelling] = None
            if relation != self.relation:
                self._spelled[spelling] = copy = self.recast(relation, self.kind)
                copy._written = self.written
        return self._spelled[spelling] or self


def spelled_term(term: Term, spelling: Spelling, vocabulary: Vocabulary) -> Term:
    return term if spelling == "literal" else vocabulary.respelled(term, spelling == "hatless")


def spelled(relation: Relation, spelling: Spelling, vocabulary: Vocabulary) -> Relation:
    left = spelled_term(relation.left, spelling, vocabulary)
    right = spelled_term(relation.right, spelling, vocabulary)
    is_same = left is relation.left and right is relation.right
    return relation if is_same else Relation(left, right, relation.sign)
