r"""Equation 3.3: when the Frobenius risk is within $(1 + q)^2$ of $\gamma_F$.

Its sizes are those of eqs. 3.1 and 3.2. Unless $q$ is a parameter, a claim takes the least $q$ that they
allow.
"""

import math
from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from lemmaprobe import Comparison, claim, equal, exact, holds
from lemmaprobe.strategies import log_uniform

from ._onset import gaussian_onset, plot_onset
from ._risk import ONE_STEP, frobenius_risk, wishart_inflation
from ._setting import MANY, STABLE, Experiment, integers, many, stable

# Small q is reached through large m and T.
SMALL_Q: dict[str, Any] = {
    "limits": {"m_factor": [16, 64, 256, 1024], "T_factor": [64, 256], "d": [16, 32]},
    "uses": ["thm-3.1"],
    "source": "derived",
}


def least_q(e: Experiment) -> float:
    """The least q with 1/β ≥ ν⁶d³/q². The bound for any larger q follows."""
    return math.sqrt(e.beta * e.lds.noise.nu2_concentration**3 * e.lds.d**3)


def near_rate(e: Experiment, q: float) -> Comparison:
    return frobenius_risk(e) <= (1 + q) ** 2 * e.lds.frobenius_rate(e.m, e.T)


@claim("eq-3.3", given=MANY | {"d": integers(1, 8)}, **SMALL_Q)
def rate_many(**instance: Any) -> Comparison:
    r"""Under Assumptions 2.2 to 2.4, for any $A$, $q > 0$ and $m \ge \max(16d, \nu^6 d^3/q^2)$:
    $E\|\hat\Delta\|_F^2 \le (1 + q)^2 \gamma_F$. The constant $1$ before $\nu^6 d^3/q^2$ is our choice. That
    size is far from tight: the plot shows where the bound starts to hold.
    """
    plot_onset()
    e = many(**instance)
    return near_rate(e, least_q(e))


@claim("eq-3.3/stable", given=STABLE | {"T_factor": integers(1, 32)}, **SMALL_Q)
def rate_stable(**instance: Any) -> Comparison:
    r"""Under Assumptions 2.2 to 2.4, for stable $A$, $q > 0$, $T \ge \kappa$, $mT \ge 16d \max(\kappa, J^2)$
    and $mT \ge \nu^6 J^2 d^3/q^2$: $E\|\hat\Delta\|_F^2 \le (1 + q)^2 \gamma_F$. The constants are our
    choice.
    """
    e = stable(**instance)
    return near_rate(e, least_q(e))


@claim("eq-3.3/gaussian-risk", given=MANY | ONE_STEP, source="derived")
def gaussian_risk(**instance: Any) -> Comparison:
    r"""For Gaussian noise and $T = 1$: $E\|\hat\Delta\|_F^2 = \gamma_F \cdot m/(m - d - 1)$."""
    e = many(**instance)
    return equal(frobenius_risk(e), wishart_inflation(e.lds.d, e.m) * e.lds.frobenius_rate(e.m, e.T))


@claim(
    "eq-3.3/gaussian-onset",
    given={"d": integers(1, 10_000), "q": st.integers(1, 2000).map(lambda n: Fraction(n, 1000))},
    uses=["eq-3.3/gaussian-risk"],
    source="derived",
    cost=1e5,
)
def onset(d: int, q: Fraction) -> list[Comparison]:
    r"""For Gaussian noise and $T = 1$, $E\|\hat\Delta\|_F^2 \le (1 + q)^2 \gamma_F$ holds exactly from
    $m = \lceil (d + 1)/(1 - (1 + q)^{-2}) \rceil$ on. That is about $d/(2q)$, and at most
    $\lceil \max(16d, d^3/q^2) \rceil$.
    """
    m = Fraction(gaussian_onset(d, q))
    return [
        exact(wishart_inflation(d, m)) <= (1 + q) ** 2,
        holds(m - 1 == d + 1 or wishart_inflation(d, m - 1) > (1 + q) ** 2),
        exact(m) <= max(16 * d, math.ceil(d**3 / q**2)),
    ]


@claim(
    "eq-3.3/without-size",
    given=MANY | {"d": integers(1, 8), "q": log_uniform(0.01, 2)},
    expect="refuted",
    source="derived",
)
def without_size(q: float, **instance: Any) -> Comparison:
    r"""Wrong: $m \ge 16d$ suffices for every $q$. The condition $m \ge \nu^6 d^3/q^2$ was dropped."""
    return near_rate(many(**instance), q)
