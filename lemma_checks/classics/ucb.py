r"""The regret of UCB1: logarithmic in the horizon.

P. Auer, N. Cesa-Bianchi and P. Fischer, Finite-time analysis of the multiarmed bandit problem, Machine
Learning 47 (2002). Here there are two Bernoulli arms, with means $1/2 \pm \Delta/2$.

Parameters:
    gap: $\Delta$
"""

from math import log, pi, sqrt

import numpy as np
from hypothesis import strategies as st

from lemmaprobe import Comparison, claim, each, mean

GIVEN = {"gap": st.floats(0.02, 0.98), "n": st.integers(2, 200)}


@claim("ucb", GIVEN, source="cited")
def ucb(gap: float, n: int) -> Comparison:
    r"""After $n$ plays the expected regret is at most $8 \log(n) / \Delta + (1 + \pi^2/3) \Delta$."""

    def regret(rng: np.random.Generator) -> float:
        rewards = (rng.random((n, 2)) < [0.5 + gap / 2, 0.5 - gap / 2]).tolist()
        plays, won = [1, 1], [rewards[0][0], rewards[1][1]]
        for t in range(2, n):
            index = [won[i] / plays[i] + sqrt(2 * log(t) / plays[i]) for i in (0, 1)]
            arm = index[1] > index[0]
            plays[arm], won[arm] = plays[arm] + 1, won[arm] + rewards[t][arm]
        return gap * plays[1]

    return mean(each(regret), 0, n * gap) <= 8 * log(n) / gap + (1 + pi**2 / 3) * gap


@claim("ucb/gap-inverted", GIVEN, source="derived", expect="refuted")
def gap_inverted(gap: float, n: int) -> Comparison:
    r"""Wrong: $8 \Delta \log n$ in place of $8 \log(n) / \Delta$."""
    return ucb(gap, n).left <= 8 * log(n) * gap + (1 + pi**2 / 3) * gap
