"""An array that decides near-ties as on paper, and hands that on to whatever is computed from it."""

import math
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

# The shift of values from a continuous law. They tie with probability 0, so they are compared as they are.
CONTINUOUS = math.inf
_ROUNDINGS = 16  # sides that differ by fewer are equal

_AT_A_TIE: dict[np.ufunc, bool] = {
    np.equal: True,
    np.less_equal: True,
    np.greater_equal: True,
    np.not_equal: False,
    np.less: False,
    np.greater: False,
}
COMPARISONS = frozenset(_AT_A_TIE)
_STEPS = {np.floor, np.ceil, np.trunc}
_WHOLE = {*_STEPS, np.rint, np.sign}
_KEEP_SHIFT = {np.absolute, np.fabs, np.negative, np.positive, np.maximum, np.minimum}
# NumPy's own code for these does nothing but call a ufunc on the array.
_BY_UFUNCS = {np.any, np.all, np.max, np.min, np.amax, np.amin, np.sum, np.mean, np.cumsum}


class OnPaper(np.ndarray):
    """`_shift` is the size of the constants that were added in. Their rounding outlives a cancellation."""

    __array_priority__ = 1.0
    _shift = 0.0

    def __array_finalize__(self, parent: Any) -> None:
        if isinstance(parent, OnPaper):
            self._shift = _shift_of(parent)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **kwargs: Any) -> Any:
        operands, outs = [plain(each) for each in inputs], kwargs.get("out", ())
        options = {name: plain(value) for name, value in kwargs.items()}
        shift_in = sum(map(_shift_of, inputs))
        shift = _shift_after(ufunc, method, inputs, shift_in)
        can_tie = (
            (ufunc in COMPARISONS or ufunc in _STEPS) and shift_in < CONTINUOUS and _are_rounded(operands)
        )
        if method == "outer" and ufunc in COMPARISONS:
            operands[0] = np.reshape(operands[0], np.shape(operands[0]) + (1,) * np.ndim(operands[1]))
            method = "__call__"
        if can_tie and method == "__call__" and ufunc in _STEPS:
            nearest = np.rint(operands[0])
            operands[0] = np.where(_tied(operands[0], nearest, shift_in), nearest, operands[0])
        result = getattr(ufunc, method)(*operands, **options)
        if can_tie and method == "__call__" and ufunc in COMPARISONS and type(result) is np.ndarray:
            tied = _tied(operands[0], operands[1], shift_in)
            np.copyto(result, _AT_A_TIE[ufunc], where=tied & options.get("where", True))
        if len(outs) == 1 and type(outs[0]) is type(self):
            outs[0]._shift = shift
            return outs[0]
        return wrap(result, type(self), shift)

    def __array_function__(self, func: Callable[..., Any], types: Any, args: Any, kwargs: Any) -> Any:
        if func in _BY_UFUNCS:
            return super().__array_function__(func, types, args, kwargs)
        result = func(*plain(args), **{name: plain(value) for name, value in kwargs.items()})
        return wrap(result, type(self), max(map(_shift_of, among([*args, *kwargs.values()])), default=0.0))


def among(values: Iterable[Any]) -> Iterator[OnPaper]:
    for value in values:
        if isinstance(value, OnPaper):
            yield value
        elif isinstance(value, list | tuple):
            yield from among(value)


def plain(value: Any) -> Any:
    """Without the subclass, inside lists and tuples too."""
    if isinstance(value, OnPaper):
        return value.view(np.ndarray)
    if isinstance(value, list | tuple):
        return (list if isinstance(value, list) else tuple)(map(plain, value))
    return value


def wrap(value: Any, kind: type[OnPaper], shift: float = 0.0) -> Any:
    """Plain arrays of numbers as views of this kind, inside lists and tuples too."""
    if type(value) is np.ndarray and value.dtype.kind in "biufc":
        view = value.view(kind)
        view._shift = shift
        return view
    if isinstance(value, list | tuple):
        return getattr(value, "_make", type(value))(wrap(each, kind, shift) for each in value)
    return value


def like(source: Any, value: Any) -> Any:
    """`value`, which was computed from `source` out of NumPy's sight, as an array of the same kind."""
    return wrap(value, type(source), _shift_of(source)) if isinstance(source, OnPaper) else value


def _shift_of(value: Any) -> float:
    return value._shift if isinstance(value, OnPaper) and value.dtype.kind in "fc" else 0.0


def _size_of(value: Any) -> float:
    """Of a finite constant; 0 for anything else."""
    is_number = isinstance(value, int | float | np.integer | np.floating)
    return abs(float(value)) if is_number and abs(value) < math.inf else 0.0


def _shift_after(ufunc: np.ufunc, method: str, inputs: tuple[Any, ...], shift: float) -> float:
    if ufunc in _WHOLE:
        return 0.0
    if shift == CONTINUOUS or ufunc in _KEEP_SHIFT:
        return shift
    if ufunc is np.add or ufunc is np.subtract:
        if method == "__call__":
            return shift + sum(map(_size_of, inputs))
        return shift * math.prod(np.shape(inputs[0])[1:])  # at most, for a sum within each draw
    if shift and ufunc is np.multiply:
        return shift * sum(map(_size_of, inputs))
    if shift and ufunc is np.divide and (divisor := _size_of(inputs[-1])):
        return shift / divisor
    return 0.0


def _are_rounded(operands: list[Any]) -> bool:
    """Whether all are real numbers, and some are floats."""
    kinds = {np.asarray(each).dtype.kind for each in operands}
    return "f" in kinds and kinds <= set("biuf")


def _tied(left: Any, right: Any, shift: float) -> np.ndarray:
    left, right = np.asarray(left), np.asarray(right)
    smaller = left if left.size < right.size else right
    with np.errstate(all="ignore"):
        return np.abs(left - right) < _ROUNDINGS * math.ulp(1) * (np.abs(smaller, dtype=float) + shift)
