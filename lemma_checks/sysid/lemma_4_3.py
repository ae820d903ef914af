r"""Lemma 4.3: the moments of $\|I - \bar\Sigma\|$, with eqs. 4.8 and 4.9.

$\bar\Sigma = \Gamma_T^{-1/2} \hat\Sigma \Gamma_T^{-1/2}$. For any $A$, $\beta = 1/m$; for stable $A$,
$\beta = J^2/(mT)$ with $J = M \sqrt{\varphi_T}/(1 - \rho)$. The bounds are for all $m, T \ge 1$ and $r \ge
1$.

Parameters:
    surplus: $1/(\beta(d + r))$, before $m$ is rounded up
    horizon: $1/(1 - \rho)$
    length: $T$ over the horizon
    a: the scalar $A$
"""

import math
from dataclasses import replace
from typing import Any

from hypothesis import strategies as st

from lemmaprobe import Comparison, claim, exact, lesssim
from lemmaprobe.noise import Noise
from lemmaprobe.strategies import System, Vector, affordable_systems, log_uniform, noises, stable_systems

from ._isometry import ANY_A, STABLE_A, defect, deviation, even_moment, net_level, nonzero, scalar_variance
from ._response import impulse_response, squared_singular_values
from ._setting import BUILD_COST, Experiment, build, integers

# `surplus` is 1/(β(d + r)), before m is rounded up: at 1 the two branches of φ meet.
SURPLUS: dict[str, Any] = {
    "system": ANY_A["system"],
    "noise": noises(),
    "d": integers(1, 16),
    "surplus": st.integers(-8, 1).map(lambda power: 2.0**power),
    "T": integers(1, 16),
    "r": log_uniform(1, 4),
}
LIMITS = {"d": [16, 32, 64, 128], "r": [1, 2, 4, 8], "surplus": [1, 4, 16, 64], "T": [16, 64, 256, 1024]}

# `horizon` is 1/(1 − ρ).
SCALAR: dict[str, Any] = {
    "given": {"horizon": integers(2, 256), "T": integers(1, 4096)},
    "limits": {("horizon", "T"): [(4**k, 50 * 4**k) for k in range(1, 8)]},
    "source": "derived",
}


def gaussian_bound(beta: float, d: int, r: float) -> float:
    """4√(βu) + 4βu."""
    return 2 * deviation(beta, net_level(d, r))


def rate(beta: float, d: int, r: float) -> float:
    """φ(√(β(d + r))), where φ(τ) = max(τ, τ²)."""
    tau = math.sqrt(beta * (d + r))
    return max(tau, tau**2)


def with_surplus(one_trajectory: Experiment, surplus: float, r: float) -> Experiment:
    """The same experiment with the least m at which β(d + r) ≤ 1/surplus."""
    return replace(one_trajectory, m=math.ceil(surplus * one_trajectory.beta * (one_trajectory.lds.d + r)))


def sub_gaussian_bound(experiment: Experiment, r: float) -> Comparison:
    lds = experiment.lds
    return lesssim(defect(experiment, r), lds.noise.nu2_concentration * rate(experiment.beta, lds.d, r))


def scalar_bound(horizon: int, T: int, power: int) -> Comparison:
    """Both sides computed, at d = m = 1, r = 2 and β = J^power/T."""
    a = 1 - 1 / horizon
    left = math.sqrt(scalar_variance(a, T))
    right = rate(build(System("scalar", a), 1).mixing(T) ** power / T, 1, 2)
    return lesssim(exact(left), right)


@claim(
    "lemma-4.3",
    given=ANY_A,
    limits={"d": [32, 64, 128], "m": [256, 2048], "T": [128, 1024], "r": [4, 8]},
    uses=["lemma-b.2", "thm-b.3", "thm-b.4", "eq-b.5", "eq-b.6", "lemma-d.2", "lemma-d.4"],
    source="derived",
    cost=BUILD_COST,
)
def gaussian(system: System, d: int, m: int, T: int, r: float) -> Comparison:
    r"""For Gaussian noise, any $A$, $m, T \ge 1$ and $r \ge 1$:
    $(E\|I - \bar\Sigma\|^r)^{1/r} \le 4\sqrt{\beta u} + 4\beta u$, where $\beta = 1/m$ and
    $u = d \log 9 + \log 2 + r$. The rate is that of $T = 1$; the constants are not tight.
    """
    experiment = Experiment(build(system, d), m, T)
    return defect(experiment, r) <= gaussian_bound(experiment.beta, d, r)


@claim(
    "lemma-4.3/stable",
    given=STABLE_A,
    limits={"d": [32, 64], "m": [64, 512], "T": [256, 4096], "r": [4, 8]},
    source="derived",
    cost=BUILD_COST,
)
def gaussian_stable(system: System, d: int, m: int, T: int, r: float) -> Comparison:
    r"""For Gaussian noise, $(M, \rho)$-stable $A$, $m, T \ge 1$ and $r \ge 1$:
    $(E\|I - \bar\Sigma\|^r)^{1/r} \le 4\sqrt{\beta u} + 4\beta u$, where $\beta = J^2/(mT)$,
    $J = M\sqrt{\varphi_T}/(1 - \rho)$ and $u = d \log 9 + \log 2 + r$. The constants are not tight.
    """
    experiment = Experiment(build(system, d), m, T, "stable")
    return defect(experiment, r) <= gaussian_bound(experiment.beta, d, r)


@claim("lemma-4.3/sub-gaussian", given=SURPLUS, limits=LIMITS, source="derived")
def sub_gaussian(system: System, noise: Noise, d: int, surplus: float, T: int, r: float) -> Comparison:
    r"""Under Assumptions 2.2 and 2.3, for any $A$:
    $(E\|I - \bar\Sigma\|^r)^{1/r} \lesssim \nu^2 \max(\tau, \tau^2)$, where $\tau^2 = (d + r)/m$.
    Both branches are attained at $T = 1$.
    """
    return sub_gaussian_bound(with_surplus(Experiment(build(system, d, noise), 1, T), surplus, r), r)


@claim(
    "lemma-4.3/sub-gaussian-stable",
    given=SURPLUS | {"system": affordable_systems().map(nonzero), "d": integers(1, 8), "T": integers(1, 64)},
    limits=LIMITS | {"surplus": [1, 2, 4, 8], "T": [32, 128, 512, 2048]},
    source="derived",
)
def sub_gaussian_stable(system: System, noise: Noise, d: int, surplus: float, T: int, r: float) -> Comparison:
    r"""Under Assumptions 2.2 and 2.3, for $(M, \rho)$-stable $A$:
    $(E\|I - \bar\Sigma\|^r)^{1/r} \lesssim \nu^2 \max(\tau, \tau^2)$, where $\tau^2 = J^2 (d + r)/(mT)$ and
    $J = M\sqrt{\varphi_T}/(1 - \rho)$.
    """
    one_trajectory = Experiment(build(system, d, noise), 1, T, "stable")
    return sub_gaussian_bound(with_surplus(one_trajectory, surplus, r), r)


@claim(
    "lemma-4.3/slow-mixing",
    given={
        "system": stable_systems(max_radius=0).map(nonzero),  # the horizon sets the radius
        "noise": noises(),
        "d": integers(1, 4),
        "horizon": integers(2, 8),
        "length": integers(1, 32),
        "r": log_uniform(1, 4),
    },
    limits={"horizon": [8, 32, 128, 512]},
    source="derived",
    cost=BUILD_COST,
)
def slow_mixing(system: System, noise: Noise, d: int, horizon: int, length: int, r: float) -> Comparison:
    r"""The stable bound $(E\|I - \bar\Sigma\|^r)^{1/r} \lesssim \nu^2 \max(\tau, \tau^2)$,
    $\tau^2 = J^2 (d + r)/T$, for one trajectory as the spectral radius $1 - 1/h$ tends to $1$, with $T$ a
    multiple of the horizon $h$. Scalar systems attain it.
    """
    lds = build(replace(system, radius=1 - 1 / horizon), d, noise)
    return sub_gaussian_bound(Experiment(lds, 1, length * horizon, "stable"), r)


@claim(
    "lemma-4.3/high-moments",
    given={
        "a": st.floats(0, 1.5),
        "surplus": SURPLUS["surplus"],
        "T": integers(1, 32),
        "r": st.integers(1, 8).map(lambda half: 2 * half),
    },
    limits={"r": [8, 16, 32, 64, 128, 256]},
    source="derived",
    cost=2e5,
)
def high_moments(a: float, surplus: float, T: int, r: int) -> list[Comparison]:
    r"""$(E|1 - \bar\Sigma|^r)^{1/r} \lesssim \max(\tau, \tau^2)$, $\tau^2 = (1 + r)/m$, for the scalar
    Gaussian system $A = a$ and even $r$, and also $\le 4\sqrt{u/m} + 4u/m$ with $u = \log 18 + r$. The left
    side is computed from cumulants, to orders that no sample reaches.
    """
    experiment = with_surplus(Experiment(build(System("scalar", a), 1), 1, T), surplus, r)
    weights = squared_singular_values(impulse_response(experiment.lds, Vector(), T)) / (experiment.m * T)
    left = exact(even_moment(weights, experiment.m, r))
    return [lesssim(left, rate(experiment.beta, 1, r)), left <= gaussian_bound(experiment.beta, 1, r)]


@claim("lemma-4.3/second-power", **SCALAR)
def second_power(horizon: int, T: int) -> Comparison:
    r"""$(E(1 - \bar\Sigma)^2)^{1/2} \lesssim \max(\tau, \tau^2)$, $\tau^2 = 3J^2/T$, for one trajectory of
    the scalar Gaussian system $A = \rho$, with both sides computed. Along $T = 50/(1 - \rho)$, $\rho \to 1$,
    where the first-power reading fails, the ratio stays near $0.57$.
    """
    return scalar_bound(horizon, T, power=2)


@claim("lemma-4.3/first-power-reading", expect="unbounded", **SCALAR)
def first_power_reading(horizon: int, T: int) -> Comparison:
    r"""Wrong: the first-power reading, $\beta = J/(mT)$ in place of $J^2/(mT)$. The paper's inline burn-in
    conditions carry $J$ to the first power, while its proof bounds $\|L_v\|$ by $J$ and Hanson–Wright needs
    $\|L_v\|^2$. For the scalar Gaussian system with $m = 1$, $r = 2$ and $T = 50/(1 - \rho)$, the exact ratio
    grows like $(1 - \rho)^{-1/4}$; it shows only along this joint limit. We have not seen eq. 4.9 itself, so
    this is a finding about one reading, and not an error of the paper.
    """
    return scalar_bound(horizon, T, power=1)


@claim("lemma-4.3/without-dimension", given=ANY_A, expect="refuted", source="derived")
def without_dimension(system: System, d: int, m: int, T: int, r: float) -> Comparison:
    r"""Wrong: the Gaussian bound $4\sqrt{\beta u} + 4\beta u$ with $u = \log 2 + r$, without $d \log 9$."""
    experiment = Experiment(build(system, d), m, T)
    return defect(experiment, r) <= gaussian_bound(experiment.beta, 0, r)


@claim(
    "lemma-4.3/random-walk-mixes",
    given={"d": integers(1, 16), "m": integers(1, 4), "T": integers(1, 256), "r": ANY_A["r"]},
    expect="refuted",
    source="derived",
)
def random_walk_mixes(d: int, m: int, T: int, r: float) -> Comparison:
    r"""Wrong: the Gaussian bound $4\sqrt{\beta u} + 4\beta u$ with $\beta = 1/(mT)$ for the random walk
    $A = I$, as if its states were independent.
    """
    return defect(Experiment(build(System("random-walk"), d), m, T), r) <= gaussian_bound(1 / (m * T), d, r)


@claim(
    "lemma-4.3/without-square",
    given=ANY_A | {"noise": noises(), "d": integers(1, 8), "m": integers(1, 8), "T": integers(1, 8)},
    limits={"d": [8, 16, 32, 64]},
    expect="unbounded",
    source="derived",
    cost=BUILD_COST,
)
def without_square(system: System, noise: Noise, d: int, m: int, T: int, r: float) -> Comparison:
    r"""Wrong: $(E\|I - \bar\Sigma\|^r)^{1/r} \lesssim \nu^2 \tau$, with $\tau = \sqrt{(d + r)/m}$ in place of
    $\max(\tau, \tau^2)$. At $m = T = 1$ the ratio grows like $\sqrt d$.
    """
    experiment = Experiment(build(system, d, noise), m, T)
    return lesssim(defect(experiment, r), noise.nu2_concentration * math.sqrt(experiment.beta * (d + r)))
