"""Decide what each equals sign of a chain does: define, impose, conclude or slip."""

from msgspec.structs import replace

from derivation.checker.reasoning import findings
from derivation.checker.reasoning.constants import up_to_constant
from derivation.checker.reasoning.divisors import zero_divisor
from derivation.checker.reasoning.edits import Side
from derivation.checker.reasoning.facts import Fact
from derivation.checker.reasoning.forms import (
    ZERO,
    is_derivative,
    is_first_derivative,
    is_name,
    is_numeric,
    is_plain_name,
    is_zero,
)
from derivation.checker.reasoning.givens import (
    by_form,
    gives_a_moment,
    repeated_definition,
    undecided,
)
from derivation.checker.reasoning.indirect import judge_indirectly
from derivation.checker.reasoning.inquiry import Inquiry, Proof
from derivation.checker.reasoning.knowledge import Knowledge
from derivation.checker.reasoning.links import Link
from derivation.checker.reasoning.misreadings import is_new_condition, other_meaning
from derivation.checker.reasoning.recording import Recorder
from derivation.checker.reasoning.repairs import fails_by_itself, find_repair
from derivation.checker.reasoning.script import EQUALS, Chain
from derivation.checker.reasoning.suspicion import (
    fits_one_column,
    other_variable,
    solved_equation,
    unrepairable,
)
from derivation.checker.steps import Finding
from derivation.terms import Matrix, Relation, Term, latex, walk

MAX_ANCHORS = 2


class Equalities:
    """Judges the run of equals signs that starts at one side of a chain."""

    def __init__(
        self,
        chain: Chain,
        sides: list[tuple[Term, ...]],
        found: list[Finding | None],
        knowledge: Knowledge,
    ) -> None:
        self.chain, self.sides, self.found, self.knowledge = chain, sides, found, knowledge
        start = end = len(found)
        while end < len(chain.signs) and chain.signs[end].text in EQUALS:
            end += 1
        self.run = range(start, end + 1)
        self.head = next(iter(sides[start]), None)
        self.anchors: list[Term] = []  # Earlier sides, to which the chain may return after a break.
        self.recorder = Recorder(knowledge, self.head, chain.is_supposed)

    def judge(self, number: int, computed: Finding | None) -> Finding:
        """`computed` is what arithmetic made of the link."""
        if computed and computed.status == "wrong" and self._puts_numbers_in_a_slip(number):
            return findings.assumed("its formula has just been reported")
        if computed and computed.status != "assumed":
            return computed
        indirect = judge_indirectly(self.chain, self.found, self.knowledge)
        if not self.sides[number + 1]:
            if number == self.run.start and self.head and is_name(self.head):
                self.knowledge.forget(self.head)
            return computed or indirect or findings.unreadable(self.chain.sides[number + 1])
        at = next((at for at in range(number, self.run.start - 1, -1) if self.sides[at]), None)
        if at is None:
            return computed or indirect or findings.unreadable(self.chain.sides[number])
        link = Link(self.chain, self.sides, self.run, at, number, self.knowledge)
        if computed:
            return self._beside_numbers(link, computed)
        if finding := zero_divisor(link):
            self.anchors.append(link.left)
            return finding
        finding = by_form(link, self.recorder) or self._set_to_zero(link) or self._ask(link)
        if at < number and finding.status in ("assumed", "unchecked"):
            return indirect or findings.unreadable(self.chain.sides[number])
        return finding

    def _puts_numbers_in_a_slip(self, number: int) -> bool:
        before = self.found[number - 1] if number > self.run.start else None
        is_formula = not all(map(is_numeric, self.sides[number]))
        return is_formula and before is not None and before.status == "wrong"

    def _beside_numbers(self, link: Link, computed: Finding) -> Finding:
        """Given numbers may belong to another example, so they are never found wrong here."""
        left = link.left
        if is_numeric(left) or (is_name(left) and self.knowledge.is_new(left)):
            return computed
        has_grid = Matrix in map(type, walk(link.right))
        if self.chain.display and not has_grid and (proof := link.inquiry.proof()):
            return self._accept(proof, link) if proof.equations or not is_name(left) else computed
        if link.sign.text != "≈" and (self.chain.is_supposed or not is_name(left)):
            self.recorder.took(left, link.right, link.opens)
        return computed

    def _set_to_zero(self, link: Link) -> Finding | None:
        left, right = link.left, link.right
        subject = right if is_zero(left) else self.head if is_zero(right) else None
        if not (subject and is_first_derivative(subject)) or self.recorder.zeroed:
            return None
        proof = link.inquiry.readings[0].identity() if is_zero(right) else None
        if proof:
            return findings.proved(proof)
        if link.opens and (repair := other_variable(link)):
            self.recorder.set_to_zero(repair.fixed)
            return findings.repaired(repair, "the next row does not follow from this: ")
        self.recorder.set_to_zero(right if is_zero(left) else left)
        return findings.assumed("sets the derivative to zero")

    def _ask(self, link: Link) -> Finding:
        if definition := repeated_definition(link):
            return self._repeated(definition)
        proof = link.inquiry.proof()
        if (proof is None or not proof.is_sound) and (rejoined := self._rejoin(link)):
            return rejoined
        if proof is None and (misfit := fits_one_column(link)):
            self.recorder.slipped(link.left, link.right, link.opens, None)
            return findings.refuted(misfit)
        if proof and proof.guess and not self._starts_off(link) and (sign := fails_by_itself(link)):
            self.anchors += link.left, sign.fixed
            self.recorder.slipped(link.left, link.right, link.opens, sign.fixed)
            return findings.repaired(sign)
        if proof and not (proof.slip and fails_by_itself(link)):
            return self._accept(proof, link)
        if finding := self._copied_derivative(link):
            return finding
        self.anchors.append(link.left)
        if link.sign.text == "≈":
            return undecided(link)
        if not self._starts_off(link) and (finding := up_to_constant(link)):
            self.recorder.took(link.left, link.right, link.opens)
            return finding
        finding = self._rescaled(link) or self._solution(link) or self._slip(link)
        if finding is None:
            finding = undecided(link)
            self.recorder.took(link.left, link.right, link.opens)
        return finding

    def _accept(self, proof: Proof, link: Link) -> Finding:
        left, right, after = proof.claim.left, proof.claim.right, link.number + 1
        self.sides[after] = (right, *(side for side in self.sides[after] if side != right))
        if link.opens and is_plain_name(left):
            key = self.knowledge.loose_key
            own = [
                fact
                for fact in proof.facts
                if is_name(fact.relation.left) and key(fact.relation.left) == key(left)
            ]
            if own and own[0].kind == "convention":
                with self.knowledge.deriving():
                    self.recorder.opened(left, right, None)
                return findings.assumed(f"defines {latex(left)}, as it is usually meant")
            if own and own[0].relation.right == right and not (proof.equations or proof.slip):
                return self._repeated(own[0])
        self.recorder.followed(left, right, link.opens, proof)
        return findings.proved(proof)

    def _repeated(self, definition: Fact) -> Finding:
        self.recorder.named = True
        self.knowledge.replaced.pop(definition.order, None)
        return findings.assumed(f"repeats line {definition.line}")

    def _rejoin(self, link: Link) -> Finding | None:
        """A side that equals one from before the last break, whatever came between."""
        for anchor in self.anchors[-MAX_ANCHORS:]:
            claims = [Relation(anchor, right) for right in self.sides[link.number + 1][:2]]
            aim = link.aim(self.run.start if anchor == self.head else link.at)
            self.knowledge.budget.renew()
            proof = Inquiry(self.knowledge, claims, replace(aim, by_equations=False)).proof()
            if proof and proof.is_sound:
                self.anchors.clear()
                self.recorder.rejoined(proof.claim.right)
                return findings.proved(proof, "an earlier side of the chain")
        return None

    def _copied_derivative(self, link: Link) -> Finding | None:
        """What a derivative was found to be, set to zero without its name."""
        claim = Relation(link.left, link.right)
        for fact in self.knowledge.gradients.values() if link.opens else ():
            if fact.relation == claim:
                self.knowledge.impose(claim, fact.slip, stationary=True)
                return findings.assumed(f"sets the derivative on line {fact.line} to zero")
        return None

    def _rescaled(self, link: Link) -> Finding | None:
        """In a chain that is zero, a side may be any multiple of the one before."""
        left, right = link.left, link.right
        if link.opens or not any(map(is_zero, link.terms())) or is_derivative(left):
            return None
        if is_zero(left) or is_zero(right) or not (view := link.inquiry.readings[0].fullest):
            return None
        if view.prove(Relation(right, ZERO), given=()) or not view.prove(
            Relation(right, ZERO), given=[Relation(left, ZERO)]
        ):
            return None
        self.knowledge.impose(Relation(right, ZERO), self.recorder.slip)
        return findings.assumed("a multiple of the side before it, and both are set to zero")

    def _solution(self, link: Link) -> Finding | None:
        if link.role != "naming" or not (premise := solved_equation(link)):
            return None
        self.recorder.opened(link.left, link.right, premise.slip)
        if premise.slip:
            return findings.carried(premise.slip)
        return findings.assumed(f"a solution of line {premise.line}, perhaps not the only one")

    def _starts_off(self, link: Link) -> bool:
        """Whether its left side has just been reported, so that it is bound to fail too."""
        before = None if link.opens else self.found[link.at - 1]
        return before is not None and before.status == "wrong"

    def _slip(self, link: Link) -> Finding | None:
        left, right, opens, recorder = link.left, link.right, link.opens, self.recorder
        if opens and gives_a_moment(link):
            return None
        before = None if opens else self.found[link.at - 1]
        if self._starts_off(link) or (opens and is_new_condition(Relation(left, right))):
            return None
        if reason := other_meaning(Relation(left, right), opens):
            finding = undecided(link) if link.role == "naming" else findings.unchecked(reason)
            recorder.took(left, right, opens)
            return finding
        doubtful = before is None or before.status in ("assumed", "unchecked")
        sides: tuple[Side, ...] = ("right", "left") if doubtful else ("right",)
        self.knowledge.budget.renew()
        repair = find_repair(link, sides)
        if repair and repair.side == "left" and not opens:
            self.found[link.at - 1] = findings.repaired(repair, "this does not equal the next: ")
            recorder.rejoined(right)
            line = self.chain.signs[link.at - 1].start.line
            return findings.assumed(f"follows once line {line} is repaired")
        if repair:
            fixed = repair.fixed if repair.side == "right" else None
            self.anchors += filter(None, [fixed])
            recorder.slipped(left, right, opens, fixed)
            return findings.repaired(repair)
        self.knowledge.budget.renew()
        if (opens or not recorder.slip) and (refutation := unrepairable(link)):
            recorder.slipped(left, right, opens, None)
            return findings.refuted(refutation)
        return None
