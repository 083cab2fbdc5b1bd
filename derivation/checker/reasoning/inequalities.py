"""Judge an inequality, which may be a conclusion or only a condition."""

from derivation.checker.reasoning import findings
from derivation.checker.reasoning.forms import is_numeric, is_statistic, is_zero, named_symbol
from derivation.checker.reasoning.inquiry import Inquiry
from derivation.checker.reasoning.knowledge import Knowledge
from derivation.checker.reasoning.views import Aim
from derivation.checker.steps import Finding
from derivation.terms import Add, Neg, Relation, Sign, Symbol, latex, ungroup


def compare(claim: Relation, concludes: bool, knowledge: Knowledge) -> Finding:
    """Unless it `concludes` a calculation, an inequality that is not proved is a condition."""
    left, right = ungroup(claim.left), ungroup(claim.right)
    if claim.sign == "≠":
        return findings.assumed("a condition")
    symbol = named_symbol(left)
    if symbol and is_numeric(right) and knowledge.meaning(left) is None:
        if isinstance(left, Symbol) and claim.sign in ">≥" and not isinstance(right, Neg):
            knowledge.assume("positive", symbol)
        elif claim.sign in "<≤" and (is_zero(right) or isinstance(right, Neg)):
            knowledge.retract("positive", symbol)
        return findings.assumed(f"a condition on {latex(symbol)}")
    inquiry = Inquiry(knowledge, [claim], Aim(is_derived=concludes, by_equations=concludes))
    if proof := inquiry.proof():
        return findings.proved(proof)
    if concludes and is_statistic(Add((left, right))):
        opposite: Sign = "≥" if claim.sign in "<≤" else "≤"
        view = inquiry.readings[0].fullest
        knowledge.budget.renew()
        if view and view.prove(Relation(left, right, opposite)) and view.refutation:
            return findings.refuted(view.refutation, "the inequality holds the other way round: ")
    if is_zero(left) or is_zero(right) or not concludes:
        return findings.assumed("a condition: it was not found to hold for all values")
    return findings.unchecked("the inequality could not be decided")
