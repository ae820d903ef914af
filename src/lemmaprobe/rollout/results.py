"""The stored form of one experiment. The page is built from this alone."""

from statistics import fmean
from typing import Literal

import msgspec

from lemmaprobe.rollout.settings import Settings

Outcome = Literal["held", "did not hold", "undecided"]


class Interval(msgspec.Struct, frozen=True):
    low: float
    estimate: float
    high: float

    def __str__(self) -> str:
        return f"{self.estimate:.3f} [{self.low:.3f}, {self.high:.3f}]"


class Measurements(msgspec.Struct):
    """One seed on the test part. Errors are mean squares, in units of the training part's variance.

    `rollout` runs over steps 1 … horizon. The other lists run over depths 1 … horizon − 1.
    """

    probe: list[float]
    rollout: dict[str, list[float]]  # by forecaster
    refit: dict[str, list[float]]  # by input, on the states that TF induces
    cross: dict[str, dict[str, list[float]]]  # by predictor, then by the forecaster that made the states


class Condition(msgspec.Struct):
    quantity: str
    requirement: str
    interval: Interval
    outcome: Outcome


class Prediction(msgspec.Struct):
    statement: str
    conditions: list[Condition]
    outcome: Outcome


class Bin(msgspec.Struct):
    name: str
    first_step: int
    last_step: int
    over_tf: dict[str, Interval]


class SeriesSummary(msgspec.Struct):
    name: str
    values: int
    notes: list[str]
    windows: dict[str, int]  # by part
    mean: float
    scale: float
    last_value_error: list[float]  # by step, of repeating the last observed value


class Results(msgspec.Struct):
    schema: int
    versions: dict[str, str]
    settings: Settings
    series: SeriesSummary
    predictions: list[Prediction]
    bins: list[Bin]
    measurements: list[Measurements]

    def baseline(self) -> str:
        """How TF compares with not forecasting at all, which says how much the other figures mean."""
        error = fmean(fmean(run.rollout["TF"]) for run in self.measurements)
        naive = fmean(self.series.last_value_error)
        warning = " TF does no better than that, so the ratios compare weak forecasters." * (error >= naive)
        return f"TF's rollout error is {error:.3g}; repeating the last value gives {naive:.3g}.{warning}"
