"""Say in words why a step has its status."""

from derivation.checker.reasoning.edits import HINTS, Repair
from derivation.checker.reasoning.facts import Fact
from derivation.checker.reasoning.forms import ONE, ZERO, total, transform
from derivation.checker.reasoning.inquiry import Proof
from derivation.checker.steps import Finding
from derivation.prover import Refuted
from derivation.terms import Add, Derivative, Mul, Neg, Pow, Term, latex
from derivation.terms.statements import Side


def assumed(reason: str) -> Finding:
    return Finding("assumed", reason)


def unchecked(reason: str) -> Finding:
    return Finding("unchecked", reason)


def unreadable(side: Side) -> Finding:
    return unchecked(f"not understood: {side.error.reason}" if side.error else "not understood")


def carried(slip: int) -> Finding:
    return assumed(f"carries forward the slip on line {slip}")


def proved(proof: Proof, how: str = "") -> Finding:
    if proof.slip:
        return carried(proof.slip)
    if proof.guess:
        return unchecked(proof.guess)
    facts = proof.facts
    grounds = [how] if how else []
    grounds += dict.fromkeys(_setting_to_zero(fact) for fact in facts if fact.kind == "gradient")
    if lines := sorted({fact.line for fact in facts if fact.kind != "gradient"} - {0}):
        grounds.append(f"line{'s' * (len(lines) > 1)} {', '.join(map(str, lines))}")
    if usual := [latex(fact.relation.left) for fact in facts if not fact.line]:
        grounds.append(f"the usual meaning of {', '.join(usual)}")
    elif proof.is_conventional:
        grounds.append("the usual sample statistics")
    message = f"follows from {' and '.join(grounds)}" if grounds else proof.verdict.message
    return Finding("proved", message, conditions=proof.verdict.conditions)


def _setting_to_zero(fact: Fact) -> str:
    if isinstance(fact.relation.left, Derivative):
        return f"setting {latex(fact.relation.left)} to zero"
    return f"setting the derivative on line {fact.line} to zero"


def refuted(refutation: Refuted, lead: str = "") -> Finding:
    return Finding("wrong", lead + refutation.message, counterexample=refutation.counterexample)


def _without_noughts(node: Term) -> Term:
    """An edit that gives V^{-0} or n - 0 has removed a factor or a term, and should read so."""
    if isinstance(node, Add):
        return total(tuple(part for part in node.terms if part != Neg(ZERO)) or (ZERO,))
    if not isinstance(node, Mul):
        return node
    kept = [f for f in node.factors if not (isinstance(f, Pow) and f.exponent in (ZERO, Neg(ZERO)))]
    return Mul(tuple(kept), node.look) if kept[1:] else next(iter(kept), ONE)


def repaired(repair: Repair, lead: str = "") -> Finding:
    where = " on the left" if repair.side == "left" and not lead else ""
    if repair.specimens:
        lead += f"taking {' and '.join(map(latex, repair.specimens))}, "
    message = f"{lead}{repair.refutation.message.rstrip('.')}; check {HINTS[repair.kind]}{where}"
    fix = transform(repair.shown, _without_noughts)
    return Finding("wrong", message, latex(fix), (), repair.refutation.counterexample)
