"""The interface of an estimator."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from lemmaprobe.engine.estimators.model import Model
from lemmaprobe.engine.language.quantities import Average, Comparison
from lemmaprobe.engine.language.relations.entries import PairedGap
from lemmaprobe.engine.statistics.accumulators import Estimate

Estimates = Mapping[Average, Estimate]


class Gap(Protocol):
    def __call__(self, estimates: Estimates, rigorous: bool) -> PairedGap: ...


@dataclass(frozen=True)
class Look:
    """What one fresh batch of n draws showed."""

    n: int = 0
    estimates: Estimates = field(default_factory=dict)
    gaps: Mapping[Comparison, Gap] = field(default_factory=dict)  # where sharper than those of the estimates


class Estimator(Protocol):
    def look(
        self, model: Model, n: int, rng: np.random.Generator, alpha: float, earlier: Estimates
    ) -> Look | None:
        """Intervals that hold together with probability 1 - alpha; None leaves it to the next estimator.

        `earlier` comes from other draws, so it may steer the look freely.
        """
