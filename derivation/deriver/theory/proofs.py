"""An argument about random errors: the model, and results that later steps cite."""

from dataclasses import replace

from msgspec import structs

from derivation.deriver.algebra import (
    COUNT,
    INDEX,
    VARIANCE,
    ZERO,
    factors,
    tidied,
    without_groups,
)
from derivation.deriver.identities import Writer
from derivation.deriver.models import X, linear_model, slope_and_intercept
from derivation.deriver.problem import hatted, unhatted
from derivation.deriver.rules import Rule
from derivation.deriver.rules.sums import MULTIPLY_OUT, SPLIT, TAKE_OUT
from derivation.deriver.steps import Ledger
from derivation.deriver.theory.moments import Moments, covariance, mean, variance
from derivation.prover import Context
from derivation.terms import Relation, Sum, Symbol, Term, map_children, substitute, symbols

ERROR = Symbol("\\varepsilon", (INDEX,))
EXPAND = (MULTIPLY_OUT, SPLIT, TAKE_OUT)


def written_out(*definitions: Relation) -> Rule[Term]:
    """Replace names by what they stand for."""
    meanings = {line.left: line.right for line in definitions}
    move = "definitions" if definitions[1:] else "definition"
    return Rule(move, lambda term: substitute(term, meanings), definitions)


def citing(move: str, *results: Relation) -> Rule[Term]:
    """Replace terms by their known values, and tidy up."""
    values = {tidied(line.left): line.right for line in results}

    def propose(term: Term) -> Term:
        changed = _replaced(term, values)
        return term if changed == term else tidied(changed)

    return Rule(move, propose, results)


def naming(definition: Relation) -> Rule[Term]:
    """Write a name in place of what it stands for."""
    backwards = Relation(definition.right, definition.left)
    return replace(citing("name", backwards), about=(definition,))


def _replaced(term: Term, values: dict[Term, Term]) -> Term:
    """Like `substitute`, whatever the order of the factors."""
    if (value := values.get(tidied(term))) is not None:
        return value
    changed = map_children(term, lambda child: _replaced(child, values))
    return ZERO if isinstance(changed, Sum) and not factors(changed.body).coefficient else changed


class Proof:
    """A ledger in which the errors are uncorrelated, with mean zero and a common variance.

    In typed lines, m and b are the true slope and intercept, and M and B their estimators.
    """

    def __init__(self, notation: str | None, *, brief: bool = False) -> None:
        true = [unhatted(name) for name in slope_and_intercept(linear_model(notation, [X]))]
        self.slope, self.intercept = symbols(*map(hatted, true))
        errors, fixed = frozenset({ERROR}), frozenset(symbols(X, *true))
        context = Context(count=COUNT, random=errors, uncorrelated=errors, constant=fixed)
        self.ledger = Ledger(context, brief=brief)
        self.write = Writer(self.ledger, *true, M=self.slope, B=self.intercept)
        self.moments = Moments({ERROR.family})
        self.mean_zero = self.ledger.define(mean(ERROR), ZERO)
        self.common_variance = self.ledger.define(variance(ERROR), VARIANCE)
        other = structs.replace(ERROR, subscripts=(Symbol("j"),))
        self.ledger.impose(Relation(covariance(ERROR, other), ZERO))
        self.ledger.close("errors")

    def term(self, source: str) -> Term:
        return without_groups(self.write.term(source))

    def define(self, name: str, meaning: str, part: str = "") -> Relation:
        line = self.ledger.define(self.term(name), self.term(meaning))
        if self.moments.is_random(line.right):
            self.moments.random.add(symbols(line.left)[0].family)
        if part:
            self.ledger.close(part)
        return line

    def show(self, part: str, start: str | Term, *rules: Rule[Term]) -> Relation:
        """Write the chain that the rules make of a term, as a part. Return what it proves."""
        term = self.term(start) if isinstance(start, str) else start
        self.ledger.rewrite(term, rules, continues=False)
        return self.conclude(part)

    def carry_on(self, part: str, *rules: Rule[Term]) -> Relation:
        """The same, from the end of the last line."""
        self.ledger.rewrite(self.ledger.steps[-1].relation.right, rules)
        return self.conclude(part)

    def conclude(self, part: str) -> Relation:
        steps = self.ledger.close(part)
        first, last = steps[0].relation, steps[-1].relation
        return Relation(first.left, without_groups(last.right), last.sign)

    def mean_of(self, part: str, form: Relation) -> Relation:
        """Of an estimator that `form` gives as a constant plus a weighted sum of the errors."""
        rules = (written_out(form), self.moments.linearity, citing("mean-zero", self.mean_zero))
        return self.show(part, mean(form.left), *rules)

    def spread_of(self, part: str, forms: tuple[Relation, ...], *then: Rule[Term]) -> Relation:
        """The variance of one such estimator, or the covariance of two."""
        known = citing("common-variance", self.common_variance)
        return self.show(
            part,
            covariance(forms[0].left, forms[-1].left),
            written_out(*forms),
            *self.moments.spread_of_sums,
            Rule(
                "common-variance", lambda term: TAKE_OUT.propose(known.propose(term)), known.about
            ),
            *then,
        )
