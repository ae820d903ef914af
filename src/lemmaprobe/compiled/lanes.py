"""A matrix product on eight independent problems at once, one in each SIMD lane.

LLVM vectorises only innermost loops, so plain Numba reloads the accumulators of such a product at
every term. This emits the loop with a whole tile of accumulators held in registers.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

LANES = 8
_VECTOR = ir.VectorType(ir.DoubleType(), LANES)


class _Operand:
    """A tuple (array, start, stride, stride): a strided matrix inside an array, counted in floats."""

    def __init__(self, context: Any, builder: Any, kind: Any, value: Any) -> None:
        array, *numbers = cgutils.unpack_tuple(builder, value)
        self.builder = builder
        self.data = context.make_array(kind[0])(context, builder, array).data
        self.start, self.down, self.across = numbers

    def address(self, row: Any, column: Any) -> Any:
        build = self.builder
        row, column = (self.start.type(i) if isinstance(i, int) else i for i in (row, column))
        offset = build.add(build.mul(row, self.down), build.mul(column, self.across))
        return build.gep(self.data, [build.add(self.start, offset)])

    def lanes(self, row: Any, column: Any) -> Any:
        return self.builder.bitcast(self.address(row, column), _VECTOR.as_pointer())

    def load(self, row: Any, column: Any) -> Any:
        return self.builder.load(self.lanes(row, column), align=8)

    def broadcast(self, row: Any, column: Any) -> Any:
        number = self.builder.load(self.address(row, column))
        first = self.builder.insert_element(_VECTOR(None), number, ir.IntType(32)(0))
        return self.builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))


def tile_product(rows: int, columns: int, *, shared_left: bool = False) -> Any:
    """Make `f(out, base, left, right, terms)`: out[i, j] = base[i, j] + Σ_k left[i, k] · right[k, j].

    Each operand is a tuple (array, start, row stride, column stride) and each entry is LANES floats,
    except that with `shared_left` an entry of `left` is one float that serves every lane.
    Nothing checks bounds.
    """
    cells = [(i, j) for i in range(rows) for j in range(columns)]

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        out, base, left, right = (_Operand(context, builder, signature.args[n], values[n]) for n in range(4))
        sums = {cell: cgutils.alloca_once_value(builder, base.load(*cell)) for cell in cells}
        read_left = left.broadcast if shared_left else left.load
        with cgutils.for_range(builder, values[4]) as loop:
            lefts = [read_left(i, loop.index) for i in range(rows)]
            rights = [right.load(loop.index, j) for j in range(columns)]
            for (i, j), total in sums.items():
                term = builder.fmul(lefts[i], rights[j], flags=["contract"])
                builder.store(builder.fadd(builder.load(total), term, flags=["contract"]), total)
        for cell, total in sums.items():
            builder.store(builder.load(total), out.lanes(*cell), align=8)

    def product(_: Any, out: Any, base: Any, left: Any, right: Any, terms: Any) -> Any:
        operands = (types.Tuple((x[0], *[types.intp] * 3)) for x in (out, base, left, right))
        return types.void(*operands, types.intp), emit

    return intrinsic(product)
