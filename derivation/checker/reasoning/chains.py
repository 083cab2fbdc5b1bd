"""Judge the links of one chain in order, and record what it establishes."""

from collections.abc import Sequence
from typing import cast

from msgspec.structs import replace

from derivation.checker.reasoning import findings
from derivation.checker.reasoning.cues import supposes_in_passing
from derivation.checker.reasoning.declarations import declare_distribution, declare_membership
from derivation.checker.reasoning.equalities import Equalities
from derivation.checker.reasoning.inequalities import compare
from derivation.checker.reasoning.knowledge import Knowledge
from derivation.checker.reasoning.recording import Recorder
from derivation.checker.reasoning.script import EQUALS, ORDERS, Chain
from derivation.checker.reasoning.spelling import Spelling, unlabelled
from derivation.checker.steps import Finding
from derivation.terms import Relation, Sign, Symbol, Term


def judge_chain(
    chain: Chain, computed: Sequence[Finding | None], knowledge: Knowledge
) -> list[Finding | None]:
    """One finding for each sign, or None for a sign that claims nothing.

    `computed` holds what arithmetic made of each link.
    """
    if chain.statement.lead.replace(" ", "").startswith("H_"):
        return [findings.assumed("a hypothesis") for _ in chain.signs]
    if chain.display and knowledge.has_suppositions and chain.cues.is_general:
        knowledge.generalise()
    knowledge.is_supposing = chain.is_supposed and supposes_in_passing(chain.before[-30:])
    spelling = Spelling(knowledge.vocabulary, chain.terms)
    knowledge.fixed, knowledge.as_written = spelling.fixed, spelling.as_written
    sides = [spelling.readings(side.readings) for side in chain.sides]
    for definition in spelling.group_means.values():
        knowledge.presume(definition)
    found: list[Finding | None] = []
    equalities = None
    for number, sign in enumerate(chain.signs):
        knowledge.line = sign.start.line
        knowledge.budget.renew()
        if sign.text in EQUALS:
            equalities = equalities or Equalities(chain, sides, found, knowledge)
            found.append(equalities.judge(number, computed[number]))
        else:
            equalities = None
            found.append(computed[number] or _other(chain, sides, number, knowledge))
    knowledge.is_supposing = False
    knowledge.mention(*(side[0] for side in sides if side))
    return [finding and _for_the_author(finding, chain) for finding in found]


def _for_the_author(finding: Finding, chain: Chain) -> Finding:
    if finding.status == "wrong" and chain.cues.is_denied:
        finding = findings.unchecked(f"the text does not claim that it is true; {finding.message}")
    message, fix = unlabelled(finding.message), finding.fix and unlabelled(finding.fix)
    conditions = tuple(map(unlabelled, finding.conditions))
    return replace(finding, message=message, fix=fix, conditions=conditions)


def assume_chain(chain: Chain, knowledge: Knowledge) -> None:
    """Take the author's word for each relation of a comment."""
    if any(sign.text not in EQUALS for sign in chain.signs):
        judge_chain(replace(chain, is_supposed=True), [None] * len(chain.signs), knowledge)
    elif chain.terms:
        knowledge.line = chain.signs[0].start.line
        *lefts, value = map(Spelling(knowledge.vocabulary, chain.terms).tidied, chain.terms)
        for left in lefts:
            Recorder(knowledge, left).took(left, value, opens=True)
            knowledge.keep(Relation(left, value))
        knowledge.mention(*lefts, value)


def _other(
    chain: Chain, sides: Sequence[tuple[Term, ...]], number: int, knowledge: Knowledge
) -> Finding | None:
    sign, statement = chain.signs[number], chain.statement
    left, right = (next(iter(side), None) for side in sides[number : number + 2])
    listed = [side.readings[0] for side in statement.subjects if side.readings]
    subjects = [*listed, *filter(None, [left])]
    match sign.text:
        case "∈":
            declare_membership(subjects, chain.sides[number + 1].text, knowledge)
        case "⊥":
            knowledge.assume("independent", *(s for s in (left, right) if isinstance(s, Symbol)))
        case "∼":
            head = [*listed, *sides[0][:1]]
            words = f"{sign.note} {statement.remark} {chain.sides[number + 1].text}"
            return declare_distribution(head, left, right, words, knowledge)
        case "←":
            return findings.assumed("an assignment")
        case "∝":
            return findings.unchecked("proportionality is not checked")
        case order if order in ORDERS:
            if left is None or right is None:
                return findings.unreadable(chain.sides[number + (left is not None)])
            for subject in listed:
                compare(Relation(subject, right, cast(Sign, order)), False, knowledge)
            concludes = chain.display and not (statement.lead or chain.is_supposed)
            return compare(Relation(left, right, cast(Sign, order)), concludes, knowledge)
    return None
