"""Theorem 3.1: the Frobenius risk is the CLT rate γ_F, up to a term of higher order."""

from typing import Any

import numpy as np

from lemmaprobe import Comparison, Quantity, claim, exact, lesssim, mean
from lemmaprobe.linalg import frobenius_norm
from lemmaprobe.strategies import log_uniform

from ._risk import (
    MANY_LIMITS,
    ONE_STEP,
    STABLE_LIMITS,
    along_d,
    frobenius_risk,
    higher_order,
    wishart_inflation,
)
from ._setting import MANY, STABLE, Experiment, many, stable
from ._wishart import runs

USES = ["eq-4.3", "eq-4.5", "eq-4.7", "lemma-4.3", "lemma-4.6"]
SMALL_Q = {"q": log_uniform(0.001, 0.1)}  # for larger q the left side is 0
IN_MANY: dict[str, Any] = {"limits": MANY_LIMITS | along_d(4, 8, 16, 32, 64), "source": "derived"}
IN_STABLE: dict[str, Any] = {"limits": STABLE_LIMITS | along_d(4, 8, 16, 32), "source": "derived"}


def overshoot(risk: Quantity, e: Experiment, q: float) -> Any:
    return np.maximum(risk - (1 + q) * e.lds.frobenius_rate(e.m, e.T), 0)


def theorem(e: Experiment, q: float) -> Comparison:
    return lesssim(overshoot(frobenius_risk(e), e, q), (1 + 1 / q) * e.lds.d * higher_order(e))


def step(e: Experiment) -> Comparison:
    remainder = mean(runs(e).map(lambda run: frobenius_norm(run.remainder) ** 2), low=0)
    return lesssim(remainder, e.lds.d * higher_order(e))


@claim("thm-3.1", given=MANY | SMALL_Q, uses=USES, **IN_MANY)
def risk_many(q: float, **instance: Any) -> Comparison:
    r"""Under Assumptions 2.2 to 2.4, for any $A$, $m \ge 16d$ and $q > 0$:
    $(E\|\hat\Delta\|_F^2 - (1 + q)\gamma_F)_+ \lesssim (1 + 1/q)\, d H$, where
    $H = \nu^6 d^2 \varphi_T/(m^2 T)$. The left side is $0$ unless $q$ is small.
    """
    return theorem(many(**instance), q)


@claim("thm-3.1/stable", given=STABLE | SMALL_Q, uses=USES, **IN_STABLE)
def risk_stable(q: float, **instance: Any) -> Comparison:
    r"""Under Assumptions 2.2 to 2.4, for stable $A$, $T \ge \kappa$, $mT \ge 16d \max(\kappa, J^2)$ and
    $q > 0$: $(E\|\hat\Delta\|_F^2 - (1 + q)\gamma_F)_+ \lesssim (1 + 1/q)\, d H$, where
    $H = \nu^6 d^2 \varphi_T J^2/(mT)^2$.
    """
    return theorem(stable(**instance), q)


@claim("thm-3.1/remainder", given=MANY, **IN_MANY)
def remainder_many(**instance: Any) -> Comparison:
    r"""The theorem's step, for any $A$ and $m \ge 16d$:
    $E\|\hat Q (\hat\Sigma^{-1} - \Gamma_T^{-1})\|_F^2 \lesssim \nu^6 d^3 \varphi_T/(m^2 T)$. It is tight in
    order at $T = 1$.
    """
    return step(many(**instance))


@claim("thm-3.1/remainder-stable", given=STABLE, **IN_STABLE)
def remainder_stable(**instance: Any) -> Comparison:
    r"""The theorem's step, for stable $A$, $T \ge \kappa$ and $mT \ge 16d \max(\kappa, J^2)$:
    $E\|\hat Q (\hat\Sigma^{-1} - \Gamma_T^{-1})\|_F^2 \lesssim \nu^6 d^3 \varphi_T J^2/(mT)^2$.
    """
    return step(stable(**instance))


@claim(
    "thm-3.1/without-d",
    given=MANY | ONE_STEP | SMALL_Q,
    limits=along_d(4, 8, 16, 32),
    expect="unbounded",
    source="derived",
    cost=4e5,
)
def without_d(q: float, **instance: Any) -> Comparison:
    r"""Wrong: $H$ in place of $dH$. Computed for Gaussian noise and $T = 1$, the ratio grows like $d$."""
    e = many(**instance)
    risk = exact(wishart_inflation(e.lds.d, e.m) * e.lds.frobenius_rate(e.m, e.T))
    return lesssim(overshoot(risk, e, q), (1 + 1 / q) * higher_order(e))
