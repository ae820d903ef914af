"""The recipes through a `Generator`'s own methods, for a steered one, which compiled code would bypass."""

import math

import numpy as np

from lemmaprobe.compiled.recipe import Law, Recipe


def draw_steered(rng: np.random.Generator, recipe: Recipe, size: tuple[int, ...]) -> np.ndarray:
    """Vectors along the last axis, with the law that `compiled.draws.fill` gives them."""
    law, shape, scale = recipe
    match law:
        case Law.UNIFORM:
            return rng.uniform(-math.sqrt(3), math.sqrt(3), size)
        case Law.SIGN:
            return rng.choice([-1.0, 1.0], size)
        case Law.THREE_POINT:
            return rng.choice([-scale, 0.0, scale], size, p=[shape, 1 - 2 * shape, shape])
        case Law.STUDENT:
            return scale * rng.standard_t(shape, size)
        case Law.LAPLACE:
            return rng.laplace(0, scale, size)
        case Law.TRUNCATED:
            from scipy.special import ndtr, ndtri

            normals = rng.standard_normal(size)
            tail = ndtr(-shape) + math.erf(shape / math.sqrt(2)) * ndtr(-np.abs(normals))
            return scale * np.copysign(ndtri(tail), normals)
        case Law.BALL:  # the first d coordinates of a point on the sphere in d + 2 dimensions
            normals = rng.standard_normal(size)
            square = np.sum(normals**2, axis=-1, keepdims=True) + rng.exponential(2, (*size[:-1], 1))
            return normals * np.sqrt((size[-1] + 2) / square)
    return rng.standard_normal(size)
