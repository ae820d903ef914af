"""Merging independent searches into one result: the parts of a claim, and the shards of a deep run."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import asdict, replace

from lemmaprobe.engine.verdict.coverage import NO_BITE
from lemmaprobe.engine.verdict.summaries import spread
from lemmaprobe.results import GRADES, ClaimResult, Counts

_GRAVEST_FIRST = ["error", "refuted", "unbounded", "inconclusive", "supported"]


def _added(tables: list[dict[str, int]]) -> dict[str, int]:
    return dict(sum(map(Counter, tables), Counter[str]()))


def _merged(searches: Sequence[ClaimResult]) -> ClaimResult:
    """The gravest verdict stands, with the search that came closest to the bound or went furthest past it."""
    verdict = min((each.verdict for each in searches), key=_GRAVEST_FIRST.index)
    alike = [each for each in searches if each.verdict == verdict]
    lead = max(alike, key=lambda each: (bool(each.limits), (each.ratio and each.ratio.low) or 0.0))
    tallies = [asdict(each.instances) for each in searches]
    set_aside = _added([tally.pop("set_aside") for tally in tallies])
    names = dict.fromkeys(name for each in searches for name in each.regimes)
    merged = replace(
        lead,
        instances=Counts(**_added(tallies), set_aside=set_aside),
        regimes={name: _added([each.regimes.get(name, {}) for each in searches]) for name in names},
        points=spread(
            [point for each in alike if bool(each.limits) == bool(lead.limits) for point in each.points]
        ),
        curves=lead.curves or searches[0].curves,
        depth=next((each.depth for each in searches if each.depth), None),
        draws=sum(each.draws for each in searches),
        work=sum(each.work for each in searches),
    )
    if verdict != "supported":
        return merged
    return replace(
        merged,
        evidence=max((each.evidence or "exact" for each in searches), key=GRADES.index),
        resolution=max((each.resolution for each in searches if each.resolution is not None), default=None),
        rarest_event=max((each.rarest_event for each in searches if each.rarest_event), default=None),
    )


def merge_parts(parts: Sequence[ClaimResult]) -> ClaimResult:
    """A kind of comparison that says nothing takes nothing from one that does."""
    parts = [part for part in parts if part.message != NO_BITE] or parts
    merged = _merged(parts)
    if merged.verdict != "supported":
        return merged
    return replace(merged, message=" Searched apart: ".join(part.message for part in parts))


def merge(shards: Sequence[ClaimResult]) -> ClaimResult:
    merged = _merged(shards)
    if merged.verdict != "supported" or len(shards) == 1:
        return merged
    return replace(merged, message=f"All {len(shards)} shards agree. In the tightest: {merged.message}")
