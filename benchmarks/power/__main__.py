"""Print the power tables of docs/benchmarks.md."""

import argparse
import importlib
import pkgutil
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from statistics import median
from typing import NamedTuple

from benchmarks.power import pairs, plain
from benchmarks.tables import header, row
from lemmaprobe import Claim, Settings, verify

MODULES = [
    importlib.import_module(f"{pairs.__name__}.{m.name}") for m in pkgutil.iter_modules(pairs.__path__)
]
CLAIMS = {c.id: c for module in MODULES for c in vars(module).values() if isinstance(c, Claim)}
ERROR_SIZES = {id: size for module in MODULES for id, size in getattr(module, "ERROR_SIZE", {}).items()}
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


def run(job: tuple[str, Settings]) -> Run:
    id, settings = job
    result = verify(CLAIMS[id], settings)
    return Run(id, settings.seed, result.verdict, result.draws, plain.check(CLAIMS[id], settings.seed))


def band(id: str) -> str:
    size = ERROR_SIZES[id]
    return DIVERGES if size == "diverges" else next(name for name, top in BANDS.items() if size <= top)


def summary(name: str, runs: list[Run]) -> None:
    sampled = [run for run in runs if run.draws]
    caught = (
        sum(flags) / len(runs) for flags in zip(*((r.caught, r.plain.caught) for r in runs), strict=True)
    )
    draws = (median(counts) for counts in zip(*((r.draws, r.plain.draws) for r in sampled), strict=True))
    row(name, len({run.id for run in runs}), *(f"{x:.1%}" for x in caught), *(f"{x:,.0f}" for x in draws))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=[0])
    parser.add_argument("--budget", default="standard")
    options = parser.parse_args()
    with ProcessPoolExecutor() as pool:
        runs = list(
            pool.map(run, product(CLAIMS, [Settings(seed, options.budget) for seed in options.seeds]))
        )
    false, true = [r for r in runs if r.id in ERROR_SIZES], [r for r in runs if r.id not in ERROR_SIZES]

    columns = "claims", "lemmaprobe", "plain", "median draws", "plain draws"
    header("Share of runs that call a claim false", "error", *columns)
    for name in [*BANDS, DIVERGES]:
        summary(name, [run for run in false if band(run.id) == name])
    summary("all false claims", false)
    summary("none: true claims", true)
    print("\nVerdicts on the true claims:", dict(Counter(run.verdict for run in true)))
    for surprise in (run for run in runs if run.verdict != CLAIMS[run.id].expect):
        print(f"{surprise.id}, seed {surprise.seed}: {surprise.verdict}")


if __name__ == "__main__":
    main()
