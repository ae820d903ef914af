"""Guarding a claim's mutants: those that were caught must stay so, and a survivor may have a reason."""

import shlex
from collections.abc import Iterator, Mapping
from pathlib import Path

from msgspec.structs import replace

from lemmaprobe.errors import UsageError
from lemmaprobe.mutants import Mutant, Mutants, Mutated
from lemmaprobe.regression.baseline import Baseline, PinnedMutant
from lemmaprobe.regression.places import pin_command
from lemmaprobe.results import Finding


def pinned_mutants(mutants: list[Mutant]) -> dict[str, PinnedMutant]:
    return {
        mutant.key: PinnedMutant(mutant.edit, mutant.outcome, mutant.accepted or "") for mutant in mutants
    }


def given_reasons(acceptances: list[str], found: Mutants) -> dict[str, str]:
    """From arguments of the form KEY=REASON."""
    open_ones = {mutant.key for mutant in found.mutants if mutant.outcome != "caught"}
    reasons = {
        key.strip(): reason.strip() for key, _, reason in (text.partition("=") for text in acceptances)
    }
    for key, reason in reasons.items():
        if key not in open_ones:
            raise UsageError(f"--accept: the last `lemmaprobe mutate` left no survivor with the key {key!r}")
        if not reason:
            raise UsageError(f"--accept takes a reason, as in '{key}=it is true without that term'")
    return reasons


def guarded(found: Mutants, reasons: Mapping[str, str], baseline: Baseline | None, path: Path) -> Mutants:
    """With the reasons, old and new, and with the findings against the baseline."""
    entries = baseline.claims if baseline else {}
    pinned = {claim.claim: entries[claim.claim].mutants for claim in found.claims if claim.claim in entries}
    known = {key: each.reason for mutants in pinned.values() for key, each in mutants.items() if each.reason}
    mutants = [
        replace(
            mutant, accepted=None if mutant.outcome == "caught" else (known | dict(reasons)).get(mutant.key)
        )
        for mutant in found.mutants
    ]
    by_key = {mutant.key: mutant for mutant in mutants}
    findings = [
        finding
        for claim in found.claims
        if claim.verdict == "supported"
        for finding in _findings(claim, pinned.get(claim.claim, {}), by_key, path)
    ]
    return replace(found, mutants=mutants, reasons=dict(reasons), findings=findings)


def _findings(
    claim: Mutated, pinned: Mapping[str, PinnedMutant], now: Mapping[str, Mutant], path: Path
) -> Iterator[Finding]:
    pin, gone = pin_command([claim.claim], path), []
    for key, then in pinned.items():
        mutant, was = now.get(key), f"The mutant to {then.edit} was caught"
        if then.outcome != "caught":
            if mutant and mutant.outcome == "caught" and then.reason:
                message = f"The mutant to {then.edit} is now caught. It was accepted with: {then.reason}"
                yield Finding(claim.claim, "outdated reason", False, message, pin)
        elif key in claim.idle:
            message = f"{was}, and no longer makes the claim stronger at any instance that matters."
            yield Finding(claim.claim, "idle mutant", True, message, pin)
        elif mutant is None:
            gone.append(then.edit)
        elif mutant.outcome != "caught" and not mutant.accepted:
            survives = mutant.outcome == "survived"
            accept = f"{shlex.join(['lemmaprobe', 'mutate', '--accept', f'{key}=your reason'])}, then {pin}"
            message = f"{was}, and {'now survives' if survives else 'is now undecided'}."
            yield Finding(claim.claim, "mutant no longer caught", survives, message, accept)
    if gone:
        yield Finding(claim.claim, "mutants gone", False, f"No longer made: {'; '.join(gone)}.", pin)
