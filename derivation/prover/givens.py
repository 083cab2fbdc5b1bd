"""Turn what `verify` is given into a Context: definitions, equations and assumptions."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

from msgspec.structs import replace

from derivation.errors import InputError
from derivation.kernel.context import Context, head
from derivation.kernel.meaning import NOUGHT
from derivation.kernel.names import SIZELESS
from derivation.kernel.survey import MOMENTS, survey
from derivation.terms import nodes as t
from derivation.terms.nodes import Relation, Symbol, Term
from derivation.terms.notation import Notation, ParseError
from derivation.terms.parsing.readings import parse, parse_chain
from derivation.terms.tree import ungroup, walk

_PROPERTY = re.compile(
    r"(.+?)\s*(?:\\text\{)?\s*(?:\b(?:are|is)\s+)?"
    r"\b(independent|uncorrelated|random|constant|fixed|symmetric|positive)\s*\}?\s*"
)
_SHAPE = re.compile(r"(.+?)\\in\s*\\mathbb\s*\{?R\}?\s*(?:\^\s*\{?(.+?)(?:\\times(.+?))?\}?)?\s*")
_NORMAL = re.compile(
    r"(.+?)(?:\\overset\{.*\}\{\\sim\}|\\sim)\s*(?:\\math(?:cal|rm)\s*\{?N\}?|N)\s*(?:\\left)?(\(.*)"
)
_DECLARED: dict[str, t.Sign] = {
    "positive": ">",
    "negative": "<",
    "nonnegative": "≥",
    "nonpositive": "≤",
    "nonzero": "≠",
}
_FUNCTION = re.compile(r"\s*([A-Za-z]|\\[a-z]+)\s*\([^()+-]*\)\s*=")


def relation_of(relation: Any) -> Relation:
    if isinstance(relation, Relation):
        return relation
    from derivation.terms.symbolic import from_sympy

    converted = from_sympy(relation) if getattr(relation, "is_Relational", False) else None
    if not isinstance(converted, Relation):
        raise InputError(
            f"expected LaTeX or a SymPy relation, not {relation!r}; "
            "if SymPy has already decided it, write Eq(left, right, evaluate=False)"
        )
    return converted


def declared_signs(relation: Any) -> Iterator[Relation]:
    """What the symbols of a SymPy relation were declared to be, such as positive."""
    for symbol in sorted(getattr(relation, "free_symbols", ()), key=str):
        from derivation.terms.symbolic import from_sympy

        term = from_sympy(symbol)
        signs = [sign for name, sign in _DECLARED.items() if getattr(symbol, f"is_{name}", None)]
        if signs and isinstance(term, Symbol) and not symbol.is_integer:
            yield Relation(term, NOUGHT, signs[0])


def notation_of(premises: Sequence[Any]) -> Notation:
    """A premise such as J(a, b) = ... makes J a function."""
    matches = (_FUNCTION.match(premise) for premise in premises if isinstance(premise, str))
    return Notation(functions=frozenset(match[1] for match in matches if match) - {"E"})


def contexts(premises: Sequence[Any], claim: Sequence[Relation]) -> list[Context]:
    """One Context, or two where a derivative makes it matter whether b = ... is a definition."""
    context, notation = Context(), notation_of(premises)
    if not premises:
        return [context]
    relations: list[Relation] = []
    for premise in premises:
        try:
            if not isinstance(premise, str):
                relations.append(relation_of(premise))
            elif stated := _assumption(premise, context):
                context = stated
            else:
                relations += parse_chain(premise, notation)
        except ParseError as error:
            raise InputError(f"the given {premise}: {error}") from error
    sides = [side for relation in (*claim, *relations) for side in (relation.left, relation.right)]
    varied = {ungroup(node.body) for node in walk(*sides) if isinstance(node, t.Derivative)}
    as_definitions = _sorted(relations, context, None)
    as_equations = _sorted(relations, context, varied)
    return (
        [as_equations, as_definitions]
        if varied and as_equations != as_definitions
        else [as_definitions]
    )


def _sorted(relations: list[Relation], context: Context, functions: set[Term] | None) -> Context:
    """With `functions` given, no other plain letter is taken to be defined."""
    definitions = {definition.left: definition for definition in context.definitions}
    equations, positive = list(context.equations), set(context.positive)

    def is_name(term: Term) -> bool:
        if head(term) is None or any(_covers(known, term) for known in definitions):
            return False
        if isinstance(term, Symbol):
            if term.name in SIZELESS and not term.indices:
                return False
            return functions is None or term in functions or bool(survey(term).loose)
        if isinstance(term, t.Function):
            return term.name in MOMENTS and all(isinstance(a, Symbol) for a in term.arguments)
        return isinstance(term, t.Call)

    for relation in relations:
        left, right = relation.left, relation.right
        if (
            relation.sign == ">"
            and right == NOUGHT
            and isinstance(left, Symbol)
            and survey(left).loose
        ):
            positive.add(left)
        elif relation.sign == "=" and is_name(left) and survey(right).loose <= survey(left).loose:
            definitions[left] = relation
        elif relation.sign == "=" and is_name(right) and survey(right).loose >= survey(left).loose:
            definitions[right] = Relation(right, left)
        else:
            equations.append(relation)
    context = replace(
        context, definitions=tuple(definitions.values()), positive=frozenset(positive)
    )
    return replace(context, equations=(*equations, *_properties(context)))


def _covers(known: Term, name: Term) -> bool:
    """Whether one definition settles the other: x_i settles x_1, and f(x) settles f(1)."""
    if isinstance(known, t.Call) and isinstance(name, t.Call):
        alike = known.function == name.function and known.primes == name.primes
        return alike and all(isinstance(argument, Symbol) for argument in known.arguments)
    if isinstance(known, Symbol) and isinstance(name, Symbol) and survey(known).loose:
        return known.family == name.family and len(known.indices) == len(name.indices)
    return known == name


def _properties(context: Context) -> Iterator[Relation]:
    """What is said of a defined name binds its parts, even where the claim does not use it."""
    names = [d.left for d in context.definitions if isinstance(d.left, Symbol)]
    yield from (Relation(name, NOUGHT, ">") for name in names if name in context.positive)
    yield from (Relation(name, t.Transpose(name)) for name in names if name in context.symmetric)
    unrelated = sorted(context.independent | context.uncorrelated, key=repr)
    for pair in combinations(unrelated, 2):
        if any(name in names for name in pair):
            yield Relation(t.Function("Cov", pair), NOUGHT)


def independent_groups(premises: Sequence[Any]) -> list[frozenset[Symbol]]:
    """The symbols that each statement of independence is about."""
    matches = (_PROPERTY.fullmatch(premise) for premise in premises if isinstance(premise, str))
    return [frozenset(_symbols(m[1])) for m in matches if m and m[2] == "independent"]


def _assumption(text: str, context: Context) -> Context | None:
    r"""The context with `X, Y independent`, `X \in \mathbb{R}^{n \times p}` or `e \sim N(0, 1)`."""
    if match := _PROPERTY.fullmatch(text):
        field = "constant" if match[2] == "fixed" else match[2]
        names: Any = getattr(context, field) | set(_symbols(match[1]))
        return replace(context, **{field: names})
    if match := _SHAPE.fullmatch(text):
        rows, columns = ((side or "1").strip() for side in match.groups()[1:])
        shapes = dict.fromkeys(_symbols(match[1]), (rows, columns))
        return replace(context, shapes={**context.shapes, **shapes})
    if match := _NORMAL.fullmatch(text):
        law = parse("f" + match[2].replace(r"\right", ""), Notation(functions=frozenset("f")))
        if not isinstance(law, t.Call) or len(law.arguments) != 2:
            raise InputError(f"the given {text}: a normal distribution has a mean and a variance")
        variables = _symbols(match[1])
        moments = [
            Relation(t.Function(name, (variable,)), value)
            for variable in variables
            for name, value in zip(("E", "Var"), law.arguments, strict=True)
        ]
        return replace(
            context,
            definitions=(*context.definitions, *moments),
            random=context.random.union(variables),
            independent=context.independent.union(
                variables if "i.i.d" in text or "iid" in text else ()
            ),
        )
    return None


def _symbols(text: str) -> list[Symbol]:
    names = [parse(part) for part in re.split(r",(?![^{]*\})|\band\b", text) if part.strip()]
    if not all(isinstance(name, Symbol) for name in names):
        raise InputError(f"the given {text.strip()}: expected symbols, separated by commas")
    return [name for name in names if isinstance(name, Symbol)]
