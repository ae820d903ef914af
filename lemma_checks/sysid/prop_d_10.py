r"""Proposition D.10: from a polynomial tail to moments.

The claims take $X = a(U^{-\alpha} - s)$, for $U$ uniform on $(0, 1)$ and a shift $s$ in $[0, 1]$. Then
$0 \le X \le a\delta^{-\alpha}$ with probability at least $1 - \delta$, and $s = 0$ is the largest such law.

Parameters:
    alpha_r: $\alpha r$
    shift: $s$
"""

import math

from hypothesis import strategies as st

from lemmaprobe import Comparison, Quantity, claim, equal, moment, regime
from lemmaprobe.strategies import log_uniform
from lemmaprobe.strategies.scalar import hundredths

from ._quadrature import root_of_integral

PARETO = {"a": log_uniform(0.01, 100), "r": log_uniform(0.25, 16), "alpha_r": hundredths(0.01, 0.99)}
GIVEN = {**PARETO, "shift": hundredths(0, 1)}


def integrated(a: float, r: float, alpha_r: float, shift: float) -> Quantity:
    """‖X‖_r, as an integral over t = −log U. What lies past its end is below 1e-15 of it."""
    regime("variance of X^r", "finite" if alpha_r < 0.5 else "infinite")
    alpha, rate = alpha_r / r, 1 - alpha_r

    def log_integrand(t: float) -> float:
        return r * math.log(1 - shift - shift * math.expm1(-alpha * t)) - rate * t

    return a * root_of_integral(log_integrand, 0, (40 + 3 * r) / rate, [1, r / rate], r)


def bound(a: float, r: float, alpha_r: float) -> float:
    return a * (1 - alpha_r) ** (-1 / r)


@claim("prop-d.10", given=GIVEN, source="derived", cost=1.5e5)
def polynomial_tail(a: float, r: float, alpha_r: float, shift: float) -> Comparison:
    r"""Let $a, \alpha, r > 0$, and $0 \le X \le a\delta^{-\alpha}$ with probability at least $1 - \delta$ for
    every $\delta$ in $(0, 1)$. If $\alpha r < 1$, then $\|X\|_r \le a(1 - \alpha r)^{-1/r}$. Computed for
    shifted Pareto laws, up to $\alpha r = 0.99$. It is sharp.
    """
    return integrated(a, r, alpha_r, shift) <= bound(a, r, alpha_r)


@claim("prop-d.10/pareto", given=PARETO, source="derived", cost=2e5)
def pareto(a: float, r: float, alpha_r: float) -> Comparison:
    r"""For $X = aU^{-\alpha}$ with $U$ uniform, and $\alpha r < 1$: $\|X\|_r = a(1 - \alpha r)^{-1/r}$."""
    return equal(integrated(a, r, alpha_r, shift=0), bound(a, r, alpha_r))


@claim("prop-d.10/simulated", given={**PARETO, "alpha_r": hundredths(0.01, 0.45)}, source="derived", cost=2e5)
def simulated(a: float, r: float, alpha_r: float) -> Comparison:
    r"""Draws of $X = aU^{-\alpha}$, with $U$ uniform, have $\|X\|_r = a(1 - \alpha r)^{-1/r}$. Sampled for
    $\alpha r \le 0.45$: from $1/2$ on, $X^r$ has no variance.
    """
    size = moment(lambda rng, n: a * (1 - rng.random(n)) ** (-alpha_r / r), r, low=0)
    return equal(size, bound(a, r, alpha_r))


@claim("prop-d.10/without-factor", given=GIVEN, expect="refuted", source="derived")
def without_factor(a: float, r: float, alpha_r: float, shift: float) -> Comparison:
    r"""Wrong: $\|X\|_r \le a$, without the factor $(1 - \alpha r)^{-1/r}$."""
    return integrated(a, r, alpha_r, shift) <= a


@claim(
    "prop-d.10/first-moment-factor",
    given={**GIVEN, "r": st.floats(1, 16)},
    expect="refuted",
    source="derived",
)
def first_moment_factor(a: float, r: float, alpha_r: float, shift: float) -> Comparison:
    r"""Wrong: $\|X\|_r \le a/(1 - \alpha)$ for every $r$ with $\alpha r < 1$. That is the bound for $r = 1$,
    and it fails for $r > 1$.
    """
    return integrated(a, r, alpha_r, shift) <= bound(a, 1, alpha_r / r)
