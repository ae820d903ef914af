"""The rate of gradient descent: its exact worst case, which a Huber function attains.

Y. Drori and M. Teboulle, Performance of first-order methods for smooth convex minimization: a novel approach,
arXiv 1206.3209. Here $L = 1$, and the minimum is $0$ at the origin.
"""

import numpy as np
from hypothesis import strategies as st

from lemmaprobe import Comparison, claim, exact
from lemmaprobe.strategies import Convex, convex_functions

GIVEN = {"f": convex_functions(), "n": st.integers(1, 5)}


@claim("gradient-descent", GIVEN, source="cited")
def gradient_descent(f: Convex, n: int) -> Comparison:
    r"""For convex, $L$-smooth $f$ and steps of $1/L$: $f(x_n) - f^* \le L \|x_0 - x^*\|^2 / (4n + 2)$."""
    x = np.ones(1)
    for _ in range(n):
        x = x - f.gradient(x)
    return exact(f(x)) <= 1 / (4 * n + 2)


@claim("gradient-descent/smaller-constant", GIVEN, source="derived", expect="refuted")
def smaller_constant(f: Convex, n: int) -> Comparison:
    """Wrong: $4n + 3$ in place of $4n + 2$. It holds for every quadratic."""
    return gradient_descent(f, n).left <= 1 / (4 * n + 3)
