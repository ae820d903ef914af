"""A Numba type for eight floats that move together, one from each of eight independent problems.

LLVM vectorises only innermost loops. With this type a kernel is written for one problem, and runs eight.
It has `+ - * /`, among its own values and with floats. Nothing here checks bounds.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

_intrinsic: Any = intrinsic  # its annotations miss that callers leave out the first argument

LANES = 8
_VECTOR = ir.VectorType(ir.DoubleType(), LANES)


def workspace(*shape: int) -> np.ndarray:
    """Zeros of shape (*shape, LANES), with each entry on its own cache line."""
    spare = np.zeros((math.prod(shape) + 1) * LANES)
    start = -spare.ctypes.data // 8 % LANES
    return spare[start : start + len(spare) - LANES].reshape(*shape, LANES)


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__("lanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


_LANES = _LanesType()


def _broadcast(builder: Any, number: Any) -> Any:
    first = builder.insert_element(_VECTOR(None), number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))


def _lanewise(instruction: Callable[..., Any], *kinds: Any) -> Any:
    """The signature and code of an operation whose arguments are lanes, or numbers that serve every lane."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vectors = (
            value
            if kind == _LANES
            else _broadcast(builder, context.cast(builder, value, kind, types.float64))
            for kind, value in zip(signature.args, values, strict=True)
        )
        return instruction(builder, *vectors)

    return _LANES(*kinds), emit


def _define_operator(instruction: str, *operations: Any) -> None:
    def apply(builder: Any, x: Any, y: Any) -> Any:
        return getattr(builder, instruction)(x, y, flags=["contract"])

    for operation in operations:
        type_callable(operation)(lambda _: lambda a, b: _LANES if _LANES in (a, b) else None)
        for kinds in [(_LANES, _LANES), (_LANES, types.float64), (types.float64, _LANES)]:
            lower_builtin(operation, *kinds)(_lanewise(apply, *kinds)[1])


_define_operator("fadd", operator.add, operator.iadd)
_define_operator("fsub", operator.sub, operator.isub)
_define_operator("fmul", operator.mul)
_define_operator("fdiv", operator.truediv)


@_intrinsic
def splat(_: Any, number: Any) -> Any:
    return _lanewise(lambda builder, x: x, number)


@_intrinsic
def sqrt(_: Any, value: Any) -> Any:
    def instruction(builder: Any, x: Any) -> Any:
        kind = ir.FunctionType(_VECTOR, [_VECTOR])
        return builder.call(
            cgutils.get_or_insert_function(builder.module, kind, f"llvm.sqrt.v{LANES}f64"), [x]
        )

    return _lanewise(instruction, value)


@_intrinsic
def if_less(_: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    """`then if a < b else otherwise`, in each lane."""

    def instruction(builder: Any, x: Any, y: Any, *choices: Any) -> Any:
        return builder.select(builder.fcmp_ordered("<", x, y), *choices)

    return _lanewise(instruction, a, b, then, otherwise)


def _entry_address(context: Any, builder: Any, kind: Any, array: Any, index: Any) -> Any:
    """The address of `array[index]` in a C-contiguous array; missing trailing indices are 0."""
    indices = cgutils.unpack_tuple(builder, index)
    indices += [context.get_constant(types.intp, 0)] * (kind.ndim - len(indices))
    view = context.make_array(kind)(context, builder, array)
    return cgutils.get_item_pointer(context, builder, kind, view, indices)


@_intrinsic
def load(_: Any, array: Any, index: Any) -> Any:
    """The LANES floats that start at `array[index]`."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = _entry_address(context, builder, array, *values)
        return builder.load(builder.bitcast(address, _VECTOR.as_pointer()), align=8)

    return _LANES(array, types.UniTuple(types.intp, len(index))), emit


@_intrinsic
def store(_: Any, array: Any, index: Any, value: Any) -> Any:
    """The reverse of `load`."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = _entry_address(context, builder, array, *values[:2])
        builder.store(values[2], builder.bitcast(address, _VECTOR.as_pointer()), align=8)

    return types.void(array, types.UniTuple(types.intp, len(index)), _LANES), emit
