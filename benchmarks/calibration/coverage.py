"""How often an interval misses the truth at any of its looks: the worst that a stopping rule can do."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import stats

from lemmaprobe import claim, mean, probability, sample
from lemmaprobe.engine.estimators.model import Models
from lemmaprobe.engine.estimators.trial import Trial
from lemmaprobe.engine.instances.instance import Instance
from lemmaprobe.engine.language.quantities import Draw
from lemmaprobe.engine.statistics.ledger import Purpose

LOOKS = (64, 256, 1024, 4096, 16384)


class Law(NamedTuple):
    name: str
    draw: Draw
    truth: float
    quantity: Callable = mean
    method: str = "skew-aware, both ends"


def _rare(chance: float) -> Draw:
    return lambda rng, n: rng.random(n) < chance


def _nonnegative(draw):
    return mean(draw, low=0)


def _variance(draw):
    shared = sample(draw)
    return mean(shared.map(np.square)) - mean(shared) ** 2


_BETTING = "betting below, skew-aware above"
LAWS = [
    Law("Bernoulli 0.3", _rare(0.3), 0.3, probability, "Clopper–Pearson"),
    Law("Bernoulli 0.001", _rare(0.001), 0.001, probability, "Clopper–Pearson"),
    Law("uniform", lambda rng, n: rng.random(n), 0.5, lambda draw: mean(draw, 0, 1), "betting"),
    Law(
        "Beta(0.02, 2)",
        lambda rng, n: rng.beta(0.02, 2, n),
        1 / 101,
        lambda draw: mean(draw, 0, 1),
        "betting",
    ),
    Law("Gaussian", lambda rng, n: rng.standard_normal(n), 0.0),
    Law("exponential", lambda rng, n: rng.exponential(1, n), 1.0),
    Law("Student t, 3 d.f.", lambda rng, n: rng.standard_t(3, n), 0.0),
    Law("rare jump, 0.001", lambda rng, n: 1000.0 * (rng.random(n) < 0.001), 1.0),
    Law(
        "Gaussian + jump, 0.001", lambda rng, n: rng.standard_normal(n) + 1000 * (rng.random(n) < 0.001), 1.0
    ),
    Law("g⁸", lambda rng, n: rng.standard_normal(n) ** 8, 105.0, _nonnegative, _BETTING),
    Law("lognormal, σ = 2", lambda rng, n: rng.lognormal(0, 2, n), math.exp(2), _nonnegative, _BETTING),
    Law("Pareto 2.5", lambda rng, n: 1 + rng.pareto(2.5, n), 2.5 / 1.5, _nonnegative, _BETTING),
    Law("Pareto 1.5", lambda rng, n: 1 + rng.pareto(1.5, n), 3.0, _nonnegative, _BETTING),
    Law("Pareto 1.1", lambda rng, n: 1 + rng.pareto(1.1, n), 11.0, _nonnegative, _BETTING),
    Law("variance of 3 + exponential", lambda rng, n: 3 + rng.exponential(1, n), 1.0, _variance, "paired"),
]


class Misses(NamedTuple):
    too_high: float  # the lower end lay above the truth
    too_low: float
    finite: float  # both ends were finite at the last look


def engine_misses(law: Law, alpha: float, runs: int) -> Misses:
    bound = claim(law.name)(lambda: [law.quantity(law.draw) <= law.truth])
    instance, flags = Instance.of(bound, {}), []
    for run in range(runs):
        trial, readings = Trial(Models(bound, (run,)), instance, Purpose("coverage", alpha)), []
        for n in LOOKS:
            trial.look(n)
            readings += trial.readings
        highs = [reading.upper_end for reading in readings]
        flags.append(
            (any(r.violated for r in readings), min(highs) < 0, math.isfinite(highs[-1] - readings[-1].low))
        )
    return Misses(*np.mean(flags, axis=0))


def t_interval_misses(law: Law, alpha: float, runs: int) -> float:
    """A plain t-interval at the same looks and the same level."""
    rng, quantiles = np.random.default_rng(0), {n: stats.t.isf(alpha / 2, n - 1) for n in LOOKS}

    def misses(n: int) -> bool:
        values = np.asarray(law.draw(rng, n), float)
        values = (values - values.mean()) ** 2 if law.quantity is _variance else values
        return abs(values.mean() - law.truth) > quantiles[n] * values.std(ddof=1) / math.sqrt(n)

    return sum(any(map(misses, LOOKS)) for _ in range(runs)) / runs
