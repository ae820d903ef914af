"""Least squares from the sums of many trials, eight at a time."""

import math

import numpy as np

from lemmaprobe.compiled.jit import WORK, floats, helper, kernel
from lemmaprobe.compiled.lanes import LANES, load, splat, sqrt, store, workspace
from lemmaprobe.compiled.tiles import add_product, clear, gather, mirror, padded, scatter


@helper
def _inverse_cholesky(inverse: np.ndarray, matrix: np.ndarray, d: int) -> None:
    """Eliminate in the upper triangle of `matrix`; the same row operations turn I into L⁻¹."""
    clear(inverse)
    for k in range(d):
        scale = 1.0 / sqrt(load(matrix, (k, k)))
        store(inverse, (k, k), splat(1.0))
        for j in range(k + 1):
            store(inverse, (k, j), scale * load(inverse, (k, j)))
        for i in range(k + 1, d):
            below = scale * load(matrix, (k, i))  # L[i, k]
            multiple = scale * below
            for j in range(i, d):
                store(matrix, (i, j), load(matrix, (i, j)) - multiple * load(matrix, (k, j)))
            for j in range(k + 1):
                store(inverse, (i, j), load(inverse, (i, j)) - below * load(inverse, (k, j)))


@kernel(floats(3), floats(3), *[WORK] * 7)
def _regress(
    gram: np.ndarray, cross: np.ndarray, regression: np.ndarray,
    inverse_factor: np.ndarray, conditions: np.ndarray,
    matrix: np.ndarray, inverse: np.ndarray, product: np.ndarray, diagonal: np.ndarray,
) -> None:  # fmt: skip
    d = gram.shape[1]
    for first in range(0, len(gram), LANES):
        gather(matrix, gram, first, False)
        for i in range(d):
            store(diagonal, (0, i), load(matrix, (i, i)))
        _inverse_cholesky(inverse, matrix, d)
        scatter(inverse_factor, first, inverse, 1.0)
        clear(product)
        add_product(product, inverse, inverse, d, d, True)
        mirror(product, d)
        condition = splat(0.0)
        for i in range(d):
            condition += load(diagonal, (0, i)) * load(product, (i, i))
        store(conditions, (0, first // LANES), condition)
        gather(matrix, cross, first, True)
        clear(inverse)
        add_product(inverse, matrix, product, d, d, False)
        scatter(regression, first, inverse, 1.0)


def regress(gram: np.ndarray, cross: np.ndarray) -> tuple[np.ndarray, np.ndarray, float]:
    """cross · gram⁻¹, the inverse Cholesky factors of gram, and the worst scaled condition number.

    That is the trace of the inverse after scaling to a unit diagonal, and infinite for a singular matrix.
    """
    trials, d, _ = gram.shape
    regression, inverse_factor = np.empty((2, trials, d, d))
    conditions = workspace(1, -(-trials // LANES))
    _regress(
        gram,
        cross,
        regression,
        inverse_factor,
        conditions,
        *(padded(d, d) for _ in range(3)),
        workspace(1, d),
    )
    worst = float(conditions.max())
    return regression, inverse_factor, math.inf if math.isnan(worst) else worst
