r"""Equation 4.1: the earlier route to the error, through a self-normalized term."""

from typing import Any

import numpy as np

from lemmaprobe import Comparison, claim
from lemmaprobe.lds import Simulation
from lemmaprobe.linalg import operator_norm
from lemmaprobe.noise import Noise
from lemmaprobe.strategies import System

from ._pathwise import INVERTIBLE, computed, invertible, solved
from ._setting import BUILD_COST

SETTING: dict[str, Any] = {"given": INVERTIBLE, "source": "derived", "cost": BUILD_COST}


def split(run: Simulation, least_eigenvalue: np.ndarray | float) -> Comparison:
    return computed(operator_norm(run.error)) <= run.normalized_cross_norm / np.sqrt(least_eigenvalue)


@claim("eq-4.1", **SETTING)
def self_normalized(
    system: System, noise: Noise, d: int, oversampling: int, T: int, variant: int
) -> Comparison:
    r"""On every path with $\hat\Sigma \succ 0$: $\|\hat\Delta\| \le \|\hat Q \hat\Sigma^{-1/2}\| /
    \sqrt{\lambda_{\min}(\hat\Sigma)}$. Equality at $d = 1$.
    """
    run = solved(invertible(system, noise, d, oversampling, T), variant)
    return split(run, run.min_eigenvalue())


@claim("eq-4.1/population-eigenvalue", expect="refuted", **SETTING)
def population(system: System, noise: Noise, d: int, oversampling: int, T: int, variant: int) -> Comparison:
    r"""Wrong: $\|\hat\Delta\| \le \|\hat Q \hat\Sigma^{-1/2}\| / \sqrt{\lambda_{\min}(\Gamma_T)}$, with the
    mean $\Gamma_T$ in place of $\hat\Sigma$.
    """
    experiment = invertible(system, noise, d, oversampling, T)
    return split(solved(experiment, variant), experiment.lds.factored_gramian(T).min_eigenvalue)
