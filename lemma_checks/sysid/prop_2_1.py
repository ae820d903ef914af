"""Proposition 2.1: the operator norm of a Gaussian matrix between two fixed ones.

Parameters:
    left: $A$
    right: $B$
"""

from typing import NamedTuple

from lemmaprobe import Comparison, Quantity, claim, mean, sample
from lemmaprobe.linalg import frobenius_norm, operator_norm
from lemmaprobe.strategies import Matrix, matrices

from ._labels import label_dimension
from ._setting import integers

GIVEN = {"left": matrices(), "right": matrices(), "d": integers(1, 32), "n": integers(1, 32)}


class Terms(NamedTuple):
    size: Quantity  # E‖AGB‖²
    a: float
    b: float
    variance: float  # ‖A‖²‖B‖²


def terms(left: Matrix, right: Matrix, d: int, n: int) -> Terms:
    label_dimension(d)
    A, B = left.build(d), right.build(n)
    squares = sample(
        lambda rng, trials: operator_norm(A @ rng.standard_normal((trials, d, n)) @ B) ** 2,
        cost=4 + 3 * d * n,
    )
    A_norm, B_norm = float(operator_norm(A)), float(operator_norm(B))
    a, b = A_norm * float(frobenius_norm(B)), float(frobenius_norm(A)) * B_norm
    return Terms(mean(squares, low=0), a, b, (A_norm * B_norm) ** 2)


@claim("prop-2.1", given=GIVEN, limits={("d", "n"): [(48, 48), (96, 96)]}, source="cited", cost=1e5)
def two_sided(left: Matrix, right: Matrix, d: int, n: int) -> list[Comparison]:
    r"""Let $G$ be $d \times n$ with independent $N(0, 1)$ entries, $a = \|A\| \|B\|_F$ and
    $b = \|A\|_F \|B\|$. Then $\max(a, b)^2 \le E\|AGB\|^2 \le (a + b)^2 + \|A\|^2 \|B\|^2$. The lower bound
    is an equality if $A$ or $B$ has rank one; the upper one is approached by large identities.
    """
    size, a, b, variance = terms(left, right, d, n)
    return [size >= max(a, b) ** 2, size <= (a + b) ** 2 + variance]


@claim("prop-2.1/without-cross-term", given=GIVEN, expect="refuted", source="derived")
def without_cross_term(left: Matrix, right: Matrix, d: int, n: int) -> Comparison:
    r"""Wrong: $E\|AGB\|^2 \le a^2 + b^2 + \|A\|^2 \|B\|^2$, with $a^2 + b^2$ in place of $(a + b)^2$."""
    size, a, b, variance = terms(left, right, d, n)
    return size <= a**2 + b**2 + variance
