"""Pinsker's inequality: the divergence bounds the total variation.

As in A. Tsybakov, Introduction to Nonparametric Estimation (2009), Section 2.4. Here both laws are on three
points.

Parameters:
    p: the weights of $P$, up to a factor
    q: those of $Q$
"""

import numpy as np
from hypothesis import strategies as st
from scipy.special import kl_div

from lemmaprobe import Comparison, claim, exact

GIVEN = dict.fromkeys("pq", st.tuples(*[st.integers(1, 1000)] * 3).map(np.array))


@claim("pinsker", GIVEN, source="cited")
def pinsker(p: np.ndarray, q: np.ndarray) -> Comparison:
    r"""$\mathrm{TV}(P, Q) \le \sqrt{\mathrm{KL}(P \| Q) / 2}$."""
    p, q = p / p.sum(), q / q.sum()
    return exact(abs(p - q).sum() / 2) <= np.sqrt(exact(kl_div(p, q).sum(), error=1e-15) / 2)


@claim("pinsker/smaller-constant", GIVEN, source="derived", expect="refuted")
def smaller_constant(p: np.ndarray, q: np.ndarray) -> Comparison:
    """Wrong: with the right side smaller by 1%."""
    bound = pinsker(p, q)
    return bound.left <= 0.99 * bound.right
