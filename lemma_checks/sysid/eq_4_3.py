r"""Equation 4.3: the risk splits into a leading term $T_1$ and a remainder $T_2$, in any Schatten norm."""

from operator import attrgetter
from typing import Any

from lemmaprobe import Comparison, Quantity, claim, mean
from lemmaprobe.noise import Noise
from lemmaprobe.strategies import System, log_uniform

from ._pathwise import INVERTIBLE, computed, invertible, solved, with_remainder
from ._schatten import ORDERS, squared
from ._setting import BUILD_COST, MANY, STABLE, Experiment, integers, many, stable

WEIGHTS = {"p": ORDERS, "q": log_uniform(0.01, 100)}
AT_MANY = MANY | WEIGHTS | {"d": integers(1, 8), "m_factor": integers(1, 2), "T_factor": integers(1, 8)}
ON_PATHS: dict[str, Any] = {"given": INVERTIBLE | WEIGHTS, "source": "derived", "cost": BUILD_COST}
TERMS = ("error", "leading_term", "remainder")  # Δ̂, Q̂Γ_T⁻¹ and R


def expected(experiment: Experiment, p: float) -> list[Quantity]:
    """E‖Δ̂‖², T₁ and T₂."""
    terms = (experiment.runs.map(attrgetter(x)) for x in TERMS)
    return [mean(term.map(lambda matrices: squared(matrices, p)), low=0) for term in terms]


def realized(experiment: Experiment, variant: int, p: float) -> list[Quantity]:
    """The same without the expectations."""
    run = solved(experiment, variant)
    paths = with_remainder(run)
    return [computed(squared(getattr(run, x)[paths], p)) for x in TERMS]


def young(terms: list[Quantity], q: float) -> Comparison:
    risk, T1, T2 = terms
    return risk <= (1 + q) * T1 + (1 + 1 / q) * T2


@claim("eq-4.3", given=AT_MANY, limits={"d": [16, 32]}, uses=["eq-4.2"], source="derived", cost=BUILD_COST)
def in_expectation(
    system: System, noise: Noise, d: int, m_factor: int, T_factor: int, p: float, q: float
) -> Comparison:
    r"""For $q > 0$ and $p \in [1, \infty]$: $E\|\hat\Delta\|_{S_p}^2 \le (1 + q) T_1 + (1 + 1/q) T_2$, where
    $T_1 = E\|\hat Q \Gamma_T^{-1}\|_{S_p}^2$ and
    $T_2 = E\|\hat Q (\hat\Sigma^{-1} - \Gamma_T^{-1})\|_{S_p}^2$. Checked for any $A$ at $m \ge 16d$ with
    log-concave noise, where the means are finite. It becomes tight as $m \to \infty$ and $q \to 0$.
    """
    return young(expected(many(system, noise, d, m_factor, T_factor), p), q)


@claim(
    "eq-4.3/stable",
    given=STABLE | WEIGHTS | {"d": integers(1, 4)},
    limits={"d": [8, 16]},
    source="derived",
    cost=BUILD_COST,
)
def stable_size(
    system: System, noise: Noise, d: int, m_factor: int, T_factor: int, p: float, q: float
) -> Comparison:
    r"""$E\|\hat\Delta\|_{S_p}^2 \le (1 + q) T_1 + (1 + 1/q) T_2$ for stable $A$, $T \ge \kappa$ and
    $mT \ge 16 d \max(\kappa, J^2)$, down to a single trajectory.
    """
    return young(expected(stable(system, noise, d, m_factor, T_factor), p), q)


@claim("eq-4.3/on-every-path", **ON_PATHS)
def on_every_path(
    system: System, noise: Noise, d: int, oversampling: int, T: int, variant: int, p: float, q: float
) -> Comparison:
    r"""On every path with $\hat\Sigma \succ 0$, for any noise:
    $\|\hat\Delta\|_{S_p}^2 \le (1 + q) \|\hat Q \Gamma_T^{-1}\|_{S_p}^2 + (1 + 1/q) \|R\|_{S_p}^2$.
    Equality where $R = q \hat Q \Gamma_T^{-1}$.
    """
    return young(realized(invertible(system, noise, d, oversampling, T), variant, p), q)


@claim("eq-4.3/without-remainder", given=AT_MANY, expect="refuted", source="derived")
def without_remainder(
    system: System, noise: Noise, d: int, m_factor: int, T_factor: int, p: float, q: float
) -> Comparison:
    r"""Wrong: $E\|\hat\Delta\|_{S_p}^2 \le (1 + q) T_1$, without $T_2$."""
    risk, T1, _ = expected(many(system, noise, d, m_factor, T_factor), p)
    return risk <= (1 + q) * T1


@claim("eq-4.3/unweighted-remainder", expect="refuted", **ON_PATHS)
def unweighted_remainder(
    system: System, noise: Noise, d: int, oversampling: int, T: int, variant: int, p: float, q: float
) -> Comparison:
    r"""Wrong: on every path $\|\hat\Delta\|_{S_p}^2 \le (1 + q) \|\hat Q \Gamma_T^{-1}\|_{S_p}^2 +
    \|R\|_{S_p}^2$, with $1$ in place of $1 + 1/q$.
    """
    error, leading, remainder = realized(invertible(system, noise, d, oversampling, T), variant, p)
    return error <= (1 + q) * leading + remainder
