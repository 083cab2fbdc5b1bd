"""Assumptions that a document makes in words: what is random, independent, symmetric, n by p."""

import re

from msgspec.structs import replace

from derivation.checker.reasoning.counts import COUNT
from derivation.checker.reasoning.cues import supposes_in_passing
from derivation.checker.reasoning.forms import INDEX, ONE, ZERO, is_numeric
from derivation.checker.reasoning.knowledge import OF_CHANCE, Knowledge
from derivation.checker.reasoning.spelling import Spelling
from derivation.terms import (
    Add,
    Function,
    Mul,
    Neg,
    Notation,
    ParseError,
    Relation,
    Symbol,
    Term,
    latex,
    parse,
    symbols,
)

MAX_CLAUSE = 400
_FORMULA = re.compile(r"\$([^$]*)\$")
_MARKUP = re.compile(r"\]\([^)]*\)|[\[\]*]")
_SENTENCE_END = re.compile(r"[.;!?。；]\s|\bwhereas\b|\bwhile\b")
_SLOT = r"§(\d+)§"
_ERRORS = r"\b(?:erro(?:r?s?|res|ri)|erreurs?|fehler\w*|noises?|disturbances?)\b|误差|噪声|오차"
_AND = r"(?:and|und|et|[ey与和])"
_SUBJECTS = re.compile(rf"(?:{_SLOT}(?:\W+(?:{_AND}\W+)?(?:the\W+)?(?=§))?)+|{_ERRORS}")
_NOUN = r"(?:matri\w+|constants?|numbers?|(?:random )?(?:variables|vectors))"
_QUALIFIED = re.compile(rf"\s+(?:{_NOUN}\s+)?{_SLOT}(?:\s+{_AND}\s+{_SLOT})?|\s+(?:{_ERRORS})")
_DENIED = re.compile(
    r"(?:\bnot|n't|\bnon-?|\bskew-|\banti-|\bnever|\bunless|\b(?:no|não|nicht|pas)\b|\blin[eé]a\w+(?:ly|mente?)"
    r"|\blinear(?=\s*$))\s*(?:\w+\s+)?$|(?:不|线性)$"
)
_NEGATED = re.compile(r"(?:\bnot|n't|\bno longer)\s+$")
_CORRELATED = re.compile(r"\b(?:are|be|is)\s+(?:\w+ly\s+)?correlated\b")
_ASYMMETRIC = re.compile(
    r"(?:\b(?:is|are|be) (?:not|no longer) |\b(?:non-?|skew[ -]|anti-?|a))symmetric\b"
    r"|\b(?:drop|without|relax)\w* (?:the )?symmetry"
)
_SPREAD = r"sample (?:(?:co)?variance|standard deviation)"
_DIVISOR = re.compile(
    rf"{_SPREAD}[^§]{{0,40}}(?:(?:divisor|denominator|divid\w+ by)\s+{_SLOT}|bessel)"
    rf"|unbiased {_SPREAD}"
)
_BESSEL = Add((COUNT, Neg(ONE)))
_CALLED_ERRORS = re.compile(
    rf"\b(?:the|true|random) errors?(?: terms?)? {_SLOT}|{_SLOT} (?:is|are) (?:\w+ ){{0,2}}"
    r"(?:true|random|unobserv\w+) errors?"
)
_MATRIX_WORDS = ("matri", "invertible", "random vector")
_MATRICES = re.compile(r"§\s+(?:are|be|is)\s+(?:[\w§-]+\s+){0,3}(?:matri[xc]|invertible)")
_RANDOM_VECTORS = re.compile(r"(?:are|be|is)\s+(?:[\w§-]+\s+){0,2}random vectors?\b")
_QUALITIES = {
    "independent": r"(?<!variable )(?<!variável )(?<!variabile )"
    r"(?:ind[eé]pend[ae]n(?:t|ce|tly|tes?|ts)|independientes?|indipendent[ei]"
    r"|unabhängig\w*)\b(?!\W+(?:variable|column|row|spalte|zeile))"
    r"|i\.?i\.?d\b|random sample\b|独立|독립",
    "uncorrelated": r"uncorrelated\b|n[ãa]?o[ -]correlacionad|incorrela|non[ -]corr[eé]l[aé]"
    r"|unkorreliert|不相关",
    "constant": r"(?:fixed|constante?s?|costant[ei]|konstanten?|non-?random|non-?stochastic"
    r"|deterministic)\b(?!\W+varian)",
    "random": r"random (?:variables?|vectors?|number)\b|vari[aá]\w+ al[eé]at[oó]"
    r"|zufalls(?:var|vek)|随机变量",
    "symmetric": r"(?:symmetric|symmetrisch\w*|simm?[eé]trica|symétrique|covariance matrix)\b"
    r"|positive[ -](?:semi-?)?definite|diagonal\b|对称",
    "idempotent": r"(?:idempotente?|hat matrix|projection|projector)\b|幂等",
    "positive": r"positive\b(?![ -](?:semi|definit))",
}
_WORD_START = r"(?<![a-z])"  # Unlike \b, it also holds where words are not spaced.
_QUALITY = {name: re.compile(f"{_WORD_START}(?:{words})") for name, words in _QUALITIES.items()}
_ANY_QUALITY = re.compile(f"[^a-z](?:{'|'.join(_QUALITIES.values())})")
_VALUE = rf"(?:of\s+|is\s+|equal to\s+)?(?:{_SLOT}|(zero|0)\b)"
_MOMENT_WORDS = ("mean", "expect", "média", "variance", "variância")
_MOMENTS = {
    "E": re.compile(rf"\b(?:(?:mean|expectation|expected value|média)\s+{_VALUE}|zero[ -]mean)"),
    "Var": re.compile(rf"\b(?:variance|variância)\s+{_VALUE}"),
}
_IS = re.compile(r"\s*(?:is|are|be)\b")
_HAS = re.compile(r"\b(?:with|ha(?:s|ve|ving)|of|com|are|is)\b")
_SIZE = re.compile(r"\s*\(?([a-zA-Z]|\d+|\([^()]+\))\s*\\times\s*([a-zA-Z]|\d+|\([^()]+\))\)?\s*")
_SIZE_OF = re.compile(
    rf"{_SLOT}\s+(?:is|be|has|of)\s+(?:(?:an?|the|size|shape|dimensions?|order)\s+){{0,2}}{_SLOT}"
)
_SIZED = re.compile(rf"{_SLOT}\s+(?:[a-z-]+\s+){{1,3}}{_SLOT}")
# Each has a name and what it stands for.
_NAMINGS = (
    r"writ(?:e|ing)\s+§(?P<name>\d+)§\s+for\s+§(?P<value>\d+)§",
    r"(?:abbreviat|denot)(?:e|ing)\s+§(?P<value>\d+)§\s+(?:by|as)\s+§(?P<name>\d+)§",
    r"§(?P<name>\d+)§\s+(?:denotes?|stands? for|is short(?:hand)? for)\s+§(?P<value>\d+)§",
)
_NAMING = [re.compile(rf"{words}(?=\s*(?:[,.;:)]|$|and\b|so\b))") for words in _NAMINGS]
_NAMING_WORDS = ("writ", "abbreviat", "denot", "stand", "short")
_ANEW = re.compile(
    rf"\W(?:(?:instead|now|now on|here on|this time),?\s+(?:let\s+|that\s+)?{_SLOT}\s+"
    r"(?:is|be|denotes?|stands? for)\s+the\b"
    rf"|let\s+{_SLOT}\s+(?:now|instead)\s+(?:be|denote)\s+the\b)"
)
_VECTOR = re.compile(rf"{_SLOT}\s+(?:is\s+|be\s+)?an?\s+column\b|\bcolumn(?: vector)?\s+{_SLOT}")


def read_wording(paragraph: str, knowledge: Knowledge, notation: Notation) -> None:
    formulas: list[str] = []
    knowledge.hear(paragraph)

    def slot(match: re.Match[str]) -> str:
        formulas.append(match[1])
        return f"§{len(formulas) - 1}§"

    words = _MARKUP.sub("", _FORMULA.sub(slot, paragraph.replace("§", ""))).lower()
    # Most paragraphs say nothing of the kind, which is quicker to see than what one says.
    readers = [
        reader
        for reader, is_likely in (
            (_Sentence.read_qualities, _ANY_QUALITY.search(f" {words}")),
            (_Sentence.read_shapes, "column" in words or "\\times" in paragraph),
            (_Sentence.read_asymmetry, "symmetr" in words),
            (_Sentence.read_divisor, "sample " in words),
            (_Sentence.read_errors, formulas and "error" in words),
            (_Sentence.read_correlation, "correlated" in words),
            (_Sentence.read_new_meanings, formulas and _ANEW.search(f" {words}")),
            (_Sentence.read_matrices, any(word in words for word in _MATRIX_WORDS)),
            (_Sentence.read_moments, any(word in words for word in _MOMENT_WORDS)),
            (
                _Sentence.read_names,
                len(formulas) > 1 and any(word in words for word in _NAMING_WORDS),
            ),
        )
        if is_likely
    ]
    for text in _SENTENCE_END.split(words.replace("i.i.d.", "iid")) if readers else ():
        sentence = _Sentence(text[:MAX_CLAUSE], formulas, knowledge, notation)
        for read in readers:
            read(sentence)


def assume_shape(knowledge: Knowledge, symbol: Symbol, rows: str, columns: str) -> None:
    shapes = {**knowledge.assumptions.shapes, symbol: (rows, columns)}
    knowledge.assumptions = replace(knowledge.assumptions, shapes=shapes)


def size_of(source: str) -> tuple[str, str] | None:
    """The rows and columns in `n \\times p`."""
    match = _SIZE.fullmatch(source)
    if match is None:
        return None
    rows, columns = (re.sub(r"[\s()]", "", size) for size in match.groups())
    return rows, columns


class _Sentence:
    def __init__(
        self, text: str, formulas: list[str], knowledge: Knowledge, notation: Notation
    ) -> None:
        self.text, self.formulas = text, formulas
        self.knowledge, self.notation = knowledge, notation

    def read_qualities(self) -> None:
        for quality, pattern in _QUALITY.items() if _ANY_QUALITY.search(f" {self.text}") else ():
            for match in pattern.finditer(self.text):
                before = self.text[: match.start()]
                if not _DENIED.search(before):
                    self.knowledge.is_supposing = supposes_in_passing(before)
                    self._assume(quality, match)
                    self.knowledge.is_supposing = False
                elif quality in OF_CHANCE and _NEGATED.search(before):
                    self._correlate(match, quality)

    def read_asymmetry(self) -> None:
        if match := _ASYMMETRIC.search(self.text):
            named = self._subjects(match.start(), reach=45)
            self.knowledge.retract("symmetric", *(named or self.knowledge.assumptions.symmetric))

    def read_divisor(self) -> None:
        """Of "the sample variance with divisor n - 1", where no formula defines it."""
        if match := _DIVISOR.search(self.text):
            said = self._term(self.formulas[int(match[1])]) if match[1] else _BESSEL
            if said in (COUNT, _BESSEL):
                self.knowledge.divisor = said

    def read_errors(self) -> None:
        for match in _CALLED_ERRORS.finditer(self.text):
            named = self._named(f"§{match[1] or match[2]}§")
            self.knowledge.errors.update(symbol.family for symbol in named)

    def read_correlation(self) -> None:
        match = _CORRELATED.search(self.text)
        if match and not _DENIED.search(self.text[: match.start()]):
            self._correlate(match, *OF_CHANCE)

    def _correlate(self, match: re.Match[str], *qualities: str) -> None:
        knowledge = self.knowledge
        named = self._subjects(match.start(), reach=45)
        if named or "they" in self.text:
            knowledge.independence = False
            for quality in qualities:
                knowledge.retract(quality, *(named or getattr(knowledge.assumptions, quality)))

    def read_matrices(self) -> None:
        if _MATRICES.search(self.text):
            self.knowledge.assumptions = replace(self.knowledge.assumptions, matrices=True)
        if match := _RANDOM_VECTORS.search(self.text):
            for symbol in self._subjects(match.start(), reach=20):
                if symbol not in self.knowledge.assumptions.shapes and not symbol.indices:
                    assume_shape(self.knowledge, symbol, "?", "1")

    def read_moments(self) -> None:
        for name, pattern in _MOMENTS.items():
            for match in pattern.finditer(self.text):
                self._assume_moment(name, match)

    def read_names(self) -> None:
        knowledge, vocabulary = self.knowledge, self.knowledge.vocabulary
        for match in (match for pattern in _NAMING for match in pattern.finditer(self.text)):
            name, value = (self._term(self.formulas[int(match[key])]) for key in ("name", "value"))
            if not isinstance(name, Symbol) or value is None or not knowledge.is_new(name):
                continue
            if not is_numeric(value) and all(s.family != name.family for s in symbols(value)):
                tidied = Spelling(vocabulary, [name, value]).tidied
                knowledge.define(tidied(name), tidied(value))
                knowledge.mention(name, value)

    def read_new_meanings(self) -> None:
        """After "now let Z be the difference", the formula for Z no longer holds."""
        for match in _ANEW.finditer(f" {self.text}"):
            name = self._term(self.formulas[int(match[1] or match[2])])
            meaning = self.knowledge.meaning(name) if isinstance(name, Symbol) else None
            is_earlier = meaning and meaning.order <= self.knowledge.section
            if name and meaning and is_earlier and meaning.kind == "definition":
                self.knowledge.forget(name)

    def _assume(self, quality: str, match: re.Match[str]) -> None:
        after = _QUALIFIED.match(self.text, match.end())
        subjects = self._named(after[0]) if after else []
        subjects = subjects or self._subjects(match.start(), reach=45)
        if quality == "idempotent":
            is_said = match[0].startswith(("idem", "幂"))
            for matrix in (s for s in subjects if is_said or s.name in ("H", "M", "P")):
                self.knowledge.impose(square := Relation(Mul((matrix, matrix)), matrix))
                self.knowledge.keep(square)
            return
        if quality in OF_CHANCE:
            self.knowledge.independence |= quality == "independent" and not subjects
            subjects = [s for s in subjects if s not in self.knowledge.assumptions.constant]
        self.knowledge.assume(quality, *subjects)

    def _assume_moment(self, name: str, match: re.Match[str]) -> None:
        value = self._term(self.formulas[int(match[1])]) if match[1] else ZERO
        subjects = self._subjects(match.start(), reach=90, skip_values=True)
        if value is None or not _HAS.search(self.text[: match.start()]):
            return
        for subject in subjects:
            known = self.knowledge.meaning(subject)
            if subject != value and (known is None or known.kind in ("model", "noise")):
                self.knowledge.assume_moment(Function(name, (subject,)), value)
                self.knowledge.assume("random", subject)
                self.knowledge.mention(value)

    def _subjects(self, end: int, reach: int, skip_values: bool = False) -> list[Symbol]:
        """The symbols that stand last before a place in the sentence."""
        for match in reversed(list(_SUBJECTS.finditer(self.text, 0, end))):
            if end - match.end() > reach:
                break
            is_value = re.search(
                r"(?:mean|expectation|value|variance)\s+(?:of\s+)?$", self.text[: match.start()]
            )
            found = [] if skip_values and is_value else self._named(match[0])
            is_size = self.text[: match.start()].endswith("size ")
            if is_size or not _IS.match(self.text, match.end()):  # As in "n random variables".
                found = [s for s in found if s.family not in self.knowledge.vocabulary.counts.names]
            if found:
                return found
        return []

    def _named(self, words: str) -> list[Symbol]:
        if "§" not in words:
            noise = self.knowledge.noise or {
                symbol
                for symbol in self.knowledge.vocabulary.uses
                if symbol.family == "\\epsilon" and symbol.indices in ((), (INDEX,))
            }
            return sorted(noise, key=latex)
        sources = (self.formulas[int(number)] for number in re.findall(_SLOT, words))
        parts = (part for source in sources for part in source.split(","))
        found = [term for term in map(self._term, parts) if isinstance(term, Symbol)]
        return list(dict.fromkeys(map(self.knowledge.vocabulary.each, found)))

    def read_shapes(self) -> None:
        pairs = [match.groups() for match in _SIZE_OF.finditer(self.text)]
        pairs += [match.groups()[::-1] for match in _SIZED.finditer(self.text)]
        for name, size in pairs:
            shape = size_of(self.formulas[int(size)])
            if shape and isinstance(symbol := self._term(self.formulas[int(name)]), Symbol):
                assume_shape(self.knowledge, symbol, *shape)
        for match in _VECTOR.finditer(self.text):
            symbol = self._term(self.formulas[int(match[1] or match[2])])
            if isinstance(symbol, Symbol) and not symbol.indices and not is_numeric(symbol):
                assume_shape(self.knowledge, symbol, "?", "1")

    def _term(self, source: str) -> Term | None:
        try:
            return parse(source, self.notation)
        except ParseError:
            return None
