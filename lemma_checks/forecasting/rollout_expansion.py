r"""The first-order expansion of the gap between two predictors' two-step forecasts.

The predictors are polynomials $g(x) = \sum c\, x_1^i x_p^j$ with $i \le 3$. So $\partial_1^2 g$ is affine in
$x_1$, and its largest size on a segment is reached at an end.

Parameters:
    first, second: $g_1$ and $g_2$, as terms $(4c, i, j)$
    quarters: $4x$
"""

import math
from fractions import Fraction

from hypothesis import strategies as st

from lemmaprobe import Comparison, claim, exact, regime

from ._delay import Predictor, feed, two_step

Terms = list[tuple[int, int, int]]  # (4c, i, j)

POLYNOMIALS = st.lists(
    st.tuples(st.integers(-8, 8), st.integers(0, 3), st.integers(0, 2)), min_size=1, max_size=4
)
INSTANCES = {
    "first": POLYNOMIALS,
    "second": POLYNOMIALS,
    "quarters": st.lists(st.integers(-8, 8), min_size=2, max_size=3),  # 4x
}


def polynomial(terms: Terms, derivative: int = 0) -> Predictor:
    """g, or a derivative of it in x_1."""
    return lambda x: sum(
        (
            Fraction(c, 4) * math.perm(i, derivative) * x[0] ** (i - derivative) * x[-1] ** j
            for c, i, j in terms
            if i >= derivative
        ),
        Fraction(0),
    )


def expansion(first: Terms, second: Terms, quarters: list[int]) -> tuple[Fraction, Fraction, Fraction]:
    """Φ_{g₁}(x) − Φ_{g₂}(x) − (g₁ − g₂)(T_{g₂}x), the ∂₁ term, and the bound on the rest."""
    x = tuple(Fraction(quarter, 4) for quarter in quarters)
    g1, g2 = polynomial(first), polynomial(second)
    delta, induced = g1(x) - g2(x), feed(g2, x)
    curvature = max(abs(polynomial(first, 2)(end)) for end in (feed(g1, x), induced))
    regime("degree of g₁ in x₁", max((i for c, i, _ in first if c), default=0))
    gap = two_step(g1, x) - two_step(g2, x) - (g1(induced) - g2(induced))
    return gap, polynomial(first, 1)(induced) * delta, curvature * delta**2 / 2


@claim("rollout-expansion", given=INSTANCES, source="printed", cost=2e5)
def first_order(first: Terms, second: Terms, quarters: list[int]) -> Comparison:
    r"""With $\delta = g_1(x) - g_2(x)$:
    $\Phi_{g_1}(x) - \Phi_{g_2}(x) = (g_1 - g_2)(T_{g_2} x) + \partial_1 g_1(T_{g_2} x)\,\delta + R$, where
    $|R| \le \sup |\partial_1^2 g_1|\, \delta^2 / 2 = o(\delta)$. The supremum is taken between $T_{g_1} x$
    and $T_{g_2} x$ only. Equality holds where $g_1$ is quadratic in $x_1$.
    """
    gap, linear, bound = expansion(first, second, quarters)
    return exact(abs(gap - linear)) <= exact(bound)


@claim("rollout-expansion/without-derivative", given=INSTANCES, expect="refuted", source="derived")
def without_derivative(first: Terms, second: Terms, quarters: list[int]) -> Comparison:
    r"""Wrong: the same without the term $\partial_1 g_1(T_{g_2} x)\,\delta$."""
    gap, _, bound = expansion(first, second, quarters)
    return exact(abs(gap)) <= exact(bound)
