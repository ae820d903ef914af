"""From a claim to its verdict."""

from random import Random

from threadpoolctl import threadpool_limits

from lemmaprobe.engine.growth.ascents import Ascent, climb_limits
from lemmaprobe.engine.growth.rungs import Climber
from lemmaprobe.engine.instances.adapter import require_fit
from lemmaprobe.engine.instances.guard import Broken, guarded
from lemmaprobe.engine.language.claims import Claim
from lemmaprobe.engine.search.budget import Budget
from lemmaprobe.engine.search.cache import Cache
from lemmaprobe.engine.search.evaluator import Evaluator
from lemmaprobe.engine.statistics.ledger import Ledger, entropy
from lemmaprobe.engine.verdict import conclusions, figures, summaries
from lemmaprobe.engine.verdict.conclusions import Conclusion
from lemmaprobe.engine.verdict.confirmation import Confirmation, Witness
from lemmaprobe.engine.verdict.coverage import objections
from lemmaprobe.engine.verdict.curves import measure_curves
from lemmaprobe.engine.verdict.schedule import Schedule
from lemmaprobe.engine.verdict.shares import Shares
from lemmaprobe.engine.verdict.witnesses import Witnesses
from lemmaprobe.errors import ClaimError
from lemmaprobe.results import ClaimResult
from lemmaprobe.settings import BUDGETS, Settings
from lemmaprobe.timeouts import DEFAULT_SECONDS, time_limit

_NO_LIMITS = "a lesssim needs `limits`: without a direction to grow in, some constant always serves"


def verify(
    claim: Claim, settings: Settings | None = None, shard: int = 0, timeout: float = DEFAULT_SECONDS
) -> ClaimResult:
    """Search, confirm and judge one claim. A broken claim gets the verdict `error`; nothing is raised."""
    require_fit()
    settings = settings or Settings()
    ledger = Ledger(settings.alpha / BUDGETS[settings.budget].shards)
    with threadpool_limits(1), time_limit(timeout):
        return _Check(claim, settings, shard, ledger).result()


class _Check:
    """Puts the engine's parts together for one claim. Nothing else sees them all."""

    def __init__(self, claim: Claim, settings: Settings, shard: int, ledger: Ledger) -> None:
        labels = settings.seed, shard
        self._claim, self._random = claim, Random(entropy(*labels, claim.id))
        self._cache, self._budget = cache, budget = Cache(), Budget(BUDGETS[settings.budget], claim.cost)
        self._shares = shares = Shares(budget.preset)
        self._evaluator = Evaluator(claim, labels, cache, budget, shares.first_look, shares.rounding)
        self._schedule = Schedule(claim, self._evaluator, cache, budget, shares, self._random)
        self._confirmation = Confirmation(self._evaluator, cache, ledger, shares)
        self._ascents: list[Ascent] = []

    def result(self) -> ClaimResult:
        claim, cache = self._claim, self._cache
        try:
            found, curves = self._conclusion(), measure_curves(cache, self._shares.curves)
        except Broken as broken:
            found, curves = Conclusion("error", str(broken), witness=broken.values), []
        worst, has_witness = found.figures.worst, found.verdict in ("refuted", "error")
        return ClaimResult(
            id=claim.id,
            verdict=found.verdict,
            expected=claim.expect,
            evidence=found.evidence,
            ratio=worst.ratio if worst else None,
            witness=found.witness,
            message=found.message,
            statement=claim.statement,
            source=claim.source,
            label=claim.label,
            uses=claim.uses,
            smallest=found.smallest,
            worst=worst,
            tightest=[] if has_witness else summaries.tightest(cache, self._shares.replayable_draw),
            resolution=found.resolution,
            finest_resolution=found.figures.finest_resolution,
            rarest_event=found.rarest_event,
            constant=found.figures.constant,
            exponent=found.exponent,
            limits=[ascent.limit for ascent in self._ascents],
            curves=curves,
            regimes=summaries.regimes(cache),
            points=summaries.ratio_points(cache),
            instances=summaries.counts(cache, self._budget.preset.resolution),
            draws=self._budget.draws,
            work=int(self._budget.work),
        )

    def _conclusion(self) -> Conclusion:
        claim, cache, preset = self._claim, self._cache, self._budget.preset
        with guarded():
            claim.check_arguments()
        witness = self._search()
        if cache.hides_constant and not claim.limits:
            raise Broken(ClaimError(_NO_LIMITS))
        if witness := witness or self._search_limits():
            return self._refuted(witness)
        if growing := [ascent for ascent in self._ascents if ascent.limit.trend == "unbounded"]:
            return conclusions.unbounded(growing)
        measured = figures.measure(self._evaluator, cache, preset, self._shares)
        if witness := self._confirmation.pursue():
            return self._refuted(witness)
        doubts = self._confirmation.doubts
        reasons = objections(claim, cache, self._schedule, doubts, self._ascents, preset.resolution)
        return conclusions.unrefuted(cache, self._ascents, measured, preset.resolution, reasons)

    def _search(self) -> Witness | None:
        for _ in self._schedule.stages():
            if witness := self._confirmation.pursue(clear_only=True):
                return witness
        return self._confirmation.pursue()

    def _search_limits(self) -> Witness | None:
        if self._cache.hides_constant:
            funds = self._shares.limits
            climber = Climber(self._claim, self._evaluator, self._budget, self._random, funds)
            self._ascents = list(climb_limits(climber, list(self._cache)))
        else:
            self._schedule.visit_rungs()
        return self._confirmation.pursue()

    def _refuted(self, first: Witness) -> Conclusion:
        parts = self._confirmation, self._evaluator, self._cache, self._budget, self._shares
        witnesses = Witnesses(first, *parts)
        worst = witnesses.worst(self._schedule)
        return conclusions.refuted(first, witnesses.smallest(worst), worst)
