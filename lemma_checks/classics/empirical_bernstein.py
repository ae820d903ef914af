"""The empirical Bernstein bound: a confidence interval from the sample variance.

A. Maurer and M. Pontil, Empirical Bernstein bounds and sample variance penalization, arXiv 0907.3740.
"""

import numpy as np
from hypothesis import strategies as st

from lemmaprobe import Comparison, claim, probability, sample
from lemmaprobe.strategies import Law, laws, log_uniform

GIVEN = {"law": laws(0, 1), "n": st.integers(2, 1000), "delta": log_uniform(0.01, 0.5)}


@claim("empirical-bernstein", GIVEN, source="cited")
def empirical_bernstein(law: Law, n: int, delta: float, range_term: float = 7 / 3) -> Comparison:
    r"""For i.i.d. $X_i$ in $[0, 1]$ with sample variance $V_n$, with probability $1 - \delta$:
    $EX - \bar X_n \le \sqrt{2 V_n \log(2/\delta) / n} + 7 \log(2/\delta) / (3(n - 1))$.
    """
    shares = sample(lambda rng, size: rng.multinomial(n, law.weights, size) / n)
    average, log = shares @ law.values, np.log(2 / delta)
    variance = (shares * (law.values - average) ** 2).sum(axis=1) * n / (n - 1)
    width = np.sqrt(2 * variance * log / n) + range_term * log / (n - 1)
    return probability(law.mean - average <= width) >= 1 - delta


@claim("empirical-bernstein/variance-alone", GIVEN, source="derived", expect="refuted")
def variance_alone(law: Law, n: int, delta: float) -> Comparison:
    """Wrong: without the second term. A sample can miss a rare value, and have no variance."""
    return empirical_bernstein(law, n, delta, range_term=0)
