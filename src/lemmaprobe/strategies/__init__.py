"""Hypothesis strategies for the models.

They draw small descriptions that shrink, print and can be written by hand. A description has no
dimension: a claim keeps d as its own parameter, so that a limit can climb it, and calls `.build(d)`.
"""

from lemmaprobe.strategies.matrix import (
    Matrix,
    Vector,
    matrices,
    psd_matrices,
    symmetric_matrices,
    unit_vectors,
)
from lemmaprobe.strategies.noise import noises
from lemmaprobe.strategies.scalar import log_uniform
from lemmaprobe.strategies.system import System, affordable_systems, stable_systems, systems

__all__ = [
    "Matrix",
    "System",
    "Vector",
    "affordable_systems",
    "log_uniform",
    "matrices",
    "noises",
    "psd_matrices",
    "stable_systems",
    "symmetric_matrices",
    "systems",
    "unit_vectors",
]
