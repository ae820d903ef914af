"""The Dvoretzky–Kiefer–Wolfowitz inequality: the empirical distribution function is uniformly close.

With the constant of P. Massart, Annals of Probability 18 (1990). A uniform law stands for every continuous
one.
"""

import numpy as np
from hypothesis import strategies as st

from lemmaprobe import Comparison, claim, probability, sample

GIVEN = {"n": st.integers(1, 20), "eps": st.floats(0.05, 0.35)}


@claim("dkw", GIVEN, source="cited")
def dkw(n: int, eps: float) -> Comparison:
    r"""$P(\sup_x |F_n(x) - F(x)| > \varepsilon) \le 2 e^{-2n\varepsilon^2}$."""
    ordered = sample(lambda rng, size: np.sort(rng.random((size, n))))
    steps = np.arange(n + 1) / n
    distance = np.maximum(steps[1:] - ordered, ordered - steps[:-1]).max(axis=1)
    return probability(distance > eps) <= 2 * np.exp(-2 * n * eps**2)


@claim("dkw/one-sided-constant", GIVEN, source="derived", expect="refuted")
def one_sided_constant(n: int, eps: float) -> Comparison:
    """Wrong: without the factor 2, which only the one-sided bound can spare."""
    return dkw(n, eps).left <= np.exp(-2 * n * eps**2)
