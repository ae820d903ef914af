"""Theorem B.4: Hanson–Wright for dependent coordinates, under a log-Sobolev inequality.

Parameters:
    spectrum: the eigenvalues of $B$
    matrix: $B$
    rank_exponent: the rank of $B$ is $d$ to this power
"""

import math

import numpy as np
from hypothesis import strategies as st

from lemmaprobe import Comparison, claim, exact, lesssim
from lemmaprobe.noise import Ball, Noise
from lemmaprobe.strategies import Matrix, noises, symmetric_matrices

from ._labels import label_dimension, label_noise
from ._quadratic_forms import Spectrum, ball_moment, deviation, even_orders, norms, sampled_moment, spectra
from ._setting import integers


@claim(
    "thm-b.4",
    given={
        "noise": noises(independent=False),
        "matrix": symmetric_matrices(),
        "d": st.integers(1, 32),
        "r": st.floats(1, 4),
    },
    limits={"d": [4, 16, 64, 256]},
    source="cited",
)
def dependent(noise: Noise, matrix: Matrix, d: int, r: float) -> Comparison:
    r"""If $\bar w$ is whitened and has $\mathrm{Ent} f^2 \le 2\nu^2 E\|\nabla f\|^2$, then for symmetric $B$
    and $r \ge 1$: $\|\bar w^T B \bar w - \mathrm{tr}\,B\|_r \lesssim \nu^2 (\sqrt r \|B\|_F + r \|B\|)$.
    Sampled at $r \le 4$, for the rotated cube and the ball (with $\nu = 1$), whose coordinates are dependent.
    """
    label_noise(noise, d)
    B = matrix.build(d)
    bound = noise.nu2_concentration * deviation(float(np.linalg.norm(B)), matrix.scale, r)
    return lesssim(sampled_moment(noise, B, r), bound)


@claim(
    "thm-b.4/high-moments",
    given={"d": integers(1, 1024), "rank_exponent": st.floats(0, 1), "r": even_orders(16)},
    limits={"d": [4**power for power in range(4, 11)], "r": [4, 16, 64, 256, 1024]},
    source="cited",
    cost=1e5,
)
def high_moments(d: int, rank_exponent: float, r: int) -> Comparison:
    r"""For $\bar w$ uniform on the ball of radius $\sqrt{d + 2}$ and a projection $B$ of any rank:
    $\|\bar w^T B \bar w - \mathrm{tr}\,B\|_r \lesssim \sqrt r \|B\|_F + r \|B\|$. Computed, for even $r$.
    """
    label_noise(Ball(), d)
    rank = round(d**rank_exponent)
    return lesssim(ball_moment(d, rank, r), deviation(math.sqrt(rank), 1, r))


@claim(
    "thm-b.4/without-log-sobolev",
    given={"spectrum": spectra(), "d": st.integers(1, 32)},
    limits={"d": [64, 256, 1024, 4096]},
    expect="unbounded",
    source="derived",
    cost=1e5,
)
def without_log_sobolev(spectrum: Spectrum, d: int) -> Comparison:
    r"""Wrong: $\|Z\|_2 \lesssim \nu^2 (\sqrt 2 \|B\|_F + 2\|B\|)$ for any $\nu^2$-sub-Gaussian noise, without
    Assumption 2.3. A draw from $N(0, 2I)$ that a fair coin sets to 0 has $\nu^2 = 2$ and
    $E Z^2 = 4\|B\|_F^2 + (\mathrm{tr}\,B)^2$, so the ratio grows like $\sqrt d$.
    """
    label_dimension(d)
    eigenvalues = spectrum.build(d)
    frobenius, operator = norms(eigenvalues)
    return lesssim(exact(math.hypot(2 * frobenius, eigenvalues.sum())), 2 * deviation(frobenius, operator, 2))
