"""Hoeffding's lemma: a bounded variable is sub-Gaussian.

W. Hoeffding, Probability inequalities for sums of bounded random variables, JASA 58 (1963).
"""

import numpy as np
from hypothesis import strategies as st

from lemmaprobe import Comparison, claim, exact
from lemmaprobe.strategies import Law, laws

GIVEN = {"law": laws(0, 1, atoms=3), "s": st.floats(-20, 20)}


@claim("hoeffding-lemma", GIVEN, source="cited")
def hoeffding(law: Law, s: float) -> Comparison:
    r"""For every $X$ in $[0, 1]$: $E e^{s(X - EX)} \le e^{s^2/8}$."""
    return exact(law.weights @ np.exp(s * (law.values - law.mean))) <= np.exp(s**2 / 8)


@claim("hoeffding-lemma/variance", GIVEN, source="derived", expect="refuted")
def with_the_variance(law: Law, s: float) -> Comparison:
    r"""Wrong: $E e^{s(X - EX)} \le e^{s^2 \mathrm{Var} X / 2}$."""
    return hoeffding(law, s).left <= np.exp(s**2 * law.variance / 2)
