"""Statements on every sample path: the paths are part of the instance, and both sides are computed."""

import math
from typing import Any

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st

from lemmaprobe import Quantity, exact
from lemmaprobe.lds import Simulation
from lemmaprobe.noise import Noise
from lemmaprobe.strategies import System, noises, systems

from ._setting import Experiment, assume_computable, build, integers

PATHS = 12  # for each instance
ACCURACY = 1e-6  # of a `LinearSystem`'s values, relative to their norm

# The parameters of `invertible`. Few samples are the hard case here: Σ̂ is then far from Γ_T.
INVERTIBLE: dict[str, Any] = {
    "system": systems(),
    "noise": noises(sub_gaussian=None),
    "d": integers(1, 32),
    "oversampling": integers(2, 32),
    "T": integers(1, 16),
    "variant": st.integers(0, 99),
}


def computed(values: np.ndarray | float) -> Quantity:
    """Numbers that come from a `LinearSystem`, each with its error."""
    return exact(values, error=ACCURACY * np.abs(values))


def invertible(system: System, noise: Noise, d: int, oversampling: int, T: int) -> Experiment:
    """The least m with mT ≥ oversampling · d."""
    return Experiment(build(system, d, noise), math.ceil(oversampling * d / T), T)


def replay(experiment: Experiment, variant: int) -> tuple[int, int, int, np.random.Generator]:
    """The arguments with which `simulate`, `paths` and `whitened_noise` all give this variant's paths."""
    return experiment.m, experiment.T, PATHS, np.random.default_rng(variant)


def simulate(experiment: Experiment, variant: int) -> Simulation:
    return experiment.lds.simulate(*replay(experiment, variant))


def solved(experiment: Experiment, variant: int) -> Simulation:
    """With Σ̂ ≻ 0 on every path, which discrete noise does not always give."""
    run = simulate(experiment, variant)
    assume_computable(lambda: run.error)
    return run


def with_remainder(run: Simulation) -> np.ndarray:
    """The paths with R ≠ 0. Discrete noise can give Q̂ = 0 or Σ̂ = Γ_T, and R is then rounding error."""
    paths = np.minimum(run.self_normalized_norm, run.isometry_defect) > ACCURACY
    assume(paths.any())
    return paths
