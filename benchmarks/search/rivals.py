"""Other ways to look for a violation. Each says whether it found one within its CPU time."""

import time
from itertools import count

import numpy as np
from cmaes import CMA
from hypothesis import HealthCheck, Phase, assume, given, seed, settings, target

from benchmarks.search.planted import Planted


class _Done(BaseException):
    pass


def under_hypothesis(strategy, test, examples: int, number: int) -> None:
    options = settings(
        max_examples=examples,
        database=None,
        deadline=None,
        phases=[Phase.generate, Phase.target],
        suppress_health_check=list(HealthCheck),
    )
    seed(number)(options(given(strategy)(test)))()


def targeted_hypothesis(case: Planted, seconds: float, number: int) -> bool:
    """It follows `target` only after a share of its examples, so it runs in rounds that fit the time."""
    end = time.process_time() + seconds

    def test(x):
        assume(case.holds(x))
        ratio = float(case.ratio(x))
        if ratio > 1 or time.process_time() > end:
            raise _Done(ratio > 1)
        target(ratio)

    try:
        for turn in count():
            under_hypothesis(case.strategy, test, int(300 * seconds) + 100, 1000 * number + turn)
    except _Done as done:
        return done.args[0]


def cma_alone(case: Planted, seconds: float, number: int) -> bool:
    """On the bare function and its box, with restarts that double the population."""
    end, rng, d = time.process_time() + seconds, np.random.default_rng(number), case.point.size
    population = None
    while True:
        strategy = CMA(rng.random(d), 0.3, seed=rng.integers(2**31), population_size=population)
        population = 2 * strategy.population_size
        while not strategy.should_stop():
            told = []
            for _ in range(strategy.population_size):
                position = strategy.ask()
                inside = np.clip(position, 0, 1)
                x = (case.low + (case.high - case.low) * inside).reshape(case.point.shape)
                x = np.rint(x).astype(int) if case.whole else x
                ratio = case.ratio(x) if case.holds(x) else 0.0
                if ratio > 1 or time.process_time() > end:
                    return ratio > 1
                told.append((position, np.square(position - inside).sum() - ratio))
            strategy.tell(told)


def is_hard(case: Planted, number: int) -> bool:
    """Whether 20,000 uniform points all miss it."""
    points = np.random.default_rng(number).uniform(case.low, case.high, (20_000, *case.point.shape))
    points = np.rint(points).astype(int) if case.whole else points
    return not any(case.holds(x) and case.ratio(x) > 1 for x in points)
