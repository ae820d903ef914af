r"""Assumption 2.4: the trajectory small-ball condition, for Gaussian noise.

For a window of length $k$, $v \ne 0$ and $\varepsilon > 0$, whatever the state $x_0$ before the window:
$P(\frac1k \sum_{t=1}^k \langle v, x_t \rangle^2 \le \varepsilon v^T \Gamma_k v) \le (c\varepsilon)^\alpha$.

Parameters:
    k: the length of the window
    windows: $T/k$
"""

import math

import numpy as np
from hypothesis import strategies as st

from lemmaprobe import Comparison, Quantity, claim, equal, probability, sample
from lemmaprobe.noise import Gaussian, Noise, Rademacher
from lemmaprobe.strategies import System, Vector, log_uniform, systems, unit_vectors

from ._setting import build, integers
from ._small_ball import Start, Window, starts

DIRECTION = {"system": systems(), "vector": unit_vectors(), "d": integers(1, 32)}
GIVEN = {**DIRECTION, "start": starts(100), "k": integers(1, 32), "eps": log_uniform(1e-12, 0.5)}
SIMULATED = {**GIVEN, "start": starts(10), "d": integers(1, 8), "k": integers(1, 8)}


def window(
    system: System, vector: Vector, d: int, start: Start, k: int, noise: Noise | None = None
) -> Window:
    lds = build(system, d, noise or Gaussian())
    return Window(lds, vector.build(d), start.build(lds), k)


def small_ball(system: System, vector: Vector, d: int, start: Start, k: int, eps: float) -> Quantity:
    seen = window(system, vector, d, start, k)
    return seen.computed(eps * seen.level)


def bound(eps: float, alpha: float = 0.5) -> float:
    return (math.e * eps) ** alpha


@claim("assumption-2.4", given=GIVEN, limits={"k": [64, 128], "d": [64]}, source="cited", cost=2e5)
def gaussian(system: System, vector: Vector, d: int, start: Start, k: int, eps: float) -> Comparison:
    r"""For Gaussian noise, any $A$, any state $x_0$ before the window, $v \ne 0$ and $\varepsilon > 0$:
    $P(\frac1k \sum_{t=1}^k \langle v, x_t \rangle^2 \le \varepsilon v^T \Gamma_k v) \le \sqrt{e\varepsilon}$.
    The probability is computed. The exponent $1/2$ is sharp, and the constant is within a factor 2.07.
    """
    return small_ball(system, vector, d, start, k, eps) <= bound(eps)


@claim("assumption-2.4/one-step", given={**DIRECTION, "eps": GIVEN["eps"]}, source="derived", cost=4e5)
def one_step(system: System, vector: Vector, d: int, eps: float) -> list[Comparison]:
    r"""For Gaussian noise, $k = 1$ and $x_0 = 0$, the small-ball probability over $\sqrt{e\varepsilon}$ lies
    between $(1 - \varepsilon/6) \sqrt{2/(\pi e)}$ and $\sqrt{2/(\pi e)} = 0.484$, which is thus its limit as
    $\varepsilon \to 0$.
    """
    ratio, limit = (
        small_ball(system, vector, d, Start(), 1, eps) / bound(eps),
        math.sqrt(2 / math.pi / math.e),
    )
    return [ratio >= (1 - eps / 6) * limit, ratio <= limit]


@claim(
    "assumption-2.4/simulated", given={**SIMULATED, "eps": log_uniform(0.4, 2)}, source="derived", cost=2e5
)
def simulated(system: System, vector: Vector, d: int, start: Start, k: int, eps: float) -> Comparison:
    r"""For Gaussian noise, the computed $P(\frac1k \sum_{t=1}^k \langle v, x_t \rangle^2 \le \tau)$ equals
    its frequency among runs of $x_{t+1} = A x_t + w_t$ from $x_0$. So that a sample can see the event, $\tau$
    is $\varepsilon v^T \Gamma_k v$ plus the left side's value without noise.
    """
    seen, v = window(system, vector, d, start, k), vector.build(d)
    lds, threshold = seen.lds, eps * seen.level + float(np.mean(seen.centre**2))
    x0, root = start.build(lds), lds.factored_noise_cov().root

    def small(rng: np.random.Generator, n: int) -> np.ndarray:
        x, energy = x0, np.zeros(n)
        for _ in range(k):
            x = x @ lds.A.T + lds.noise.draw(rng, (n, d)) @ root
            energy += (x @ v) ** 2
        return energy / k <= threshold

    frequency = probability(sample(small, cost=1 + k * (1 + 0.7 * d)))
    return equal(frequency, seen.computed(threshold))


@claim("assumption-2.4/first-power", given=GIVEN, expect="refuted", source="derived")
def first_power(system: System, vector: Vector, d: int, start: Start, k: int, eps: float) -> Comparison:
    r"""Wrong: the Gaussian small-ball probability is at most $e\varepsilon$, with $\alpha = 1$ in place of
    $\alpha = 1/2$.
    """
    return small_ball(system, vector, d, start, k, eps) <= bound(eps, alpha=1)


@claim(
    "assumption-2.4/whole-horizon",
    given={**GIVEN, "windows": st.integers(1, 8)},
    expect="refuted",
    source="derived",
)
def whole_horizon(
    system: System, vector: Vector, d: int, start: Start, k: int, eps: float, windows: int
) -> Comparison:
    r"""Wrong: $P(\frac1k \sum_{t=1}^k \langle v, x_t \rangle^2 \le \varepsilon v^T \Gamma_T v) \le
    \sqrt{e\varepsilon}$, with $\Gamma_T$ in place of $\Gamma_k$, for a horizon $T$ of several windows.
    """
    level = window(system, vector, d, start, windows * k).level
    return window(system, vector, d, start, k).computed(eps * level) <= bound(eps)


@claim(
    "assumption-2.4/rademacher",
    given={**DIRECTION, "d": integers(1, 8), "k": integers(1, 4), "eps": log_uniform(1e-4, 0.1)},
    expect="refuted",
    source="derived",
)
def rademacher(system: System, vector: Vector, d: int, k: int, eps: float) -> Comparison:
    r"""Wrong: the small-ball probability is at most $\sqrt{e\varepsilon}$ for Rademacher noise too, from
    $x_0 = 0$. With $A = 0$, $\Sigma_W = I$, $k = 1$ and $v = (1, 1)$ it is $1/2$ for every $\varepsilon < 2$.
    """
    seen = window(system, vector, d, Start(), k, Rademacher())
    return seen.sampled(eps * seen.level) <= bound(eps)
