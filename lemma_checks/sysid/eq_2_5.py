"""Equation 2.5: the central limit theorem for long trajectories of a stable system."""

import math

from lemmaprobe import Comparison, claim
from lemmaprobe.noise import Noise
from lemmaprobe.strategies import System, affordable_systems

from ._clt import GIVEN, nearly_normal, stable_samples
from ._setting import Experiment, build, integers


@claim("eq-2.5", given={"system": affordable_systems(), **GIVEN, "m": integers(1, 4)}, source="derived")
def long_trajectories(system: System, noise: Noise, d: int, direction: int, m: int) -> list[Comparison]:
    r"""For stable $A$ and fixed $m$, $\sqrt{mT}\, \Sigma_W^{-1/2} \hat\Delta \Sigma_\infty^{1/2}$ tends to a
    matrix of independent $N(0, 1)$ as $T \to \infty$. Checked at $T \ge 50\kappa$,
    $mT \ge 400 d^2 \max(\kappa, J^2)$, $d \le 4$, with the tolerances of eq. 2.4. These sizes and tolerances
    are ours.
    """
    lds = build(system, d, noise)
    T = math.ceil(stable_samples(lds, 50 * lds.burn_in()) / m)  # at least 100κ, and J falls as T grows
    return nearly_normal(Experiment(lds, m, T), lds.factored_stationary_cov(), direction)


@claim("eq-2.5/random-walk", given={**GIVEN, "T": integers(800, 12800)}, expect="refuted", source="derived")
def random_walk(noise: Noise, d: int, direction: int, T: int) -> list[Comparison]:
    r"""Wrong: the same limit without stability, for $A = I$ and $m = 1$, with $\Gamma_T$ for $\Sigma_\infty$.
    At $d = 1$ the limit is a multiple of the Dickey–Fuller law, which is skewed and has a negative mean.
    """
    lds = build(System("random-walk"), d, noise)
    return nearly_normal(Experiment(lds, 1, T), lds.factored_gramian(T), direction)
