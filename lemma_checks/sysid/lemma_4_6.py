"""Lemma 4.6: the moments of the self-normalized error $Z(N)$, with Lemmas B.5 and B.6."""

import math
from typing import Any

from lemmaprobe import Comparison, Quantity, claim, exact, lesssim, moment
from lemmaprobe.strategies import log_uniform

from ._risk import MANY_LIMITS, ONE_STEP, STABLE_LIMITS, along_d
from ._setting import MANY, STABLE, Experiment, integers, many, stable
from ._wishart import runs

USES = ["assumption-2.4", "eq-b.7", "eq-b.8", "prop-4.5", "prop-d.10"]
ORDERS = {"r": log_uniform(1, 2)}  # and up to 8 along the limit
SCALAR: dict[str, Any] = {
    "given": {"r": log_uniform(1, 64), "m_factor": integers(1, 64)},
    "limits": {"r": [16, 64, 256, 1024, 4096]},
    "source": "derived",
    "cost": 2e5,
}


def z_moment(e: Experiment, r: float) -> Quantity:
    return moment(runs(e).map(lambda run: run.z_statistic(e.N)), r)


def scalar_z_moment(m: int, r: float) -> Quantity:
    """For Gaussian noise and d = T = 1, where Z is a χ²₁ over an independent χ²_m."""
    return exact(
        math.exp((math.lgamma(r + 0.5) + math.lgamma(m / 2 - r) - math.lgamma(0.5) - math.lgamma(m / 2)) / r)
    )


def lemma(e: Experiment, r: float) -> Comparison:
    return lesssim(z_moment(e, r), e.lds.noise.nu2 * (e.lds.d + r) / (e.m * e.T))


@claim(
    "lemma-4.6", given=MANY | ORDERS, limits=MANY_LIMITS | {"r": [1, 2, 4, 8]}, uses=USES, source="derived"
)
def moments_many(r: float, **instance: Any) -> Comparison:
    r"""Let $Z(N) = \|\Sigma_W^{-1/2} \hat Q \hat\Sigma^{-1/2}\|^2/\lambda_{\min}(N^{-1/2} \hat\Sigma
    N^{-1/2})$. Under Assumptions 2.2 and 2.4, for any $A$, $r \ge 1$ and $m \ge 8rd$:
    $(E Z(\Gamma_T)^r)^{1/r} \lesssim \nu^2 (d + r)/(mT)$. It is tight in order, in $d$ and in $r$.
    """
    return lemma(many(**instance, r=r), r)


@claim(
    "lemma-4.6/stable",
    given=STABLE | ORDERS,
    limits=STABLE_LIMITS | along_d(2, 8, 32, 128) | {"r": [1, 2, 4, 8]},
    uses=USES,
    source="derived",
)
def moments_stable(r: float, **instance: Any) -> Comparison:
    r"""Under Assumptions 2.2 and 2.4, for stable $A$, $r \ge 1$, $T \ge \kappa$ and
    $mT \ge 8rd \max(\kappa, J^2)$: $(E Z(\Gamma_\kappa)^r)^{1/r} \lesssim \nu^2 (d + r)/(mT)$.
    """
    return lemma(stable(**instance, r=r), r)


@claim("lemma-4.6/high-moments", **SCALAR)
def high_moments(r: float, m_factor: int) -> Comparison:
    r"""The lemma at orders that no sample reaches. For Gaussian noise, $d = T = 1$ and $m \ge 8r$ the moments
    have a closed form, and $(E Z^r)^{1/r} \lesssim (1 + r)/m$.
    """
    m = m_factor * math.ceil(8 * r)
    return lesssim(scalar_z_moment(m, r), (1 + r) / m)


@claim("lemma-4.6/without-r", expect="unbounded", **SCALAR)
def without_r(r: float, m_factor: int) -> Comparison:
    r"""Wrong: $d$ in place of $d + r$. Computed for Gaussian noise and $d = T = 1$."""
    m = m_factor * math.ceil(8 * r)
    return lesssim(scalar_z_moment(m, r), 1 / m)


@claim(
    "lemma-4.6/without-d",
    given=MANY | ONE_STEP | ORDERS | {"d": integers(1, 4)},
    limits=along_d(2, 4, 8, 16),
    expect="unbounded",
    source="derived",
)
def without_d(r: float, **instance: Any) -> Comparison:
    r"""Wrong: $r$ in place of $d + r$."""
    e = many(**instance, r=r)
    return lesssim(z_moment(e, r), e.lds.noise.nu2 * r / (e.m * e.T))
