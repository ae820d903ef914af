"""The stored form of one experiment. The page is built from this alone."""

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
    """Figures on the test part. Errors are mean squares, in units of the training part's variance.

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
    doubts: list[str] = []  # about the networks that it rests on; any makes it undecided


class Term(msgspec.Struct):
    """A quantity of the control series."""

    quantity: str
    true: float
    interval: Interval

    @property
    def recovered(self) -> bool:
        return self.interval.low <= self.true <= self.interval.high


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
    autoregression_error: list[float] = []  # by step
    start: str = ""  # the linear fit that the networks correct


class Results(msgspec.Struct):
    """Schema 1 lacks the fields that have defaults, here and above."""

    schema: int
    versions: dict[str, str]
    settings: Settings
    series: SeriesSummary
    predictions: list[Prediction]
    bins: list[Bin]
    measurements: list[Measurements]  # by seed
    stretches: list[Measurements] = []  # by stretch of the test part, averaged over the seeds
    improved: dict[str, int] = {}  # by network, the seeds in which its own training bettered its start
    control: list[Term] = []
