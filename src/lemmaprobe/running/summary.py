"""From the results of single claims to the results of a run."""

import os
from collections.abc import Mapping
from pathlib import Path

from lemmaprobe.errors import UsageError
from lemmaprobe.loading.loader import Selection, covers
from lemmaprobe.regression import Reference, blame
from lemmaprobe.results import ClaimResult, Finding, Results
from lemmaprobe.running.environment import current_commit, versions
from lemmaprobe.settings import Settings


def prepare_output(out: Path) -> None:
    """Refuse a folder that cannot be written before any time is spent."""
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UsageError(f"{out}: cannot be the output folder: {error.strerror}") from error
    if not os.access(out, os.W_OK):
        raise UsageError(f"{out}: cannot be the output folder: it is read-only")


def summarize(
    selection: Selection,
    settings: Settings,
    reference: Reference | None,
    finished: Mapping[str, ClaimResult],
    findings: list[Finding],
) -> Results:
    ids = [entry.claim.id for entry in selection.claims]
    used = {id for entry in selection.claims for id in entry.claim.uses}
    steps = {
        claim.id
        for claim in (entry.claim for entry in selection.known)
        if claim.id in used or (claim.expect == "supported" and any(covers(id, claim.id) for id in used))
    }
    results = Results(
        settings=settings,
        versions=versions(),
        commit=current_commit(),
        claims=[finished[id] for id in ids if id in finished],
        not_run=sorted(steps.difference(ids)),
        unfinished=[id for id in ids if id not in finished],
        findings=list(findings),
    )
    if reference:
        results.baseline = reference.baseline_path
        results.findings += reference.check_run(selection, results)
    results.blame = blame(results, [entry.claim for entry in selection.known])
    return results
