"""Print the calibration tables of docs/benchmarks.md."""

import argparse
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from benchmarks.calibration.coverage import LAWS, engine_misses, t_interval_misses
from benchmarks.calibration.deep import DEEP, deep_misses
from benchmarks.calibration.equalities import CLAIMS
from benchmarks.tables import header, row
from lemmaprobe import Settings, verify


def coverage_row(index: int, options: argparse.Namespace) -> list[str]:
    law, arguments = LAWS[index], (options.alpha, options.runs)
    shares = *engine_misses(law, *arguments), t_interval_misses(law, *arguments)
    return [law.name, law.method, *(f"{share:.1%}" for share in shares)]


def deep_row(index: int, options: argparse.Namespace) -> list[str]:
    *shares, routes = deep_misses(DEEP[index], options.alpha, options.deep_runs)
    return [DEEP[index].name, routes, *(f"{share:.1%}" for share in shares)]


def verdict_row(index: int, options: argparse.Namespace) -> list[object]:
    settings = (Settings(seed, options.budget, options.alpha) for seed in range(options.seeds))
    verdicts = Counter(verify(CLAIMS[index], each).verdict for each in settings)
    return [
        CLAIMS[index].id,
        options.seeds,
        *(verdicts[name] for name in ("refuted", "inconclusive", "supported")),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--alpha", type=float, default=0.05)
    parser.add_argument("--runs", type=int, default=1000, help="of each interval")
    parser.add_argument("--deep-runs", type=int, default=100, help="of each interval beyond plain draws")
    parser.add_argument("--seeds", type=int, default=40, help="of each claim")
    parser.add_argument("--budget", default="quick")
    options = parser.parse_args()
    with ProcessPoolExecutor() as pool:
        names = (
            "law",
            "interval",
            "lower end too high",
            "upper end too low",
            "finite at the end",
            "t-interval misses",
        )
        header(f"Misses at any of five looks, alpha = {options.alpha}", *names)
        for cells in pool.map(partial(coverage_row, options=options), range(len(LAWS))):
            row(*cells)
        header(
            f"Beyond plain draws: misses at any of three looks, alpha = {options.alpha}",
            "quantity",
            "by",
            *names[2:5],
        )
        for cells in pool.map(partial(deep_row, options=options), range(len(DEEP))):
            row(*cells)
        names = "claim", "runs", "refuted", "inconclusive", "supported"
        header(f"Verdicts on equalities, alpha = {options.alpha}, budget {options.budget}", *names)
        for verdicts in pool.map(partial(verdict_row, options=options), range(len(CLAIMS))):
            row(*verdicts)


if __name__ == "__main__":
    main()
