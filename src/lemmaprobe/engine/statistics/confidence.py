"""The ends of confidence intervals. Each misses with probability at most `alpha`, for a fixed n."""

import math

import numpy as np

from lemmaprobe.engine.language.intervals import Array

# Shares of the wealth, each about half the last: one of them is near the best for any law and any n.
_BETS = np.array([0.8, *(0.5 * 0.55 ** np.arange(19))])[:, None]
_PENALTIES = -np.log1p(-_BETS) - _BETS


def binomial_ends(hits: Array, n: int, alpha: float) -> tuple[Array, Array]:
    """Clopper-Pearson."""
    from scipy.special import betainccinv, betaincinv

    low = np.where(hits > 0, betaincinv(np.maximum(hits, 1), n - hits + 1, alpha), 0.0)
    high = np.where(hits < n, betainccinv(hits + 1, np.maximum(n - hits, 1), alpha), 1.0)
    return low, high


def betting_shortfall(mean: Array, variance: Array, n: int, alpha: float) -> Array:
    """How far the mean of a nonnegative variable can lie below its sample mean. No other assumption.

    If the mean is m, the wealth prod(1 + bet (X/m - 1)) has expectation 1, so it rarely reaches
    1/alpha. With log(1 + bet y) >= bet y - penalty y^2 for y >= -1, the m at which it does solves a
    quadratic in t = mean/m - 1. The bets share alpha.
    """
    spread = _PENALTIES * variance / mean / mean
    linear, constant = _BETS - 2 * spread, spread + math.log(len(_BETS) / alpha) / n
    discriminant = linear**2 - 4 * (spread + _PENALTIES) * constant
    roots = np.where(
        (linear > 0) & (discriminant >= 0), 2 * constant / (linear + np.sqrt(discriminant)), np.inf
    )
    return np.where(mean > 0, mean / (1 + 1 / roots.min(axis=0)), 0.0)


def skewed_excess(variance: Array, unseen: Array, n: int, alpha: float) -> Array:
    """How far a mean can lie above its sample mean: asymptotic.

    Student's t fails on skewed laws because the samples that lack the large draws have both a low mean
    and a low variance. The second term adds as many draws of size `unseen` as could have been missed.
    """
    from scipy.special import stdtrit

    return -stdtrit(n - 1, alpha) * np.sqrt(variance / (n - 1)) + unseen * math.log(1 / alpha) / n
