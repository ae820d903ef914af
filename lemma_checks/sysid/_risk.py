"""The risks of least squares, and the terms and limits that their bounds share."""

import math
from typing import Any

import numpy as np
from hypothesis import strategies as st

from lemmaprobe import Quantity, mean
from lemmaprobe.lds import Covariance, Simulation
from lemmaprobe.linalg import frobenius_norm, operator_norm
from lemmaprobe.noise import Gaussian

from ._setting import MANY, STABLE, Experiment, integers
from ._wishart import runs


def operator_risk(e: Experiment) -> Quantity:
    """E‖Δ̂‖²."""
    return mean(runs(e).map(lambda run: operator_norm(run.error) ** 2), low=0)


def excess(run: Simulation) -> np.ndarray:
    """‖Δ̂‖_F² − ‖Q̂Γ_T⁻¹‖_F². By eq. 4.5 its mean is E‖Δ̂‖_F² − γ_F, and it varies far less than ‖Δ̂‖_F²."""
    return frobenius_norm(run.error) ** 2 - frobenius_norm(run.leading_term) ** 2


def frobenius_risk(e: Experiment) -> Quantity:
    """E‖Δ̂‖_F²."""
    rate = e.lds.frobenius_rate(e.m, e.T)
    return mean(runs(e).map(lambda run: rate + excess(run)))


def wishart_inflation(d: int, m: Any) -> Any:
    """E‖Δ̂‖_F²/γ_F for Gaussian noise and T = 1, from the mean of an inverse Wishart matrix."""
    return m / (m - d - 1)


def earlier_bound(noise: Covariance, gramian: Covariance, samples: int) -> float:
    """‖Σ_W‖d/(mT λ_min(Γ)): eq. 2.9 at ν = 1."""
    return noise.norm * len(noise.matrix) / (samples * gramian.min_eigenvalue)


def higher_order(e: Experiment) -> float:
    """H = ν⁶d²φ_T β/(mT)."""
    return e.lds.noise.nu2_concentration**3 * e.lds.d**2 * e.lds.phi(e.T) * e.beta / (e.m * e.T)


def jump_term(e: Experiment) -> float:
    """ν⁴ tr̄ Σ_W · tr̄ Γ_T⁻¹ · s/(mT)^{2 − 2/log d}, where tr̄ S = max(tr S, log d · ‖S‖)."""
    log_d, noise, gramian = math.log(e.lds.d), e.lds.factored_noise_cov(), e.lds.factored_gramian(e.T)
    traces = max(noise.trace, log_d * noise.norm) * max(gramian.inverse_trace, log_d / gramian.min_eigenvalue)
    s = e.T if e.size == "many" else 1
    return e.lds.noise.nu2_concentration**2 * traces * s / (e.m * e.T) ** (2 - 2 / log_d)


def leading_bound(e: Experiment, rate: float | None = None) -> float:
    """The right side of Lemma 4.2, with `rate` for γ_op if it is given."""
    return math.log(e.lds.d) ** 2 * ((rate or e.lds.operator_rate(e.m, e.T)) + jump_term(e))


def along_d(*dimensions: int) -> dict[Any, Any]:
    """The limit in d, at the least m and T."""
    return {("d", "m_factor", "T_factor"): [(d, 1, 1) for d in dimensions]}


LONGER = {"m_factor": [1, 3, 9, 27], "T_factor": [1, 4, 16, 64]}
MANY_LIMITS = along_d(2, 8, 32, 128) | LONGER
STABLE_LIMITS = along_d(1, 4, 16, 64) | LONGER | {"T_factor": [4, 32, 256, 2048]}

# Bounds on the operator norm need d ≥ 8.
MANY_FROM_8 = MANY | {"d": integers(8, 32)}
STABLE_FROM_8 = STABLE | {"d": integers(8, 16)}

# Gaussian noise and T = 1, where a draw is cheapest: enough to catch most wrong edits.
ONE_STEP = {"noise": st.just(Gaussian()), "T_factor": st.just(1)}
