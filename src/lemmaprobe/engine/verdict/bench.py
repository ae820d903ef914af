"""Measuring chosen instances after the search has ended."""

import math
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple, Self

from lemmaprobe import results
from lemmaprobe.engine.estimators.model import Models
from lemmaprobe.engine.estimators.readings import Reading
from lemmaprobe.engine.estimators.trial import Trial
from lemmaprobe.engine.instances.choices import Plan
from lemmaprobe.engine.instances.guard import Broken, Rejected, SetAside
from lemmaprobe.engine.instances.keys import canonical, same_values
from lemmaprobe.engine.language.claims import Claim
from lemmaprobe.engine.search.budget import Budget
from lemmaprobe.engine.search.cache import Cache
from lemmaprobe.engine.search.evaluator import Evaluator, draws_to_decide
from lemmaprobe.engine.search.scrutiny import Scrutiny
from lemmaprobe.engine.statistics.ledger import Ledger
from lemmaprobe.engine.verdict.confirmation import Confirmation
from lemmaprobe.engine.verdict.replay import comparisons_at
from lemmaprobe.engine.verdict.shares import Shares
from lemmaprobe.settings import BUDGETS, Settings

_SAFETY, _MOST_GROWTH = 1.3, 1e3  # on the draws of the last look


class Recipe(NamedTuple):
    """What builds an instance: choices for some parameters, and values for the rest."""

    plan: Plan
    fixed: Mapping[str, Any]

    @classmethod
    def of(cls, claim: Claim, stored: results.Instance) -> Self:
        def argument(name: str, value: Any) -> Any:
            declared = (row[name] for row in claim.fixed_rows if name in row)
            return next((x for x in declared if same_values(value, canonical(x))), value)

        unchosen = {name: x for name, x in stored.values.items() if name not in stored.choices}
        return cls(stored.choices, {name: argument(name, x) for name, x in unchosen.items()})

    def but(self, change: "Recipe") -> "Recipe":
        fixed = {name: x for name, x in self.fixed.items() if name not in change.plan}
        return Recipe({**self.plan, **change.plan}, {**fixed, **change.fixed})


class Bench:
    """`label` tells its streams from the search's. Close it when done."""

    def __init__(self, claim: Claim, settings: Settings, label: str) -> None:
        self.models = Models(claim, (settings.seed, label))
        self.budget = Budget(BUDGETS[settings.budget], claim.cost)
        self._cache = cache = Cache()
        self.shares = shares = Shares(self.budget.preset)
        self.scrutiny = scrutiny = Scrutiny(self.models, shares.rounding)
        self.evaluator = evaluator = Evaluator(self.models, scrutiny, cache, self.budget, 0.0)
        self.confirmation = Confirmation(evaluator, scrutiny, cache, Ledger(settings.alpha), shares)

    def close(self) -> None:
        self.scrutiny.close()

    def trial(self, point: Recipe, afford: float = math.inf) -> Trial | None:
        """After a first look. None outside the hypotheses, and where it is too costly or the claim raises."""
        with suppress(Broken):
            return self.evaluator.trial(point.plan, fixed=point.fixed, afford=afford)
        return None

    def decide(self, point: Recipe) -> Trial | None:
        """After the draws that tell whether it fails, as far as one instance's share goes."""
        known, trial, shares = len(self._cache), self.trial(point, self.shares.report), self.shares
        with suppress(Broken):
            if trial and len(self._cache) > known:
                self.evaluator.resolve(trial, 0.0, shares.race)
                if trial.is_out_of_sight and trial.violation is None and draws_to_decide(trial, 0.0):
                    self.evaluator.deepen(trial, shares.deep_look, shares.deep_look)
                    self.evaluator.resolve(trial, 0.0, trial.work + shares.deep_look)
            return trial if trial and trial in self._cache else None
        return None

    def is_rejected(self, point: Recipe) -> bool:
        with suppress(Rejected):
            with suppress(SetAside, Broken):
                comparisons_at(self.models.claim, *point)
            return False
        return True

    def sharpen(self, trial: Trial, index: int, precision: float, work: float) -> None:
        """Look again until the ratio has this relative error, or a look takes this work."""
        with suppress(Broken):
            while trial.sampled and (error := ratio_error(trial.readings[index])) > precision:
                n = min(
                    trial.draws * min(_SAFETY * (error / precision) ** 2, _MOST_GROWTH), work / trial.cost
                )
                if n < _SAFETY * trial.draws or not self.evaluator.look(trial, n):
                    return


def ratio_error(reading: Reading) -> float:
    """The standard error of its ratio, as a share of it."""
    if not reading.ratio or not 0 < reading.ratio.mid < math.inf:
        return math.inf
    if not reading.sampled:
        return 0.0
    if reading.still:
        return math.inf
    if reading.hides_constant:
        return reading.error / reading.ratio.mid
    return reading.error * reading.scale / max(reading.left, reading.right, key=lambda side: side.radius).mid
