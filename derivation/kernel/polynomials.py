"""Sparse polynomials in atoms, with rational coefficients and rational exponents.

An atom is anything that is not a sum or a product of simpler things: a variable, Σx², log x, or
a polynomial that is divided by. Equal atoms get one number, so equal polynomials are equal dicts.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from math import lcm
from typing import Any, TypeAlias

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx
from msgspec import Struct

from derivation.kernel.context import Unsupported

Exponent: TypeAlias = int | Fraction
Coefficient: TypeAlias = int | fmpq
Monomial: TypeAlias = tuple[tuple[int, Exponent], ...]  # Atoms in order, with their exponents.
Poly: TypeAlias = dict[Monomial, Coefficient]
Frozen: TypeAlias = tuple[tuple[Monomial, Coefficient], ...]

UNITY: Poly = {(): 1}
_BUDGET = 150_000  # Products of two terms.
_MAX_DEGREE = 1_000


class Atom(Struct, gc=False):
    kind: str
    data: Any
    parts: tuple[Poly, ...]
    free: frozenset[str]  # Indices.
    random: bool
    height: int  # How many bound indices are nested in it.


def constant(value: Coefficient) -> Poly:
    if isinstance(value, fmpq) and value.q == 1:
        value = int(value.p)
    return {(): value} if value else {}


def as_constant(poly: Poly) -> Coefficient | None:
    return poly.get((), 0) if len(poly) <= (() in poly) else None


def single(atom: int, exponent: Exponent = 1) -> Poly:
    return {((atom, exponent),): 1} if exponent else UNITY


def sole_atom(poly: Poly) -> int | None:
    if len(poly) == 1:
        ((monomial, coefficient),) = poly.items()
        if coefficient == 1 and len(monomial) == 1 and monomial[0][1] == 1:
            return monomial[0][0]
    return None


def freeze(poly: Poly) -> Frozen:
    return tuple(sorted(poly.items()) if len(poly) > 1 else poly.items())


def plus(*polys: Poly) -> Poly:
    result: Poly = {}
    for poly in polys:
        if not result:
            result.update(poly)
            continue
        for monomial, coefficient in poly.items():
            if coefficient := result.get(monomial, 0) + coefficient:
                result[monomial] = coefficient
            else:
                del result[monomial]
    return result


def scale(poly: Poly, factor: Coefficient) -> Poly:
    return {monomial: c * factor for monomial, c in poly.items()} if factor else {}


def minus(left: Poly, right: Poly) -> Poly:
    return plus(left, scale(right, -1))


@lru_cache(maxsize=16_384)
def merge(left: Monomial, right: Monomial) -> Monomial:
    exponents = dict(left)
    for atom, exponent in right:
        if exponent := exponents.get(atom, 0) + exponent:
            exponents[atom] = exponent if exponent.denominator > 1 else int(exponent)
        else:
            del exponents[atom]
    return tuple(sorted(exponents.items()))


def invert(monomial: Monomial) -> Monomial:
    return tuple((atom, -exponent) for atom, exponent in monomial)


def atoms_of(*polys: Poly) -> set[int]:
    return {atom for poly in polys for monomial in poly for atom, _ in monomial}


def common_factor(poly: Poly) -> Monomial:
    """Each atom to its lowest exponent."""
    if len(poly) == 1:
        return next(iter(poly))
    rows = [dict(monomial) for monomial in poly]
    lowest = ((atom, min(row.get(atom, 0) for row in rows)) for atom in sorted(atoms_of(poly)))
    return tuple(pair for pair in lowest if pair[1])


class Ring:
    """The atoms of one problem, and the products that its budget still allows."""

    def __init__(self) -> None:
        self.atoms: list[Atom] = []
        self._numbers: dict[object, int] = {}
        self._kinds: set[str] = set()
        self._budget = _BUDGET

    def spend(self, work: int) -> None:
        self._budget -= work
        if self._budget < 0:
            raise Unsupported("expanding it takes more than the work allowed for one step")

    def atom(
        self,
        kind: str,
        data: Any = None,
        parts: Sequence[Poly] = (),
        random: bool | None = None,
        binds: Sequence[str] = (),
    ) -> int:
        identity = (kind, data, *map(freeze, parts)) if parts else (kind, data)
        number = self._numbers.get(identity)
        if number is None:
            free, varies, height = frozenset([data] if kind == "index" else ()), False, 0
            for part in parts:
                for monomial in part:
                    for inner, _ in monomial:
                        atom = self.atoms[inner]
                        free = free | atom.free if free else atom.free
                        varies |= atom.random
                        height = atom.height if atom.height > height else height
            random = varies if random is None else random
            number = self._numbers[identity] = len(self.atoms)
            self._kinds.add(kind)
            free = free.difference(binds) if binds else free
            self.atoms.append(Atom(kind, data, tuple(parts), free, random, height + len(binds)))
        return number

    def make(self, kind: str, data: Any = None, *parts: Poly) -> Poly:
        return single(self.atom(kind, data, parts))

    def has(self, poly: Poly, kind: str) -> bool:
        return kind in self._kinds and any(self.atoms[a].kind == kind for a in atoms_of(poly))

    def mentions(self, poly: Poly, index: str) -> bool:
        return any(index in self.atoms[atom].free for monomial in poly for atom, _ in monomial)

    def times(self, left: Poly, right: Poly) -> Poly:
        self.spend(len(left) * len(right))
        if len(left) == 1 and (len(right) != 1 or () in left):
            left, right = right, left
        result: Poly = {}
        if len(right) == 1:  # No terms can meet.
            ((second, b),) = right.items()
            if not second and b == 1:
                return left
            for first, a in left.items():
                result[merge(first, second) if first and second else first or second] = a * b
            return result
        for first, a in left.items():
            for second, b in right.items():
                monomial = merge(first, second)
                if coefficient := result.get(monomial, 0) + a * b:
                    result[monomial] = coefficient
                else:
                    del result[monomial]
        return result

    def product(self, polys: Iterable[Poly]) -> Poly:
        result = UNITY
        for poly in polys:
            result = poly if result is UNITY else self.times(result, poly)
        return result

    def repeat(self, poly: Poly, count: int) -> Poly:
        if count > _MAX_DEGREE:
            raise Unsupported(f"it has a power above {_MAX_DEGREE}")
        return self.product([poly] * count)


@lru_cache(maxsize=1_024)
def irreducibles(poly: Frozen) -> tuple[Coefficient, tuple[tuple[Frozen, int], ...]]:
    embedding = Embedding([dict(poly)])
    unit, factors = embedding.to_flint(dict(poly)).factor()
    return unit, tuple((freeze(embedding.from_flint(f)), int(exponent)) for f, exponent in factors)


class Embedding:
    """Polynomials without negative exponents as FLINT's, with a generator for each atom's root."""

    def __init__(self, polys: Iterable[Poly]) -> None:
        roots: dict[int, int] = {}
        for poly in polys:
            for monomial in poly:
                for atom, exponent in monomial:
                    roots[atom] = lcm(roots.get(atom, 1), exponent.denominator)
        self.roots = dict(sorted(roots.items()))
        self.place = {atom: place for place, atom in enumerate(self.roots)}
        self.context = fmpq_mpoly_ctx.get(("a", max(len(roots), 1)), "lex")

    def to_flint(self, poly: Poly) -> fmpq_mpoly:
        terms = {}
        for monomial, coefficient in poly.items():
            exponents = [0] * self.context.nvars()
            for atom, exponent in monomial:
                exponents[self.place[atom]] = degree = int(exponent * self.roots[atom])
                if degree > _MAX_DEGREE:
                    raise Unsupported(f"it has a power above {_MAX_DEGREE}")
            terms[tuple(exponents)] = coefficient
        return self.context.from_dict(terms)

    def from_flint(self, poly: fmpq_mpoly) -> Poly:
        return {
            tuple(
                (atom, int(degree) if root == 1 else Fraction(int(degree), root))
                for (atom, root), degree in zip(self.roots.items(), degrees, strict=False)
                if degree
            ): int(coefficient) if coefficient.q == 1 else coefficient
            for degrees, coefficient in zip(poly.monoms(), poly.coeffs(), strict=True)
        }
