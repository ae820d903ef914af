"""Findings that a run and a diff word alike."""

from collections.abc import Iterable

from lemmaprobe.formatting import format_values
from lemmaprobe.regression.changes import Change
from lemmaprobe.regression.wording import difference, same_words
from lemmaprobe.results import Finding, Instance, Verdict
from lemmaprobe.settings import Settings


def verdict_findings(id: str, old: Verdict, new: Verdict, then: Settings, now: Settings) -> list[Finding]:
    if old == new:
        return []
    message = f"The verdict was {old} and is now {new}."
    if {old, new} == {"supported", "inconclusive"} and then != now:
        settings = f"seed {then.seed}, the {then.budget} budget and alpha {then.alpha:g}"
        return [Finding(id, "changed verdict", False, f"{message} The earlier run had {settings}.")]
    return [Finding(id, "changed verdict", True, message)]


def docstring_findings(id: str, old: str, new: str) -> list[Finding]:
    if same_words(old, new):
        return []
    return [Finding(id, "reworded", False, "The docstring changed.", detail=difference(old, new))]


def instance_findings(
    id: str, changes: Iterable[tuple[Instance, Change]], instances: int = 0
) -> list[Finding]:
    """One finding of each kind, at the instance where it is largest; failures come first."""
    kinds: dict[str, list[tuple[Instance, Change]]] = {}
    for instance, change in changes:
        kinds.setdefault(change.kind, []).append((instance, change))
    findings = []
    for found in kinds.values():
        instance, change = max(found, key=lambda pair: round(pair[1].size, 6))
        text = f"at {format_values(instance.values)}, {change.what}" if instance.values else change.what
        count = len({repr(where.values) for where, _ in found})
        share = f" Seen at {count} of {instances} instances." if instances > 1 else ""
        findings.append(Finding(id, change.kind, change.fails, f"{text[0].upper()}{text[1:]}.{share}"))
    return sorted(findings, key=lambda finding: not finding.fails)


def plain_findings(id: str, changes: Iterable[Change]) -> list[Finding]:
    """One finding of each kind, for changes that are at no single instance."""
    kinds: dict[tuple[str, bool], list[str]] = {}
    for change in changes:
        kinds.setdefault((change.kind, change.fails), []).append(change.what)
    return [Finding(id, *kind, f"Since it was pinned, {'; '.join(whats)}.") for kind, whats in kinds.items()]
