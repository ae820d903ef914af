"""Print the growth tables of docs/benchmarks.md."""

import argparse
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from benchmarks.growth.ratios import generated
from benchmarks.tables import header, row
from lemmaprobe import Settings, verify

VERDICTS = "supported", "unbounded", "inconclusive", "error"


def judge(seed: int, number: int) -> tuple[str, str, str, str]:
    claim, shape, noise = generated(seed, number)
    truth = "growing" if claim.expect == "unbounded" else "bounded"
    return truth, shape.replace("_", " "), f"noise {noise:.1%}", verify(claim, Settings(seed)).verdict


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=1400)
    options = parser.parse_args()
    with ProcessPoolExecutor() as pool:
        runs = list(pool.map(partial(judge, options.seed), range(options.count), chunksize=10))
    for title, column in (("All ratios", 0), ("By shape", 1), ("By noise", 2)):
        header(title, "ratios", *VERDICTS)
        for group in sorted({(run[0], run[column]) for run in runs}):
            tally = Counter(run[3] for run in runs if (run[0], run[column]) == group)
            row(", ".join(dict.fromkeys(group)), *(tally[verdict] for verdict in VERDICTS))


if __name__ == "__main__":
    main()
