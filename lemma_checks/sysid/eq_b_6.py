r"""Equation B.6: for stable $A$, the norm of the matrix $L_v$ of eq. B.2 does not grow with $T$."""

from typing import Any

import numpy as np

from lemmaprobe import Comparison, claim
from lemmaprobe.strategies import System, Vector, stable_systems

from ._pathwise import computed
from ._response import DIRECTIONS, impulse_response, squared_singular_values
from ._setting import BUILD_COST, build, certified, integers

SETTING: dict[str, Any] = {
    "given": DIRECTIONS | {"system": stable_systems(examples=True), "T": integers(1, 64)},
    "source": "derived",
    "cost": BUILD_COST,
}


@claim("eq-b.6", **SETTING)
def young(system: System, v: Vector, d: int, T: int) -> list[Comparison]:
    r"""For $(M, \rho)$-stable $A$, unit $v$ and $h_k = v^T \Gamma_T^{-1/2} A^k \Sigma_W^{1/2}$:
    $\|L_v\| \le \sum_{k<T} \|h_k\| \le J = M \sqrt{\varphi_T}/(1 - \rho)$. Both become tight for scalars as
    $T \to \infty$.
    """
    lds = certified(build(system, d))
    J, h = lds.mixing(T), impulse_response(lds, v, T)
    total = computed(np.linalg.norm(h, axis=1).sum())
    return [computed(np.sqrt(squared_singular_values(h).max())) <= total, total <= J]


@claim("eq-b.6/squared-norm", expect="refuted", **SETTING)
def squared_norm(system: System, v: Vector, d: int, T: int) -> Comparison:
    r"""Wrong: $\|L_v\|^2 \le J$ in place of $\|L_v\| \le J$. The first-power reading of Lemma 4.3 would need
    it.
    """
    lds = certified(build(system, d))
    J, h = lds.mixing(T), impulse_response(lds, v, T)
    return computed(squared_singular_values(h).max()) <= J
