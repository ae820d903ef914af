"""The growth test: does a ratio keep rising along a limit?

Four rungs give three increments per log-step. A power makes them grow and a logarithm keeps them
level; a ratio that levels off makes them decay. Noise is carried through by redrawing the ratios.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from lemmaprobe.engine.readings import Triple
from lemmaprobe.engine.spans import Array

Trend = Literal["bounded", "unbounded", "undecided"]
Mask = NDArray[np.bool_]

RUNGS = 4
_SHORTEST_SPAN = 3.9
_NOISE = np.random.default_rng(0).standard_normal(
    (2000, RUNGS)
)  # a quadrature rule, not a sample of the claim
_NOISE = np.concatenate([_NOISE, -_NOISE])


@dataclass(frozen=True)
class Growth:
    trend: Trend
    note: str = ""
    exponent: Triple | None = None
    settled: bool = True  # more draws would not change it


def _back_by(sizes: list[float], factor: float) -> list[int]:
    places = [len(sizes) - 1]
    for place in reversed(range(len(sizes) - 1)):
        if len(places) < RUNGS and sizes[place] * factor <= sizes[places[-1]]:
            places.append(place)
    return places[::-1] if len(places) == RUNGS else []


def windows(sizes: list[float]) -> list[list[int]]:
    """The last four rungs that are well apart; then, on a long ladder, four that are twice as far apart."""
    if len(sizes) < RUNGS:
        return []
    near = next(filter(None, (_back_by(sizes, factor) for factor in (1.9, 1.5, 1.25, 1.0))))
    span = sizes[near[-1]] / sizes[near[0]]
    far = _back_by(sizes, 0.95 * span ** (2 / 3))
    if span < _SHORTEST_SPAN:
        near = [0, *near[1:]] if sizes[-1] / sizes[0] >= _SHORTEST_SPAN else []
    return [window for window in (near, far) if window]


class Shapes:
    """For each redrawing of four ratios, which shapes it has."""

    def __init__(self, sizes: Array, ratios: Array, errors: Array, origin: float) -> None:
        logs = np.log(sizes / origin)
        redrawn = ratios + errors * _NOISE
        first, second, third = (np.diff(redrawn) / np.diff(logs)).T
        middles = (logs[1:] + logs[:-1]) / 2

        def decay(early: Array, late: Array, start: int, stop: int) -> tuple[Array, Array]:
            """Increments fall like size^-rate, or like (log size)^-power. They sum only if power > 1."""
            fall = np.where(late <= 0, np.inf, np.where(early <= 0, -np.inf, np.log(early / late)))
            return fall / (middles[stop] - middles[start]), fall / np.log(middles[stop] / middles[start])

        (early_rate, _), (late_rate, late_power) = decay(first, second, 0, 1), decay(second, third, 1, 2)
        rate, power = decay(first, third, 0, 2)
        rising = (second > 0) & (third > 0) & (redrawn[:, -1] > 0)
        level = (rate <= 0.08) & (late_rate <= 0.12) & (power <= 0.85)
        root_of_log = (sizes[-1] / origin >= 250) & (power <= 0.7) & (late_power <= 0.85)
        self.geometric: Mask = rising & (early_rate >= 0.08) & (late_rate >= 0.97 * early_rate)
        self.growing: Mask = rising & (level | root_of_log)
        fast = (power >= 1.15) | ((rate >= 0.45) & (logs[0] > 0.6))
        self.decaying: Mask = (
            (late_power >= 1.15)
            | (late_rate >= 0.45)
            | (fast & (third <= np.maximum(first, 0) / 1.5) & (late_rate > -0.3))
        )
        self.decaying |= redrawn[:, -1] <= 0
        top = np.abs(redrawn[:, -1])
        self.recent = (redrawn[:, -1] - redrawn[:, 1]) / top / (logs[-1] - logs[1])  # a local exponent
        self.flat: Mask = (self.recent <= 0.025) & (third / top <= 0.04)
        slowing = third / redrawn[:, 2:].mean(axis=1) < 0.85 * second / redrawn[:, 1:3].mean(axis=1)
        weak = redrawn[:, -1] < 1.15 * redrawn[:, 0]  # may be one bounded case overtaking another
        self.bending: Mask = (
            rising
            & (late_rate - early_rate >= 0.18)
            & ((slowing & (first > 0)) | (weak & (late_rate > -0.5)))
        )
        # Bounded ratios often creep up by a few percent, so slight growth must have a clean shape.
        clean = (np.abs(late_rate) < 0.03) & (np.abs(early_rate) < 0.03)
        accelerating = (late_rate < -0.15) & (early_rate < -0.15) & (first > 0)
        self.convincing: Mask = (redrawn[:, -1] >= 1.2 * redrawn.min(axis=1)) | clean | accelerating
        self.concave = max(
            np.mean(third < first), np.mean(third < second), np.mean(second + third < 2 * first)
        )
        self.waking: Mask = (third > 0) & (third > 2 * second) & (third > first)
        self.rise = (ratios[-1] - ratios[1]) / np.hypot(errors[-1], errors[1])
        self.last_rise = (ratios[-1] - ratios[-2]) / np.hypot(errors[-1], errors[-2])
        self.long = sizes[-1] / origin >= 1e4
        positive = np.log(redrawn[(redrawn > 0).all(axis=1)])
        fitted = np.polyfit(logs, positive.T, 1)[0] if len(positive) > 0.9 * len(redrawn) else None
        self.exponent = None if fitted is None else Triple(*np.quantile(fitted, [0.005, 0.5, 0.995]).tolist())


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
    creeping = shapes.rise > 4 and (growing > 0.5 or (shapes.long and decaying < 0.01))
    # Unless it is flat, a logarithm's level increments must be ruled out, not just be the worse fit.
    levels = shapes.concave >= 0.997 or shapes.flat.mean() >= 0.5 or shapes.rise < 1
    if not creeping and levels and (calm >= 0.97 or (final and calm >= 0.7 and growing < 0.15)):
        return Growth("bounded", "it levels off or falls", exponent)
    if final and shapes.rise < 3 and np.quantile(shapes.recent, 0.95) < 0.16:
        return Growth("bounded", "it does not rise beyond its noise", exponent)
    if growing < 0.01 and calm < 0.01 and shapes.geometric.mean() < 0.01:
        return Growth("undecided", "it rises too slowly to tell a plateau from growth", exponent)
    return Growth("undecided", "its noise hides whether it levels off", exponent, settled=False)


def assess(sizes: list[float], ratios: list[float], errors: list[float], final: bool) -> Growth:
    """With `final`, no more draws will come, and a clear lean is enough."""
    found = windows(sizes)
    if not found:
        return Growth("undecided", f"the test needs {RUNGS} rungs that span a factor of 4 or more")
    if not any(ratios[place] or errors[place] for place in found[0]):
        return Growth("bounded", "its left side is 0")
    x, y = np.array(sizes), np.array(ratios)
    noise = np.maximum(errors, 1e-9 * np.abs(y).max())
    with np.errstate(all="ignore"):
        near, *far = (Shapes(x[w], y[w], noise[w], origin=min(sizes[0], 1.0)) for w in found)
        growth = _judge(near, final)
        if growth.trend == "undecided" and far and (not growth.settled or near.convincing.mean() < 0.8):
            wider = _judge(far[0], final)
            contradicted = (
                near.decaying.mean() > 0.3 if wider.trend == "unbounded" else near.growing.mean() > 0.5
            )
            if wider.trend != "undecided" and not contradicted:
                growth = wider
    gentle = np.median(near.recent) < 0.12
    if growth.trend == "unbounded" and gentle and ratios[-1] < max(ratios) - 2 * max(errors):
        return Growth("undecided", "it rises again, but has not passed its earlier height", growth.exponent)
    return growth
