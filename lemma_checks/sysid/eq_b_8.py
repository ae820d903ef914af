r"""Equation B.8: $\hat\Sigma$ is neither much smaller nor much larger than its mean."""

from typing import Any

from hypothesis import strategies as st

from lemmaprobe import Comparison, Quantity, claim, lesssim, moment, probability
from lemmaprobe.lds import Covariance
from lemmaprobe.linalg import symmetric_norm
from lemmaprobe.noise import Noise
from lemmaprobe.strategies import System, affordable_systems, log_uniform, noises, systems

from ._isometry import nonzero
from ._setting import BUILD_COST, MANY, STABLE, Experiment, build, integers, many, stable

ORDER = {"r": log_uniform(1, 4), "m_factor": integers(1, 2)}
AT_MANY = MANY | ORDER | {"d": integers(1, 4), "T_factor": integers(1, 8)}
LIMITS = {"d": [16, 32, 64, 128], "m_factor": [1, 2, 4, 8], "T_factor": [2, 8, 32, 128], "r": [1, 2, 4, 8]}
ANY_SIZE: dict[str, Any] = {
    "system": systems(),
    "noise": noises(),
    "d": integers(1, 16),
    "m": integers(1, 8),
    "T": integers(1, 8),
    "delta": log_uniform(0.02, 0.9),
}


def inverse_moment(experiment: Experiment, N: Covariance, r: float) -> Quantity:
    """‖1/λ_min(N^{-1/2} Σ̂ N^{-1/2})‖_r."""
    return moment(experiment.runs.map(lambda run: 1 / run.min_eigenvalue(N)), r)


def exceeds(experiment: Experiment, level: float) -> Quantity:
    """P(‖Σ̄‖ > level)."""
    return probability(experiment.runs.map(lambda run: symmetric_norm(run.whitened_covariance) > level))


@claim("eq-b.8", given=AT_MANY, limits=LIMITS, source="derived", cost=BUILD_COST)
def many_size(system: System, noise: Noise, d: int, m_factor: int, T_factor: int, r: float) -> Comparison:
    r"""Under Assumptions 2.2 to 2.4, for any $A$, $r \ge 1$ and $m \ge 8rd$:
    $(E \lambda_{\min}(\bar\Sigma)^{-r})^{1/r} \lesssim 1$. At $r = T = 1$ and $m = 8d$ the left side tends to
    $(1 - 8^{-1/2})^{-2} \approx 2.39$ as $d$ grows.
    """
    experiment = many(system, noise, d, m_factor, T_factor, r)
    return lesssim(inverse_moment(experiment, experiment.N, r), 1)


@claim(
    "eq-b.8/stable",
    given=STABLE | ORDER | {"system": affordable_systems().map(nonzero), "d": integers(1, 4)},
    limits=LIMITS | {"d": [8, 16, 32, 64], "T_factor": [16, 64, 256, 1024]},
    source="derived",
    cost=BUILD_COST,
)
def stable_size(system: System, noise: Noise, d: int, m_factor: int, T_factor: int, r: float) -> Comparison:
    r"""Under Assumptions 2.2 to 2.4, for stable $A$, $r \ge 1$, $T \ge \kappa$ and
    $mT \ge 8rd \max(\kappa, J^2)$: $(E \lambda_{\min}(\Gamma_\kappa^{-1/2} \hat\Sigma
    \Gamma_\kappa^{-1/2})^{-r})^{1/r} \lesssim 1$.
    """
    experiment = stable(system, noise, d, m_factor, T_factor, r)
    return lesssim(inverse_moment(experiment, experiment.N, r), 1)


@claim("eq-b.8/markov", given=ANY_SIZE, limits={"d": [32]}, source="derived", cost=BUILD_COST)
def markov(system: System, noise: Noise, d: int, m: int, T: int, delta: float) -> Comparison:
    r"""$P(\|\bar\Sigma\| > d/\delta) \le \delta$ for any $A$ and $m, T \ge 1$, since
    $E\,\mathrm{tr}\,\bar\Sigma = d$. Three-point noise makes it tight at $d = m = T = 1$.
    """
    return exceeds(Experiment(build(system, d, noise), m, T), d / delta) <= delta


@claim("eq-b.8/markov-without-dimension", given=ANY_SIZE, expect="refuted", source="derived")
def without_dimension(system: System, noise: Noise, d: int, m: int, T: int, delta: float) -> Comparison:
    r"""Wrong: $P(\|\bar\Sigma\| > 1/\delta) \le \delta$, without $d$."""
    return exceeds(Experiment(build(system, d, noise), m, T), 1 / delta) <= delta


@claim(
    "eq-b.8/last-state",
    given=AT_MANY
    | {"system": st.builds(System, st.sampled_from(["scalar", "rotation"]), log_uniform(1.2, 1.5))},
    limits={"T_factor": [8, 16, 32, 64]},
    expect="unbounded",
    source="derived",
    cost=BUILD_COST,
)
def last_state(system: System, noise: Noise, d: int, m_factor: int, T_factor: int, r: float) -> Comparison:
    r"""Wrong: $(E \lambda_{\min}(N^{-1/2} \hat\Sigma N^{-1/2})^{-r})^{1/r} \lesssim 1$ for explosive $A$,
    with the last state's covariance $N = \Sigma_T$ in place of $\Gamma_T$. It grows like $T$.
    """
    experiment = many(system, noise, d, m_factor, T_factor, r)
    return lesssim(inverse_moment(experiment, experiment.lds.factored_state_cov(experiment.T), r), 1)
