"""From a run's results to its reports: adding the docstrings, and what a partial run did not repeat."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from lemmaprobe.errors import UsageError
from lemmaprobe.loading import folders
from lemmaprobe.loading.code import docstrings_of
from lemmaprobe.loading.loader import Selection
from lemmaprobe.regression import Reference
from lemmaprobe.report import FILE_NAMES, RESULTS_NAME, read_results, write_report, write_reports
from lemmaprobe.results import ClaimResult, Finding, Results


def publish(results: Results, selection: Selection, out: Path, reference: Reference | None) -> Results:
    """Write the reports, and return what they hold. A pin gives no `reference`: it accepts every change."""
    selected = {entry.claim.id for entry in selection.claims}
    files = {entry.file: entry for entry in selection.claims}
    results = replace(
        results,
        paper=reference.paper.path if reference and reference.paper else None,
        docstrings={name: text for entry in files.values() for name, text in docstrings_of(entry).items()},
        left_out={entry.claim.id: entry.file for entry in selection.known if entry.claim.id not in selected},
    )
    whole = folders.display_name(folders.default_folder())
    is_full = whole in selection.whole_folders and not (results.left_out or results.unfinished)
    if not is_full and (replaced := _replaced(out)):
        earlier = list(_not_repeated(replaced, results, selection, accepts=reference is None))
        docstrings = {
            name: text for name, text in replaced.docstrings.items() if earlier and name not in files
        }
        results = replace(results, earlier=earlier, docstrings=docstrings | results.docstrings)
    write_reports(results, out)
    return results


def refresh_pages(out: Path) -> None:
    """They show the mutants and explanations that lie beside the results. A user's own page is left alone."""
    if results := _replaced(out):
        for format in ("markdown", "html"):
            with suppress(UsageError):
                write_report(results, format, out / FILE_NAMES[format])


def _replaced(out: Path) -> Results | None:
    try:
        return read_results(out / RESULTS_NAME)
    except UsageError:
        return None


def _not_repeated(
    replaced: Results, results: Results, selection: Selection, accepts: bool
) -> Iterator[Results]:
    """The earlier runs, oldest first, each cut down to the results and failing findings that still stand."""
    known = {entry.claim.id for entry in selection.known}
    loaded = {entry.file for entry in selection.known}.union(selection.whole_files)
    repeated = {claim.id: claim for claim in results.claims}

    def is_unchanged(claim: ClaimResult) -> bool:
        return bool(claim.code) and claim.code == repeated[claim.id].code

    def stands(claim: ClaimResult, run: Results) -> bool:
        if claim.id in repeated:  # another seed or budget does not undo a confirmed witness
            was_missed = claim.verdict == "refuted" != repeated[claim.id].verdict
            return was_missed and run.settings != results.settings and is_unchanged(claim)
        path = folders.existing_path(claim.file)
        return claim.id in known or bool(claim.file not in loaded and path and folders.is_claim_file(path))

    def still_fails(finding: Finding, run: Results) -> bool:
        compared_less = (run.paper and not results.paper) or (run.baseline and not results.baseline)
        has_vanished = finding.claim not in known and all(claim.id != finding.claim for claim in run.claims)
        is_unchecked = compared_less if finding.claim in repeated else has_vanished
        return bool(finding.fails and is_unchecked and not accepts and finding not in results.findings)

    for run in [*replaced.earlier, replaced]:
        claims = [claim for claim in run.claims if stands(claim, run)]
        ids = {claim.id for claim in claims}
        findings = [f for f in run.findings if (f.fails and f.claim in ids) or still_fails(f, run)]
        if claims or findings:
            blame = [blame for blame in run.blame if blame.claim in ids]
            yield Results(
                **{
                    name: getattr(run, name)
                    for name in ("settings", "versions", "commit", "baseline", "paper")
                },
                claims=claims,
                findings=findings,
                blame=blame,
            )
