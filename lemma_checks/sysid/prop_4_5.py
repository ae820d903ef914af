r"""Proposition 4.5: after the burn-in $\kappa$, the Gramian is within a factor 4 of $\Sigma_\infty$.

$A$ is $(M, \rho)$-stable, $\kappa = 2 \max(1, \lceil \log(2B_0) / (2 \log(1/\rho)) \rceil)$ and
$B_0 = M^2 \|\Sigma_W\| / ((1 - \rho^2) \lambda_{\min}(\Sigma_\infty))$. Nothing here is random.

Parameters:
    delay: $T - \kappa$, or $t - \kappa/2$
"""

from typing import Any

import numpy as np
from hypothesis import assume

from lemmaprobe import Comparison, Quantity, claim, exact, psd_leq
from lemmaprobe.lds import Covariance, LinearSystem
from lemmaprobe.linalg import operator_norm
from lemmaprobe.strategies import System, stable_systems

from ._pathwise import ACCURACY, computed
from ._setting import assume_computable, build, certified, integers

SYSTEMS: dict[str, Any] = {"system": stable_systems(examples=True), "d": integers(1, 32)}
SMALL = SYSTEMS | {"d": integers(1, 8)}
STEPS = integers(1, 10_000).map(lambda n: n - 1)
AFTER_BURN_IN: dict[str, Any] = {"given": SYSTEMS | {"delay": STEPS}, "source": "derived", "cost": 7e5}


def stationary(system: System, d: int) -> LinearSystem:
    lds = certified(build(system, d))
    assume_computable(lds.factored_stationary_cov)
    return lds


def whitened(lds: LinearSystem, covariance: Covariance) -> Quantity:
    """In the coordinates where Σ_∞ = I, which keep the small directions."""
    return exact(
        assume_computable(lambda: covariance.relative_to(lds.factored_stationary_cov())), error=ACCURACY
    )


def gramian(lds: LinearSystem, T: int) -> Quantity:
    return whitened(lds, assume_computable(lambda: lds.factored_gramian(T)))


@claim("prop-4.5", **AFTER_BURN_IN)
def isometry(system: System, d: int, delay: int) -> list[Comparison]:
    r"""For $(M, \rho)$-stable $A$ and $T \ge \kappa$:
    $\Sigma_\infty/4 \preceq \Gamma_\kappa \preceq \Gamma_T \preceq \Sigma_\infty$, and so
    $\Gamma_T \preceq 4\Gamma_\kappa$. The two inner bounds are attained, at $T = \kappa$ and at $A = 0$.
    """
    lds = stationary(system, d)
    kappa, limit = lds.burn_in(), np.eye(d)
    early, late = gramian(lds, kappa), gramian(lds, kappa + delay)
    return [
        psd_leq(limit / 4, early),
        psd_leq(early, late),
        psd_leq(late, limit),
        psd_leq(late, 4 * early),
    ]


@claim("prop-4.5/geometric-decay", given=SYSTEMS | {"t": STEPS}, source="derived", cost=7e5)
def geometric_decay(system: System, d: int, t: int) -> Comparison:
    r"""For $(M, \rho)$-stable $A$: $\|\Sigma_\infty - \Sigma_t\| \le M^2 \rho^{2t} \|\Sigma_W\|/(1 -
    \rho^2)$, with equality for scalars. The left side is computed as $\|A^t \Sigma_\infty (A^t)^T\|$, and
    both sides are divided by $\rho^{2t}$.
    """
    lds = stationary(system, d)
    M, rho = lds.stability()
    tail = np.linalg.matrix_power(lds.A / rho, t) @ lds.factored_stationary_cov().factor
    return computed(operator_norm(tail) ** 2) <= M**2 * lds.factored_noise_cov().norm / (1 - rho**2)


@claim("prop-4.5/half-way", **AFTER_BURN_IN)
def half_way(system: System, d: int, delay: int) -> Comparison:
    r"""For $(M, \rho)$-stable $A$ and $t \ge \kappa/2$: $\Sigma_\infty/2 \preceq \Sigma_t$.
    It is tight for scalars as $\rho \to 1$.
    """
    lds = stationary(system, d)
    return psd_leq(
        np.eye(d) / 2,
        whitened(lds, assume_computable(lambda: lds.factored_state_cov(lds.burn_in() // 2 + delay))),
    )


@claim(
    "prop-4.5/without-burn-in", given=SMALL | {"T": integers(1, 10_000)}, expect="refuted", source="derived"
)
def without_burn_in(system: System, d: int, T: int) -> Comparison:
    r"""Wrong: $\Sigma_\infty/4 \preceq \Gamma_T$ for every $T$, and not only for $T \ge \kappa$."""
    return psd_leq(np.eye(d) / 4, gramian(build(system, d), T))


@claim("prop-4.5/spectral-radius", given=SMALL, expect="refuted", source="derived")
def spectral_radius(system: System, d: int) -> Comparison:
    r"""Wrong: $\Sigma_\infty/4 \preceq \Gamma_\kappa$ with $\kappa$ computed from $M = 1$ and the spectral
    radius for $\rho$. That pair ignores the transient of a non-normal $A$.
    """
    lds = stationary(system, d)
    assume(lds.spectral_radius > 0)
    return psd_leq(np.eye(d) / 4, gramian(lds, lds.burn_in((1, lds.spectral_radius))))


@claim("prop-4.5/reversed", expect="refuted", **AFTER_BURN_IN)
def reversed_order(system: System, d: int, delay: int) -> Comparison:
    r"""Wrong: $\Gamma_T \preceq \Gamma_\kappa$ for $T \ge \kappa$, without the factor $4$."""
    lds = stationary(system, d)
    return psd_leq(gramian(lds, lds.burn_in() + delay), gramian(lds, lds.burn_in()))
