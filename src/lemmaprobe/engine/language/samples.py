"""A shared simulation, and arithmetic on it."""

import inspect
import reprlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from lemmaprobe.engine.language.nested import Function, Given
from lemmaprobe.engine.language.quantities import Constant, Drawn, Quantity, Source
from lemmaprobe.engine.language.refusals import NoSuchAttribute, refusal
from lemmaprobe.engine.steering.traced import traced_if_wanted
from lemmaprobe.errors import ClaimError

_NO_VALUE = (
    "a sample has no value inside the claim: use arithmetic, comparisons, & | ~, NumPy's ufuncs or .map(f) "
    "on it, and then mean, moment, probability or quantile"
)
_BATCH_AXIS = "axis 0 of a sample is the batch: the entries of one draw start at axis 1"
_ENTRYWISE = {np.where, np.clip, np.round}
_OF_MATRICES = {np.linalg.eigvalsh, np.linalg.svdvals, np.linalg.matrix_norm, np.linalg.det, np.linalg.inv}


def _itself(batch: Any) -> Any:
    return batch


def _method(function: Any) -> Callable[..., "Sample"]:
    return lambda self, *arguments, **options: function(self, *arguments, **options)


@dataclass(frozen=True, eq=False, repr=False)
class Sample(Drawn, np.lib.mixins.NDArrayOperatorsMixin):
    """A shared simulation, or a function of one. Operators and ufuncs act on each draw."""

    source: Source
    function: Function = _itself  # of a batch; with inner quantities, of a `Given`
    inner: tuple[Quantity, ...] = ()
    plain: Function = _itself  # as it was before they entered

    __hash__ = object.__hash__
    __bool__ = __float__ = __int__ = __array__ = refusal(_NO_VALUE)
    __len__ = __iter__ = refusal("a sample cannot be counted or looped over: take X[:, i], or X.sum(axis=1)")
    sum, mean, max, min, cumsum = map(_method, (np.sum, np.mean, np.max, np.min, np.cumsum))
    std, var, prod, clip = map(_method, (np.std, np.var, np.prod, np.clip))

    def __repr__(self) -> str:
        return f"<sample of {self.source}>"

    def __getattr__(self, name: str) -> Any:
        raise NoSuchAttribute(f"a sample has no .{name}: write X.map(lambda batch: batch.{name} ...)")

    def map(self, function: Function) -> "Sample":
        """Apply `function` to each batch. Quantities from one sample are paired."""
        if not callable(function):
            raise ClaimError(f"map takes a function of a batch, got {reprlib.repr(function)}")
        return Sample(self.source, lambda batch: function(self.function(batch)), self.inner, self.plain)

    def any(self, axis: int | tuple[int, ...] | None = None) -> "Sample":
        """Axis 0 is the batch. By default, over all the entries of each draw."""
        return self.map(lambda events: np.any(events, _within_draws(axis, np.ndim(events))))

    def all(self, axis: int | tuple[int, ...] | None = None) -> "Sample":
        return self.map(lambda events: np.all(events, _within_draws(axis, np.ndim(events))))

    def __getitem__(self, key: Any) -> "Sample":
        """Entries of each draw, as in X[:, -1]; or a part of a batch that is a tuple or a dict."""

        def entries(batch: Any) -> Any:
            first = key[0] if isinstance(key, tuple) else key
            is_whole = first is Ellipsis or (isinstance(first, slice) and first == slice(None))
            if isinstance(batch, np.ndarray) and not is_whole:
                raise ClaimError(f"{_BATCH_AXIS}, so write X[:, i] for X[i]")
            return batch[key]

        return self.map(entries)

    def __array_function__(self, function: Callable[..., Any], _: Any, args: Any, options: Any) -> Any:
        name = f"np.{function.__name__}"
        if function in _ENTRYWISE and not options:
            return _combined(function, args, _entry_by_entry)
        if function in (np.any, np.all):
            return getattr(self, function.__name__)(*args[1:], **options)
        if args[0] is not self or not (function in _OF_MATRICES or _has_axis(function)):
            raise ClaimError(
                f"{name} does not apply to a sample: write X.map(lambda batch: {name}(batch, ...))"
            )
        if function in _OF_MATRICES:
            return self.map(lambda batch: function(batch, *args[1:], **options))
        call = inspect.signature(function).bind(*args, **options)
        call.apply_defaults()
        if (axis := call.arguments["axis"]) is None:
            raise ClaimError(
                f"{name} of a sample needs an axis, such as axis=1 for the entries of each draw. "
                "For an expectation, write mean(X)"
            )

        def along(batch: Any) -> Any:
            _within_draws(axis, np.ndim(batch))
            return function(batch, *args[1:], **options)

        return self.map(along)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        options.pop("out", None)  # X += 1 makes a new sample
        if method in ("reduce", "accumulate") and options.get("axis"):
            return self.map(lambda batch: getattr(ufunc, method)(batch, **options))
        if method != "__call__" or options or ufunc.nout != 1:
            raise ClaimError(f"np.{ufunc.__name__}.{method} does not apply: {_NO_VALUE}")
        return _combined(ufunc, inputs, _product if ufunc is np.matmul else _entry_by_entry)


def _has_axis(function: Callable[..., Any]) -> bool:
    is_python = inspect.isfunction(inspect.unwrap(function))
    return is_python and "axis" in inspect.signature(function).parameters


def _operand(value: Any) -> Any:
    """A quantity that is known exactly is a plain number."""
    if not isinstance(value, Quantity):
        return value if isinstance(value, Sample) or value is None else np.array(value)
    is_exact = all(isinstance(leaf, Constant) and leaf.error is None for leaf in value.leaves())
    return np.array(value.at({})) if is_exact else value


def _combined(function: Callable[..., Any], inputs: Sequence[Any], apply: Callable[..., Any]) -> Sample:
    operands, drawn = [*map(_operand, inputs)], [isinstance(x, Sample) for x in inputs]
    first: Sample = operands[drawn.index(True)]
    inner: tuple[Quantity, ...] = ()
    for x in operands:
        if isinstance(x, Sample) and x.source is not first.source:
            raise ClaimError(
                "two samples do not combine: draw both in one sample, and take them with .map(f)"
            )
        inner += x.inner if isinstance(x, Sample) else (x,) if isinstance(x, Quantity) else ()

    def value(x: Any, batch: Given | Any) -> Any:
        if isinstance(x, Sample):
            values = batch.of(x.function) if isinstance(batch, Given) and not x.inner else x.function(batch)
            return traced_if_wanted(np.asanyarray(values))
        return batch.values[x] if isinstance(x, Quantity) else x

    return Sample(
        first.source,
        lambda batch: apply(function, [value(x, batch) for x in operands], drawn),
        inner and tuple(dict.fromkeys(inner)),
        first.plain if first.inner else first.function,
    )


def _entry_by_entry(function: Callable[..., Any], values: list[Any], drawn: list[bool]) -> Any:
    """Each draw broadcasts as an array of its own would, and never along the batch."""
    pairs = list(zip(values, drawn, strict=True))
    axes = max(getattr(x, "ndim", 0) - is_drawn for x, is_drawn in pairs)
    return function(
        *(
            x.reshape(len(x), *(1,) * (axes + 1 - x.ndim), *x.shape[1:]) if is_drawn else x
            for x, is_drawn in pairs
        )
    )


def _product(_: Any, values: list[Any], drawn: list[bool]) -> Any:
    """The matrix product within each draw."""
    (a, b), (a_is_vector, b_is_vector) = (
        values,
        (x.ndim - flag == 1 for x, flag in zip(values, drawn, strict=True)),
    )
    if not drawn[1]:
        return a @ b
    if not drawn[0] and b_is_vector:
        return b @ a.T
    product = (a[..., None, :] if a_is_vector else a) @ (b[..., None] if b_is_vector else b)
    product = product[..., 0, :] if a_is_vector else product
    return product[..., 0] if b_is_vector else product


def _within_draws(axis: int | tuple[int, ...] | None, dimensions: int) -> tuple[int, ...]:
    axes = (
        tuple(range(1, dimensions))
        if axis is None
        else np.lib.array_utils.normalize_axis_tuple(axis, dimensions)
    )
    if 0 in axes:
        raise ClaimError(_BATCH_AXIS)
    return axes
