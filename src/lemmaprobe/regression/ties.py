"""Claims against the statements of the paper that their labels name."""

from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from lemmaprobe.formatting import plural
from lemmaprobe.regression.baseline import Entry
from lemmaprobe.regression.findings import paper_change
from lemmaprobe.regression.paper import Paper
from lemmaprobe.regression.places import pin_command
from lemmaprobe.results import Finding

if TYPE_CHECKING:
    from lemmaprobe.loading.loader import LoadedClaim, Selection


def paper_findings(
    paper: Paper, selection: "Selection", entries: Mapping[str, Entry], baseline: Path
) -> Iterator[Finding]:
    yield from missing_labels(paper, selection)
    # Variants of a lemma share its label, and one finding does for all that were pinned to the same text.
    groups: dict[tuple[str, str | None], list[LoadedClaim]] = {}
    for loaded in selection.claims:
        if label := loaded.claim.label:
            entry = entries.get(loaded.claim.id)
            groups.setdefault((label, entry.paper_text if entry else None), []).append(loaded)
    for (label, pinned), group in groups.items():
        if (text := paper.text(label)) is None:
            continue
        ids = sorted(loaded.claim.id for loaded in group)
        command = pin_command([*(loaded.file for loaded in group), *ids], baseline, paper.path)
        if pinned is None:
            message = f"The text of {label} is not pinned, so a change to it would not show."
            yield Finding(ids[0], "statement not pinned", False, message, command)
            continue
        where = next(statement.where for statement in paper.statements if label in statement.labels)
        message = f"The text of {label} ({where}) changed since it was pinned."
        accept = f"make sure that the code of {', '.join(ids)} says the same, then {command}"
        yield from (replace(found, accept=accept) for found in paper_change(ids[0], pinned, text, message))
    yield from unclaimed(paper, selection)


def missing_labels(paper: Paper, selection: "Selection") -> Iterator[Finding]:
    labels = [label for statement in paper.statements for label in statement.labels]
    for claim in (loaded.claim for loaded in selection.claims):
        if claim.label and claim.label not in labels:
            close = get_close_matches(claim.label, labels, n=1)
            hint = f" The nearest is {close[0]}." if close else ""
            message = f"No statement or equation of {paper.path} has the label {claim.label}.{hint}"
            yield Finding(claim.id, "missing label", True, message, "correct the claim's label, or remove it")


def unclaimed(paper: Paper, selection: "Selection") -> Iterator[Finding]:
    claimed = {loaded.claim.label for loaded in selection.known}
    lines = [
        f"{statement.environment} {statement.labels[0] if statement.labels else 'without a label'}, "
        f"{statement.where}"
        for statement in paper.statements
        if statement.is_assertion and claimed.isdisjoint(statement.labels)
    ]
    if lines:
        message = f"No claim's label names {plural(len(lines), 'statement')} of the paper:"
        yield Finding(paper.path, "statements without a claim", False, message, detail="\n".join(lines))
