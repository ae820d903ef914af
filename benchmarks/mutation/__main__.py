"""Print the tables of docs/mutation.md."""

import argparse
from collections import Counter
from pathlib import Path
from statistics import median

from benchmarks.mutation.repairs import LACKING
from benchmarks.mutation.twins import mutate_against
from benchmarks.tables import header, row
from lemmaprobe import Settings, verify
from lemmaprobe.loading.loader import select

PAIRS = Path(__file__).parents[1] / "power" / "pairs"


def twins(settings: Settings, every: int) -> None:
    claims = {
        entry.claim.id: entry
        for entry in select([str(file) for file in sorted(PAIRS.glob("[!_]*.py"))]).claims
    }
    ids = [id for id in claims if f"{id}/false" in claims][::every]
    runs = [mutate_against(claims[id], claims[f"{id}/false"].claim, settings) for id in ids]
    found, outcomes = Counter(run.found for run in runs), Counter(x for run in runs for x in run.outcomes)
    costs = [run.mutants_seconds / run.run_seconds for run in runs]
    total = sum(run.mutants_seconds for run in runs) / sum(run.run_seconds for run in runs)
    header("False twins", "claims", "the twin itself", "one at least as strong", "missed", "found")
    row(len(runs), found["the twin"], found["stronger"], found[""], f"{1 - found[''] / len(runs):.0%}")
    print("\nMissed:", ", ".join(run.id for run in runs if not run.found))
    header("Mutants, and their CPU time in runs of the claim", *outcomes, "in all", "median", "largest")
    row(*outcomes.values(), total, median(costs), max(costs))


def repairs(settings: Settings) -> None:
    errors, right = [], 0
    for claim, powers, logarithms in LACKING:
        repair = verify(claim, settings).repair
        errors += [
            abs(repair.powers[name] - power) for name, power in powers.items() if name in repair.powers
        ]
        right += repair.powers.keys() == powers.keys() and repair.logarithms == dict.fromkeys(logarithms, 1)
    header("Repairs", "claims", "with the right parameters", "powers", "fitted", "largest error")
    row(len(LACKING), right, sum(len(powers) for _, powers, _ in LACKING), len(errors), f"{max(errors):.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--budget", default="standard")
    parser.add_argument("--every", type=int, default=1, help="take one pair in this many")
    options = parser.parse_args()
    settings = Settings(options.seed, options.budget)
    repairs(settings)
    twins(settings, options.every)


if __name__ == "__main__":
    main()
