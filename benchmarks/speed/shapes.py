"""The sizes and noise families that are timed."""

from typing import NamedTuple

import numpy as np

from lemmaprobe import noise

FAMILIES = [
    noise.Gaussian(),
    noise.Cube(),
    noise.RotatedCube(),
    noise.TruncatedGaussian(1.5),
    noise.Ball(),
    noise.Rademacher(),
    noise.ThreePoint(2),
    noise.StudentT(),
    noise.Laplace(),
]


class Shape(NamedTuple):
    d: int
    m: int
    T: int
    trials: int
    family: noise.Noise = FAMILIES[0]


def tuning_shapes() -> list[Shape]:
    """The shapes that the kernel was profiled on."""
    gaussian = [
        Shape(1, 1, 2000, 256),
        Shape(1, 16, 1, 16384),
        Shape(2, 1, 20000, 16),
        Shape(2, 32, 1, 4096),
        Shape(4, 16, 50, 256),
        Shape(8, 1, 1000, 128),
        Shape(8, 128, 1, 512),
        Shape(16, 1, 4000, 16),
        Shape(16, 256, 4, 64),
        Shape(32, 128, 16, 16),
        Shape(64, 1, 2000, 16),
        Shape(64, 1024, 1, 16),
    ]
    return gaussian + [
        Shape(*sizes, family) for sizes in (gaussian[4][:4], gaussian[9][:4]) for family in FAMILIES[1:]
    ]


def random_shapes(seed: int) -> list[Shape]:
    """For each family and band of d, one long trajectory or many short ones, in turn."""
    rng = np.random.default_rng(seed)
    shapes = []
    for index, family in enumerate(FAMILIES):
        for band, (low, high) in enumerate([(1, 3), (4, 8), (9, 24), (25, 64)]):
            d = int(rng.integers(low, high + 1))
            if (index + band) % 2:
                m, T = int(rng.integers(16, 64)) * d, round(2 ** rng.uniform(0, 4))
            else:
                m, T = 1, round(2 ** rng.uniform(9, 13))
            shapes.append(Shape(d, m, T, int(np.clip(10**6 // (d * m * T), 16, 4096)), family))
    return shapes
