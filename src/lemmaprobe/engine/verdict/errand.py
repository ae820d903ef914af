"""What the check of a mutant does differently: it starts from what its claim's check saw, and ends early."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from lemmaprobe.engine.estimators.base import Look
from lemmaprobe.engine.estimators.model import Models
from lemmaprobe.engine.estimators.trial import Trial
from lemmaprobe.engine.instances.choices import Plan
from lemmaprobe.engine.instances.keys import as_key
from lemmaprobe.engine.search.budget import Budget
from lemmaprobe.engine.search.cache import Cache
from lemmaprobe.engine.search.evaluator import Evaluator
from lemmaprobe.engine.search.scrutiny import Scrutiny
from lemmaprobe.engine.statistics.ledger import Purpose
from lemmaprobe.settings import Preset

Start = tuple[Plan, Mapping[str, Any]]  # with the values that an example or a rung fixes
Looks = dict[str, tuple[Look, float, bool]]  # with the cost of a draw, and whether it was out of sight


@dataclass(frozen=True)
class Errand:
    """The default is an ordinary check."""

    mutant: str = ""  # labels its streams. It gets a verdict alone: no shrinking, plot or repair
    preset: Preset | None = None  # in place of the settings' budget
    starts: Sequence[Start] = ()  # tried, and tested, before the survey
    looks: Looks | None = None  # is added to; a mutant, whose draws must be the claim's, also takes from it
    tried: list[Trial] = field(default_factory=list)  # is added to

    def evaluator(
        self, models: Models, scrutiny: Scrutiny, cache: Cache, budget: Budget, first_look: float
    ) -> Evaluator:
        if self.looks is None:
            return Evaluator(models, scrutiny, cache, budget, first_look)
        evaluator = _Remembering(models, scrutiny, cache, budget, first_look)
        evaluator.looks, evaluator.recalls = self.looks, bool(self.mutant)
        return evaluator


class _Remembering(Evaluator):
    """Keeps the last look at each instance, and serves it in place of one that would be no larger."""

    looks: Looks
    recalls: bool

    def _look(self, trial: Trial, n: int) -> None:
        known = self.looks.get(_key(trial)) if self.recalls and _is_shared(trial) else None
        if (
            known
            and known[0] is not trial.last
            and (known[0].n >= n or (known[0].courses and not trial.is_deep))
        ):
            trial.last, trial.cost, trial.is_out_of_sight = known
            trial.readings = [trial.reread(index) for index in range(len(trial.model.comparisons))]
            self._budget.charge_look(0.0)
        else:
            super()._look(trial, n)
            self._keep(trial)

    def deepen(self, trial: Trial, work: float, most: float, audit: bool = False, **options: bool) -> None:
        super().deepen(trial, work, most, audit, **options)
        if trial.is_deep and self.stands(trial):
            self._keep(trial)

    def _keep(self, trial: Trial) -> None:
        if _is_shared(trial) and not trial.last.gaps:  # a paired gap belongs to one bound
            self.looks[_key(trial)] = trial.last, trial.cost, trial.is_out_of_sight


def _is_shared(trial: Trial) -> bool:
    """Draws that the ledger has issued are always fresh."""
    return trial.sampled and trial.purpose == Purpose(trial.purpose.name)


def _key(trial: Trial) -> str:
    instance, searched = trial.instance, [len(each.averages) for each in trial.model.comparisons]
    return as_key([instance.values, repr(instance.choices), searched, trial.purpose.name])
