"""Indexing and reductions, a quantity inside a sample, and plain loops. Each true claim is an equality."""

import math

import numpy as np
from hypothesis import strategies as st
from scipy.special import ndtr

from lemmaprobe import each, mean, moment, probability, sample

from ._pair import Pairs

pair = Pairs(globals())
ERROR_SIZE = pair.error_sizes


@pair.short_by(0.03, "descent", {"a": st.floats(0.1, 0.95)})
def descent(a, *, factor=1):
    r"""For $x_{t+1} = a x_t + g_t$: $E x_{t+1}^2 \le a^2 E x_t^2 + 1$."""
    weights = np.triu(a ** abs(np.subtract.outer(range(6), range(6))))
    size = mean(sample(lambda rng, n: rng.standard_normal((n, 6)) @ weights, cost=8) ** 2)
    return size[1:] <= factor * (a**2 * size[:-1] + 1)


@pair.short_by(0.03, "trace-of-covariance", {"d": st.integers(1, 4), "shift": st.floats(0, 10)})
def trace_of_covariance(d, shift, *, factor=1):
    r"""A shifted standard normal vector has $\mathrm{tr}\, E xx^\top - \|Ex\|^2 \le d$."""
    x = sample(lambda rng, n: rng.normal(shift, 1, (n, d)))
    centre = mean(x)
    return np.trace(mean(x[:, :, None] * x[:, None, :])) - centre @ centre <= factor * d


@pair.short_by(0.05, "largest-mean", {"d": st.integers(1, 8)})
def largest_mean(d, *, factor=1):
    r"""The order statistics of $d$ uniforms have $\max_i E U_{(i)} \le d / (d + 1)$."""
    return mean(lambda rng, n: np.sort(rng.random((n, d))), 0, 1).max() <= factor * d / (d + 1)


@pair.short_by(0.1, "centred-tail", {"t": st.floats(0, 3), "shift": st.floats(-5, 5)})
def centred_tail(t, shift, *, factor=1):
    r"""A shifted exponential has $P(X - EX \ge t) \le e^{-1 - t}$."""
    x = sample(lambda rng, n: shift + rng.exponential(1, n))
    return probability(x - mean(x) >= t) <= factor * math.exp(-1 - t)


@pair.short_by(0.8, "rare-centred-tail", {"t": st.floats(4.5, 6)})
def rare_centred_tail(t, *, factor=1):
    r"""A normal variable has $P(X - EX \ge t) \le \Phi(-t)$, down to $10^{-9}$."""
    x = sample(lambda rng, n: rng.normal(2, 1, n))
    return probability(x - mean(x) >= t) <= factor * ndtr(-t)


@pair.short_by(0.05, "central-moment", {"r": st.floats(1, 6)})
def central_moment(r, *, factor=1):
    r"""A uniform variable has $\|U - EU\|_r \le (r + 1)^{-1/r} / 2$."""
    u = sample(lambda rng, n: rng.random(n))
    return moment(u - mean(u), r) <= factor * (r + 1) ** (-1 / r) / 2


@pair.short_by(0.1, "ruin", {"k": st.integers(2, 4)})
def ruin(k, *, factor=1):
    r"""A simple walk takes at most $k^2$ steps on average to reach $\pm k$."""

    def steps(rng):
        place = count = 0
        while abs(place) < k:
            place, count = place + (1 if rng.random() < 0.5 else -1), count + 1
        return count

    return mean(each(steps), low=0) <= factor * k**2


@pair.short_by(0.1, "records", {"n": st.integers(2, 12)})
def records(n, *, factor=1):
    r"""Among $n$ draws there are at most $\sum_{k \le n} 1/k$ records on average."""

    def count(rng):
        best, found = 0.0, 0
        for x in rng.random(n).tolist():
            best, found = max(best, x), found + (x > best)
        return found

    return mean(each(count), 0, n) <= factor * sum(1 / k for k in range(1, n + 1))
