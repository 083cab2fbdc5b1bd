"""Quotients, roots, logarithms and exponentials of polynomials.

Every rule holds wherever the written terms are defined, because it is stated for absolute values:
log|ab| = log|a| + log|b| and √(a²b) = |a| √|b|. A bar is removed only when the sign is known.
"""

from abc import ABC, abstractmethod
from fractions import Fraction
from itertools import chain
from math import floor

from flint import fmpq
from msgspec.structs import replace

from derivation.kernel.context import Unsupported
from derivation.kernel.expr import Name, raise_exactly
from derivation.kernel.polynomials import (
    UNITY,
    Coefficient,
    Exponent,
    Frozen,
    Monomial,
    Poly,
    Ring,
    as_constant,
    atoms_of,
    common_factor,
    constant,
    freeze,
    invert,
    irreducibles,
    minus,
    plus,
    scale,
    single,
    sole_atom,
)
from derivation.kernel.scope import Scope

Factors = list[tuple[Poly, Exponent]]
_MAX_FACTORED_TERMS = 400


class Powers(Ring, ABC):
    """Atoms: divisor (only to negative powers), abs, log (of an absolute value), exp, factorial."""

    def __init__(self, scope: Scope) -> None:
        super().__init__()
        self.scope = scope
        self.taken_positive: dict[str, None] = {}
        self.never_negative: set[Name] = set()  # At any index.
        self._signs: dict[Frozen, tuple[int, bool]] = {}  # A factor's sign, and if it is strict.
        self._factored: dict[Frozen, tuple[Coefficient, Factors]] = {}

    def is_positive(self, number: int) -> bool:
        atom = self.atoms[number]
        if atom.kind == "var" and (atom.data.squared or self.scope.is_positive(atom.data)):
            self.taken_positive[replace(atom.data, squared=False).latex()] = None
            return True
        if atom.kind == "index":
            return atom.data in self.scope.counts
        if atom.kind == "sum":  # Of positive terms, and at least one of them.
            return all(map(self.is_positive, atoms_of(*atom.parts))) and all(
                sole_atom(upper) is not None for upper in atom.parts[1:]
            )
        return atom.kind in ("exp", "pi", "factorial")

    def sign(self, factor: Poly) -> tuple[int, bool]:
        """1, -1 or 0 for unknown, and whether the factor is known not to be zero."""
        atoms = atoms_of(factor)
        if len({c > 0 for c in factor.values()}) == 1 and all(map(self.is_positive, atoms)):
            return (1 if next(iter(factor.values())) > 0 else -1), True
        if (number := sole_atom(factor)) is not None and self.atoms[number].kind == "abs":
            return 1, self.sign(self.atoms[number].parts[0])[1]
        if number is not None and self.atoms[number].data in self.never_negative:
            return 1, False
        if self._signs and (known := self._signs.get(freeze(factor))):
            return known
        linear = all(len(m) == 1 and m[0][1] == 1 for m in factor if m)
        counts = all(self.atoms[a].kind == "index" and self.is_positive(a) for a in atoms)
        if linear and counts and all(c > 0 for m, c in factor.items() if m):
            return int(sum(factor.values()) >= 0), False  # n - 1, since n is at least 1.
        return 0, False

    def learn(self, poly: Poly, strict: bool) -> None:
        """Use the fact that a polynomial is not negative, or if `strict` is positive."""
        if not self.together(poly)[0]:
            return
        unit, factors = self.factor(poly)
        direction, unknown = (1 if unit > 0 else -1), []
        for factor, exponent in factors:
            sign, nonzero = self.sign(factor)
            if not sign and exponent % 2:
                unknown.append((factor, strict or exponent < 0))
            elif not (strict or nonzero or exponent < 0):
                return  # Where this factor is zero, the others may have any sign.
            elif exponent % 2:
                direction *= sign
        if len(unknown) == 1:
            self._signs[freeze(unknown[0][0])] = direction, unknown[0][1]

    def together(self, poly: Poly) -> tuple[Poly, Monomial]:
        """A numerator with no negative exponent, and the monomial that divides it."""
        poly = self.tidy(poly)
        lowest: dict[int, Exponent] = {}
        for monomial in poly:
            for atom, exponent in monomial:
                if exponent < lowest.get(atom, 0):
                    lowest[atom] = exponent
        if not lowest:
            return poly, ()
        below = invert(tuple(sorted(lowest.items())))
        poly = self.times(poly, {below: 1})
        for atom, _ in reversed(below):
            if self.atoms[atom].kind == "divisor":
                poly = self._multiply_out(poly, atom)
        numerator, more = self.together(poly)
        return numerator, next(iter(self.times({below: 1}, {more: 1})))

    def _multiply_out(self, poly: Poly, divisor: int) -> Poly:
        """Put a divisor's polynomial for each of its positive powers, by Horner's rule."""
        by_power: dict[int, Poly] = {}
        for monomial, coefficient in poly.items():
            exponents = dict(monomial)
            power = int(exponents.pop(divisor, 0))
            by_power.setdefault(power, {})[tuple(exponents.items())] = coefficient
        result: Poly = {}
        for exponent in range(max(by_power, default=0), -1, -1):
            result = self.times(result, self.atoms[divisor].parts[0])
            result = plus(result, by_power.get(exponent, {}))
        return result

    def factor(self, poly: Poly) -> tuple[Coefficient, Factors]:
        """A number, and irreducible polynomials with their exponents."""
        identity = freeze(poly)
        if (known := self._factored.get(identity)) is None:
            numerator, below = self.together(poly) if len(poly) > 1 else (poly, ())
            if not numerator:
                raise Unsupported("it divides by, or takes the logarithm of, what is always zero")
            shared = common_factor(numerator)
            rest = self.times(numerator, {invert(shared): 1})
            found: dict[Frozen, Exponent] = {}
            for atom, exponent in shared + invert(below):
                inner = self.atoms[atom]
                part = freeze(inner.parts[0] if inner.kind == "divisor" else single(atom))
                found[part] = found.get(part, 0) + exponent
            unit = as_constant(rest)
            if unit is None:
                if len(rest) > _MAX_FACTORED_TERMS:
                    raise Unsupported("a divisor or a logarithm is too large to factor")
                unit, factors = irreducibles(freeze(rest))
                for part, exponent in factors:
                    found[part] = found.get(part, 0) + exponent
            known = self._factored[identity] = unit, [(dict(f), e) for f, e in found.items() if e]
        return known

    def raised(self, poly: Poly, exponent: Exponent) -> Poly:
        """A power. If the exponent is a fraction, the caller knows the base is not negative."""
        if exponent.denominator != 1:
            return self.magnitude(poly, exponent) if poly or exponent < 0 else {}
        if exponent >= 0 and len(poly) != 1:
            return self.repeat(poly, int(exponent))
        if (atom := sole_atom(poly)) is not None and self.atoms[atom].kind != "divisor":
            return single(atom, exponent)
        unit, factors = self.factor(poly)
        result = constant(raise_exactly(fmpq(unit), int(exponent)))
        for factor, multiplicity in factors:
            result = self.times(result, self._factor_power(factor, multiplicity * exponent))
        return result

    def _factor_power(self, factor: Poly, exponent: Exponent) -> Poly:
        if (atom := sole_atom(factor)) is not None:
            return single(atom, exponent)
        if len(factor) == 1:
            return constant(raise_exactly(fmpq(factor[()]), int(exponent)))
        if exponent < 0:
            return single(self.atom("divisor", None, [factor]), exponent)
        return self.repeat(factor, int(exponent))

    def _factors_and_primes(self, poly: Poly) -> Factors:
        unit, factors = self.factor(poly)
        unit = abs(fmpq(unit))
        if unit.height_bits() > 4_000:
            raise Unsupported("a number under a root or logarithm is too large")
        return factors + [
            ({(): int(prime)}, direction * int(exponent))
            for part, direction in ((unit.p, 1), (unit.q, -1))
            for prime, exponent in part.factor_smooth(bits=16)
        ]

    def magnitude(self, poly: Poly, exponent: Exponent) -> Poly:
        """|poly| to a power."""
        result = UNITY
        for factor, multiplicity in self._factors_and_primes(poly):
            atom = sole_atom(factor)
            if atom is None or not (self.atoms[atom].kind == "abs" or self.is_positive(atom)):
                atom = self.atom("abs", None, [factor])
            result = self.times(result, single(atom, multiplicity * exponent))
        return result

    def inside_bars(self, factor: Poly) -> Poly:
        number = sole_atom(factor)
        barred = number is not None and self.atoms[number].kind == "abs"
        return self.atoms[number].parts[0] if number is not None and barred else factor

    def tidy(self, poly: Poly) -> Poly:
        """Take whole powers out of absolute values: |f|² is f², and |f| is f if f ≥ 0."""
        if not self.has(poly, "abs") and not self.has(poly, "product"):
            return poly
        changes = {pair: self._tidy_power(*pair) for pair in dict.fromkeys(chain(*poly))}
        if all(change is None for change in changes.values()):
            return poly
        terms = []
        for monomial, coefficient in poly.items():
            kept = tuple(pair for pair in monomial if changes[pair] is None)
            changed = [change for pair in monomial if (change := changes[pair]) is not None]
            terms.append(self.product([{kept: coefficient}, *changed]))
        tidied = plus(*terms)
        return tidied if tidied == poly else self.tidy(tidied)

    def _tidy_power(self, number: int, exponent: Exponent) -> Poly | None:
        """None if it is tidy already."""
        atom = self.atoms[number]
        if atom.kind == "product" and self.sign(atom.parts[0]) == (1, True):
            return self.raised(self.exp(self.log(single(number))), exponent)
        if atom.kind != "abs":
            return None
        sign = self.sign(atom.parts[0])[0]
        whole = floor(exponent) if sign else 2 * (exponent // 2)
        if not whole:
            return None
        outside = scale(self._factor_power(atom.parts[0], whole), sign if whole % 2 else 1)
        return self.times(outside, single(number, exponent - whole))

    def log(self, poly: Poly) -> Poly:
        """The logarithm of |poly|."""
        terms = []
        for factor, exponent in self._factors_and_primes(poly):
            atom = self.atoms[number] if (number := sole_atom(factor)) is not None else None
            if atom and atom.kind == "exp":
                value = atom.parts[0]
            elif atom and atom.kind == "abs":
                value = self.log(atom.parts[0])
            elif atom and atom.kind == "product":
                value = self.log_of_product(atom.data[0], *atom.parts)
            else:
                value = self.make("log", None, factor)
            terms.append(scale(value, fmpq(exponent.numerator, exponent.denominator)))
        return plus(*terms)

    @abstractmethod
    def log_of_product(self, index: str, body: Poly, upper: Poly) -> Poly: ...

    def exp(self, poly: Poly) -> Poly:
        result = UNITY
        for monomial, coefficient in self.tidy(poly).items():
            exponent = as_exponent(coefficient)
            number = sole_atom({monomial: 1})
            if number is not None and self.atoms[number].kind == "log":
                factor = self.magnitude(self.atoms[number].parts[0], exponent)
            else:
                factor = single(self.atom("exp", None, [{monomial: 1}]), exponent)
            result = self.times(result, factor)
        return result

    def factorial(self, poly: Poly) -> Poly:
        """(x + 2)! is (x + 2)(x + 1) x!, and (x - 1)! is x! / x."""
        offset = fmpq(poly.get((), 0))
        if offset.q != 1 or abs(offset) > 200 or (offset < 0 and len(poly) == 1):
            return self.make("factorial", None, poly)
        start, steps = minus(poly, constant(offset)), int(offset)
        result = self.make("factorial", None, start) if start else UNITY
        for step in range(min(steps, 0) + 1, max(steps, 0) + 1):
            factor = self.raised(plus(start, constant(step)), 1 if steps > 0 else -1)
            result = self.times(result, factor)
        return result


def as_exponent(value: Coefficient) -> Exponent:
    value = fmpq(value)
    if value.height_bits() > 64:
        raise Unsupported("an exponent is too large")
    return int(value) if value.q == 1 else Fraction(int(value.p), int(value.q))
