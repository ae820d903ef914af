"""The shapes that four noisy ratios along a limit may have.

They give three increments per log-step. A power makes these grow and a logarithm keeps them level;
a ratio that levels off makes them decay. Noise is carried through by redrawing the ratios, so each
shape is a mask over the redrawings, and its mean says how sure that shape is.
"""

import numpy as np

from lemmaprobe.engine.language.intervals import Array, Interval, Mask

RUNGS = 4
_HALF = np.random.default_rng(0).standard_normal((2000, RUNGS))  # a quadrature rule, not a sample
_NOISE = np.concatenate([_HALF, -_HALF])


class Shapes:
    def __init__(self, sizes: Array, ratios: Array, errors: Array) -> None:
        """`sizes` are at least 1."""
        self._logs, self._ratios = np.log(sizes), ratios + errors * _NOISE
        self._increments = (np.diff(self._ratios) / np.diff(self._logs)).T
        self._first, self._second, self._third = self._increments
        self._rising = (self._second > 0) & (self._third > 0) & (self._ratios[:, -1] > 0)
        self._early_rate, _ = self._decay(0, 1)
        self._late_rate, self._late_power = self._decay(1, 2)
        self._rate, self._power = self._decay(0, 2)
        self.top_size = sizes[-1]
        # In standard errors: over the last two steps, and over the last one.
        self.rise, self.last_rise = (
            (ratios[-1] - ratios[i]) / np.hypot(errors[-1], errors[i]) for i in (1, 2)
        )

    def _decay(self, start: int, stop: int) -> tuple[Array, Array]:
        """Increments fall like size^-rate, or like (log size)^-power. They sum only if power > 1."""
        early, late = self._increments[start], self._increments[stop]
        middles = (self._logs[1:] + self._logs[:-1]) / 2
        fall = np.where(late <= 0, np.inf, np.where(early <= 0, -np.inf, np.log(early / late)))
        return fall / (middles[stop] - middles[start]), fall / np.log(middles[stop] / middles[start])

    @property
    def growing(self) -> Mask:
        level = (self._rate <= 0.06) & (self._late_rate <= 0.1) & (self._power <= 0.85)
        # Under a root of a logarithm the decay slows down. Toward a plateau it speeds up.
        root_of_log = (
            (self.top_size >= 250) & (self._power <= 0.7) & (self._late_rate <= self._early_rate + 0.03)
        )
        return self._rising & (level | root_of_log)

    @property
    def convincing(self) -> Mask:
        """Bounded ratios often creep up by a tenth, in any shape."""
        return self._ratios[:, -1] >= 1.2 * self._ratios.min(axis=1)

    @property
    def turning_up(self) -> Mask:
        """A falling term gives way to one that rises faster and faster."""
        return (self._first <= 0) & (self._second > 0) & (self._third > 1.5 * self._second)

    @property
    def bending(self) -> Mask:
        """Rising, but like an S-curve near its middle, or one bounded case that overtakes another."""
        ratios, turn = self._ratios, self._late_rate - self._early_rate
        slowing = self._third / ratios[:, 2:].mean(axis=1) < 0.85 * self._second / ratios[:, 1:3].mean(axis=1)
        slight = (ratios[:, -1] < 1.15 * ratios[:, 0]) & (self._late_rate > -0.5)
        past_the_middle = self._late_rate > np.maximum(self._early_rate, 0) + 0.04
        return self._rising & (((turn >= 0.18) & ((slowing & (self._first > 0)) | slight)) | past_the_middle)

    @property
    def waking(self) -> Mask:
        return (self._third > 0) & (self._third > 2 * self._second) & (self._third > self._first)

    @property
    def geometric(self) -> Mask:
        return self._rising & (self._early_rate >= 0.08) & (self._late_rate >= 0.97 * self._early_rate)

    @property
    def decaying(self) -> Mask:
        """Fast enough to have a finite sum. No root of a logarithm reaches a rate of 0.45 beyond size 2."""
        late = (self._late_power >= 1.15) | (self._late_rate >= 0.45)
        # log log has power 1, but only a long limit could show it; a slow plateau is far more common.
        overall = (self._power >= (1.15 if self.top_size >= 1e4 else 0.85)) | (
            (self._rate >= 0.45) & (self._logs[0] > 0.6)
        )
        steadily = (self._third <= np.maximum(self._first, 0) / 1.25) & (self._late_rate > -0.3)
        return late | (overall & steadily) | (self._ratios[:, -1] <= 0)

    @property
    def concave(self) -> float:
        """How sure it is that the increments are not level."""
        first, second, third = self._increments
        return float(
            max(np.mean(third < first), np.mean(third < second), np.mean(second + third < 2 * first))
        )

    @property
    def local_exponent(self) -> Array:
        """Over the last two steps."""
        top = self._ratios[:, -1]
        return (top - self._ratios[:, 1]) / np.abs(top) / (self._logs[-1] - self._logs[1])

    @property
    def flat(self) -> Mask:
        return (self.local_exponent <= 0.025) & (self._third <= 0.04 * np.abs(self._ratios[:, -1]))

    @property
    def flat_beyond_a_root_of_log(self) -> Mask:
        """Rising at under half the pace of a root of a logarithm, whose local exponent is 1/(2 log size)."""
        return self.local_exponent * self._logs[-2] <= 0.25

    @property
    def exponent(self) -> Interval | None:
        """The slope of log ratio on log size, with a 99% interval."""
        positive = self._ratios[(self._ratios > 0).all(axis=1)]
        if len(positive) < 0.9 * len(self._ratios):
            return None
        slopes = np.polyfit(self._logs, np.log(positive).T, 1)[0]
        return Interval(*np.quantile(slopes, [0.005, 0.5, 0.995]).tolist())
