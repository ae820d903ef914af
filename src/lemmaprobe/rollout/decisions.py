"""The paper's predictions, and the rule that makes each held, did not hold or undecided."""

import math

import numpy as np
from msgspec.structs import replace

from lemmaprobe.rollout.intervals import Evidence, cross, probe, refit, rollout
from lemmaprobe.rollout.results import Bin, Condition, Interval, Outcome, Prediction
from lemmaprobe.rollout.settings import Settings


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


def horizon_bins(evidence: Evidence, horizon: int) -> list[Bin]:
    return [
        Bin(
            label,
            steps.start + 1,
            steps.stop,
            {name: evidence.ratio(rollout(name, steps), rollout("TF", steps)) for name in ("SS", "SSP")},
        )
        for label, steps in zip(("early", "mid", "late"), _thirds(horizon), strict=True)
    ]


def judge(evidence: Evidence, doubts: dict[str, str], settings: Settings) -> list[Prediction]:
    """The four predictions, each in the form that applies to a single series. `doubts` are by network."""
    close, chance, ratio = 1 + settings.margin, 0.5 + settings.margin, evidence.ratio
    early, _, late = map(probe, _thirds(settings.horizon - 1))

    def prediction(statement: str, rests_on: tuple[str, ...], *conditions: Condition) -> Prediction:
        reasons = [doubts[name] for name in rests_on if name in doubts]
        if reasons:
            conditions = tuple(replace(part, outcome="undecided") for part in conditions)
        return Prediction(statement, list(conditions), all_of([part.outcome for part in conditions]), reasons)

    return [
        prediction(
            "A linear probe tells observed from induced states, better with depth",
            ("TF",),
            _above("Accuracy at late depths", evidence.mean(late), chance),
            _above(
                "Accuracy, late minus early",
                evidence.mean(lambda run: np.mean(late(run)) - np.mean(early(run))),
                0,
            ),
        ),
        prediction(
            "On frozen induced states, a refit on Z matches or beats TF",
            ("TF", "Z"),
            _below("Error of the refit on Z over TF's", ratio(refit("Z"), cross("TF", "TF")), close),
        ),
        prediction(
            "A refit on (Z, P) is close to the refit on Z",
            ("TF", "Z", "Z, P"),
            _close("Error of the refit on (Z, P) over that on Z", ratio(refit("Z, P"), refit("Z")), close),
        ),
        prediction(
            "Closed-loop gains differ from frozen-state gains, and SSP's states help TF and SS too",
            ("TF", "SS", "SSP"),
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
        ),
    ]


def _thirds(count: int) -> list[slice]:
    return [slice(int(third[0]), int(third[-1]) + 1) for third in np.array_split(np.arange(count), 3)]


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
