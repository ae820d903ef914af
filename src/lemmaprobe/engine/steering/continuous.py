"""NumPy's continuous laws as functions of standard normals, with its names for their parameters.

A law of one normal rises with it, and takes each half of its range from the tail on that side.
"""

from functools import lru_cache

import numpy as np
from numpy import ndarray as Array
from scipy import special
from scipy.special import log_ndtr, ndtr

from lemmaprobe.engine.steering.discrete import poisson
from lemmaprobe.engine.steering.tables import KEPT_TABLES, REACH, by_parameters, interpolated

Real = Array | float

_MAX_EXPONENT = 700  # keeps values finite
_LOG_NEGLIGIBLE = -40  # below this, the first term of a series in x is exact in float64
_BETA_REACH = 20  # a tail of 1e-89, past all that is followed. SciPy's inverse fails far beyond
_ANGLES = 2**13  # steps of the von Mises table, which make it right to 1e-6


def _tail(z: Array) -> Array:
    return ndtr(-np.abs(z))


def _exp(x: Array) -> Array:
    return np.exp(np.minimum(x, _MAX_EXPONENT))


def random(z: Array, /) -> Array:
    return ndtr(z)


def uniform(z: Array, /, low: Real = 0.0, high: Real = 1.0) -> Array:
    inset = (high - low) * _tail(z)
    return np.where(z < 0, low + inset, np.minimum(high - inset, np.nextafter(high, low)))


def standard_normal(z: Array, /) -> Array:
    return z


def normal(z: Array, /, loc: Real = 0.0, scale: Real = 1.0) -> Array:
    return loc + scale * z


def lognormal(z: Array, /, mean: Real = 0.0, sigma: Real = 1.0) -> Array:
    return _exp(mean + sigma * z)


def standard_exponential(z: Array, /) -> Array:
    return -log_ndtr(-z)


def exponential(z: Array, /, scale: Real = 1.0) -> Array:
    return scale * standard_exponential(z)


def rayleigh(z: Array, /, scale: Real = 1.0) -> Array:
    return scale * np.sqrt(2 * standard_exponential(z))


def weibull(z: Array, /, a: Array) -> Array:
    return np.where(a > 0, _exp(np.log(standard_exponential(z)) / a), 0)


def pareto(z: Array, /, a: Array) -> Array:
    return np.expm1(np.minimum(standard_exponential(z) / a, _MAX_EXPONENT))


def power(z: Array, /, a: Array) -> Array:
    return np.exp(log_ndtr(z) / a)


def gumbel(z: Array, /, loc: Real = 0.0, scale: Real = 1.0) -> Array:
    return loc - scale * np.log(-log_ndtr(z))


def laplace(z: Array, /, loc: Real = 0.0, scale: Real = 1.0) -> Array:
    return loc + scale * np.copysign(np.log(2 * _tail(z)), z)


def logistic(z: Array, /, loc: Real = 0.0, scale: Real = 1.0) -> Array:
    return loc + scale * np.copysign(special.logit(_tail(z)), z)


def standard_cauchy(z: Array, /) -> Array:
    return np.copysign(1 / np.tan(np.pi * _tail(z)), z)


def triangular(z: Array, /, left: Array, mode: Array, right: Array) -> Array:
    tail, width = _tail(z), right - left
    near = np.where(z < 0, mode - left, right - mode) / width  # the mass on z's side of the mode
    beyond = (near + tail * (1 - near)) / (1 + np.sqrt((1 - tail) * (1 - near)))
    inset = width * np.where(tail <= near, np.sqrt(tail * near), beyond)
    return np.where(z < 0, left + inset, right - inset)


def _log_gamma(z: Array, shape: Real) -> Array:
    shape, lower, x = np.broadcast_to(shape, z.shape), z < 0, np.empty(z.shape)
    x[lower] = special.gammaincinv(shape[lower], ndtr(z[lower]))
    x[~lower] = special.gammainccinv(shape[~lower], ndtr(-z[~lower]))
    series = (log_ndtr(z) + special.gammaln(shape + 1)) / shape  # holds where x underflows
    return np.where(series < _LOG_NEGLIGIBLE, series, np.log(x))


def standard_gamma(z: Array, /, shape: Array) -> Array:
    return np.exp(interpolated(_log_gamma, z, shape))


def gamma(z: Array, /, shape: Array, scale: Real = 1.0) -> Array:
    return scale * standard_gamma(z, shape)


def chisquare(z: Array, /, df: Array) -> Array:
    return 2 * standard_gamma(z, df / 2)


def dirichlet(z: Array, /, alpha: Array) -> Array:
    return special.softmax(interpolated(_log_gamma, z, alpha), axis=-1)


def _logit_beta(z: Array, a: Real, b: Real) -> Array:
    tail = _tail(np.clip(z, -_BETA_REACH, _BETA_REACH))
    a, b = np.where(z < 0, a, b), np.where(z < 0, b, a)
    x = special.betaincinv(a, b, tail)
    logit, large = special.logit(x), x > 0.5
    logit[large] = -special.logit(special.betainccinv(b[large], a[large], tail[large]))
    series = (np.log(tail * a) + special.betaln(a, b)) / a
    logit = np.where(series + np.log1p(b) < _LOG_NEGLIGIBLE, series, logit)
    return np.where(z < 0, logit, -logit)


def beta(z: Array, /, a: Array, b: Array) -> Array:
    return special.expit(interpolated(_logit_beta, z, a, b))


def f(z: Array, /, dfnum: Array, dfden: Array) -> Array:
    return _exp(interpolated(_logit_beta, z, dfnum / 2, dfden / 2) + np.log(dfden / dfnum))


def _log_stretch(z: Array, df: Real) -> Array:
    """log(t/z) for Student's t, which keeps small t accurate. df/(df + t²) has a beta law."""
    size = np.clip(np.abs(z), 1e-4, _BETA_REACH)  # the ratio is even, so flat at 0
    logit = _logit_beta(special.ndtri(2 * ndtr(-size)), df / 2, 0.5)
    return (np.log(df) - logit) / 2 - np.log(size)


def standard_t(z: Array, /, df: Array) -> Array:
    return z * _exp(interpolated(_log_stretch, z, df))


def noncentral_chisquare(z: Array, z_count: Array, /, df: Array, nonc: Array) -> Array:
    return chisquare(z, df + 2 * poisson(z_count, nonc / 2))


def noncentral_f(
    z: Array, z_count: Array, z_below: Array, /, dfnum: Array, dfden: Array, nonc: Array
) -> Array:
    above = noncentral_chisquare(z, z_count, dfnum, nonc) / dfnum
    return _exp(np.log(above * dfden / 2) - interpolated(_log_gamma, -z_below, dfden / 2))


def wald(z: Array, z_root: Array, /, mean: Array, scale: Array) -> Array:
    """z² fixes two roots, mean/ratio and mean · ratio, and `z_root` picks one."""
    half = mean * z**2 / (2 * scale)
    ratio = 1 + half + np.sqrt(half * (half + 2))
    return mean * np.where(ndtr(-z_root) * (1 + ratio) < 1, ratio, 1 / ratio)


@lru_cache(maxsize=KEPT_TABLES // 8)
def _angle_tails(kappa: float) -> tuple[Array, Array]:
    """Falling angles, and the chance of a larger one."""
    widest = 2 * np.arcsin(min(1, (REACH + 1) / (2 * np.sqrt(kappa))))
    angles = np.linspace(widest, 0, _ANGLES + 1)
    tails = np.cumsum(np.exp(-2 * kappa * np.sin((angles[1:] + angles[:-1]) / 4) ** 2))
    return angles, np.append(0, tails / (2 * tails[-1]))


def vonmises(z: Array, /, mu: Array, kappa: Array) -> Array:
    def centred(z: Array, kappa: float) -> Array:
        angles, tails = _angle_tails(kappa)
        return np.copysign(np.interp(_tail(z), tails, angles), z)

    angle = mu + by_parameters(centred, z, [kappa])
    return angle - 2 * np.pi * np.rint(angle / (2 * np.pi))
