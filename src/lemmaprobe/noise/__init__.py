"""Whitened noise: laws on ℝ^d, for every d, with mean 0 and covariance I."""

from lemmaprobe.noise.base import Noise
from lemmaprobe.noise.families import (
    Ball,
    Cube,
    Gaussian,
    Laplace,
    Rademacher,
    RotatedCube,
    StudentT,
    ThreePoint,
    TruncatedGaussian,
)

__all__ = [
    "Ball",
    "Cube",
    "Gaussian",
    "Laplace",
    "Noise",
    "Rademacher",
    "RotatedCube",
    "StudentT",
    "ThreePoint",
    "TruncatedGaussian",
]
