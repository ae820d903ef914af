"""The derivative of a comparison's gap, as a linear map on the draws of each average."""

from collections.abc import Mapping

import numpy as np

from lemmaprobe.engine.language.intervals import Array
from lemmaprobe.engine.language.quantities import Arranged, Average, Comparison, Operation, Quantity

_STEP = 1e-4  # of an operand. Any slope is valid, since a pairing bounds what is left over


def _slope(operation: Operation, values: list[Array], place: int) -> Array:
    if operation.ufunc in (np.add, np.subtract):
        return np.array(-1.0 if place and operation.ufunc is np.subtract else 1.0)
    step = _STEP * np.where(values[place] == 0, _STEP, np.abs(values[place]))
    above, below = (
        operation.ufunc(*values[:place], values[place] + way, *values[place + 1 :]) for way in (step, -step)
    )
    return np.nan_to_num((above - below) / (2 * step), posinf=0.0, neginf=0.0)


class Tangent:
    def __init__(self, comparison: Comparison, point: Mapping[Average, Array]) -> None:
        self._gap, self._point = Operation(np.subtract, (comparison.left, comparison.right)), point

    def __call__(self, average: Average, moves: Array, absolute: bool = False) -> Array:
        """`moves` has the average's shape and one more axis. With `absolute`, nothing cancels."""

        def through(quantity: Quantity) -> Array:
            if isinstance(quantity, Arranged):
                values = np.asarray(quantity.operand.at(self._point))
                inner = np.broadcast_to(through(quantity.operand), (*values.shape, moves.shape[-1]))
                return quantity.arrangement.tangent(values, inner)
            if not isinstance(quantity, Operation):
                return moves
            operands, total = [np.asarray(x.at(self._point)) for x in quantity.operands], np.zeros(1)
            for place, operand in enumerate(quantity.operands):
                if any(leaf is average for leaf in operand.leaves()):
                    slope = _slope(quantity, operands, place)
                    total = total + (np.abs(slope) if absolute else slope)[..., None] * through(operand)
            return total

        return through(self._gap)
