"""One entry of a matrix expression, as a scalar expression with sums."""

from collections.abc import Callable

from msgspec.structs import replace

from derivation.kernel import expr as ex
from derivation.kernel.context import Unsupported
from derivation.kernel.expr import ONE, ZERO, Dim, Expr

_LARGEST_ADJUGATE = 4
_LONGEST_WRITTEN_OUT = 30
_POSITIONS = [ex.const(k + 1) for k in range(_LONGEST_WRITTEN_OUT)]
_MAX_ENTRIES = 15_000


class Entries:
    def __init__(self) -> None:
        self._count = 0
        self._known: dict[tuple[Expr, Expr, Expr], Expr] = {}

    def of(self, matrix: Expr, row: Expr, column: Expr) -> Expr:
        """Only entries at fixed places are shared, since no two sums may bind one index."""
        key = matrix, row, column
        if key not in self._known or row.free or column.free:
            self._count += 1
            if self._count > _MAX_ENTRIES:
                raise Unsupported("its matrices have too many entries to write out")
            self._known[key] = self._entry(matrix, row, column)
        return self._known[key]

    def _entry(self, matrix: Expr, row: Expr, column: Expr) -> Expr:
        args, of = matrix.args, self.of
        match matrix.op:
            case "chain":
                left, right = args
                return _over(
                    ex.shape_of(left)[1], lambda k: of(left, row, k) * of(right, k, column)
                )
            case _ if matrix.shape is None:
                return matrix
            case "var":
                pairs = zip((row, column), ex.shape_of(matrix), strict=True)
                indices = tuple(index for index, dim in pairs if dim.name != "1")
                name = replace(matrix.data, slots=matrix.data.slots + ("",) * len(indices))
                cell = Expr("var", args + indices, name)
                cell.random = matrix.random
                return cell
            case "identity":
                return ex.delta(row, column)
            case "ones":
                return ONE
            case "add":
                return ex.add(of(arg, row, column) for arg in args)
            case "mul":
                return ex.mul((*args[:-1], of(args[-1], row, column)))
            case "transpose":
                return of(args[0], column, row)
            case "sum" | "expect" | "guard":
                return Expr(matrix.op, (of(args[0], row, column), *args[1:]), matrix.data)
            case "grid" if row.op == column.op == "const":
                height, width = (int(dim.name) for dim in ex.shape_of(matrix))
                if 1 <= row.data <= height and 1 <= column.data <= width:
                    return args[(int(row.data) - 1) * width + int(column.data) - 1]
            case "inverse" if (
                args[0].op == "var" and (row.free or column.free) and not matrix.random
            ):
                # Entries of their own: what ties them to those of the letter is not used.
                letter = args[0].data
                name = replace(letter, slots=(*letter.slots, "inverse", "", ""))
                return Expr("var", (*args[0].args, row, column), name)
            case "inverse" if row.op == column.op == "const":
                cells = self._cells(args[0])
                return _cofactor(cells, int(column.data) - 1, int(row.data) - 1) / _det(cells)
        raise Unsupported("the entries of this matrix cannot be written out")

    def spell_out(self, scalar: Expr) -> Expr:
        """A chain, trace, determinant or entry in terms of entries."""
        matrix = scalar.args[0]
        match scalar.op:
            case "trace":
                return _over(ex.shape_of(matrix)[0], lambda k: self.of(matrix, k, k))
            case "det":
                return _det(self._cells(matrix))
            case "entry":
                return self.of(*scalar.args)
        return self.of(scalar, ONE, ONE)

    def _cells(self, matrix: Expr) -> list[list[Expr]]:
        indices = positions(ex.shape_of(matrix)[0])
        if indices[0].op != "const" or len(indices) > _LARGEST_ADJUGATE:
            raise Unsupported("the entries of this inverse or determinant cannot be written out")
        return [[self.of(matrix, row, column) for column in indices] for row in indices]


def positions(dim: Dim) -> list[Expr]:
    """Every index along a short side, or one index that stands for them all."""
    if dim.name.isdigit() and int(dim.name) <= _LONGEST_WRITTEN_OUT:
        return _POSITIONS[: int(dim.name)]
    return [ex.fresh_index()]


def _over(dim: Dim, term: Callable[[Expr], Expr]) -> Expr:
    indices = positions(dim)
    if indices[0].op == "const":
        return ex.add(map(term, indices))
    return ex.total(indices[0], ONE, ex.size(dim), term(indices[0]))


def _cofactor(cells: list[list[Expr]], row: int, column: int) -> Expr:
    minor = _det([line[:column] + line[column + 1 :] for line in cells[:row] + cells[row + 1 :]])
    return -minor if (row + column) % 2 else minor


def _det(cells: list[list[Expr]]) -> Expr:
    if not cells:
        return ONE
    return sum((cell * _cofactor(cells, 0, k) for k, cell in enumerate(cells[0])), ZERO)
