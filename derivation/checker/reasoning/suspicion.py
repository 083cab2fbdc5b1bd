"""Signs of a slip that no single edit repairs."""

from msgspec.structs import replace

from derivation.checker.reasoning.budget import is_legible
from derivation.checker.reasoning.contexts import rectangular
from derivation.checker.reasoning.edits import Repair, transpose_edits
from derivation.checker.reasoning.facts import Fact
from derivation.checker.reasoning.forms import (
    ONE,
    addends,
    is_derivative,
    is_inverse,
    is_numeric,
    is_statistic,
    is_zero,
    named_symbol,
    total,
    variables,
)
from derivation.checker.reasoning.hidden import hidden_premise, holds_for_two_values
from derivation.checker.reasoning.inquiry import Inquiry, Reading
from derivation.checker.reasoning.links import Link
from derivation.checker.reasoning.view import View
from derivation.checker.reasoning.views import Aim
from derivation.prover import Context, Refuted
from derivation.terms import (
    Call,
    Derivative,
    Dots,
    Function,
    Group,
    Mul,
    Neg,
    Pow,
    Relation,
    Sum,
    Symbol,
    Term,
    Transpose,
    children,
    latex,
    substitute,
    symbols,
    ungroup,
    walk,
)

_CURVED = ("ln", "log", "exp", "sqrt")


def unrepairable(link: Link) -> Refuted | None:
    """A counterexample to a relation that other signs show was meant to hold as it stands."""
    if link.at < link.number or link.is_another_case:
        return None
    if any(reading.may_be_true for reading in link.inquiry.readings):
        return None
    if (misfit := _misshapen(link)) or not link.inquiry.readings[0].is_legible:
        return misfit
    found = _strays_from_chain(link) if link.role == "calculation" else _breaks_argument(link)
    if not found and link.role == "naming" and not _multiplies_out(link):
        return _solves_wrongly(link)
    if found or not link.chain.display:
        return found
    return _taken_termwise(link) or _plainly_false(link)


def _taken_termwise(link: Link) -> Refuted | None:
    """A power, root or logarithm of a sum, applied to each term as if it were linear."""
    reading, cues = link.inquiry.readings[0], link.chain.cues
    view, claim = reading.fullest, reading.claim
    if view is None or view.is_flat or view.facts or cues.may_have_premise or cues.is_posed:
        return None
    for whole, other in ((claim.left, claim.right), (claim.right, claim.left)):
        is_curved = isinstance(whole, Pow) or (
            isinstance(whole, Function) and whole.name in _CURVED
        )
        parts = addends(children(whole)[0]) if is_curved else ()
        if len(parts) < 2 or any(each.equations for each in reading.views()):
            continue
        bare = [part.body if isinstance(part, Neg) else part for part in parts]
        applied = [substitute(whole, {children(whole)[0]: Group(part)}) for part in bare]
        signed = [Neg(a) if isinstance(p, Neg) else a for p, a in zip(parts, applied, strict=True)]
        candidates = [applied, signed]
        if isinstance(whole, Function) and whole.name == "sqrt":
            candidates.append(
                [p.base if isinstance(p, Pow) else Function("sqrt", (p,)) for p in parts]
            )
        if any(view.prove(Relation(total(tuple(terms)), other)) for terms in candidates):
            return _refuted_throughout(link.inquiry)
    return None


def _misshapen(link: Link) -> Refuted | None:
    """A product of declared shapes that fits only once one of its factors is transposed."""
    reading = link.inquiry.readings[0]
    view, right = reading.fullest, reading.claim.right
    if view is None or variables(reading.claim.left) or not link.chain.display:
        return None
    shapes = view.context.shapes
    for product in (node for node in walk(right) if type(node) is Mul):
        # Rows and columns are often not told apart, so one must be a matrix.
        sizes = [shapes.get(symbol) for symbol in symbols(product)]
        if not all(sizes) or all(size and "1" in size for size in sizes):
            continue
        verdict = link.knowledge.budget.judge(Relation(product, product), view.context)
        turned = (Relation(new, new) for new in transpose_edits(product))
        if isinstance(verdict, Refuted) and any(is_legible(r, view.context) for r in turned):
            return verdict
    return None


def fits_one_column(link: Link) -> Refuted | None:
    """It follows only if X is a vector, but whoever inverts X^T X means a matrix."""
    reading, knowledge = link.inquiry.readings[0], link.knowledge
    sides = reading.claim.left, reading.claim.right
    inverted = [node.base for node in walk(*sides) if type(node) is Pow and is_inverse(node)]
    for design in sorted(rectangular(reading.claim), key=latex) if inverted else ():
        gram = Mul((Transpose(design), design))
        if design in knowledge.assumptions.shapes or gram not in map(ungroup, inverted):
            continue
        knowledge.budget.renew()
        wide = Context(matrices=True, shapes={design: ("n", "p")})
        verdicts = (knowledge.budget.judge(Relation(side, side), wide) for side in sides)
        misfit = next((v for v in verdicts if isinstance(v, Refuted) and v.misshapen), None)
        for view in reading.views() if misfit else ():
            narrow = view.context.with_shapes({**view.context.shapes, design: ("?", "1")})
            if view.may_hold and knowledge.budget.prove(view.claim, narrow):
                return misfit
    return None


def _refuted_throughout(inquiry: Inquiry) -> Refuted | None:
    """The counterexample of the likeliest reading, if every reading has one."""
    found = []
    for reading in inquiry.readings:
        view = reading.fullest
        if view is None or not isinstance(view.verdict, Refuted) or view.needs:
            return None
        found.append(view.verdict)
    return found[0]


def _strays_from_chain(link: Link) -> Refuted | None:
    """A side that brings in nothing new and differs from equal sides before and after it."""
    view = link.inquiry.readings[0].fullest
    if view is None or not view.stems[1] <= view.stems[0]:
        return None
    for side in link.terms(link.number + 2, link.number + 4):
        inquiry = Inquiry(link.knowledge, [Relation(link.left, side)], link.aim(link.at))
        proof = None if is_numeric(side) else inquiry.proof()
        if proof and not proof.equations and not proof.slip:
            return _refuted_throughout(link.inquiry)
    return None


def _next_row(link: Link) -> Relation | None:
    row = link.chain.next_row
    if row is None or len(row.terms) < 2 or row.signs[0].text != "=":
        return None
    return (
        Relation(row.terms[0], row.terms[1])
        if all(side.readings for side in row.sides[:2])
        else None
    )


def _breaks_argument(link: Link) -> Refuted | None:
    """An equation that should follow from the last one, as the next one does."""
    knowledge, following = link.knowledge, _next_row(link)
    premise = knowledge.equations[-1] if knowledge.equations else None
    if premise is None or premise.formula != knowledge.formula or premise.slip or not following:
        return None
    if not (link.follows_by_arrow or premise.is_stationary):
        return None
    if not any(
        view.proof() for view in _resting_on(Reading(knowledge, following, Aim(True)), premise)
    ):
        return None
    found = [_refutation_given(reading, premise) for reading in link.inquiry.readings]
    return found[0] if all(found) else None


def _solves_wrongly(link: Link) -> Refuted | None:
    """The first value for an unknown, in just the quantities of the derived equation before it."""
    knowledge, cues = link.knowledge, link.chain.cues
    premise = knowledge.equations[-1] if knowledge.equations else None
    if premise is None or premise.slip or not knowledge.is_latest(premise):
        return None
    if not (premise.is_result or premise.is_stationary) or knowledge.meaning(link.left):
        return None
    runs_on = link.follows_by_arrow or not link.chain.before.strip()
    if not (link.chain.display and runs_on) or cues.may_have_premise or is_numeric(link.right):
        return None
    views = _resting_on(link.inquiry.readings[0], premise)
    if not views or len(views[0].equations) > 1:
        return None
    own = views[0].expansion.stems(views[0].equations[0].profile(knowledge.vocabulary))
    if own != views[0].stems[0] | views[0].stems[1] or views[0].needs:
        return None
    # With several unknowns, it may come from an equation that was not understood.
    if len({variable for head, _ in knowledge.gradients for variable in variables(head)}) != 1:
        return None
    found = [_refutation_given(reading, premise) for reading in link.inquiry.readings]
    return found[0] if all(found) else None


def _resting_on(reading: Reading, premise: Fact) -> list[View]:
    views = reading.views()
    return [view for view in views if any(f.order == premise.order for f in view.equations)][:2]


def _refutation_given(reading: Reading, premise: Fact) -> Refuted | None:
    verdicts = (view.verdict for view in _resting_on(reading, premise))
    return next((verdict for verdict in verdicts if isinstance(verdict, Refuted)), None)


def other_variable(link: Link) -> Repair | None:
    """A derivative by one parameter is set to zero, and the rows below work on another."""
    head, following, knowledge = link.left, _next_row(link), link.knowledge
    if link.chain.follows or following is None or not any(map(is_zero, link.terms())):
        return None
    if not (isinstance(head, Derivative) and isinstance(call := ungroup(head.body), Call)):
        return None
    if any(isinstance(node, Derivative) for node in walk(following.left, following.right)):
        return None

    def given(variable: Term) -> View | None:
        worked = knowledge.worked_out(replace(head, variables=(variable,)))
        return Reading(knowledge, following, Aim(True)).given(worked[-1]) if worked else None

    written = given(head.variables[0]) if head.variables else None
    if written is None or not written.differs:
        return None
    for variable in filter(named_symbol, call.arguments):
        if (view := given(variable)) and view.proof() and written.refutation:
            fixed = replace(head, variables=(variable,))
            return Repair("symbol", "left", fixed, knowledge.as_written(fixed), written.refutation)
    return None


def _plainly_false(link: Link) -> Refuted | None:
    """Plain algebra on the same quantities, with nothing in sight that could link them.

    Unless the relation is part of a calculation, those quantities must all be data.
    """
    reading, chain, vocabulary = link.inquiry.readings[0], link.chain, link.knowledge.vocabulary
    view, claim = reading.fullest, reading.claim
    if view is None or view.context.matrices or chain.cues.may_have_premise or chain.cues.is_posed:
        return None
    left, right = view.stems
    differentiates = is_derivative(claim.left)
    if not (right and (left == right or (differentiates and right <= left))):
        return None
    is_about_data = left <= vocabulary.columns and all(map(is_statistic, (claim.left, claim.right)))
    if link.role == "equation" and not is_about_data:
        return None
    if any(other.equations for other in reading.views()) or view.slip or view.stated:
        return None
    if differentiates and not is_statistic(claim.right) and right & vocabulary.columns:
        return None  # The gradient of one observation's loss.
    terms = [claim.left, claim.right, *(fact.relation.right for fact in view.facts)]
    nodes = (node for node in walk(*terms) if link.role != "naming" or node != claim.left)
    if any(_may_hide_a_premise(node, differentiates) for node in nodes):
        return None
    if holds_for_two_values(claim, view):
        return None
    return None if hidden_premise(claim, view) else _refuted_throughout(link.inquiry)


def _multiplies_out(link: Link) -> bool:
    """Whether the sum of squares that the last display named is now written as a polynomial."""
    known = link.knowledge.meaning(link.left)
    if known is None or not link.knowledge.is_latest(known):
        return False
    squares, terms = addends(known.relation.right), addends(link.right)
    is_loss = all(isinstance(part, Pow) and isinstance(part.base, Group) for part in squares)
    return is_loss and len(squares) > 1 and len(terms) > 2 and Group not in map(type, walk(*terms))


def _may_hide_a_premise(node: Term, differentiates: bool) -> bool:
    if isinstance(node, Function):
        # Constants are dropped from logarithms without a word.
        return not (differentiates and node.name in ("log", "ln", "exp", "sqrt"))
    if isinstance(node, Sum):
        return node.lower not in (None, ONE)  # x_0 is often 1.
    if isinstance(node, Call):
        return not differentiates
    if isinstance(node, Symbol) and node.indices and node.name in ("f", "n"):
        return True  # Frequencies change what a mean is.
    return isinstance(node, Dots) or (isinstance(node, Symbol) and bool(node.accents or node.bold))


def solved_equation(link: Link) -> Fact | None:
    """The equation just before that the relation satisfies, though it may have other solutions."""
    reading, knowledge = link.inquiry.readings[0], link.knowledge
    for view in [view for view in reading.views() if len(view.equations) == 1][:2]:
        premise = view.equations[0]
        names = premise.spelled("hatless", knowledge.vocabulary).profile(knowledge.vocabulary).names
        is_recent = knowledge.formula - premise.formula <= 2
        if not is_recent or knowledge.loose_key(link.left) not in names:
            continue
        if view.prove(premise.relation, [reading.claim]) and not view.prove(premise.relation, ()):
            return premise
    return None
