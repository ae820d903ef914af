"""What differs between two stored files, each a baseline or the results of a run. No claim is run."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path

from msgspec.structs import replace

from lemmaprobe.engine.instances.keys import same_values
from lemmaprobe.formatting import format_ratio
from lemmaprobe.regression.baseline import Baseline, Block, Comparison, Entry, Probe, read_baseline, read_json
from lemmaprobe.regression.changes import NOT_COMPARED, Change, compare_instances
from lemmaprobe.regression.domain import domain_differences
from lemmaprobe.regression.findings import (
    docstring_findings,
    instance_findings,
    plain_findings,
    verdict_findings,
)
from lemmaprobe.regression.paper import paired, text_change
from lemmaprobe.regression.sides import as_interval, store
from lemmaprobe.regression.wording import difference
from lemmaprobe.report import read_results
from lemmaprobe.results import NEW_CLAIM, Case, ClaimResult, Finding, Instance, Interval, Results

Reading = tuple[Instance, object, Comparison]  # one scalar comparison, and its place in what was returned


@dataclass(frozen=True)
class Snapshot:
    """Either kind of file. A run's results have cases where a baseline has probes."""

    entries: dict[str, Entry]
    cases: dict[str, list[Case]] = field(default_factory=dict)
    results: Results | None = None

    @classmethod
    def of(cls, stored: Baseline | Results) -> "Snapshot":
        if isinstance(stored, Baseline):
            return cls(stored.claims)
        return cls(
            {claim.id: _entry(claim, stored) for claim in stored.claims},
            {claim.id: [case for case in (claim.smallest, claim.worst) if case] for claim in stored.claims},
            stored,
        )


def read_snapshot(path: Path) -> Snapshot:
    return Snapshot.of(read_results(path) if "schema" in read_json(path) else read_baseline(path))


def differences(old: Snapshot, new: Snapshot) -> list[Finding]:
    """Regressions first. A run may have been of a few claims only, so a claim that it lacks is just noted."""
    findings = []
    unfinished = new.results.unfinished if new.results else []
    for id in sorted({*old.entries, *new.entries, *unfinished}):
        if id in unfinished:
            findings.append(Finding(id, "unfinished", True, "The run stopped before it had a verdict."))
        elif id not in old.entries:
            findings.append(Finding(id, NEW_CLAIM, False, f"Its verdict is {new.entries[id].verdict}."))
        elif id in new.entries:
            findings += _claim_differences(id, old, new)
        elif new.results is None:
            findings.append(
                Finding(id, "vanished claim", True, f"Its verdict was {old.entries[id].verdict}.")
            )
    if new.results:
        findings += _recorded(new.results, findings)
        absent = sorted(set(old.entries) - {*new.entries, *(finding.claim for finding in findings)})
        if absent:
            findings.append(Finding("other claims", "not in the new run", False, ", ".join(absent)))
    return sorted(findings, key=lambda finding: not finding.fails)


def _recorded(results: Results, found: list[Finding]) -> list[Finding]:
    """The run replayed instances, which shows what two searches that ended apart cannot."""
    seen = {(finding.claim, finding.kind) for finding in found}
    return [
        replace(finding, message=f"{finding.message} (The run found this against {results.baseline}.)")
        for finding in results.findings
        if finding.fails and results.baseline and (finding.claim, finding.kind) not in seen
    ]


def _claim_differences(id: str, old: Snapshot, new: Snapshot) -> list[Finding]:
    before, after = old.entries[id], new.entries[id]
    findings = verdict_findings(id, before.verdict, after.verdict, before.settings, after.settings)
    if old.results is None and new.results is None:
        changes = list(_probe_changes(before.probes, after.probes))
        if before.domain and after.domain:
            findings += plain_findings(id, domain_differences(before.domain, after.domain))
    else:
        changes = [
            (instance, change)
            for instance, place, then in _readings(id, old)
            for other, other_place, now in _readings(id, new)
            if (instance.values, place) == (other.values, other_place)
            for change in compare_instances([([then], [now])])[0]
        ]
    findings += instance_findings(id, changes)
    if not findings and before.ratio and after.ratio and _are_apart(before.ratio, after.ratio):
        ratios = f"{format_ratio(before.ratio)} to {format_ratio(after.ratio)}"
        message = f"The worst ratio went from {ratios}. Another search alone can do that."
        findings.append(Finding(id, "other worst ratio", False, message))
    findings += docstring_findings(id, before.statement, after.statement)
    return findings + list(_paper_differences(id, before, after))


def _paper_differences(id: str, before: Entry, after: Entry) -> Iterator[Finding]:
    if before.paper_text and after.paper_text and (detail := difference(before.paper_text, after.paper_text)):
        yield Finding(id, "changed statement", True, f"The text of {after.label} changed.", detail=detail)
    for label, old in paired(before.paper, after.paper).items():
        if label in after.paper and (change := text_change(old, after.paper[label])):
            yield Finding(id, change.kind, True, f"{change.what.format(label)}.", detail=change.detail)


def _probe_changes(old: list[Probe], new: list[Probe]) -> Iterator[tuple[Instance, Change]]:
    shared = [
        (before, after)
        for before, after in product(old, new)
        if before.joined == after.joined and same_values(before.instance.values, after.instance.values)
    ]
    if old and not shared:
        yield Instance({}, {}), Change(NOT_COMPARED, True, "the two files share no instance of it")
    moved = compare_instances([(before.comparisons, after.comparisons) for before, after in shared])
    for (before, _), changes in zip(shared, moved, strict=True):
        yield from ((before.instance, change) for change in changes)


def _readings(id: str, snapshot: Snapshot) -> Iterator[Reading]:
    for case in snapshot.cases.get(id, []):
        # A matrix is measured along directions that depend on the draws.
        if case.relation != "psd_leq":
            block = Block(0, 1, store(as_interval(case.left)), store(as_interval(case.right)))
            relation = "<=" if case.relation == ">=" else case.relation
            yield case.instance, (case.comparison, case.entry), Comparison(relation, 1, [block])
    for probe in snapshot.entries[id].probes:
        for place, comparison in enumerate([] if probe.joined else probe.comparisons):
            for block in comparison.blocks:
                if block.stop == block.start + 1:
                    single = Comparison(comparison.relation, 1, [replace(block, start=0, stop=1)])
                    yield probe.instance, (place, [block.start] if comparison.size > 1 else []), single


def _are_apart(first: Interval, second: Interval) -> bool:
    one, other = as_interval(first), as_interval(second)
    apart = one.low > other.high or other.low > one.high
    return apart and not math.isclose(one.mid, other.mid, rel_tol=5e-3, abs_tol=1e-9)


def _entry(claim: ClaimResult, results: Results) -> Entry:
    return Entry(
        file=claim.file,
        statement=claim.statement,
        verdict=claim.verdict,
        settings=results.settings,
        ratio=claim.ratio,
        probes=[],
    )
