r"""Proposition D.7: moments of the norm of a sub-Gaussian vector. Here $S = M \Sigma_W M^T$.

Parameters:
    root: $\Sigma_W^{1/2}$
    spectrum: the eigenvalues of $S$
"""

import math
from typing import NamedTuple

import numpy as np
from hypothesis import strategies as st

from lemmaprobe import Comparison, Sample, claim, exact, moment, probability, sample
from lemmaprobe.noise import Gaussian, Noise
from lemmaprobe.quadform import quadratic_form_sf
from lemmaprobe.strategies import Matrix, log_uniform, matrices, noises, psd_matrices

from ._labels import label_noise
from ._quadratic_forms import Spectrum, spectra
from ._setting import integers

IMAGE = {
    "noise": noises(max_K=16),
    "M": matrices(),
    "root": psd_matrices(definite=True),
    "d": integers(1, 32),
}
GIVEN = {**IMAGE, "r": st.floats(1, 8)}


class Image(NamedTuple):
    length: Sample  # ‖Mw‖
    spectrum: np.ndarray  # of S, largest first


def image(noise: Noise, M: Matrix, root: Matrix, d: int) -> Image:
    """For w = Σ_W^{1/2} w̄, where `root` describes Σ_W^{1/2}."""
    label_noise(noise, d)
    F = M.build(d) @ root.build(d)

    def length(rng: np.random.Generator, n: int) -> np.ndarray:
        y = noise.draw(rng, (n, d)) @ F.T
        return np.sqrt(np.einsum("ij,ij->i", y, y))

    return Image(sample(length, cost=2 + 0.6 * d + d**2 / 100), np.linalg.svd(F, compute_uv=False) ** 2)


def moment_bound(nu2: float, trace: float, norm: float, r: float) -> float:
    return math.sqrt(nu2) * (math.sqrt(trace) + math.sqrt(r * norm))


def threshold(nu2: float, spectrum: np.ndarray, x: float) -> float:
    return nu2 * (spectrum.sum() + 2 * math.sqrt(x * spectrum @ spectrum) + 2 * spectrum[0] * x)


@claim("prop-d.7", given=GIVEN, limits={"d": [64, 128]}, uses=["prop-d.9"], source="derived", cost=1e5)
def norm_moments(noise: Noise, M: Matrix, root: Matrix, d: int, r: float) -> Comparison:
    r"""For $w = \Sigma_W^{1/2} \bar w$ with $\nu^2$-sub-Gaussian $\bar w$, a fixed matrix $M$,
    $S = M \Sigma_W M^T$ and $r \ge 1$: $(E\|Mw\|^r)^{1/r} \le \nu (\sqrt{\mathrm{tr}\,S} + \sqrt{r\|S\|})$.
    For $S = I$ and $\nu = 1$ the ratio of the sides tends to 1 as $d$ grows.
    """
    length, S = image(noise, M, root, d)
    return moment(length, r, low=0) <= moment_bound(noise.nu2, S.sum(), S[0], r)


@claim(
    "prop-d.7/gaussian-identity",
    given={"d": integers(1, 10**6), "r": log_uniform(1, 1000)},
    source="derived",
    cost=1.5e5,
)
def gaussian_identity(d: int, r: float) -> Comparison:
    r"""For $g \sim N(0, I_d)$ and $r \ge 1$: $(E\|g\|^r)^{1/r} \le \sqrt d + \sqrt r$. Computed. The ratio
    tends to 1 as $d$ grows, so the constant of Proposition D.7 is sharp.
    """
    label_noise(Gaussian(), d)
    size = math.sqrt(2) * math.exp((math.lgamma((d + r) / 2) - math.lgamma(d / 2)) / r)
    return exact(size, error=1e-8 * size) <= moment_bound(1, d, 1, r)


@claim("prop-d.7/tail", given={**IMAGE, "x": log_uniform(0.05, 5)}, source="cited", cost=1e5)
def tail(noise: Noise, M: Matrix, root: Matrix, d: int, x: float) -> Comparison:
    r"""(Hsu, Kakade and Zhang.) For $w = \Sigma_W^{1/2} \bar w$ with $\nu^2$-sub-Gaussian $\bar w$,
    $S = M \Sigma_W M^T$ and $x > 0$:
    $P(\|Mw\|^2 > \nu^2 (\mathrm{tr}\,S + 2\sqrt{x\,\mathrm{tr}\,S^2} + 2\|S\| x)) \le e^{-x}$.
    """
    length, S = image(noise, M, root, d)
    t = threshold(noise.nu2, S, x)
    return probability(length.map(lambda norm: norm**2 > t)) <= math.exp(-x)


@claim(
    "prop-d.7/gaussian-tail",
    given={"spectrum": spectra(signed=False), "d": integers(1, 256), "x": log_uniform(0.01, 100)},
    source="cited",
    cost=2e5,
)
def gaussian_tail(spectrum: Spectrum, d: int, x: float) -> Comparison:
    r"""For $y \sim N(0, S)$:
    $P(\|y\|^2 > \mathrm{tr}\,S + 2\sqrt{x\,\mathrm{tr}\,S^2} + 2\|S\| x) \le e^{-x}$. Computed, for $x$ up to
    100.
    """
    label_noise(Gaussian(), d)
    S = spectrum.build(d)
    p = quadratic_form_sf(threshold(1, S, x), S)
    return exact(p.value, error=p.error) <= math.exp(-x)


@claim("prop-d.7/without-deviation", given=GIVEN, expect="refuted", source="derived")
def without_deviation(noise: Noise, M: Matrix, root: Matrix, d: int, r: float) -> Comparison:
    r"""Wrong: $(E\|Mw\|^r)^{1/r} \le \nu \sqrt{\mathrm{tr}\,S}$, without the term $\sqrt{r\|S\|}$."""
    length, S = image(noise, M, root, d)
    return moment(length, r, low=0) <= moment_bound(noise.nu2, S.sum(), 0, r)


@claim("prop-d.7/norm-for-trace", given=GIVEN, expect="refuted", source="derived")
def norm_for_trace(noise: Noise, M: Matrix, root: Matrix, d: int, r: float) -> Comparison:
    r"""Wrong: $(E\|Mw\|^r)^{1/r} \le \nu (\sqrt{\|S\|} + \sqrt{r\|S\|})$, with $\|S\|$ in place of
    $\mathrm{tr}\,S$.
    """
    length, S = image(noise, M, root, d)
    return moment(length, r, low=0) <= moment_bound(noise.nu2, S[0], S[0], r)


@claim(
    "prop-d.7/without-nu",
    given={**GIVEN, "noise": noises(log_concave=False, max_K=16)},
    expect="refuted",
    source="derived",
)
def without_nu(noise: Noise, M: Matrix, root: Matrix, d: int, r: float) -> Comparison:
    r"""Wrong: $(E\|Mw\|^r)^{1/r} \le \sqrt{\mathrm{tr}\,S} + \sqrt{r\|S\|}$, without the factor $\nu$.
    Drawn for discrete noise, since the other families have $\nu = 1$.
    """
    length, S = image(noise, M, root, d)
    return moment(length, r, low=0) <= moment_bound(1, S.sum(), S[0], r)
