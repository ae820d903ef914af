"""Whether a few measured ratios grow like a power of a size, or of its logarithm."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from lemmaprobe.engine.language.intervals import Array

POINTS = 5  # the last ones count: a law is what holds far out
LEAST_POWER = 0.04
_EXPONENTS = np.arange(0.005, 8, 0.005)[:, None]
_MISFIT = 0.002  # the share by which even a computed ratio may leave its law
_POWER_WITHIN, _LOGARITHM_WITHIN = 0.05, 0.25  # at two standard errors
_LOGARITHMS = (0.5, 1.0, 1.5, 2.0, 3.0)  # the powers of a logarithm that are told apart
_OFFSETS = (0.0, 0.58, 1.0, 2.0)  # log x, the harmonic number, log ex, and a constant inside
_LOWER_ORDERS = (0.5, 1.0)  # x^p may come with x^(p - 1/2) or x^(p - 1), or with a constant
_MOST_LOWER = 0.6  # of the leading term, at the last point
_RIDGE = 1e-12  # two terms may be all but the same
_TWO_ERRORS = 4.0  # in chi-square; also what a further term must gain


class Measured(NamedTuple):
    size: float
    ratio: float
    error: float  # as a share of the ratio


class Law(NamedTuple):
    exponent: float
    of_logarithm: bool


class _Fit(NamedTuple):
    cost: float
    misfit: float
    exponent: float
    within: float
    of_logarithm: bool


def fit_law(points: Sequence[Measured]) -> Law | None:
    """`points` are in order of size. None unless a law fits them, and its exponent is sharp."""
    for count in dict.fromkeys(min(len(points), most) for most in (POINTS, POINTS - 1)):
        if count < 3 or points[-1].size < 2 * points[-count].size:
            return None
        sizes, ratios, errors = np.array(points[-count:]).T
        with np.errstate(all="ignore"):
            best = min(_fits(sizes, ratios, np.hypot(errors, _MISFIT)))
        if best.misfit > 3 * (count - 1):
            continue
        if best.of_logarithm:
            nearest = min(_LOGARITHMS, key=lambda exponent: abs(exponent - best.exponent))
            if max(best.within, abs(nearest - best.exponent)) <= _LOGARITHM_WITHIN:
                return Law(nearest, True)
        elif best.within <= _POWER_WITHIN and LEAST_POWER <= best.exponent < _EXPONENTS.max():
            return Law(round(best.exponent, 2), False)
    return None


def _fits(sizes: Array, ratios: Array, errors: Array) -> Iterator[_Fit]:
    def fit(terms: list[Array], penalty: float, of_logarithm: bool = False) -> _Fit:
        misfits = _misfits([term * ratios[-1] / (ratios * errors) for term in terms], 1 / errors)
        exponent, least = _EXPONENTS[np.argmin(misfits), 0], misfits.min()
        within = np.abs(_EXPONENTS[misfits <= least + _TWO_ERRORS] - exponent).max()
        return _Fit(least + penalty, least, float(exponent), within, of_logarithm)

    shares = sizes / sizes[-1]
    powers = shares**_EXPONENTS
    yield fit([powers], 0.0)
    if len(sizes) > 3:
        for lower in (np.ones_like(powers), *(powers / shares**order for order in _LOWER_ORDERS)):
            yield fit([powers, lower], _TWO_ERRORS)
    for offset in _OFFSETS:
        if (logarithms := offset + np.log(sizes))[0] > 0:
            yield fit([(logarithms / logarithms[-1]) ** _EXPONENTS], _TWO_ERRORS / 2, of_logarithm=True)


def _misfits(terms: list[Array], target: Array) -> Array:
    """Least squares for each row of the terms; infinite unless the first term leads."""
    design = np.stack(terms, axis=-1)
    gram = design.mT @ design * (1 + _RIDGE * np.eye(len(terms)))
    weights = np.linalg.solve(gram, design.mT @ target[:, None])
    misfits = np.square((design @ weights)[..., 0] - target).sum(axis=1)
    leads = np.abs(weights[:, 1:, 0]).sum(axis=1) <= _MOST_LOWER * weights[:, 0, 0]
    return np.where(leads, misfits, np.inf)
