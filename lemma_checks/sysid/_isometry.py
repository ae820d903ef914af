r"""What Lemmas 4.3 and B.2 share: their instances, and the moments of $\|I - \bar\Sigma\|$."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from lemmaprobe import Quantity, moment
from lemmaprobe.strategies import System, log_uniform, stable_systems, systems

from ._setting import Experiment, integers

ANY_A: dict[str, Any] = {
    "system": systems(),
    "d": integers(1, 16),
    "m": integers(1, 16),
    "T": integers(1, 16),
    "r": log_uniform(1, 3),
}
STABLE_A = ANY_A | {"system": stable_systems(), "m": integers(1, 4), "T": integers(1, 32)}


def nonzero(system: System) -> System:
    """A tiny A in place of 0. Zero is certified at ρ = 1/2, which doubles J and hides the tightest case."""
    kind = "scalar" if system.kind == "zero" else system.kind
    return replace(system, kind=kind, radius=max(system.radius, 0.001))


def defect(experiment: Experiment, r: float) -> Quantity:
    """‖ ‖I − Σ̄‖ ‖_r."""
    return moment(experiment.runs.map(lambda run: run.isometry_defect), r)


def deviation(beta: float, x: float) -> float:
    """g⁻¹(x) for Gaussian noise: |vᵀΣ̄v − 1| passes it with probability at most 2e^{−x}."""
    return 2 * math.sqrt(beta * x) + 2 * beta * x


def net_level(d: int, r: float) -> float:
    """u = d log 9 + log 2 + r."""
    return d * math.log(9) + math.log(2) + r


def scalar_variance(a: float, T: int) -> float:
    """E(1 − Σ̄)² = 2 Σ_{s,t} Cov(x_s, x_t)² / (Σ_t Var x_t)² for one Gaussian path of x' = ax + w."""
    variances = np.cumsum((a * a) ** np.arange(T))  # and Σ_{k ≤ T−s} a^{2k} is this, reversed
    return float(2 * variances**2 @ (2 * variances[::-1] - 1) / variances.sum() ** 2)


def even_moment(weights: np.ndarray, m: int, r: int) -> float:
    """‖Σ weights_j (χ²_m − m)‖_r for even r, from the cumulants. No term is negative, so nothing cancels."""
    scale = math.sqrt(m * weights @ weights / r) + weights.max()
    cumulants = m / 2 * np.power.outer(2 * weights / scale, np.arange(r + 1)).sum(axis=0)  # over (n − 1)!
    moments = np.eye(1, r + 1)[0]  # over n!
    for n in range(2, r + 1):
        moments[n] = cumulants[2 : n + 1] @ moments[n - 2 :: -1] / n
    return scale * math.exp((math.log(moments[r]) + math.lgamma(r + 1)) / r)
