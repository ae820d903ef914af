"""The expression trees that a claim's body builds."""

import math
import reprlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, NoReturn

import numpy as np

from lemmaprobe.engine.language.intervals import OPERATIONS, Array, Interval
from lemmaprobe.engine.language.relations.base import Relation
from lemmaprobe.engine.language.relations.order import AtLeast, AtMost
from lemmaprobe.errors import ClaimError

_ROUNDING = 2e-13  # the relative error granted to every computed float: about 1,000 roundings
_SINGLE_ROUNDING = 1e-5  # the same for float32
_UNDERFLOW = 1e-305  # the absolute error granted, since floats lose digits below this
_OPERATION_ROUNDING = 4 * np.finfo(float).eps  # covers NumPy's elementary functions
_LARGEST_EXACT_POWER = 1e4  # a larger power of a fraction takes too long
_RATIONAL = {np.add, np.subtract, np.multiply, np.divide, np.negative, np.absolute, np.maximum, np.minimum}

Draw = Callable[[np.random.Generator, int], Any]


def _operator(ufunc: np.ufunc, *, reflected: bool = False) -> Callable[["Quantity", Any], "Quantity"]:
    return lambda self, other: _apply(ufunc, other, self) if reflected else _apply(ufunc, self, other)


def _refusal(message: str) -> Callable[..., NoReturn]:
    def refuse(*_: object, **__: object) -> NoReturn:
        raise ClaimError(message)

    return refuse


_NO_STRICT = "sampling and rounding cannot tell < from <=: write <= or >=, and np.maximum for max"
MIXED = (
    "a sample is no quantity: take its mean, moment, probability or quantile, or use a plain number with it"
)
_NO_VALUE = (
    "a quantity has no value inside the claim: use + - * / **, abs, np.sqrt, np.log, np.exp, "
    "np.maximum and np.minimum on it, not `math`, float(), `if` or array functions"
)


class Quantity:
    """A number or array that the engine will compute or estimate."""

    __add__, __radd__ = _operator(np.add), _operator(np.add, reflected=True)
    __sub__, __rsub__ = _operator(np.subtract), _operator(np.subtract, reflected=True)
    __mul__, __rmul__ = _operator(np.multiply), _operator(np.multiply, reflected=True)
    __truediv__, __rtruediv__ = _operator(np.divide), _operator(np.divide, reflected=True)
    __pow__, __rpow__ = _operator(np.power), _operator(np.power, reflected=True)
    __lt__ = __gt__ = _refusal(_NO_STRICT)
    __eq__ = __ne__ = _refusal("write equal(a, b), not == or !=")
    __bool__ = __float__ = __array__ = _refusal(_NO_VALUE)
    __hash__ = object.__hash__

    def __neg__(self) -> "Quantity":
        return _apply(np.negative, self)

    def __pos__(self) -> "Quantity":
        return self

    def __abs__(self) -> "Quantity":
        return _apply(np.absolute, self)

    def __le__(self, other: Any) -> "Comparison":
        return Comparison(AtMost(), self, as_quantity(other))

    def __ge__(self, other: Any) -> "Comparison":
        return Comparison(AtLeast(), as_quantity(other), self)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        if method == "__call__" and not options:
            if ufunc in OPERATIONS:
                return _apply(ufunc, *inputs)
            if ufunc is np.less_equal:
                return as_quantity(inputs[0]) <= inputs[1]
            if ufunc is np.greater_equal:
                return as_quantity(inputs[0]) >= inputs[1]
        strict = ufunc in (np.less, np.greater)
        raise ClaimError(_NO_STRICT if strict else f"np.{ufunc.__name__} does not apply: {_NO_VALUE}")

    def leaves(self) -> Iterator["Quantity"]:
        yield self

    @property
    def sampled(self) -> bool:
        return any(isinstance(leaf, Average) for leaf in self.leaves())

    def at(self, averages: Mapping["Average", Array]) -> Array:
        """The value, if the averages had these values."""
        raise NotImplementedError

    def interval(self, averages: Mapping["Average", Interval]) -> Interval:
        """The interval, if the averages lie in these intervals."""
        raise NotImplementedError


def _to_float(number: Fraction) -> float:
    try:
        return float(number)
    except OverflowError:
        return math.inf if number > 0 else -math.inf


def as_floats(value: Any, what: str) -> Array:
    """Real numbers as a float array, or an error that shows the value."""
    try:
        array = np.asarray(value)
        if array.dtype.kind in "biuf" or (array.dtype.kind == "O" and None not in array):
            return array.astype(float, copy=False)
    except (TypeError, ValueError):
        pass
    raise ClaimError(f"{what} must be a real number or an array of them, got {reprlib.repr(value)}")


def _as_rational(value: Any) -> Any:
    """An object array of Fractions, where the value is made of Fractions and integers alone."""
    if isinstance(value, float) or (isinstance(value, np.ndarray) and value.dtype.kind != "O"):
        return None
    entries = np.array(value, dtype=object)
    if not entries.size or not all(isinstance(x, int | np.integer | Fraction) for x in entries.flat):
        return None
    fractions = [x if isinstance(x, Fraction) else Fraction(int(x)) for x in entries.flat]
    return np.array(fractions, dtype=object).reshape(entries.shape)


class Constant(Quantity):
    def __init__(self, value: Any, error: Any = None) -> None:
        self.rational = _as_rational(value) if error is None else None
        if self.rational is None:
            self.value = np.array(as_floats(value, "a side"))  # a copy: the caller may reuse its array
        else:
            self.value = np.array([_to_float(x) for x in self.rational.flat]).reshape(self.rational.shape)
        self.error = None if error is None else as_floats(error, "error")
        if self.error is not None and not np.all(self.error >= 0):
            raise ClaimError(f"error must be 0 or more, got {reprlib.repr(error)}")
        single = getattr(value, "dtype", None) == np.float32
        self._rounding = _SINGLE_ROUNDING if single else _ROUNDING

    def at(self, averages: Mapping["Average", Array]) -> Array:
        return self.value

    def interval(self, averages: Mapping["Average", Interval]) -> Interval:
        size = np.abs(self.value)
        radius = np.where((size > 0) & (size < np.inf), self._rounding * size + _UNDERFLOW, 0.0)
        return Interval.around(self.value, radius if self.error is None else radius + self.error)


@dataclass(frozen=True, eq=False)
class Source:
    """One simulation. Averages over the same source see the same draws."""

    draw: Draw
    cost: float


@dataclass(frozen=True, eq=False)
class Average(Quantity):
    """E X, (E|X|^order)^(1/order) or a quantile of X, where X is a function of a source's draws."""

    source: Source
    function: Callable[[Any], Any]
    low: Array
    high: Array
    order: float | None = None
    boolean: bool = False
    tail: float | None = None  # of a quantile: the least x with P(X > x) <= tail

    def at(self, averages: Mapping["Average", Array]) -> Array:
        return averages[self]

    def interval(self, averages: Mapping["Average", Interval]) -> Interval:
        return averages[self]

    def possible(self) -> Interval:
        """What is known without a draw."""
        declared = Interval(*np.broadcast_arrays(self.low, np.nan, self.high))
        return declared if self.order is None else OPERATIONS[np.absolute](declared)


@dataclass(frozen=True, eq=False)
class Operation(Quantity):
    ufunc: np.ufunc
    operands: tuple[Quantity, ...]

    def leaves(self) -> Iterator[Quantity]:
        for operand in self.operands:
            yield from operand.leaves()

    def at(self, averages: Mapping[Average, Array]) -> Array:
        return self.ufunc(*(operand.at(averages) for operand in self.operands))

    def interval(self, averages: Mapping[Average, Interval]) -> Interval:
        operands = [operand.interval(averages) for operand in self.operands]
        last = self.operands[-1]
        if self.ufunc is np.power and isinstance(last, Constant) and last.error is None:
            operands[1] = Interval(last.value, last.value, last.value)  # a square stays a square
        low, mid, high = OPERATIONS[self.ufunc](*operands)
        slack = _OPERATION_ROUNDING
        return Interval(low * (1 - slack * np.sign(low)), mid, high * (1 + slack * np.sign(high)))


def as_quantity(value: Any) -> Quantity:
    if isinstance(getattr(value, "source", None), Source) and not isinstance(value, Quantity):
        raise ClaimError(MIXED)
    return value if isinstance(value, Quantity) else Constant(value)


def _apply(ufunc: np.ufunc, *inputs: Any) -> Quantity:
    operands = tuple(map(as_quantity, inputs))
    rationals = [x.rational for x in operands if isinstance(x, Constant) and x.rational is not None]
    if len(rationals) == len(operands):
        whole_power = ufunc is np.power and all(
            x.denominator == 1 and abs(x) < _LARGEST_EXACT_POWER for x in rationals[1].flat
        )
        if ufunc in _RATIONAL or whole_power:
            return Constant(ufunc(*rationals))
    return Operation(ufunc, operands)


@dataclass(frozen=True, eq=False)
class Comparison:
    """What a claim returns. `left` is the side that should be smaller."""

    relation: Relation
    left: Quantity
    right: Quantity

    __bool__ = _refusal(
        "a comparison has no truth value: return it, or a list of them, "
        "and do not use it in `if`, `assert`, `and`, `or`, max(), min() or a chain a <= b <= c"
    )

    @cached_property
    def leaves(self) -> list[Quantity]:
        return [*self.left.leaves(), *self.right.leaves()]

    @cached_property
    def averages(self) -> list[Average]:
        return averages_in(self.leaves)

    @property
    def declares_error(self) -> bool:
        return any(isinstance(leaf, Constant) and leaf.error is not None for leaf in self.leaves)

    def gap_at(self, averages: Mapping[Average, Array]) -> Array:
        return self.left.at(averages) - self.right.at(averages)


def averages_in(leaves: Iterable[Quantity]) -> list[Average]:
    return list(dict.fromkeys(leaf for leaf in leaves if isinstance(leaf, Average)))
