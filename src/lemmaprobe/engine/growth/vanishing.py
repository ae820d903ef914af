"""The test of `tends_to`. A gap vanishes if its reciprocal is unbounded, so the growth test serves."""

from collections.abc import Sequence

from lemmaprobe.engine.growth import trend
from lemmaprobe.engine.growth.model import Measured
from lemmaprobe.engine.growth.trend import SURE, Growth


def assess(gaps: Sequence[Measured], final: bool, resolution: float) -> Growth:
    """`bounded` says that it vanishes, and `unbounded` that it does not. Under `resolution` a gap is 0."""
    if not gaps:
        return trend.assess(gaps, final)
    last, slope = gaps[-1], trend.exponent(gaps)
    seen = [gap for gap in gaps if gap.value > SURE * gap.error]
    inverse = trend.assess([Measured(size, 1 / gap, error / gap**2) for size, gap, error in seen], final)
    is_lost = last not in seen
    if is_lost and SURE * last.error <= resolution:
        return Growth("bounded", "its gap vanishes within its noise", slope)
    if inverse.trend == "unbounded":  # it may yet settle, so that is not the last word
        return Growth("bounded" if final else "undecided", "its gap vanishes", slope, noisy=is_lost)
    if is_lost:
        return Growth("undecided", "its noise hides its gap", slope, noisy=True)
    if inverse.trend == "bounded":
        grows = slope is not None and slope.low > 0 and trend.assess(gaps, True).trend != "bounded"
        return Growth("unbounded", "its gap grows" if grows else "its gap settles", slope)
    return Growth("undecided", "its gap shrinks too slowly to tell whether it vanishes", slope, inverse.noisy)
