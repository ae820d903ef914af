"""Inequalities with no sampling, written naively: rounding must not refute them."""

import math
from fractions import Fraction

from hypothesis import strategies as st

from lemmaprobe import exact

from ._pair import Pairs

pair = Pairs(globals())
ERROR_SIZE = pair.error_sizes


# Worst at x = 0.84.
@pair("logarithm-lower", given={"x": st.floats(0, 1)}, edit={"a": 0.4}, error=0.0302)
def logarithm_lower(x, *, a=1):
    r"""$x/(1 + ax) \le \log(1 + x)$ with $a = 1$."""
    return exact(x / (1 + a * x)) <= math.log(1 + x)


@pair(
    "pinsker",
    given={"p": st.floats(0.01, 0.99), "q": st.floats(0.01, 0.99)},
    edit={"c": 2.02},
    error=1 - 2 / 2.02,
)
def pinsker(p, q, *, c=2):
    r"""For two coins, $c (p - q)^2 \le \mathrm{KL}(p, q)$ with $c = 2$. Tight as both tend to $1/2$."""
    return exact(c * (p - q) ** 2) <= p * math.log(p / q) + (1 - p) * math.log((1 - p) / (1 - q))


@pair("stirling-upper", given={"n": st.integers(1, 100)}, edit={"c": 2.65}, error=1 - 2.65 / math.e)
def stirling_upper(n, *, c=math.e):
    r"""$n! \le c\, n^{n + 1/2} e^{-n}$ with $c = e$. Equality at $n = 1$ alone."""
    return exact(math.gamma(n + 1)) <= c * n ** (n + 0.5) * math.exp(-n)


@pair(
    "integer-root", given={"n": st.integers(1, 1000)}, edit={"best": 2}, error=1 - 2 ** (1 / 2) / 3 ** (1 / 3)
)
def integer_root(n, *, best=3):
    r"""Among the integers, $n^{1/n}$ is largest at $n = 3$."""
    return exact(n ** (1 / n)) <= best ** (1 / best)


@pair(
    "nesbitt",
    given={"a": st.integers(1, 100), "b": st.integers(1, 100), "c": st.integers(1, 100)},
    edit={"least": Fraction(50, 33)},
    error=0.01,
)
def nesbitt(a, b, c, *, least=Fraction(3, 2)):
    r"""$a/(b + c) + b/(a + c) + c/(a + b) \ge 3/2$. Equality at $a = b = c$."""
    return exact(Fraction(a, b + c) + Fraction(b, a + c) + Fraction(c, a + b)) >= exact(least)


@pair(
    "young",
    given={"a": st.floats(0.1, 10), "b": st.floats(0.1, 10), "p": st.floats(1.1, 5)},
    edit={"c": 0.99},
    error=0.01,
)
def young(a, b, p, *, c=1):
    r"""$ab \le c (a^p/p + b^q/q)$ with $c = 1$ and $1/p + 1/q = 1$. Equality on $a^p = b^q$."""
    q = p / (p - 1)
    return exact(a * b) <= c * (a**p / p + b**q / q)


@pair(
    "bernoulli",
    given={"x": st.floats(0, 3), "r": st.floats(1, 5)},
    widen={"r": st.floats(0.9, 5)},
    error=1 - 4**0.9 / 3.7,
)
def bernoulli(x, r):
    r"""$1 + rx \le (1 + x)^r$ for $r \ge 1$."""
    return exact(1 + r * x) <= (1 + x) ** r


@pair(
    "power-times-exponential",
    given={"x": st.floats(0, 500), "k": st.integers(5, 20)},
    edit={"c": 0.99},
    error=0.01,
)
def power_times_exponential(x, k, *, c=1):
    r"""$x^k e^{-x} \le c (k/e)^k$ with $c = 1$. Equality at $x = k$, a narrow peak in a wide range."""
    return exact(x**k * math.exp(-x)) <= c * (k / math.e) ** k
