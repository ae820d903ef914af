"""Matrices held in lanes: the way in and out, and their product, a register-sized tile at a time."""

from typing import Any

import numpy as np
from numba import types

from lemmaprobe.compiled.jit import WORK, floats, helper, kernel
from lemmaprobe.compiled.lanes import LANES, load, splat, store, workspace


def padded(rows: int, columns: int) -> np.ndarray:
    """A matrix workspace with room for whole tiles. Its odd width spreads the rows over the cache sets."""
    return workspace(-(-rows // 4) * 4, -(-columns // 4) * 4 + 1)


@kernel(WORK, floats(3), types.intp, types.boolean)
def gather(work: np.ndarray, stack: np.ndarray, first: int, transpose: bool) -> None:
    """Move LANES matrices in, from `first` on. Past the end of the stack the last one repeats."""
    for i in range(stack.shape[1]):
        for lane in range(LANES):
            n = np.uint64(min(first + lane, len(stack) - 1))
            for j in range(stack.shape[2]):
                if transpose:
                    work[j, i, lane] = stack[n, i, j]
                else:
                    work[i, j, lane] = stack[n, i, j]


@kernel(WORK, types.intp, WORK, types.float64)
def scatter(stack: np.ndarray, first: int, work: np.ndarray, weight: float) -> None:
    for i in range(stack.shape[1]):
        for lane in range(min(LANES, len(stack) - first)):
            for j in range(stack.shape[2]):
                stack[np.uint64(first + lane), i, j] = weight * work[i, j, lane]


@kernel(WORK)
def clear(work: np.ndarray) -> None:
    for i in range(work.shape[0]):
        for j in range(work.shape[1]):
            store(work, (i, j), splat(0.0))


@kernel(WORK, types.intp)
def mirror(work: np.ndarray, d: int) -> None:
    """Copy the lower triangle to the upper."""
    for i in range(d):
        for j in range(i):
            store(work, (j, i), load(work, (i, j)))


@helper
def _load_four(work: np.ndarray, i: int, j: int) -> Any:
    return load(work, (i, j)), load(work, (i, j + 1)), load(work, (i, j + 2)), load(work, (i, j + 3))


@helper
def _store_four(work: np.ndarray, i: int, j: int, values: Any) -> None:
    for k in range(4):
        store(work, (i, j + k), values[k])


@helper
def _plus_multiple(sums: Any, factor: Any, values: Any) -> Any:
    return (
        sums[0] + factor * values[0],
        sums[1] + factor * values[1],
        sums[2] + factor * values[2],
        sums[3] + factor * values[3],
    )


@kernel(WORK, WORK, WORK, types.intp, types.intp, types.boolean)
def add_product(
    total: np.ndarray, left: np.ndarray, right: np.ndarray, terms: int, d: int, lower: bool
) -> None:
    """total += leftᵀ · right, where both are terms × d. With `lower`, only the lower triangle is right."""
    if d <= 2:
        for i in range(d):
            for j in range(i + 1 if lower else d):
                entry = load(total, (i, j))
                for k in range(terms):
                    entry += load(left, (k, i)) * load(right, (k, j))
                store(total, (i, j), entry)
        return
    for i in range(0, d, 4):
        for j in range(0, i + 1 if lower else d, 4):
            a, b = _load_four(total, i, j), _load_four(total, i + 1, j)
            c, e = _load_four(total, i + 2, j), _load_four(total, i + 3, j)
            for k in range(terms):
                factors, values = _load_four(left, k, i), _load_four(right, k, j)
                a, b = _plus_multiple(a, factors[0], values), _plus_multiple(b, factors[1], values)
                c, e = _plus_multiple(c, factors[2], values), _plus_multiple(e, factors[3], values)
            _store_four(total, i, j, a)
            _store_four(total, i + 1, j, b)
            _store_four(total, i + 2, j, c)
            _store_four(total, i + 3, j, e)


@helper
def _four(matrix: np.ndarray, k: int, i: int) -> Any:
    row = np.uint64(k)  # unsigned indices skip the test for negative ones
    return (
        matrix[row, np.uint64(i)],
        matrix[row, np.uint64(i + 1)],
        matrix[row, np.uint64(i + 2)],
        matrix[row, np.uint64(i + 3)],
    )


@helper
def add_image(
    out: np.ndarray, row: int, transposed: np.ndarray, source: np.ndarray, source_row: int, d: int
) -> None:
    """out[row] += M · source[source_row], for one matrix M that serves all lanes, given as a padded Mᵀ."""
    i = 0
    while i + 12 < d:
        a, b = _load_four(out, row, i), _load_four(out, row, i + 4)
        c, e = _load_four(out, row, i + 8), _load_four(out, row, i + 12)
        for k in range(d):
            factor = load(source, (source_row, k))
            a = _plus_multiple(a, factor, _four(transposed, k, i))
            b = _plus_multiple(b, factor, _four(transposed, k, i + 4))
            c = _plus_multiple(c, factor, _four(transposed, k, i + 8))
            e = _plus_multiple(e, factor, _four(transposed, k, i + 12))
        _store_four(out, row, i, a)
        _store_four(out, row, i + 4, b)
        _store_four(out, row, i + 8, c)
        _store_four(out, row, i + 12, e)
        i += 16
    while i + 4 < d:
        a, b = _load_four(out, row, i), _load_four(out, row, i + 4)
        for k in range(d):
            factor = load(source, (source_row, k))
            a = _plus_multiple(a, factor, _four(transposed, k, i))
            b = _plus_multiple(b, factor, _four(transposed, k, i + 4))
        _store_four(out, row, i, a)
        _store_four(out, row, i + 4, b)
        i += 8
    if i < d:
        a = _load_four(out, row, i)
        for k in range(d):
            a = _plus_multiple(a, load(source, (source_row, k)), _four(transposed, k, i))
        _store_four(out, row, i, a)
