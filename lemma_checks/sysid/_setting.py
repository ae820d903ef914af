r"""What the claims on simulated systems share: the paper's two sizes, $\beta$, $N$ and $Z(N)$.

"many" is $m \ge 8rd$, for any $A$. "stable" is $T \ge \kappa$ and $mT \ge 8rd \max(\kappa, J^2)$.
A claim draws $m$ and $T$ as multiples of their least values, so that no limit leaves these hypotheses.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, TypeVar

import numpy as np
from hypothesis import reject
from hypothesis import strategies as st

from lemmaprobe import Sample, regime
from lemmaprobe.errors import ConditioningError
from lemmaprobe.lds import Covariance, LinearSystem
from lemmaprobe.noise import Gaussian, Noise
from lemmaprobe.strategies import System, affordable_systems, log_uniform, noises, systems

from ._labels import label_dimension

Part = TypeVar("Part")
Size = Literal["many", "stable"]

BUILD_COST = 4e5  # of a claim's body that builds a system with its Gramians


def integers(low: int, high: int) -> st.SearchStrategy[int]:
    """Integers in [low, high], even in the logarithm: the ends are reached, and most draws are cheap."""
    return log_uniform(low, high).map(round)


def label(lds: LinearSystem) -> LinearSystem:
    """Enter the system in the table of regimes covered, and hand it back."""
    for name, value in lds.regimes.items():
        regime(name, value)
    label_dimension(lds.d)
    return lds


def build(system: System, d: int, noise: Noise = Gaussian()) -> LinearSystem:  # noqa: B008
    """The system in dimension d, labelled."""
    return label(system.build(d, noise))


def assume_computable(part: Callable[[], Part]) -> Part:
    """A hypothesis of our own: float64 can give this part. docs/statements.md lists what that leaves out."""
    try:
        return part()
    except ConditioningError:
        reject()


def certified(lds: LinearSystem) -> LinearSystem:
    """A stable system whose (M, ρ) can be found."""
    assume_computable(lds.stability)
    return lds


@dataclass(frozen=True)
class Experiment:
    """m trajectories of length T. `size` selects β and N; `many` and `stable` below also meet its bounds."""

    lds: LinearSystem
    m: int
    T: int
    size: Size = "many"

    @property
    def beta(self) -> float:
        """β = 1/m in "many", and J²/(mT) in "stable"."""
        return (
            1 / self.m if self.size == "many" else certified(self.lds).mixing(self.T) ** 2 / (self.m * self.T)
        )

    @property
    def N(self) -> Covariance:
        """Γ_T in "many", and Γ_κ in "stable"."""
        return self.lds.factored_gramian(self.T if self.size == "many" else self.lds.burn_in())

    @cached_property
    def runs(self) -> Sample:
        """The one simulation from which all quantities of an instance are taken."""
        assume_computable(lambda: self.lds.simulate(1, self.T, 1, np.random.default_rng(0)))
        return self.lds.sample(self.m, self.T)

    @property
    def Z(self) -> Sample:
        """Z(N) = ‖Σ_W^{-1/2} Q̂ Σ̂^{-1/2}‖² / λ_min(N^{-1/2} Σ̂ N^{-1/2})."""
        N = self.N
        return self.runs.map(lambda run: run.z_statistic(N))


def many(system: System, noise: Noise, d: int, m_factor: int, T_factor: int, r: float = 2) -> Experiment:
    """T = T_factor, and m is m_factor times ⌈8rd⌉."""
    lds = build(system, d, noise)
    regime("size", "many")
    return Experiment(lds, m_factor * lds.many_size(r), T_factor, "many")


def stable(system: System, noise: Noise, d: int, m_factor: int, T_factor: int, r: float = 2) -> Experiment:
    """T = T_factor · κ, and m is m_factor times the least m for that T, which falls to 1 as T grows."""
    lds = build(system, d, noise)
    T = T_factor * lds.burn_in()
    experiment = Experiment(lds, m_factor * lds.stable_size(T, r), T, "stable")
    regime("size", "stable, one trajectory" if experiment.m == 1 else "stable")
    return experiment


# The parameters of `many` and `stable`. Log-concave noise meets Assumptions 2.2 to 2.4.
MANY = {
    "system": systems(),
    "noise": noises(log_concave=True),
    "d": integers(1, 32),
    "m_factor": integers(1, 4),
    "T_factor": integers(1, 16),
}
STABLE = MANY | {"system": affordable_systems(), "d": integers(1, 8), "T_factor": integers(1, 256)}

# For identities between second moments, which hold at any size and under heavy tails.
ANY_NOISE: dict[str, Any] = {
    "system": systems(),
    "noise": noises(sub_gaussian=None, max_K=4),
    "d": integers(1, 4),
    "m": integers(1, 4),
    "T": integers(1, 8),
}
