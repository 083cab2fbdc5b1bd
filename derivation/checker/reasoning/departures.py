"""Words that leave the setting in force, and give no formula for the new one.

What was assumed before them may no longer hold. A step that rests on it is then neither proved
nor wrong, until the text says the new setting in formulas or goes on to another section.
"""

from collections.abc import Iterator, Sequence
from typing import Literal, TypeAlias

from msgspec.structs import replace

from derivation.checker.phrases import Phrases
from derivation.checker.reasoning.facts import Fact
from derivation.checker.reasoning.forms import MOMENTS, is_zero
from derivation.checker.reasoning.view import View
from derivation.terms import Function, Mean, Relation, Sum, symbols, walk

Topic: TypeAlias = Literal["fit", "spread", "regressor", "centring", "mean"]

LIFE = 2  # Displays after the words. A remark in passing must not cloud the rest of a section.

_NOW = r"(?:now|instead)\b[^.]{0,90}"
_WORDS: dict[Topic, Phrases] = {
    "fit": Phrases(
        r"(?:line|regression|model|fit)\b[^.]{0,30}\b(?:through the origin|with(?:out| no) "
        r"(?:an |the )?(?:intercept|constant term))|no-intercept|ohne (?:achsenabschnitt|konstante)"
        r"|s(?:em|in) intercepto|sans constante|(?:any|an arbitrary) (?:straight )?line\b|by eye"
        r"|be (?:an?|the) (?:\w+ )?(?:test|validation|hold-?out) (?:set|data|sample)",
        "过原点|无截距",
    ),
    "spread": Phrases(
        rf"{_NOW}\b(?:are|be|is|ha(?:s|ve)) (?:\w+ly )?(?:correlat|dependent|related|heteros)"
        r"|(?:no longer|drop|relax)\b[^.]{0,40}"
        r"\b(?:uncorrelat|independen|homos[ck]|(?:constant|equal|same) varia)"
        r"|(?:errors?|noise)\b[^.]{0,30}\b(?:heteros[ck]|autocorrelated|(?:un|not )equal varia)"
        r"|variance\b[^.]{0,40}\b(?:halved|doubled|grows|increases with)"
    ),
    "regressor": Phrases(r"(?:is|are|be) endogenous|(?<!not )correlated with the (?:error|noise)"),
    "centring": Phrases(r"und(?:o|oing) the cent|no longer cent|uncent(?:e?r)|without cent(?:e?r)"),
    "mean": Phrases(
        r"(?:bar|overline)\s*\{?\s*[a-z]\}?\$ (?:\w+ ){0,2}(?:is|be|denotes?|for) the "
        r"(?:(?:weighted|trimmed|population) (?:mean|average)|(?:mean|average) of the "
        r"(?:remaining|other|first))"
    ),
}
_SUBJECTS: dict[Topic, str] = {
    "fit": "the least-squares line with an intercept",
    "spread": "the variances and correlations assumed before",
    "regressor": "a regressor that is unrelated to the errors",
    "centring": "centred data",
    "mean": "the plain mean of all the data",
}


def departure(claim: Relation, view: View, facts: Sequence[Fact]) -> str | None:
    """Why a judgement of the claim from these facts may be one of a setting that was left."""
    knowledge = view.knowledge
    recent = [each for each in knowledge.recent if knowledge.formula - each.formula <= LIFE]
    for topic, since in _settings(claim, view, facts) if recent else ():
        for paragraph in recent:
            if paragraph.order >= since and paragraph.says(_WORDS[topic]):
                return f"it holds for {_SUBJECTS[topic]}, which line {paragraph.line} sets aside"
    return None


def _settings(claim: Relation, view: View, facts: Sequence[Fact]) -> Iterator[tuple[Topic, int]]:
    """What the judgement takes for granted, and the order of the last fact that says it."""
    nodes = walk(claim.left, claim.right, *(fact.relation.right for fact in facts))
    usual = symbols(*(fact.relation.left for fact in facts if fact.kind == "convention"))
    if view.knowledge.conventions.line.intercept in (replace(name, accents=()) for name in usual):
        yield "fit", 0
    if centrings := [fact.order for fact in facts if _is_centring(fact.relation)]:
        yield "centring", max(centrings)
    if Mean in map(type, nodes) and not any(type(f.relation.left) is Mean for f in facts):
        yield "mean", 0
    if moments := {node.name for node in nodes if type(node) is Function} & MOMENTS:
        laws = [fact for fact in facts if fact.kind in ("moment", "stated")]
        since = max((law.order for law in laws), default=0)
        if laws:
            yield "regressor", 0
        if moments != {"E"} and (laws or view.context.independent or view.context.uncorrelated):
            yield "spread", since


def _is_centring(equation: Relation) -> bool:
    return isinstance(equation.left, Mean | Sum) and is_zero(equation.right)
