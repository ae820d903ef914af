"""The interface of an estimator: it takes a look at a model."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from lemmaprobe.engine.estimators.draws import CountingGenerator, Sampler
from lemmaprobe.engine.language.annotations import Notes
from lemmaprobe.engine.language.quantities import Average, Comparison, averages_in
from lemmaprobe.engine.language.relations.entries import PairedGap
from lemmaprobe.engine.statistics.accumulators import Estimate

Estimates = Mapping[Average, Estimate]


class Model:
    def __init__(
        self, comparisons: list[Comparison], notes: Notes, sampler_of: Callable[[list[Average]], Sampler]
    ) -> None:
        self.comparisons, self.notes = comparisons, notes
        self.sampler = sampler_of(
            averages_in(leaf for comparison in comparisons for leaf in comparison.leaves)
        )
        self.averages = self.sampler.averages

    @classmethod
    def of(cls, sampler: Sampler, comparisons: Sequence[Comparison] = ()) -> "Model":
        return cls([*comparisons], Notes(), lambda _: sampler)


@dataclass(frozen=True)
class Look:
    """What one fresh batch of n draws showed. It holds numbers alone, and outlasts its model."""

    n: int = 0
    estimates: Sequence[Estimate] = ()  # in the order of the model's averages
    gaps: Mapping[int, PairedGap] = field(default_factory=dict)  # of some comparisons, by their place
    courses: Mapping[int, Any] = field(default_factory=dict)  # of some averages: how later looks reach them
    work: float | None = None  # if not that of n plain draws
    parts: Sequence["Look"] = ()  # the looks that it was made from, for the next to start with

    def of(self, model: Model) -> Estimates:
        return dict(zip(model.averages, self.estimates, strict=False))

    def part(self, index: int, n: int) -> tuple["Look", int]:
        """One of its parts, and that part's draws in a next look of n: they keep their proportion."""
        if not self.parts:
            return Look(), n
        return self.parts[index], math.ceil(n * self.parts[index].n / self.n)

    @property
    def is_rigorous(self) -> bool:
        return not self.gaps and all(estimate.rigorous is estimate.interval for estimate in self.estimates)


class Estimator(Protocol):
    def look(self, model: Model, n: int, rng: CountingGenerator, alpha: float, earlier: Look) -> Look | None:
        """Intervals that hold together with probability 1 - alpha; None leaves it to the next estimator.

        `earlier` comes from other draws, so it may steer the look freely.
        """
