"""An instance under measurement: looked at as often as needed, and read after each look."""

import math
from collections.abc import Callable
from copy import copy
from dataclasses import replace
from functools import partial
from typing import Self

import numpy as np

from lemmaprobe.engine.estimators.base import Estimator, Look
from lemmaprobe.engine.estimators.computed import Computed
from lemmaprobe.engine.estimators.model import Model
from lemmaprobe.engine.estimators.paired import PairedDraws
from lemmaprobe.engine.estimators.plain import PlainDraws
from lemmaprobe.engine.estimators.readings import Reading, read
from lemmaprobe.engine.instances.adapter import hypothesis_context
from lemmaprobe.engine.instances.instance import Instance
from lemmaprobe.engine.language.claims import Claim
from lemmaprobe.engine.statistics.ledger import SEARCH, Purpose, kth_level, stream
from lemmaprobe.results import Case, Evidence

ESTIMATORS: list[Estimator] = [Computed(), PairedDraws(), PlainDraws()]  # the first that answers is taken
FEWEST_DRAWS = 64  # that show enough of a tail for an interval


class Trial:
    """Each look uses new draws, and the looks share their purpose's alpha, so any of them may be the last."""

    def __init__(
        self,
        claim: Claim,
        instance: Instance,
        labels: tuple[object, ...],
        purpose: Purpose = SEARCH,
        max_cost: float = math.inf,
    ) -> None:
        """`labels` tell this run's streams from those of other runs."""
        self.instance, self.purpose = instance, purpose
        self.stream = partial(stream, *labels, claim.id, instance.values)
        self.model = Model(claim, instance, partial(self.stream, "probe"), max_cost)
        self.notes, self.sampled = self.model.notes, bool(self.model.averages)
        self.last, self.work, self._looks = Look(), 0.0, 0
        self.readings: list[Reading] = []
        if not self.sampled:
            self.look(0)

    @property
    def cost(self) -> float:
        """The work of one draw; infinite where there is nothing to draw."""
        return self.model.sampler.cost if self.sampled else math.inf

    @property
    def draws(self) -> int:
        return self.last.n

    def look(self, n: int, rng: np.random.Generator | None = None) -> None:
        self._looks += 1
        rng = rng or self.stream(self.purpose.name, self._looks)
        task = self.model, n, rng, kth_level(self.purpose.alpha, self._looks), self.last.estimates
        with self.instance.guarded(), hypothesis_context():
            self.last = next(filter(None, (estimator.look(*task) for estimator in ESTIMATORS)))
            self.readings = [read(comparison, self.last) for comparison in self.model.comparisons]
        self.work += self.draws * self.model.sampler.cost

    def afresh(self, purpose: Purpose) -> Self:
        """The same instance on streams that nothing has seen. Earlier draws only steer the estimator."""
        other = copy(self)
        other.purpose, other.work, other._looks = purpose, 0.0, 0
        return other

    def adopt(self, fresh: Self) -> None:
        """Take another trial's last look in place of this one's, which was picked for what it showed."""
        self.readings, self.last = fresh.readings, fresh.last

    def excuse(self, index: int) -> None:
        """Take a violation that is only rounding for an equality."""
        self.readings[index] = replace(self.readings[index], low=0.0, score=0.0, high=0.0, gap=0.0)

    def evidence(self, index: int, shows: Callable[[Reading], bool]) -> Evidence:
        """The grade of what one comparison's reading shows."""
        if not self.readings[index].sampled:
            return "exact"
        with self.instance.guarded():
            rigorous = read(self.model.comparisons[index], self.last, rigorous=True)
        return "finite-sample" if shows(rigorous) else "asymptotic"

    def highest(self, merit: Callable[[Reading], float]) -> int:
        """The comparison whose reading has the most merit."""
        return max(range(len(self.readings)), key=lambda index: merit(self.readings[index]))

    @property
    def violation(self) -> int | None:
        """The comparison that is most clearly violated."""
        index = self.highest(lambda reading: reading.low)
        return index if self.readings[index].violated else None

    def case(self, index: int) -> Case:
        reading = self.readings[index]
        ratio = reading.ratio.stored() if reading.ratio else None
        sides = reading.left.stored(), reading.right.stored()
        place = reading.relation.name, index, list(reading.entry)
        return Case(self.instance.stored(), *place, *sides, ratio, self.draws)
