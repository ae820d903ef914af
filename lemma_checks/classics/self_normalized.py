r"""The self-normalized bound: the confidence ellipsoid of linear bandits.

Y. Abbasi-Yadkori, D. Pál and C. Szepesvári, Improved algorithms for linear stochastic bandits, NeurIPS 2011.
Here the noise $\eta_s$ is standard normal, and $x_s$ is the coordinate vector along which $|S|$ is largest so
far.

Parameters:
    ridge: $\lambda$
"""

import numpy as np
from hypothesis import strategies as st

from lemmaprobe import Comparison, claim, probability, sample
from lemmaprobe.strategies import log_uniform

GIVEN = {
    "d": st.integers(1, 3),
    "n": st.integers(1, 20),
    "ridge": log_uniform(0.1, 10),
    "delta": st.floats(0.02, 0.5),
}


@claim("self-normalized", GIVEN, source="cited")
def self_normalized(d: int, n: int, ridge: float, delta: float, volume: float = 1) -> Comparison:
    r"""With $S_t = \sum_{s \le t} \eta_s x_s$ and $V_t = \lambda I + \sum_{s \le t} x_s x_s^\top$,
    with probability $1 - \delta$, for all $t$:
    $\|S_t\|^2_{V_t^{-1}} \le 2 \log(\det(V_t / \lambda)^{1/2} / \delta)$.
    """

    def excess(rng: np.random.Generator, size: int) -> np.ndarray:
        s, v, path = np.zeros((size, d)), np.full((size, d), ridge), []
        for t in range(n):
            x = np.eye(d)[np.full(size, t) if t < d else abs(s).argmax(axis=1)]
            s, v = s + rng.standard_normal((size, 1)) * x, v + x
            path.append((s**2 / v - volume * np.log(v / ridge)).sum(axis=1))
        return np.stack(path, axis=1)

    return probability((sample(excess, cost=6 * n * d) <= 2 * np.log(1 / delta)).all()) >= 1 - delta


@claim("self-normalized/without-determinant", GIVEN, source="derived", expect="refuted")
def without_determinant(d: int, n: int, ridge: float, delta: float) -> Comparison:
    r"""Wrong: $\|S_t\|^2_{V_t^{-1}} \le 2 \log(1/\delta)$ for all $t$."""
    return self_normalized(d, n, ridge, delta, volume=0)
