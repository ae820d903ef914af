"""Merging the independent shards of a deep run into one result."""

from collections import Counter
from collections.abc import Sequence

import msgspec

from lemmaprobe.engine.verdict.summaries import spread
from lemmaprobe.results import GRADES, ClaimResult, Counts

_GRAVEST_FIRST = ["error", "refuted", "unbounded", "inconclusive", "supported"]


def _added(tables: list[dict[str, int]]) -> dict[str, int]:
    return dict(sum(map(Counter, tables), Counter[str]()))


def merge(shards: Sequence[ClaimResult]) -> ClaimResult:
    """The gravest verdict stands, with the shard that came closest to the bound or went furthest past it."""
    if len(shards) == 1:
        return shards[0]
    verdict = min((shard.verdict for shard in shards), key=_GRAVEST_FIRST.index)
    alike = [shard for shard in shards if shard.verdict == verdict]
    lead = max(alike, key=lambda shard: (shard.ratio and shard.ratio.low) or 0.0)
    tallies = [msgspec.structs.asdict(shard.instances) for shard in shards]
    set_aside = _added([tally.pop("set_aside") for tally in tallies])
    names = dict.fromkeys(name for shard in shards for name in shard.regimes)
    merged = msgspec.structs.replace(
        lead,
        instances=Counts(**_added(tallies), set_aside=set_aside),
        regimes={name: _added([shard.regimes.get(name, {}) for shard in shards]) for name in names},
        points=spread([point for shard in shards for point in shard.points]),
        draws=sum(shard.draws for shard in shards),
        work=sum(shard.work for shard in shards),
    )
    if verdict != "supported":
        return merged
    return msgspec.structs.replace(
        merged,
        evidence=max((shard.evidence or "exact" for shard in shards), key=GRADES.index),
        resolution=max((s.resolution for s in shards if s.resolution is not None), default=None),
        rarest_event=max((s.rarest_event for s in shards if s.rarest_event), default=None),
        message=f"All {len(shards)} shards agree. In the tightest: {lead.message}",
    )
