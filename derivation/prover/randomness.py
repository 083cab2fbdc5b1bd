"""Guess what is random, and list the assumptions that authors often leave unsaid."""

from collections.abc import Iterator, Sequence
from functools import cache
from math import inf
from typing import NamedTuple

from msgspec.structs import replace

from derivation.kernel.context import Context, families, head
from derivation.kernel.expr import Expr, nodes
from derivation.kernel.meaning import NOUGHT
from derivation.kernel.problem import relevant
from derivation.kernel.scope import SQUARE, reach
from derivation.kernel.survey import MOMENTS, survey
from derivation.terms import nodes as t
from derivation.terms import walk
from derivation.terms.nodes import Relation, Symbol, Term
from derivation.terms.printer import latex
from derivation.terms.tree import children, symbols, ungroup

_ERRORS = {r"\epsilon", r"\varepsilon", "e", "u"}
_USUALLY_RANDOM = {*_ERRORS, *"yUVWXYZ"}
_SIZE = Symbol("N")
_CONSTANTS = {
    *"abckn",
    *(rf"\{name}" for name in ("alpha", "beta", "mu", "sigma", "theta", "lambda")),
}


class Assumption(NamedTuple):
    text: str
    independent: frozenset[Symbol] = frozenset()
    constant: frozenset[Symbol] = frozenset()
    random: frozenset[Symbol] = frozenset()
    laws: tuple[Relation, ...] = ()


def _is_law(definition: Relation) -> bool:
    """Var(ε) = σ² constrains ε. Var(x) = Σ(x_i - x̄)²/n only names a sample quantity."""
    left = definition.left
    if type(left) is not t.Function or left.name not in MOMENTS:
        return False
    named, right = survey(left), survey(definition.right)
    if named.indexed or right.features & MOMENTS:
        return True
    return not ("sum" in right.features and named.families.keys() & right.indexed) and not any(
        symbol.name == "S" and symbol.indices for symbol in right.symbols
    )


def with_randomness(terms: list[Term], context: Context) -> Context:
    """The context with its laws as equations, and with every random letter marked."""
    if not (
        context.definitions or context.equations or reach(terms, context)[0].features & MOMENTS
    ):
        return context
    laws = {d.left: d for d in context.definitions if _is_law(d)}
    if laws:
        rest = tuple(d for d in context.definitions if d.left not in laws)
        context = replace(context, definitions=rest, equations=(*laws.values(), *context.equations))
    moments = _moments(terms, context)
    if not moments:
        return context
    arguments = [argument for moment in moments for argument in moment.arguments]
    alone = {symbol.family for argument in arguments if (symbol := _alone(argument))}
    inside = reach(arguments, context)[0]
    is_matrix = context.matrices or bool(reach(terms, context)[0].features & {"matrix", "tr"})
    declared = context.random_families
    fixed = families(context.constant) | (inside.limits - alone - declared) | {"I", "1"}
    if "N" in alone - declared and _is_bare(_SIZE, terms) and not _has_law(_SIZE, context):
        fixed |= {"N"}  # As in E[N] = N.
    if "X" in inside.indexed - declared - alone and _divides_by_x(arguments, context):
        fixed |= {"X"}
    defined = {d.left for d in context.definitions}
    chosen, candidates = set(), []
    for symbol in inside.symbols:
        if symbol.family in fixed or symbol in defined:
            continue
        candidates.append(symbol)
        usual = symbol.name in (_ERRORS | {"y", "Y"} if is_matrix else _USUALLY_RANDOM)
        named = symbol.name in _CONSTANTS and not (symbol.name == "b" and symbol.indices)
        if (
            usual
            or symbol.accents
            or symbol.family in declared
            or (symbol.family in alone and not named)
        ):
            chosen.add(symbol)
    if not chosen:
        chosen = {symbol for symbol in candidates if symbol.name in "xzABT"}
        chosen |= {symbol for symbol in candidates if symbol.name in "XZ" and not candidates[1:]}
    return replace(context, random=context.random | chosen)


def _moments(terms: list[Term], context: Context) -> list[t.Function]:
    sides = [side for e in relevant(terms, context) for side in (e.left, e.right)]
    found, definitions = reach(terms + sides, context)
    return [moment for moment in found.moments if all(moment != d.left for d in definitions)]


def _divides_by_x(arguments: list[Term], context: Context) -> bool:
    """Weights such as (X_i - X̄) / Σ(X_i - X̄)² belong to a regression on fixed values."""
    found, definitions = reach(arguments, context)
    nodes = walk(*arguments, *(definition.right for definition in definitions))
    divisors = [node.denominator for node in nodes if type(node) is t.Div]
    has_responses = not found.indexed.isdisjoint({"Y", "y", r"\epsilon", "u", "e"})
    return has_responses and "X" in reach(divisors, context)[0].indexed


def _is_bare(symbol: Symbol, terms: Sequence[Term]) -> bool:
    """Whether it stands outside every expectation somewhere."""
    outer = (term for term in terms if not (isinstance(term, t.Function) and term.name in MOMENTS))
    return any(term == symbol or _is_bare(symbol, children(term)) for term in outer)


def _has_law(symbol: Symbol, context: Context) -> bool:
    laws = (e.left for e in context.equations if isinstance(e.left, t.Function))
    return any(law.arguments == (symbol,) for law in laws)


def _alone(term: Term) -> Symbol | None:
    term = ungroup(term)
    if type(term) is t.Transpose:
        return _alone(term.body)
    return head(term) if isinstance(term, Symbol | t.Mean | t.Pow) else None


def usual_assumptions(claim: Relation, context: Context) -> Iterator[Assumption]:
    """Those that the context, as `with_randomness` left it, does not already settle."""
    terms = [claim.left, claim.right]
    moments = _moments(terms, context)
    if not moments:
        return
    found = reach(terms, context)[0]
    defined = {
        definition.left.family
        for definition in context.definitions
        if isinstance(definition.left, Symbol)
    }
    random = {s.family: s for s in found.symbols if s.family in families(context.random) - defined}
    leaves = [symbol for symbol in random.values() if not symbol.accents]
    names = ", ".join(
        dict.fromkeys(latex(replace(s, subscripts=(), superscripts=())) for s in leaves)
    )
    # An author who writes Cov(X, Y) in a formula is not taking it to be zero.
    speaks_of_cov = NOUGHT not in terms and any(
        m.name in ("Cov", "Corr") and all(map(_alone, m.arguments)) and len(set(m.arguments)) > 1
        for m in moments
    )
    if (
        leaves
        and not speaks_of_cov
        and not families(frozenset(leaves)) <= families(context.independent)
    ):
        yield Assumption(f"the values of {names} are independent", independent=frozenset(leaves))
    varying = {s.family for m in moments if m.name != "E" for s in map(_alone, m.arguments) if s}
    design = (
        frozenset(s for s in leaves if s.name in "xX" and s.family not in varying)
        - context.independent
    )
    if design and any(s.name in _ERRORS | {"y", "Y"} for s in leaves):
        yield Assumption(f"{latex(min(design, key=latex))} is fixed", constant=design)
    stated = {
        (m.name, _family(m))
        for e in context.equations
        for m in (e.left, e.right)
        if isinstance(m, t.Function)
    }
    for symbol in leaves:
        for name, law in _usual_laws(symbol, found.indexed, list(found.symbols), context):
            if (name, symbol.family) not in stated:
                yield Assumption(latex(law), laws=(law,))
    for moment in moments:
        alone = _alone(moment.arguments[0])
        if alone and alone.family not in families(context.random | context.constant) | defined:
            yield Assumption(f"{latex(alone)} is random", random=frozenset([alone]))


def _family(moment: Term) -> str:
    return next((symbol.family for symbol in symbols(moment)), "")


def _usual_laws(
    symbol: Symbol, indexed: set[str], present: list[Symbol], context: Context
) -> Iterator[tuple[str, Relation]]:
    plain = replace(symbol, subscripts=(), superscripts=())
    each = replace(plain, subscripts=(Symbol("i"),)) if symbol.family in indexed else plain
    is_vector = context.shapes.get(plain, ("1", "1")) != ("1", "1")
    each = plain if is_vector else each
    mu, sigma = Symbol(r"\mu"), Symbol(r"\sigma")
    variance: Term = t.Pow(sigma, SQUARE)
    values: dict[str, Term] = {}
    if each != plain:  # Identically distributed.
        model = (
            plain if plain in present else replace(plain, subscripts=(t.Number(SQUARE.value / 2),))
        )
        values = {name: t.Function(name, (model,)) for name in ("E", "Var") if model in present}
    if symbol.name in _ERRORS:
        values["E"] = NOUGHT
    elif mu in present:
        values["E"] = mu
    if sigma in present:
        values["Var"] = t.Mul((variance, Symbol("I"))) if is_vector else variance
    for name, value in values.items():
        yield name, Relation(t.Function(name, (each,)), value)


def beyond_covariances(expr: Expr) -> bool:
    """Whether it needs higher moments, which a stated law may fix and a sample would not match."""

    @cache
    def degree(node: Expr) -> float:
        if not node.random:
            return 0
        degrees = list(map(degree, node.args))
        match node.op:
            case "var":
                return 1
            case "mul" | "chain":
                return sum(degrees)
            case "pow" if node.args[1].data in (1, 2):
                return degrees[0] * int(node.args[1].data)
            case "pow" | "function" | "product" | "inverse" | "det":
                return inf
        return max(degrees)

    return any(node.op == "expect" and degree(node.args[0]) > 2 for node in nodes(expr))


def assuming(context: Context, assumptions: list[Assumption]) -> Context:
    fixed = frozenset[Symbol]().union(*(a.constant for a in assumptions))

    def still_random(group: frozenset[Symbol]) -> frozenset[Symbol]:
        return frozenset(symbol for symbol in group if symbol.family not in families(fixed))

    laws = [law for a in assumptions for law in a.laws if _family(law.left) not in families(fixed)]
    shapes = {Symbol("I"): ("?", "?"), **context.shapes} if context.shapes else context.shapes
    return replace(
        context,
        independent=still_random(context.independent.union(*(a.independent for a in assumptions))),
        random=still_random(context.random.union(*(a.random for a in assumptions))),
        equations=(*laws, *context.equations),
        shapes=shapes,
    )
