r"""Proposition 4.1: the noncommutative Burkholder inequality.

$D_i$ is a martingale difference sequence of $d \times d$ matrices, $E_i$ is the expectation given the past,
$d \ge 8$ and $r \ge \log d$. The hypotheses are the printed ones; the form of the bound is our derivation.
Its terms are $V_1 = (E\|\sum E_i D_i^T D_i\|^{r/2})^{1/r}$, $V_2 = (E\|\sum E_i D_i D_i^T\|^{r/2})^{1/r}$ and
$V_3 = (\sum E\|D_i\|^r)^{1/r}$.

Beside the others, $V_3$ fades like $n^{1/r - 1/2}$ in the length $n$, which is $n^{-0.02}$ at $d = 8$. So the
ratio is still rising at any length within reach. Along the length we therefore check the stronger bound
without $V_3$, on martingales whose jumps are not rare.

Parameters:
    martingale: the shape of $D_i$, the law of its steps, and how its size depends on the past
    stretch: $r/\log d$
    length: the length $n$
    sparsity: the larger, the rarer the jumps
"""

import math
from collections.abc import Sequence
from operator import itemgetter

import numpy as np
from hypothesis import strategies as st

from lemmaprobe import Comparison, Quantity, Sample, claim, exact, lesssim, moment, regime, sample
from lemmaprobe.linalg import operator_norm, symmetric_norm
from lemmaprobe.martingales import Martingale, martingales
from lemmaprobe.noise import Noise
from lemmaprobe.strategies import System, log_uniform, noises, systems

ORDER = {"d": st.integers(8, 16), "stretch": st.floats(1, 2)}
SIZES = {**ORDER, "length": st.integers(1, 16), "sparsity": log_uniform(1, 16)}
PAPER = {**ORDER, "system": systems(), "noise": noises(), "m": st.integers(1, 8), "T": st.integers(2, 8)}

# Rows, columns and diagonals of independent steps: both sides are computed, so d can be large.
SERIES = {"martingale": martingales(shapes=["row", "column", "diagonal"], scales=["constant"]), **SIZES}
LARGE = [64, 512, 4096, 32768]
RARE_JUMPS = {("d", "sparsity"): [(d, d) for d in LARGE]}


def norms(draws: Sample, r: float) -> list[Quantity]:
    """From draws of ‖Σ D_i‖ and of three variables whose L^r norms are V₁, V₂ and V₃."""
    return [moment(draws.map(itemgetter(np.s_[:, k])), order) for k, order in enumerate([2, r, r, r])]


def bound(sides: Sequence[Quantity], r: float, terms: Sequence[int]) -> Comparison:
    return lesssim(sides[0], r * sum(sides[k] for k in terms))


def family(
    martingale: Martingale,
    d: int,
    length: int,
    sparsity: float,
    stretch: float,
    terms: Sequence[int] = (1, 2, 3),
) -> Comparison:
    """The bound with the given terms, each side computed where it has a closed form."""
    regime("shape", martingale.shape)
    regime("scale", martingale.scale)
    r, sizes = stretch * math.log(d), (d, length, sparsity)
    sides = norms(
        sample(lambda rng, n: martingale.simulate(*sizes, r, n, rng), martingale.cost(d, length)), r
    )
    if martingale.scale == "constant":
        sides[1:] = map(exact, martingale.variations(*sizes, r))
        if martingale.shape in ("row", "column", "diagonal"):
            sides[0] = exact(martingale.root_mean_square(*sizes))
    return bound(sides, r, terms)


@claim(
    "prop-4.1",
    given=SERIES,
    limits={"d": LARGE, "sparsity": LARGE, **RARE_JUMPS},
    uses=["fact-d.5"],
    source="derived",
    cost=1.5e5,
)
def burkholder(martingale: Martingale, d: int, length: int, sparsity: float, stretch: float) -> Comparison:
    r"""$(E\|\sum D_i\|^2)^{1/2} \lesssim r (V_1 + V_2 + V_3)$, for Gaussian and Rademacher series and rare
    jumps in one row, one column or the diagonal. None of the three terms can be left out.
    """
    return family(martingale, d, length, sparsity, stretch)


@claim(
    "prop-4.1/all-families",
    given={"martingale": martingales(), **SIZES, "length": st.integers(2, 16)},
    limits={"d": [8, 16, 32, 64]},
    uses=["fact-d.5"],
    source="derived",
)
def all_families(martingale: Martingale, d: int, length: int, sparsity: float, stretch: float) -> Comparison:
    r"""$(E\|\sum D_i\|^2)^{1/2} \lesssim r (V_1 + V_2 + V_3)$, also for full matrices, and for martingales
    that are damped or stopped by their own past.
    """
    return family(martingale, d, length, sparsity, stretch)


@claim(
    "prop-4.1/long",
    given={"martingale": martingales(), **ORDER, "length": st.integers(4, 16), "sparsity": log_uniform(1, 4)},
    limits={"length": [4, 16, 64, 256, 1024]},
    uses=["fact-d.5"],
    source="derived",
)
def long(martingale: Martingale, d: int, length: int, sparsity: float, stretch: float) -> Comparison:
    r"""Where jumps are not rare, even $(E\|\sum D_i\|^2)^{1/2} \lesssim r (V_1 + V_2)$ at every length."""
    return family(martingale, d, length, sparsity, stretch, terms=(1, 2))


@claim(
    "prop-4.1/least-squares", given=PAPER, limits={"d": [8, 16, 32, 64]}, uses=["fact-d.5"], source="derived"
)
def own_martingale(system: System, noise: Noise, d: int, m: int, T: int, stretch: float) -> Comparison:
    r"""$(E\|\sum D_i\|^2)^{1/2} \lesssim r (V_1 + V_2 + V_3)$ for $D = w_t x_t^T \Gamma_T^{-1}/(mT)$ (4.6),
    whose past includes $x_t$. With $W = \Gamma_T^{-1} \hat\Sigma \Gamma_T^{-1}$, the sums in $V_1$ and $V_2$
    are $\mathrm{tr}\,\Sigma_W \cdot W/(mT)$ and $\Sigma_W \cdot \mathrm{tr}\,W/(mT)$.
    """
    lds, r = system.build(d, noise), stretch * math.log(d)
    gramian, noise_cov = lds.factored_gramian(T), lds.factored_noise_cov()
    regime("dynamics", lds.regimes["dynamics"])

    def draw(rng: np.random.Generator, n: int) -> np.ndarray:
        states = lds.paths(m, T, n, rng)
        x = states[:, :, :-1].reshape(n, m * T, d)
        w = states[:, :, 1:].reshape(x.shape) - x @ lds.A.T
        y = gramian.whiten(x.mT).mT @ gramian.inverse_root / (m * T)  # D = w yᵀ, and Σ y yᵀ = W/(mT)
        y_norms = np.linalg.norm(y, axis=2)
        return np.column_stack(
            [
                operator_norm(w.mT @ y),
                np.sqrt(noise_cov.trace * symmetric_norm(y.mT @ y)),
                np.sqrt(noise_cov.norm * (y_norms**2).sum(axis=1)),
                np.linalg.norm(np.linalg.norm(w, axis=2) * y_norms, r, axis=1),
            ]
        )

    return bound(norms(sample(draw, cost=4 * m * T * d + 12 * d**2), r), r, terms=(1, 2, 3))


@claim(
    "prop-4.1/least-squares-long",
    given={**PAPER, "noise": noises(max_K=2)},
    limits={"m": [4, 32, 256, 2048], "T": [4, 32, 256, 2048]},
    uses=["fact-d.5"],
    source="derived",
)
def own_martingale_long(system: System, noise: Noise, d: int, m: int, T: int, stretch: float) -> Comparison:
    r"""For the differences of eq. 4.6, and noise whose jumps are not rare, even
    $(E\|\sum D_i\|^2)^{1/2} \lesssim r (V_1 + V_2)$ for all $m$ and $T$.
    """
    lds, r = system.build(d, noise), stretch * math.log(d)
    noise_cov, runs = lds.factored_noise_cov(), lds.sample(m, T)
    regime("dynamics", lds.regimes["dynamics"])
    first = runs.map(lambda run: noise_cov.trace * symmetric_norm(run.weighted_covariance) / (m * T))
    second = runs.map(lambda run: noise_cov.norm * np.linalg.trace(run.weighted_covariance) / (m * T))
    norm = moment(runs.map(lambda run: operator_norm(run.leading_term)), 2)
    return lesssim(norm, r * (moment(first, r / 2) ** 0.5 + moment(second, r / 2) ** 0.5))


@claim(
    "prop-4.1/without-first-term",
    given=SERIES,
    limits={"d": LARGE},
    expect="unbounded",
    source="derived",
    cost=1e5,
)
def without_first(martingale: Martingale, d: int, length: int, sparsity: float, stretch: float) -> Comparison:
    r"""Wrong: $r (V_2 + V_3)$ alone. For $D_i = \pm e_i e_1^T$ the ratio grows like $\sqrt d / \log d$."""
    return family(martingale, d, length, sparsity, stretch, terms=(2, 3))


@claim(
    "prop-4.1/without-second-term",
    given=SERIES,
    limits={"d": LARGE},
    expect="unbounded",
    source="derived",
    cost=1e5,
)
def without_second(
    martingale: Martingale, d: int, length: int, sparsity: float, stretch: float
) -> Comparison:
    r"""Wrong: $r (V_1 + V_3)$ alone. For $D_i = \pm e_1 e_i^T$ the ratio grows like $\sqrt d / \log d$."""
    return family(martingale, d, length, sparsity, stretch, terms=(1, 3))


@claim(
    "prop-4.1/without-third-term",
    given=SERIES,
    limits=RARE_JUMPS,
    expect="unbounded",
    source="derived",
    cost=1e5,
)
def without_third(martingale: Martingale, d: int, length: int, sparsity: float, stretch: float) -> Comparison:
    r"""Wrong: $r (V_1 + V_2)$ alone. For a diagonal of jumps, each of rate $1/d$, the ratio grows like
    $\sqrt d / \log d$.
    """
    return family(martingale, d, length, sparsity, stretch, terms=(1, 2))
