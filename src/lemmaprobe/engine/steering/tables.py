"""Tables that stand in for slow quantile functions."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

Quantile = Callable[..., np.ndarray]  # of normals, and then of a law's parameters

REACH = 14  # tables cover normals up to this size, a tail of 1e-44. The rest are computed one by one
WORTH_A_TABLE = 128  # values with the same parameters
KEPT_TABLES = 512
_CELLS_PER_UNIT = 32  # makes the cubics right to about 1e-8
_MAX_FOURTH_DIFFERENCE = 4e-6  # a cubic errs by 3/128 of it, so by 1e-7


def by_parameters(
    alike: Quantile, z: np.ndarray, parameters: Sequence[np.ndarray], mixed: Quantile | None = None
) -> np.ndarray:
    """`alike` on each group of normals that share their parameters, or `mixed` on all if groups are small."""
    if all(each.size == 1 for each in parameters):
        return alike(z.ravel(), *(each.item() for each in parameters)).reshape(z.shape)
    columns = np.broadcast_arrays(*parameters)
    codes = np.zeros(columns[0].shape, dtype=np.int64)
    for each in parameters:
        distinct, inverse = np.unique(each, return_inverse=True)
        codes = codes * len(distinct) + inverse.reshape(each.shape)
    _, firsts, groups = np.unique(codes, return_index=True, return_inverse=True)
    if mixed and len(firsts) > min(z.size / WORTH_A_TABLE, KEPT_TABLES / 2):
        flat = (np.broadcast_to(each, z.shape).ravel() for each in parameters)
        return mixed(z.ravel(), *flat).reshape(z.shape)
    groups = np.broadcast_to(groups.reshape(codes.shape), z.shape).ravel()
    members = np.split(np.argsort(groups, kind="stable"), np.cumsum(np.bincount(groups))[:-1])
    normals, values = z.ravel(), np.empty(z.size)
    for first, where in zip(firsts, members, strict=False):
        values[where] = alike(normals[where], *(column.flat[first].item() for column in columns))
    return values.reshape(z.shape)


def interpolated(exact: Quantile, z: np.ndarray, *parameters: np.ndarray) -> np.ndarray:
    """`exact`, a smooth function of z, to within 1e-7."""

    def alike(z: np.ndarray, *numbers: float) -> np.ndarray:
        if z.size < WORTH_A_TABLE:
            return exact(z, *numbers)
        cubics = _cubics(exact, numbers)
        place = (z + REACH) * _CELLS_PER_UNIT + 1
        cell = place.astype(np.intp)
        t = place - cell
        a, b, c, d = (row.take(cell, mode="clip") for row in cubics)
        values = a + t * (b + t * (c + t * d))
        if (rough := np.isnan(values)).any():
            values[rough] = exact(z[rough], *numbers)
        return values

    return by_parameters(alike, z, parameters, exact)


@lru_cache(maxsize=KEPT_TABLES)
def _cubics(exact: Quantile, numbers: tuple[float, ...]) -> np.ndarray:
    """Coefficients through four nodes for each cell. NaN where they would err, and in a cell at each end."""
    last = REACH * _CELLS_PER_UNIT
    y = exact(np.arange(-last - 2, last + 3) / _CELLS_PER_UNIT, *numbers)
    second, third, fourth = (np.diff(y, order) for order in (2, 3, 4))
    square, cube = second[1:-2] / 2, third[1:-1] / 6
    cubics = np.array([y[2:-3], y[3:-2] - y[2:-3] - square - cube, square, cube])
    smooth = np.maximum(np.abs(fourth[:-1]), np.abs(fourth[1:])) <= _MAX_FOURTH_DIFFERENCE
    return np.pad(np.where(smooth, cubics, np.nan), ((0, 0), (1, 1)), constant_values=np.nan)
