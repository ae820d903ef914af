"""One claim against its entry in the baseline."""

from collections.abc import Iterator

from lemmaprobe.engine.instances.guard import neutral_process
from lemmaprobe.engine.language.claims import Claim
from lemmaprobe.regression.baseline import Domain, Entry
from lemmaprobe.regression.changes import NOT_COMPARED
from lemmaprobe.regression.domain import domain_changes
from lemmaprobe.regression.findings import instance_findings, plain_findings
from lemmaprobe.regression.parameters import Translation, parameter_names, translations
from lemmaprobe.regression.probes import replay_probes
from lemmaprobe.results import NOTHING_PINNED, Finding

_TELLING_PROBES = 3  # the last ones, at the ends of the ranges and inside: they choose among translations


def pinned_findings(claim: Claim, entry: Entry, alpha: float) -> list[Finding]:
    with neutral_process():
        return list(_findings(claim, entry, alpha))


def _findings(claim: Claim, entry: Entry, alpha: float) -> Iterator[Finding]:
    if not entry.probes:
        message = "No instance of it is pinned, so no side was compared."
        yield Finding(claim.id, NOTHING_PINNED, False, message)
    names = _pinned_names(claim, entry)
    translation = _best(list(translations(claim, names)), entry, alpha)
    if translation is None:
        gone = ", ".join(name for name in names if name not in parameter_names(claim))
        message = f"It has fewer parameters, so no pinned instance could be compared. Gone: {gone}."
        yield Finding(claim.id, NOT_COMPARED, True, message)
        return
    changes = replay_probes(translation, entry, entry.probes, alpha)
    in_domain = domain_changes(entry.domain, translation, sides_are_same=not changes) if entry.domain else []
    findings = plain_findings(claim.id, in_domain) + instance_findings(claim.id, changes, len(entry.probes))
    kinds = [finding.kind for finding in findings]
    yield from (findings[kinds.index(kind)] for kind in dict.fromkeys(kinds))
    if entry.probes and str(translation):
        yield Finding(claim.id, "other parameters", False, f"It was compared with {translation}.")


def _pinned_names(claim: Claim, entry: Entry) -> list[str]:
    """Without those that had a single value and are gone: the body may now hold that value itself."""
    current, domain = parameter_names(claim), entry.domain or Domain()
    rows = [*domain.examples, *domain.rungs, *(probe.instance.values for probe in entry.probes)]
    names = list(dict.fromkeys(name for row in [domain.given, *rows] for name in row))
    if len(names) <= len(current):
        return names
    single = {name for name, pinned in domain.given.items() if len(pinned.values) == 1}
    single = single.difference(*domain.examples, *domain.rungs)
    return [name for name in names if name in current or name not in single]


def _best(candidates: list[Translation], entry: Entry, alpha: float) -> Translation | None:
    """If the claim says what it said under any translation, it says no less than it did."""
    if len(candidates) <= 1:
        return next(iter(candidates), None)
    scores = []
    for translation in candidates:
        changes = replay_probes(translation, entry, entry.probes[-_TELLING_PROBES:], alpha)
        if not changes:
            return translation
        scores.append((sum(change.fails for _, change in changes), len(changes)))
    return candidates[scores.index(min(scores))]
