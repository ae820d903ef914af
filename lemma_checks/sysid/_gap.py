"""What Examples 2.2 and 2.3 share: the factor by which the earlier bounds exceed the CLT rates."""

import math
from functools import cache
from typing import Literal

import numpy as np
from hypothesis import strategies as st

from lemmaprobe import Quantity, curve, exact
from lemmaprobe.lds import LinearSystem
from lemmaprobe.strategies import System

from ._risk import earlier_bound, frobenius_risk, operator_risk
from ._setting import Experiment

Norm = Literal["Frobenius", "operator"]

DIMENSIONS = {"d": st.integers(1, 128)}
_PLOTTED = [1, 2, 4, 8, 16, 32, 64, 128]


def computed(value: float | np.ndarray) -> Quantity:
    """A value taken from Σ_∞, which is right to 1e-6."""
    return exact(value, error=1e-6 * value)


def gap(lds: LinearSystem, norm: Norm) -> float:
    """The earlier bound over γ_F or γ_op, with Σ_∞ for Γ_T in both. The factor mT cancels."""
    noise, limit = lds.factored_noise_cov(), lds.factored_stationary_cov()
    bound = earlier_bound(noise, limit, 1)
    if norm == "Frobenius":
        return lds.d * bound / (noise.trace * limit.inverse_trace)
    return bound / (noise.norm * limit.inverse_trace + noise.trace / limit.min_eigenvalue)


@cache
def _gaps(system: System, norm: Norm) -> list[float]:
    return [gap(system.build(d), norm) for d in _PLOTTED]


@cache
def _simulated_gap(system: System, norm: Norm, d: int, T: int) -> Quantity:
    lds = system.build(d)
    e = Experiment(lds, lds.many_size(), T)
    bound = earlier_bound(lds.factored_noise_cov(), lds.factored_gramian(T), e.m * T)
    return d * bound / frobenius_risk(e) if norm == "Frobenius" else bound / operator_risk(e)


def plot_gap(system: System, norm: Norm, slope: int, power: int, simulated: list[int]) -> None:
    """The gap beside slope · d/π², and the earlier bound over the risk simulated at m = 16d, T = d^power."""
    length = "d" + {1: "", 3: "³"}[power]
    lines: dict[str, tuple[list[int], object]] = {
        "over the CLT rate": (_PLOTTED, _gaps(system, norm)),
        f"{slope}d/π²": (_PLOTTED, [slope * d / math.pi**2 for d in _PLOTTED]),
        f"over the simulated risk (m = 16d, T = {length})": (
            simulated,
            [_simulated_gap(system, norm, d, d**power) for d in simulated],
        ),
    }
    for name, (x, y) in lines.items():
        curve(f"Gap of the earlier {norm} bound", x, {name: y}, x_label="d", y_label="ratio", log=True)
