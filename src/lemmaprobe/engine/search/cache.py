"""What became of each instance of one claim."""

import math
from collections import Counter
from collections.abc import Callable, Iterator

from lemmaprobe.engine.estimators.readings import Reading
from lemmaprobe.engine.estimators.trial import Trial
from lemmaprobe.engine.instances.instance import Instance


class Cache:
    """Iterating gives the trials that stand, in the order in which they came."""

    def __init__(self) -> None:
        self._trials: dict[str, Trial] = {}
        self._dropped: set[str] = set()
        self.rejected = 0
        self.set_aside: Counter[str] = Counter()
        self.hides_constant = False  # whether some comparison does

    def __iter__(self) -> Iterator[Trial]:
        return iter(list(self._trials.values()))

    def __len__(self) -> int:
        return len(self._trials)

    def __contains__(self, trial: Trial) -> bool:
        return trial.instance.key in self._trials

    def knows(self, instance: Instance) -> bool:
        return instance.key in self._trials or instance.key in self._dropped

    def get(self, instance: Instance) -> Trial | None:
        return self._trials.get(instance.key)

    def add(self, trial: Trial) -> None:
        self._trials[trial.instance.key] = trial
        self.hides_constant |= any(reading.hides_constant for reading in trial.readings)

    def reject(self, instance: Instance | None) -> None:
        self.rejected += 1
        if instance:
            self._dropped.add(instance.key)

    def put_aside(self, instance: Instance | None, reason: str) -> None:
        if not instance or instance.key not in self._dropped:
            self.set_aside[reason] += 1
        if instance:
            self._trials.pop(instance.key, None)
            self._dropped.add(instance.key)

    def best(self, merit: Callable[[Reading], float], count: int | None = None) -> list[Trial]:
        """The trials whose best reading has the highest merit, leaving out those at -inf."""
        ranked = [(max(map(merit, trial.readings)), trial) for trial in self]
        return [trial for value, trial in sorted(ranked, key=lambda x: -x[0])[:count] if value > -math.inf]
