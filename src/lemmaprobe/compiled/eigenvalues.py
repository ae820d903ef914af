"""The two extreme eigenvalues of many symmetric matrices, eight at a time."""

from typing import Any

import numpy as np
from numba import types

from lemmaprobe.compiled.jit import WORK, floats, helper, kernel
from lemmaprobe.compiled.lanes import LANES, if_less, load, splat, sqrt, store, workspace
from lemmaprobe.compiled.tiles import add_product, clear, gather, padded

_HALVINGS = 50


@helper
def _tridiagonalize(matrix: np.ndarray, spare: np.ndarray, d: int) -> None:
    """Householder reflections on the lower triangle, last row first. The subdiagonal is left squared."""
    for n in range(d - 1, 0, -1):
        square = splat(0.0)
        for j in range(n):
            square += load(matrix, (n, j)) * load(matrix, (n, j))
            store(spare, (0, j), splat(0.0))
        if n > 1:
            # Row n becomes the reflector v, and H = I − weight · v vᵀ.
            last = load(matrix, (n, n - 1))
            length = if_less(last, 0.0, -1.0, 1.0) * sqrt(square)
            store(matrix, (n, n - 1), last + length)
            weight = if_less(square, 1e-280, 0.0, 1.0 / (square + last * length))
            for i in range(n):  # spare = A v
                v = load(matrix, (n, i))
                total = load(matrix, (i, i)) * v
                for j in range(i):
                    entry = load(matrix, (i, j))
                    total += entry * load(matrix, (n, j))
                    store(spare, (0, j), load(spare, (0, j)) + entry * v)
                store(spare, (0, i), total)
            overlap = splat(0.0)
            for i in range(n):
                overlap += weight * load(spare, (0, i)) * load(matrix, (n, i))
            for i in range(n):  # HAH = A − v wᵀ − w vᵀ
                v = load(matrix, (n, i))
                w = weight * (load(spare, (0, i)) - 0.5 * overlap * v)
                store(spare, (0, i), w)
                for j in range(i + 1):
                    store(
                        matrix,
                        (i, j),
                        load(matrix, (i, j)) - v * load(spare, (0, j)) - w * load(matrix, (n, j)),
                    )
        store(matrix, (n, n - 1), square)


@helper
def _least(a: Any, b: Any) -> Any:
    """Keeps b where a is NaN."""
    return if_less(a, b, a, b)


@helper
def _bisect(matrix: np.ndarray, d: int) -> Any:
    """The least eigenvalues of T and of −T: x is below one iff all pivots of ±T − xI are positive."""
    high = load(matrix, (0, 0))
    mirrored_high, reach = 0.0 - high, splat(0.0)
    for i in range(1, d):
        high, mirrored_high = (
            _least(load(matrix, (i, i)), high),
            _least(0.0 - load(matrix, (i, i)), mirrored_high),
        )
        reach = if_less(reach, load(matrix, (i, i - 1)), load(matrix, (i, i - 1)), reach)
    step = sqrt(reach)  # Gershgorin: each eigenvalue sought is within 2 · step below its `high`
    x, y = high - step, mirrored_high - step
    for _ in range(_HALVINGS):
        pivot = lowest = load(matrix, (0, 0)) - x
        mirrored_pivot = mirrored_lowest = 0.0 - load(matrix, (0, 0)) - y
        for i in range(1, d):
            entry, square = load(matrix, (i, i)), load(matrix, (i, i - 1))
            pivot, mirrored_pivot = entry - x - square / pivot, 0.0 - entry - y - square / mirrored_pivot
            lowest, mirrored_lowest = _least(pivot, lowest), _least(mirrored_pivot, mirrored_lowest)
        step = 0.5 * step
        x, y = if_less(0.0, lowest, x + step, x - step), if_less(0.0, mirrored_lowest, y + step, y - step)
    return x, y


@kernel(floats(3), types.boolean, *[WORK] * 3)
def _extremes(
    stack: np.ndarray, of_gram: bool, results: np.ndarray, matrix: np.ndarray, spare: np.ndarray
) -> None:
    count, rows, d = stack.shape
    for first in range(0, count, LANES):
        gather(spare if of_gram else matrix, stack, first, False)
        if of_gram:
            clear(matrix)
            add_product(matrix, spare, spare, rows, d, True)
        _tridiagonalize(matrix, spare, d)
        least, mirrored = _bisect(matrix, d)
        store(results, (0, first // LANES), least)
        store(results, (1, first // LANES), 0.0 - mirrored)


def extremes(matrices: np.ndarray, *, of_gram: bool) -> tuple[np.ndarray, np.ndarray]:
    """The least and largest eigenvalues of each M, or of MᵀM. Fourth powers of entries must not overflow."""
    *batch, rows, d = matrices.shape
    stack = np.ascontiguousarray(matrices).reshape(-1, rows, d)
    results = workspace(2, -(-len(stack) // LANES))
    _extremes(stack, of_gram, results, padded(d, d), padded(rows if of_gram else 1, d))
    least, largest = results.reshape(2, -1)[:, : len(stack)].reshape(2, *batch)
    return least, largest
