"""The growth test: does a ratio keep rising along a limit?"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from lemmaprobe.engine.growth.shapes import RUNGS, Shapes
from lemmaprobe.engine.language.intervals import Interval

Trend = Literal["bounded", "unbounded", "undecided"]

_SHORTEST_SPAN = 3.9


@dataclass(frozen=True)
class Growth:
    trend: Trend
    note: str = ""
    exponent: Interval | None = None
    settled: bool = True  # more draws would not change it


def _back_by(sizes: list[float], factor: float) -> list[int]:
    places = [len(sizes) - 1]
    for place in reversed(range(len(sizes) - 1)):
        if len(places) < RUNGS and sizes[place] * factor <= sizes[places[-1]]:
            places.append(place)
    return places[::-1] if len(places) == RUNGS else []


def windows(sizes: list[float]) -> list[list[int]]:
    """The last four rungs that are well apart; then, on a long limit, four that are twice as far apart."""
    if len(sizes) < RUNGS:
        return []
    near = next(filter(None, (_back_by(sizes, factor) for factor in (1.9, 1.5, 1.25, 1.0))))
    span = sizes[near[-1]] / sizes[near[0]]
    far = _back_by(sizes, 0.95 * span ** (2 / 3))
    if span < _SHORTEST_SPAN:
        near = [0, *near[1:]] if sizes[-1] / sizes[0] >= _SHORTEST_SPAN else []
    return [window for window in (near, far) if window]


def _judge(shapes: Shapes, final: bool) -> Growth:
    growing, decaying = shapes.growing.mean(), shapes.decaying.mean()
    calm, exponent = (shapes.decaying | shapes.flat).mean(), shapes.exponent
    if shapes.geometric.mean() >= 0.97:
        return Growth("bounded", "its increments decay", exponent)
    if growing >= 0.995 or (final and growing >= 0.8 and decaying < 0.01 and shapes.rise > 5):
        if shapes.bending.mean() >= 0.9:
            return Growth("undecided", "it still rises, but has begun to bend", exponent)
        if shapes.convincing.mean() < 0.8:
            return Growth("undecided", "it rises too slightly to tell", exponent, settled=final)
        return Growth("unbounded", "its increments do not decay", exponent)
    if shapes.waking.mean() >= 0.97 and shapes.last_rise > 5:
        return Growth(
            "undecided", "it starts to rise at the last rung", exponent, settled=final or growing < 0.02
        )
    # Far out, even a root of a logarithm looks flat, and its increments decay a little.
    far_out = shapes.top_size >= 1e4 and decaying < 0.999 and shapes.flat_beyond_a_root_of_log.mean() < 0.9
    creeping = shapes.rise > 4 and np.median(shapes.local_exponent) > 0.002 and (growing > 0.5 or far_out)
    # Unless it is flat, a logarithm's level increments must be ruled out, not just be the worse fit.
    levels = shapes.concave >= 0.997 or shapes.flat.mean() >= 0.5 or shapes.rise < 1
    if not creeping and levels and (calm >= 0.97 or (final and calm >= 0.7 and growing < 0.15)):
        return Growth("bounded", "it levels off or falls", exponent)
    if final and shapes.rise < 3 and np.quantile(shapes.local_exponent, 0.95) < 0.16:
        return Growth("bounded", "it does not rise beyond its noise", exponent)
    if (final and shapes.concave >= 0.997) or max(growing, calm, shapes.geometric.mean()) < 0.01:
        return Growth("undecided", "its increments decay too slowly to tell a plateau from growth", exponent)
    return Growth("undecided", "its noise hides whether it levels off", exponent, settled=False)


def assess(
    sizes: list[float], ratios: list[float], errors: list[float], final: bool, steady: bool = True
) -> Growth:
    """With `final`, no more draws will come, and a clear lean is enough.

    `steady` says that the ratios are one case's own, and not the highest of several.
    """
    found = windows(sizes)
    if not found:
        return Growth("undecided", f"the test needs {RUNGS} rungs that span a factor of 4 or more")
    if all(abs(ratios[place]) + 3 * errors[place] <= 1e-4 * max(ratios) for place in found[0][-2:]):
        return Growth("bounded", "it vanishes")
    x, y = np.array(sizes) / min(sizes[0], 1.0), np.array(ratios)
    noise = np.maximum(errors, 1e-9 * np.abs(y[found[0]]).max())
    with np.errstate(all="ignore"):
        near, *far = (Shapes(x[w], y[w], noise[w]) for w in found)
        turning_up = near.turning_up.mean() >= 0.995 and ratios[-1] > 1.05 * ratios[found[0][-2]] > 0
        if steady and turning_up and near.convincing.mean() >= 0.8:
            return Growth("unbounded", "its increments grow", near.exponent)
        growth = _judge(near, final)
        if growth.trend == "undecided" and far and (not growth.settled or near.convincing.mean() < 0.8):
            wider = _judge(far[0], final)
            contradicted = (
                near.decaying.mean() > 0.3 if wider.trend == "unbounded" else near.growing.mean() > 0.5
            )
            if wider.trend != "undecided" and not contradicted:
                growth = wider
        gentle = np.median(near.local_exponent) < 0.12
    if growth.trend == "unbounded" and gentle and ratios[-1] < max(ratios) - 2 * max(errors):
        return Growth("undecided", "it rises again, but has not passed its earlier height", growth.exponent)
    return growth
