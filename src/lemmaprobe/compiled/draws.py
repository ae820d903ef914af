"""Whitened noise of every family, drawn from NumPy's `Generator`."""

import math

import numpy as np
from numba import types

from lemmaprobe.compiled.jit import GENERATOR, floats, helper, kernel
from lemmaprobe.noise.recipe import Law

_SIGNS_PER_DRAW = 32


@helper
def _truncated(rng: np.random.Generator, cut: float) -> float:
    while cut > 0.8:
        value = rng.standard_normal()
        if abs(value) <= cut:
            return value
    while True:  # a narrow cut would reject most normals: propose uniformly
        value = cut * (2.0 * rng.random() - 1.0)
        level, drop = rng.random(), 0.5 * value * value
        if level <= 1.0 - drop or level <= math.exp(-drop):
            return value


@helper
def _ball(rng: np.random.Generator, out: np.ndarray, size: int, d: int, lanes: int) -> None:
    """The first d coordinates of a uniform point on the sphere in d + 2 dimensions."""
    for row in range(0, size, d * lanes):
        for first in range(row, row + lanes):
            square = 2.0 * rng.standard_exponential()  # the other two coordinates
            for i in range(d):
                value = rng.standard_normal()
                out[first + i * lanes] = value
                square += value * value
            scale = math.sqrt((d + 2) / square)
            for i in range(d):
                out[first + i * lanes] *= scale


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
    if law == Law.NORMAL:
        for n in range(size):
            out[n] = rng.standard_normal()
    elif law == Law.UNIFORM:
        for n in range(size):
            out[n] = scale * (2.0 * rng.random() - 1.0)
    elif law == Law.TRUNCATED:
        for n in range(size):
            out[n] = scale * _truncated(rng, shape)
    elif law == Law.BALL:
        _ball(rng, out, size, d, lanes)
    elif law == Law.SIGN:
        for start in range(0, size, _SIGNS_PER_DRAW):
            bits = int(rng.random() * 2.0**_SIGNS_PER_DRAW)
            for n in range(min(_SIGNS_PER_DRAW, size - start)):
                out[np.uint64(start + n)] = 1.0 if (bits >> n) & 1 else -1.0
    elif law == Law.THREE_POINT:
        for n in range(size):
            level = rng.random()
            out[n] = scale * (int(level < shape) - int(level >= 1.0 - shape))
    elif law == Law.STUDENT:
        for n in range(size):
            out[n] = scale * rng.standard_t(shape)
    else:
        for n in range(size):
            out[n] = scale * (rng.standard_exponential() - rng.standard_exponential())
