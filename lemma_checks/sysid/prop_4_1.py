r"""Proposition 4.1: the noncommutative Burkholder inequality.

$D_i$ is a martingale difference sequence of $d \times d$ matrices, $E_i$ is the expectation given the past,
$d \ge 8$ and $r \ge \log d$. The hypotheses are the printed ones; the form of the bound is our derivation.
Its terms are $V_1 = (E\|\sum E_i D_i^T D_i\|^{r/2})^{1/r}$, $V_2 = (E\|\sum E_i D_i D_i^T\|^{r/2})^{1/r}$ and
$V_3 = (\sum E\|D_i\|^r)^{1/r}$.

Parameters:
    martingale: the shape of $D_i$, the law of its steps, and how its size depends on the past
    log_d: $\log d$
    stretch: $r/\log d$
    length: the number of steps in each entry
    sparsity: one step in this many is not 0
"""

from math import exp, log, sqrt

from hypothesis import strategies as st

from lemmaprobe import Comparison, lesssim
from lemmaprobe.martingales import Martingale, martingales
from lemmaprobe.noise import Noise
from lemmaprobe.strategies import System, log_uniform, noises, systems

from ._burkholder import family_terms, least_squares_terms
from ._effort import claim
from ._setting import assume_computable, build, integers

GAUSSIAN = Martingale("diagonal", "gaussian")
SERIES = {
    "martingale": martingales(shapes=["diagonal", "row", "column"], scales=["constant"]),
    "log_d": st.floats(log(8), log(32)),
    "stretch": st.floats(1, 2),
    "length": integers(1, 512),
    "sparsity": log_uniform(1, 1e9),
}


@claim(
    "prop-4.1",
    given=SERIES,
    limits={
        "log_d": [16, 32, 64, 128, 256, 512],
        ("sparsity", "log_d"): [(d, log(d)) for d in (64, 512, 4096, 32768)],
        ("log_d", "length", "sparsity", "martingale"): [(2**k, 16**k, 1, GAUSSIAN) for k in range(3, 9)],
    },
    uses=["fact-d.5"],
    source="derived",
)
def burkholder(
    martingale: Martingale, log_d: float, stretch: float, length: int, sparsity: float
) -> Comparison:
    r"""$(E\|\sum D_i\|^2)^{1/2} \lesssim r (V_1 + V_2 + V_3)$. Both sides are computed, for Gaussian and
    Rademacher series and for rare jumps, in one row, one column or the diagonal. So $d$ can be vast, as it
    must be for the factor $r$ to show.
    """
    d, r = round(exp(log_d)), stretch * log_d
    norm, V1, V2, V3 = family_terms(martingale, d, length, sparsity, r)
    return lesssim(norm, r * (V1 + V2 + V3))


@claim(
    "prop-4.1/all-families",
    given={
        "martingale": martingales(),
        "d": st.integers(8, 16),
        "stretch": st.floats(1, 2),
        "length": st.integers(2, 16),
        "sparsity": log_uniform(1, 16),
    },
    limits={"d": [8, 16, 32, 64]},
    source="derived",
)
def all_families(martingale: Martingale, d: int, stretch: float, length: int, sparsity: float) -> Comparison:
    r"""$(E\|\sum D_i\|^2)^{1/2} \lesssim r (V_1 + V_2 + V_3)$ also for full matrices, and for martingales
    that are damped or stopped by their own past. These are simulated.
    """
    return burkholder(martingale, log(d), stretch, length, sparsity)


@claim(
    "prop-4.1/least-squares",
    given={
        "system": systems(),
        "noise": noises(),
        "d": st.integers(8, 16),
        "stretch": st.floats(1, 2),
        "m": integers(1, 16),
        "T": integers(2, 16),
    },
    limits={"d": [8, 16, 32, 64]},
    source="derived",
)
def least_squares(system: System, noise: Noise, d: int, stretch: float, m: int, T: int) -> Comparison:
    r"""$(E\|\sum D_i\|^2)^{1/2} \lesssim r (V_1 + V_2 + V_3)$ for $D = w_t x_t^T \Gamma_T^{-1}/(mT)$ (4.6),
    whose past includes $x_t$. With $W = \Gamma_T^{-1} \hat\Sigma \Gamma_T^{-1}$, the sums in $V_1$ and $V_2$
    are $\mathrm{tr}\,\Sigma_W \cdot W/(mT)$ and $\Sigma_W \cdot \mathrm{tr}\,W/(mT)$.
    """
    lds, r = build(system, d, noise), stretch * log(d)
    norm, V1, V2, V3 = assume_computable(lambda: least_squares_terms(lds, m, T, r))
    return lesssim(norm, r * (V1 + V2 + V3))


@claim(
    "prop-4.1/long",
    given=SERIES | {"length": integers(1, 64), "sparsity": log_uniform(1, 4)},
    limits={"length": [16, 64, 256, 1024], "log_d": [8, 32, 128, 512]},
    source="derived",
)
def long(martingale: Martingale, log_d: float, stretch: float, length: int, sparsity: float) -> Comparison:
    r"""Series whose jumps are not rare meet the stronger bound $(E\|\sum D_i\|^2)^{1/2} \lesssim
    \sqrt r (V_1 + V_2)$, at every length $n$. We check this one along $n$, because $V_3$ fades only like
    $n^{1/r - 1/2}$ beside the other terms, and a ratio that has it is still rising at any length in reach.
    """
    d, r = round(exp(log_d)), stretch * log_d
    norm, V1, V2, _ = family_terms(martingale, d, length, sparsity, r)
    return lesssim(norm, sqrt(r) * (V1 + V2))
