r"""Lemma B.2: from the tail in each direction (Assumption B.1) to moments of the norm.

The lemma holds for any $g$ as in Proposition D.9. It is checked where $g$ is known: Gaussian noise has
$C = 2$ and $g^{-1}(x) = 2\sqrt{\beta x} + 2\beta x$.
"""

import math

import numpy as np

from lemmaprobe import Comparison, claim, exact
from lemmaprobe.quadform import quadratic_form_cdf, quadratic_form_sf
from lemmaprobe.strategies import System, Vector, log_uniform

from ._isometry import ANY_A, STABLE_A, defect, deviation, net_level
from ._response import DIRECTIONS, impulse_response, squared_singular_values
from ._setting import BUILD_COST, Experiment, build, integers


def moment_bound(experiment: Experiment, r: float, level: float) -> Comparison:
    return defect(experiment, r) <= 2 * (1 + 1 / math.e) * deviation(experiment.beta, level)


@claim(
    "lemma-b.2",
    given=ANY_A,
    limits={"d": [32, 64], "m": [1024], "r": [4, 8]},
    uses=["eq-b.2", "prop-d.8", "prop-d.9"],
    source="derived",
    cost=BUILD_COST,
)
def any_system(system: System, d: int, m: int, T: int, r: float) -> Comparison:
    r"""Let $g(t)/t$ be nondecreasing, $C \ge 1$, and $P(|v^T \bar\Sigma v - 1| \ge t) \le C e^{-g(t)}$ for
    every unit $v$. Then $(E\|I - \bar\Sigma\|^r)^{1/r} \le 2(1 + 1/e) g^{-1}(r + \log C + d \log 9)$ for
    $r \ge 1$. Checked for Gaussian noise and any $A$: $C = 2$, $g^{-1}(x) = 2\sqrt{\beta x} + 2\beta x$ and
    $\beta = 1/m$. The constants are not tight.
    """
    return moment_bound(Experiment(build(system, d), m, T), r, net_level(d, r))


@claim("lemma-b.2/stable", given=STABLE_A, limits={"d": [32], "T": [1024]}, source="derived", cost=BUILD_COST)
def stable_system(system: System, d: int, m: int, T: int, r: float) -> Comparison:
    r"""$(E\|I - \bar\Sigma\|^r)^{1/r} \le 2(1 + 1/e) g^{-1}(r + \log 2 + d \log 9)$ for Gaussian noise and
    stable $A$, with $g^{-1}(x) = 2\sqrt{\beta x} + 2\beta x$ and $\beta = J^2/(mT)$.
    """
    return moment_bound(Experiment(build(system, d), m, T, "stable"), r, net_level(d, r))


@claim(
    "lemma-b.2/gaussian-tail",
    given=DIRECTIONS | {"m": integers(1, 256), "x": log_uniform(1, 100)},
    source="derived",
    cost=6e5,
)
def gaussian_tail(system: System, v: Vector, d: int, T: int, m: int, x: float) -> Comparison:
    r"""Gaussian noise meets Assumption B.1: $P(|v^T \bar\Sigma v - 1| \ge 2\sqrt{\beta x} + 2\beta x) \le
    2e^{-x}$, with $\beta = 1/m$, or $J^2/(mT)$ if $A$ is stable and that is less. The probability is
    computed.
    """
    lds = build(system, d)
    beta = min(1 / m, Experiment(lds, m, T, "stable").beta) if lds.is_stable else 1 / m
    weights = np.repeat(squared_singular_values(impulse_response(lds, v, T)) / (m * T), m)
    t = deviation(beta, x)
    below, above = quadratic_form_cdf(1 - t, weights), quadratic_form_sf(1 + t, weights)
    return exact(below.value + above.value, error=below.error + above.error) <= 2 * math.exp(-x)


@claim("lemma-b.2/without-net", given=ANY_A, expect="refuted", source="derived")
def without_net(system: System, d: int, m: int, T: int, r: float) -> Comparison:
    r"""Wrong: $(E\|I - \bar\Sigma\|^r)^{1/r} \le 2(1 + 1/e) g^{-1}(r + \log C)$, without the net's
    $d \log 9$.
    """
    return moment_bound(Experiment(build(system, d), m, T), r, net_level(0, r))
