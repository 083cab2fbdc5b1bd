"""Commands for fonts, words, spacing, delimiters and annotations."""

import re

from derivation.terms.parsing.scanner import NEXT, Scanner, Token, commands, match_end
from derivation.terms.vocabulary import (
    FUNCTIONS,
    PLAIN_TOKENS,
    UNITS,
)

_OPTION = re.compile(r"\*?(?:\s*\[[^\]\[]{0,40}\])?")
_ROW_GAP = re.compile(r"(?:\\\\(?![A-Za-z]))?\*?(?:\[\s*-?[0-9.]+\s*[a-z]{2}\s*\])?")
_COMMAND = re.compile(r"\\[A-Za-z]+")
_SCRIPT = re.compile(r"\s*(?:\\limits\s*)?(?:\\?_|\^)")
_WORD = re.compile(r"[^\W\d_][^\W_]*")
_BIG_OPERATOR = re.compile(r"\\(?:sum|prod|Sigma)|min|max|lim|sup|inf")
_SPACING = re.compile(r"\\[,;:! ]|\\q?quad|[~\s]")
_SPACE_RUN = re.compile(r"(?:\s*(?:\\[;\s]|~|\\(?:en|thick)?space(?![a-z])))*")
_NEW_STATEMENT = re.compile(r"\s*(?:\\hat|\\bar)?\{?\\?[A-Za-z]+\}?(?:_\{?\w\}?)?\s*=")
_PERCENT_OF = re.compile(r"(?:(?:~|\\[ ,;])\s*[A-Za-z]{2,}+)+")
_REST_OF_MOMENT = re.compile(r"(?:\\[a-z]+\{)?(ar|ov)(?![a-z])(?:(?<=\{..)\})?")  # \mathbb{V}ar
_FACTOR_NEXT = re.compile(r"\s*[\w(]")
_OPERAND_NEXT = re.compile(r"\s*(?:[\w(\[]|\\(?:left|big|Big|limits|\{))")
_PER_UNIT = re.compile(r"\^\{-1\}|")
_UNIT_POWER = re.compile(r"\^(?:[23]|\{[23]\})|[²³]|")
_LENGTH = re.compile(r"\s*[-+]?[0-9.]+\s*[a-z]{2}")
_REST_OF_ROW = re.compile(r"(?:(?!\\\\|\\end).)*", re.DOTALL)
_LABEL = re.compile(r"eq:[\w:/.-]+\)")  # The (\#eq:name) of bookdown.
_WITHOUT_ARGUMENT = commands(
    """label tag color textcolor colorbox phantom hphantom vphantom vspace mspace cancelto
    require class cssId style href"""
)
_LEFT = commands("left bigl Bigl biggl Biggl mleft")
_RIGHT = commands("right bigr Bigr biggr Biggr mright")
_BOLD = commands("mathbf boldsymbol bm pmb mathbfit bold symbf")
_TEXT = commands(
    "text textrm textit textbf textsf texttt textup textsc textnormal mbox hbox emph intertext"
)
_UPRIGHT = commands("mathrm operatorname mathit mathsf mathtt mathnormal")
_ALPHABETS = commands("mathcal mathbb mathscr mathfrak mathds mathbbm Bbb")
_STACKED = commands("overset underset stackrel")
_STACKED_ACCENTS = {"\\wedge": "hat", "^": "hat", "\\sim": "tilde", "-": "bar", "\\_": "bar"}
_NEGATED = {"=": "≠", "\\in": "∉"}


class Markup(Scanner):
    def space(self, start: int, at: int) -> int:
        """Typed space is ignored, unless it is wide enough to part two statements."""
        command = self.source[start:at]
        if command == "\\hspace":
            width, end = self.argument(match_end(_OPTION, self.source, at))
            return end if "-" in width else self.add("\\quad", " ", start, end)
        end = match_end(_SPACE_RUN, self.source, at)
        listed = self.previous() == "number" and _NEW_STATEMENT.match(self.source, end)
        if (end > at or listed or command == "\\hfill") and not self.braces:
            self.add("\\quad", " ", start, end)
        return end

    def row_break(self, token: Token) -> int:
        """A row break, unless a site generator doubled the backslash of a command."""
        command = _COMMAND.match(self.source, token.start + 1)
        name = command[0] if command and token.text == "\\\\" else ""
        if len(name) > 2 and name in PLAIN_TOKENS:
            return token.start + 1
        if any(name in names for names in (_LEFT, _RIGHT, _BOLD, _TEXT, _UPRIGHT, _ALPHABETS)):
            return token.start + 1
        self.tokens.append(token)
        return match_end(_ROW_GAP, self.source, token.end)

    def command(self, name: str, start: int, at: int) -> int:
        source = self.source
        if name in _LEFT or name in _RIGHT:
            return self.delimiter(name in _LEFT, start, at)
        if name in _WITHOUT_ARGUMENT:
            return self.argument(match_end(_OPTION, source, at))[1]
        if name in ("\\displaybreak", "\\pagebreak", "\\nopagebreak"):
            return match_end(_OPTION, source, at)
        if name in ("\\kern", "\\mkern", "\\mskip", "\\hskip"):
            return match_end(_LENGTH, source, at)
        if name == "\\#" and self.previous() == "(" and (label := _LABEL.match(source, at)):
            self.tokens.pop()
            return label.end()
        if name in ("\\triangleright", "\\rhd") and not self.braces:  # It opens a remark.
            end = match_end(_REST_OF_ROW, source, at)
            self.add("\\quad", " ", start, at)
            return self.add("text", f"since {' '.join(source[at:end].split())}", at, end)
        if name in _BOLD:
            return self.bold(start, at)
        if name in _TEXT or name in _UPRIGHT:
            return self.upright(name, start, at + source.startswith("*", at))
        if name in _ALPHABETS:
            return self.alphabet(name, start, at)
        if name in ("\\bf", "\\rm"):
            return self.switch(name, start, at)
        if name in _STACKED:
            return self.stacked(name, start, at)
        if name in ("\\underbrace", "\\overbrace"):
            end = self.argument(at)[1]
            if script := _SCRIPT.match(source, end):
                self.skips[end] = self.argument(script.end())[1]
            return at
        if name in ("\\begin", "\\end"):
            environment, end = self.argument(at)
            environment = environment.strip().rstrip("*")
            if name == "\\begin" and environment in ("array", "alignat", "alignedat", "subarray"):
                end = self.argument(match_end(_OPTION, source, end))[1]
            return self.add(name, environment, start, end)
        if name == "\\not" and (negated := _NEGATED.get(self.argument(at)[0])):
            return self.add("relation", negated, start, self.argument(at)[1])
        if name == "\\%" and (words := _PERCENT_OF.match(source, at)):
            phrase = " ".join(["%", *re.findall("[A-Za-z]+", words[0])])
            return self.add("name", phrase, start, words.end())
        if name in ("\\eqref", "\\ref"):
            end = self.argument(at)[1]
            return self.add("text", source[start:end], start, end)
        return self.add("unknown", name, start, at)

    def delimiter(self, opens: bool, start: int, at: int) -> int:
        found = NEXT.match(self.source, at)
        if not found:
            return self.add("unknown", self.source[start:at], start, at)
        text, end = found[1], found.end()
        kind = PLAIN_TOKENS.get(text, ("", ""))[0]
        if kind == ".":
            return end
        if kind in ("|", "\\|"):
            kind = ("\\l" if opens else "\\r") + ("vert" if kind == "|" else "Vert")
        elif text[0] in "<>":
            kind, end = "\\langle" if opens else "\\rangle", found.start(1) + 1
        elif kind in ("", "relation"):
            return at
        return self.add(kind, text, start, end)

    def bold(self, start: int, at: int) -> int:
        content, end = self.argument(at)
        self.bold_until = max(self.bold_until, end)
        known = PLAIN_TOKENS.get(content.strip())
        return self.add(*known, start, end) if known else at

    def switch(self, name: str, start: int, at: int) -> int:
        """\\bf and \\rm, which hold to the end of their braces."""
        if name == "\\bf" and self.braces:
            end = self.argument(self.tokens[self.braces[-1]].start)[1]
            self.bold_until = max(self.bold_until, end)
        elif (found := NEXT.match(self.source, at)) and found[1].isalpha():
            return self.word(found[1], start, found.end(), "upright")
        return at

    def upright(self, command: str, start: int, at: int) -> int:
        content, end = self.argument(at)
        spaced = _SPACING.sub(" ", content)
        words = spaced.strip()
        if end == at:
            return self.add("unknown", command, start, at)
        if not words:
            return end
        if words.startswith("\\boldmath"):
            self.bold_until = max(self.bold_until, end)
            return at
        if self.previous() == "number" and (unit := _compound_unit(words, self.source, end)):
            return self.add("text", unit[0], start, unit[1])
        if self.previous() == "number" and words == "min":
            after = match_end(_PER_UNIT, self.source, end)
            if not _OPERAND_NEXT.match(self.source, after):  # Minutes.
                return self.add("text", "minutes", start, after)
        if words.lower() in ("s.e.", "s.e"):
            words = spaced = "se"
        if command == "\\textbf" and len(words) == 1:
            return self.bold(start, at)
        if _WORD.fullmatch(words) and (
            words == spaced or command in _UPRIGHT or words in FUNCTIONS
        ):
            name = PLAIN_TOKENS.get(words, ("name", words))[1]
            return self.word(name, start, end, "text" if command in _TEXT else "upright")
        if words in (",", ".", ";", "-", "+"):
            return self.add(words, words, start, end)
        if command in _UPRIGHT and not re.fullmatch(r"[A-Za-z]{2,}[A-Za-z .]*", words):
            return at
        if re.fullmatch(r"[0-9]+(\.[0-9]+)?", words):
            return self.add("number", words, start, end)
        return self.add("text", " ".join(words.split()), start, end, "text" * (words == spaced))

    def alphabet(self, command: str, start: int, at: int) -> int:
        content, end = self.argument(at)
        letter = content.strip()
        if letter == "1":
            return self.add("number", letter, start, end, "bold")
        if not (letter.isascii() and letter.isalpha()):
            return self.add("unknown", command, start, at)
        if (rest := _REST_OF_MOMENT.match(self.source, end)) and letter + rest[1] in FUNCTIONS:
            letter, end = letter + rest[1], rest.end()
        if len(letter) > 1:
            return self.word(letter, start, end, "upright")
        command = "\\mathbb" if command in ("\\mathds", "\\mathbbm", "\\Bbb") else command
        if command == "\\mathbb" and letter in "EV":
            return self.add("function", "E" if letter == "E" else "Var", start, end)
        return self.add("name", f"{command}{{{letter}}}", start, end)

    def stacked(self, command: str, start: int, at: int) -> int:
        note, end = self.argument(at)
        target = self.argument(end)[0].strip()
        if PLAIN_TOKENS.get(target, ("", ""))[0] == "relation":
            self.note = note.strip()
        elif _BIG_OPERATOR.search(target):
            return self.add("unknown", command, start, end)
        elif command != "\\underset" and note.strip() in _STACKED_ACCENTS:
            return self.add("accent", _STACKED_ACCENTS[note.strip()], start, end)
        return end


def _compound_unit(words: str, source: str, end: int) -> tuple[str, int] | None:
    """m/s or cm², which would otherwise be read as letters, and where it ends."""
    after = match_end(_UNIT_POWER, source, end)
    unit = words + source[end:after]
    names = _UNIT_POWER.sub("", unit).split("/")
    compound = unit not in UNITS and UNITS.issuperset(names)
    return (unit, after) if compound and not _FACTOR_NEXT.match(source, after) else None
