"""The test of `tends_to`: has the gap gone, or is it surely heading for 0?"""

import math
from collections.abc import Sequence
from itertools import pairwise

from lemmaprobe.engine.growth import trend
from lemmaprobe.engine.growth.model import Measured
from lemmaprobe.engine.growth.trend import ACCUSING, FEWEST, LONGEST, SLOWEST_PLATEAU, SURE, WINDOW, Growth
from lemmaprobe.engine.language.intervals import TINY

_EXACT = 1e-3  # of a gap: with a smaller error it is as good as computed, and is followed to any size
LATE = 3  # one rung in this many speaks for the end of a long limit: a few may agree by chance
_STEADY, _SPAN = 1.5, 16  # a settled gap changes by less, over sizes that would halve even x^(-1/4)


def _is_lost(gap: Measured) -> bool:
    return abs(gap.value) <= SURE * gap.error + TINY**0.5


def _telling(gaps: Sequence[Measured], resolution: float) -> Sequence[Measured]:
    """Without the last rungs, while their noise hides both them and the resolution."""
    while len(gaps) > 2 and _is_lost(gaps[-1]) and SURE * gaps[-1].error > resolution:
        gaps = gaps[:-1]
    return gaps


def _is_steady(gaps: Sequence[Measured], errors: float) -> bool:
    """Even with each gap moved by so many standard errors."""
    count = max(len(gaps) // LATE, FEWEST, sum(_SPAN * gap.size >= gaps[-1].size for gap in gaps))
    last = gaps[-count:]
    most, least = (
        end(gap.value + sign * errors * gap.error for gap in last) for end, sign in ((max, 1), (min, -1))
    )
    return most < _STEADY * least


def _destination(signed: Sequence[Measured], inverse: Growth) -> tuple[float, float]:
    """The least and the most that the gap may be at infinity."""
    if len(signed) < WINDOW:
        return 0.0, math.inf
    fit = trend.longest_fit(signed[-LONGEST:])
    if (gamma := fit.gamma(SURE)).low > -SLOWEST_PLATEAU:  # the model would take 1/log x only half-way down
        return 0.0, 0.0 if inverse.trend == "unbounded" and gamma.high < 0 else math.inf
    (low, _, high), near = fit.limit(ACCUSING), fit.limit(SURE)
    return max(low, -high, 0.0), max(near.high, -near.low)


def assess(signed: Sequence[Measured], final: bool, resolution: float) -> Growth:
    """`bounded` says that it vanishes, and `unbounded` that it does not. Under `resolution` a gap is 0."""
    gaps = [gap._replace(value=abs(gap.value)) for gap in signed]
    if len(gaps) < FEWEST:
        return trend.assess(gaps, final)
    slope, seen = trend.exponent(gaps), [gap for gap in gaps if not _is_lost(gap)]
    # Neither answer about the inverse is the last word, so it need not wait for more draws.
    inverse = trend.assess([Measured(size, 1 / gap, error / gap / gap) for size, gap, error in seen], True)
    # A gap may swing or pass through 0, so no single rung speaks for the end of the limit.
    late = (_telling(gaps, resolution) if final else gaps)[-max(len(gaps) // LATE, 2) :]
    is_lost, highest = _is_lost(gaps[-1]), max(gap.value for gap in late)
    has_shrunk = _STEADY * highest < max(gap.value for gap in gaps)
    is_small = all(math.hypot(gap.value, SURE * gap.error) <= resolution for gap in late)
    least, most = _destination(signed, inverse)
    rises = all(a.value < b.value for a, b in pairwise(gaps[-FEWEST:]))
    fate = "grows" if rises and trend.assess(gaps, final).trend == "unbounded" else "settles"
    if inverse.trend == "bounded" and _is_steady(gaps, SURE):
        return Growth("unbounded", f"its gap {fate}", slope)
    is_followed = not final and gaps[-1].error <= _EXACT * highest
    if is_small and least <= resolution and (any(map(_is_lost, late)) or (has_shrunk and not is_followed)):
        return Growth("bounded", "its gap vanishes to within the resolution", slope)
    if has_shrunk and most <= resolution:
        return Growth("bounded" if final else "undecided", "its gap vanishes", slope, noisy=is_lost)
    if is_lost:
        return Growth("undecided", "its noise hides its gap", slope, noisy=True)
    _, last, error = gaps[-1]
    has_arrived = resolution + SURE * error < last < _STEADY * least and inverse.trend != "unbounded"
    if fate == "grows" or has_arrived or (inverse.trend == "bounded" and _is_steady(gaps, 0)):
        return Growth("unbounded", f"its gap {fate}", slope)
    return Growth("undecided", "its gap neither settles nor clearly vanishes", slope, inverse.noisy)
