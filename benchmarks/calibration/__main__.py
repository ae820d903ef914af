"""Print the calibration tables of docs/benchmarks.md."""

import argparse
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from benchmarks.calibration import equalities, forms
from benchmarks.calibration.coverage import LAWS, engine_misses, t_interval_misses
from benchmarks.calibration.deep import DEEP, deep_misses
from benchmarks.tables import header, row
from lemmaprobe import Settings, verify

CLAIMS = {claim.id: claim for claim in equalities.CLAIMS + forms.CLAIMS}
FILES = "coverage", "deep", "equalities", "forms"
VERDICTS = "refuted", "unbounded", "inconclusive", "supported"


def coverage_row(index: int, options: argparse.Namespace) -> list[str]:
    law, arguments = LAWS[index], (options.alpha, options.runs)
    shares = *engine_misses(law, *arguments), t_interval_misses(law, *arguments)
    return [law.name, law.method, *(f"{share:.1%}" for share in shares)]


def deep_row(index: int, options: argparse.Namespace) -> list[str]:
    *shares, routes = deep_misses(DEEP[index], options.alpha, options.deep_runs)
    return [DEEP[index].name, routes, *(f"{share:.1%}" for share in shares)]


def verdict_row(id: str, options: argparse.Namespace) -> list[object]:
    settings = (Settings(seed, options.budget, options.alpha) for seed in range(options.seeds))
    verdicts = Counter(verify(CLAIMS[id], each).verdict for each in settings)
    return [
        id,
        options.seeds,
        *(verdicts[name] for name in VERDICTS),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--alpha", type=float, default=0.05)
    parser.add_argument("--runs", type=int, default=1000, help="of each interval")
    parser.add_argument("--deep-runs", type=int, default=100, help="of each interval beyond plain draws")
    parser.add_argument("--seeds", type=int, default=40, help="of each claim")
    parser.add_argument("--budget", default="quick")
    parser.add_argument("--only", nargs="+", choices=FILES, default=FILES, help="these files' tables")
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    alpha, misses = (
        f"alpha = {options.alpha}",
        ("lower end too high", "upper end too low", "finite at the end"),
    )
    verdicts = f"Verdicts on equalities, {alpha}, budget {options.budget}", "claim", "runs", *VERDICTS
    tables = {
        "coverage": (
            (f"Misses at any of five looks, {alpha}", "law", "interval", *misses, "t-interval misses"),
            coverage_row,
            range(len(LAWS)),
        ),
        "deep": (
            (f"Beyond plain draws: misses at any of three looks, {alpha}", "quantity", "by", *misses),
            deep_row,
            range(len(DEEP)),
        ),
        "equalities": (verdicts, verdict_row, [claim.id for claim in equalities.CLAIMS]),
        "forms": (verdicts, verdict_row, [claim.id for claim in forms.CLAIMS]),
    }
    with ProcessPoolExecutor(options.jobs) as pool:
        for heading, cells_of, keys in map(tables.get, options.only):
            header(*heading)
            for cells in pool.map(partial(cells_of, options=options), keys):
                row(*cells)


if __name__ == "__main__":
    main()
