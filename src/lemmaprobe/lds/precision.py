"""Arithmetic that measures its own rounding error, in float64 or in decimals of any length.

A computation runs on *twins*: the input, and copies of it moved in their last digits, stacked along
a new first axis. Their results differ by about as much as rounding has moved any. The routines here
take float arrays and object arrays of `Decimal` alike.
"""

import decimal
from contextlib import AbstractContextManager
from decimal import Decimal
from functools import lru_cache
from typing import Any

import numpy as np

FLOAT64 = 16
"""The value of `digits` that stands for native floats."""

TOLERANCE = 1e-8
"""How far twins may differ. The margin to the promised 1e-6 covers twins that agree by chance."""

_to_decimal = np.frompyfunc(Decimal, 1, 1)


def arithmetic(digits: int) -> AbstractContextManager[Any]:
    """The context in which to compute with `digits` digits."""
    if digits == FLOAT64:
        return np.errstate(all="ignore")  # overflow shows up as twins that do not agree
    return decimal.localcontext(decimal.Context(prec=digits, Emin=decimal.MIN_EMIN))


def convert(array: np.ndarray, digits: int) -> np.ndarray:
    """Floats as numbers of that precision, exactly."""
    return array if digits == FLOAT64 else _to_decimal(array)


def twins(array: np.ndarray, digits: int = FLOAT64) -> np.ndarray:
    """Stack a float array on slightly moved copies. Call inside `arithmetic(digits)`.

    One copy can agree with the input by chance. Floats get three; decimals, with digits to spare, a far one.
    """
    copies, unit = (3, 2.0**-52) if digits == FLOAT64 else (1, Decimal(10) ** (8 - digits))
    exact = convert(array, digits)
    return exact + exact * (convert(_nudges(copies, array.shape), digits) * unit)


@lru_cache(maxsize=16)
def _nudges(copies: int, shape: tuple[int, ...]) -> np.ndarray:
    rng, shape = np.random.default_rng(shape), (1 + copies, *shape)
    nudges = rng.uniform(2, 8, shape) * rng.choice([-1, 1], shape)
    nudges[0] = 0
    return nudges


def cholesky(matrices: np.ndarray) -> np.ndarray:
    """Lower factors. Raises LinAlgError unless every matrix is positive definite at this precision."""
    if matrices.dtype != object:
        return np.linalg.cholesky(matrices)
    factor = matrices * 0
    for j in range(matrices.shape[-1]):
        column = matrices[..., j:, j] - (factor[..., j:, :j] * factor[..., j, None, :j]).sum(axis=-1)
        if np.any(column[..., 0] <= 0):
            raise np.linalg.LinAlgError("not positive definite")
        factor[..., j:, j] = column / np.sqrt(column[..., :1])
    return factor


def lower_inverse(factors: np.ndarray) -> np.ndarray:
    """Inverses of lower triangular matrices, unharmed by bad scaling of their rows."""
    if factors.dtype != object:
        scale = np.abs(factors).max(axis=-1)[..., None]
        return np.linalg.inv((factors / scale).mT).mT / scale.mT  # an upper triangle is never pivoted
    inverse = factors * 0
    for i in range(factors.shape[-1]):
        inverse[..., i, :i] = -(factors[..., i, :i, None] * inverse[..., :i, :i]).sum(axis=-2)
        inverse[..., i, i] += 1
        inverse[..., i, :] /= factors[..., i, i, None]
    return inverse


def polar_rotation(matrix: np.ndarray, inverse: np.ndarray) -> np.ndarray:
    """The orthogonal factor, in floats, of one matrix whose inverse is known."""
    # Newton's iteration keeps that factor and takes the square root of the condition number at each step.
    while matrix.dtype == object:
        size, inverse_size = np.abs(matrix).max(), np.abs(inverse).max()
        if size * inverse_size < 10**5:
            matrix = (matrix / size).astype(float)
            break
        matrix = matrix / size + inverse.T / inverse_size
        root = lower_inverse(cholesky(matrix.T @ matrix))
        inverse = root.T @ (root @ matrix.T)
    left, _, right = np.linalg.svd(matrix)
    return left @ right
