r"""Proposition D.7: moments of the norm of a sub-Gaussian vector.

$w = \Sigma_W^{1/2} \bar w$ with $\nu^2$-sub-Gaussian $\bar w$, $M$ is a fixed matrix, and
$S = M \Sigma_W M^T$.

Parameters:
    root: $\Sigma_W^{1/2}$
"""

from math import exp, sqrt

import numpy as np

from lemmaprobe import Comparison, Sample, exact, moment, quantile, sample, tends_to
from lemmaprobe.noise import Gaussian, Noise, ThreePoint
from lemmaprobe.strategies import Matrix, log_uniform, matrices, noises, psd_matrices

from ._closed_forms import gaussian_norm
from ._effort import claim
from ._labels import label_noise
from ._setting import integers

IMAGE = {
    "noise": noises(max_K=16),
    "M": matrices(),
    "root": psd_matrices(definite=True),
    "d": integers(1, 32),
}


@claim(
    "prop-d.7",
    given=IMAGE | {"r": log_uniform(1, 16)},
    examples=[{"d": 256, "r": 1}, {"d": 1, "r": 1024}, {"noise": ThreePoint(32), "d": 1, "r": 12}],
    uses=["prop-d.9"],
    source="derived",
)
def norm_moments(noise: Noise, M: Matrix, root: Matrix, d: int, r: float) -> Comparison:
    r"""For $r \ge 1$: $(E\|Mw\|^r)^{1/r} \le \nu (\sqrt{\mathrm{tr}\,S} + \sqrt{r\|S\|})$."""
    length, S = image(noise, M, root, d)
    nu = sqrt(noise.nu2)
    size = (
        exact(sqrt(S.item()) * gaussian_norm(d, r)) if d == 1 and noise == Gaussian() else moment(length, r)
    )
    return size <= nu * (sqrt(S.sum()) + sqrt(r * S.max()))


@claim(
    "prop-d.7/tail",
    given=IMAGE | {"x": log_uniform(0.1, 12)},
    examples=[{"d": 64, "x": 6}, {"d": 1, "x": 24}, {"noise": ThreePoint(16), "x": 6}],
    source="cited",
)
def tail(noise: Noise, M: Matrix, root: Matrix, d: int, x: float) -> Comparison:
    r"""(Hsu, Kakade and Zhang.) With probability at least $1 - e^{-x}$:
    $\|Mw\|^2 \le \nu^2 (\mathrm{tr}\,S + 2\sqrt{x\,\mathrm{tr}\,S^2} + 2\|S\| x)$.
    """
    length, S = image(noise, M, root, d)
    return quantile(length**2, tail=exp(-x)) <= noise.nu2 * (S.sum() + 2 * sqrt(x * S @ S) + 2 * S.max() * x)


@claim(
    "prop-d.7/gaussian-identity",
    given={"r": log_uniform(1, 64)},
    limits={"d": [4**k for k in range(4, 11)]},
    source="derived",
)
def gaussian_identity(d: int, r: float) -> Comparison:
    r"""The constant 1 is sharp: for $g \sim N(0, I_d)$, $(E\|g\|^r)^{1/r}/(\sqrt d + \sqrt r) \to 1$ as $d$
    grows.
    """
    return tends_to(exact(gaussian_norm(d, r) / (sqrt(d) + sqrt(r))), 1)


def image(noise: Noise, M: Matrix, root: Matrix, d: int) -> tuple[Sample, np.ndarray]:
    """Draws of ‖Mw‖, and the eigenvalues of S."""
    label_noise(noise, d)
    F = M.build(d) @ root.build(d)
    length = sample(lambda rng, n: np.linalg.norm(noise.draw(rng, (n, d)) @ F.T, axis=1))
    return length, np.linalg.eigvalsh(F @ F.T)
