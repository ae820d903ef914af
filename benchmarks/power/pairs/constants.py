"""Unknown constants in a bound, an exponent, an event, a sample size and a hypothesis."""

import math

from hypothesis import assume
from hypothesis import strategies as st
from scipy.special import chdtrc

from lemmaprobe import exact, mean, moment, probability, sample

from ._pair import Pairs

pair = Pairs(globals())
ERROR_SIZE = pair.error_sizes

SMALL, LARGE = {"c": "small"}, {"C": "large"}
STEPS, LONGER = {"n": st.integers(1, 50)}, {"n": [4**k for k in range(2, 9)]}


def diverging(name, given, limits, constants, **edit):
    return pair(name, given=given, limits=limits, constants=constants, edit=edit, error="diverges")


def walk(n):
    return sample(lambda rng, size: 2.0 * rng.binomial(n, 0.5, size) - n)


@diverging("walk-from-below", STEPS, LONGER, SMALL, power=0.75)
def walk_from_below(n, c, *, power=0.5):
    r"""A sum of $n$ signs has $E|S_n| \ge c \sqrt n$. The false K is about $n^{1/4}$."""
    return moment(walk(n), 1) >= c * n**power


@diverging("walk-exponent", STEPS | {"s": st.floats(0.5, 2.5)}, LONGER, SMALL, power=0.5)
def walk_exponent(n, s, c, *, power=1):
    r"""$P(|S_n| \ge t) \le 2 e^{-c t^2 / n}$, at $t = s \sqrt n$. The false K is about $\sqrt n$."""
    t = s * math.sqrt(n)
    return probability(abs(walk(n)) >= t) <= 2 * math.exp(-c * t**2 / n**power)


@diverging("rare-exponent", {"t": st.floats(0.5, 4)}, {"t": [1.5, 3, 6, 12, 24]}, SMALL, power=2)
def rare_exponent(t, c, *, power=1):
    r"""An exponential variable has $P(X > t) \le e^{-ct}$, down to $10^{-11}$. The false K is $t$."""
    return probability(lambda rng, n: rng.exponential(1, n) > t) <= math.exp(-c * t**power)


@diverging(
    "factor-and-exponent",
    {"d": st.integers(1, 20), "x": st.floats(0.1, 10)},
    {"x": [2**k for k in range(2, 10)]},
    SMALL | LARGE,
    power=1.5,
)
def factor_and_exponent(d, x, c, C, *, power=1):
    r"""$P(\chi^2_d > 2d + x) \le C e^{-cx}$. A large C alone makes the bound pass 1."""
    return exact(chdtrc(d, 2 * d + x)) <= C * math.exp(-c * x**power)


@diverging(
    "rare-threshold",
    {"d": st.integers(1, 4), "x": st.floats(1, 3)},
    {"x": [1.5, 3, 6, 12, 24]},
    LARGE,
    tail=0,
)
def rare_threshold(d, x, C, *, tail=1):
    r"""$P(\chi^2_d > C(d + x)) \le e^{-x}$. The false K is about $2x$."""
    return probability(sample(lambda rng, n: rng.chisquare(d, n)) > C * (d + tail * x)) <= math.exp(-x)


@diverging(
    "sample-size", {"eps": st.floats(0.2, 0.9)}, {"eps": [4.0**-k for k in range(1, 7)]}, LARGE, power=1.5
)
def sample_size(eps, C, *, power=2):
    r"""With $k = C / \varepsilon^2$: $P(|\chi^2_k / k - 1| > \varepsilon) \le 1/10$."""
    k = math.ceil(C / eps**power)
    return probability(lambda rng, n: abs(rng.chisquare(k, n) / k - 1) > eps) <= 0.1


@diverging(
    "enough-samples",
    {"n": st.integers(1, 10**5), "d": st.integers(1, 8)},
    {"d": [4**k for k in range(1, 7)]},
    LARGE,
    power=0.5,
)
def enough_samples(n, d, C, *, power=1):
    r"""If $n \ge Cd$, the mean of $n$ standard normal vectors has $E\|\bar g\|^2 \le 1/4$. K is $4$."""
    assume(n >= C * d**power)
    return mean(lambda rng, size: rng.chisquare(d, size) / n) <= 0.25


@pair("no-constant-serves", given=STEPS, limits=LONGER, constants=SMALL, edit={"chance": 0.55}, error=1 / 11)
def no_constant_serves(n, c, *, chance=0.45):
    r"""$P(|S_n| \ge c \sqrt n) \ge 0.45$. At $n = 2$ it is $1/2$ at most, whatever $c$ is."""
    return probability(abs(walk(n)) >= c * math.sqrt(n)) >= chance
