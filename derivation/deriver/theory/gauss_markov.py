"""The topic `gauss-markov`: no linear unbiased estimator of the slope varies less."""

from dataclasses import dataclass

from msgspec.structs import replace

from derivation.deriver import datasets
from derivation.deriver.request import Draft, Request
from derivation.deriver.theory import examples
from derivation.deriver.theory.proofs import EXPAND, Proof, citing, written_out
from derivation.deriver.theory.slope import Slope, prove_slope
from derivation.terms import Relation, latex


@dataclass(frozen=True)
class Rival:
    excess: Relation  # d_i.
    variance: Relation
    bound: Relation


def prove(proof: Proof) -> tuple[Slope, Rival]:
    slope = prove_slope(proof)
    ledger, write = proof.ledger, proof.write
    name = latex(replace(proof.slope, accents=("tilde",)))
    rival = proof.define(name, r"\sum a_i y_i", "rival")
    expanded = proof.show(
        "rival-expanded", rival.left, written_out(rival), written_out(slope.model), *EXPAND
    )
    proof.mean_of("rival-mean", expanded)

    unbiased = [ledger.impose(write.relation(s)) for s in (r"\sum a_i x_i = 1", r"\sum a_i = 0")]
    ledger.close("constraints")
    ledger.assume(*unbiased)
    use_constraints = citing("constraints", *unbiased)
    in_errors = proof.show("rival-in-errors", rival.left, written_out(expanded), use_constraints)
    spread = proof.spread_of("rival-spread", (in_errors,))

    excess = proof.define("d_i", "a_i - k_i", "excess")
    overlap = proof.show(
        "overlap", r"\sum a_i k_i", written_out(slope.weight), *EXPAND, use_constraints
    )
    known = citing("known-sums", overlap, slope.sums[-1])
    cross = proof.show("cross-term", r"\sum k_i d_i", written_out(excess), *EXPAND, known)

    ledger.claim(spread, "known-means", spread)
    write.then(r"\sigma^2 \sum (k_i + d_i)^2", "name", excess)
    ledger.rewrite(ledger.steps[-1].relation.right, (*EXPAND, citing("known-sums", cross)))
    write.then(r"\operatorname{Var}(M) + \sigma^2 \sum d_i^2", "known-means", slope.variance)
    variance = Relation(spread.left, ledger.steps[-1].relation.right)
    least = Relation(variance.right, slope.variance.left, "≥")
    ledger.claim(least, "squares", kind="chain", squares=write.term(r"\sigma^2 \sum d_i^2"))
    bound = proof.conclude("rival-variance")

    forms = written_out(rival, slope.linear)
    ledger.rewrite(proof.term(f"{name} - M"), [forms], continues=False)
    write.then(r"\sum (a_i - k_i) y_i", "join-sums")
    write.then(r"\sum d_i y_i", "name", excess)
    ledger.close("difference")
    return slope, Rival(excess, variance, bound)


def draft(request: Request) -> Draft:
    proof = Proof(request.notation, brief=request.brief)
    slope, rival = prove(proof)
    return examples.line_draft(
        request,
        proof,
        slope,
        (rival.variance, rival.bound),
        examples.end_points(slope.weight, rival.excess),
        sample=datasets.STUDY,
        rival=rival,
    )
