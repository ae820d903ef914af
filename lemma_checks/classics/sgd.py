r"""The rate of stochastic gradient descent: linear, down to a floor set by the noise.

For constant steps, as in F. Bach and E. Moulines, Non-asymptotic analysis of stochastic approximation
algorithms for machine learning, NeurIPS 2011. Here $L = 1$, $x^* = 0$, and the gradient's noise is additive
and Gaussian.

Parameters:
    step: $\gamma$
"""

import numpy as np
from hypothesis import strategies as st

from lemmaprobe import Comparison, claim, mean, sample
from lemmaprobe.strategies import Convex, convex_functions, log_uniform

GIVEN = {"f": convex_functions(), "sigma": log_uniform(0.1, 10)}
GIVEN |= {"mu": st.floats(0.05, 1), "step": st.floats(0.05, 1)}
STEPS = np.arange(1, 9)


@claim("sgd", GIVEN, source="cited")
def sgd(f: Convex, mu: float, step: float, sigma: float) -> list[Comparison]:
    r"""For $\mu$-strongly convex, $L$-smooth $f$, $\gamma \le 1/L$ and $e_t = E\|x_t - x^*\|^2$:
    $e_{t+1} \le (1 - \gamma\mu) e_t + \gamma^2\sigma^2$, and so
    $e_t \le (1 - \gamma\mu)^t e_0 + \gamma\sigma^2/\mu$.
    """

    def path(rng: np.random.Generator, size: int) -> np.ndarray:
        xs = [np.ones((size, 1))]
        for _ in STEPS:
            xs.append(xs[-1] - step * (f.build(mu, 1).gradient(xs[-1]) + rng.normal(0, sigma, (size, 1))))
        return np.hstack(xs[1:])

    error, rate = mean(sample(path, cost=20 * len(STEPS)) ** 2, low=0), 1 - step * mu
    return [error[1:] <= rate * error[:-1] + (step * sigma) ** 2, error <= rate**STEPS + step * sigma**2 / mu]


@claim("sgd/squared-step", GIVEN, source="derived", expect="refuted")
def squared_step(f: Convex, mu: float, step: float, sigma: float) -> Comparison:
    r"""Wrong: a floor of $\gamma^2\sigma^2/\mu$."""
    return sgd(f, mu, step, sigma)[1].left <= (1 - step * mu) ** STEPS + (step * sigma) ** 2 / mu
