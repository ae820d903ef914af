r"""Theorem 3.1: the Frobenius risk is the CLT rate $\gamma_F$, up to a term of higher order."""

from typing import Any

from lemmaprobe import Comparison, Quantity, claim, exact, lesssim, moment
from lemmaprobe.linalg import frobenius_norm
from lemmaprobe.strategies import System, log_uniform

from ._risk import (
    LONGER,
    ONE_STEP,
    along_d,
    frobenius_risk,
    higher_order,
    wishart_inflation,
)
from ._setting import MANY, STABLE, Experiment, many, stable
from ._wishart import runs

USES = ["eq-4.3", "eq-4.5", "eq-4.7", "lemma-4.3", "lemma-4.6"]
SMALL_Q = {"q": log_uniform(0.001, 0.1)}  # for larger q the left side is 0
SCALAR_WALK = {"system": System("random-walk"), "d": 1, "T_factor": 16, "q": 0.1}  # needs a large constant
MANY_LENGTHS, STABLE_LENGTHS = [1, 8, 64, 512], [4, 32, 256, 2048]


def limits(lengths: list[int], **held: float) -> dict[Any, Any]:
    """d; then m and T at d = 4, since the draws of a scalar system are too skewed to show a trend."""
    return along_d(4, 8, 16, 32) | {
        ("m_factor", "d", *held): [(factor, 4, *held.values()) for factor in LONGER["m_factor"]],
        ("T_factor", "m_factor", "d", *held): [(factor, 1, 4, *held.values()) for factor in lengths],
    }


def overshoot(risk: Quantity, e: Experiment, q: float) -> Quantity:
    """Its positive part gives the same statement, but leaves the search nothing to climb."""
    return risk - (1 + q) * e.lds.frobenius_rate(e.m, e.T)


def theorem(e: Experiment, q: float) -> Comparison:
    return lesssim(overshoot(frobenius_risk(e), e, q), (1 + 1 / q) * e.lds.d * higher_order(e))


def step(e: Experiment) -> Comparison:
    remainder = moment(runs(e).map(lambda run: frobenius_norm(run.remainder)), 2) ** 2
    return lesssim(remainder, e.lds.d * higher_order(e))


@claim(
    "thm-3.1",
    given=MANY | SMALL_Q,
    examples=[SCALAR_WALK],
    uses=USES,
    limits=limits(MANY_LENGTHS, q=0.01),
    source="derived",
)
def risk_many(q: float, **instance: Any) -> Comparison:
    r"""Under Assumptions 2.2 to 2.4, for any $A$, $m \ge 16d$ and $q > 0$:
    $(E\|\hat\Delta\|_F^2 - (1 + q)\gamma_F)_+ \lesssim (1 + 1/q)\, d H$, where
    $H = \nu^6 d^2 \varphi_T/(m^2 T)$. The left side is $0$ unless $q$ is small.
    """
    return theorem(many(**instance), q)


@claim(
    "thm-3.1/stable",
    given=STABLE | SMALL_Q,
    uses=USES,
    limits=limits(STABLE_LENGTHS, q=0.01),
    source="derived",
)
def risk_stable(q: float, **instance: Any) -> Comparison:
    r"""Under Assumptions 2.2 to 2.4, for stable $A$, $T \ge \kappa$, $mT \ge 16d \max(\kappa, J^2)$ and
    $q > 0$: $(E\|\hat\Delta\|_F^2 - (1 + q)\gamma_F)_+ \lesssim (1 + 1/q)\, d H$, where
    $H = \nu^6 d^2 \varphi_T J^2/(mT)^2$.
    """
    return theorem(stable(**instance), q)


@claim("thm-3.1/remainder", given=MANY, limits=limits(MANY_LENGTHS), source="derived")
def remainder_many(**instance: Any) -> Comparison:
    r"""The theorem's step, for any $A$ and $m \ge 16d$:
    $E\|\hat Q (\hat\Sigma^{-1} - \Gamma_T^{-1})\|_F^2 \lesssim \nu^6 d^3 \varphi_T/(m^2 T)$. It is tight in
    order at $T = 1$.
    """
    return step(many(**instance))


@claim("thm-3.1/remainder-stable", given=STABLE, limits=limits(STABLE_LENGTHS), source="derived")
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
