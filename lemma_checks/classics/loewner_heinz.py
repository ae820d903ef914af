r"""The Löwner–Heinz theorem: powers up to 1 keep the order of matrices.

As in R. Bhatia, Matrix Analysis (1997), Chapter V. Here the matrices are $2 \times 2$.

Parameters:
    rise: $B - A$
"""

import numpy as np
from hypothesis import strategies as st

from lemmaprobe import Comparison, claim, psd_leq
from lemmaprobe.strategies import free_psd_matrices

PAIRS = {"a": free_psd_matrices(2, low=1e-3), "rise": free_psd_matrices(2)}


@claim("loewner-heinz", PAIRS | {"r": st.floats(0, 1)}, source="cited")
def loewner_heinz(a: np.ndarray, rise: np.ndarray, r: float) -> Comparison:
    r"""If $0 \preceq A \preceq B$ and $0 \le r \le 1$, then $A^r \preceq B^r$."""
    values, vectors = np.linalg.eigh([a, a + rise])
    smaller, larger = vectors * values[:, None] ** r @ vectors.mT
    return psd_leq(smaller, larger)


@claim("loewner-heinz/larger-powers", PAIRS | {"r": st.floats(0, 1.1)}, source="derived", expect="refuted")
def larger_powers(a: np.ndarray, rise: np.ndarray, r: float) -> Comparison:
    r"""Wrong: for $r$ up to $1.1$."""
    return loewner_heinz(a, rise, r)
