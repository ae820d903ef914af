"""Example 2.3: the earlier bounds on the operator norm can lose a factor $d$."""

import math

import numpy as np

from lemmaprobe import Comparison, claim, equal
from lemmaprobe.strategies import System

from ._gap import DIMENSIONS, computed, gap, plot_gap
from ._setting import build

EXAMPLE = System("example-2.3")


@claim("example-2.3", given=DIMENSIONS, source="printed")
def operator_gap(d: int) -> list[Comparison]:
    r"""Let $\Sigma_W = \mathrm{diag}\, i^{-2}$ and $A = \mathrm{diag} \sqrt{1 - i^{-4}}$. Then
    $\Sigma_\infty = \mathrm{diag}\, i^2$. So, with $\Sigma_\infty$ for $\Gamma_T$, the earlier bound
    $\|\Sigma_W\| d/(mT \lambda_{\min}(\Gamma_T))$ is at least $3d/\pi^2$ times $\gamma_{op}$. The constant is
    sharp as $d$ grows.
    """
    lds = build(EXAMPLE, d)
    plot_gap(EXAMPLE, "operator", slope=3, power=3, simulated=[1, 2, 4, 8])
    return [
        equal(computed(lds.stationary_cov()), np.diag(np.arange(1, d + 1) ** 2)),
        3 * d / math.pi**2 <= computed(gap(lds, "operator")),
    ]


@claim("example-2.3/twice-the-gap", given=DIMENSIONS, expect="refuted", source="derived")
def twice_the_gap(d: int) -> Comparison:
    r"""Wrong: the earlier bound is at least $6d/\pi^2$ times $\gamma_{op}$, as if that had only one term."""
    return 6 * d / math.pi**2 <= computed(gap(build(EXAMPLE, d), "operator"))
