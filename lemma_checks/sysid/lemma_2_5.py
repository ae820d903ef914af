"""Lemma 2.5: log-concave noise meets the small-ball condition, and is log-Sobolev on a bounded set.

Parameters:
    k: the length of the window
    power: the $a$ in the density $e^{-x^a}$
    length: of the interval to which that density is cut
"""

import math
from functools import partial
from typing import Any

import numpy as np

from lemmaprobe import Comparison, Quantity, claim, lesssim
from lemmaprobe.noise import Noise
from lemmaprobe.strategies import System, Vector, log_uniform, noises, systems, unit_vectors
from lemmaprobe.strategies.scalar import hundredths

from ._log_sobolev import Wave, entropy_and_energy, waves
from ._quadrature import Rule, uniform
from ._setting import build, integers
from ._small_ball import Start, Window, starts

GIVEN = {
    "system": systems(),
    "noise": noises(log_concave=True, sub_gaussian=None),
    "vector": unit_vectors(),
    "d": integers(1, 16),
    "start": starts(4),
    "k": integers(1, 8),
    "eps": log_uniform(0.01, 1),
}
SMALL = [4.0**-power for power in range(2, 7)]
BOUNDED_SET: dict[str, Any] = {
    "given": {"power": hundredths(1, 3), "length": log_uniform(0.1, 64), "f": waves()},
    "limits": {"length": [16, 64, 256, 1024, 4096]},
    "cost": 1e5,
}


def small_ball(
    system: System, noise: Noise, vector: Vector, d: int, start: Start, k: int, eps: float
) -> Comparison:
    lds = build(system, d, noise)
    window = Window(lds, vector.build(d), start.build(lds), k)
    return lesssim(window.sampled(eps * window.level), math.sqrt(eps))


def log_sobolev_sides(power: float, length: float, f: Wave) -> tuple[Quantity, Quantity, float]:
    """Ent f², E f′² and the diameter, for the density exp(−x^power) on [0, length], made isotropic."""

    def law(nodes: int, unit: float = 1) -> Rule:
        return uniform(0, length, nodes).tilted(lambda x: x**power).scaled(1 / unit)

    points, log_weights = law(400)
    deviation = math.sqrt(np.cov(points[:, 0], aweights=np.exp(log_weights), ddof=0))
    return *entropy_and_energy(partial(law, unit=deviation), f, nodes=400), length / deviation


@claim(
    "lemma-2.5",
    given=GIVEN,
    limits={"eps": SMALL, "d": [8, 16, 32, 64]},
    uses=["lemma-d.3", "lemma-d.4"],
    source="derived",
)
def log_concave(
    system: System, noise: Noise, vector: Vector, d: int, start: Start, k: int, eps: float
) -> Comparison:
    r"""For log-concave noise, any $A$, any state $x_0$ before the window, $v \ne 0$ and $\varepsilon > 0$:
    $P(\frac1k \sum_{t=1}^k \langle v, x_t \rangle^2 \le \varepsilon v^T \Gamma_k v) \lesssim
    \sqrt\varepsilon$, by the Carbery–Wright inequality. Laplace noise needs the constant $\sqrt 2$.
    """
    return small_ball(system, noise, vector, d, start, k, eps)


@claim(
    "lemma-2.5/long-windows",
    given={**GIVEN, "d": integers(1, 8), "k": integers(8, 16)},
    limits={"k": [8, 16, 32, 64, 128]},
    uses=["lemma-d.3", "lemma-d.4"],
    source="derived",
    cost=1e5,
)
def long_windows(
    system: System, noise: Noise, vector: Vector, d: int, start: Start, k: int, eps: float
) -> Comparison:
    r"""For log-concave noise, the constant in $P(\frac1k \sum_{t=1}^k \langle v, x_t \rangle^2 \le
    \varepsilon v^T \Gamma_k v) \lesssim \sqrt\varepsilon$ does not grow with the window's length $k$. An
    explosive $A$ keeps the order $\sqrt\varepsilon$ at any $k$.
    """
    return small_ball(system, noise, vector, d, start, k, eps)


@claim("lemma-2.5/log-sobolev", source="cited", **BOUNDED_SET)
def log_sobolev(power: float, length: float, f: Wave) -> Comparison:
    r"""An isotropic log-concave law on a set of diameter $D$ has
    $\mathrm{Ent} f^2 \lesssim 2D\, E\|\nabla f\|^2$. Checked on the line, where an exponential law cut to an
    interval shows that the order $D$ is sharp.
    """
    entropy, energy, diameter = log_sobolev_sides(power, length, f)
    return lesssim(entropy, 2 * diameter * energy)


@claim(
    "lemma-2.5/discrete-noise",
    given={**GIVEN, "noise": noises(log_concave=False)},
    limits={"eps": SMALL},
    expect="unbounded",
    source="derived",
    cost=4e5,
)
def discrete(
    system: System, noise: Noise, vector: Vector, d: int, start: Start, k: int, eps: float
) -> Comparison:
    r"""Wrong: the small-ball probability is $\lesssim \sqrt\varepsilon$ for Rademacher and three-point noise,
    which are sub-Gaussian but not log-concave.
    """
    return small_ball(system, noise, vector, d, start, k, eps)


@claim("lemma-2.5/without-diameter", expect="unbounded", source="derived", **BOUNDED_SET)
def without_diameter(power: float, length: float, f: Wave) -> Comparison:
    r"""Wrong: every isotropic log-concave law on a bounded set has
    $\mathrm{Ent} f^2 \lesssim 2 E\|\nabla f\|^2$, without the diameter $D$.
    """
    entropy, energy, _ = log_sobolev_sides(power, length, f)
    return lesssim(entropy, 2 * energy)
