"""NumPy's discrete laws as rising functions of standard normals, with its names for their parameters.

The edge of a count k is the normal with the same distribution function. z gives the first k with edge ≥ z.
"""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np
from numpy import ndarray as Array
from scipy import special
from scipy.special import betainc, log_ndtr, ndtr, ndtri

from lemmaprobe.engine.steering.layout import Unsteerable
from lemmaprobe.engine.steering.tables import KEPT_TABLES, REACH, WORTH_A_TABLE, by_parameters

_MAX_COUNT = 2.0**63 - 1024  # the last float that is an int64
_MAX_CHOICES = 2**44  # a normal has too few digits to choose evenly among more
_SKEW_ROOM = 64  # counts beyond `REACH` deviations that a table adds, for laws with a small mean
_MAX_HALF_TABLE = 2**13
_QUICK_TABLE = 2**10  # entries that cost no more than one search


class _Law(NamedTuple):
    """A law on 0, 1, …. Both functions end with its parameters."""

    tails: Callable[..., tuple[Array, Array]]  # P(X ≤ k) and P(X > k)
    outline: Callable[..., tuple[Any, Any, Any]]  # a centre, a deviation, and the largest count


def _edges(at_most: Array, above: Array) -> Array:
    return np.copysign(ndtri(np.minimum(at_most, above)), at_most - above)


def _law_edges(law: _Law, k: Array, *parameters: Any) -> Array:
    inside = np.where(k < 0, -np.inf, _edges(*law.tails(k, *parameters)))
    return np.where(k >= law.outline(*parameters)[2], np.inf, inside)


def _searched(law: _Law, z: Array, *parameters: Any) -> Array:
    """Stride away from a guess in doubling steps, and bisect once the count is enclosed."""
    centre, deviation, largest = law.outline(*parameters)
    low, high = np.full(z.shape, -1.0), np.full(z.shape, largest, dtype=float)  # low < count ≤ high
    k = np.clip(np.rint(centre + deviation * z), 0, high)
    todo, stride = np.arange(z.size), 1.0
    while todo.size:
        own = (each[todo] if np.ndim(each) else each for each in parameters)
        enough = _law_edges(law, k, *own) >= z[todo]
        high[todo[enough]], low[todo[~enough]] = k[enough], k[~enough]
        middle = np.floor((low[todo] + high[todo]) / 2)
        k = np.where(enough, np.maximum(k - stride, middle), np.minimum(k + stride, middle))
        undecided = (low[todo] < middle) & (middle < high[todo])
        todo, k, stride = todo[undecided], k[undecided], 2 * stride
    return high


def _window(law: _Law, parameters: tuple[float, ...]) -> tuple[int, int]:
    centre, deviation, largest = law.outline(*parameters)
    half = min(REACH * deviation + _SKEW_ROOM, _MAX_HALF_TABLE)
    return int(max(centre - half, 0)) - 1, int(min(centre + half, largest))


@lru_cache(maxsize=KEPT_TABLES)
def _table(law: _Law, parameters: tuple[float, ...]) -> Array:
    first, last = _window(law, parameters)
    return _law_edges(law, np.arange(first, last + 1.0), *parameters)


def _looked_up(law: _Law, z: Array, *parameters: float) -> Array:
    first, last = _window(law, parameters)
    if z.size < WORTH_A_TABLE and last - first > _QUICK_TABLE:
        return _searched(law, z, *parameters)
    counts = first + np.searchsorted(_table(law, parameters), z)
    if (outside := (counts == first) | (counts > last)).any():
        counts[outside] = _searched(law, z[outside], *parameters)
    return counts


def _counts(law: _Law, z: Array, *parameters: Any) -> Array:
    arrays = [np.asarray(each, dtype=float) for each in parameters]
    counts = by_parameters(partial(_looked_up, law), z, arrays, partial(_searched, law))
    return counts.astype(np.int64, copy=False)


def _zipf_tails(k: Array, a: Any) -> tuple[Array, Array]:
    cut = special.zeta(a, _MAX_COUNT)  # NumPy draws again when a value is no int64
    above = (special.zeta(a, k + 2) - cut) / (special.zeta(a, 1) - cut)
    return 1 - above, above


_BINOMIAL = _Law(
    lambda k, n, p: (betainc(n - k, k + 1, 1 - p), betainc(k + 1, n - k, p)),
    lambda n, p: (n * p, np.sqrt(n * p * (1 - p)), n),
)
_POISSON = _Law(
    lambda k, lam: (special.pdtr(k, lam), special.pdtrc(k, lam)),
    lambda lam: (lam, np.sqrt(lam), _MAX_COUNT),
)
_NEGATIVE_BINOMIAL = _Law(
    lambda k, n, p: (betainc(n, k + 1, p), special.betaincc(n, k + 1, p)),
    lambda n, p: (n * (1 - p) / p, np.sqrt(n * (1 - p)) / p, _MAX_COUNT),
)
_ZIPF_LESS_ONE = _Law(_zipf_tails, lambda a: (0, _SKEW_ROOM, _MAX_COUNT))


def binomial(z: Array, /, n: Array, p: Array) -> Array:
    return _counts(_BINOMIAL, z, np.floor(n), p)


def poisson(z: Array, /, lam: Array | float = 1.0) -> Array:
    return _counts(_POISSON, z, lam)


def negative_binomial(z: Array, /, n: Array, p: Array) -> Array:
    return _counts(_NEGATIVE_BINOMIAL, z, n, p)


def zipf(z: Array, /, a: Array) -> Array:
    return 1 + _counts(_ZIPF_LESS_ONE, z, a)


def geometric(z: Array, /, p: Array) -> Array:
    return np.clip(np.ceil(log_ndtr(-z) / np.log1p(-p)), 1, _MAX_COUNT).astype(np.int64)


def logseries(z: Array, z_mixing: Array, /, p: Array) -> Array:
    """A mixture of geometric laws."""
    return geometric(z, (1 - p) ** ndtr(z_mixing))


def below(z: Array, count: Array | int) -> Array:
    """Uniform on 0 … count − 1."""
    if not np.all((count > 0) & (count <= _MAX_CHOICES)):
        raise Unsteerable("a range of integers is empty or too wide")
    return np.minimum((ndtr(z) * count).astype(np.int64), count - 1)


def _weight_edges(weights: Array) -> Array:
    total = weights.sum()
    return _edges(np.cumsum(weights[:-1]) / total, np.cumsum(weights[:0:-1])[::-1] / total)


def weighted(z: Array, weights: Array) -> Array:
    """An index, with chances in proportion to the weights."""
    return np.searchsorted(_weight_edges(weights), z)


@lru_cache(maxsize=KEPT_TABLES)
def _urn_table(good: float, bad: float, taken: float) -> tuple[float, Array]:
    """The least count of good ones, and the edges from there on."""
    centre = taken * good / max(good + bad, 1)
    half = REACH * np.sqrt(centre) + _SKEW_ROOM
    first = np.floor(max(0, taken - bad, centre - half))
    k = np.arange(first, np.floor(min(good, taken, centre + half)))
    logs = np.append(0, np.cumsum(np.log((good - k) * (taken - k) / ((k + 1) * (bad - taken + k + 1)))))
    return first, _weight_edges(np.exp(logs - logs.max()))


def hypergeometric(z: Array, /, ngood: Array, nbad: Array, nsample: Array) -> Array:
    def alike(z: Array, *urn: float) -> Array:
        first, edges = _urn_table(*urn)
        return first + np.searchsorted(edges, z)

    return by_parameters(alike, z, [ngood, nbad, nsample]).astype(np.int64)


def _dealt(z: Array, total: Any, share: Callable[[Array, Array, int], Array]) -> Array:
    """Each class takes its `share` of what is left, and the last takes the rest."""
    counts, left = np.empty((*z.shape[:-1], z.shape[-1] + 1), dtype=np.int64), np.asarray(total)
    with np.errstate(all="ignore"):
        for j in range(z.shape[-1]):
            counts[..., j] = share(z[..., j], left, j)
            left = np.asarray(left - counts[..., j])
    counts[..., -1] = left
    return counts


def multinomial(z: Array, n: Array, chances: Array) -> Array:
    from_here = np.cumsum(chances[..., ::-1], axis=-1)[..., ::-1]
    given_here = chances / np.where(from_here > 0, from_here, 1)
    return _dealt(z, n, lambda z, left, j: binomial(z, left, given_here[..., j]))


def multivariate_hypergeometric(z: Array, colors: Array, nsample: int) -> Array:
    return _dealt(z, nsample, lambda z, left, j: hypergeometric(z, colors[j], colors[j + 1 :].sum(), left))
