"""The equals signs that claim nothing, and those that could be neither proved nor found wrong."""

from msgspec.structs import replace

from derivation.checker.reasoning import findings
from derivation.checker.reasoning.budget import EXHAUSTED
from derivation.checker.reasoning.facts import Fact
from derivation.checker.reasoning.forms import (
    INDEX,
    addends,
    is_name,
    is_numeric,
    is_plain_name,
    is_statistic,
    is_zero,
)
from derivation.checker.reasoning.hidden import hidden_premise
from derivation.checker.reasoning.links import Link
from derivation.checker.reasoning.recording import Recorder, is_plain_moment
from derivation.checker.reasoning.view import View
from derivation.checker.steps import Finding
from derivation.prover import Proved, Refuted, Tested, Undecided
from derivation.terms import Mean, Relation, Sum, Symbol, Term, latex, symbols, ungroup


def by_form(link: Link, recorder: Recorder) -> Finding | None:
    """A definition, an update or a marked condition."""
    left, right, sign, knowledge = link.left, link.right, link.sign, link.knowledge
    declared = sign.text in (":=", "=:") or "def" in sign.note
    if link.opens and is_name(left) and _mentions(link, right, left):
        is_step = declared or ungroup(addends(right)[0]) == left
        if is_step and not link.inquiry.readings[0].identity():
            return findings.assumed(f"an update of {latex(left)}")
    # In survival analysis a bar marks a total.
    declared |= link.opens and isinstance(left, Mean) and right in _totals(left)
    for name, value in [(left, right), (right, left)][sign.text == "=:" :]:
        if not is_name(name) or is_numeric(value) or _mentions(link, value, name):
            continue
        if declared or (_is_unused(link, name) and (name is left or _names_its_result(link))):
            knowledge.define(name, value, recorder.slip)
            recorder.named |= name is left and link.opens
            return findings.assumed(f"defines {latex(name)}")
    if (
        sign.text in (":=", "=:")
        and is_name(right if sign.text == "=:" else left)
        and not is_numeric(right)
    ):
        return findings.assumed("a definition")
    if "!" in sign.note:
        knowledge.impose(Relation(left, right), recorder.slip)
        return findings.assumed("an imposed condition")
    return None


def repeated_definition(link: Link) -> Fact | None:
    """The one that it copies, unless an equation has just been written that may lead to it."""
    knowledge = link.knowledge
    known = knowledge.meaning(link.left) if link.role == "naming" else None
    if known is None or known.kind != "definition" or known.slip:
        return None
    is_led_to = any(map(knowledge.is_latest, knowledge.equations))
    return known if known.relation == Relation(link.left, link.right) and not is_led_to else None


def _totals(mean: Mean) -> list[Term]:
    each = replace(mean.body, subscripts=(INDEX,)) if isinstance(mean.body, Symbol) else mean.body
    return [Sum(each), Sum(each, INDEX)]


def _mentions(link: Link, term: Term, name: Term) -> bool:
    vocabulary = link.knowledge.vocabulary
    return vocabulary.key(name) in vocabulary.profile(term).names


def _is_unused(link: Link, name: Term) -> bool:
    """Whether nothing so far, in this chain or before it, has used the name."""
    knowledge = link.knowledge
    if not is_plain_name(name) or not knowledge.is_new(name) or knowledge.meaning(name):
        return False
    earlier = (side[0] for side in link.sides[: link.at] if side and side[0] != name)
    return not any(_mentions(link, side, name) for side in earlier)


def _names_its_result(link: Link) -> bool:
    """Whether a new name on the right is being defined, as it is not in Ax = b or Var(u) = σ²."""
    left, right, knowledge = link.left, link.right, link.knowledge
    if knowledge.is_size(right) or is_plain_moment(Relation(left, right), knowledge):
        return False
    return not link.opens or is_statistic(left) or is_name(left)


def gives_a_moment(link: Link) -> bool:
    """Whether it states a moment, and does not work one out from those that were given."""
    knowledge = link.knowledge
    if not is_plain_moment(Relation(link.left, link.right), knowledge):
        return False
    if not link.chain.display or link.left in knowledge.moments or link.chain.cues.is_a_case:
        return True
    own = {symbol.family for symbol in symbols(link.left)}
    given = [
        fact.relation
        for moment, fact in knowledge.moments.items()
        if own.issuperset(symbol.family for symbol in symbols(moment))
    ]
    values = set(symbols(*(relation.right for relation in given)))
    return len(values) < 2 or values != set(symbols(link.right))


def undecided(link: Link) -> Finding:
    left, knowledge = link.left, link.knowledge
    if link.opens and is_plain_moment(Relation(left, link.right), knowledge):
        return findings.assumed(f"gives {latex(left)}")
    if link.role == "naming" and not (link.follows_by_arrow and knowledge.equations):
        if is_numeric(link.right) or link.chain.is_supposed or _mentions(link, link.right, left):
            return findings.assumed(f"a condition on {latex(left)}")
        meaning = knowledge.meaning(left)
        again = f" anew, in place of line {meaning.line}" if meaning else ""
        return findings.assumed(f"defines {latex(left)}{again}")
    reading = link.inquiry.readings[0]
    if view := reading.looks_true or reading.fullest:
        return _explained(link, view)
    reason = f"the text does not show how the function depends on {latex(reading.hidden or left)}"
    return findings.assumed(f"given: {reason}") if link.opens else findings.unchecked(reason)


def _explained(link: Link, view: View) -> Finding:
    reading, knowledge = link.inquiry.readings[0], link.knowledge
    if link.sign.text == "≈":
        return findings.unchecked("an approximation between formulas is not checked")
    knowledge.budget.renew()
    is_given = link.role == "equation" and not link.follows_by_arrow
    if is_given and view.is_plainly_open:
        return findings.assumed("a given equation: it is not an identity")
    if not reading.looks_true and reading.needs:
        return findings.unchecked(f"true under an assumption that was not stated: {reading.needs}")
    verdict = view.verdict
    if isinstance(verdict, Proved):
        return findings.proved(reading.proof_from(view, verdict))
    if isinstance(verdict, Tested):
        return Finding("tested", verdict.message, conditions=verdict.conditions)
    if needs := view.needs:
        return findings.unchecked(f"true under an assumption that was not stated: {needs}")
    if new := _introduced(link, view):
        return findings.assumed(f"introduces {latex(new)}, which nothing before determines")
    if not isinstance(verdict, Refuted):
        return findings.unchecked(verdict.message if isinstance(verdict, Undecided) else EXHAUSTED)
    if link.follows_by_arrow:
        return findings.unchecked("it does not follow from the equations that were understood")
    if is_zero(link.right) and not link.opens:
        return findings.assumed("a condition: the left side is not zero for all values")
    if is_given:
        return findings.assumed("a given equation: it is not an identity")
    if not view.is_flat and view.differs and (premise := hidden_premise(reading.claim, view)):
        return findings.unchecked(f"true under an assumption that was not stated: {premise}")
    return findings.unchecked(
        f"it needs a premise that was not found in the text; without one, {verdict.message}"
    )


def _introduced(link: Link, view: View) -> Symbol | None:
    added = view.stems[1] - view.stems[0]
    stem = link.knowledge.vocabulary.stem
    new = (s for s in symbols(link.right) if stem(s) in added and _is_unused(link, s))
    return next((symbol for symbol in new if not link.knowledge.is_size(symbol)), None)
