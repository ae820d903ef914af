r"""Equation 4.2: the error is a martingale term, which is linear in $\hat Q$, plus a remainder."""

from typing import Any

import numpy as np
from hypothesis import assume

from lemmaprobe import Comparison, claim, equal, exact
from lemmaprobe.linalg import frobenius_norm
from lemmaprobe.noise import Noise
from lemmaprobe.strategies import System

from ._pathwise import ACCURACY, INVERTIBLE, PATHS, invertible, replay, solved
from ._setting import BUILD_COST, Experiment

SETTING: dict[str, Any] = {"given": INVERTIBLE, "source": "derived", "cost": BUILD_COST}


def fitted_error(experiment: Experiment, variant: int) -> np.ndarray:
    """Â − A, from a QR fit of each state to the one before. It sees the states alone, and no noise."""
    lds = experiment.lds
    states = lds.paths(*replay(experiment, variant))
    before, after = (x.reshape(PATHS, -1, lds.d) for x in (states[:, :, :-1], states[:, :, 1:]))
    Q, R = np.linalg.qr(before)
    error = np.linalg.solve(R, Q.mT @ after).mT - lds.A
    rounding = np.finfo(float).eps * np.linalg.cond(R) * (1 + frobenius_norm(lds.A))
    assume(np.all(10 * rounding <= ACCURACY * frobenius_norm(error)))  # float64 can make the fit
    return error


def decomposition(experiment: Experiment, variant: int, sign: int) -> Comparison:
    """Δ̂ = Q̂Γ_T⁻¹ + sign · R, entry by entry, with R written as Q̂Γ_T^{-1/2} (Σ̄⁻¹ − I) Γ_T^{-1/2}."""
    run, gramian = solved(experiment, variant), experiment.lds.factored_gramian(experiment.T)
    size = frobenius_norm(run.error)[:, None, None]
    R = run.whitened_cross @ (np.linalg.inv(run.whitened_covariance) - np.eye(len(gramian.matrix)))
    total = run.leading_term + sign * R @ gramian.inverse_root
    # The shift holds every entry, however small, to the accuracy of the whole matrix.
    return equal(exact(2 * size + fitted_error(experiment, variant), error=ACCURACY * size), 2 * size + total)


@claim("eq-4.2", **SETTING)
def identity(system: System, noise: Noise, d: int, oversampling: int, T: int, variant: int) -> Comparison:
    r"""On every path with $\hat\Sigma \succ 0$: $\hat\Delta = \hat Q \Gamma_T^{-1} + R$, where
    $R = \hat Q (\hat\Sigma^{-1} - \Gamma_T^{-1})$. The left side comes from an independent least-squares fit
    to the states.
    """
    return decomposition(invertible(system, noise, d, oversampling, T), variant, sign=1)


@claim("eq-4.2/opposite-sign", expect="refuted", **SETTING)
def opposite_sign(
    system: System, noise: Noise, d: int, oversampling: int, T: int, variant: int
) -> Comparison:
    r"""Wrong: $\hat\Delta = \hat Q \Gamma_T^{-1} + R$ with $R = \hat Q (\Gamma_T^{-1} - \hat\Sigma^{-1})$."""
    return decomposition(invertible(system, noise, d, oversampling, T), variant, sign=-1)
