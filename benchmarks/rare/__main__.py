"""Print the rare-event tables of docs/benchmarks.md."""

import argparse
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from statistics import geometric_mean

from benchmarks.rare import pairs, rivals
from benchmarks.tables import header, row
from lemmaprobe import verify


def judge(job: tuple[int, int, bool]) -> tuple[str, str, str, str]:
    generated = pairs.generated(*job)
    result = verify(generated)
    return generated.id, generated.expect, result.verdict, result.message


def verdicts(seed: int, count: int) -> None:
    with ProcessPoolExecutor() as pool:
        runs = list(pool.map(judge, product([seed], range(count), [False, True])))
    columns = "supported", "refuted", "inconclusive", "error"
    header(f"Verdicts on {count} generated pairs", "claims", *columns)
    for name, expected in (("true", "supported"), ("false", "refuted")):
        tally = Counter(verdict for _, expect, verdict, _ in runs if expect == expected)
        row(name, *(tally[verdict] for verdict in columns))
    for id, expect, verdict, message in runs:
        if verdict != expect:
            print(f"{id}: {verdict}, not {expect}. {message}")


def efficiency(seed: int, count: int) -> None:
    columns = "error", "seconds", "OpenTURNS: error", "seconds", "gain", "gain over plain draws"
    header("Relative error and CPU time at 1e-12", "event", *columns)
    gains = []
    for name, ours, theirs, plain in rivals.compare(1e-12, range(seed * count, (seed + 1) * count)):
        gain, has_failed = theirs[0] * theirs[1] / (ours[0] * ours[1]), theirs[0] >= 1
        gains += [] if has_failed else [gain]
        cells = (
            text
            for squared, seconds in (ours, theirs)
            for text in (f"{squared**0.5:.0%}" if squared < 1 else "100% or more", f"{seconds:.2f}")
        )
        row(name, *cells, "it fails" if has_failed else f"{gain:.1f}", f"{plain / (ours[0] * ours[1]):.0e}")
    print(f"\nGeometric mean of the gains, where it does not fail: {geometric_mean(gains):.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=["verdicts", "efficiency"])
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=24, help="pairs, or runs of each method on each event")
    options = parser.parse_args()
    {"verdicts": verdicts, "efficiency": efficiency}[options.table](options.seed, options.count)


if __name__ == "__main__":
    main()
