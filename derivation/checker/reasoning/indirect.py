r"""Steps between two argmins, or between sums over sets, which the kernel cannot read as written.

Each is judged by a plain identity that implies it. No definition or equation of the text is used,
since it may be about a letter that is bound here.
"""

from collections.abc import Sequence
from itertools import islice, product

from msgspec.structs import replace

from derivation.checker.reasoning import findings
from derivation.checker.reasoning.counts import COUNT
from derivation.checker.reasoning.edits import HINTS, sign_edits
from derivation.checker.reasoning.forms import (
    TWO,
    is_first_derivative,
    is_moment,
    is_plain_name,
    is_zero,
)
from derivation.checker.reasoning.knowledge import Knowledge
from derivation.checker.reasoning.links import MAX_READINGS
from derivation.checker.reasoning.screen import Screen
from derivation.checker.reasoning.script import Chain
from derivation.checker.steps import Finding
from derivation.prover import Proved, Refuted
from derivation.terms import Add, Derivative, Group, Neg, Relation, Symbol, Term, latex, symbols
from derivation.terms.sets import has_weights, memberships, weighted
from derivation.terms.statements import Indirect
from derivation.terms.tree import walk

_MAX_EDITS = 40
_MAX_VARIABLES = 3
_SAME_OPTIMUM = "the objectives were not shown to be equal, but may have the same optimum"
_ONLY_ALGEBRA = "a sum over a set is checked only by algebra that holds for every set"
_DEFINED = r"\text{both sides are defined}"


def judge_indirectly(
    chain: Chain, found: Sequence[Finding | None], knowledge: Knowledge
) -> Finding | None:
    """Judge the link after those that have findings, if one of its sides is of these kinds."""
    number = len(found)
    sides = chain.sides[number : number + 2]
    left, right = (side.indirect or Indirect(side.readings) for side in sides)
    if not any(side.indirect for side in sides) or chain.signs[number].text == "≈":
        return None
    name = sides[0].readings[0] if number == 0 and sides[0].readings else None
    if right.readings and name and is_plain_name(name):
        if right.operator or knowledge.is_new(name):
            return findings.assumed(f"defines {latex(name)}")
        return findings.unchecked(_ONLY_ALGEBRA)
    if not (left.readings and right.readings):
        return None
    if left.under != right.under or bool(left.operator) != bool(right.operator):
        return findings.unchecked("an optimum is compared only with one over the same variables")
    head = chain.sides[0].indirect or chain.sides[0]
    if is_zero(right.readings[0]) and any(map(is_first_derivative, head.readings)):
        return findings.assumed("sets the derivative to zero")
    comparison = _Comparison(left, right, chain, knowledge)
    if comparison.has_hidden_dependence():
        return findings.unchecked(_ONLY_ALGEBRA)
    after_slip = any(before and before.status == "wrong" for before in found[-1:])
    finding = comparison.proved() or (None if after_slip else comparison.slip())
    return finding or findings.unchecked(_SAME_OPTIMUM if right.operator else _ONLY_ALGEBRA)


class _Comparison:
    def __init__(self, left: Indirect, right: Indirect, chain: Chain, knowledge: Knowledge) -> None:
        self.right, self.chain, self.knowledge = right, chain, knowledge
        lefts = [t if left.operator == right.operator else Neg(Group(t)) for t in left.readings]
        pairs = islice(product(lefts, right.readings), MAX_READINGS)
        self.claims = [Relation(*pair) for pair in pairs]
        self.terms = self.claims[0].left, self.claims[0].right
        self.has_sets = bool(memberships(*self.terms))
        profiles = map(knowledge.vocabulary.profile, self.terms)
        matrices = knowledge.assumptions.matrices or any(each.matrices for each in profiles)
        count = COUNT if self.has_sets else None  # Lest a mean run over everything.
        self.context = replace(knowledge.assumptions, count=count, matrices=matrices)
        self.screen = Screen((), (), knowledge.vocabulary.counts.names, matrices)

    def proved(self) -> Finding | None:
        for claim in self.claims:
            if proof := self._proof(claim):
                message = "the objectives are equal" if self.right.operator else proof.message
                shown = (_DEFINED if has_weights(each) else each for each in proof.conditions)
                return Finding("proved", message, conditions=tuple(dict.fromkeys(shown)))
        return None

    def has_hidden_dependence(self) -> bool:
        """A set may be random, and a name may stand for a formula in the member."""
        members = {member for member, _ in memberships(*self.terms) if not member.indices}
        meanings = filter(None, map(self.knowledge.meaning, set(symbols(*self.terms)) - members))
        if any(members.intersection(symbols(fact.relation.right)) for fact in meanings):
            return True
        return self.has_sets and any(map(is_moment, walk(*self.terms)))

    def _proof(self, claim: Relation) -> Proved | None:
        plain = weighted(claim)
        if plain is None or self.screen.differs(plain):
            return None
        return self.knowledge.budget.prove(plain, self.context)

    def slip(self) -> Finding | None:
        """One sign that makes the sides equal or, between optima, their derivatives."""
        left, right = self.terms
        sets = {whole for _, whole in memberships(left, right)}
        if not all(sets.issubset(symbols(side)) for side in self.terms):
            return None
        for by in self._variables():
            self.knowledge.budget.renew()
            if by and self._proof(_slopes(left, right, by)):
                continue
            for edited in islice(sign_edits(right), _MAX_EDITS):
                if by and _constants(edited, by) != _constants(right, by):
                    continue  # The factor n + 1 for n - 1 does not move the optimum.
                if not by and edited == left:
                    continue  # That a sum is its own negative may be how it is shown to be zero.
                if self._proof(_slopes(left, edited, by)):
                    return self._report(edited, by)
        return None

    def _variables(self) -> Sequence[Symbol | None]:
        """Those to differentiate by, or None for the sides as they are."""
        if self.chain.cues.is_posed or self.chain.statement.remark:  # There may be a constraint.
            return ()
        return self.right.variables[:_MAX_VARIABLES] if self.right.operator else (None,)

    def _report(self, edited: Term, by: Symbol | None) -> Finding | None:
        cases = [weighted(_slopes(claim.left, claim.right, by), TWO) for claim in self.claims]
        verdicts = [case and self.knowledge.budget.judge(case, self.context) for case in cases]
        refutations = [verdict for verdict in verdicts if isinstance(verdict, Refuted)]
        if len(refutations) < len(cases):
            return None
        lead = "with two members in each set, " if self.has_sets else ""
        lead += f"the derivatives by {latex(by)} differ: " if by else ""
        message = f"{lead}{refutations[0].message.rstrip('.')}; check {HINTS['sign']}"
        fix = latex(edited)
        if by:
            under = ", ".join(map(latex, self.right.variables))
            fix = rf"\arg\{self.right.operator.removeprefix('arg')}_{{{under}}} {fix}"
        return Finding("wrong", message, fix, (), refutations[0].counterexample)


def _slopes(left: Term, right: Term, by: Symbol | None) -> Relation:
    if by is None:
        return Relation(left, right)
    return Relation(Derivative(Group(left), (by,)), Derivative(Group(right), (by,)))


def _constants(term: Term, by: Symbol) -> list[Term]:
    """The sums and differences in a term that are free of a variable."""
    parts = (node for node in walk(term) if isinstance(node, Add))
    return [part for part in parts if all(symbol.family != by.family for symbol in symbols(part))]
