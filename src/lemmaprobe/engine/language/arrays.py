"""Indexing and reductions of an array-valued quantity.

All are made of three arrangements. Each rises with every entry, so it carries intervals end by end.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple

from lemmaprobe.engine.language.intervals import Array
from lemmaprobe.engine.language.refusals import NoSuchAttribute, refusal
from lemmaprobe.errors import ClaimError

Axis = int | tuple[int, ...] | None

_INSTEAD = (
    "index it, or use sum, mean, max, min, cumsum, trace, diagonal, reshape, .T, @, np.diff or "
    "np.linalg.norm. Anything else goes inside the draw, before the mean is taken"
)


class Move(NamedTuple):
    """Picks entries, or puts them in other places."""

    name: str
    function: Callable[[np.ndarray], Any]

    def __call__(self, values: np.ndarray) -> np.ndarray:
        return np.asarray(self.function(values))

    def tangent(self, values: Array, moves: Array) -> Array:
        """How the result moves when the values do. `moves` has one more axis, the last."""
        return moves.reshape(values.size, -1)[self(np.arange(values.size).reshape(values.shape))]


class Total(NamedTuple):
    """A sum, a running sum or a mean."""

    name: str
    axis: Axis

    def __call__(self, values: np.ndarray) -> np.ndarray:
        return np.asarray(getattr(np, self.name)(values, self.axis))

    def tangent(self, values: Array, moves: Array) -> Array:
        axes = _axes(self.axis, values)
        return getattr(np, self.name)(moves, axes[0] if len(axes) == 1 else axes)


class Extreme(Total):
    """A maximum or minimum. It moves with the entries at which it is reached."""

    def tangent(self, values: Array, moves: Array) -> Array:
        axes = _axes(self.axis, values)
        reached = values == getattr(np, self.name)(values, axes, keepdims=True)
        return (moves * (reached / reached.sum(axes, keepdims=True))[..., None]).sum(axes)


Arrangement = Move | Total


def _axes(axis: Axis, values: Array) -> tuple[int, ...]:
    return tuple(range(values.ndim)) if axis is None else normalize_axis_tuple(axis, values.ndim)


def corners(boxes: Sequence[tuple[Array, Array]]) -> Iterator[list[Array]]:
    """A few corners of the box between these ends. Any two entries meet in all four ways."""
    sizes = [np.size(low) for low, _ in boxes]
    places = np.split(np.arange(sum(sizes)), np.cumsum(sizes)[:-1])
    for bit in range((sum(sizes) - 1).bit_length() + 1):
        for side in (0, 1):
            yield [
                np.where((place.reshape(np.shape(low)) >> bit & 1) == side, low, high)
                for place, (low, high) in zip(places, boxes, strict=True)
            ]


class ArrayMethods:
    """Those of a NumPy array that a quantity has."""

    __setitem__ = refusal("a quantity cannot be changed: compare its slices, as in q[1:] <= q[:-1]")

    def arranged(self, arrangement: Arrangement) -> Any:
        raise NotImplementedError

    @property
    def shape(self) -> tuple[int, ...]:
        raise NotImplementedError

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    def __len__(self) -> int:
        if not (shape := self.shape):
            raise ClaimError("this quantity is one number, with no entries to count or loop over")
        return shape[0]

    def __iter__(self) -> Iterator[Any]:
        return (self[place] for place in range(len(self)))

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, ArrayMethods):
            raise ClaimError("a quantity is no index: index with integers, slices or plain arrays")
        return self.arranged(Move("entries", lambda values: values[key]))

    def transpose(self, *axes: Any) -> Any:
        return self.arranged(Move("transpose", lambda values: values.transpose(*axes)))

    T = property(transpose)

    @property
    def mT(self) -> Any:
        return self.arranged(Move("transpose", np.matrix_transpose))

    def reshape(self, *shape: Any) -> Any:
        return self.arranged(Move("reshape", lambda values: values.reshape(*shape)))

    def ravel(self) -> Any:
        return self.reshape(-1)

    flatten = ravel

    def diagonal(self, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Any:
        return self.arranged(Move("diagonal", lambda values: values.diagonal(offset, axis1, axis2)))

    def trace(self, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Any:
        return self.diagonal(offset, axis1, axis2).sum(-1)

    def sum(self, axis: Axis = None) -> Any:
        return self.arranged(Total("sum", axis))

    def mean(self, axis: Axis = None) -> Any:
        return self.arranged(Total("mean", axis))

    def cumsum(self, axis: int | None = None) -> Any:
        return self.ravel().cumsum(0) if axis is None else self.arranged(Total("cumsum", axis))

    def max(self, axis: Axis = None) -> Any:
        return self.arranged(Extreme("max", axis))

    def min(self, axis: Axis = None) -> Any:
        return self.arranged(Extreme("min", axis))

    def __array_function__(self, function: Callable[..., Any], _: Any, args: Any, options: Any) -> Any:
        if function not in _FUNCTIONS:
            raise ClaimError(f"np.{function.__name__} does not apply to a quantity: {_INSTEAD}")
        return _FUNCTIONS[function](*args, **options)

    def __getattr__(self, name: str) -> Any:
        if hasattr(type(self), name):  # the error came from within a property, such as from the user's draw
            return object.__getattribute__(self, name)
        raise NoSuchAttribute(f"a quantity has no .{name}: {_INSTEAD}. estimate(q) gives its value")


def matmul(a: Any, b: Any) -> Any:
    a, b = (x if isinstance(x, ArrayMethods) else np.asarray(x) for x in (a, b))
    left, right = a.shape, b.shape
    if not left or not right or left[-1] != right[-2:][0]:
        raise ClaimError(f"@ cannot multiply shapes {left} and {right}")
    if len(right) == 1:
        return (a * b).sum(-1)
    return (a[..., None] * (b if len(left) == 1 else b[..., None, :, :])).sum(-2)


def _norm(x: Any, ord: Any = None, axis: Axis = None) -> Any:
    of_vectors = isinstance(axis, int) or x.ndim == 1
    if ord in (None, "fro"):
        return np.sqrt(np.square(x).sum(axis))
    if not of_vectors or ord < 1:
        raise ClaimError(
            f"np.linalg.norm of order {ord} does not apply to this quantity: take the Frobenius norm, "
            "or bound a symmetric matrix with psd_leq(M, c * np.eye(d))"
        )
    return abs(x).max(axis) if ord == math.inf else (abs(x) ** ord).sum(axis) ** (1 / ord)


def _diff(x: Any, *, axis: int = -1) -> Any:
    later = x.arranged(Move("later", lambda values: np.delete(values, 0, axis)))
    return later - x.arranged(Move("earlier", lambda values: np.delete(values, -1, axis)))


_SAME_NAME = "sum", "mean", "cumsum", "max", "min", "trace", "diagonal", "transpose", "reshape", "ravel"
_FUNCTIONS: dict[Callable[..., Any], Callable[..., Any]] = {
    **{getattr(np, name): getattr(ArrayMethods, name) for name in _SAME_NAME},
    np.amax: ArrayMethods.max,
    np.amin: ArrayMethods.min,
    np.shape: lambda x: x.shape,
    np.ndim: lambda x: x.ndim,
    np.diag: lambda x: x.diagonal() if x.ndim > 1 else x * np.eye(len(x)),
    np.dot: matmul,
    np.outer: lambda a, b: np.ravel(a)[:, None] * np.ravel(b),
    np.clip: lambda x, low, high: np.minimum(np.maximum(x, low), high),
    np.diff: _diff,
    np.linalg.norm: _norm,
}
