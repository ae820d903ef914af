r"""Equation 2.6: the central limit theorem for a stable system, as $m$ and $T$ grow together.

Parameters:
    T_factor: $T/(50\kappa)$
"""

import math

from lemmaprobe import Comparison, claim
from lemmaprobe.noise import Noise
from lemmaprobe.strategies import System, affordable_systems

from ._clt import GIVEN, nearly_normal, stable_samples
from ._setting import Experiment, build, integers

STABLE_SYSTEM = {"system": affordable_systems(), **GIVEN, "T_factor": integers(1, 4)}


def both_large(system: System, noise: Noise, d: int, T_factor: int) -> Experiment:
    lds = build(system, d, noise)
    T = T_factor * 50 * lds.burn_in()
    return Experiment(lds, math.ceil(stable_samples(lds, T) / T), T)


@claim("eq-2.6", given=STABLE_SYSTEM, source="derived")
def joint_limit(system: System, noise: Noise, d: int, direction: int, T_factor: int) -> list[Comparison]:
    r"""For stable $A$, $\sqrt{mT}\, \Sigma_W^{-1/2} \hat\Delta \Sigma_\infty^{1/2}$ tends to a matrix of
    independent $N(0, 1)$ as $m, T \to \infty$. Checked at $T$ from $50\kappa$ to $200\kappa$, the least $m$
    with $mT \ge 400 d^2 \max(\kappa, J^2)$ and $d \le 4$, with the tolerances of eq. 2.4. These are our
    choices.
    """
    e = both_large(system, noise, d, T_factor)
    return nearly_normal(e, e.lds.factored_stationary_cov(), direction)


@claim("eq-2.6/noise-covariance", given=STABLE_SYSTEM, expect="refuted", source="derived")
def noise_covariance(system: System, noise: Noise, d: int, direction: int, T_factor: int) -> list[Comparison]:
    r"""Wrong: $\Sigma_W^{1/2}$ in place of $\Sigma_\infty^{1/2}$, as if the states were the noise."""
    e = both_large(system, noise, d, T_factor)
    return nearly_normal(e, e.lds.factored_noise_cov(), direction)
