"""From the results of single claims to the results of a run."""

from collections.abc import Mapping

from msgspec.structs import replace

from lemmaprobe.loading.loader import Selection, covers
from lemmaprobe.regression import blame
from lemmaprobe.results import ClaimResult, Finding, Results
from lemmaprobe.running.environment import current_commit, versions
from lemmaprobe.running.tasks import Job


def summarize(
    selection: Selection, job: Job, finished: Mapping[str, ClaimResult], findings: list[Finding]
) -> Results:
    ids = [entry.claim.id for entry in selection.claims]
    used = {id for entry in selection.claims for id in entry.claim.uses}
    steps = {
        claim.id
        for claim in (entry.claim for entry in selection.known)
        if claim.id in used or (claim.expect == "supported" and any(covers(id, claim.id) for id in used))
    }
    results = Results(
        settings=job.settings,
        versions=versions(),
        commit=current_commit(),
        claims=[finished[id] for id in ids if id in finished],
        not_run=sorted(steps.difference(ids)),
        unfinished=[id for id in ids if id not in finished],
        baseline=job.reference.baseline_path,
        findings=[*findings, *job.reference.check_run(selection)],
    )
    return replace(results, blame=blame(results, [entry.claim for entry in selection.known]))
