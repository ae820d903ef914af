"""The words that a claim is written in."""

import math
import reprlib
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lemmaprobe.engine.language.loops import takes_only_rng
from lemmaprobe.engine.language.nested import Nested
from lemmaprobe.engine.language.quantities import (
    Average,
    Comparison,
    Constant,
    Draw,
    Quantity,
    Source,
    as_floats,
    as_quantity,
)
from lemmaprobe.engine.language.relations.equality import Equal
from lemmaprobe.engine.language.relations.hidden_constant import UpToConstant
from lemmaprobe.engine.language.relations.loewner import Loewner
from lemmaprobe.engine.language.relations.order import Holds
from lemmaprobe.engine.language.relations.vanishing import Vanishing
from lemmaprobe.engine.language.samples import Sample
from lemmaprobe.errors import ClaimError


def _positive(value: Any, name: str) -> float:
    if not isinstance(value, Real) or not 0 < float(value) < math.inf:
        raise ClaimError(f"{name} must be a positive, finite number, got {reprlib.repr(value)}")
    return float(value)


def sample(draw: Draw | Sample, cost: float = 1) -> Sample:
    """One shared simulation: `draw(rng, n)` returns a batch of n independent draws.

    `cost` is the work per draw, in normal draws. At 1 the engine counts the random numbers used.
    """
    if isinstance(draw, Sample):
        return draw
    if not callable(draw):
        raise ClaimError(f"a draw is a function of (rng, n), got {reprlib.repr(draw)}")
    if takes_only_rng(draw):
        raise ClaimError("a draw is a function of (rng, n): for one of rng alone, write each(one_run)")
    return Sample(Source(draw, _positive(cost, "cost")))


def _average(
    draw: Draw | Sample, low: ArrayLike, high: ArrayLike, order: float | None = None, boolean: bool = False
) -> Average:
    drawn, lowest, highest = sample(draw), as_floats(low, "low"), as_floats(high, "high")
    if not np.all((lowest <= highest) & (lowest < np.inf) & (highest > -np.inf)):
        raise ClaimError(f"low must be at most high, got {reprlib.repr(low)} and {reprlib.repr(high)}")
    fields = drawn.source, drawn.function, lowest, highest, order, boolean
    return Nested(*fields, inner=drawn.inner, plain=drawn.plain) if drawn.inner else Average(*fields)


def mean(draw: Draw | Sample, low: ArrayLike = -math.inf, high: ArrayLike = math.inf) -> Quantity:
    """E X. A declared range makes the evidence finite-sample; a value outside it is an error."""
    return _average(draw, low, high)


def moment(draw: Draw | Sample, r: float, low: ArrayLike = -math.inf, high: ArrayLike = math.inf) -> Quantity:
    """(E|X|^r)^(1/r). `low` and `high` declare the range of X."""
    return _average(draw, low, high, order=_positive(r, "r"))


def probability(draw: Draw | Sample) -> Quantity:
    """The probability of the event whose indicators `draw` returns."""
    return _average(draw, 0, 1, boolean=True)


def quantile(draw: Draw | Sample, q: float | None = None, *, tail: float | None = None) -> Quantity:
    """The least x with P(X <= x) >= q, or with P(X > x) <= tail, which keeps the digits of a small tail."""
    given = [level for level in (q, tail) if level is not None]
    if len(given) != 1 or not isinstance(given[0], Real) or not 0 < given[0] < 1:
        raise ClaimError(f"quantile takes one of q and tail, between 0 and 1; got q={q!r} and tail={tail!r}")
    rarer = float(min(given[0], 1 - given[0]))
    if (given[0] <= 0.5) == (q is None):
        return replace(_average(draw, -math.inf, math.inf), tail=rarer)
    return -quantile(sample(draw).map(lambda values: -1.0 * np.asanyarray(values)), tail=rarer)


def _weigh(batch: Any) -> np.ndarray:
    if not isinstance(batch, tuple) or len(batch) != 2:
        raise ClaimError(f"a weighted draw returns (values, weights), got {reprlib.repr(batch)}")
    values, weights = as_floats(batch[0], "a draw"), as_floats(batch[1], "a weight")
    if weights.shape not in (values.shape, values.shape[:1]) or np.any(weights < 0):
        raise ClaimError("a weighted draw needs one weight, 0 or more, for each value")
    return np.where(values.T == 0, 0.0, values.T * weights.T).T


def weighted_mean(draw: Draw | Sample, low: ArrayLike = -math.inf, high: ArrayLike = math.inf) -> Quantity:
    """E X by importance sampling: `draw` returns (values, likelihood ratios) under the proposal.

    `low` and `high` declare the range of value times weight.
    """
    return mean(sample(draw).map(_weigh), low, high)


def weighted_probability(draw: Draw | Sample, max_weight: ArrayLike = math.inf) -> Quantity:
    """A small probability by importance sampling: `draw` returns (booleans, likelihood ratios).

    `max_weight` bounds the weight on the event, and makes the evidence finite-sample.
    """
    return weighted_mean(draw, 0, max_weight)


def exact(x: Any, error: ArrayLike | None = None) -> Quantity:
    """A computed float, array or Fraction, with its absolute numerical error if it has one."""
    if isinstance(x, Quantity):
        raise ClaimError("exact takes a computed number, and this is already a quantity")
    return Constant(x, error)


def equal(a: Any, b: Any) -> Comparison:
    """a = b, entry by entry."""
    return Comparison(Equal(), as_quantity(a), as_quantity(b))


def psd_leq(a: Any, b: Any) -> Comparison:
    """b - a is positive semidefinite. A side is a symmetric matrix, a stack of them, or 0."""
    return Comparison(Loewner(), as_quantity(a), as_quantity(b))


def lesssim(a: Any, b: Any) -> Comparison:
    """a <= C b, for a constant C that stays bounded along the claim's `limits`."""
    return Comparison(UpToConstant(), as_quantity(a), as_quantity(b))


def tends_to(quantity: Any, value: Any) -> Comparison:
    """The gap between the two vanishes along each of the claim's `limits`, whatever the other parameters."""
    return Comparison(Vanishing(), as_quantity(quantity), as_quantity(value))


def holds(condition: Any) -> Comparison:
    """A condition that the claim has decided itself: a bool, or an array of them."""
    if isinstance(condition, Comparison):
        return condition
    truth = np.asarray(condition)
    if truth.dtype != bool:
        raise ClaimError(f"holds takes a bool or an array of them, got {reprlib.repr(condition)}")
    return Comparison(Holds(), Constant(np.where(truth, 0.0, 1.0)), Constant(0.0))
