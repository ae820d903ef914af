"""Equation 2.4: the central limit theorem for many trajectories.

Parameters:
    m_factor: $m/(400 d^2)$
"""

from lemmaprobe import Comparison, claim
from lemmaprobe.noise import Noise
from lemmaprobe.strategies import System, systems

from ._clt import GIVEN, nearly_normal
from ._setting import Experiment, build, integers

ANY_SYSTEM = {"system": systems(), **GIVEN, "m_factor": integers(1, 2), "T": integers(1, 16)}


@claim("eq-2.4", given=ANY_SYSTEM, source="derived")
def many_trajectories(
    system: System, noise: Noise, d: int, direction: int, m_factor: int, T: int
) -> list[Comparison]:
    r"""For any $A$, $X = \sqrt{mT}\, \Sigma_W^{-1/2} \hat\Delta \Gamma_T^{1/2}$ tends to a matrix of
    independent $N(0, 1)$ as $m \to \infty$. Checked at $m \ge 400 d^2$ and $d \le 4$: with probability $0.8$,
    $X$ is within $0.4$ in Frobenius norm of the martingale
    $\sqrt{mT}\, \Sigma_W^{-1/2} \hat Q \Gamma_T^{-1/2}$. Where draws are cheap enough, a unit projection of
    $X$ also has mean within $0.1$ of $0$, variance within $0.1$ of $1$, and a distribution function within
    $0.05$ of the normal one at 19 quantiles. These sizes and tolerances are ours.
    """
    lds = build(system, d, noise)
    return nearly_normal(Experiment(lds, m_factor * 400 * d**2, T), lds.factored_gramian(T), direction)


@claim("eq-2.4/last-state", given=ANY_SYSTEM, expect="refuted", source="derived")
def last_state(
    system: System, noise: Noise, d: int, direction: int, m_factor: int, T: int
) -> list[Comparison]:
    r"""Wrong: $\Sigma_T$, the covariance of the last state, in place of the average $\Gamma_T$."""
    lds = build(system, d, noise)
    return nearly_normal(Experiment(lds, m_factor * 400 * d**2, T), lds.factored_state_cov(T), direction)
