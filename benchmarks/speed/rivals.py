"""What `LinearSystem.simulate(...).error` is measured against. All take Σ_W = I and return Â − A."""

import math

import numpy as np

from lemmaprobe import noise
from lemmaprobe.compiled.draws import fill
from lemmaprobe.lds import LinearSystem

BLOCK = 2**16  # floats: with the states beside them, they fill a 1 MB cache


def numpy_draw(family: noise.Noise, rng: np.random.Generator, shape: tuple[int, ...]) -> np.ndarray:
    """Each family by the quickest NumPy route that we know."""
    size, d = math.prod(shape), shape[-1]
    match family:
        case noise.Cube():
            return rng.uniform(-math.sqrt(3), math.sqrt(3), shape)
        case noise.RotatedCube():
            return (numpy_draw(noise.Cube(), rng, (size // d, d)) @ family.rotation(d).T).reshape(shape)
        case noise.Ball():
            normals = rng.standard_normal(shape)
            squares = np.einsum("...i,...i->...", normals, normals) + 2 * rng.standard_exponential(shape[:-1])
            normals *= np.sqrt((d + 2) / squares)[..., None]
            return normals
        case noise.TruncatedGaussian(b=b):
            kept = np.empty(0)
            while len(kept) < size:
                normals = rng.standard_normal(int((size + 5 * size**0.5) / math.erf(b / math.sqrt(2))))
                kept = np.compress(np.abs(normals) <= b, normals)
            return kept[:size].reshape(shape) * (1 / family.s)
        case noise.Rademacher():
            bits = np.unpackbits(rng.bit_generator.random_raw(-(-size // 64)).view(np.uint8), count=size)
            return (2 * bits.view(np.int8) - 1).astype(float).reshape(shape)
        case noise.ThreePoint(K=K):
            levels, tail = rng.random(shape), 0.5 / K**2
            return float(K) * ((levels < tail).view(np.int8) - (levels >= 1 - tail).view(np.int8))
        case noise.StudentT(df=df):
            return math.sqrt(1 - 2 / df) * rng.standard_t(df, shape)
        case noise.Laplace():
            return math.sqrt(0.5) * (rng.standard_exponential(shape) - rng.standard_exponential(shape))
    return rng.standard_normal(shape)


def _advance(A: np.ndarray, states: np.ndarray) -> np.ndarray:
    return states * A[0, 0] if len(A) == 1 else (states.reshape(-1, len(A)) @ A.T).reshape(states.shape)


def _sum_of_products(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    return np.einsum("nki,nkj->nij", left, right) if left.shape[-1] == 1 else left.mT @ right


def _solve(gram: np.ndarray, cross: np.ndarray) -> np.ndarray:
    return cross / gram if gram.shape[-1] == 1 else np.linalg.solve(gram, cross.mT).mT


def stepping(system: LinearSystem, m: int, T: int, trials: int, rng: np.random.Generator) -> np.ndarray:
    """Step all trials at once."""
    shape = (trials, m, system.d)
    gram, cross = np.zeros((2, trials, system.d, system.d))
    states = numpy_draw(system.noise, rng, shape)
    for t in range(T):
        kicks = numpy_draw(system.noise, rng, shape)
        gram += _sum_of_products(states, states)
        cross += _sum_of_products(kicks, states)
        if t < T - 1:
            kicks += _advance(system.A, states)
            states = kicks
    return _solve(gram, cross)


def blocked(system: LinearSystem, m: int, T: int, trials: int, rng: np.random.Generator) -> np.ndarray:
    """Keep a cache-sized block of trials and steps, then sum it with batched products."""
    d = system.d
    group = min(trials, max(1, BLOCK // (min(T, max(1, 64 // m)) * m * d)))
    span = min(T, max(1, BLOCK // (group * m * d)))
    gram, cross = np.zeros((2, trials, d, d))
    for first in range(0, trials, group):
        n = min(group, trials - first)
        state = numpy_draw(system.noise, rng, (n, m, d))
        for done in range(0, T, span):
            steps = min(span, T - done)
            kicks = numpy_draw(system.noise, rng, (n, steps, m, d))
            states = np.empty_like(kicks)
            for t in range(steps):
                states[:, t] = state
                if done + t < T - 1:
                    state = _advance(system.A, state)
                    state += kicks[:, t]
            states, kicks = states.reshape(n, -1, d), kicks.reshape(n, -1, d)
            gram[first : first + n] += _sum_of_products(states, states)
            cross[first : first + n] += _sum_of_products(kicks, states)
    return _solve(gram, cross)


def statsmodels_var(
    system: LinearSystem, m: int, T: int, trials: int, rng: np.random.Generator
) -> np.ndarray:
    """Simulate and fit with statsmodels, which takes one Gaussian trajectory with d ≥ 2."""
    from statsmodels.tsa.api import VAR
    from statsmodels.tsa.vector_ar.util import varsim

    paths = varsim(system.A[None], None, system.noise_cov, steps=T + 1, rng=rng, nsimulations=trials)
    return np.array([VAR(path).fit(1, trend="n").coefs[0] for path in paths]) - system.A


def floor(system: LinearSystem, m: int, T: int, trials: int, rng: np.random.Generator) -> None:
    """Only draw the noise, with the compiled sampler, into a buffer that stays in cache."""
    rows, chunk = trials * m * (T + 1), 2 * BLOCK // system.d
    buffer, recipe = np.empty(chunk * system.d), system.noise.recipe
    for done in range(0, rows, chunk):
        fill(rng, *recipe, buffer, min(chunk, rows - done), system.d, 1)
