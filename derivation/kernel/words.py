"""Matrices as words: products of letters that do not commute.

A matrix is a polynomial with one word in each term. A part of a word that is 1×1 moves out as a
scalar, and equals its own transpose. Inverses and premises act as rules that rewrite words.
"""

from collections.abc import Iterator
from typing import TypeAlias

from derivation.kernel.context import Unsupported
from derivation.kernel.expr import Name, fresh_index
from derivation.kernel.polynomials import (
    UNITY,
    Monomial,
    Poly,
    atoms_of,
    constant,
    minus,
    plus,
    scale,
    single,
    sole_atom,
)
from derivation.kernel.products import Products
from derivation.kernel.scope import Scope
from derivation.terms.nodes import Relation

Letters: TypeAlias = tuple[int, ...]
Rule: TypeAlias = tuple[Letters, Poly]
_REWRITE_COST = 60


class Words(Products):
    """Atoms: word, trace (a closed word), det, and letters, whose data end in their two sides.

    Letters: matrix and ones (both may be transposed), inverse, and the moments of moments.py.
    """

    def __init__(self, scope: Scope) -> None:
        super().__init__(scope)
        self.applied: dict[Relation, None] = {}  # The premises whose rules have been used.
        self.inverted: set[Name] = set()  # Letters that the problem inverts on their own.
        self.nonzero: set[int] = set()  # Atoms that the problem itself divides by.
        self._rules: list[tuple[Letters, Poly, Relation]] = []
        self._cancelling: dict[int, list[tuple[Letters, Poly, None]]] = {}

    def sides(self, number: int) -> tuple[str, str]:
        rows, columns = self.atoms[number].data[-2:]
        return rows, columns

    def letters(self, number: int) -> Letters:
        return tuple([monomial[0][0] for (monomial,) in self.atoms[number].parts])

    def split(self, matrix: Poly) -> Iterator[tuple[Poly, int]]:
        """Each term as its scalar and its word."""
        for monomial, coefficient in matrix.items():
            (at,) = [k for k, pair in enumerate(monomial) if self.atoms[pair[0]].kind == "word"]
            yield {monomial[:at] + monomial[at + 1 :]: coefficient}, monomial[at][0]

    def spell(self, *letters: int) -> Poly:
        return self.word(letters, self.sides(letters[0])[0], self.sides(letters[-1])[1])

    def word(self, letters: Letters, rows: str, columns: str) -> Poly:
        self.spend(len(letters))
        if (rewritten := self._rewrite(letters, rows, columns)) is not None:
            return rewritten
        kept: list[int] = []
        scalars = []
        for letter in letters:
            kept.append(letter)
            closes = self.sides(letter)[1] == "1"
            if starts := closes and [k for k, a in enumerate(kept) if self.sides(a)[0] == "1"]:
                scalars.append(self.closed(tuple(kept[starts[-1] :]), rotate=False))
                del kept[starts[-1] :]
        if kept and scalars:
            scalars.append(self.word(tuple(kept), rows, columns))
        elif (rows, columns) != ("1", "1"):
            scalars.append(self.make("word", (rows, columns), *map(single, kept)))
        return self.product(scalars)

    def closed(self, letters: Letters, rotate: bool) -> Poly:
        forms = [letters, self._backwards(letters)]
        if rotate:
            self.spend(len(letters) ** 2)
            forms = [form[k:] + form[:k] for form in forms for k in range(len(letters))]
        for form in forms:
            side = self.sides(form[0])[0]
            if (rewritten := self._rewrite(form, side, side)) is not None:
                return self.trace(rewritten) if rotate else rewritten
        return self.make("trace", None, *map(single, min(forms)))

    def chain(self, left: Poly, right: Poly) -> Poly:
        return plus(
            *(
                self.product((a, b, self._join(first, second)))
                for a, first in self.split(left)
                for b, second in self.split(right)
            )
        )

    def _join(self, first: int, second: int) -> Poly:
        letters = self.letters(first) + self.letters(second)
        return self.word(letters, self.sides(first)[0], self.sides(second)[1])

    def transpose(self, matrix: Poly) -> Poly:
        return plus(
            *(
                self.times(c, self.word(self._backwards(self.letters(w)), *self.sides(w)[::-1]))
                for c, w in self.split(matrix)
            )
        )

    def _backwards(self, letters: Letters) -> Letters:
        return tuple(map(self.flip, reversed(letters)))

    def flip(self, number: int) -> int:
        atom = self.atoms[number]
        kind, parts, random = atom.kind, atom.parts, atom.random
        name, flipped, rows, columns = atom.data
        if kind == "inverse":
            content = self.transpose(parts[0])
            return self.atom(kind, (name, flipped, rows, columns), [content])
        if kind == "matrix" and name.family in self.scope.symmetric and rows == columns:
            return number
        if kind == "covariance":
            return self.atom(kind, (name, flipped, columns, rows), parts[::-1], random)
        return self.atom(kind, (name, not flipped, columns, rows), parts, random)

    def trace(self, matrix: Poly) -> Poly:
        terms = []
        for scalar, word in self.split(matrix):
            letters = self.letters(word)
            starts = [k for k, letter in enumerate(letters) if self.sides(letter)[0] == "1"]
            if starts:
                value = self.word(letters[starts[0] :] + letters[: starts[0]], "1", "1")
            else:
                value = self.closed(letters, True) if letters else self.size(self.sides(word)[0])
            terms.append(self.times(scalar, value))
        return plus(*terms)

    def size(self, side: str) -> Poly:
        extent = self.scope.extent(side)
        parts = extent.args or (extent,)
        return plus(*(self.index(p.data) if p.op == "index" else constant(p.data) for p in parts))

    def inverse(self, matrix: Poly) -> Poly:
        if not matrix:
            raise Unsupported("it inverts a matrix that is always zero")
        terms = list(self.split(matrix))
        scalar, word = max(terms, key=lambda term: self._rank(term[1]))
        side, letters = self.sides(word)[0], self.letters(word)
        square = len(terms) == 1 and all(self.sides(letter) == (side, side) for letter in letters)
        if square and not self._is_gram_of_a_design(letters):
            result = self.word((), side, side)
            for letter in reversed(letters):
                result = self.chain(result, self._inverse_letter(letter))
            return self.times(self.raised(scalar, -1), result)
        reciprocal = self.raised(scalar, -1) if len(terms) == 1 or self._safe(scalar) else UNITY
        content = self.times(reciprocal, matrix)
        letter = self.atom("inverse", (None, False, side, side), [content])
        return self.times(reciprocal, self.spell(letter))

    def _is_gram_of_a_design(self, letters: Letters) -> bool:
        """Whoever inverts XᵀX, but never X, does not mean X to be square, even if it must be."""
        if not letters or len(letters) % 2 or letters != self._backwards(letters):
            return False
        atom = self.atoms[letters[-1]]
        is_plain = atom.kind == "matrix" and letters[0] != letters[-1]
        return is_plain and atom.data[0] not in self.inverted and atom.data[-1].startswith("?")

    def vanishes_cleared(self, matrix: Poly) -> bool:
        """Whether it is zero once multiplied by the P of a P⁻¹ that begins one of its words."""
        if not any(map(self.has_word, matrix)):
            return False
        starts = {letter for _, word in self.split(matrix) for letter in self.letters(word)[:1]}
        inverted = (
            self.atoms[a].parts[0] for a in sorted(starts) if self.atoms[a].kind == "inverse"
        )
        return any(not self.together(self.chain(p, matrix))[0] for p in inverted)

    def sign(self, factor: Poly) -> tuple[int, bool]:
        """A closed word that reads W Wᵀ is a sum of squares."""
        known, number = super().sign(factor), sole_atom(factor)
        if known[0] or number is None or self.atoms[number].kind != "trace":
            return known
        letters = self.letters(number)
        return int(len(letters) % 2 == 0 and letters == self._backwards(letters)), False

    def _inverse_letter(self, letter: int) -> Poly:
        if self.atoms[letter].kind == "inverse":
            return self.atoms[letter].parts[0]
        content = self.make("word", self.sides(letter), single(letter))
        return self.spell(self.atom("inverse", (None, False, *self.sides(letter)), [content]))

    def determinant(self, matrix: Poly) -> Poly:
        if len(matrix) != 1:
            return matrix and self.make("det", None, matrix)
        ((scalar, word),) = self.split(matrix)
        side, letters = self.sides(word)[0], self.letters(word)
        if any(self.sides(letter) != (side, side) for letter in letters):
            factors = [self.make("det", None, single(word))]
        else:
            factors = [
                self.raised(self.determinant(self.atoms[letter].parts[0]), -1)
                if self.atoms[letter].kind == "inverse"
                else self.make("det", None, single(min(letter, self.flip(letter))))
                for letter in letters
            ]
        index = fresh_index().data
        return self.product([self.running_product(index, scalar, UNITY, self.size(side)), *factors])

    def _safe(self, scalar: Poly) -> bool:
        """Whether one term can be divided by."""
        return all(a in self.nonzero or self.is_positive(a) for a in atoms_of(scalar))

    def _rank(self, word: int) -> tuple[bool, int, Letters]:
        letters = self.letters(word)
        moment = any(self.atoms[letter].kind in ("expectation", "covariance") for letter in letters)
        return moment, len(letters), letters

    def _solutions(self, gap: Poly) -> list[Rule]:
        """The ways to solve gap = 0 for one of its words, longest first."""
        terms = sorted(self.split(gap), key=lambda term: self._rank(term[1]), reverse=True)
        words = [word for _, word in terms]
        return [
            (self.letters(word), minus(single(word), self.times(self.raised(scalar, -1), gap)))
            for scalar, word in terms
            if self.letters(word) and words.count(word) == 1 and self._safe(scalar)
        ]

    def impose(self, gap: Poly, choice: int, premise: Relation) -> bool:
        """Rewrite with a matrix premise from now on, and with its transpose."""
        imposed = False
        for turned in (False, True):
            rules = self._solutions(self.transpose(gap) if turned else gap)
            rules = [rule for rule in rules if not self._recurs(*rule)]
            if rules:
                self._rules.append((*rules[choice % len(rules)], premise))
                imposed = True
        return imposed

    def _recurs(self, pattern: Letters, value: Poly) -> bool:
        return any(_find(self.letters(word), pattern) >= 0 for _, word in self.split(value))

    def _rewrite(self, letters: Letters, rows: str, columns: str) -> Poly | None:
        inverses = [a for a in dict.fromkeys(letters) if self.atoms[a].kind == "inverse"]
        cancellations = [rule for a in inverses for rule in self._cancellations(a)]
        for pattern, value, premise in (*cancellations, *self._rules):
            if (at := _find(letters, pattern)) >= 0:
                if premise:
                    self.applied[premise] = None
                self.spend(_REWRITE_COST)
                before, after = letters[:at], letters[at + len(pattern) :]
                return plus(
                    *(
                        self.times(c, self.word(before + self.letters(w) + after, rows, columns))
                        for c, w in self.split(value)
                    )
                )
        return None

    def _cancellations(self, letter: int) -> list[tuple[Letters, Poly, None]]:
        """P P⁻¹ = I and P⁻¹ P = I, solved for the longest word of P."""
        if letter in self._cancelling:
            return self._cancelling[letter]
        sides, content, rules = self.sides(letter), self.atoms[letter].parts[0], []
        scalar, lead = max(self.split(content), key=lambda term: self._rank(term[1]))
        alone = [word for _, word in self.split(content)].count(lead) == 1
        if scalar == UNITY and alone and self.letters(lead):
            rest = list(self.split(minus(content, single(lead))))
            for before, after in ((), (letter,)), ((letter,), ()):
                others = (
                    self.times(
                        c, self.make("word", sides, *map(single, before + self.letters(w) + after))
                    )
                    for c, w in rest
                )
                value = plus(self.make("word", sides), scale(plus(*others), -1))
                rules.append((before + self.letters(lead) + after, value, None))
        self._cancelling[letter] = rules
        return rules

    def has_word(self, monomial: Monomial) -> bool:
        return any(self.atoms[atom].kind == "word" for atom, _ in monomial)


def _find(letters: Letters, pattern: Letters) -> int:
    width = len(pattern)
    for start in range(len(letters) - width + 1):
        if letters[start : start + width] == pattern:
            return start
    return -1
