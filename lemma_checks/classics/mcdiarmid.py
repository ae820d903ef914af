"""McDiarmid's inequality: functions with bounded differences concentrate.

C. McDiarmid, On the method of bounded differences, Surveys in Combinatorics (1989). Here the variables are
coins.

Parameters:
    p: the chance of heads
"""

import numpy as np
from hypothesis import strategies as st

from lemmaprobe import Comparison, claim, mean, probability, sample
from lemmaprobe.strategies import BoundedDifferences, bounded_differences

GIVEN = {
    "f": bounded_differences(),
    "n": st.integers(1, 12),
    "p": st.floats(0.1, 0.9),
    "t": st.floats(0.1, 1.5),
}


@claim("mcdiarmid", GIVEN, source="cited")
def mcdiarmid(f: BoundedDifferences, n: int, p: float, t: float) -> Comparison:
    r"""If $x_i$ moves $f$ by at most $c_i$: $P(f - Ef \ge t) \le \exp(-2t^2 / \sum c_i^2)$."""
    value = sample(lambda rng, size: f(rng.random((size, n)) < p))
    return probability(value - mean(value, -n, n) >= t) <= np.exp(-2 * t**2 / np.sum(f.differences(n) ** 2))


@claim("mcdiarmid/doubled-exponent", GIVEN, source="derived", expect="refuted")
def doubled_exponent(f: BoundedDifferences, n: int, p: float, t: float) -> Comparison:
    r"""Wrong: $P(f - Ef \ge t) \le \exp(-4t^2 / \sum c_i^2)$."""
    return mcdiarmid(f, n, p, t).left <= np.exp(-4 * t**2 / np.sum(f.differences(n) ** 2))
