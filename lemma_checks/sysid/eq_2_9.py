"""Equation 2.9: the bounds known before the paper, with eqs. 2.8 and 2.12."""

from typing import Any

from lemmaprobe import Comparison, claim, lesssim

from ._risk import (
    LONGER,
    MANY_LIMITS,
    ONE_STEP,
    STABLE_LIMITS,
    along_d,
    earlier_bound,
    frobenius_risk,
    operator_risk,
)
from ._setting import MANY, STABLE, Experiment, many, stable

# In the Frobenius norm the worst case is a scalar system, which is cheap and levels off late in T.
FROBENIUS_LIMITS = along_d(4, 8, 16, 32) | LONGER | {"T_factor": [4, 16, 64, 256]}


def bound(e: Experiment) -> float:
    lds = e.lds
    return lds.noise.nu2_concentration * earlier_bound(
        lds.factored_noise_cov(), lds.factored_gramian(e.T), e.m * e.T
    )


@claim("eq-2.9", given=MANY, limits=MANY_LIMITS, source="derived")
def operator_many(**instance: Any) -> Comparison:
    r"""Under Assumptions 2.2 to 2.4, for any $A$ and $m \ge 16d$:
    $E\|\hat\Delta\|^2 \lesssim \nu^2 \|\Sigma_W\| d/(mT \lambda_{\min}(\Gamma_T))$. It is tight in order when
    $\Sigma_W$ and $\Gamma_T$ are isotropic.
    """
    e = many(**instance)
    return lesssim(operator_risk(e), bound(e))


@claim("eq-2.9/stable", given=STABLE, limits=STABLE_LIMITS, source="derived")
def operator_stable(**instance: Any) -> Comparison:
    r"""Under Assumptions 2.2 to 2.4, for stable $A$, $T \ge \kappa$ and $mT \ge 16d \max(\kappa, J^2)$:
    $E\|\hat\Delta\|^2 \lesssim \nu^2 \|\Sigma_W\| d/(mT \lambda_{\min}(\Gamma_T))$.
    """
    e = stable(**instance)
    return lesssim(operator_risk(e), bound(e))


@claim("eq-2.9/frobenius", given=MANY, limits=FROBENIUS_LIMITS, source="derived")
def frobenius_many(**instance: Any) -> Comparison:
    r"""Under Assumptions 2.2 to 2.4, for any $A$ and $m \ge 16d$:
    $E\|\hat\Delta\|_F^2 \lesssim \nu^2 \|\Sigma_W\| d^2/(mT \lambda_{\min}(\Gamma_T))$.
    """
    e = many(**instance)
    return lesssim(frobenius_risk(e), e.lds.d * bound(e))


@claim("eq-2.9/frobenius-stable", given=STABLE, limits=FROBENIUS_LIMITS, source="derived")
def frobenius_stable(**instance: Any) -> Comparison:
    r"""Under Assumptions 2.2 to 2.4, for stable $A$, $T \ge \kappa$ and $mT \ge 16d \max(\kappa, J^2)$:
    $E\|\hat\Delta\|_F^2 \lesssim \nu^2 \|\Sigma_W\| d^2/(mT \lambda_{\min}(\Gamma_T))$.
    """
    e = stable(**instance)
    return lesssim(frobenius_risk(e), e.lds.d * bound(e))


@claim(
    "eq-2.9/frobenius-without-d",
    given=MANY | ONE_STEP,
    limits=along_d(4, 8, 16, 32),
    expect="unbounded",
    source="derived",
)
def frobenius_without_d(**instance: Any) -> Comparison:
    r"""Wrong: the bound on $E\|\hat\Delta\|^2$ serves for $E\|\hat\Delta\|_F^2$, without the factor $d$."""
    e = many(**instance)
    return lesssim(frobenius_risk(e), bound(e))
