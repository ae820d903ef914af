"""Following `uses` from a failing claim, down to its cause and up to what rests on it."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from lemmaprobe.results import Blame, Results

if TYPE_CHECKING:
    from lemmaprobe.engine.language.claims import Claim


def blame(results: Results, known: "Iterable[Claim]" = ()) -> list[Blame]:
    """One entry for each failing claim that rests on another or carries one, deepest first.

    `known` adds the claims that were not run, so that they can be named and passed through.
    """
    regressed = {finding.claim for finding in results.findings if finding.fails}
    failing = {claim.id for claim in results.claims if not claim.as_expected or claim.id in regressed}
    if not failing:
        return []
    declared: dict[str, tuple[str, Iterable[str]]] = {claim.id: (claim.expect, claim.uses) for claim in known}
    declared |= {claim.id: (claim.expected, claim.uses) for claim in results.claims}
    true_claims = [id for id, (expected, _) in declared.items() if expected == "supported"]
    steps = {
        id: {step for used in uses for step in [used, *_suffixes(used, true_claims)] if step in declared}
        for id, (_, uses) in declared.items()
    }
    below = {id: _reachable(id, steps) for id in declared}
    # The members of a cycle are equally deep.
    deepest = {id for id in failing if all(id in below[step] for step in below[id] & failing)}
    entries = [
        Blame(id, sorted(below[id] & deepest), sorted(other for other in declared if id in below[other]))
        for id in sorted(failing, key=lambda id: (len(below[id] & failing), id))
    ]
    return [entry for entry in entries if entry.deepest or entry.dependants]


def _suffixes(id: str, ids: list[str]) -> list[str]:
    return [other for other in ids if other.startswith(f"{id}/")]


def _reachable(start: str, steps: dict[str, set[str]]) -> set[str]:
    seen, waiting = {start}, [start]
    while waiting:
        fresh = steps[waiting.pop()] - seen
        seen |= fresh
        waiting.extend(fresh)
    return seen - {start}
