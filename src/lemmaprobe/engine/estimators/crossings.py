"""The least K at which a comparison holds, found from its readings at a few values of u = log K."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from lemmaprobe.engine.estimators.readings import Reading
from lemmaprobe.engine.language.relations.least_constant import LARGEST
from lemmaprobe.errors import CallTimeout, ClaimError

STEP = math.log(4)
FLOOR, CEILING = math.log(1e-12), math.log(LARGEST)  # they stand for 0 and infinity
_FAR = 40.0  # the height of sides that have no ratio
_BARELY = 1e-15  # a comparison that holds is at least this far below 0
_OTHER_WAY = 3 * STEP
_EDGE = 1e-6  # how closely the K is found from which the hypotheses exclude the instance
_TIE = 0.05  # of the bound: the resolution to which a tight comparison is then taken to hold
_CLEARLY = 3  # standard errors


class Probe(NamedTuple):
    """With no reading and no error, the hypotheses exclude the instance, and the statement holds."""

    reading: Reading | None = None
    error: Exception | None = None
    is_costlier: bool = False  # than where the search began: K sets the size of a draw


Score = Callable[[Reading], float]  # above 0 where it counts as failing


def estimated(reading: Reading) -> float:
    return reading.low if reading.relation.two_sided else reading.score


def surely(reading: Reading) -> float:
    return reading.low


def possibly(reading: Reading) -> float:
    return reading.low if reading.relation.two_sided else max(reading.high, reading.still_high)


def _logarithm(share: float) -> float:
    """Of the ratio, given the gap as a share of the larger side. In u it is often a straight line."""
    if not abs(share) < 1:
        return _FAR if share > 0 else -_FAR
    return -math.log1p(-share) if share > 0 else min(math.log1p(share), -_BARELY)


class Crossings:
    def __init__(
        self,
        probe: Callable[[float], Probe],
        admits: Callable[[float], bool],
        start: float,
        stride: float = STEP,
    ) -> None:
        """`admits` says whether the hypotheses do, and costs less than a probe."""
        self._probe, self._admits, self._start, self._stride = probe, admits, start, stride
        self.probes: dict[float, Probe] = {}
        self._forgiven = 0.0
        self.at(start)

    def at(self, u: float) -> Probe:
        if u not in self.probes:
            try:
                self.probes[u] = self._probe(u)
            except CallTimeout:
                raise
            except Exception as error:
                self.probes[u] = Probe(error=error)
        return self.probes[u]

    def _height(self, u: float, score: Score) -> float:
        """A formula that breaks down at a small K fails there. At a large K it only ends the search."""
        probe = self.at(u)
        if probe.error:
            return -_FAR if any(v < u and other.reading for v, other in self.probes.items()) else _FAR
        if not probe.reading or probe.reading.vacuous:
            return -_FAR
        return _logarithm(score(probe.reading) - self._forgiven)

    def forgives_a_tie(self) -> bool:
        """If it is tight even at the largest K, noise must not decide between a K and none."""
        top = next(reading for u in sorted(self.probes, reverse=True) if (reading := self.probes[u].reading))
        if top.violated or possibly(top) <= 0:
            return False
        if possibly(top) <= _TIE:
            self._forgiven = possibly(top)
        elif 0 < top.score < _CLEARLY * top.error:  # its upper end stays open, and asks for more draws
            self._forgiven = top.score + top.error
        return self._forgiven > 0

    def bracket(self, score: Score) -> tuple[float, float]:
        """The last probe that fails, and the next. Either is infinite if there is none."""
        below = max((u for u in self.probes if self._height(u, score) > 0), default=-math.inf)
        return below, min((u for u in self.probes if u > below), default=math.inf)

    def _beyond(self, u: float, way: int) -> float:
        stride = STEP if self.probes[u].is_costlier else max(self._stride, 2 * abs(u - self._start))
        return min(max(u + way * stride, FLOOR), CEILING)

    def find(self, score: Score, tolerance: float, farthest: float | None = None) -> float:
        """Where the score passes 0, or an infinite u. The search ends once it has passed `farthest`."""
        from scipy.optimize import brentq

        while not np.isfinite(ends := self.bracket(score)).all():
            way, last = (1, ends[0]) if ends[1] == math.inf else (-1, ends[1])
            if not FLOOR < last < CEILING or (farthest is not None and way * last >= way * farthest):
                return way * math.inf
            self.at(self._beyond(last, way))
        below, above = ends
        if self.probes[above] == Probe() and above - below > _EDGE:
            while above - below > _EDGE:
                middle = (below + above) / 2
                below, above = (middle, above) if self._admits(middle) else (below, middle)
            self.at(below), self.at(above)
            below, above = self.bracket(score)
        if above - below > tolerance:
            brentq(self._height, below, above, (score,), xtol=tolerance)
        return self.interpolated(score)

    def interpolated(self, score: Score) -> float:
        """From the probes so far."""
        below, above = self.bracket(score)
        if not math.isfinite(above - below):
            return math.inf if above == math.inf else -math.inf
        over, under = self._height(below, score), -self._height(above, score)
        return below + (above - below) * (over / (over + under) if max(over, under) < _FAR else 0.5)

    def least(self, tolerance: float, names: list[str]) -> float:
        """By the estimates. Raises what stopped the search, or that the statement is not monotone."""
        u = self.find(estimated, tolerance)
        if math.isinf(u):  # as it is when a constant is declared the wrong way round
            self.at(-math.copysign(_OTHER_WAY, u))
            u = self.find(estimated, tolerance)
        below, above = self.bracket(estimated)
        if error := self.probes[above if above < math.inf else below].error:
            raise error if above < math.inf else self.probes[self._start].error or error
        self._check_order(names, u == math.inf)
        return u

    def _check_order(self, names: list[str], never_holds: bool) -> None:
        """Below K = 1 a bound such as (1 - c x)^n may turn round, which is no fault of the statement."""
        for u, probe in self.probes.items():
            if probe.reading and probe.reading.violated:
                easier = (
                    _is_worse(probe, other) if never_holds and u == CEILING else v >= 0 and _holds(other)
                    for v, other in self.probes.items()
                    if v <= u - STEP + _EDGE
                )
                if any(easier):
                    raise ClaimError(
                        f"the statement is not monotone in {' and '.join(names)}: it gets harder as the "
                        '"large" constants grow and the "small" ones shrink. Declare each by the way in '
                        "which it weakens the statement, and use two where one would pull both ways"
                    )


def _holds(probe: Probe) -> bool:
    return not probe.error and (not probe.reading or probe.reading.within(0.0))


def _is_worse(probe: Probe, other: Probe) -> bool:
    if not probe.reading or other.error:
        return False
    if not other.reading:
        return True
    noise = _CLEARLY * (probe.reading.error + other.reading.error) + _EDGE
    return probe.reading.score - other.reading.score > noise
