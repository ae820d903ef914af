"""Hypothesis strategies for the models, and for statements about every law, matrix or function.

They draw small descriptions that shrink, print and can be written by hand. A description has no
dimension: a claim keeps d as its own parameter, so that a limit can climb it, and calls `.build(d)`.
"""

from lemmaprobe.strategies.function import BoundedDifferences, Convex, bounded_differences, convex_functions
from lemmaprobe.strategies.law import Law, laws
from lemmaprobe.strategies.matrix import (
    Matrix,
    Vector,
    free_psd_matrices,
    matrices,
    psd_matrices,
    symmetric_matrices,
    unit_vectors,
)
from lemmaprobe.strategies.noise import noises
from lemmaprobe.strategies.scalar import log_uniform
from lemmaprobe.strategies.system import System, affordable_systems, stable_systems, systems

__all__ = [
    "BoundedDifferences",
    "Convex",
    "Law",
    "Matrix",
    "System",
    "Vector",
    "affordable_systems",
    "bounded_differences",
    "convex_functions",
    "free_psd_matrices",
    "laws",
    "log_uniform",
    "matrices",
    "noises",
    "psd_matrices",
    "stable_systems",
    "symmetric_matrices",
    "systems",
    "unit_vectors",
]
