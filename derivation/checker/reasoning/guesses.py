"""Readings that a proof may rest on, and that may not be the author's.

Each is right often enough to spare a true step an alarm. But each also makes some common slip
true, so a step that needs one is not called proved.
"""

from collections.abc import Iterator, Sequence

from derivation.checker.reasoning.counts import operands
from derivation.checker.reasoning.departures import departure
from derivation.checker.reasoning.facts import Fact
from derivation.checker.reasoning.forms import (
    TWO,
    is_derivative,
    is_first_derivative,
    is_name,
    named_symbol,
    variables,
)
from derivation.checker.reasoning.knowledge import Knowledge
from derivation.checker.reasoning.view import View
from derivation.terms import Div, Function, Mul, Pow, Relation, Symbol, Term, latex, symbols, walk


def guess_in(claim: Relation, view: View, facts: Sequence[Fact], is_opening: bool) -> str | None:
    """What a proof from these facts takes for granted, in words, if anything."""
    knowledge, vocabulary = view.knowledge, view.knowledge.vocabulary
    subjects = vocabulary.profile(claim.left).names
    for fact in facts:
        is_replaced = (
            knowledge.replaced.get(fact.order, 0) > knowledge.section and not fact.is_implied
        )
        if is_replaced and fact.written != claim and vocabulary.key(fact.written.left) in subjects:
            name = latex(fact.written.left)
            return f"it holds for the {name} of line {fact.line}, which was later defined anew"
    if reason := departure(claim, view, facts) or _other_divisor(facts, knowledge):
        return reason
    if not is_first_derivative(claim.left) and (moving := _moving(claim, facts)):
        return f"it holds only if {latex(moving)} is put in before differentiating"
    if view.plan.spelling == "literal":
        return None
    used = symbols(claim.left, claim.right)
    letters = operands(claim.left, claim.right)
    for one in letters:
        other = vocabulary.respelled(one, hats=False)
        if type(other) is Symbol and other.name != one.name and other in letters:
            return f"it holds only if {latex(one)} and {latex(other)} are the same"
    fitted = list(_fitted(facts, knowledge))
    has_errors = any(_is_error(symbol, knowledge) for symbol in used)
    has_hats = any(s.accents for fact in facts for s in symbols(fact.written.right))
    if has_errors and view.plan.spelling == "hatless" and (fitted or has_hats):
        return "it holds for the residuals, which are not the errors"
    # A normal equation is linear in its unknowns, and a loss multiplied out is not.
    if is_opening and not _are_outdated(facts, knowledge):
        nodes = () if is_name(claim.left) else walk(claim.left, claim.right)
        used = symbols(*(n for n in nodes if type(n) is Pow and n.exponent == TWO))
    bare = next((symbol for symbol in fitted if symbol in used), None)
    return f"it holds only at the fitted value of {latex(bare)}" if bare else None


def _is_error(symbol: Symbol, knowledge: Knowledge) -> bool:
    """The e of y = a + b x + e is a residual, unless the text treats it as a random error."""
    is_said = symbol.family in knowledge.errors or Function("E", (symbol,)) in knowledge.moments
    return symbol in knowledge.noise and (symbol.family == "\\epsilon" or is_said)


def _other_divisor(facts: Sequence[Fact], knowledge: Knowledge) -> str | None:
    """Whether an undefined s² is read with another divisor than the words have given it."""
    for fact in facts if knowledge.divisor else ():
        match fact.relation:
            case Relation(name, Mul((Div(_, divisor), _))) if fact.kind == "convention":
                if divisor != knowledge.divisor:
                    return f"it holds only if {latex(name)} has the divisor {latex(divisor)}"
    return None


def _moving(claim: Relation, facts: Sequence[Fact]) -> Term | None:
    """A solved parameter that would vary with another, which a second derivative holds fixed."""
    by = set(variables(claim.left)) if is_derivative(claim.left) else set()
    solved = (fact.relation for fact in facts if by and fact.kind == "solved")
    return next((each.left for each in solved if by.intersection(symbols(each.right))), None)


def _are_outdated(facts: Sequence[Fact], knowledge: Knowledge) -> bool:
    """Whether a derivative was set to zero after them, perhaps that of another loss."""
    latest = max((e.order for e in knowledge.equations if e.is_stationary), default=0)
    return all(0 < f.order < latest and not (f.is_implied or f.is_stationary) for f in facts)


def _fitted(facts: Sequence[Fact], knowledge: Knowledge) -> Iterator[Symbol]:
    """The parameters that are given their estimates, though the text has not done so."""
    vocabulary, line = knowledge.vocabulary, knowledge.conventions.line
    for fact in facts:
        name = named_symbol(fact.relation.left)
        if fact.is_implied:
            yield from variables(fact.relation.left)
        elif name and not name.accents and vocabulary.is_parameter(name):
            written = named_symbol(fact.written.left)
            is_estimate = fact.kind in ("solved", "convention") and written and written.accents
            if is_estimate or (fact.kind == "convention" and name in line):
                yield name


def confuses_estimates(claim: Relation, view: View) -> bool:
    """Whether dropping hats gives one estimate, such as a ridge one, the value of another."""
    unhatted = view.knowledge.vocabulary.unhatted
    profiles = map(view.knowledge.vocabulary.profile, (claim.left, claim.right))
    own = {unhatted(s): s for each in profiles for s in each.symbols if unhatted(s) is not s}
    names = (named_symbol(fact.written.left) for fact in view.facts if own)
    return any(n and unhatted(n) is not n and own.get(unhatted(n), n) != n for n in names)
