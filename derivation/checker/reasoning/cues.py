"""Words round a formula that give an innocent reason why it is no identity.

They can only excuse a relation. Nothing is ever found wrong because of what the prose says.
"""

import re

from derivation.checker.numbers.doubts import is_denied
from derivation.checker.numbers.surroundings import Surroundings
from derivation.checker.phrases import Phrases
from derivation.lazy import lazy
from derivation.terms.statements import Statement


def _words(latin: str, others: str = "") -> Phrases:
    return Phrases(rf"(?:{latin})\b", others)


_CASE = _words(
    r"if|iff|when(?:ever)?|unless|otherwise|instead|case|suppos\w+|assum\w+|alternativ\w+|consider"
    r"|provided|under|either|se|quando|caso|supon\w+|si|wenn|falls",
    "若|如果|假设|当|否则|가정|경우",
)
_IF = r"(?:if|when(?:ever)?|se|quando|si|wenn)\b"
_PASSING = Phrases(_IF, "若|如果|当")
_GENERAL = Phrases(
    rf"(?:in general|generally|general case|a general|em geral)\b(?!.*\b(?:{_IF}|suppos|assum))",
    "一般",
)
_WORKING = _words(r"proofs?|solutions?|derivations?|prova|demonstração", "证明|推导|증명")
_WHERE = _words("where|with|onde|donde|wobei|où|dove", "其中|여기서")
_POSED = _words(
    r"solve|find|such that|satisf\w+|requires?|conditions?|constraints?|subject to"
    r"|resolva|encontre",
    "求解|满足|约束",
)
_QUIZ = _words(r"which of|true or false|spot the|find the (?:error|mistake)|qual das", "下列")
_RESCALED = _words(
    r"ignor\w+|drop\w*|absorb\w*|omit\w*|discard\w*|neglect\w*|up to|proportional|rescal\w+"
    r"|(?:without|not?|un) ?(?:the |any )?(?:penal|regulari)\w+"
    r"|(?:twice|half|times) (?:as (?:many|large|big)|the (?:sample|data|size))"
    r"|(?:doubl|halv|tripl|quadrupl)(?:e[sd]?|ing) the (?:sample|number|data|size)|duplicat\w+"
    r"|(?:mini-?)?batch|convenien\w+|redefin\w+|does(?: not|n't) (?:matter|affect|change)",
    "忽略|省略|무시",
)
_UNWEIGHTED = _words(r"equal weights?|weights? (?:is|are) (?:all )?(?:one|equal|1)|unweighted")
_SPECIAL_DATA = _words(
    r"cent(?:e?r)\w*|standardi[sz]\w+|normali[sz]\w+|ortho\w+|unit|constants?|approx\w*|single|not"
    r"|only|holds? for|(?:sums?|adds? up|summing) to|weighted (?:mean|average)"
    r"|project(?:s|ion|or)|idempotent|optimum|normal equations?|fitted"
    r"|since|because|recall\w*|using|by definition"
    r"|at (?:the|this|its|an?) (?:\w+ )?(?:(?:opti|mini|maxi)mum|minimi[sz]er|solution|estimates?)"
)
_UNNAMED_PART = _words(r"(?:uncorrelated|orthogonal|independent) (?:with|to|of) (?:the|its)")
_TWO_VALUED = _words(
    r"binary|indicators?|dummy|dummies|bernoulli|idempotent|(?:0|zero) or (?:1|one)"
    r"|one-hot|projects on(?:to)?|projection matri\w+|projectors?|binári[ao]s?",
    r"\\pm\s*1\b|±\s*1\b|\{\s*(?:0|[-+]?1)\s*,\s*[-+]?1\s*\\\}",
)
# A pseudo-inverse or a positive part has properties that no document states.
_SIGNED_NAME = re.compile(r"\^(?:\+|\{\s*[-+]\s*\}|\{?\\dag)")


class Cues:
    def __init__(self, around: Surroundings, statement: Statement, since_display: str) -> None:
        """`since_display` are all the words that lead up to the formula."""
        self._around, self._since_display = around, since_display
        self._lead, self._beside = statement.lead, f"{statement.lead} {statement.remark}"

    @lazy
    def _before(self) -> str:
        return f"{self._around.before} {self._beside}"

    @lazy
    def is_denied(self) -> bool:
        """Whether the text asks about the formula, or says itself that it is false."""
        return is_denied(self._around) or _QUIZ.occur_in(self._since_display)

    @lazy
    def announces_names(self) -> bool:
        """Whether a "where" leads up to it."""
        return _WHERE.occur_in(f"{self._since_display} {self._lead}")

    @lazy
    def is_a_case(self) -> bool:
        return _CASE.occur_in(self._before)

    @property
    def is_general(self) -> bool:
        """Whether the words before it leave the special cases behind."""
        return _GENERAL.occur_in(self._since_display)

    @lazy
    def is_posed(self) -> bool:
        """Whether it is an equation to be met."""
        return _POSED.occur_in(self._before)

    @lazy
    def drops_constants(self) -> bool:
        return _RESCALED.occur_in(f"{self._before} {self._around.after}")

    @lazy
    def drops_weights(self) -> bool:
        return _UNWEIGHTED.occur_in(f"{self._before} {self._around.after}")

    @lazy
    def splits_a_variance(self) -> bool:
        """Var(A - B) is Var(A) - Var(B) if B is "uncorrelated with the difference"."""
        return _UNNAMED_PART.occur_in(f"{self._since_display} {self._beside} {self._around.after}")

    @lazy
    def may_have_premise(self) -> bool:
        if _SIGNED_NAME.search(self._around.typed):
            return True
        words = f"{self._since_display} {self._beside} {self._around.after}"
        return any(
            phrases.occur_in(words) for phrases in (_CASE, _RESCALED, _UNWEIGHTED, _SPECIAL_DATA)
        )


class Paragraph:
    """Prose that is searched only when a step could be affected by what it says."""

    def __init__(self, text: str, line: int, order: int, formula: int) -> None:
        """`order` and `formula` count the facts and the displays before it."""
        self.text, self.line, self.order, self.formula = text, line, order, formula
        self._said: dict[Phrases, bool] = {}

    def says(self, phrases: Phrases) -> bool:
        if phrases not in self._said:
            self._said[phrases] = phrases.occur_in(self.text)
        return self._said[phrases]


def speaks_of_zeros_and_ones(paragraph: str) -> bool:
    """Whether something in the document may take only two values."""
    return _TWO_VALUED.occur_in(paragraph.replace("$", ""))


def supposes_in_passing(words: str) -> bool:
    """An "if" ends with its section, while what is assumed stands."""
    return _PASSING.occur_in(words)


def goes_on_with_the_topic(heading: str) -> bool:
    return _WORKING.occur_in(heading)
