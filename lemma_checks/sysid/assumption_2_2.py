r"""Assumption 2.2: each noise family is sub-Gaussian, with the $\nu^2$ that the other claims use.

Parameters:
    vector: the direction of $u$
    length: $\|u\|$
"""

import numpy as np
from hypothesis import strategies as st

from lemmaprobe import Comparison, claim, equal, exact, mean, sample
from lemmaprobe.noise import Noise
from lemmaprobe.strategies import Vector, log_uniform, noises, unit_vectors

from ._labels import label_noise

GIVEN = {
    "noise": noises(max_K=100),
    "vector": unit_vectors(),
    "length": log_uniform(1e-3, 30),
    "d": st.integers(1, 32),
}


def mgf_bound(noise: Noise, vector: Vector, length: float, d: int, nu2: float) -> Comparison:
    label_noise(noise, d)
    return exact(noise.log_mgf(length * vector.build(d))) <= nu2 * length**2 / 2


@claim("assumption-2.2", given=GIVEN, limits={"d": [64, 256]}, source="cited", cost=6e4)
def sub_gaussian(noise: Noise, vector: Vector, length: float, d: int) -> Comparison:
    r"""$\log E \exp\langle u, \bar w \rangle \le \nu^2 \|u\|^2/2$ for all $u$. Gaussian, truncated Gaussian,
    cube, rotated cube, ball and Rademacher noise have $\nu = 1$. The three-point law on $0, \pm K$ has
    $\nu^2 = \sup_\lambda 2 \log(1 + (\cosh \lambda K - 1)/K^2)/\lambda^2$.
    """
    return mgf_bound(noise, vector, length, d, noise.nu2)


@claim("assumption-2.2/least-constant", given={"noise": noises(max_K=100)}, source="derived", cost=3e5)
def least_constant(noise: Noise) -> Comparison:
    r"""No smaller $\nu^2$ serves: in dimension 1, some $\lambda$ has
    $\log E e^{\lambda \bar w} \ge 0.999\, \nu^2 \lambda^2/2$.
    """
    slopes = np.geomspace(1e-3, 4, 400)
    return exact(np.max(2 * noise.log_mgf(slopes[:, None]) / slopes**2)) >= 0.999 * noise.nu2


@claim(
    "assumption-2.2/simulated",
    given={**GIVEN, "noise": noises(max_K=4), "length": log_uniform(0.25, 1), "d": st.integers(1, 8)},
    source="derived",
    cost=2e5,
)
def simulated(noise: Noise, vector: Vector, length: float, d: int) -> list[Comparison]:
    r"""The noise that is drawn has the law that is computed with: for unit $v$,
    $E \langle v, \bar w \rangle = 0$, $E \langle v, \bar w \rangle^2 = 1$, and
    $E \exp\langle u, \bar w \rangle$ equals its closed form.
    """
    label_noise(noise, d)
    v = vector.build(d)
    projection = sample(lambda rng, n: noise.draw(rng, (n, d)) @ v)
    return [
        equal(mean(projection), 0),
        equal(mean(projection.map(np.square), low=0), 1),
        equal(mean(projection.map(lambda t: np.exp(length * t)), low=0), np.exp(noise.log_mgf(length * v))),
    ]


@claim("assumption-2.2/variance-as-constant", given=GIVEN, expect="refuted", source="derived")
def variance_as_constant(noise: Noise, vector: Vector, length: float, d: int) -> Comparison:
    r"""Wrong: $\log E \exp\langle u, \bar w \rangle \le \|u\|^2/2$ for every whitened sub-Gaussian law, with
    the variance 1 in place of $\nu^2$.
    """
    return mgf_bound(noise, vector, length, d, nu2=1)
