"""A comparison after one look, entry by entry: what a relation is given to judge."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lemmaprobe.engine.language.intervals import Array, Interval, Mask


class PairedGap(NamedTuple):
    """The gap, estimated draw by draw."""

    gap: Interval
    rigorous: Interval  # with finite-sample ends alone
    error: Array
    frame: Array | None  # the columns along which it was measured, for a relation between matrices


@dataclass(frozen=True)
class Entries:
    left: Interval
    right: Interval
    gap: Interval  # left - right
    scale: Array  # the larger side, or the spread of the draws where both are near 0
    error: Array  # the standard error of the gap; under a hidden constant, of the ratio
    still: Mask  # rests on draws that never varied
    vacuous: Mask  # no sample could break it
    sampled: bool
    right_uncertain: bool  # by more than the rounding that every float is granted
    declares_error: bool
    rigorous: bool  # the intervals have finite-sample ends alone
    least_scale: Array | float = 0.0  # below it, rounding errors are too small to matter
    paired: PairedGap | None = None  # its `gap` is the one to use

    @property
    def rounding_alone(self) -> bool:
        """Whether nothing else separates the estimates from the truth."""
        return not self.sampled and not self.declares_error


def finite_size(values: Array) -> Array:
    return np.where(np.isfinite(values), np.abs(values), 0.0)


def larger_side(left: Interval, right: Interval) -> Array:
    return np.maximum(finite_size(left.mid), finite_size(right.mid))
