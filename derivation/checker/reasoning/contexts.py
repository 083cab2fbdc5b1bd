"""What the prover is told about the symbols of a step, besides definitions and equations."""

from collections.abc import Sequence

from msgspec.structs import replace

from derivation.checker.reasoning.expansion import Expansion
from derivation.checker.reasoning.forms import MOMENTS, NOISE, RESPONSES, TWO, is_statistic
from derivation.prover import Context
from derivation.prover.randomness import Assumption, assuming, usual_assumptions, with_randomness
from derivation.terms import (
    Add,
    Call,
    Mul,
    Pow,
    Relation,
    Symbol,
    Transpose,
    latex,
    number,
    walk,
)
from derivation.terms.tree import neighbours

_OFTEN_SYMMETRIC = {*"ABCDGHKMPRSVW", "\\Sigma", "\\Omega", "\\Lambda", "\\Psi"}
_OTHER_SIZES = frozenset("NpkKdDmq")
_DESIGNS = {*"AQXZ", "\\Phi"}
_NEVER_SYMMETRIC = {*"QUXZ", "\\Phi"}
_OBEY_RULES = MOMENTS | {"=", "SE", "se", "Bias", "bias", "MSE"}
_ARGUMENTS = tuple(Symbol(f"\\{name}") for name in ("xi", "zeta", "omega", "nu", "rho", "chi"))


def assumptions_for(expansion: Expansion) -> Context:
    knowledge = expansion.knowledge
    known = knowledge.assumptions
    if not expansion.random:
        # A counterexample to plain algebra is clearer in numbers than in distributions.
        nothing: frozenset[Symbol] = frozenset()
        known = replace(known, random=nothing, independent=nothing, uncorrelated=nothing)
    elif knowledge.independence:
        leaves = _undefined(expansion)
        families = {symbol.family for symbol in known.random}
        random = [s for s in leaves if s.family in families] or filter(_looks_random, leaves)
        known = replace(known, independent=known.independent.union(random))
    if expansion.random and (estimates := _estimates(expansion)):
        known = replace(known, random=known.random.union(estimates))
    if knowledge.fixed:
        known = assuming(known, [Assumption("", constant=knowledge.fixed)])
        known = replace(known, constant=known.constant | knowledge.fixed)
    # A covariance Σ is seldom that of all n observations.
    sized = {matrix: ("n", "n") for matrix in measured(expansion) if matrix.name != "\\Sigma"}
    unknown = expansion.uses.keys() - expansion.chosen.keys()
    if sized and "n" in unknown and _OTHER_SIZES.isdisjoint(unknown):
        readings = tuple(rf"{latex(matrix)} \text{{ is }} n \times n" for matrix in sized)
        known = replace(known, shapes={**sized, **known.shapes}, readings=readings)
    return (
        replace(known, matrices=False) if known.matrices and _is_about_numbers(expansion) else known
    )


def _is_about_numbers(expansion: Expansion) -> bool:
    """Whether sums, bars or moments show that the capitals of a step are not matrices."""
    capitals = {key for key in expansion.uses if len(key) == 1 and key.isupper()}
    are_variables = expansion.random and capitals <= {*"XYZ"}
    return not expansion.matrices and (are_variables or any(k[-1] == "*" for k in expansion.uses))


def unsaid(claim: Relation, context: Context) -> list[Assumption]:
    """What authors often leave unsaid about random variables."""
    usual = usual_assumptions(claim, with_randomness([claim.left, claim.right], context))
    return [assumption for assumption in usual if not assumption.random]


def as_usual(
    claim: Relation, context: Context, expansion: Expansion, usual: Sequence[Assumption]
) -> Context:
    context = replace(context, symmetric=context.symmetric.union(maybe_symmetric(expansion)))
    return assuming(with_randomness([claim.left, claim.right], context), list(usual))


def maybe_symmetric(expansion: Expansion) -> tuple[Symbol, ...]:
    known = expansion.knowledge.assumptions.symmetric
    leaves = _undefined(expansion) if expansion.matrices else []
    return tuple(s for s in leaves if s.name in _OFTEN_SYMMETRIC and s not in known)


def measured(expansion: Expansion) -> list[Symbol]:
    """The matrices under a determinant, whose size matters, that the text has given no shape."""
    known = expansion.knowledge.assumptions.shapes
    letters = expansion.measured if expansion.matrices else []
    return [s for s in letters if s.name in _OFTEN_SYMMETRIC and s not in known]


def rectangular(claim: Relation) -> set[Symbol]:
    """The letters of X^T X and A^T A, which would be written as squares if they were symmetric."""
    return {
        right
        for left, right in neighbours(claim.left, claim.right)
        if type(right) is Symbol and right.name in _DESIGNS and left == Transpose(right)
    }


def never_symmetric(claim: Relation) -> set[Symbol]:
    """The designs and orthogonal factors that it transposes, which nobody takes to be symmetric."""
    turned = (node.body for node in walk(claim.left, claim.right) if type(node) is Transpose)
    return {s for s in turned if type(s) is Symbol and s.name in _NEVER_SYMMETRIC and not s.indices}


def specimens_for(expansion: Expansion) -> tuple[Relation, ...]:
    """A made-up definition for each function that has none."""
    calls = [use for use in expansion.leaves() if type(use) is Call]
    if not all(map(_is_arbitrary, calls)):
        return ()
    kinds = dict.fromkeys((call.function, len(call.arguments)) for call in calls)
    families = [function.family for function, _ in kinds]  # f_1 is one of the f_j.
    specimen = _line if expansion.random else _curve
    return tuple(specimen(f, arity, families.index(f.family)) for f, arity in kinds)


def _undefined(expansion: Expansion) -> list[Symbol]:
    return [use for use in expansion.leaves() if type(use) is Symbol]


def _estimates(expansion: Expansion) -> list[Symbol]:
    """Names that are left folded, and whose definitions show that they are random."""
    knowledge = expansion.knowledge
    sources = RESPONSES | knowledge.noise_families
    meanings = ((symbol, knowledge.meaning(symbol)) for symbol in _undefined(expansion))
    profiles = [
        (s, fact.profile(knowledge.vocabulary))
        for s, fact in meanings
        if fact and is_statistic(fact.relation.right)
    ]
    return [
        symbol
        for symbol, profile in profiles
        if symbol.name.islower() and not (profile.moments or sources.isdisjoint(profile.stems))
    ]


def _is_arbitrary(call: Call) -> bool:
    """An expectation or an event obeys rules that an example would break."""
    return call.function.name not in _OBEY_RULES and len(call.arguments) <= len(_ARGUMENTS)


def _curve(function: Symbol, arity: int, place: int) -> Relation:
    """A positive function that is neither even nor odd."""
    arguments = _ARGUMENTS[:arity]
    parts = (*(Pow(argument, TWO) for argument in arguments), arguments[0], number(place + 1))
    return Relation(Call(function, arguments), Add(parts))


def _line(function: Symbol, arity: int, place: int) -> Relation:
    """One whose moments are easy. With a hat, it is random even at a fixed point."""
    arguments = _ARGUMENTS[:arity]
    height = Symbol("c", (number(place + 1),), function.accents)
    return Relation(
        Call(function, arguments), Add((Mul((number(place + 2), arguments[0])), height))
    )


def _looks_random(symbol: Symbol) -> bool:
    return symbol.name in NOISE - {"e"} or symbol.name in tuple("UVWXYZy")
