"""The fused simulation of y' = step · y + inject · u: draw, step and accumulate, a chunk at a time.

LANES trials run side by side. A trial's m trajectories follow one another as m(T + 1) rows of noise.
"""

import numpy as np
from numba import types

from lemmaprobe.compiled.draws import fill
from lemmaprobe.compiled.jit import GENERATOR, WORK, floats, helper, kernel
from lemmaprobe.compiled.lanes import LANES, load, splat, store, workspace
from lemmaprobe.compiled.recipe import Recipe
from lemmaprobe.compiled.tiles import add_image, add_product, clear, mirror, padded, scatter

_WORTH_SPREADING = 10**5  # mTd²


@helper
def _copy_row(out: np.ndarray, row: int, source: np.ndarray, source_row: int, d: int) -> None:
    for i in range(d):
        store(out, (row, i), load(source, (source_row, i)))


@helper
def _spread(drawn: np.ndarray, entries: int, lanes: int) -> None:
    """Move draws made for fewer than LANES trials into their lanes. Idle lanes get stray draws."""
    for n in range(entries - 1, 0, -1):
        store(drawn, (n * LANES,), load(drawn, (n * lanes,)))


@helper
def _step_scalar(
    a: float, b: float, drawn: np.ndarray, rows: int, t: int, T: int,
    states: np.ndarray, state_sums: np.ndarray, cross_sums: np.ndarray,
) -> int:  # fmt: skip
    """A chunk at d = 1, where everything fits in registers. Returns the next t."""
    state, squares, products = load(states, (0, 0)), load(state_sums, (0, 0)), load(cross_sums, (0, 0))
    for row in range(rows):
        kick = load(drawn, (row, 0))
        squares += state * state
        products += kick * state
        state = a * state + b * kick if t < T else splat(0.0)
        t = t + 1 if t < T else 0
    store(states, (0, 0), state)
    store(state_sums, (0, 0), squares)
    store(cross_sums, (0, 0), products)
    return t


@helper
def _step(
    step: np.ndarray, inject: np.ndarray, decoupled: bool, drawn: np.ndarray, rows: int, t: int, T: int,
    kicks: np.ndarray, states: np.ndarray, state_sums: np.ndarray, cross_sums: np.ndarray,
) -> int:  # fmt: skip
    """A chunk: line up the pairs (y_t, u_t), then add up their products. Returns the next t."""
    d, pairs = len(step), 0  # states[pairs] is y_t, and kicks[pairs] will be u_t
    for row in range(rows):
        if t > 0:
            _copy_row(kicks, pairs, drawn, row, d)
            pairs += 1
        if t == T:
            t = 0
            continue
        if len(inject):
            for i in range(d):
                store(states, (pairs, i), splat(0.0))
            add_image(states, pairs, inject, drawn, row, d)
            if t > 0:
                add_image(states, pairs, step, states, pairs - 1, d)
        elif t == 0:
            _copy_row(states, pairs, drawn, row, d)
        elif decoupled:
            for i in range(d):
                store(states, (pairs, i), load(drawn, (row, i)) + step[i, i] * load(states, (pairs - 1, i)))
        else:
            _copy_row(states, pairs, drawn, row, d)
            add_image(states, pairs, step, states, pairs - 1, d)
        t += 1
    add_product(state_sums, states, states, pairs, d, True)
    add_product(cross_sums, kicks, states, pairs, d, False)
    _copy_row(states, 0, states, pairs, d)
    return t


@kernel(
    GENERATOR, types.intp, types.float64, types.float64,
    floats(2), floats(2), types.boolean, types.intp, types.intp, types.float64,
    floats(1, written=True), *[WORK] * 7,
)  # fmt: skip
def _run(
    rng: np.random.Generator, law: int, shape: float, scale: float,
    step: np.ndarray, inject: np.ndarray, decoupled: bool, m: int, T: int, weight: float,
    flat: np.ndarray, drawn: np.ndarray, kicks: np.ndarray, states: np.ndarray,
    state_sums: np.ndarray, cross_sums: np.ndarray, gram: np.ndarray, cross: np.ndarray,
) -> None:  # fmt: skip
    trials, d, chunk = len(gram), len(step), len(drawn)
    for first in range(0, trials, LANES):
        lanes = min(LANES, trials - first)
        clear(state_sums)
        clear(cross_sums)
        t = 0
        for done in range(0, m * (T + 1), chunk):
            rows = min(chunk, m * (T + 1) - done)
            fill(rng, law, shape, scale, flat, rows, d, lanes)
            if lanes < LANES:
                _spread(flat, rows * d, lanes)
            if d == 1:
                gain = inject[0, 0] if len(inject) else 1.0
                t = _step_scalar(step[0, 0], gain, drawn, rows, t, T, states, state_sums, cross_sums)
            else:
                t = _step(step, inject, decoupled, drawn, rows, t, T, kicks, states, state_sums, cross_sums)
        mirror(state_sums, d)
        scatter(gram, first, state_sums, weight)
        scatter(cross, first, cross_sums, weight)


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
    drawn = workspace(_chunk_rows(d), d)
    work = drawn.reshape(-1), drawn, *(padded(rows, d) for rows in (len(drawn), len(drawn) + 1, d, d))
    matrices = _transposed(step), np.empty((0, 0)) if inject is None else _transposed(inject)
    decoupled = inject is None and np.array_equal(step, np.diag(np.diag(step)))

    def run(out: np.ndarray, trajectories: int) -> np.ndarray:
        _run(rng, *recipe, *matrices, decoupled, trajectories, T, 1 / (m * T), *work, out[0], out[1])
        return out

    means = np.empty((2, trials, d, d))
    whole, share = _plan(d, m, T, trials)
    run(means[:, :whole], m)
    if share:
        run(means[:, whole:], m % LANES)
        for trial in range(whole, trials):
            means[:, trial] += run(np.empty((2, LANES, d, d)), share).sum(axis=1)
    return means[0], means[1]


def replay_draws(rng: np.random.Generator, recipe: Recipe, d: int, m: int, T: int, trials: int) -> np.ndarray:
    """The u that `accumulate` would draw, as trials × m × (T + 1) × d."""

    def run(out: np.ndarray) -> None:
        rows, chunk = np.empty((len(out), out.shape[1] * (T + 1), d)), _chunk_rows(d)
        for first in range(0, len(rows), LANES):
            for done in range(0, rows.shape[1], chunk):
                block = rows[first : first + LANES, done : done + chunk].transpose(1, 2, 0)
                drawn = np.empty(block.size)
                fill(rng, *recipe, drawn, *block.shape)
                block[...] = drawn.reshape(block.shape)
        out[...] = rows.reshape(out.shape)

    draws = np.empty((trials, m, T + 1, d))
    whole, share = _plan(d, m, T, trials)
    run(draws[:whole])
    if share:
        run(draws[whole:, : m % LANES])
        for trial in range(whole, trials):
            run(draws[trial, m % LANES :].reshape(LANES, share, T + 1, d))
    return draws


def _plan(d: int, m: int, T: int, trials: int) -> tuple[int, int]:
    """How many trials take one lane each, and how many trajectories each later trial puts in every lane.

    The last few trials would leave lanes idle, so large ones are spread over all lanes, one after another.
    """
    if trials % LANES and m >= LANES and m * T * d * d >= _WORTH_SPREADING:
        return trials - trials % LANES, m // LANES
    return trials, 0


def _chunk_rows(d: int) -> int:
    """Rows of noise drawn at once: enough to hide the overheads, few enough to stay in cache."""
    return max(48, 384 // d)


def _transposed(matrix: np.ndarray) -> np.ndarray:
    d = len(matrix)
    wide = np.zeros((d, -(-d // 4) * 4))
    wide[:, :d] = matrix.T
    return wide
