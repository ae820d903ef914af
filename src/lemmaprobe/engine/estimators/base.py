"""The interface of an estimator."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from lemmaprobe.engine.estimators.draws import CountingGenerator
from lemmaprobe.engine.estimators.model import Model
from lemmaprobe.engine.language.quantities import Average
from lemmaprobe.engine.language.relations.entries import PairedGap
from lemmaprobe.engine.statistics.accumulators import Estimate

Estimates = Mapping[Average, Estimate]


@dataclass(frozen=True)
class Look:
    """What one fresh batch of n draws showed. It holds numbers alone, and outlasts its model."""

    n: int = 0
    estimates: Sequence[Estimate] = ()  # in the order of the model's averages
    gaps: Mapping[int, PairedGap] = field(default_factory=dict)  # of some comparisons, by their place
    courses: Mapping[int, Any] = field(default_factory=dict)  # of some averages: how later looks reach them
    work: float | None = None  # if not that of n plain draws

    def of(self, model: Model) -> Estimates:
        return dict(zip(model.averages, self.estimates, strict=False))

    @property
    def is_rigorous(self) -> bool:
        return not self.gaps and all(estimate.rigorous is estimate.interval for estimate in self.estimates)


class Estimator(Protocol):
    def look(self, model: Model, n: int, rng: CountingGenerator, alpha: float, earlier: Look) -> Look | None:
        """Intervals that hold together with probability 1 - alpha; None leaves it to the next estimator.

        `earlier` comes from other draws, so it may steer the look freely.
        """
