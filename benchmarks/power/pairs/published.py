"""Statements that were false in print, each beside its mended form."""

import math

import numpy as np
from hypothesis import strategies as st

from lemmaprobe import exact, lesssim, mean, sample

from ._pair import Pairs

pair = Pairs(globals())
ERROR_SIZE = pair.error_sizes


# Worst at p = 1 and λ = 3 − 3√(3/5), where the logarithm of the ratio is 12 − 3√15.
@pair(
    "bernstein-mgf",
    given={"p": st.floats(0, 1), "lam": st.floats(-2.9, 2.9)},
    edit={"centred": False},
    error=1 - math.exp(3 * math.sqrt(15) - 12),
)
def bernstein_mgf(p, lam, *, centred=True):
    r"""$|X| \le 1$ and $EX = 0$ give $E e^{\lambda X} \le \exp(\lambda^2 EX^2 / (2 (1 - |\lambda|/3)))$ for
    $|\lambda| < 3$. Vershynin's High-Dimensional Probability, Exercise 2.8.5, lacked $EX = 0$.
    """
    shift = p if centred else 0
    mean_square = p * (1 - shift) ** 2 + (1 - p) * shift**2
    mgf = mean(lambda rng, n: np.exp(lam * ((rng.random(n) < p) - shift)), low=0, high=math.exp(3))
    return mgf <= math.exp(lam**2 * mean_square / (2 * (1 - abs(lam) / 3)))


# At n = 1 the printed right side is 0.
@pair(
    "matrix-bernstein",
    given={"n": st.integers(1, 16), "copies": st.integers(1, 16)},
    limits={"n": [4, 8, 16, 32, 64], "copies": [4, 16, 64, 256, 1024]},
    edit={"offset": 0},
    error=1.0,
)
def matrix_bernstein(n, copies, *, offset=1):
    r"""Independent centred symmetric $n \times n$ matrices with $\|X_i\| \le 1$ have
    $E\|\sum X_i\| \lesssim \|\sum E X_i^2\|^{1/2} \sqrt L + L$ with $L = 1 + \log n$. The same book's
    Exercise 5.4.11 had $L = \log n$. Here each $X_i$ is a sign in one entry and in its mirror image.
    """

    def norms(signs):
        return abs(np.linalg.eigvalsh(signs)).max(axis=1)  # reads the lower triangle only

    sums = sample(lambda rng, size: 2.0 * rng.binomial(copies, 0.5, (size, n, n)) - copies, cost=12 * n**2)
    level = offset + math.log(n)
    return lesssim(mean(sums.map(norms), low=0), math.sqrt(n * copies * level) + level)


# Worst at the decay 1/2 and the largest T, where the ratio is half the root of the harmonic number.
@pair(
    "adam-gradient-sum",
    given={"T": st.integers(1, 200), "decay": st.floats(0, 2)},
    edit={"mended": False},
    error=1 - 2 / math.sqrt(sum(1 / t for t in range(1, 201))),
)
def adam_gradient_sum(T, decay, *, mended=True):
    r"""$\sum_{t \le T} |g_t|/\sqrt t \le \sqrt{1 + \log T}\, \|g\|_2$, here for $g_t = t^{-a}$. Lemma 10.3 of
    Kingma and Ba's Adam has $2 \|g\|_\infty \|g\|_2$ on the right.
    """
    t = np.arange(1.0, T + 1)
    g = t**-decay
    factor = math.sqrt(1 + math.log(T)) if mended else 2 * g.max()
    return exact((g / np.sqrt(t)).sum()) <= factor * np.linalg.norm(g)
