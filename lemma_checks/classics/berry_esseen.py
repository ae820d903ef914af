"""The Berry–Esseen theorem: the error of the normal approximation.

With the constant of I. Shevtsova, arXiv 1111.6554. Here the variables are coins, whose sum is binomial.

Parameters:
    p: the chance of heads
"""

import numpy as np
from hypothesis import strategies as st
from scipy.special import bdtr, ndtr

from lemmaprobe import Comparison, claim, exact

GIVEN = {"n": st.integers(1, 200), "p": st.floats(0.01, 0.99)}


@claim("berry-esseen", GIVEN, source="cited")
def berry_esseen(n: int, p: float, constant: float = 0.4748) -> Comparison:
    r"""The standardized sum of $n$ i.i.d. variables has
    $\sup_x |F_n(x) - \Phi(x)| \le 0.4748\, E|X - EX|^3 / (\sigma^3 \sqrt n)$.
    """
    k, sigma = np.arange(n + 1), np.sqrt(p * (1 - p))
    cdf, normal = bdtr(k, n, p), ndtr((k - n * p) / (sigma * np.sqrt(n)))
    distance = max(np.max(cdf - normal), np.max(normal - np.append(0, cdf[:-1])))
    return exact(distance) <= constant * (p**2 + (1 - p) ** 2) / (sigma * np.sqrt(n))


@claim("berry-esseen/fair-coin-constant", GIVEN, source="derived", expect="refuted")
def fair_coin_constant(n: int, p: float) -> Comparison:
    r"""Wrong: the constant $1/\sqrt{2\pi}$, which is that of a fair coin."""
    return berry_esseen(n, p, constant=1 / np.sqrt(2 * np.pi))
