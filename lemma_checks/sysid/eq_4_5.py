r"""Equation 4.5: in the Frobenius norm, the leading term is exactly the rate $\gamma_F$ of the CLT."""

from lemmaprobe import Comparison, Quantity, claim, equal, mean
from lemmaprobe.lds import LinearSystem
from lemmaprobe.noise import Noise
from lemmaprobe.strategies import System

from ._schatten import squared
from ._setting import ANY_NOISE, build


def leading_term(lds: LinearSystem, m: int, T: int) -> Quantity:
    """T₁ at p = 2."""
    return mean(lds.sample(m, T).map(lambda run: squared(run.leading_term, 2)), low=0)


@claim(
    "eq-4.5", given=ANY_NOISE, limits={"d": [8, 32], "m": [32], "T": [32]}, uses=["eq-4.4"], source="derived"
)
def frobenius_rate(system: System, noise: Noise, d: int, m: int, T: int) -> Comparison:
    r"""$T_1 = E\|\hat Q \Gamma_T^{-1}\|_F^2$ equals $\gamma_F = \mathrm{tr}\,\Sigma_W \cdot
    \mathrm{tr}\,\Gamma_T^{-1}/(mT)$, for any $A$, any $m, T \ge 1$ and any noise, heavy tails included.
    """
    lds = build(system, d, noise)
    return equal(leading_term(lds, m, T), lds.frobenius_rate(m, T))


@claim("eq-4.5/last-state", given=ANY_NOISE, expect="refuted", source="derived")
def last_state(system: System, noise: Noise, d: int, m: int, T: int) -> Comparison:
    r"""Wrong: $T_1 = \mathrm{tr}\,\Sigma_W \cdot \mathrm{tr}\,\Sigma_T^{-1}/(mT)$, with the last state's
    covariance $\Sigma_T$ in place of the average $\Gamma_T$.
    """
    lds = build(system, d, noise)
    rate = lds.factored_noise_cov().trace * lds.factored_state_cov(T).inverse_trace / (m * T)
    return equal(leading_term(lds, m, T), rate)


@claim("eq-4.5/norm-for-trace", given=ANY_NOISE, expect="refuted", source="derived")
def norm_for_trace(system: System, noise: Noise, d: int, m: int, T: int) -> Comparison:
    r"""Wrong: $T_1 = \|\Sigma_W\| \cdot \mathrm{tr}\,\Gamma_T^{-1}/(mT)$, with $\|\Sigma_W\|$ in place of
    $\mathrm{tr}\,\Sigma_W$.
    """
    lds = build(system, d, noise)
    rate = lds.factored_noise_cov().norm * lds.factored_gramian(T).inverse_trace / (m * T)
    return equal(leading_term(lds, m, T), rate)
