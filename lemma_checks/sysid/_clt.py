"""What eqs. 2.4 to 2.6 share: when a standardized error counts as a matrix of independent N(0, 1)."""

import math

import numpy as np
from hypothesis import strategies as st
from scipy.special import ndtri

from lemmaprobe import Comparison, mean, probability, regime
from lemmaprobe.lds import Covariance, LinearSystem, Simulation
from lemmaprobe.linalg import frobenius_norm
from lemmaprobe.strategies import noises

from ._setting import Experiment, integers
from ._wishart import cost, runs

GIVEN = {"noise": noises(log_concave=True), "d": integers(1, 4), "direction": st.integers(0, 3)}

_LEVELS = np.arange(1, 20) / 20
_QUANTILES = ndtri(_LEVELS)
_CHEAP = 3000  # a law takes a thousand draws to resolve, and the distance from Y only 64


def stable_samples(lds: LinearSystem, T: int) -> int:
    """The least mT with mT ≥ 400d² max(κ, J²)."""
    return math.ceil(400 * lds.d**2 * max(lds.burn_in(), lds.mixing(T) ** 2))


def unit_matrix(d: int, direction: int) -> np.ndarray:
    """I/√d, where the bias of least squares gathers, or a pseudo-random matrix of Frobenius norm 1."""
    matrix = np.random.default_rng([d, direction]).standard_normal((d, d)) if direction else np.eye(d)
    return matrix / np.linalg.norm(matrix)


def nearly_normal(e: Experiment, reference: Covariance, direction: int) -> list[Comparison]:
    """For X = √(mT) Σ_W^{-1/2} Δ̂ Γ^{1/2} with Γ = `reference`, and Y = √(mT) Σ_W^{-1/2} Q̂ Γ_T^{-1/2}.

    Y is a martingale with covariance I (eq. 4.4), so it is what a central limit theorem acts on.
    """
    whitener = math.sqrt(e.m * e.T) * e.lds.factored_noise_cov().inverse_root

    def both(run: Simulation) -> np.ndarray:
        return np.stack([run.standardized_error(reference), whitener @ run.whitened_cross])

    matrices, cheap = runs(e).map(both), cost(e) <= _CHEAP
    near = probability(matrices.map(lambda xy: frobenius_norm(xy[0] - xy[1]) > 0.4)) <= 0.2
    regime("law of a projection", f"checked at d = {e.lds.d}" if cheap else "too dear")
    if not cheap:
        return [near]
    unit = unit_matrix(e.lds.d, direction)
    pairs = matrices.map(lambda xy: np.tensordot(xy, unit))
    average = mean(pairs.map(lambda xy: xy[0] - xy[1]))  # subtracting Y takes away most of the spread
    variance = 1 + mean(pairs.map(lambda xy: xy[0] ** 2 - xy[1] ** 2)) - average**2
    below = probability(pairs.map(lambda xy: xy[0][:, None] <= _QUANTILES))
    return [
        near,
        abs(average) <= 0.1,
        abs(variance - 1) <= 0.1,
        below <= _LEVELS + 0.05,
        1 - below <= 1 - _LEVELS + 0.05,
    ]
