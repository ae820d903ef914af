r"""Lemma 4.2: the operator norm of the leading term $\hat Q \Gamma_T^{-1}$."""

from typing import Any

from lemmaprobe import Comparison, Quantity, claim, lesssim, mean
from lemmaprobe.linalg import operator_norm

from ._risk import MANY_FROM_8, ONE_STEP, STABLE_FROM_8, along_d, leading_bound
from ._setting import Experiment, many, stable
from ._wishart import runs

USES = ["prop-4.1", "lemma-4.3", "prop-4.5", "prop-d.7", "fact-d.1", "fact-d.5"]


def leading_term(e: Experiment) -> Quantity:
    return mean(runs(e).map(lambda run: operator_norm(run.leading_term) ** 2), low=0)


@claim("lemma-4.2", given=MANY_FROM_8, limits=along_d(8, 16, 32, 64, 128), uses=USES, source="derived")
def leading_many(**instance: Any) -> Comparison:
    r"""Under Assumptions 2.2 to 2.4, for any $A$, $d \ge 8$ and $m \ge 16d$, with $\ell = \log d$ and
    $\overline{\mathrm{tr}}\, S = \max(\mathrm{tr}\, S, \ell \|S\|)$: $E\|\hat Q \Gamma_T^{-1}\|^2 \lesssim
    \ell^2 [\gamma_{op} + \nu^4\, \overline{\mathrm{tr}}\, \Sigma_W \cdot \overline{\mathrm{tr}}\,
    \Gamma_T^{-1} \cdot T/(mT)^{2 - 2/\ell}]$.
    """
    e = many(**instance)
    return lesssim(leading_term(e), leading_bound(e))


@claim("lemma-4.2/stable", given=STABLE_FROM_8, limits=along_d(8, 16, 32, 64), uses=USES, source="derived")
def leading_stable(**instance: Any) -> Comparison:
    r"""Under Assumptions 2.2 to 2.4, for stable $A$, $d \ge 8$, $T \ge \kappa$ and
    $mT \ge 16d \max(\kappa, J^2)$, with $\ell = \log d$: $E\|\hat Q \Gamma_T^{-1}\|^2 \lesssim \ell^2
    [\gamma_{op} + \nu^4\, \overline{\mathrm{tr}}\, \Sigma_W \cdot \overline{\mathrm{tr}}\,
    \Gamma_T^{-1}/(mT)^{2 - 2/\ell}]$.
    """
    e = stable(**instance)
    return lesssim(leading_term(e), leading_bound(e))


@claim(
    "lemma-4.2/half-the-rate",
    given=MANY_FROM_8 | ONE_STEP,
    limits=along_d(8, 16, 32, 64),
    expect="unbounded",
    source="derived",
)
def half_the_rate(**instance: Any) -> Comparison:
    r"""Wrong: $\gamma_{op}$ without its term $\|\Sigma_W\| \mathrm{tr}\,\Gamma_T^{-1}/(mT)$, which leads when
    $\Sigma_W$ has one large eigenvalue.
    """
    e = many(**instance)
    rate = e.lds.factored_noise_cov().trace / e.lds.factored_gramian(e.T).min_eigenvalue / (e.m * e.T)
    return lesssim(leading_term(e), leading_bound(e, rate))
