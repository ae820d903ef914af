r"""Equation 4.7: the remainder is at most the isometry defect times a self-normalized term.

$R = \hat Q (\hat\Sigma^{-1} - \Gamma_T^{-1})$, $\varphi_T = \|\Sigma_W\|/\lambda_{\min}(\Gamma_T)$ and
$Z(N) = \|\Sigma_W^{-1/2} \hat Q \hat\Sigma^{-1/2}\|^2 / \lambda_{\min}(N^{-1/2} \hat\Sigma N^{-1/2})$.

Parameters:
    k: the index in $N = \Gamma_k$
"""

from typing import Any

import numpy as np
from hypothesis import strategies as st

from lemmaprobe import Comparison, Quantity, claim, equal, mean, moment
from lemmaprobe.lds import Covariance
from lemmaprobe.linalg import symmetric_norm
from lemmaprobe.noise import Noise
from lemmaprobe.strategies import System

from ._isometry import defect
from ._pathwise import INVERTIBLE, computed, invertible, solved, with_remainder
from ._schatten import ORDERS, squared
from ._setting import BUILD_COST, MANY, STABLE, Experiment, integers, many, stable

# On a path any N ≻ 0 serves. These claims take N = Γ_k, which covers both Γ_T and Γ_κ.
ON_PATHS = INVERTIBLE | {"p": ORDERS, "k": integers(1, 16)}
COMPUTED: dict[str, Any] = {"source": "derived", "cost": BUILD_COST}


def factor(experiment: Experiment, N: Covariance, p: float) -> float:
    """d^{2/p} φ_T ‖N^{-1/2} Γ_T N^{-1/2}‖."""
    lds, T = experiment.lds, experiment.T
    return lds.d ** (2 / p) * lds.phi(T) * float(symmetric_norm(lds.factored_gramian(T).relative_to(N)))


def cauchy_schwarz(experiment: Experiment, p: float) -> Comparison:
    remainder = mean(experiment.runs.map(lambda run: squared(run.remainder, p)), low=0)
    product = defect(experiment, 4) ** 2 * moment(experiment.Z, 2)
    return remainder <= factor(experiment, experiment.N, p) * product


def sides(experiment: Experiment, variant: int, p: float, k: int) -> tuple[Quantity, np.ndarray]:
    """Of the bound on a path."""
    run, N = solved(experiment, variant), experiment.lds.factored_gramian(k)
    bound = factor(experiment, N, p) * run.isometry_defect**2 * run.z_statistic(N)
    paths = with_remainder(run)
    return computed(squared(run.remainder[paths], p)), bound[paths]


@claim(
    "eq-4.7",
    given=MANY | {"p": ORDERS, "d": integers(1, 8), "m_factor": integers(1, 2), "T_factor": integers(1, 8)},
    limits={"d": [16, 32]},
    uses=["fact-d.5", "fact-d.6"],
    source="derived",
    cost=BUILD_COST,
)
def in_expectation(
    system: System, noise: Noise, d: int, m_factor: int, T_factor: int, p: float
) -> Comparison:
    r"""$T_2 = E\|R\|_{S_p}^2 \le d^{2/p} \varphi_T \|N^{-1/2} \Gamma_T N^{-1/2}\|
    (E\|I - \bar\Sigma\|^4)^{1/2} (E Z(N)^2)^{1/2}$, for any $A$, $m \ge 16d$, log-concave noise and
    $N = \Gamma_T$. At $d = 1$ only the Cauchy–Schwarz step loses anything.
    """
    return cauchy_schwarz(many(system, noise, d, m_factor, T_factor), p)


@claim(
    "eq-4.7/stable",
    given=STABLE
    | {"p": ORDERS, "d": integers(1, 4), "m_factor": integers(1, 2), "T_factor": integers(1, 32)},
    limits={"d": [8, 16], "T_factor": [256]},
    source="derived",
    cost=BUILD_COST,
)
def stable_size(system: System, noise: Noise, d: int, m_factor: int, T_factor: int, p: float) -> Comparison:
    r"""$T_2 \le d^{2/p} \varphi_T \|N^{-1/2} \Gamma_T N^{-1/2}\| (E\|I - \bar\Sigma\|^4)^{1/2} (E
    Z(N)^2)^{1/2}$ with $N = \Gamma_\kappa$, for stable $A$, $T \ge \kappa$ and
    $mT \ge 16 d \max(\kappa, J^2)$.
    """
    return cauchy_schwarz(stable(system, noise, d, m_factor, T_factor), p)


@claim("eq-4.7/on-every-path", given=ON_PATHS, **COMPUTED)
def on_every_path(
    system: System, noise: Noise, d: int, oversampling: int, T: int, variant: int, p: float, k: int
) -> Comparison:
    r"""On every path with $\hat\Sigma \succ 0$, for any noise and $N = \Gamma_k$:
    $\|R\|_{S_p}^2 \le d^{2/p} \varphi_T \|N^{-1/2} \Gamma_T N^{-1/2}\| \|I - \bar\Sigma\|^2 Z(N)$.
    """
    remainder, bound = sides(invertible(system, noise, d, oversampling, T), variant, p, k)
    return remainder <= bound


@claim("eq-4.7/scalar-equality", given=ON_PATHS | {"d": st.just(1)}, **COMPUTED)
def scalar_equality(
    system: System, noise: Noise, d: int, oversampling: int, T: int, variant: int, p: float, k: int
) -> Comparison:
    r"""At $d = 1$ the bound on a path is an equality:
    $R^2 = \varphi_T (\Gamma_T/N) (1 - \bar\Sigma)^2 Z(N)$."""
    return equal(*sides(invertible(system, noise, d, oversampling, T), variant, p, k))


@claim("eq-4.7/without-dimension", given=ON_PATHS, expect="refuted", **COMPUTED)
def without_dimension(
    system: System, noise: Noise, d: int, oversampling: int, T: int, variant: int, p: float, k: int
) -> Comparison:
    r"""Wrong: the bound on a path without $d^{2/p}$, as if every Schatten norm were the operator norm."""
    remainder, bound = sides(invertible(system, noise, d, oversampling, T), variant, p, k)
    return remainder <= bound / d ** (2 / p)
