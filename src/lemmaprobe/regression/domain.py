"""The instances that a claim speaks of: pinning them, and showing which of them it has let go."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from lemmaprobe.engine.instances.keys import canonical
from lemmaprobe.engine.language.claims import Claim
from lemmaprobe.formatting import format_values
from lemmaprobe.regression.baseline import Domain
from lemmaprobe.regression.changes import EXCLUDED, NOT_COMPARED, Change
from lemmaprobe.regression.parameters import Translation, parameter_names, translations
from lemmaprobe.regression.ranges import Cover, cover, describe, narrowings
from lemmaprobe.regression.reach import reach_of
from lemmaprobe.regression.survey import instances, survey, survey_changes, survey_differences, survey_size
from lemmaprobe.regression.values import brief, matches


def pin_domain(claim: Claim) -> Domain:
    rungs = [rung for limit in claim.parsed_limits for rung in limit.rungs]
    examples, rungs = ([_stored(row) for row in rows] for rows in (claim.examples, rungs))
    given = {name: describe(reach_of(strategy)) for name, strategy in claim.given.items()}
    domain = Domain(given, examples, rungs, list(claim.constant_depends_on))
    translation, size = next(translations(claim, parameter_names(claim))), survey_size(claim)
    found = instances(domain, size, _covers(domain, translation), translation)
    return replace(domain, survey=survey(claim, size, found))


def _stored(row: Any) -> dict[str, Any]:
    return {name: brief(canonical(argument)) for name, argument in row.items()}


def _covers(domain: Domain, translation: Translation) -> dict[str, Cover]:
    covers = {}
    for old, pinned in domain.given.items():
        if (name := translation.names.get(old, "")) in translation.claim.given:
            covers[old] = cover(name, pinned, reach_of(translation.claim.given[name]))
        elif name:
            covers[old] = Cover([None], f"{name} no longer has a strategy")
    return covers


def domain_changes(domain: Domain, translation: Translation, sides_are_same: bool) -> Iterator[Change]:
    """`sides_are_same` says that no side moved at a pinned instance, so that none should elsewhere."""
    claim, covers = translation.claim, _covers(domain, translation)
    yield from (Change(EXCLUDED, True, found.lost) for found in covers.values() if found.lost)
    yield from _lost_rows(domain, translation)
    yield from _freed(
        [translation.names.get(name, name) for name in domain.constant_depends_on], claim.constant_depends_on
    )
    if pinned := domain.survey:
        others = [name for name, found in covers.items() if not found.is_same]
        if others and pinned.rejected:
            what = f"{others[0]} has other values than were pinned, so the hypotheses could not be compared"
            yield Change(NOT_COMPARED, True, what)
        else:
            found = instances(domain, pinned.size, covers, translation)
            yield from survey_changes(claim, pinned, found, compares_sides=sides_are_same and not others)


def _lost_rows(domain: Domain, translation: Translation) -> Iterator[Change]:
    """An example may leave if the strategies build it. A rung may not, since growth is judged along it."""
    claim = translation.claim
    for kind, rows in (("example", domain.examples), ("rung", domain.rungs)):
        for pinned in rows:
            row = {translation.names[name]: x for name, x in pinned.items() if name in translation.names}
            is_listed = any(
                all(name in other and matches(x, canonical(other[name])) for name, x in row.items())
                for other in claim.fixed_rows
            )
            is_built = (
                name in claim.given and reach_of(claim.given[name]).find(x) for name, x in row.items()
            )
            if not (is_listed or (kind == "example" and all(is_built))):
                yield Change(EXCLUDED, True, f"the {kind} {format_values(row)} is gone")


def _freed(old: Sequence[str], new: Sequence[str]) -> Iterator[Change]:
    if freed := [name for name in new if name not in old]:
        yield Change("weaker claim", True, f"the hidden constant may now depend on {', '.join(freed)}")


def domain_differences(old: Domain, new: Domain) -> Iterator[Change]:
    """What two stored domains show without the claim. Of a grid's values, only the ends are told."""
    for name, before in old.given.items():
        if after := new.given.get(name):
            if before.ends and not after.ends:
                yield Change(EXCLUDED, True, f"{name} has a list of values in place of its range")
            ends = replace(before, values=[]) if before.ends else before
            yield from (Change(EXCLUDED, True, lost) for lost in narrowings(name, ends, after))
    if gone := [row for row in old.examples + old.rungs if row not in new.examples + new.rungs]:
        yield Change(EXCLUDED, True, f"the example or rung {format_values(gone[-1])} is gone")
    yield from _freed(old.constant_depends_on, new.constant_depends_on)
    if old.survey and new.survey and replace(old, survey=None) == replace(new, survey=None):
        yield from survey_differences(old.survey, new.survey)
