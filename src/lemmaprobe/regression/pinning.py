"""From a finished run to the new baseline."""

import os
from pathlib import Path

from msgspec.structs import replace

from lemmaprobe import Claim
from lemmaprobe.engine.instances.guard import neutral_process
from lemmaprobe.files import write_atomically
from lemmaprobe.loading.loader import Selection
from lemmaprobe.mutants import Mutants
from lemmaprobe.regression.baseline import FORMAT, Baseline, Entry, baseline_text, read_baseline
from lemmaprobe.regression.domain import pin_domain
from lemmaprobe.regression.mutant_set import pinned_mutants
from lemmaprobe.regression.paper import Paper
from lemmaprobe.regression.places import stored_name, vanished
from lemmaprobe.regression.probes import measure_probes
from lemmaprobe.regression.sides import rounded, rounded_interval
from lemmaprobe.regression.summary import is_replaceable, summary_text
from lemmaprobe.results import ClaimResult, Results


def pinned_so_far(path: Path) -> Baseline:
    return read_baseline(path) if os.path.lexists(path) else Baseline(FORMAT, {})


def new_entries(
    selection: Selection, results: Results, path: Path, paper: Paper | None, mutants: Mutants
) -> dict[str, Entry]:
    loaded = {item.claim.id: item for item in selection.claims}
    return {
        result.id: Entry(
            file=stored_name(loaded[result.id].path, path),
            statement=result.statement,
            verdict=result.verdict,
            settings=results.settings,
            evidence=result.evidence,
            ratio=result.ratio and rounded_interval(result.ratio),
            constant=rounded(result.constant, 6),
            witness_draws=result.smallest.draws if result.smallest else 0,
            label=result.label,
            paper={label: paper.tie(label).text for label in result.labels} if paper else {},
            mutants=pinned_mutants(mutants.about(result)),
            probes=[],
        )
        for result in results.claims
    }


def with_measurements(entry: Entry, result: ClaimResult, claim: Claim) -> Entry:
    """The part of an entry that runs the claim's code, and so belongs in a worker."""
    with neutral_process():
        domain = pin_domain(claim) if result.verdict in ("supported", "inconclusive") else None
    return replace(entry, domain=domain, probes=measure_probes(claim, result, entry.settings))


def merged(old: Baseline, entries: dict[str, Entry], selection: Selection, path: Path) -> Baseline:
    """Other entries are kept, and follow their claims to new files. So are texts and mutants, unless new."""
    gone = vanished(old, path, selection)
    files = {item.claim.id: stored_name(item.path, path) for item in selection.known}
    claims = {
        id: replace(entry, file=files.get(id, entry.file))
        for id, entry in old.claims.items()
        if id not in gone
    }
    for id, entry in entries.items():
        earlier = claims.get(id)
        if earlier and entry.label and not entry.paper:
            entry = replace(entry, paper=earlier.paper, paper_text=earlier.paper_text)
        if earlier and not entry.mutants and entry.verdict == "supported":
            entry = replace(entry, mutants=earlier.mutants)
        claims[id] = entry
    return Baseline(FORMAT, claims)


def write_baseline(baseline: Baseline, path: Path) -> Path | None:
    """Write the baseline, then its summary, whose path is returned unless somebody else's file is there."""
    write_atomically(path.resolve(), baseline_text(baseline))
    summary = path.with_name("README.md")
    if not is_replaceable(summary, path.name):
        return None
    write_atomically(summary.resolve(), summary_text(baseline, path.name))
    return summary
