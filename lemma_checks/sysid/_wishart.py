"""Gaussian experiments at a cost that does not depend on m.

Σ̂ and Q̂ depend on the noise only through WᵀW, where row i of W holds all the noise of trajectory i. For
Gaussian noise WᵀW is a Wishart matrix, so the (T + 1)d rows of its Bartlett factor can stand for the m of W.
"""

from functools import cache

import numpy as np

from lemmaprobe import Sample, sample
from lemmaprobe.lds import LinearSystem, Simulation
from lemmaprobe.lds.frame import Frame, choose_frame
from lemmaprobe.noise import Gaussian

from ._setting import Experiment


def _wishart_cost(d: int, T: int) -> float:
    return (T + 1) ** 2 * d**2 * (1.2 + d / 200) + 2 * d**2 + d**3 / 50 + 12 * T


def _simulate(
    lds: LinearSystem, frame: Frame, m: int, T: int, n: int, rng: np.random.Generator
) -> Simulation:
    d, diagonal = lds.d, np.arange(lds.d)
    gram, cross, state = np.zeros((n, d, d)), np.zeros((n, d, d)), np.zeros((n, 0, d))
    for t in range(T + 1):
        noise = rng.standard_normal((n, (t + 1) * d, d))  # the factor is 0 below these rows
        corner = noise[:, t * d :]
        corner *= np.triu(np.ones((d, d)))
        corner[:, diagonal, diagonal] = np.sqrt(rng.chisquare(float(m) - t * d - diagonal, (n, d)))
        if t:
            gram += state.mT @ state
            cross += noise[:, : t * d].mT @ state
        if t < T:
            earlier, state = state, noise if frame.inject is None else noise @ frame.inject.T
            state[:, : t * d] += earlier @ frame.step.T
    return Simulation(frame, lds.factored_gramian(T), m * T, gram / float(m * T), cross / float(m * T))


def wishart_runs(lds: LinearSystem, m: int, T: int) -> Sample:
    """The law of `lds.sample(m, T)`, for Gaussian noise and m ≥ (T + 1)d."""

    @cache
    def frame() -> Frame:
        return choose_frame(lds.A, lds.factored_noise_cov(), np.eye(lds.d), lds.factored_gramian(T), T)

    return sample(lambda rng, n: _simulate(lds, frame(), m, T, n, rng), cost=_wishart_cost(lds.d, T))


def cost(experiment: Experiment) -> float:
    """The work of one draw of `runs`."""
    lds, m, T = experiment.lds, experiment.m, experiment.T
    possible = isinstance(lds.noise, Gaussian) and m >= (T + 1) * lds.d
    return min(lds.cost(m, T), _wishart_cost(lds.d, T) if possible else np.inf)


def runs(experiment: Experiment) -> Sample:
    """The experiment's simulation, by the cheaper way."""
    lds, m, T = experiment.lds, experiment.m, experiment.T
    return wishart_runs(lds, m, T) if cost(experiment) < lds.cost(m, T) else experiment.runs
