"""Write a sample so that a reader can check it by hand."""

from itertools import product

from flint import arb, arb_mat, fmpq, fmpq_mat
from msgspec.structs import replace

from derivation.kernel.expr import Name
from derivation.kernel.sample import SHARED_COIN, Cell, Sample, Value

_LONGEST_FRACTION = 60  # Bits.


def show(value: Value, decimal: bool = False) -> str:
    if isinstance(value, fmpq_mat | arb_mat):
        rows = (", ".join(show(entry, decimal) for entry in row) for row in value.tolist())
        return f"[{'; '.join(rows)}]"
    short = isinstance(value, fmpq) and value.height_bits() <= _LONGEST_FRACTION
    if short and (value.q == 1 or not decimal):
        return str(value)
    digits = str(arb(value).str(8, radius=False))
    if "e" not in digits and "." in digits:
        digits = digits.rstrip("0").rstrip(".")
    return (
        digits if short and 10**8 % value.q == 0 and abs(value) * value.q < 10**6 else f"{digits}…"
    )


def counterexample(sample: Sample) -> dict[str, str]:
    """Each variable by name: x = (1, 2, 3), X = [1, 2; 3, 4], or a random one's values."""
    groups: dict[Name, dict[tuple[int, ...], fmpq]] = {}
    shown: dict[str, str] = {}
    for cell, value in sorted(sample.cells.items(), key=lambda item: item[0].role != "integer"):
        if cell.role in ("value", "integer") and not cell.name.family.startswith("?"):
            groups.setdefault(cell.name, {})[cell.indices] = value
    for name, values in groups.items():
        shown |= _table(name, values, name.family in sample.scope.symmetric)
    random = sorted(cell for cell in sample.cells if cell.role == "mean")
    loads = [sample.cells.get(replace(cell, role="load"), 0) for cell in random]
    for cell, load in zip(random, loads, strict=True):
        text = _distribution(sample, replace(cell, role="spread"), sample.cells[cell])
        shown[cell.name.latex(cell.indices)] = text + (f" + ({load})C" if load else "")
    if any(loads):
        shown["C"] = _distribution(sample, SHARED_COIN, fmpq(0))
    if len(random) > 1:
        shown[next(reversed(shown))] += " (each choice made independently)"
    return shown


def _distribution(sample: Sample, coin: Cell, mean: fmpq) -> str:
    faces = sample.faces(coin)
    if len(faces) == 1:
        return str(mean)
    (high, chance), (low, _) = faces
    return f"{{{mean + high} with probability {chance}, else {mean + low}}}"


def _table(name: Name, values: dict[tuple[int, ...], fmpq], symmetric: bool) -> dict[str, str]:
    if symmetric:
        values |= {place[::-1]: value for place, value in values.items()}
    width = len(next(iter(values)))
    sides = [range(1, max(place[k] for place in values) + 1) for k in range(width)]
    small = all(side.stop - 1 <= len(values) for side in sides)
    if width in (1, 2) and len(values) > 1 and small and values.keys() == set(product(*sides)):
        whole = replace(name, slots=tuple(filter(None, name.slots))).latex()
        if width == 1:
            return {whole: f"({', '.join(show(values[(k,)]) for k in sides[0])})"}
        cells = [values[place] for place in product(*sides)]
        return {whole: show(fmpq_mat(len(sides[0]), len(sides[1]), cells))}
    return {name.latex(place): show(value) for place, value in sorted(values.items())}
