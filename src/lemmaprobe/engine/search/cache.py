"""What became of each instance of one claim."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from lemmaprobe.engine.estimators.draws import TOO_COSTLY
from lemmaprobe.engine.estimators.readings import Reading
from lemmaprobe.engine.estimators.trial import Trial
from lemmaprobe.engine.instances.guard import Rejected, SetAside
from lemmaprobe.engine.instances.instance import Instance


class Cache:
    """Iterating gives the trials that stand, in the order in which they came."""

    def __init__(self) -> None:
        self._trials: dict[str, Trial] = {}
        self._dropped: set[str] = set()
        self._aside: dict[str, tuple[Instance, str]] = {}
        self.rejected = 0
        self.scouted = 0  # further instances, which only a scout has seen
        self.retired: list[Trial] = []
        self.hides_constant = False  # whether some comparison does

    def __iter__(self) -> Iterator[Trial]:
        return iter(list(self._trials.values()))

    def __len__(self) -> int:
        return len(self._trials)

    def __contains__(self, trial: Trial) -> bool:
        return trial.instance.key in self._trials

    def knows(self, instance: Instance) -> bool:
        return (
            instance.key in self._trials
            or instance.key in self._dropped
            or self.reason(instance) not in (None, TOO_COSTLY)
        )

    def reason(self, instance: Instance) -> str | None:
        """Why it was set aside, if it was."""
        return self._aside.get(instance.key, (None, None))[1]

    def get(self, instance: Instance) -> Trial | None:
        return self._trials.get(instance.key)

    def add(self, trial: Trial) -> None:
        self._aside.pop(trial.instance.key, None)
        self._trials[trial.instance.key] = trial
        self.hides_constant |= any(reading.hides_constant for reading in trial.readings)

    def reject(self, instance: Instance | None) -> None:
        self.rejected += 1
        if instance:
            self._dropped.add(instance.key)

    @contextmanager
    def sorting_out(self, instance: Instance) -> Iterator[None]:
        """Takes note if the work within finds the instance rejected, or sets it aside."""
        try:
            yield
        except Rejected:
            self.reject(instance)
        except SetAside as reason:
            self._trials.pop(instance.key, None)
            self._aside[instance.key] = instance, str(reason)

    @property
    def set_aside(self) -> list[tuple[Instance, str]]:
        return list(self._aside.values())

    def retire(self, trial: Trial) -> None:
        """Its plain draws saw too little, and the deep survey speaks for it."""
        self.retired.append(self._trials.pop(trial.instance.key))
        self._dropped.add(trial.instance.key)

    def forget(self, is_ours: Callable[[Instance], bool]) -> None:
        """They will neither refute the claim nor count as unseen."""
        self._trials = {key: trial for key, trial in self._trials.items() if not is_ours(trial.instance)}
        self._aside = {key: pair for key, pair in self._aside.items() if not is_ours(pair[0])}

    @contextmanager
    def off_the_record(self) -> Iterator[None]:
        """The instances that are first met within are forgotten."""
        known = {*self._trials, *self._aside}
        yield
        self.forget(lambda instance: instance.key not in known)

    def best(self, merit: Callable[[Reading], float], count: int | None = None) -> list[Trial]:
        """The trials whose best reading has the highest merit, leaving out those at -inf."""
        ranked = [(max(map(merit, trial.readings)), trial) for trial in self]
        return [trial for value, trial in sorted(ranked, key=lambda x: -x[0])[:count] if value > -math.inf]
