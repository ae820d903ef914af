"""Example 2.2: the earlier bounds on the Frobenius norm can lose a factor $d$."""

import math

from lemmaprobe import Comparison, claim, equal
from lemmaprobe.strategies import System

from ._gap import DIMENSIONS, computed, gap, plot_gap
from ._setting import build

EXAMPLE = System("example-2.2")


@claim("example-2.2", given=DIMENSIONS, source="printed")
def frobenius_gap(d: int) -> list[Comparison]:
    r"""Let $\Sigma_W = I$ and $A = \mathrm{diag} \sqrt{1 - i^{-2}}$. Then
    $\mathrm{tr}\,\Sigma_\infty^{-1} = \sum_{i \le d} i^{-2}$. So, with $\Sigma_\infty$ for $\Gamma_T$, the
    earlier bound $\|\Sigma_W\| d^2/(mT \lambda_{\min}(\Gamma_T))$ is at least $6d/\pi^2$ times $\gamma_F$.
    The constant is sharp as $d$ grows.
    """
    lds = build(EXAMPLE, d)
    plot_gap(EXAMPLE, "Frobenius", slope=6, power=1, simulated=[1, 2, 4, 8, 16, 32])
    return [
        equal(computed(lds.factored_stationary_cov().inverse_trace), sum(i**-2 for i in range(1, d + 1))),
        6 * d / math.pi**2 <= computed(gap(lds, "Frobenius")),
    ]


@claim("example-2.2/without-constant", given=DIMENSIONS, expect="refuted", source="derived")
def without_constant(d: int) -> Comparison:
    r"""Wrong: the earlier bound is at least $d$ times $\gamma_F$. The factor $6/\pi^2$ was dropped."""
    return d <= computed(gap(build(EXAMPLE, d), "Frobenius"))
