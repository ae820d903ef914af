"""Print the search tables of docs/benchmarks.md."""

import argparse
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from benchmarks.search import rivals
from benchmarks.search.planted import cases
from benchmarks.tables import header, row
from lemmaprobe import Settings, claim, exact, verify
from lemmaprobe.strategies import log_uniform

UNIT = st.floats(0, 1)
STRATEGIES = {
    "3 floats": st.tuples(UNIT, UNIT, UNIT),
    "4 by `log_uniform`": st.tuples(*[log_uniform(1e-3, 1)] * 4),
    "a list of 20 floats": st.lists(UNIT, min_size=20, max_size=20),
    "two 3 × 3 arrays": st.tuples(*[arrays(float, (3, 3), elements=UNIT)] * 2),
    "GGᵀ, of a drawn size up to 5": st.integers(2, 5)
    .flatmap(lambda d: arrays(float, (d, d), elements=UNIT))
    .map(lambda g: g @ g.T / 5),
    "a `composite` of 10 floats": st.composite(lambda draw: [draw(UNIT) for _ in range(10)])(),
}


def ripple(x) -> float:
    return float(np.sin(9 * np.asarray(x)).sum())


def speed(seed: int) -> None:
    header("Instances a CPU second", "strategy", "lemmaprobe", "Hypothesis", "gain")
    for name, strategy in STRATEGIES.items():
        start = time.process_time()
        result = verify(claim(name, {"x": strategy})(lambda x: exact(ripple(x)) <= 99.0), Settings(seed))
        ours, seen, start = result.instances.tried / (time.process_time() - start), [], time.process_time()
        rivals.under_hypothesis(strategy, lambda x: seen.append(ripple(x)), 1000, seed)  # noqa: B023
        theirs = len(seen) / (time.process_time() - start)
        row(name, f"{ours:,.0f}", f"{theirs:,.0f}", ours / theirs)


def contest(seed: int, key: tuple[str, int]) -> Counter[str]:
    """The rivals get the CPU time that lemmaprobe takes when it finds nothing."""
    case = cases(seed)[key]
    if not rivals.is_hard(case, seed):
        return Counter()
    start = time.process_time()
    true = verify(case.as_claim(f"{key}", excess=0.0), Settings(seed))
    seconds = time.process_time() - start
    return Counter(
        hard=1,
        lemmaprobe=int(verify(case.as_claim(f"{key}"), Settings(seed)).verdict == "refuted"),
        cma=int(rivals.cma_alone(case, seconds, seed)),
        hypothesis=int(rivals.targeted_hypothesis(case, seconds, seed)),
        supported=int(true.verdict == "supported"),
    )


def planted(seed: int) -> None:
    keys, columns = list(cases(seed)), ("hard", "lemmaprobe", "cma", "hypothesis", "supported")
    with ProcessPoolExecutor() as pool:
        runs = dict(zip(keys, pool.map(partial(contest, seed), keys), strict=True))
    header("Found", "family", "hard cases", "lemmaprobe", "CMA-ES", "Hypothesis", "true twins supported")
    for family in [*dict.fromkeys(name for name, _ in keys), "all"]:
        total = sum((tally for (name, _), tally in runs.items() if family in (name, "all")), Counter())
        row(family, *(total[column] for column in columns))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=["speed", "planted"])
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    {"speed": speed, "planted": planted}[options.table](options.seed)


if __name__ == "__main__":
    main()
