"""Intervals over paired seeds, and the rule that turns them into held, did not hold or undecided."""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit

from lemmaprobe.rollout.results import Bin, Condition, Interval, Measurements, Outcome, Prediction
from lemmaprobe.rollout.settings import Settings


def mean_interval(by_seed: ArrayLike, confidence: float) -> Interval:
    """Student's interval for the mean."""
    values = np.asarray(by_seed, dtype=float)
    half = stdtrit(len(values) - 1, (1 + confidence) / 2) * values.std(ddof=1) / math.sqrt(len(values))
    return Interval(float(values.mean() - half), float(values.mean()), float(values.mean() + half))


def ratio_interval(top: ArrayLike, bottom: ArrayLike, confidence: float) -> Interval:
    """The geometric mean of each seed's ratio. Both sides are seeds × steps; steps are averaged first."""
    log = mean_interval(np.log(np.asarray(top).mean(axis=1) / np.asarray(bottom).mean(axis=1)), confidence)
    return Interval(math.exp(log.low), math.exp(log.estimate), math.exp(log.high))


def decide(interval: Interval, low: float = -math.inf, high: float = math.inf) -> Outcome:
    """Whether the whole interval lies between `low` and `high`, wholly outside, or across an end."""
    if low < interval.low and interval.high < high:
        return "held"
    if interval.high <= low or high <= interval.low:
        return "did not hold"
    return "undecided"


def all_of(outcomes: list[Outcome]) -> Outcome:
    if "did not hold" in outcomes:
        return "did not hold"
    return "undecided" if "undecided" in outcomes else "held"


def horizon_bins(runs: list[Measurements], settings: Settings) -> list[Bin]:
    error = {name: np.array([run.rollout[name] for run in runs]) for name in ("TF", "SS", "SSP")}
    bins = []
    thirds = np.array_split(np.arange(settings.horizon), 3)
    for label, steps in zip(("early", "mid", "late"), thirds, strict=True):
        over_tf = {
            name: ratio_interval(error[name][:, steps], error["TF"][:, steps], settings.confidence)
            for name in ("SS", "SSP")
        }
        bins.append(Bin(label, int(steps[0]) + 1, int(steps[-1]) + 1, over_tf))
    return bins


def judge(runs: list[Measurements], settings: Settings) -> list[Prediction]:
    """The paper's four predictions, each in the form that applies to a single series."""
    confidence, close, chance = settings.confidence, 1 + settings.margin, 0.5 + settings.margin

    def cross(predictor: str, maker: str) -> list[list[float]]:
        return [run.cross[predictor][maker] for run in runs]

    def ratio(top: ArrayLike, bottom: ArrayLike) -> Interval:
        return ratio_interval(top, bottom, confidence)

    accuracy = np.array([run.probe for run in runs])
    early, _, late = (third.mean(axis=1) for third in np.array_split(accuracy, 3, axis=1))
    on_z, on_zp = ([run.refit[name] for run in runs] for name in ("Z", "Z, P"))
    conditions = {
        "A linear probe tells observed from induced states, better with depth": [
            _above("Accuracy at late depths", mean_interval(late, confidence), chance),
            _above("Accuracy, late minus early", mean_interval(late - early, confidence), 0),
        ],
        "On frozen induced states, a refit on Z matches or beats TF": [
            _below("Error of the refit on Z over TF's", ratio(on_z, cross("TF", "TF")), close),
        ],
        "A refit on (Z, P) is close to the refit on Z": [
            _close("Error of the refit on (Z, P) over that on Z", ratio(on_zp, on_z), close),
        ],
        "Closed-loop gains differ from frozen-state gains, and SSP's states help TF and SS too": [
            _apart(
                "SSP's error on its own states over that on TF's",
                ratio(cross("SSP", "SSP"), cross("SSP", "TF")),
                close,
            ),
            *(
                _below(
                    f"{name}'s error on SSP's states over that on its own",
                    ratio(cross(name, "SSP"), cross(name, name)),
                    1,
                )
                for name in ("TF", "SS")
            ),
        ],
    }
    return [
        Prediction(statement, parts, all_of([part.outcome for part in parts]))
        for statement, parts in conditions.items()
    ]


def _above(quantity: str, interval: Interval, bound: float) -> Condition:
    return Condition(quantity, f"above {bound:g}", interval, decide(interval, low=bound))


def _below(quantity: str, interval: Interval, bound: float) -> Condition:
    return Condition(quantity, f"below {bound:g}", interval, decide(interval, high=bound))


def _close(quantity: str, interval: Interval, factor: float) -> Condition:
    return Condition(
        quantity, f"within {1 / factor:.3g}–{factor:g}", interval, decide(interval, 1 / factor, factor)
    )


def _apart(quantity: str, interval: Interval, factor: float) -> Condition:
    opposite: dict[Outcome, Outcome] = {"held": "did not hold", "did not hold": "held"}
    outcome = opposite.get(decide(interval, 1 / factor, factor), "undecided")
    return Condition(quantity, f"outside {1 / factor:.3g}–{factor:g}", interval, outcome)
