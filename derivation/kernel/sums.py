"""Sums over symbolic ranges, reduced to atoms that run from 1.

What does not depend on the index moves out, an index is shifted until some subscript is the bare
index, and a limit such as n + 1 sheds its end terms. A sum inside a sum joins it as one atom with
several indices, which are named in a way that does not depend on the author's letters or order.
"""

from collections.abc import Callable, Iterator, Mapping
from itertools import permutations

from flint import fmpq, fmpq_poly

from derivation.kernel.context import Unsupported
from derivation.kernel.expr import Name, fresh_index
from derivation.kernel.polynomials import (
    UNITY,
    Atom,
    Coefficient,
    Exponent,
    Monomial,
    Poly,
    as_constant,
    atoms_of,
    constant,
    freeze,
    invert,
    merge,
    minus,
    plus,
    scale,
    single,
    sole_atom,
)
from derivation.kernel.ranges import Ranges
from derivation.kernel.scope import Scope

_MAX_INDICES = 5


class Sums(Ranges):
    """Atoms: index, delta, and sum and product, whose parts are the body and the upper limits."""

    def __init__(self, scope: Scope) -> None:
        super().__init__(scope)
        self._plain_sums: dict[object, Poly] = {}

    def substitute(self, poly: Poly, values: Mapping[str, Poly]) -> Poly:
        if (bare := sole_atom(poly)) is not None and self.atoms[bare].kind == "index":
            return values.get(self.atoms[bare].data, poly)
        terms = []
        for monomial, coefficient in poly.items():
            kept, changed = [], []
            for number, exponent in monomial:
                atom = self.atoms[number]
                if atom.free.isdisjoint(values):
                    kept.append((number, exponent))
                    continue
                value = values[atom.data] if atom.kind == "index" else self.rebuild(atom, values)
                changed.append(value if exponent == 1 else self.raised(value, exponent))
            terms.append(self.product([{tuple(kept): coefficient}, *changed]))
        return plus(*terms)

    def rebuild(self, atom: Atom, values: Mapping[str, Poly]) -> Poly:
        """An atom with other indices in it, in normal form again."""
        if atom.kind == "sum":
            indices, body = self.open(atom, values)
            uppers = [self.substitute(upper, values) for upper in atom.parts[1:]]
            for index, upper in zip(indices, uppers, strict=True):
                body = self.prefix(index, body, upper)
            return body
        parts = [self.substitute(part, values) for part in atom.parts]
        match atom.kind:
            case "divisor":
                return parts[0]
            case "abs":
                return parts[0] and self.magnitude(parts[0], 1)
            case "log" | "exp" | "factorial" | "delta":
                rule: Callable[[Poly], Poly] = getattr(self, atom.kind)
                return rule(parts[0])
            case "var":
                return self.variable(atom.data, parts, atom.random)
        return single(self.atom(atom.kind, atom.data, parts, atom.random))

    def variable(self, name: Name, indices: list[Poly], random: bool) -> Poly:
        if name.family in self.scope.symmetric:
            indices = sorted(indices, key=freeze)
        return single(self.atom("var", name, indices, random))

    def open(self, atom: Atom, values: Mapping[str, Poly]) -> tuple[list[str], Poly]:
        """The body of a sum, under new indices."""
        indices = [fresh_index().data for _ in atom.data]
        renamed = dict(zip(atom.data, map(self.index, indices), strict=True))
        return indices, self.substitute(atom.parts[0], {**values, **renamed})

    def delta(self, difference: Poly) -> Poly:
        """1 if the difference of two indices is zero, and otherwise 0."""
        if (value := as_constant(difference)) is not None:
            return constant(value == 0)
        return self.make("delta", None, scale(difference, 1 / fmpq(difference[max(difference)])))

    def total(self, index: str, body: Poly, lower: Poly, upper: Poly) -> Poly:
        before = self._before(lower, upper)
        rest, picked = self._pick(index, self.tidy(body), lower, upper)
        head = scale(self.prefix(index, rest, before), -1) if before else {}
        return plus(picked, self.prefix(index, rest, upper), head)

    def _pick(self, index: str, body: Poly, lower: Poly, upper: Poly) -> tuple[Poly, Poly]:
        """Split off the terms with a delta, of which the sum picks out one or none."""
        if not self.has(body, "delta"):
            return body, {}
        rest: Poly = {}
        picked = []
        (bare,) = self.index(index)
        for monomial, coefficient in body.items():
            for number, exponent in monomial:
                atom = self.atoms[number]
                if atom.kind == "delta" and exponent > 0 and bare in atom.parts[0]:
                    difference = scale(atom.parts[0], 1 / fmpq(atom.parts[0][bare]))
                    at = minus(self.index(index), difference)
                    inside = None if self.mentions(at, index) else self._within(at, lower, upper)
                    if inside:
                        picked.append(self.substitute({monomial: coefficient}, {index: at}))
                    if inside is not None:
                        break
            else:
                rest[monomial] = coefficient
        return rest, plus(*picked)

    def prefix(self, index: str, body: Poly, upper: Poly) -> Poly:
        """The sum from 1 to `upper`, which counts downwards if that is negative."""
        groups: dict[Monomial, Poly] = {}
        divides = self.has(body, "divisor")
        for monomial, coefficient in (self._cancel(index, body) if divides else body).items():
            inner: Monomial = ()
            outer: Monomial = ()
            for pair in monomial:
                if index in self.atoms[pair[0]].free:
                    inner += (pair,)
                else:
                    outer += (pair,)
            groups.setdefault(inner, {})[outer] = coefficient
        return plus(*[self.times(self._prefix(index, m, upper), c) for m, c in groups.items()])

    def _cancel(self, index: str, body: Poly) -> Poly:
        """Divide by divisors that vary, so that x/(x + 1) and 1 - 1/(x + 1) sum alike."""
        divisors = (number for number in atoms_of(body) if self.atoms[number].kind == "divisor")
        for number in sorted(sorted(divisors), key=self._label):
            atom = self.atoms[number]
            if index in atom.free:
                lead = max(atom.parts[0], key=self._alphabetical)
                divisor = scale(atom.parts[0], 1 / fmpq(atom.parts[0][lead]))
                while ripe := [m for m in body if _has(m, lead) and number in dict(m)]:
                    quotient = {merge(m, invert(lead)): body[m] for m in ripe}
                    whole = self.times(quotient, {((number, 1),): 1 / fmpq(atom.parts[0][lead])})
                    body = plus(minus(body, self.times(quotient, divisor)), whole)
        return body

    def _alphabetical(self, monomial: Monomial) -> list[tuple[str, int, Exponent]]:
        """An order that does not depend on which atom the author wrote first."""
        return sorted(((self._label(a), a, e) for a, e in monomial), reverse=True)

    def _label(self, number: int) -> str:
        atom = self.atoms[number]
        inside = sorted(map(self._label, atoms_of(*atom.parts)))
        return f"{atom.kind} {atom.data} {inside}" if atom.kind != "index" else atom.kind

    def _prefix(self, index: str, monomial: Monomial, upper: Poly) -> Poly:
        """Most sums are of variables at the bare index, and recur under other indices."""
        if not monomial or not upper:
            return upper
        bare, outline = (self.index(index),), []
        for number, exponent in monomial:
            atom = self.atoms[number]
            if atom.kind != "var" or atom.parts != bare:
                return self._sum_of(index, monomial, upper)
            outline.append((atom.data, exponent))
        key = frozenset(outline), freeze(upper)
        if key not in self._plain_sums:
            self._plain_sums[key] = (
                self._sum_of(index, monomial, upper)
                if () in upper
                else self._bind("sum", {monomial: 1}, {index: upper})
            )
        return self._plain_sums[key]

    def _sum_of(self, index: str, monomial: Monomial, upper: Poly) -> Poly:
        body: Poly = {monomial: 1}
        if self._is_power_of_index(monomial):
            return self._power_sum(int(monomial[0][1]), upper)
        (bare,) = self.index(index)
        subscripts = list(self._subscripts(body, index))
        if {part.get(bare) for part in subscripts} == {-1}:  # It runs through the data backwards.
            mirrored = minus(plus(upper, UNITY), self.index(index))
            return self.prefix(index, self.substitute(body, {index: mirrored}), upper)
        shifted = (part for part in subscripts if part.keys() <= {bare, ()} and part.get(bare) == 1)
        if shift := min((int(fmpq(part.get((), 0)).floor()) for part in shifted), default=0):
            moved = self.substitute(body, {index: minus(self.index(index), constant(shift))})
            end = self.prefix(index, moved, plus(upper, constant(shift)))
            return minus(end, self.prefix(index, moved, constant(shift)))
        base, ends = self._end_terms(upper)
        if ends:
            terms = (scale(self.substitute(body, {index: at}), sign) for at, sign in ends)
            return plus(self._prefix(index, monomial, base), *terms)
        rest, picked = (
            self._pick(index, body, UNITY, upper)
            if self.has(body, "delta") and self._never_negative(upper)
            else (body, {})
        )
        if not rest:
            return picked
        swapped = self._reflect(index, monomial, upper)
        return self._bind("sum", body, {index: upper}) if swapped is None else swapped

    def _is_power_of_index(self, monomial: Monomial) -> bool:
        (atom, exponent), *others = monomial
        return not others and self.atoms[atom].kind == "index" and exponent in range(1, 50)

    def _power_sum(self, degree: int, upper: Poly) -> Poly:
        bernoulli = fmpq_poly.bernoulli_poly(degree + 1)
        formula = (bernoulli(fmpq_poly([1, 1])) - bernoulli(1)) / (degree + 1)
        result: Poly = {}
        for coefficient in reversed(formula.coeffs()):
            result = plus(self.times(result, upper), constant(coefficient))
        return result

    def _subscripts(self, poly: Poly, index: str) -> Iterator[Poly]:
        """Those that mention the index, at any depth."""
        for atom in map(self.atoms.__getitem__, atoms_of(poly)):
            for part in atom.parts if index in atom.free else ():
                if atom.kind != "var":
                    yield from self._subscripts(part, index)
                elif self.mentions(part, index):
                    yield part

    def _reflect(self, index: str, monomial: Monomial, upper: Poly) -> Poly | None:
        """The two triangles of a square add up to the square and its diagonal. So of the sums
        of f(i, j) and of f(j, i) over j ≤ i, only one need stay an atom."""
        partial = [pair for pair in monomial if self._runs_to(self.atoms[pair[0]], index)]
        if len(partial) != 1 or partial[0][1] != 1:
            return None
        inner, i = self.atoms[partial[0][0]], self.index(index)
        if inner.parts[1:] != (i,):
            return None
        outer = merge(monomial, invert(tuple(partial)))
        (other,), body = self.open(inner, {})
        f, j = self.times({outer: 1}, body), self.index(other)
        mirrored = self.substitute(f, {index: j, other: i})
        simple = not outer or self._is_power_of_index(outer)
        if f != mirrored and not (simple and not self.mentions(body, index)):
            names = {index: self.index("#row"), other: self.index("#column")}
            if freeze(self.substitute(f, names)) < freeze(self.substitute(mirrored, names)):
                return None
        square_and_diagonal = plus(self.prefix(other, f, upper), self.substitute(f, {other: i}))
        if f == mirrored:
            return scale(self.prefix(index, square_and_diagonal, upper), fmpq(1, 2))
        return self.prefix(
            index, minus(square_and_diagonal, self.prefix(other, mirrored, i)), upper
        )

    def _runs_to(self, atom: Atom, index: str) -> bool:
        return atom.kind == "sum" and any(self.mentions(end, index) for end in atom.parts[1:])

    def _bind(self, kind: str, body: Poly, uppers: dict[str, Poly]) -> Poly:
        """The atom for a sum or product that no rule simplifies."""
        for number, exponent in next(iter(body)) if kind == "sum" else ():
            atom = self.atoms[number]
            joins = atom.kind == "sum" and exponent in range(1, 4)
            if joins and not any(self._runs_to(atom, index) for index in uppers):
                indices, opened = self.open(atom, {})
                joined = self.times(self.times(body, single(number, -1)), opened)
                if list(joined.values()) == [1]:
                    more = dict(zip(indices, atom.parts[1:], strict=True))
                    return self._bind(kind, joined, uppers | more)
        if len(uppers) > _MAX_INDICES:
            raise Unsupported(f"it nests more than {_MAX_INDICES} sums")
        inside = atoms_of(body, *uppers.values())
        height = max([self.atoms[atom].height for atom in inside], default=0)
        names = tuple(f"@{height + k}" for k in range(len(uppers)))
        if any(self.mentions(body, name) for name in names):
            raise Unsupported("its sums are nested in a way that is not understood")
        candidates = [
            [
                self.substitute(body, dict(zip(order, map(self.index, names), strict=True))),
                *(uppers[index] for index in order),
            ]
            for order in permutations(uppers)
        ]
        if candidates[1:]:
            candidates.sort(key=lambda parts: list(map(freeze, parts)))
        body, *ends = candidates[0]
        # Renaming may turn a divisor round, which leaves a sign to move out.
        terms: list[tuple[Poly, Coefficient]] = [(body, 1)]
        if kind == "sum":
            terms = [({monomial: 1}, c) for monomial, c in body.items()]
        return {((self.atom(kind, names, [b, *ends], binds=names), 1),): c for b, c in terms}

    def vanishes_termwise(self, poly: Poly) -> bool:
        """Whether it is zero once written as one sum, for quotients have no normal form there."""
        sums = [
            number
            for number in sorted(atoms_of(poly))
            if (atom := self.atoms[number]).kind == "sum" and len(atom.data) == 1
        ]
        inside = atoms_of(*(self.atoms[number].parts[0] for number in sums))
        if not any(self.atoms[number].kind == "divisor" for number in inside):
            return False
        upper = self.atoms[sums[-1]].parts[1]
        if self.sign(upper) != (1, True):
            return False
        index, terms = self.index(fresh_index().data), []
        for monomial, coefficient in poly.items():
            own = [a for a, e in monomial if a in sums and e == 1]
            own = [a for a in own if self.atoms[a].parts[1] == upper]
            share = self.raised(upper, -1)
            if own:
                atom = self.atoms[own[-1]]
                body = self.substitute(atom.parts[0], {atom.data[0]: index})
                share = self.times(body, single(own[-1], -1))
            terms.append(self.times({monomial: coefficient}, share))
        return not self.together(plus(*terms))[0]


def _has(monomial: Monomial, factor: Monomial) -> bool:
    exponents = dict(monomial)
    return all(exponents.get(atom, 0) >= exponent for atom, exponent in factor)
