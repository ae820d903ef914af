"""What a run is given: a seed, a budget and an error level."""

from typing import Literal, NamedTuple

import msgspec

from lemmaprobe.errors import UsageError

BudgetName = Literal["quick", "standard", "deep"]


class Preset(NamedTuple):
    """What one shard of one claim may spend. A unit of work is about one normal draw."""

    work: float
    reserve: float  # further work, spent only where the claim would otherwise stay inconclusive
    sampled_instances: int
    computed_instances: int
    resolution: float  # every instance is resolved to this share of its bound
    fine_resolution: float  # and the tightest to this one
    depth: float  # probabilities are followed down to this
    shards: int = 1


BUDGETS: dict[str, Preset] = {
    "quick": Preset(2.5e7, 1.5e8, 60, 240, 0.15, 0.05, 1e-12),
    "standard": Preset(2e8, 3e8, 300, 1500, 0.05, 0.01, 1e-20),
    "deep": Preset(1.6e9, 1.6e9, 900, 6000, 0.025, 0.003, 1e-40, shards=4),
}


class Settings(msgspec.Struct, frozen=True):
    seed: int = 0
    budget: BudgetName = "standard"
    alpha: float = 1e-6  # the chance, per claim, of refuting a true one

    def __post_init__(self) -> None:
        if not 1e-100 <= self.alpha < 1:
            raise UsageError(f"alpha must be at least 1e-100 and below 1, got {self.alpha}")
        if self.budget not in BUDGETS:
            raise UsageError(f"budget must be one of {', '.join(BUDGETS)}, got {self.budget!r}")
