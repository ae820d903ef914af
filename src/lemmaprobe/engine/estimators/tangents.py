"""The derivative of a quantity, as a linear map on the draws of an average in it."""

from collections.abc import Callable, Mapping
from functools import reduce

import numpy as np

from lemmaprobe.engine.language.intervals import Array
from lemmaprobe.engine.language.quantities import Arranged, Average, Operation, Quantity

_STEP = 1e-4  # of an operand. Any slope is valid, since a pairing bounds what is left over


def _slope(operation: Operation, values: list[Array], place: int) -> Array:
    if operation.ufunc in (np.add, np.subtract):
        return np.array(-1.0 if place and operation.ufunc is np.subtract else 1.0)
    step = _STEP * np.where(values[place] == 0, _STEP, np.abs(values[place]))
    above, below = (
        operation.ufunc(*values[:place], values[place] + way, *values[place + 1 :]) for way in (step, -step)
    )
    return np.nan_to_num((above - below) / (2 * step), posinf=0.0, neginf=0.0)


Tangent = Callable[[Array, bool], Array]  # of moves with one more axis, the last. With True, nothing cancels


def tangent(quantity: Quantity, average: Average, point: Mapping[Average, Array]) -> Tangent:
    """How a quantity that holds this average moves with it."""
    if isinstance(quantity, Arranged):
        values, inner = np.asarray(quantity.operand.at(point)), tangent(quantity.operand, average, point)
        return lambda moves, absolute: quantity.arrangement.tangent(
            values, np.broadcast_to(inner(moves, absolute), (*values.shape, moves.shape[-1]))
        )
    if not isinstance(quantity, Operation):
        return lambda moves, absolute: moves
    operands = [np.asarray(operand.at(point)) for operand in quantity.operands]
    terms = [
        (_slope(quantity, operands, place)[..., None], tangent(operand, average, point))
        for place, operand in enumerate(quantity.operands)
        if any(leaf is average for leaf in operand.leaves())
    ]
    return lambda moves, absolute: reduce(
        np.add, ((np.abs(slope) if absolute else slope) * inner(moves, absolute) for slope, inner in terms)
    )
