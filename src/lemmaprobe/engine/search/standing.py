"""Where each instance stands when the search ends without a refutation."""

import math
from collections import Counter
from collections.abc import Iterable
from typing import Literal

from lemmaprobe.engine.estimators.readings import MOST_MAGNIFICATION, Reading
from lemmaprobe.engine.estimators.trial import Trial

Standing = Literal["vacuous", "resolved", "out_of_reach", "unresolved"]
_ORDER: list[Standing] = ["vacuous", "out_of_reach", "resolved", "unresolved"]
_ROUNDING = 1e-9  # of the scale, in draws that never vary
_CLEARLY = 3  # standard errors
_DEEP_SAMPLE = 10_000  # draws at which a light tail no longer passes for a power
# Ranks lie near [-1, 0]. These put a reading behind its peers, behind all that say something, and last.
_NOISY_RATIO, _EMPTY, _LAST = 0.1, 1e3, 1e6


def standing(reading: Reading, resolution: float) -> Standing:
    if reading.vacuous:
        return "vacuous"
    if reading.within(resolution):
        return "resolved"
    if not reading.still:
        if reading.hides_constant:  # a rough value serves, unless it may be infinite
            return "unresolved" if reading.power_law or not math.isfinite(reading.score) else "resolved"
        return "resolved" if reading.high <= resolution * reading.leeway else "unresolved"
    if reading.hides_constant:  # a growth test can use a constant as it is
        return "resolved" if 0 < abs(reading.score) < math.inf else "out_of_reach"
    # Nothing but zeros, with no declared range, is how a rare event looks.
    unseen = any(side.mid == 0 and math.isinf(side.high) for side in (reading.left, reading.right))
    return "unresolved" if unseen else "out_of_reach"


def overall(trial: Trial, resolution: float) -> Standing:
    return max((standing(reading, resolution) for reading in trial.readings), key=_ORDER.index)


def is_open(trial: Trial, resolution: float) -> bool:
    return any(standing(reading, resolution) in ("unresolved", "out_of_reach") for reading in trial.readings)


def is_unseen(trial: Trial, resolution: float) -> bool:
    still = (reading for reading in trial.readings if reading.still and not reading.hides_constant)
    return any(not reading.within(resolution) for reading in still)


def past_bound(trial: Trial, resolution: float) -> bool:
    """Whether an estimate lies past its bound, and has no interval that could be tested."""

    def past(reading: Reading) -> bool:
        if reading.hides_constant or reading.within(resolution):
            return False
        steady = reading.still_high == math.inf and reading.still_score > _ROUNDING
        return steady or (
            reading.low == -math.inf and reading.score > max(resolution, _CLEARLY * reading.error)
        )

    return not trial.instance.delicate and any(map(past, trial.readings))


def heavy_tailed(trial: Trial, resolution: float) -> bool:
    """Whether a tail still looks like a power without a mean, at a depth where a light one would not."""
    open_ones = (reading for reading in trial.readings if standing(reading, resolution) == "unresolved")
    return (trial.is_deep or trial.draws >= _DEEP_SAMPLE) and any(reading.power_law for reading in open_ones)


def unresolved_share(trials: Iterable[Trial], resolution: float) -> float:
    """Among the bounds that could bite, for the comparison of the list where it is largest."""
    tally = Counter((i, standing(r, resolution)) for trial in trials for i, r in enumerate(trial.readings))
    counts = [(count, tally[i, "resolved"]) for (i, kind), count in tally.items() if kind == "unresolved"]
    return max((unresolved / (unresolved + resolved) for unresolved, resolved in counts), default=0.0)


def tightness(reading: Reading) -> float:
    """Ranks readings for the report: by the score, less its noise."""
    if reading.vacuous or not math.isfinite(reading.score):
        return -math.inf
    if reading.relation.two_sided and reading.sampled:
        return -min(reading.error, _LAST) * reading.magnification - _LAST * reading.still
    if reading.hides_constant:
        return reading.score - 2 * min(reading.error, _LAST * abs(reading.score))
    if not reading.sampled:
        return min(reading.score, reading.low) if reading.scale else -_EMPTY
    blind = reading.at_depth or (reading.still and (reading.still_high > 0 or not reading.left.mid))
    near_zero = reading.magnification >= MOST_MAGNIFICATION
    cautious = reading.score - 2 * min(reading.error, _LAST)
    return cautious * reading.magnification - _NOISY_RATIO * near_zero - _LAST * blind
