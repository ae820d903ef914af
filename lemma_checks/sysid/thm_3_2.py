r"""Theorem 3.2: the operator risk is the rate $\gamma_{op}$, up to $\log^2 d$ and terms of higher order."""

import math
from functools import cache
from typing import Any

from lemmaprobe import Comparison, Quantity, claim, curve, exact, lesssim
from lemmaprobe.strategies import System

from ._risk import (
    MANY_FROM_8,
    ONE_STEP,
    STABLE_FROM_8,
    along_d,
    higher_order,
    leading_bound,
    operator_risk,
    wishart_inflation,
)
from ._setting import Experiment, many, stable

USES = ["eq-4.3", "lemma-4.2", "eq-4.7", "lemma-4.3", "lemma-4.6"]
PLOTTED = [2, 4, 8, 16, 32, 64, 128]


def bound(e: Experiment) -> float:
    return leading_bound(e) + higher_order(e)


@cache
def risk_over_rate(system: System, T: int) -> list[Quantity]:
    experiments = (Experiment(system.build(d), 16 * d, T) for d in PLOTTED)
    return [operator_risk(e) / e.lds.operator_rate(e.m, T) for e in experiments]


@claim("thm-3.2", given=MANY_FROM_8, limits=along_d(8, 16, 32, 64, 128), uses=USES, source="derived")
def risk_many(**instance: Any) -> Comparison:
    r"""Under Assumptions 2.2 to 2.4, for any $A$, $d \ge 8$ and $m \ge 16d$, $E\|\hat\Delta\|^2$ is
    $\lesssim$ the bound of Lemma 4.2 plus $H = \nu^6 d^2 \varphi_T/(m^2 T)$. The paper asks whether the
    factor $\log^2 d$ in that bound is needed: the plot sets it beside $E\|\hat\Delta\|^2/\gamma_{op}$.
    """
    lines = {
        "log² d": [math.log(d) ** 2 for d in PLOTTED],
        "Σ_W = I, T = 1": risk_over_rate(System(), 1),
        "Example 2.3, T = 2": risk_over_rate(System("example-2.3"), 2),
    }
    name = "Operator risk over the CLT rate (Gaussian noise, m = 16d)"
    curve(name, PLOTTED, lines, x_label="d", y_label="E‖Δ̂‖²/γ_op", log=True)
    e = many(**instance)
    return lesssim(operator_risk(e), bound(e))


@claim("thm-3.2/stable", given=STABLE_FROM_8, limits=along_d(8, 16, 32, 64), uses=USES, source="derived")
def risk_stable(**instance: Any) -> Comparison:
    r"""Under Assumptions 2.2 to 2.4, for stable $A$, $d \ge 8$, $T \ge \kappa$ and
    $mT \ge 16d \max(\kappa, J^2)$, $E\|\hat\Delta\|^2$ is $\lesssim$ the bound of Lemma 4.2 plus
    $H = \nu^6 d^2 \varphi_T J^2/(mT)^2$.
    """
    e = stable(**instance)
    return lesssim(operator_risk(e), bound(e))


@claim(
    "thm-3.2/frobenius-norm",
    given=MANY_FROM_8 | ONE_STEP,
    limits=along_d(16, 32, 64, 128),
    expect="unbounded",
    source="derived",
    cost=1.5e6,
)
def in_frobenius_norm(**instance: Any) -> Comparison:
    r"""Wrong: the same bound on $E\|\hat\Delta\|_F^2$. Computed for Gaussian noise and $T = 1$, where the
    ratio grows like $d/\log^2 d$.
    """
    e = many(**instance)
    return lesssim(exact(wishart_inflation(e.lds.d, e.m) * e.lds.frobenius_rate(e.m, e.T)), bound(e))
