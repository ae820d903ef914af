"""From a claim to its verdict."""

from threadpoolctl import threadpool_limits

from lemmaprobe.engine import outcomes, summaries
from lemmaprobe.engine.claims import Claim
from lemmaprobe.engine.curves import measure_curves
from lemmaprobe.engine.hunt import Hunt
from lemmaprobe.engine.lab import Lab
from lemmaprobe.engine.ladders import climb_limits
from lemmaprobe.engine.objections import objections
from lemmaprobe.engine.outcomes import Fields
from lemmaprobe.engine.trials import Broken, guarded
from lemmaprobe.errors import ClaimError
from lemmaprobe.results import ClaimResult
from lemmaprobe.settings import Settings


def verify(claim: Claim, settings: Settings | None = None, shard: int = 0) -> ClaimResult:
    """Search, confirm and judge one claim. A broken claim gets the verdict `error`; nothing is raised."""
    lab = Lab(claim, settings or Settings(), shard)
    fields: Fields
    try:
        with guarded(None):
            claim.check_arguments()
        with threadpool_limits(1):
            fields = _judge(lab) | {"curves": measure_curves(lab)}
    except Broken as broken:
        fields = {"verdict": "error", "message": str(broken), "witness": broken.values}
    return ClaimResult(
        id=claim.id,
        expected=claim.expect,
        statement=claim.statement,
        source=claim.source,
        label=claim.label,
        uses=claim.uses,
        instances=summaries.counts(lab),
        regimes=summaries.regimes(lab),
        points=summaries.ratio_points(lab),
        draws=lab.draws,
        work=int(lab.work),
        **fields,
    )


def _judge(lab: Lab) -> Fields:
    hunt = Hunt(lab)
    witness = hunt.run()
    if lab.hidden_constant and not lab.claim.limits:
        cause = ClaimError(
            "a lesssim needs `limits`: without a direction to grow in, some constant always serves"
        )
        raise Broken(cause, None)
    ascents = []
    if not witness and lab.hidden_constant:
        ascents = list(climb_limits(lab))
        witness = hunt.refuter.pursue()
    elif not witness and lab.claim.limits:
        witness = hunt.along_limits()
    fields: Fields = {"limits": [ascent.limit for ascent in ascents]}
    if witness:
        return fields | outcomes.refuted(*hunt.refuter.sharpen(witness), witness)
    if growing := [ascent for ascent in ascents if ascent.limit.trend == "unbounded"]:
        return fields | outcomes.unbounded(lab, growing)
    fields |= outcomes.measure_worst(lab, ascents)
    if witness := hunt.refuter.pursue():
        return {"limits": fields["limits"]} | outcomes.refuted(*hunt.refuter.sharpen(witness), witness)
    fields |= outcomes.supported(lab, ascents)
    if reasons := objections(hunt, ascents):
        return fields | {"verdict": "inconclusive", "message": " ".join(reasons)}
    return fields
