r"""Equation 4.4: the second moment of the martingale $\hat Q$.

Symmetric matrices are equal if their quadratic forms are. These are compared at $\Gamma_T^{-1/2} v$ for unit
$v$, so that no direction hides behind a larger one.
"""

from lemmaprobe import Comparison, Quantity, claim, equal, mean
from lemmaprobe.lds import LinearSystem
from lemmaprobe.noise import Noise
from lemmaprobe.strategies import System, Vector, unit_vectors

from ._setting import ANY_NOISE, build

GIVEN = ANY_NOISE | {"v": unit_vectors()}


def second_moment(lds: LinearSystem, m: int, T: int, v: Vector) -> Quantity:
    """E‖Q̂ Γ_T^{-1/2} v‖²."""
    direction = v.build(lds.d)
    return mean(lds.sample(m, T).map(lambda run: ((run.whitened_cross @ direction) ** 2).sum(axis=1)), low=0)


@claim("eq-4.4", given=GIVEN, limits={"d": [8, 32], "m": [32], "T": [32]}, source="derived")
def isometry(system: System, noise: Noise, d: int, m: int, T: int, v: Vector) -> Comparison:
    r"""$E \hat Q^T \hat Q = \mathrm{tr}\,\Sigma_W \cdot \Gamma_T/(mT)$, direction by direction, for any $A$,
    any $m, T \ge 1$ and any noise, heavy tails included.
    """
    lds = build(system, d, noise)
    return equal(second_moment(lds, m, T, v), lds.factored_noise_cov().trace / (m * T))


@claim("eq-4.4/noise-covariance", given=GIVEN, expect="refuted", source="derived")
def noise_covariance(system: System, noise: Noise, d: int, m: int, T: int, v: Vector) -> Comparison:
    r"""Wrong: $E \hat Q^T \hat Q = \mathrm{tr}\,\Sigma_W \cdot \Sigma_W/(mT)$, with $\Sigma_W$ in place of
    $\Gamma_T$, as if $A$ were $0$.
    """
    lds = build(system, d, noise)
    noise_cov = lds.factored_noise_cov()
    form = v.build(d) @ noise_cov.relative_to(lds.factored_gramian(T)) @ v.build(d)
    return equal(second_moment(lds, m, T, v), noise_cov.trace * form / (m * T))
