r"""Proposition D.9: from a tail bound $P(|X| \ge t) \le Ce^{-g(t)}$ to moments.

The largest $|X|$ with such a tail is $g^{-1}(\log C + E)$, with $E$ exponential. The claims take that one.

Parameters:
    g: $g^{-1}$ is a power, with one exponent below its knee and another above
    t_over_scale: $t$ over the scale of $g$
"""

import math
from dataclasses import dataclass

from hypothesis import strategies as st

from lemmaprobe import Comparison, Quantity, claim, exact, regime
from lemmaprobe.strategies import log_uniform
from lemmaprobe.strategies.matrix import SCALES
from lemmaprobe.strategies.scalar import hundredths

from ._quadrature import root_of_integral

SHARP = 1 + 1 / math.e


@dataclass(frozen=True)
class Rate:
    """g⁻¹(u) = scale · (u/knee)^a, where a is `below` up to the knee and `above` past it.

    g(t)/t is nondecreasing if both are at most 1. Bernstein's min(t², t) has 1/2 and 1.
    """

    below: float
    above: float
    knee: float = 1.0
    scale: float = 1.0

    def __call__(self, t: float) -> float:
        return self.knee * (t / self.scale) ** (1 / (self.below if t < self.scale else self.above))

    def inverse(self, u: float) -> float:
        return self.scale * (u / self.knee) ** (self.below if u < self.knee else self.above)


RATES = st.builds(Rate, hundredths(0.01, 1), hundredths(0.01, 1), log_uniform(0.1, 100), SCALES)
GIVEN = {"g": RATES, "C": log_uniform(1, 1e4), "r": log_uniform(1, 64)}


def extreme_moment(g: Rate, C: float, r: float) -> Quantity:
    """‖g⁻¹(log C + E)‖_r. What lies past the end of the integral is below 1e-20 of it."""
    regime("g", "power" if g.below == g.above else "convex bend" if g.below > g.above else "concave bend")
    low = math.log(C)
    kinks = [g.knee, g.below * r, g.above * r, low + 1]
    high = low + 3 * r * max(1, g.above) + 60
    return root_of_integral(lambda u: r * math.log(g.inverse(u)) + low - u, low, high, kinks, r)


def bound(g: Rate, C: float, r: float, constant: float = SHARP) -> float:
    return constant * g.inverse(r + math.log(C))


@claim("prop-d.9", given=GIVEN, limits={"r": [128, 256]}, source="derived", cost=1e5)
def tail_to_moments(g: Rate, C: float, r: float) -> Comparison:
    r"""Let $g$ be continuous with $g(0) = 0$, and let $g(t)/t$ be positive and nondecreasing for $t > 0$. If
    $P(|X| \ge t) \le Ce^{-g(t)}$ with $C \ge 1$, then $\|X\|_r \le (1 + 1/e)\, g^{-1}(r + \log C)$ for
    $r \ge 1$. Computed for the largest such $X$. The constant is sharp.
    """
    return extreme_moment(g, C, r) <= bound(g, C, r)


@claim(
    "prop-d.9/superlinear",
    given={"g": RATES, "t_over_scale": log_uniform(0.01, 10), "c": log_uniform(1, 10)},
    source="derived",
    cost=1e5,
)
def superlinear(g: Rate, t_over_scale: float, c: float) -> Comparison:
    r"""(Eq. D.1.) If $g(t)/t$ is nondecreasing, $g(ct) \ge c\, g(t)$ for $c \ge 1$, with equality for linear
    $g$.
    """
    t = t_over_scale * g.scale
    return exact(c * g(t)) <= g(c * t)


@claim("prop-d.9/sharp", given={"a": log_uniform(1e-6, 0.3)}, source="derived", cost=4e5)
def sharp(a: float) -> Comparison:
    r"""No constant below $1 + 1/e$ serves. Let $g^{-1}(u)$ be $u^a$ below 1 and $u$ above, and $r = C = 1$.
    Then $X = g^{-1}(E)$, with $E$ exponential, has $E X \ge (1 + 1/e - a)\, g^{-1}(1)$ for every $a > 0$.
    """
    g = Rate(below=a, above=1)
    return extreme_moment(g, 1, 1) >= bound(g, 1, 1, SHARP - a)


@claim("prop-d.9/constant-one", given=GIVEN, expect="refuted", source="derived")
def constant_one(g: Rate, C: float, r: float) -> Comparison:
    r"""Wrong: $\|X\|_r \le g^{-1}(r + \log C)$, with 1 in place of $1 + 1/e$. It holds for every pure power
    $g$.
    """
    return extreme_moment(g, C, r) <= bound(g, C, r, constant=1)


@claim("prop-d.9/without-log-c", given=GIVEN, expect="refuted", source="derived")
def without_log_c(g: Rate, C: float, r: float) -> Comparison:
    r"""Wrong: $\|X\|_r \le (1 + 1/e)\, g^{-1}(r)$, without $\log C$."""
    return extreme_moment(g, C, r) <= bound(g, 1, r)


@claim("prop-d.9/sublinear", given={"C": GIVEN["C"], "r": GIVEN["r"]}, expect="refuted", source="derived")
def sublinear(C: float, r: float) -> Comparison:
    r"""Wrong: $\|X\|_r \le (1 + 1/e)\, g^{-1}(r + \log C)$ for $g(t) = t^{1/4}$, whose $g(t)/t$ decreases."""
    g = Rate(below=4, above=4)
    return extreme_moment(g, C, r) <= bound(g, C, r)
