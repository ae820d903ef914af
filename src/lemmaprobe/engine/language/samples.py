"""A shared simulation, and arithmetic on it."""

import reprlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np

from lemmaprobe.engine.language.quantities import MIXED, Quantity, Source
from lemmaprobe.engine.steering.traced import traced_if_wanted
from lemmaprobe.errors import ClaimError

_NO_VALUE = (
    "a sample has no value inside the claim: use arithmetic, comparisons, & | ~, NumPy's ufuncs or .map(f) "
    "on it, and then mean, moment, probability or quantile"
)


@dataclass(frozen=True, eq=False)
class Sample(np.lib.mixins.NDArrayOperatorsMixin):
    """A shared simulation, or a function of one. Operators and ufuncs act on each draw."""

    source: Source
    function: Callable[[Any], Any] = lambda batch: batch

    __hash__ = object.__hash__

    def map(self, function: Callable[[Any], Any]) -> "Sample":
        """Apply `function` to each batch. Quantities from one sample are paired."""
        if not callable(function):
            raise ClaimError(f"map takes a function of a batch, got {reprlib.repr(function)}")
        return Sample(self.source, lambda batch: function(self.function(batch)))

    def any(self, axis: int | tuple[int, ...] | None = None, **_: None) -> "Sample":
        """Axis 0 is the batch. By default, over all the entries of each draw."""
        return self.map(lambda events: np.any(events, _within_draws(axis, np.ndim(events))))

    def all(self, axis: int | tuple[int, ...] | None = None, **_: None) -> "Sample":
        return self.map(lambda events: np.all(events, _within_draws(axis, np.ndim(events))))

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        options.pop("out", None)  # X += 1 makes a new sample
        if method != "__call__" or options or ufunc.nout != 1:
            raise ClaimError(f"np.{ufunc.__name__}.{method} does not apply: {_NO_VALUE}")
        if any(isinstance(each, Quantity) for each in inputs):
            raise ClaimError(MIXED)
        if any(isinstance(each, Sample) and each.source is not self.source for each in inputs):
            raise ClaimError(
                "two samples do not combine: draw both in one sample, and take them with .map(f)"
            )
        fixed = [each if isinstance(each, Sample) else np.array(each) for each in inputs]

        def apply(batch: Any) -> Any:
            operands = [
                traced_if_wanted(np.asanyarray(x.function(batch))) if isinstance(x, Sample) else x
                for x in fixed
            ]
            if ufunc is np.matmul:
                return ufunc(*operands) if fixed[0] is self else operands[1] @ operands[0].T
            axes = max(x.ndim - isinstance(each, Sample) for x, each in zip(operands, fixed, strict=True))
            return ufunc(
                *(
                    _spread(x, axes) if isinstance(each, Sample) else x
                    for x, each in zip(operands, fixed, strict=True)
                )
            )

        return Sample(self.source, apply)

    def __bool__(self) -> NoReturn:
        raise ClaimError(_NO_VALUE)

    __float__ = __bool__

    def __array__(self, *_: object, **__: object) -> NoReturn:
        raise ClaimError(_NO_VALUE)


def _spread(batch: np.ndarray, axes: int) -> np.ndarray:
    """So that each draw broadcasts as an array of its own would, and never along the batch."""
    return batch.reshape(len(batch), *(1,) * (axes + 1 - batch.ndim), *batch.shape[1:])


def _within_draws(axis: int | tuple[int, ...] | None, dimensions: int) -> tuple[int, ...]:
    axes = (
        tuple(range(1, dimensions))
        if axis is None
        else np.lib.array_utils.normalize_axis_tuple(axis, dimensions)
    )
    if 0 in axes:
        raise ClaimError("axis 0 of a sample is the batch: the entries of one draw start at axis 1")
    return axes
