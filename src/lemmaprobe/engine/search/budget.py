"""What one claim may spend, and what it has spent. A unit of work is about one normal draw."""

import math

from lemmaprobe.settings import Preset

_OVERHEAD = 4e4  # the work of building an instance, or of reading one look
_CALL = 3e3  # the work of a scout's look at a cheap body
_CHOICES = 200  # an instance with more counts as several, since building it takes as long
_FEWEST_INSTANCES = 40  # however slow the body is


class Budget:
    def __init__(self, preset: Preset, body_cost: float) -> None:
        self._body_cost, self._instance_cost = body_cost, max(body_cost, _OVERHEAD)
        most = max(int(preset.computed_instances * _OVERHEAD / self._instance_cost), _FEWEST_INSTANCES)
        self.preset = preset._replace(
            computed_instances=most, sampled_instances=min(preset.sampled_instances, most)
        )
        self.evaluations, self.work, self.sampled = 0.0, 0.0, False

    @property
    def instances(self) -> int:
        """How many to survey."""
        return self.preset.sampled_instances if self.sampled else self.preset.computed_instances

    def charge_instance(self, choices: int) -> None:
        size = max(choices / _CHOICES, 1)
        self.evaluations, self.work = (
            self.evaluations + size,
            self.work + max(self._instance_cost, size * _OVERHEAD),
        )

    def charge_calls(self, calls: int) -> None:
        """Of the body alone."""
        work = calls * max(self._body_cost, _CALL)
        self.evaluations, self.work = self.evaluations + work / self._instance_cost, self.work + work

    def charge_look(self, work: float) -> None:
        self.sampled, self.work = True, self.work + work + _OVERHEAD


class Allowance:
    """What one stage may spend, from now on. A claim without draws is held to its instances alone."""

    def __init__(self, budget: Budget, instances: float = math.inf, work: float = math.inf) -> None:
        self._budget, self.work = budget, work
        self._last_instance, self._last_work = budget.evaluations + instances, budget.work + work

    @property
    def work_left(self) -> float:
        return self._last_work - self._budget.work

    @property
    def is_spent(self) -> bool:
        return self._budget.evaluations >= self._last_instance or (
            self._budget.sampled and self.work_left <= 0
        )
