"""The fused simulation of y' = step · y + inject · u: draw, step and accumulate, a chunk at a time.

LANES trials run side by side. A trial's m trajectories follow one another as m(T + 1) rows of noise.
Work arrays are flat, with the lane as the fastest index and d padded with zeros to whole tiles.
"""

import numpy as np
from numba import types

from lemmaprobe.compiled.draws import fill
from lemmaprobe.compiled.jit import GENERATOR, floats, helper, kernel
from lemmaprobe.compiled.lanes import LANES, tile_product
from lemmaprobe.noise.recipe import Recipe

_outer_1, _outer_2, _outer_4 = (tile_product(n, n) for n in (1, 2, 4))
_apply_1, _apply_4, _apply_8 = (tile_product(n, 1, shared_left=True) for n in (1, 4, 8))


def chunk_rows(d: int) -> int:
    """Rows of noise drawn at once: enough to hide the overheads, few enough to stay in cache."""
    return max(64, 256 // d)


@helper
def _copy(out: np.ndarray, to: int, source: np.ndarray, start: int, d: int) -> None:
    for i in range(0, d * LANES, LANES):
        entry = (source, start + i, 0, 0)
        _outer_1((out, to + i, 0, 0), entry, entry, entry, 0)  # a product of no terms is one vector move


@helper
def _apply(
    out: np.ndarray,
    to: int,
    base: np.ndarray,
    at: int,
    matrix: np.ndarray,
    vector: np.ndarray,
    start: int,
    d: int,
) -> None:
    """out[to:] = base[at:] + matrix · vector[start:], on d entries."""
    right = (vector, start, LANES, 0)
    i = 0
    while i < d:
        target, plus = (out, to + i * LANES, LANES, 0), (base, at + i * LANES, LANES, 0)
        left = (matrix, i * d, d, 1)
        if i + 8 <= d:
            _apply_8(target, plus, left, right, d)
            i += 8
        elif i + 4 <= d:
            _apply_4(target, plus, left, right, d)
            i += 4
        else:
            _apply_1(target, plus, left, right, d)
            i += 1


@helper
def _add_outer_products(
    total: np.ndarray, left: np.ndarray, right: np.ndarray, count: int, width: int, lower_only: bool
) -> None:
    """total += Σ_{n < count} left[n] right[n]ᵀ."""
    row, tile = width * LANES, min(width, 4)
    for i in range(0, width, tile):
        for j in range(0, i + 1 if lower_only else width, tile):
            out = (total, i * row + j * LANES, row, LANES)
            a, b = (left, i * LANES, LANES, row), (right, j * LANES, row, LANES)
            if tile == 4:
                _outer_4(out, out, a, b, count)
            elif tile == 2:
                _outer_2(out, out, a, b, count)
            else:
                _outer_1(out, out, a, b, count)


@kernel(
    GENERATOR, types.intp, types.float64, types.float64, floats(2), floats(2), *[types.intp] * 4,
    *[floats(1, written=True)] * 6, *[floats(3, written=True)] * 2,
)  # fmt: skip
def _run(
    rng: np.random.Generator, law: int, shape: float, scale: float, step: np.ndarray, inject: np.ndarray,
    m: int, T: int, chunk: int, width: int,
    drawn: np.ndarray, kicks: np.ndarray, states: np.ndarray, zeros: np.ndarray,
    state_sums: np.ndarray, cross_sums: np.ndarray, gram: np.ndarray, cross: np.ndarray,
) -> None:  # fmt: skip
    trials, d = gram.shape[:2]
    row, length = width * LANES, d * LANES
    for first in range(0, trials, LANES):
        lanes = min(LANES, trials - first)
        for n in range(width * row):
            state_sums[n] = cross_sums[n] = 0.0
        t = 0
        for done in range(0, m * (T + 1), chunk):
            rows = min(chunk, m * (T + 1) - done)
            fill(rng, law, shape, scale, drawn, rows, d, lanes)
            if lanes < LANES:  # spread the draws out, from the back; idle lanes get zeros
                for n in range(rows * d - 1, -1, -1):
                    for lane in range(LANES - 1, -1, -1):
                        drawn[n * LANES + lane] = drawn[n * lanes + lane] if lane < lanes else 0.0
            pairs = 0  # states[pairs] is y_t, and kicks[pairs] will be u_t
            for r in range(rows):
                source = r * length
                if t > 0:
                    _copy(kicks, pairs * row, drawn, source, d)
                    pairs += 1
                if t < T:
                    to = pairs * row
                    if inject.size:
                        _apply(states, to, zeros, 0, inject, drawn, source, d)
                    else:
                        _copy(states, to, drawn, source, d)
                    if t > 0:
                        _apply(states, to, states, to, step, states, to - row, d)
                t = t + 1 if t < T else 0
            _add_outer_products(state_sums, states, states, pairs, width, True)
            _add_outer_products(cross_sums, kicks, states, pairs, width, False)
            _copy(states, 0, states, pairs * row, d)
        weight = 1.0 / (m * T)
        for lane in range(lanes):
            for i in range(d):
                for j in range(d):
                    gram[first + lane, i, j] = weight * state_sums[max(i, j) * row + min(i, j) * LANES + lane]
                    cross[first + lane, i, j] = weight * cross_sums[i * row + j * LANES + lane]


def _aligned_zeros(size: int) -> np.ndarray:
    spare = np.zeros(size + LANES)
    return spare[-spare.ctypes.data // 8 % LANES :][:size]


def accumulate(
    rng: np.random.Generator,
    recipe: Recipe,
    step: np.ndarray,
    inject: np.ndarray | None,
    m: int,
    T: int,
    trials: int,
) -> tuple[np.ndarray, np.ndarray]:
    """The means of y_t y_tᵀ and of u_t y_tᵀ in each trial. `inject=None` stands for the identity."""
    d = len(step)
    width = d if d <= 2 else -(-d // 4) * 4
    chunk, row = chunk_rows(d), width * LANES
    work = [_aligned_zeros(rows * row) for rows in (chunk, chunk, chunk + 1, 1, width, width)]
    gram, cross = np.empty((2, trials, d, d))
    inject = np.empty((0, 0)) if inject is None else np.ascontiguousarray(inject)
    _run(rng, *recipe, np.ascontiguousarray(step), inject, m, T, chunk, width, *work, gram, cross)
    return gram, cross


def replay_draws(rng: np.random.Generator, recipe: Recipe, d: int, m: int, T: int, trials: int) -> np.ndarray:
    """The u that `accumulate` would draw, as trials × m × (T + 1) × d."""
    draws = np.empty((trials, m * (T + 1), d))
    chunk = chunk_rows(d)
    for first in range(0, trials, LANES):
        for done in range(0, m * (T + 1), chunk):
            block = draws[first : first + LANES, done : done + chunk].transpose(1, 2, 0)
            drawn = np.empty(block.size)
            fill(rng, *recipe, drawn, *block.shape)
            block[...] = drawn.reshape(block.shape)
    return draws.reshape(trials, m, T + 1, d)
