r"""Theorem B.3: the Hanson–Wright inequality, for $Z = \bar w^T B \bar w - \mathrm{tr}\,B$.

Gaussian noise is invariant under rotation, so its claims may take $B$ diagonal.

Parameters:
    spectrum: the eigenvalues of $B$
    matrix: $B$
    dense: whether $B$ is dense or diagonal
    d: the size of $B$
"""

import math
from typing import Any

import numpy as np
from hypothesis import strategies as st

from lemmaprobe import Comparison, claim, equal, exact, lesssim, probability
from lemmaprobe.noise import Cube, Gaussian, Noise, ThreePoint, TruncatedGaussian
from lemmaprobe.strategies import Matrix, log_uniform, noises, symmetric_matrices

from ._labels import label_noise
from ._quadratic_forms import (
    HIGHEST_ORDER,
    Spectrum,
    centred_form,
    deviation,
    diagonal_moment,
    even_orders,
    gaussian_tail,
    norms,
    sampled_moment,
    spectra,
    spectral_moment,
)
from ._setting import integers

TAIL = {"spectrum": spectra(), "d": integers(1, 256), "x": log_uniform(0.5, 100)}
DENSE = {"matrix": symmetric_matrices(), "d": st.integers(1, 32)}
DIAGONAL = {"spectrum": spectra(signed=False), "d": st.integers(1, 32)}
BOUNDED = st.one_of(st.just(Cube()), noises(log_concave=False), log_uniform(0.25, 4).map(TruncatedGaussian))
JUMPS: dict[str, Any] = {
    "given": {**DIAGONAL, "K": log_uniform(1, 16), "r": even_orders(4)},
    "limits": {"K": [4, 16, 64, 256, 1024, 4096]},
    "cost": 1e5,
}


def tail_bound(eigenvalues: np.ndarray, x: float, frobenius: float, operator: float) -> Comparison:
    label_noise(Gaussian(), len(eigenvalues))
    return gaussian_tail(eigenvalues, 2 * deviation(frobenius, operator, x)) <= 2 * math.exp(-x)


def diagonal_bound(noise: Noise, spectrum: Spectrum, d: int, r: int, nu2: float) -> Comparison:
    label_noise(noise, d)
    diagonal = spectrum.build(d)
    return lesssim(diagonal_moment(noise, diagonal, r), nu2 * deviation(*norms(diagonal), r))


def gaussian_moment_bound(eigenvalues: np.ndarray, r: float) -> float:
    label_noise(Gaussian(), len(eigenvalues))
    return 2 * deviation(*norms(eigenvalues), r + math.log(2))


@claim("thm-b.3", given=TAIL, limits={"d": [1024, 4096]}, source="cited", cost=2e5)
def hanson_wright(spectrum: Spectrum, d: int, x: float) -> Comparison:
    r"""For Gaussian $\bar w$, symmetric $B \ne 0$, $Z = \bar w^T B \bar w - \mathrm{tr}\,B$ and $x > 0$:
    $P(|Z| \ge 2\|B\|_F \sqrt x + 2\|B\| x) \le 2e^{-x}$. The probability is computed. Neither term of the
    threshold can be left out.
    """
    eigenvalues = spectrum.build(d)
    return tail_bound(eigenvalues, x, *norms(eigenvalues))


@claim("thm-b.3/simulated", given={**DENSE, "z": log_uniform(0.1, 2.5)}, source="derived", cost=5e5)
def simulated(matrix: Matrix, d: int, z: float) -> Comparison:
    r"""For Gaussian $\bar w$, the computed $P(|\bar w^T B \bar w - \mathrm{tr}\,B| \ge z \|B\|_F)$ equals the
    frequency in a simulation.
    """
    label_noise(Gaussian(), d)
    B = matrix.build(d)
    t = z * float(np.linalg.norm(B))
    frequency = probability(lambda rng, n: np.abs(centred_form(Gaussian().draw(rng, (n, d)), B)) >= t)
    return equal(frequency, gaussian_tail(np.linalg.eigvalsh(B), t))


@claim("thm-b.3/gaussian-moments", given={**DENSE, "r": st.floats(1, 4)}, source="cited", cost=1e5)
def gaussian_moments(matrix: Matrix, d: int, r: float) -> Comparison:
    r"""For Gaussian $\bar w$, $Z = \bar w^T B \bar w - \mathrm{tr}\,B$, $r \ge 1$ and $u = r + \log 2$:
    $\|Z\|_r \le 2\|B\|_F \sqrt u + 2\|B\| u$. Sampled, for $r \le 4$.
    """
    B = matrix.build(d)
    return sampled_moment(Gaussian(), B, r) <= gaussian_moment_bound(np.linalg.eigvalsh(B), r)


@claim(
    "thm-b.3/gaussian-high-moments",
    given={**DIAGONAL, "r": even_orders(HIGHEST_ORDER)},
    source="cited",
    cost=2e5,
)
def gaussian_high_moments(spectrum: Spectrum, d: int, r: int) -> Comparison:
    r"""For Gaussian $\bar w$, $Z = \bar w^T B \bar w - \mathrm{tr}\,B$ and $u = r + \log 2$:
    $\|Z\|_r \le 2\|B\|_F \sqrt u + 2\|B\| u$. Computed, for $B \succeq 0$ (the worst case) and even
    $r \le 256$.
    """
    eigenvalues = spectrum.build(d)
    return diagonal_moment(Gaussian(), eigenvalues, r) <= gaussian_moment_bound(eigenvalues, r)


@claim(
    "thm-b.3/sub-gaussian",
    given={
        "noise": noises(independent=True),
        "spectrum": spectra(),
        "dense": st.booleans(),
        "d": st.integers(1, 32),
        "r": st.floats(1, 4),
    },
    limits={"d": [16, 64, 256, 1024, 4096]},
    source="cited",
)
def sub_gaussian(noise: Noise, spectrum: Spectrum, dense: bool, d: int, r: float) -> Comparison:
    r"""For $\nu^2$-sub-Gaussian $\bar w$ with independent coordinates, symmetric $B$ and $r \ge 1$:
    $\|\bar w^T B \bar w - \mathrm{tr}\,B\|_r \lesssim \nu^2 (\sqrt r \|B\|_F + r \|B\|)$. Sampled, for
    $r \le 4$, as the size of $B$ grows. $B$ is diagonal, or dense with the cosine basis as its eigenvectors.
    """
    label_noise(noise, d)
    eigenvalues = spectrum.build(d)
    return lesssim(
        spectral_moment(noise, eigenvalues, dense, r), noise.nu2 * deviation(*norms(eigenvalues), r)
    )


@claim(
    "thm-b.3/high-moments",
    given={"noise": BOUNDED, **DIAGONAL, "r": even_orders(16)},
    limits={"r": [8, 16, 32, 64, 128, HIGHEST_ORDER]},
    source="cited",
    cost=1e5,
)
def high_moments(noise: Noise, spectrum: Spectrum, d: int, r: int) -> Comparison:
    r"""For $\nu^2$-sub-Gaussian $\bar w$ with independent coordinates:
    $\|\bar w^T B \bar w - \mathrm{tr}\,B\|_r \lesssim \nu^2 (\sqrt r \|B\|_F + r \|B\|)$. Computed by
    quadrature, for diagonal $B \succeq 0$, as an even $r$ grows. This covers the bounded families; Gaussian
    noise has its own claim, with explicit constants.
    """
    return diagonal_bound(noise, spectrum, d, r, noise.nu2)


@claim("thm-b.3/rare-jumps", source="cited", **JUMPS)
def rare_jumps(spectrum: Spectrum, d: int, K: float, r: int) -> Comparison:
    r"""For three-point noise on $0, \pm K$, whose $\nu^2$ is about $K^2/(4 \log K)$:
    $\|\bar w^T B \bar w - \mathrm{tr}\,B\|_r \lesssim \nu^2 (\sqrt r \|B\|_F + r \|B\|)$. Computed, for
    diagonal $B \succeq 0$ and $r = 2, 4$, as $K$ grows. The ratio rises until $K \approx e^{r/2}$.
    """
    return diagonal_bound(ThreePoint(K), spectrum, d, r, ThreePoint(K).nu2)


@claim("thm-b.3/without-linear-term", given=TAIL, expect="refuted", source="derived")
def without_linear_term(spectrum: Spectrum, d: int, x: float) -> Comparison:
    r"""Wrong: $P(|Z| \ge 2\|B\|_F \sqrt x) \le 2e^{-x}$ for Gaussian noise, without the term $2\|B\| x$."""
    eigenvalues = spectrum.build(d)
    frobenius, _ = norms(eigenvalues)
    return tail_bound(eigenvalues, x, frobenius, 0)


@claim("thm-b.3/operator-norm", given=TAIL, expect="refuted", source="derived")
def operator_norm_only(spectrum: Spectrum, d: int, x: float) -> Comparison:
    r"""Wrong: $P(|Z| \ge 2\|B\| \sqrt x + 2\|B\| x) \le 2e^{-x}$ for Gaussian noise, with $\|B\|$ in place of
    $\|B\|_F$.
    """
    eigenvalues = spectrum.build(d)
    _, operator = norms(eigenvalues)
    return tail_bound(eigenvalues, x, operator, operator)


@claim(
    "thm-b.3/moments-with-operator-norm",
    given={"noise": noises(independent=True), **DENSE},
    limits={"d": [16, 32, 64, 128]},
    expect="unbounded",
    source="derived",
    cost=2e5,
)
def moments_with_operator_norm(noise: Noise, matrix: Matrix, d: int) -> Comparison:
    r"""Wrong: $\|Z\|_r \lesssim \nu^2 (\sqrt r \|B\| + r \|B\|)$, with $\|B\|$ in place of $\|B\|_F$. At
    $r = 2$ the ratio grows like $\sqrt d$.
    """
    label_noise(noise, d)
    spread = exact(math.sqrt(noise.quadratic_variance(matrix.build(d))))
    return lesssim(spread, noise.nu2 * deviation(matrix.scale, matrix.scale, 2))


@claim("thm-b.3/without-nu", expect="unbounded", source="derived", **JUMPS)
def without_nu(spectrum: Spectrum, d: int, K: float, r: int) -> Comparison:
    r"""Wrong: $\|Z\|_r \lesssim \sqrt r \|B\|_F + r \|B\|$ for three-point noise, without $\nu^2$."""
    return diagonal_bound(ThreePoint(K), spectrum, d, r, nu2=1)
