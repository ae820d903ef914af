"""The growth test: does a ratio keep rising along a limit?

Around the size x, (log x)^p fits the model with γ = (p - 1)/log x. It is bounded only for p < 0, so the
border lies at γ = -1/log x, and a root of a logarithm half-way between that and 0.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from lemmaprobe.engine.growth.model import Fit, Measured
from lemmaprobe.engine.language.intervals import Interval

Trend = Literal["bounded", "unbounded", "undecided"]

SURE = 2.5  # standard errors, so that an end of an interval errs under once in a hundred
ACCUSING = 3  # the same for an accusation, which the test gets many chances to make
FEWEST, WINDOW, LONGEST = 3, 4, 7  # rungs: to fit the model; to test it too; and to see a slow decay
_APART = 1.9  # rungs that lie closer than doubling add more noise than they tell
SLOWEST_PLATEAU = 0.2  # 1 - x^(-1/4) is common, and on a short limit it lies above the border
_DRIFTS = 4  # a γ that drifts from rung to rung is taken to go on for this many more
_BENDING = 1.75  # standard errors: a hint that γ falls is enough to withhold an accusation
_SLIGHT = 0.25  # of the pace of a root of a logarithm: a slower rise is below the test's resolution
_ROOT = 0.5  # the power of the logarithm that is the slowest growth looked for
_LEANING = 0.2  # a root with its lower-order terms, as in the largest of x normals, fits γ that much lower
POWER = 0.1  # a smaller exponent may be a logarithm, or a slow plateau
CONVINCING = 0.2  # bounded ratios often creep up by a tenth, in any shape


@dataclass(frozen=True)
class Growth:
    trend: Trend
    note: str = ""
    exponent: Interval | None = None
    noisy: bool = False  # more draws would tell more than a further rung

    @property
    def is_steep(self) -> bool:
        return bool(self.exponent and self.exponent.low > POWER)


def spaced(sizes: Sequence[float]) -> list[int]:
    """The places of rungs that are well apart, counted back from the last."""
    places: list[int] = []
    for place in reversed(range(len(sizes))):
        if not places or _APART * sizes[place] <= sizes[places[-1]]:
            places.append(place)
    return places[::-1]


def exponent(points: Sequence[Measured]) -> Interval | None:
    """The slope of log ratio on log size over the last rungs."""
    sizes, values, errors = np.reshape(points[-WINDOW:], (-1, 3)).T
    if len(sizes) < 2 or np.any(values <= SURE * errors):
        return None
    logs = np.log(sizes) - np.log(sizes).mean()
    weights = logs / np.square(logs).sum()
    return Interval.around(float(weights @ np.log(values)), SURE * math.hypot(*weights * errors / values))


def longest_fit(points: Sequence[Measured]) -> Fit:
    """To as many of the last rungs as the model can follow. Three fit whatever they are, a stray one too."""
    for count in range(len(points), FEWEST, -1):
        if (fit := Fit(points[-count:])).misfit <= SURE * (2 if count == WINDOW else 1):
            return fit
    return Fit(points[-FEWEST:])


def _drift(points: Sequence[Measured], z: float) -> float:
    """By how much γ has changed with the last rung, if its intervals before and after do not meet."""
    if len(points) < WINDOW:
        return 0.0
    fits = Fit(points[-WINDOW:-1]), Fit(points[-FEWEST:])
    before, now = (fit.gamma(z) for fit in fits)
    is_seen = all(fit.rise(SURE).low > 0 for fit in fits) and (now.low > before.high or now.high < before.low)
    return now.mid - before.mid if is_seen else 0.0


def _slope(before: Measured, last: Measured) -> Interval:
    step = math.log(last.size / before.size)
    return Interval.around(
        (last.value - before.value) / step, SURE * math.hypot(before.error, last.error) / step
    )


def _climbs(fit: Fit) -> bool:
    return fit.rise(SURE).low > 0 and fit.gamma(SURE).low > -1 / fit.log_size


def _is_bounded(points: Sequence[Measured], longest: Fit, final: bool) -> bool:
    """Whether no model that fits both fails to level off and rises by more than can be resolved."""
    fit, drift = longest_fit(points[-WINDOW:]), max(_drift(points, SURE / 2), 0)
    border, pace = -1 / fit.log_size - _DRIFTS * drift, fit.scale / (2 * fit.log_size)
    rises, levels, last = fit.rise(SURE).low > 0, fit.gamma(SURE).mid < border, _slope(*points[-2:])
    # The last rungs alone may be too noisy to show growth, or lie between the steps of a staircase.
    if _climbs(longest) or (not final and _climbs(Fit(points[-LONGEST:]))):
        return False
    if last.high < 0 or (not rises and last.low > _SLIGHT * pace * final):
        return last.high < 0  # it has turned, which the model cannot do
    if not final:
        return fit.rise(SURE, border).high <= _SLIGHT * pace * fit.span * (levels or not rises)
    # With nothing more to come, it is enough to rule out a root of a logarithm and to lean to the border.
    root = border + _ROOT / fit.log_size
    least_gamma = root if fit.gamma(SURE).mid < root - _LEANING / fit.log_size else border
    return fit.rise(SURE, least_gamma).high <= pace * fit.span * (_SLIGHT if rises else 1.0)


def _is_convincing(points: Sequence[Measured]) -> bool:
    """Whether it has risen by enough since it last fell or levelled off."""
    start = len(points) - FEWEST
    while start and (fit := Fit(points[start - 1 :][:FEWEST])).rise(SURE, -2 / fit.log_size).high > 0:
        start -= 1
    least = min(point.value for point in points[start:])
    return points[-1].value - least >= CONVINCING * abs(least)


def assess(measured: Sequence[Measured], final: bool) -> Growth:
    """With `final`, neither draws nor rungs will be added. Before that, only `bounded` is the last word."""
    unit = min([1.0, *(point.size for point in measured)])
    points = [measured[k]._replace(size=measured[k].size / unit) for k in spaced([m.size for m in measured])]
    if len(points) < (FEWEST if final else WINDOW):
        return Growth("undecided", f"the test needs {FEWEST} rungs, each twice the last", exponent(points))
    slope, fit = exponent(points), longest_fit(points)
    if _is_bounded(points, fit, final):
        return Growth("bounded", "it levels off or falls", slope)
    gamma, border = fit.gamma(ACCUSING), -min(1 / fit.log_size, SLOWEST_PLATEAU)
    if fit.rise(SURE).low <= 0:
        is_late = _slope(*points[-2:]).low > 0
        note = "it starts to rise at the last rung" if is_late else "its noise hides whether it rises"
        return Growth("undecided", note, slope, noisy=not is_late)
    if gamma.low <= border:
        is_noisy = gamma.high - gamma.low > _ROOT / fit.log_size
        note = "its noise hides whether it levels off" if is_noisy else "it rises ever more slowly"
        return Growth("undecided", note, slope, is_noisy)
    if (
        Fit(points[-FEWEST:]).gamma(SURE).mid + _DRIFTS * (drift := _drift(points, _BENDING)) <= border
        and drift < 0
    ):
        return Growth("undecided", "it still rises, but has begun to bend", slope)
    if _slope(next(p for p in points[::-1] if _APART**2 * p.size <= points[-1].size), points[-1]).low <= 0:
        return Growth("undecided", "its noise hides whether it still rises", slope, noisy=True)
    if len(points) < WINDOW:
        return Growth("undecided", f"it rises, but on fewer than {WINDOW} rungs", slope)
    if not _is_convincing(points):
        return Growth("undecided", "it rises too slightly to tell", slope)
    return Growth("unbounded", "its increments do not decay", slope)
