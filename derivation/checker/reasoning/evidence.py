"""Which edits are evidence of a slip, given where a relation stands and what is said round it.

A second case, another convention or a parallel equation is often one edit away from a true
relation as well. Each rule here keeps such a relation from being reported.
"""

from derivation.checker.reasoning.contexts import never_symmetric, rectangular
from derivation.checker.reasoning.counts import COUNT
from derivation.checker.reasoning.departures import departure
from derivation.checker.reasoning.edits import Kind
from derivation.checker.reasoning.facts import Fact
from derivation.checker.reasoning.forms import (
    ZERO,
    addends,
    is_derivative,
    is_moment,
    is_name,
    is_numeric,
    is_statistic,
    is_zero,
    transform,
    variables,
)
from derivation.checker.reasoning.hidden import holds_for_two_values
from derivation.checker.reasoning.inquiry import Reading
from derivation.checker.reasoning.links import Link
from derivation.checker.reasoning.view import View
from derivation.lazy import lazy
from derivation.prover import Refuted
from derivation.terms import (
    Add,
    Div,
    Function,
    Group,
    Mul,
    Neg,
    Number,
    Pow,
    Relation,
    Symbol,
    Term,
    Transpose,
    children,
    symbols,
    ungroup,
    walk,
)

STALE = 25  # Displays after which a letter may have been taken for something else.
DISTANT = 8  # Displays after which a name may have been negated or rescaled without a formula.
_NEVER_MEANT = ("sign", "power", "transpose")  # No other estimator differs by just one of these.


class Evidence:
    def __init__(self, link: Link, reading: Reading, view: View) -> None:
        self.link, self.claim, self.view = link, reading.claim, view
        self.is_legible = reading.is_legible
        self.is_statistic = is_statistic(Mul((self.claim.left, self.claim.right)))
        # A new section may give a name another meaning, in words alone.
        self.is_from_afar = any(
            0 < f.order <= link.knowledge.section and f.kind == "definition" for f in view.facts
        )

    def admits(self, kind: Kind) -> bool:
        """Whether an edit of this kind would be evidence of a slip, where the relation stands."""
        link, view = self.link, self.view
        if self._is_excused(kind):
            return False
        if any(is_name(f.relation.left) and is_numeric(f.relation.right) for f in view.equations):
            return False  # Given numbers are for arithmetic to judge.
        if view.slip:
            return False  # The step may be right, and its premise the slip already reported.
        if view.plan.instead and view.expansion.random:
            return False  # The meaning in force may lack no more than an unsaid assumption.
        if kind == "term":  # Any other term may have been dropped because it is zero.
            return is_derivative(self.claim.left) and not view.equations and self._is_fresh()
        if kind in ("transpose", "order"):
            return (view.is_flat or view.context.matrices) and self._may_reshape(kind)
        stale = link.knowledge.formula - STALE
        if not link.is_derived and any(0 < f.formula < stale for f in view.facts):
            return False
        if len(view.lonely) > {"number": 1, "weight": 1, "symbol": 2}.get(kind, 0):
            return False
        if kind != "sign" and view.context.readings:
            return False  # The size of a matrix is only a guess.
        if view.is_ambiguous and kind in ("factor", "number", "weight"):
            return False  # It may be one more convention.
        if view.specimens and kind not in ("sign", "factor"):
            return False
        if link.role == "calculation" and not view.equations:
            return self._admits_in_identity(kind)
        if link.role == "calculation":
            return kind in ("sign", "factor", "power")
        if link.follows_by_arrow and kind != "sign" and self._skips_a_derivative():
            return False
        if link.follows_by_arrow:
            return kind not in ("symbol", "weight") or bool(view.equations) or view.is_closed
        if view.equations:
            return self._admits_beside_equation(kind)
        if link.role == "naming":
            return self._admits_for_a_name(kind)
        is_clear = view.is_closed and not (view.is_flat and view.facts)
        return kind in ("sign", "factor", "power") or (kind == "symbol" and is_clear)

    def _skips_a_derivative(self) -> bool:
        """Whether the arrow comes from a derivative, and the view has the equation for another."""
        latest, own = self.link.knowledge.equations, self.view.equations
        is_unused = (
            latest and latest[-1].is_stationary and latest[-1].line not in [f.line for f in own]
        )
        return bool(own and is_unused and all(fact.kind != "gradient" for fact in own))

    def _admits_in_identity(self, kind: Kind) -> bool:
        """A letter that comes or goes may have a value that the words gave it."""
        link, (left, right) = self.link, self.view.stems
        if kind not in ("symbol", "weight") or left == right:
            return True
        if link.chain.cues.may_have_premise:
            return False
        if kind == "weight":
            return right < left
        gained = right - left
        return len(gained) == 1 and f"{min(gained)}_*" in link.knowledge.mentioned

    def _admits_for_a_name(self, kind: Kind) -> bool:
        """Most edits give no more than another definition, as a first power does for a square."""
        chain, view, value = self.link.chain, self.view, self.claim.right
        if not view.is_conventional:
            if len(addends(value)) > 2 and self.is_statistic:
                return kind in ("sign", "factor", "power")
            if chain.follows:
                is_near = any(f.formula and view.knowledge.is_latest(f) for f in view.facts)
                return kind in ("sign", "power") or (kind == "factor" and is_near)
            if chain.display and view.is_closed:
                if kind == "power" and chain.signs[1:] and self.is_statistic:
                    return True  # It is only the first step of a calculation.
                if kind == "sign" and view.facts[1:] and not (chain.signs[1:] or self.is_from_afar):
                    return True  # Two definitions seldom give a third, but for a sign, by chance.
        is_odd = kind == "power" and any(map(_is_high_power, walk(value)))
        return (kind == "sign" or is_odd) and is_statistic(value)

    def _is_excused(self, kind: Kind) -> bool:
        link, cues = self.link, self.link.chain.cues
        if kind in ("factor", "number", "weight", "term") and cues.drops_constants:
            return True
        if cues.is_a_case and self._has_absolute_value:
            return True
        if link.opens and self.is_from_afar and (kind == "factor" or cues.is_a_case):
            return True
        if kind == "sign" and cues.splits_a_variance and _subtracts_variances(self.claim):
            return True
        if kind == "weight" and cues.drops_weights:
            return True
        if kind != "sign" and link.is_another_case:
            return True
        if link.role == "calculation" or link.follows_by_arrow:
            return False
        is_stated = any(not (fact.is_result or fact.is_stationary) for fact in self.view.facts)
        if is_stated and not (self.is_statistic or link.chain.display):
            return True  # In running text the same few letters serve many purposes.
        solved = link.knowledge.meaning(link.left) if link.role == "naming" else None
        if solved and solved.is_result and not link.chain.follows and kind not in _NEVER_MEANT:
            return True  # Another estimator under the same name.
        if self.view.equations and self.view.is_near and self.is_statistic:
            return False
        return cues.is_a_case or (cues.is_posed and not self.view.facts)

    @lazy
    def _has_absolute_value(self) -> bool:
        behind = (fact.relation.right for fact in self.view.facts)
        return any(map(_is_absolute, walk(self.claim.left, *behind)))

    def _is_fresh(self) -> bool:
        """Whether what is differentiated is the latest function of its name, and all of it."""
        recent = self.link.knowledge.formula - DISTANT
        is_recent = all(fact.formula >= recent for fact in self.view.facts[:1])
        is_again = self.claim.left in self.link.knowledge.stated or self.is_from_afar
        return is_recent and not (
            is_again or self.link.chain.cues.is_a_case or self.view.is_conventional
        )

    def _may_reshape(self, kind: Kind) -> bool:
        """A missing transpose shows in the shapes. Otherwise the matrix may be symmetric."""
        link, view, left = self.link, self.view, self.claim.left
        if link.role == "naming" and (kind == "order" or view.is_conventional or not view.facts):
            return False
        if kind == "order":
            return view.is_closed and not view.equations
        if self.is_legible:
            return bool(self._designs) and (link.is_derived or link.role == "naming")
        if variables(left):
            return False  # Some authors write a gradient as a row.
        is_marked = link.role == "calculation" and Transpose in map(type, walk(left))
        return is_marked or bool(view.refutation and view.refutation.misshapen)

    def _admits_beside_equation(self, kind: Kind) -> bool:
        if not self.view.is_near:
            return kind == "sign" and self.is_statistic
        # The second of two normal equations is one factor or power away from the first.
        sides = (self.claim.left, self.claim.right)
        parallel = any(map(is_zero, sides)) and all(len(addends(side)) == 1 for side in sides)
        if not self.is_statistic and any(is_numeric(s) and not is_zero(s) for s in sides):
            return False  # A row of a system, which may have no solution.
        if kind == "symbol":
            return self.is_statistic and self.link.role == "naming"
        if kind in ("weight", "sums"):
            return self.is_statistic and self.link.is_derived
        return kind in ("sign", "factor", "number", "inverse") or (kind == "power" and not parallel)

    def _may_be_rescaled(self) -> bool:
        """Authors negate, halve and average a loss or a residual, and keep its name."""
        link, view = self.link, self.view
        if link.role == "naming":
            return not (view.equations or link.follows_by_arrow or link.chain.follows)
        if not (link.opens and is_derivative(link.left)):
            return False
        recent = link.knowledge.formula - DISTANT
        return bool(view.facts) and all(
            f.formula < recent or f.kind == "convention" for f in view.facts[:1]
        )

    def refutation(self, fixed: Relation, kind: Kind) -> Refuted | None:
        """The counterexample, if the proof of the edited relation shows that there is a slip."""
        if not self._is_telling(fixed, kind) or departure(self.claim, self.view, self.view.facts):
            return None
        with self.link.knowledge.budget.aside():  # An excuse is never lost for want of work.
            return self._unless_excused(fixed, kind)

    def _unless_excused(self, fixed: Relation, kind: Kind) -> Refuted | None:
        works_out = self.link.opens and is_derivative(fixed.left)
        if works_out and kind != "sign" and self.view.prove(Relation(fixed.left, ZERO), given=()):
            return None  # The definition in force does not hold the variable, so it is another's.
        if self._may_be_rescaled() and self.view.is_multiple(fixed, self.claim):
            return None
        view = self.view
        refutation = view.refutation or (view.square_refutation if kind == "order" else None)
        refutation = refutation or (view.misfit(fixed) if kind == "transpose" else None)
        # A sign that is mended whatever the sizes are is wrong whatever they are.
        refutation = refutation or (view.sized_refutation if kind == "sign" else None)
        if refutation is None:
            return None
        if kind != "sign" and view.knowledge.two_valued and holds_for_two_values(self.claim, view):
            return None
        # A term that a usual assumption makes zero is still written with its own sign and factor.
        is_trivial = _bare(fixed.left) == _bare(fixed.right) or _are_variances(fixed)
        if (is_trivial or kind not in ("sign", "factor")) and self.view.needs:
            return None
        return refutation

    @lazy
    def _designs(self) -> set[Symbol]:
        """Within a chain, Q is never a way to write its transpose."""
        claim = self.claim
        return rectangular(claim) | (set() if self.link.opens else never_symmetric(claim))

    def _turns_a_design(self, fixed: Relation) -> bool:
        new, old = (walk(claim.left, claim.right) for claim in (fixed, self.claim))
        turned = map(Transpose, self._designs)
        is_turned = any(new.count(letter) != old.count(letter) for letter in turned)
        return is_turned and rectangular(fixed) >= rectangular(self.claim)

    def _is_telling(self, fixed: Relation, kind: Kind) -> bool:
        link, claim = self.link, self.claim
        if _bare(fixed.left) == _bare(fixed.right):
            # Such as x_i^2 = x_i, which says something about x.
            return kind == "sign" and (link.role == "calculation" or link.follows_by_arrow)
        if _cancellations(fixed) > _cancellations(claim):
            return False  # That only strikes a term out.
        if kind == "transpose" and self.is_legible and not self._turns_a_design(fixed):
            return False
        if not link.opens:
            return True
        if is_name(claim.left) and claim.left in set(walk(fixed.right)) - set(walk(claim.right)):
            return False  # No formula for a name is mended by putting the name into it.
        if kind == "number" and is_moment(claim.left) and COUNT not in symbols(claim.right):
            return COUNT not in symbols(fixed.right)  # The sample may have just that size.
        if kind == "number" and link.role != "calculation" and not _keeps_terms(fixed, claim):
            return False
        # A variant of what was only stated is another case. One of a result is miscopied.
        twin = next((fact for fact in self.view.facts if _is_variant(fixed, fact, self.view)), None)
        if twin is None or (link.follows_by_arrow and kind == "sign"):
            return True
        is_known = twin.is_result or twin.kind in ("gradient", "convention") or twin.is_stationary
        is_known &= not link.chain.cues.is_a_case
        is_worked = self.is_statistic or link.role == "calculation"
        return is_known and is_worked and (kind in _NEVER_MEANT or link.role == "calculation")


def _cancellations(claim: Relation) -> int:
    """How many differences such as n - n it has, and terms such as 0 x, 0/n or n/n."""
    nodes = walk(claim.left, claim.right)
    differences = sum(n.terms[1:] == (Neg(n.terms[0]),) for n in nodes if type(n) is Add)
    zeros = sum(ZERO in children(n) for n in nodes if isinstance(n, Mul | Div))
    return differences + zeros + sum(n.numerator == n.denominator for n in nodes if type(n) is Div)


def _is_absolute(node: Term) -> bool:
    return type(node) is Function and node.name == "abs"


def _are_variances(claim: Relation) -> bool:
    sides = (claim.left, claim.right)
    return all(isinstance(side, Function) and side.name in ("Var", "Cov") for side in sides)


def _subtracts_variances(claim: Relation) -> bool:
    match addends(claim.right):
        case [first, Neg(second)]:
            return _are_variances(Relation(first, second))
    return False


def _keeps_terms(fixed: Relation, claim: Relation) -> bool:
    """Turning n - 2 into n - 0 is a different estimator, not a repair."""
    return all(
        is_numeric(new) or not any(map(is_zero, walk(new))) or new == old
        for new, old in ((fixed.left, claim.left), (fixed.right, claim.right))
    )


def _is_high_power(node: Term) -> bool:
    return isinstance(node, Pow) and isinstance(node.exponent, Number) and node.exponent.value > 2


def _bare(term: Term) -> Term:
    return transform(term, ungroup)


def _is_variant(fixed: Relation, fact: Fact, view: View) -> bool:
    """Whether the edited relation only repeats the fact, but for signs."""
    return _outline(fixed if fact.kind == "stated" else view.read(fixed)) == _outline(fact.relation)


def _outline(relation: Relation) -> set[Term]:
    def unsigned(node: Term) -> Term:
        return node.body if isinstance(node, Neg | Group) else node

    return {transform(relation.left, unsigned), transform(relation.right, unsigned)}
