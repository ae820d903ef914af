"""Print the tables of docs/speed.md: one core, CPU time, each figure the best of three runs."""

import argparse
import time
from collections.abc import Callable
from functools import partial
from statistics import geometric_mean

import numpy as np
from threadpoolctl import threadpool_info, threadpool_limits

from benchmarks.speed import rivals
from benchmarks.speed.shapes import Shape, random_shapes, tuning_shapes
from benchmarks.tables import header, row
from lemmaprobe import linalg
from lemmaprobe.lds import LinearSystem
from lemmaprobe.noise import Gaussian
from lemmaprobe.strategies import System


def seconds(*jobs: Callable[[], object]) -> list[float]:
    """Jobs take turns, so that a busy spell of the machine hits them alike."""
    best = [np.inf] * len(jobs)
    for _ in range(3):
        for index, job in enumerate(jobs):
            start = time.process_time()
            job()
            best[index] = min(best[index], time.process_time() - start)
    return best


def fused(system: LinearSystem, m: int, T: int, trials: int, rng: np.random.Generator) -> np.ndarray:
    return system.simulate(m, T, trials, rng).error


def time_shape(shape: Shape) -> tuple[float, float]:
    """Print one row. Return the speed-up over NumPy and the time over the floor."""
    d, m, T, trials, family = shape
    system, rng = System("dense", 0.8).build(d, family), np.random.Generator(np.random.SFC64(0))
    methods = (fused, rivals.stepping, rivals.blocked, rivals.floor)
    ours, stepping, blocked, floor = seconds(*(partial(f, system, m, T, trials, rng) for f in methods))
    numpy, nanoseconds = min(stepping, blocked), 1e9 / (d * m * T * trials)
    var: float | str = "–"
    if m == 1 and d > 1 and family == Gaussian():
        var = seconds(partial(rivals.statsmodels_var, system, m, T, 16, rng))[0] / 16 * trials / ours
    row(
        family.name, d, m, T, trials, ours * nanoseconds, numpy * nanoseconds, numpy / ours, var, ours / floor
    )
    return numpy / ours, ours / floor


def time_simulation(title: str, shapes: list[Shape]) -> None:
    header(
        title, "noise", "d", "m", "T", "trials", "ns", "NumPy ns", "× NumPy", "× statsmodels", "over floor"
    )
    gains, overheads = zip(*map(time_shape, shapes), strict=True)
    small = [overhead for shape, overhead in zip(shapes, overheads, strict=True) if shape.d <= 8]
    print(
        f"\n× NumPy: geometric mean {geometric_mean(gains):.1f}, least {min(gains):.1f}, "
        f"at least 2 on {sum(gain >= 2 for gain in gains)} of {len(gains)}. "
        f"Within 2× of the floor on {sum(x <= 2 for x in small)} of the {len(small)} shapes with d ≤ 8."
    )


def time_norms() -> None:
    header("Norms: ns per matrix (× NumPy)", "d", "symmetric_norm", "operator_norm", "schatten_norm, p = 3")
    for d in (1, 2, 3, 4, 8, 16, 32, 64):
        stack = np.random.default_rng(0).standard_normal((max(64, 2**15 // d**2), d, d))
        symmetric, svd = stack + stack.mT, partial(np.linalg.svd, stack, compute_uv=False)
        pairs = [
            seconds(partial(linalg.symmetric_norm, symmetric), partial(np.linalg.eigvalsh, symmetric)),
            seconds(partial(linalg.operator_norm, stack), svd),
            seconds(partial(linalg.schatten_norm, stack, 3), svd),
        ]
        row(d, *(f"{1e9 * ours / len(stack):.0f} ({numpy / ours:.1f})" for ours, numpy in pairs))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="which random shapes to draw")
    parser.add_argument("--only", choices=["tuning", "random", "norms"], help="print one table")
    options = parser.parse_args()
    print("BLAS:", *(f"{pool['internal_api']} {pool.get('architecture', '')}" for pool in threadpool_info()))
    with threadpool_limits(1):
        if options.only in (None, "tuning"):
            time_simulation("Tuning shapes", tuning_shapes())
        if options.only in (None, "random"):
            time_simulation(f"Random shapes, seed {options.seed}", random_shapes(options.seed))
        if options.only in (None, "norms"):
            time_norms()


if __name__ == "__main__":
    main()
