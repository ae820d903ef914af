r"""Equation B.5: the norms of the quadratic form, for any $A$.

$B_v = I_m \otimes L_v^T L_v/(mT)$ is the matrix of eq. B.2.
"""

from typing import Any

import numpy as np

from lemmaprobe import Comparison, Quantity, claim
from lemmaprobe.strategies import System, Vector

from ._pathwise import computed
from ._response import DIRECTIONS, impulse_response, squared_singular_values
from ._setting import BUILD_COST, build, integers

SETTING: dict[str, Any] = {
    "given": DIRECTIONS | {"m": integers(1, 1024)},
    "source": "derived",
    "cost": BUILD_COST,
}


def norms(system: System, v: Vector, d: int, T: int, m: int) -> tuple[Quantity, Quantity]:
    """‖B_v‖_F² and ‖B_v‖."""
    eigenvalues = squared_singular_values(impulse_response(build(system, d), v, T)) / (m * T)
    return computed(m * np.sum(eigenvalues**2)), computed(eigenvalues.max())


@claim("eq-b.5", **SETTING)
def any_system(system: System, v: Vector, d: int, T: int, m: int) -> list[Comparison]:
    r"""For any $A$ and unit $v$, the matrix of the form $v^T \bar\Sigma v = \bar w^T B_v \bar w$ has
    $\|B_v\|_F^2 \le \|B_v\| \le 1/m$. Both are equalities at $T = 1$.
    """
    squared_frobenius, operator = norms(system, v, d, T, m)
    return [squared_frobenius <= operator, operator <= 1 / m]


@claim("eq-b.5/independent-states", expect="refuted", **SETTING)
def independent_states(system: System, v: Vector, d: int, T: int, m: int) -> Comparison:
    r"""Wrong: $\|B_v\| \le 1/(mT)$ in place of $1/m$, as if the states of a trajectory were independent."""
    return norms(system, v, d, T, m)[1] <= 1 / (m * T)
