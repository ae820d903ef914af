"""All singular values of many small matrices, eight at a time, by one-sided Jacobi rotations."""

from typing import Any

import numpy as np

from lemmaprobe.compiled.jit import WORK, floats, helper, kernel
from lemmaprobe.compiled.lanes import LANES, if_less, load, splat, sqrt, store, workspace
from lemmaprobe.compiled.tiles import gather, padded

_MAX_SWEEPS = 60


@helper
def _dot(vectors: np.ndarray, p: int, q: int, length: int) -> Any:
    total = splat(0.0)
    for k in range(length):
        total += load(vectors, (p, k)) * load(vectors, (q, k))
    return total


@helper
def _rotate(vectors: np.ndarray, p: int, q: int, length: int, negligible: Any) -> Any:
    """Make two vectors orthogonal. Returns 1 in the lanes where they were not nearly so, else 0."""
    a, b, overlap = _dot(vectors, p, p, length), _dot(vectors, q, q, length), _dot(vectors, p, q, length)
    gap, square = b - a, overlap * overlap
    radius = if_less(gap, 0.0, -1.0, 1.0) * sqrt(gap * gap + 4.0 * square)
    tangent = if_less(negligible, square, 2.0 * overlap / (gap + radius), 0.0)
    cosine = 1.0 / sqrt(1.0 + tangent * tangent)
    for k in range(length):
        x, y = load(vectors, (p, k)), load(vectors, (q, k))
        store(vectors, (p, k), cosine * (x - tangent * y))
        store(vectors, (q, k), cosine * (y + tangent * x))
    return if_less(1e-28 * a * b + negligible, square, 1.0, 0.0)


@kernel(floats(3), *[WORK] * 3)
def _singular_values(stack: np.ndarray, results: np.ndarray, vectors: np.ndarray, moved: np.ndarray) -> bool:
    count, length, d = stack.shape
    for first in range(0, count, LANES):
        gather(vectors, stack, first, True)
        size = splat(0.0)
        for p in range(d):
            size += _dot(vectors, p, p, length)
        negligible = 1e-64 * size * size
        for _ in range(_MAX_SWEEPS):
            rotations = splat(0.0)
            for total in range(
                1, 2 * d - 2
            ):  # pairs with one sum are disjoint, so the processor overlaps them
                for p in range(max(0, total - d + 1), (total + 1) // 2):
                    rotations += _rotate(vectors, p, total - p, length, negligible)
            store(moved, (0, 0), rotations)
            busy = 0.0
            for lane in range(LANES):
                busy += moved[0, 0, lane]
            if busy == 0:
                break
        else:
            return False
        for p in range(d):
            store(results, (p, first // LANES), sqrt(_dot(vectors, p, p, length)))
    return True


def singular_values(tall: np.ndarray) -> np.ndarray:
    """Along a new first axis, unsorted. Entries must be safe to raise to the fourth power."""
    *batch, length, d = tall.shape
    stack = np.ascontiguousarray(tall).reshape(-1, length, d)
    results = workspace(d, -(-len(stack) // LANES))
    if not _singular_values(stack, results, padded(d, length), workspace(1, 1)):
        raise np.linalg.LinAlgError("the Jacobi rotations did not converge")
    return results.reshape(d, -1)[:, : len(stack)].reshape(d, *batch)
