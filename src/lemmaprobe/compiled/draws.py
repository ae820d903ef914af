"""Whitened noise of every family, drawn from NumPy's `Generator`.

Each law is exact. Loops avoid branches that chance decides, which cost more than a draw.
"""

import math

import numpy as np
from numba import types

from lemmaprobe.compiled.jit import GENERATOR, floats, helper, kernel
from lemmaprobe.compiled.recipe import Law

_BITS = 48  # taken from the 53 of each uniform draw


@helper
def _flip_signs(rng: np.random.Generator, out: np.ndarray, size: int) -> None:
    for start in range(0, size, _BITS):
        bits = int(rng.random() * 2.0**_BITS)
        for n in range(min(_BITS, size - start)):
            out[np.uint64(start + n)] *= 1.0 if (bits >> n) & 1 else -1.0


@helper
def _truncated(rng: np.random.Generator, out: np.ndarray, size: int, cut: float, scale: float) -> None:
    """Write every proposal, and move on only if it is accepted."""
    n = 0
    while n < size and cut > 1:
        value = rng.standard_normal()
        out[np.uint64(n)] = scale * value
        n += abs(value) <= cut
    while n < size:  # a narrow cut would reject most normals: propose uniformly
        value = cut * (2.0 * rng.random() - 1.0)
        out[np.uint64(n)] = scale * value
        n += value * value <= 2.0 * rng.standard_exponential()


@helper
def _shrink_to_ball(rng: np.random.Generator, out: np.ndarray, size: int, d: int, lanes: int) -> None:
    """Turn normals into the first d coordinates of a uniform point on the sphere in d + 2 dimensions."""
    for row in range(0, size, d * lanes):
        for first in range(row, row + lanes):
            square = 2.0 * rng.standard_exponential()  # the other two coordinates
            for i in range(d):
                square += out[np.uint64(first + i * lanes)] ** 2
            scale = math.sqrt((d + 2) / square)
            for i in range(d):
                out[np.uint64(first + i * lanes)] *= scale


@helper
def _divide_by_chi(rng: np.random.Generator, out: np.ndarray, size: int, df: float, scale: float) -> None:
    """Turn normals into Student t. Marsaglia and Tsang's gamma sampler, with its constants computed once."""
    mode = df / 2 - 1 / 3
    spread, factor = 1 / math.sqrt(9 * mode), scale * math.sqrt(df / 2 / mode)
    n = 0
    while n < size:
        normal, level = rng.standard_normal(), rng.standard_exponential()
        cube = (1 + spread * normal) ** 3
        square = normal * normal
        # While cube ≥ 1/8, the exact threshold is at most spread² · normal⁴/6: that spares most logarithms.
        if (cube >= 0.125 and 6 * level >= (spread * square) ** 2) or (
            cube > 0 and level >= mode * (cube - 1 - math.log(cube)) - square / 2
        ):
            out[np.uint64(n)] *= factor / math.sqrt(cube)
            n += 1


@kernel(GENERATOR, types.intp, types.float64, types.float64, floats(1, written=True), *[types.intp] * 3)
def fill(
    rng: np.random.Generator,
    law: int,
    shape: float,
    scale: float,
    out: np.ndarray,
    rows: int,
    d: int,
    lanes: int,
) -> None:
    """Fill the start of `out`, seen as rows × d × lanes, with vectors that run along the middle axis."""
    size = rows * d * lanes
    if law == Law.UNIFORM or (law == Law.BALL and d == 1):
        for n in range(size):
            out[n] = math.sqrt(12) * (rng.random() - 0.5)
    elif law == Law.TRUNCATED:
        _truncated(rng, out, size, shape, scale)
    elif law == Law.THREE_POINT:
        for n in range(size):
            level = rng.random()
            out[n] = scale * (int(level < shape) - int(level >= 1.0 - shape))
    elif law == Law.SIGN:
        for n in range(size):
            out[n] = 1.0
        _flip_signs(rng, out, size)
    elif law == Law.LAPLACE:
        for n in range(size):
            out[n] = scale * rng.standard_exponential()
        _flip_signs(rng, out, size)
    else:
        for n in range(size):
            out[n] = rng.standard_normal()
        if law == Law.BALL:
            _shrink_to_ball(rng, out, size, d, lanes)
        elif law == Law.STUDENT:
            _divide_by_chi(rng, out, size, shape, scale)
