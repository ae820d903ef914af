r"""The Johnson–Lindenstrauss lemma: a random projection keeps a length.

W. Johnson and J. Lindenstrauss, Extensions of Lipschitz mappings into a Hilbert space (1984), in its
distributional form. For a Gaussian matrix $G$ with $k$ rows and a unit vector $x$, $\|Gx\|^2$ is $\chi^2_k$.
"""

from math import exp

from hypothesis import strategies as st

from lemmaprobe import Comparison, claim, probability

GIVEN = {"k": st.integers(1, 16), "eps": st.floats(0.1, 0.9)}
LIMITS = {("k", "eps"): [(8 * 4**i, 0.5**i / 2) for i in range(7)]}


@claim("johnson-lindenstrauss", GIVEN, limits=LIMITS, constants={"c": "small"}, source="cited")
def johnson_lindenstrauss(k: int, eps: float, c: float) -> Comparison:
    r"""There is a $c > 0$ with $P(|\, \|Gx\|^2 / k - 1| > \varepsilon) \le 2 e^{-c \varepsilon^2 k}$."""
    return probability(lambda rng, n: abs(rng.chisquare(k, n) / k - 1) > eps) <= 2 * exp(-c * eps**2 * k)


@claim(
    "johnson-lindenstrauss/first-power",
    GIVEN,
    limits=LIMITS,
    constants={"c": "small"},
    source="derived",
    expect="unbounded",
)
def first_power(k: int, eps: float, c: float) -> Comparison:
    r"""Wrong: $2 e^{-c \varepsilon k}$."""
    return johnson_lindenstrauss(k, eps, c).left <= 2 * exp(-c * eps * k)
