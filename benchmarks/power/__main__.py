"""Print the power tables of docs/benchmarks.md."""

import argparse
import importlib
import pkgutil
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import product
from statistics import median
from typing import NamedTuple

from benchmarks.power import pairs, plain
from benchmarks.tables import header, row
from lemmaprobe import Claim, Settings, verify

MODULES = {
    m.name: importlib.import_module(f"{pairs.__name__}.{m.name}")
    for m in pkgutil.iter_modules(pairs.__path__)
    if not m.name.startswith("_")
}
FILES = {name: [c for c in vars(m).values() if isinstance(c, Claim)] for name, m in MODULES.items()}
CLAIMS = {claim.id: claim for claims in FILES.values() for claim in claims}
ERROR_SIZES = {id: size for module in MODULES.values() for id, size in module.ERROR_SIZE.items()}
BANDS = {"up to 1.5%": 0.015, "1.5% to 6%": 0.06, "6% to 20%": 0.2, "over 20%": float("inf")}
DIVERGES = "a diverging constant"


class Run(NamedTuple):
    id: str
    seed: int
    verdict: str
    draws: int
    plain: plain.Outcome

    @property
    def caught(self) -> bool:
        return self.verdict in ("refuted", "unbounded")

    @property
    def grade(self) -> str:
        if self.verdict == "inconclusive":
            return "undecided"
        return (
            "right" if (self.caught if self.id in ERROR_SIZES else self.verdict == "supported") else "wrong"
        )


def run(job: tuple[str, Settings], with_plain: bool) -> Run:
    id, settings = job
    result = verify(CLAIMS[id], settings)
    rival = plain.check(CLAIMS[id], settings.seed) if with_plain else plain.Outcome()
    return Run(id, settings.seed, result.verdict, result.draws, rival)


def band(id: str) -> str:
    size = ERROR_SIZES[id]
    return DIVERGES if size == "diverges" else next(name for name, top in BANDS.items() if size <= top)


def summary(name: str, runs: list[Run]) -> None:
    if not runs:
        return
    sampled = [run for run in runs if run.draws] or runs
    caught = (
        sum(flags) / len(runs) for flags in zip(*((r.caught, r.plain.caught) for r in runs), strict=True)
    )
    draws = (median(counts) for counts in zip(*((r.draws, r.plain.draws) for r in sampled), strict=True))
    row(name, len({run.id for run in runs}), *(f"{x:.1%}" for x in caught), *(f"{x:,.0f}" for x in draws))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=[0])
    parser.add_argument("--budget", default="standard")
    parser.add_argument("--only", nargs="+", choices=FILES, default=FILES, help="these files of pairs")
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--no-plain", action="store_true", help="leave the alternative and its table out")
    options = parser.parse_args()
    ids = [claim.id for name in options.only for claim in FILES[name]]
    jobs = product(ids, [Settings(seed, options.budget) for seed in options.seeds])
    with ProcessPoolExecutor(options.jobs) as pool:
        runs = list(pool.map(partial(run, with_plain=not options.no_plain), jobs))
    if not options.no_plain:
        against_plain(runs)
    header("Verdicts by file", "pairs", "runs", "right", "undecided", "wrong")
    for name in options.only:
        grades = Counter(run.grade for run in runs if CLAIMS[run.id] in FILES[name])
        row(name, grades.total(), *(grades[grade] for grade in ("right", "undecided", "wrong")))
    for surprise in (run for run in runs if run.verdict != CLAIMS[run.id].expect):
        print(f"{surprise.id}, seed {surprise.seed}: {surprise.verdict}")


def against_plain(runs: list[Run]) -> None:
    false, true = [r for r in runs if r.id in ERROR_SIZES], [r for r in runs if r.id not in ERROR_SIZES]

    columns = "claims", "lemmaprobe", "plain", "median draws", "plain draws"
    header("Share of runs that call a claim false", "error", *columns)
    for name in [*BANDS, DIVERGES]:
        summary(name, [run for run in false if band(run.id) == name])
    summary("all false claims", false)
    summary("none: true claims", true)


if __name__ == "__main__":
    main()
