"""Walk a document in reading order and give each relation and table cell a status."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import cast

from msgspec.structs import replace

from derivation.checker.numbers import Arithmetic, decimal_comma
from derivation.checker.reading.passages import Assumption, Formula, Heading, Passage
from derivation.checker.reasoning import findings
from derivation.checker.reasoning.chains import assume_chain, judge_chain
from derivation.checker.reasoning.cues import goes_on_with_the_topic
from derivation.checker.reasoning.facts import Fact
from derivation.checker.reasoning.forms import is_name, is_numeric
from derivation.checker.reasoning.habits import notation_of
from derivation.checker.reasoning.knowledge import Knowledge
from derivation.checker.reasoning.script import EQUALS, ORDERS, Chain, scenes_of
from derivation.checker.reasoning.vocabulary import Vocabulary
from derivation.checker.reasoning.wording import read_wording
from derivation.checker.steps import Finding, Step
from derivation.terms import Pow, Relation, Sign
from derivation.terms.parsing.scripts import may_be_matrix

LOOK_AHEAD = 6  # Chains in which a name may be defined after its first use.


def walk(passages: Sequence[Passage]) -> list[Step]:
    sources = [passage.content.text for passage in passages if isinstance(passage, Formula)]
    notation = notation_of(sources, decimal_comma(passages))
    scenes = scenes_of(passages, notation)
    chains = [chain for scene in scenes for chain in scene.chains if chain.signs]
    terms = [term for scene in scenes for chain in scene.chains for term in chain.terms]
    knowledge = Knowledge(
        Vocabulary(terms, [text for scene in scenes for text in scene.paragraphs])
    )
    matrices = any(knowledge.vocabulary.profile(term).matrices for term in terms)
    knowledge.assumptions = replace(knowledge.assumptions, matrices=matrices)
    arithmetic = Arithmetic(passages)
    steps: list[tuple[int, Step]] = []
    done = 0
    for number, scene in enumerate(scenes):
        passage = scene.passage
        steps += ((number, step) for step in arithmetic.read(passage, notation))
        if isinstance(passage, Formula):
            knowledge.formula += passage.display
            if passage.problem:
                steps.append((number, _refused(passage)))
        elif isinstance(passage, Heading) and not goes_on_with_the_topic(passage.content.text):
            knowledge.begin_section()
        for paragraph in scene.paragraphs:
            knowledge.line = scene.line
            read_wording(paragraph, knowledge, notation)
        for chain in (chain for chain in scene.chains if chain.signs):
            done += 1
            if isinstance(passage, Assumption):
                assume_chain(chain, knowledge)
                continue
            ahead = chains[done : done + LOOK_AHEAD]
            knowledge.upcoming = dict(_definitions_ahead(chain, ahead, knowledge))
            computed = _arithmetic_of(chain, arithmetic)
            found = judge_chain(chain, computed, knowledge)
            for link, (sign, finding) in enumerate(zip(chain.signs, found, strict=True)):
                if finding:
                    steps.append((sign.passage, finding.at(sign.start, sign.end, chain.text(link))))
    return [step for _, step in sorted(steps, key=lambda pair: pair[0])]


def _refused(formula: Formula) -> Step:
    text = formula.content
    return findings.unchecked(formula.problem).at(
        text.place(), text.place(len(text.text)), text.text
    )


def _definitions_ahead(
    chain: Chain, ahead: Sequence[Chain], knowledge: Knowledge
) -> Iterator[tuple[str, Fact]]:
    """Names that this chain is the first to use, and that a "where" defines just after it."""
    announced = False
    for later in ahead:
        announced = announced or later.cues.announces_names
        if later.statement.arrow:
            return
        first, second = later.sides[:2]
        if announced and later.signs[0].text in EQUALS and first.readings and second.readings:
            name, value = first.readings[0], second.readings[0]
            is_unused = is_name(name) and knowledge.is_new(name) and name not in chain.terms[:1]
            is_product = type(name) is Pow and may_be_matrix(name.base)  # As H^2 is.
            if is_unused and not (is_numeric(value) or is_product):
                fact = Fact(Relation(name, value), "definition", later.signs[0].start.line)
                yield knowledge.vocabulary.key(name), fact


def _arithmetic_of(chain: Chain, arithmetic: Arithmetic) -> list[Finding | None]:
    """Hand each readable stretch of the chain to the checker of numbers."""

    def is_readable(link: int) -> bool:
        sides = chain.sides[link : link + 2]
        return chain.signs[link].text in EQUALS | ORDERS and all(side.readings for side in sides)

    def relations(links: Sequence[int], reading: int) -> list[Relation]:
        found = []
        for link in links:
            left, right = (
                side.readings[min(reading, len(side.readings) - 1)]
                for side in chain.sides[link : link + 2]
            )
            sign = chain.signs[link].text
            found.append(Relation(left, right, cast(Sign, sign) if sign in ORDERS | {"≈"} else "="))
        return found

    computed: list[Finding | None] = []
    for readable, group in groupby(range(len(chain.signs)), is_readable):
        links = list(group)
        if not readable:
            computed += [
                arithmetic.unparsed(chain.sides[link].text, chain.sides[link + 1].text)
                if chain.signs[link].text in EQUALS
                else None
                for link in links
            ]
            continue
        count = max(len(side.readings) for side in chain.sides[links[0] : links[-1] + 2])
        others = tuple(relations(links, reading) for reading in range(1, min(count, 4)))
        computed += arithmetic.chain(relations(links, 0), alternatives=others)
    return computed
