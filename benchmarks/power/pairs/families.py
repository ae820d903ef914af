"""Statements about every law, matrix or function. Each false one fails only near a known extremal case."""

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st

from lemmaprobe import exact, mean, probability, psd_leq, sample
from lemmaprobe.strategies import bounded_differences, convex_functions, free_psd_matrices, laws

from ._pair import Pairs

pair = Pairs(globals())
ERROR_SIZE = pair.error_sizes


@pair.short_by(0.01, "fourth-central-moment", {"law": laws(0, 1)})
def fourth_central_moment(law, *, factor=1):
    r"""On $[0, 1]$: $E(X - EX)^4 \le 1/12$. A coin with a chance of $1/2 - 1/\sqrt{12}$ attains it."""
    return exact(law.weights @ (law.values - law.mean) ** 4) <= factor / 12


@pair.short_by(0.05, "chebyshev-three-points", {"law": laws(-1, 1)})
def chebyshev_three_points(law, *, factor=1):
    r"""$P(|X - EX| \ge 2\sigma) \le 1/4$. Two atoms reach $1/5$, and it takes three to attain it."""
    assume(law.variance > 1e-12)
    return exact(law.weights @ ((law.values - law.mean) ** 2 >= 4 * law.variance)) <= factor / 4


@pair(
    "every-sample-mean",
    given={"law": laws(0, 1), "n": st.integers(1, 8)},
    edit={"rate": 3},
    error=1 - 2 * np.exp(-0.75),
)
def every_sample_mean(law, n, *, rate=2):
    r"""On $[0, 1]$: $P(\bar X_n - EX \ge 1/2) \le e^{-n/2}$. The edit fails for one fair coin."""
    average = sample(lambda rng, size: law.draw(rng, (size, n))).mean(axis=1)
    return probability(average - law.mean >= 0.5) <= np.exp(-rate * n / 4)


@pair.short_by(0.01, "kantorovich-free", {"a": free_psd_matrices(3, 1, 4)})
def kantorovich_free(a, *, factor=1):
    r"""With a spectrum in $[1, 4]$: $A_{11} (A^{-1})_{11} \le 25/16$. It takes both ends, at 45 degrees."""
    return exact(a[0, 0] * np.linalg.inv(a)[0, 0]) <= factor * 25 / 16


@pair("anticommutator", given=dict.fromkeys("ab", free_psd_matrices(2)), edit={"floor": 0.245}, error=0.02)
def anticommutator(a, b, *, floor=0.25):
    r"""For $0 \preceq A, B \preceq I$: $-(AB + BA) \preceq I/4$. Two projections at 60 degrees attain it."""
    return psd_leq(-(a @ b + b @ a), floor * np.eye(2))


@pair.short_by(
    0.05, "bounded-variance", {"f": bounded_differences(), "n": st.integers(3, 8), "p": st.floats(0.05, 0.95)}
)
def bounded_variance(f, n, p, *, factor=1):
    r"""$\mathrm{Var} f \le \sum c_i^2 / 4$. The sum of fair coins attains it."""
    value = sample(lambda rng, size: f(rng.random((size, n)) < p))
    return mean(value**2, 0, n**2) - mean(value, -n, n) ** 2 <= factor * np.sum(f.differences(n) ** 2) / 4


@pair.short_by(0.02, "huber", {"f": convex_functions()})
def huber(f, *, factor=1):
    r"""Three steps of gradient descent from $1$ leave $f \le 1/14$. Huber's function attains it."""
    x = 1.0
    for _ in range(3):
        x -= f.gradient(x)
    return exact(f(x)) <= factor / 14


@pair("heavy-ball", given={"f": convex_functions()}, edit={"step": 1 / 9, "momentum": 4 / 9}, error=1)
def heavy_ball(f, *, step=1 / 13, momentum=0):
    r"""With $\mu = 1$ and $L = 25$, 80 steps shrink the error a hundredfold.

    Polyak's momentum does far better on every quadratic, and cycles for ever on some other functions.
    """
    f, x, before = f.build(1, 25), 3.3, 3.3
    for _ in range(80):
        x, before = x - step * f.gradient(x) + momentum * (x - before), x
    return exact(abs(x)) <= 0.033
