r"""Lemma D.2: the log-Sobolev inequality tensorizes.

Parameters:
    first, second: a law on the line, and the factor $\sigma$ by which it is scaled
"""

from collections.abc import Callable

from hypothesis import strategies as st

from lemmaprobe import Comparison, claim, regime
from lemmaprobe.noise import Noise
from lemmaprobe.strategies import log_uniform, noises

from ._log_sobolev import Wave, constant, entropy_and_energy, waves
from ._quadrature import Rule, coordinate

# A factor is the law of σ w̄ on the line. It has σ² times the constant of w̄.
Factor = tuple[Noise, float]
FACTOR = st.tuples(noises(log_sobolev=True, independent=True), log_uniform(0.25, 1))
GIVEN = {"first": FACTOR, "second": FACTOR, "f": waves()}


def product_bound(factors: list[Factor], f: Wave, combine: Callable[..., float]) -> Comparison:
    def law(nodes: int) -> Rule:
        one, other = (coordinate(noise, nodes).scaled(sigma) for noise, sigma in factors)
        return one.times(other)

    for noise, _ in factors:
        regime("noise", noise.name)
    entropy, energy = entropy_and_energy(law, f)
    return entropy <= 2 * combine(sigma**2 * constant(noise) for noise, sigma in factors) * energy


@claim("lemma-d.2", given=GIVEN, source="cited", cost=2e5)
def tensorization(first: Factor, second: Factor, f: Wave) -> Comparison:
    r"""If $\mu_i$ satisfies $\mathrm{Ent} f^2 \le 2 C_i E\|\nabla f\|^2$, the product of the $\mu_i$
    satisfies it with $\max C_i$. Checked for two laws on the line. Sharp: let $f$ depend on one factor only.
    """
    return product_bound([first, second], f, max)


@claim("lemma-d.2/least-constant", given=GIVEN, expect="refuted", source="derived")
def least_constant(first: Factor, second: Factor, f: Wave) -> Comparison:
    r"""Wrong: the product satisfies $\mathrm{Ent} f^2 \le 2C E\|\nabla f\|^2$ with $\min C_i$ in place of
    $\max C_i$.
    """
    return product_bound([first, second], f, min)
