"""The error for the CPU time, beside OpenTURNS' subset sampling and plain draws."""

import time
from collections.abc import Callable

import numpy as np

from benchmarks.rare import tails
from lemmaprobe import estimate, probability


def _autoregression(x):
    return x @ 0.8 ** np.arange(x.shape[1])


def models():
    """Each tail, and the same model rewritten for OpenTURNS: its inputs, its function, and its side."""
    import openturns as ot

    return [
        (tails.gaussian_sum(10), ot.Normal(10), lambda x: x.sum(1), ot.Greater()),
        (tails.chi_square(5), ot.Normal(5), lambda x: (x**2).sum(1), ot.Greater()),
        (
            tails.exponential_sum(8),
            ot.JointDistribution([ot.Exponential()] * 8),
            lambda x: x.sum(1),
            ot.Greater(),
        ),
        (tails.student(4), ot.Student(4.0), lambda x: x[:, 0], ot.Greater()),
        (tails.small_ball(6), ot.Normal(6), lambda x: np.linalg.norm(x, axis=1), ot.Less()),
        (tails.any_of(12), ot.Normal(12), lambda x: x.max(1), ot.Greater()),
        (tails.all_of(4), ot.Normal(4), lambda x: x.min(1), ot.Greater()),
        (tails.autoregression(20), ot.Normal(20), _autoregression, ot.Greater()),
    ]


def subset_sampling(inputs, function, side, threshold: float, seed: int) -> float:
    """With 10,000 points a level, evaluated in blocks by NumPy, and its other settings at their defaults."""
    import openturns as ot

    ot.RandomGenerator.SetSeed(seed)
    model = ot.PythonFunction(
        inputs.getDimension(), 1, func_sample=lambda x: function(np.asarray(x))[:, None]
    )
    event = ot.ThresholdEvent(ot.CompositeRandomVector(model, ot.RandomVector(inputs)), side, threshold)
    algorithm = ot.SubsetSampling(event)
    algorithm.setBlockSize(1000)
    algorithm.setMaximumOuterSampling(10)
    try:
        algorithm.run()
    except RuntimeError:  # it has lost the event, and gives up near 0
        return 0.0
    return algorithm.getResult().getProbabilityEstimate()


def score(run: Callable[[int], float], truth: float, seeds: range) -> tuple[float, float]:
    """The mean squared relative error, and the CPU seconds of one run."""
    start = time.process_time()
    errors = [(run(seed) / truth - 1) ** 2 for seed in seeds]
    return float(np.mean(errors)), (time.process_time() - start) / len(seeds)


def plain_cost(draw, truth: float) -> float:
    """Their squared relative error is 1 / (n p), so its product with the time does not depend on n."""
    n, start = 100_000, time.process_time()
    draw(np.random.default_rng(0), n)
    return (time.process_time() - start) / n / truth


def compare(chance: float, seeds: range):
    estimate(probability(tails.chi_square(3).event(50)))  # imports are not timed
    for tail, *model in models():
        t = tail.threshold(chance)
        truth, draw = tail.chance(t), tail.event(t)
        ours = score(lambda seed, draw=draw: estimate(probability(draw), 0.1, seed).estimate, truth, seeds)
        theirs = score(lambda seed, model=model, t=t: subset_sampling(*model, t, seed), truth, seeds)
        yield tail.name, ours, theirs, plain_cost(draw, truth)
