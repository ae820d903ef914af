r"""Bernstein's inequality: a sum of sub-exponential variables has two tails.

As in R. Vershynin, High-Dimensional Probability (2018), Section 2.8. Here the $X_i$ are centred standard
exponentials.
"""

from math import exp

from hypothesis import strategies as st
from scipy.special import gammainc, gammaincc

from lemmaprobe import Comparison, claim, exact

GIVEN = {"n": st.integers(1, 100), "t": st.floats(0.1, 50)}
LIMITS = {"t": [2**k for k in range(3, 10)]}


@claim("bernstein", GIVEN, limits=LIMITS, constants={"c": "small"}, source="cited")
def bernstein(n: int, t: float, c: float) -> Comparison:
    r"""There is a $c > 0$ with $P(|\sum_{i \le n} X_i| \ge t) \le 2 \exp(-c \min(t^2/n, t))$."""
    return exact(gammaincc(n, n + t) + gammainc(n, max(n - t, 0))) <= 2 * exp(-c * min(t**2 / n, t))


@claim(
    "bernstein/gaussian-tail",
    GIVEN,
    limits=LIMITS,
    constants={"c": "small"},
    source="derived",
    expect="unbounded",
)
def gaussian_tail(n: int, t: float, c: float) -> Comparison:
    r"""Wrong: $2 \exp(-c t^2/n)$ for all $t$."""
    return bernstein(n, t, c).left <= 2 * exp(-c * t**2 / n)
