r"""Equation B.7: the self-normalized martingale bound.

The fixed matrix is $V = c \cdot mT \cdot \Gamma_T^{1/2} P \Gamma_T^{1/2}$, with $\|P\| = 1$ and $c \le 1$, so
that $\hat V \succeq V$ is likely and the bound has something to say.
"""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from lemmaprobe import Comparison, claim, probability
from lemmaprobe.lds import Simulation
from lemmaprobe.linalg import operator_norm
from lemmaprobe.noise import Noise
from lemmaprobe.strategies import Matrix, System, log_uniform, noises, psd_matrices, systems

from ._pathwise import invertible
from ._setting import BUILD_COST, Experiment, integers

GIVEN: dict[str, Any] = {
    "system": systems(),
    "noise": noises(),
    "d": integers(1, 8),
    "oversampling": integers(1, 32),
    "T": integers(1, 16),
    "P": psd_matrices(definite=True).map(lambda P: replace(P, scale=1.0)),
    "c": log_uniform(0.001, 1),
    "delta": log_uniform(0.02, 0.9),
}


def tail(experiment: Experiment, V: np.ndarray, delta: float, dimension_terms: bool = True) -> Comparison:
    """V is given in the coordinates where mT Γ_T = I, and the work is done in those where V = I."""
    lds, samples = experiment.lds, experiment.m * experiment.T
    whiten = np.linalg.inv(np.linalg.cholesky(V))

    def fails(run: Simulation) -> np.ndarray:
        spectrum, basis = np.linalg.eigh(whiten @ run.whitened_covariance @ whiten.T)  # of V⁻¹V̂
        dominates, spectrum = spectrum[:, 0] >= 1, np.maximum(spectrum, 1)
        S = math.sqrt(samples) * lds.factored_noise_cov().inverse_root @ run.whitened_cross @ whiten.T
        size = operator_norm(S @ basis / np.sqrt(spectrum)[:, None]) ** 2
        entropy = lds.d * math.log(5) + np.log1p(spectrum).sum(axis=1) / 2 if dimension_terms else 0
        return dominates & (size > 16 * lds.noise.nu2 * (entropy + math.log(1 / delta)))

    return probability(experiment.runs.map(fails)) <= delta


@claim("eq-b.7", given=GIVEN, limits={"d": [16, 32], "T": [256]}, source="derived", cost=BUILD_COST)
def self_normalized(
    system: System, noise: Noise, d: int, oversampling: int, T: int, P: Matrix, c: float, delta: float
) -> Comparison:
    r"""Under Assumption 2.2, fix $V \succ 0$, and let $\hat V = mT \hat\Sigma$ and
    $S = mT \Sigma_W^{-1/2} \hat Q$. With probability $1 - \delta$, $\hat V \succeq V$ implies $\|S \hat
    V^{-1/2}\|^2 \le 16 \nu^2 (d \log 5 + \frac12 \log\det(I + V^{-1} \hat V) + \log(1/\delta))$. The constant
    is far from tight.
    """
    return tail(invertible(system, noise, d, oversampling, T), c * P.build(d), delta)


@claim("eq-b.7/dimension-free", given=GIVEN, expect="refuted", source="derived")
def dimension_free(
    system: System, noise: Noise, d: int, oversampling: int, T: int, P: Matrix, c: float, delta: float
) -> Comparison:
    r"""Wrong: with probability $1 - \delta$, $\hat V \succeq V$ implies
    $\|S \hat V^{-1/2}\|^2 \le 16 \nu^2 \log(1/\delta)$, without $d \log 5$ and the determinant.
    """
    return tail(invertible(system, noise, d, oversampling, T), c * P.build(d), delta, dimension_terms=False)
