r"""Equation 3.4: the size from which the operator risk is $\log^2 d \cdot \gamma_{op}$, with eq. 3.5.

From that size, $\gamma_{op}$ leads in Theorem 3.2. It is vast for small $d$: at $d = 8$ and $\Sigma_W = I$ it
is over $10^{15}$ trajectories. Only Gaussian noise can be simulated there, so the other families are checked
where their size is affordable.
"""

import math
from dataclasses import replace
from typing import Any

from hypothesis import assume

from lemmaprobe import Comparison, claim, lesssim
from lemmaprobe.lds.checks import MAX_COUNT

from ._risk import (
    LONGER,
    MANY_FROM_8,
    ONE_STEP,
    STABLE_FROM_8,
    along_d,
    higher_order,
    jump_term,
    operator_risk,
)
from ._setting import Experiment, integers, many, stable
from ._wishart import cost

SHORT = {"T_factor": integers(1, 4)}


def enlarged(e: Experiment, m_factor: int) -> Experiment:
    """With m_factor times the least m at which the second term of Lemma 4.2 and H are each at most γ_op."""
    rate = e.lds.operator_rate(e.m, e.T)
    power = 1 - 2 / math.log(e.lds.d)  # over γ_op, the first falls like m^-power and H like 1/m
    shortfall = max((jump_term(e) / rate) ** (1 / power), higher_order(e) / rate, 1)
    e = replace(e, m=m_factor * math.ceil(e.m * shortfall))
    assume(e.m <= MAX_COUNT and cost(e) <= 2e5)
    return e


def near_rate(e: Experiment, rate: float | None = None) -> Comparison:
    return lesssim(operator_risk(e), math.log(e.lds.d) ** 2 * (rate or e.lds.operator_rate(e.m, e.T)))


@claim(
    "eq-3.4",
    given=MANY_FROM_8 | SHORT,
    limits=along_d(16, 32, 64, 128) | LONGER | {"T_factor": [1, 2, 4, 8, 16]},
    uses=["thm-3.2"],
    source="derived",
)
def rate_many(m_factor: int, **instance: Any) -> Comparison:
    r"""Under Assumptions 2.2 to 2.4, for any $A$, $d \ge 8$ and $m \ge 16d$ so large that the other two terms
    of Theorem 3.2 are each at most $\gamma_{op}$: $E\|\hat\Delta\|^2 \lesssim \log^2 d \cdot \gamma_{op}$.
    """
    return near_rate(enlarged(many(**instance, m_factor=1), m_factor))


@claim(
    "eq-3.4/stable",
    given=STABLE_FROM_8 | SHORT | {"d": integers(8, 32)},
    limits=along_d(8, 16, 32, 64) | LONGER | {"T_factor": [1, 2, 4, 8, 16]},
    uses=["thm-3.2"],
    source="derived",
)
def rate_stable(m_factor: int, **instance: Any) -> Comparison:
    r"""Under Assumptions 2.2 to 2.4, for stable $A$, $d \ge 8$, $T \ge \kappa$ and
    $mT \ge 16d \max(\kappa, J^2)$ so large that the other two terms of Theorem 3.2 are each at most
    $\gamma_{op}$: $E\|\hat\Delta\|^2 \lesssim \log^2 d \cdot \gamma_{op}$.
    """
    return near_rate(enlarged(stable(**instance, m_factor=1), m_factor))


@claim(
    "eq-3.4/without-traces",
    given=MANY_FROM_8 | ONE_STEP,
    limits=along_d(8, 16, 32, 64),
    expect="unbounded",
    source="derived",
)
def without_traces(m_factor: int, **instance: Any) -> Comparison:
    r"""Wrong: $\|\Sigma_W\| \|\Gamma_T^{-1}\|/(mT)$ in place of $\gamma_{op}$. The ratio grows like
    $d/\log^2 d$.
    """
    e = enlarged(many(**instance, m_factor=1), m_factor)
    return near_rate(e, e.lds.phi(e.T) / (e.m * e.T))
