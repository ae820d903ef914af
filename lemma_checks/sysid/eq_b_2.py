r"""Equation B.2: $v^T \bar\Sigma v$ is a quadratic form in the whitened noise, with mean 1."""

from typing import Any

import numpy as np

from lemmaprobe import Comparison, claim, equal, exact
from lemmaprobe.noise import Noise
from lemmaprobe.strategies import System, Vector

from ._pathwise import ACCURACY, INVERTIBLE, PATHS, computed, replay, simulate
from ._response import DIRECTIONS, impulse_response, toeplitz
from ._setting import BUILD_COST, Experiment, build, integers

SETTING: dict[str, Any] = {
    "given": DIRECTIONS
    | {"noise": INVERTIBLE["noise"], "m": integers(1, 8), "variant": INVERTIBLE["variant"]},
    "source": "derived",
    "cost": BUILD_COST,
}


def quadratic_form(experiment: Experiment, v: Vector, variant: int, L: np.ndarray) -> Comparison:
    """vᵀΣ̄v = w̄ᵀ (I_m ⊗ LᵀL) w̄/(mT)."""
    lds, m, T = experiment.lds, experiment.m, experiment.T
    noise = lds.whitened_noise(*replay(experiment, variant))[:, :, :T].reshape(PATHS, m, -1)
    form = ((noise @ L.T) ** 2).sum(axis=(1, 2)) / (m * T)
    left = v.build(lds.d) @ simulate(experiment, variant).whitened_covariance @ v.build(lds.d)
    return equal(exact(left, error=ACCURACY * np.maximum(left, 1)), form)


@claim("eq-b.2", **SETTING)
def identity(
    system: System, v: Vector, d: int, T: int, noise: Noise, m: int, variant: int
) -> list[Comparison]:
    r"""Let $v$ be a unit vector, $h_k = v^T \Gamma_T^{-1/2} A^k \Sigma_W^{1/2}$, and $L_v$ the $T \times Td$
    matrix whose block $(t, s)$ is $h_{t-s}$ for $s \le t$ and else $0$. Let $\bar w$ stack
    $\bar w_0, \dots, \bar w_{T-1}$, trajectory by trajectory, and $B_v = I_m \otimes L_v^T L_v/(mT)$. Then
    $v^T \bar\Sigma v = \bar w^T B_v \bar w$ on every path, and $\mathrm{tr}\,B_v = 1$.
    """
    experiment = Experiment(build(system, d, noise), m, T)
    L = toeplitz(impulse_response(experiment.lds, v, T))
    return [quadratic_form(experiment, v, variant, L), equal(computed(np.sum(L**2) / T), 1)]


@claim("eq-b.2/reversed-response", expect="refuted", **SETTING)
def reversed_response(
    system: System, v: Vector, d: int, T: int, noise: Noise, m: int, variant: int
) -> Comparison:
    r"""Wrong: $v^T \bar\Sigma v = \bar w^T B_v \bar w$ with $h_{T-1-(t-s)}$ in place of $h_{t-s}$
    in the blocks of $L_v$."""
    experiment = Experiment(build(system, d, noise), m, T)
    return quadratic_form(experiment, v, variant, toeplitz(impulse_response(experiment.lds, v, T)[::-1]))
