"""Claims against the statements of the paper that their labels name."""

from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from pathlib import Path

from msgspec.structs import replace

from lemmaprobe.formatting import plural
from lemmaprobe.loading.loader import LoadedClaim, Selection
from lemmaprobe.regression.baseline import Entry
from lemmaprobe.regression.paper import Paper, TextChange, Tie, paired, text_change
from lemmaprobe.regression.places import pin_command
from lemmaprobe.results import UNCLAIMED, Finding


def paper_findings(
    paper: Paper, selection: Selection, entries: Mapping[str, Entry], baseline: Path
) -> Iterator[Finding]:
    yield from missing_labels(paper, selection)
    # Variants of a lemma share its label, and one finding does for all of them.
    groups: dict[Finding, list[LoadedClaim]] = {}
    for loaded in selection.claims:
        for finding in _findings(paper, loaded.claim.labels, entries.get(loaded.claim.id)):
            groups.setdefault(finding, []).append(loaded)
    for finding, group in groups.items():
        ids = sorted(loaded.claim.id for loaded in group)
        accept = pin_command([*(loaded.file for loaded in group), *ids], baseline, paper.path)
        if finding.fails:
            accept = f"make sure that the code of {', '.join(ids)} says the same, then {accept}"
        is_mended_by_pin = finding.fails or finding.kind == "statement not pinned"
        yield replace(finding, claim=ids[0], accept=accept if is_mended_by_pin else "")
    yield from unclaimed(paper, selection)


def _findings(paper: Paper, labels: list[str], entry: Entry | None) -> Iterator[Finding]:
    ties = {label: paper.tie(label) for label in labels if paper.has(label)}
    pinned = paired(entry.paper if entry else {}, {label: tie.text for label, tie in ties.items()})
    old_label = entry.label if entry and entry.label in labels else next(iter(labels), None)
    for label, tie in ties.items():
        change = None
        if label in pinned:
            change = text_change(pinned[label], tie.text)
        elif entry and entry.paper_text is not None and label == old_label:
            change = paper.change_since_format_1(label, entry.paper_text)
            if not change:
                message = "Its text is pinned in format 1, without what it cites or takes from style files."
                yield Finding("", "statement not pinned", False, message)
        else:
            message = f"The text of {label} is not pinned, so a change to it would not show."
            yield Finding("", "statement not pinned", False, message)
        yield from _tie_findings(label, tie, change)
    if len(ties) == len(labels):  # otherwise a label is missing, which says it all
        for label in sorted(pinned.keys() - ties.keys()):
            yield Finding("", "untied statement", True, f"The claim no longer has the pinned label {label}.")


def _tie_findings(label: str, tie: Tie, change: TextChange | None) -> Iterator[Finding]:
    name, doubts = f"{label} ({tie.where})", "; ".join(tie.doubts)
    if change:
        reason = f" The reader cannot be sure of it: {doubts}." if doubts else ""
        message = f"{change.what.format(name)} since it was pinned.{reason}"
        yield Finding("", change.kind, True, message, detail=change.detail)
    elif doubts:
        message = f"The reader cannot be sure of {name}: {doubts}. So any edit to the preamble fails."
        yield Finding("", "uncertain statement", False, message)
    if tie.unknown:
        message = (
            f"{name} cites {', '.join(tie.unknown)}, which the paper lacks, so that text is not compared."
        )
        yield Finding("", "unknown citation", False, message)


def missing_labels(paper: Paper, selection: Selection) -> Iterator[Finding]:
    labels = [label for statement in paper.statements for label in statement.labels]
    for claim in (loaded.claim for loaded in selection.claims):
        for label in (label for label in claim.labels if not paper.has(label)):
            close = get_close_matches(label, labels, n=1)
            hint = f" The nearest is {close[0]}." if close else ""
            message = f"No statement or equation of {paper.path} has the label {label}.{hint}"
            yield Finding(
                claim.id, "missing label", True, message, "correct the claim's label, or remove it and pin"
            )


def unclaimed(paper: Paper, selection: Selection) -> Iterator[Finding]:
    claimed = {label for loaded in selection.known for label in loaded.claim.labels}
    lines = [
        f"{statement.environment} {next(iter(statement.labels), 'without a label')}, {statement.where}"
        for statement in paper.statements
        if statement.is_assertion and claimed.isdisjoint(statement.labels)
    ]
    if lines:
        message = f"No claim's label names {plural(len(lines), 'statement')} of the paper."
        yield Finding(paper.path, UNCLAIMED, False, message, detail="\n".join(lines))
