"""Print the growth tables of docs/benchmarks.md."""

import argparse
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from benchmarks.growth import gaps, rates, ratios
from benchmarks.tables import header, row
from lemmaprobe import Settings, verify

VERDICTS = "supported", "unbounded", "inconclusive", "error"
KINDS = {
    "ratios": (ratios.generated, "bounded", "growing"),
    "rates": (rates.generated, "bounded", "growing"),
    "gaps": (gaps.generated, "vanishing", "lasting"),
}


def judge(kind: str, seed: int, number: int) -> tuple[str, str, str, str]:
    generated, true, false = KINDS[kind]
    claim, shape, noise = generated(seed, number)
    truth = false if claim.expect == "unbounded" else true
    return truth, shape.replace("_", " "), f"noise {noise:.1%}", verify(claim, Settings(seed)).verdict


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=KINDS)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=1400)
    options = parser.parse_args()
    with ProcessPoolExecutor() as pool:
        runs = list(pool.map(partial(judge, options.kind, options.seed), range(options.count), chunksize=10))
    for title, column in (("All", 0), ("By shape", 1), ("By noise", 2)):
        header(title, options.kind, *VERDICTS)
        for group in sorted({(run[0], run[column]) for run in runs}):
            tally = Counter(run[3] for run in runs if (run[0], run[column]) == group)
            row(", ".join(dict.fromkeys(group)), *(tally[verdict] for verdict in VERDICTS))


if __name__ == "__main__":
    main()
