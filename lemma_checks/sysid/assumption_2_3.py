r"""Assumption 2.3: each noise family has (i) independent coordinates, or (ii) a log-Sobolev inequality.

LS(C) means $\mathrm{Ent} f^2 \le 2C E\|\nabla f\|^2$ for all smooth $f$.

Parameters:
    first, last: the thresholds $a$ and $b$
"""

import math

import numpy as np
from hypothesis import strategies as st

from lemmaprobe import Comparison, claim, equal, lesssim, probability, sample
from lemmaprobe.noise import Ball, Noise
from lemmaprobe.strategies import noises

from ._labels import label_noise
from ._log_sobolev import Wave, constant, entropy_and_energy, waves
from ._quadrature import Rule, coordinate, uniform

SMOOTH = {"noise": noises(log_sobolev=True, explicit_constants=True), "f": waves(), "d": st.integers(1, 2)}
EVENTS = {"d": st.integers(2, 8), "first": st.floats(0.2, 0.95), "last": st.floats(0.2, 0.95)}


def log_sobolev(noise: Noise, f: Wave, d: int, C: float) -> Comparison:
    label_noise(noise, d)

    def law(nodes: int) -> Rule:
        line, rotation = coordinate(noise, nodes), noise.rotation(d)
        points, log_weights = line if d == 1 else line.times(line)
        return Rule(points if rotation is None else points @ rotation.T, log_weights)

    entropy, energy = entropy_and_energy(law, f)
    return entropy <= 2 * C * energy


def factorizes(noise: Noise, d: int, first: float, last: float) -> Comparison:
    label_noise(noise, d)
    large = sample(lambda rng, n: np.abs(noise.draw(rng, (n, d))[:, [0, -1]]) > [first, last])
    one = probability(large.map(lambda events: events[:, 0]))
    other = probability(large.map(lambda events: events[:, 1]))
    return equal(probability(large.map(lambda events: events.all(axis=1))), one * other)


@claim("assumption-2.3", given=SMOOTH, source="cited", cost=1.5e5)
def constants(noise: Noise, f: Wave, d: int) -> Comparison:
    r"""$\mathrm{Ent} f^2 \le 2C E\|\nabla f\|^2$, with $C = 1$ for Gaussian noise, $12/\pi^2$ for the cube
    and its rotations, and $1/s^2$ for a truncated Gaussian divided by its standard deviation $s$. Checked on
    the line and the plane. The first two constants are sharp.
    """
    return log_sobolev(noise, f, d, constant(noise))


@claim(
    "assumption-2.3/ball",
    given={"f": waves(max_slope=8), "d": st.integers(1, 32)},
    limits={"d": [16, 64, 256, 1024, 4096]},
    source="cited",
    cost=1e5,
)
def ball(f: Wave, d: int) -> Comparison:
    r"""The uniform law on the ball of radius $\sqrt{d + 2}$ has
    $\mathrm{Ent} f^2 \lesssim 2 E\|\nabla f\|^2$. Checked for functions of one coordinate.
    """
    label_noise(Ball(), d)
    radius = math.sqrt(d + 2)
    reach = min(radius, 30)

    def marginal(nodes: int) -> Rule:
        return uniform(-reach, reach, nodes).tilted(lambda t: (1 - d) / 2 * np.log1p(-((t / radius) ** 2)))

    entropy, energy = entropy_and_energy(marginal, f, nodes=300)
    return lesssim(entropy, 2 * energy)


@claim(
    "assumption-2.3/independent",
    given={"noise": noises(independent=True, max_K=2), **EVENTS},
    source="cited",
    cost=2e5,
)
def independent(noise: Noise, d: int, first: float, last: float) -> Comparison:
    r"""Gaussian, truncated Gaussian, cube, Rademacher and three-point noise have independent coordinates:
    $P(|\bar w_1| > a, |\bar w_d| > b) = P(|\bar w_1| > a) P(|\bar w_d| > b)$.
    """
    return factorizes(noise, d, first, last)


@claim(
    "assumption-2.3/all-independent",
    given={"noise": noises(max_K=2), **EVENTS},
    expect="refuted",
    source="derived",
)
def all_independent(noise: Noise, d: int, first: float, last: float) -> Comparison:
    r"""Wrong: $P(|\bar w_1| > a, |\bar w_d| > b) = P(|\bar w_1| > a) P(|\bar w_d| > b)$ for every family,
    the ball and the rotated cube included. Their coordinates are only uncorrelated.
    """
    return factorizes(noise, d, first, last)


@claim("assumption-2.3/sub-gaussian-constant", given=SMOOTH, expect="refuted", source="derived")
def sub_gaussian_constant(noise: Noise, f: Wave, d: int) -> Comparison:
    r"""Wrong: $\mathrm{Ent} f^2 \le 2\nu^2 E\|\nabla f\|^2$, with the $\nu^2$ of Assumption 2.2 in place of
    the log-Sobolev constant.
    """
    return log_sobolev(noise, f, d, noise.nu2)
