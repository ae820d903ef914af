"""The baseline and the paper that a run is compared with."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from msgspec.structs import replace

from lemmaprobe.engine.language.claims import Claim
from lemmaprobe.formatting import plural
from lemmaprobe.loading.folders import display_name
from lemmaprobe.loading.loader import Selection
from lemmaprobe.regression.baseline import Baseline, Entry, read_baseline
from lemmaprobe.regression.comparing import pinned_findings
from lemmaprobe.regression.findings import docstring_findings, verdict_findings
from lemmaprobe.regression.paper import Paper, read_paper
from lemmaprobe.regression.places import default_baseline, pin_command, vanished
from lemmaprobe.regression.ties import paper_findings
from lemmaprobe.results import NEW_CLAIM, ClaimResult, Finding
from lemmaprobe.settings import Settings


@dataclass(frozen=True)
class Reference:
    path: Path  # where the baseline is, or would be
    baseline: Baseline | None
    paper: Paper | None

    @classmethod
    def open(cls, baseline: Path | None, paper: Path | None, targets: Iterable[str] = ()) -> Self:
        """Read both, so that bad input stops a run before it starts. The default baseline may be absent."""
        path = baseline or default_baseline(targets)
        pinned = read_baseline(path) if baseline or os.path.lexists(path) else None
        return cls(path, pinned, read_paper(paper) if paper else None)

    @property
    def baseline_path(self) -> str | None:
        return None if self.baseline is None else str(self.path)

    def pinned(self, id: str) -> Entry | None:
        return self.baseline.claims.get(id) if self.baseline else None

    def about(self, id: str) -> "Reference":
        """No more than `check_claim` needs for that claim."""
        entries = {id: entry} if (entry := self.pinned(id)) else {}
        return Reference(self.path, self.baseline and replace(self.baseline, claims=entries), None)

    def check_claim(self, claim: Claim, result: ClaimResult, settings: Settings) -> list[Finding]:
        """Compare one claim's verdict with the pinned one, and replay its pinned instances."""
        if self.baseline is None:
            return []
        if entry := self.pinned(claim.id):
            findings = verdict_findings(claim.id, entry.verdict, result.verdict, entry.settings, settings)
            if result.verdict != "error":
                findings += pinned_findings(claim, entry, settings.alpha)
            findings += docstring_findings(claim.id, entry.statement, claim.statement)
        else:
            findings = [Finding(claim.id, NEW_CLAIM, False, "It is not in the baseline.")]
        accept = pin_command(filter(None, [result.file, claim.id]), self.path)
        if not result.as_expected:
            declare = "" if result.verdict == "error" else f' or declare expect="{result.verdict}"'
            accept = f"mend the claim{declare}, then {accept}"
        return [replace(finding, accept=accept) for finding in findings]

    def check_run(self, selection: Selection) -> list[Finding]:
        """What needs no replay: claims that have vanished, and the paper."""
        findings = list(self._vanished(selection))
        if self.paper:
            entries = self.baseline.claims if self.baseline else {}
            findings += paper_findings(self.paper, selection, entries, self.path)
        return findings

    def _vanished(self, selection: Selection) -> Iterator[Finding]:
        gone = vanished(self.baseline, self.path, selection) if self.baseline else {}
        for id, file in gone.items():
            # A file that is deleted or holds no claim cannot be selected, but a folder above it can.
            places = (file, *file.parents)
            target = next(p for p in places if any(other.path.is_relative_to(p) for other in selection.known))
            others = sum(other.path.is_relative_to(target) for other in selection.known)
            accept = pin_command([display_name(target)], self.path)
            message = f"It was pinned in {display_name(file)} and is gone."
            if target != file:
                message += (
                    f" Pinning {display_name(target)} drops it and pins {plural(others, 'claim')} anew."
                )
            yield Finding(id, "vanished claim", True, message, accept)
