"""From a claim to its verdict."""

from collections.abc import Iterator
from contextlib import closing
from itertools import chain
from random import Random

from lemmaprobe.engine.estimators.model import Models
from lemmaprobe.engine.growth.ascents import Ascent
from lemmaprobe.engine.growth.itinerary import climb_limits
from lemmaprobe.engine.growth.rungs import Climber
from lemmaprobe.engine.instances.adapter import require_fit
from lemmaprobe.engine.instances.guard import Broken, guarded, neutral_process
from lemmaprobe.engine.instances.instance import Instance
from lemmaprobe.engine.language.claims import Claim
from lemmaprobe.engine.search.budget import Budget
from lemmaprobe.engine.search.cache import Cache
from lemmaprobe.engine.search.scrutiny import Scrutiny
from lemmaprobe.engine.statistics.ledger import Ledger, entropy
from lemmaprobe.engine.verdict import conclusions, figures, summaries
from lemmaprobe.engine.verdict.blind_spots import BlindSpots
from lemmaprobe.engine.verdict.conclusions import Conclusion
from lemmaprobe.engine.verdict.confirmation import Confirmation, Witness
from lemmaprobe.engine.verdict.coverage import objections
from lemmaprobe.engine.verdict.curves import measure_curves
from lemmaprobe.engine.verdict.errand import Errand
from lemmaprobe.engine.verdict.parts import Parts
from lemmaprobe.engine.verdict.repair import with_repair
from lemmaprobe.engine.verdict.schedule import Schedule
from lemmaprobe.engine.verdict.shards import merge_parts
from lemmaprobe.engine.verdict.shares import Shares
from lemmaprobe.engine.verdict.witnesses import Witnesses
from lemmaprobe.errors import ClaimError
from lemmaprobe.results import ClaimResult
from lemmaprobe.settings import BUDGETS, Settings
from lemmaprobe.timeouts import DEFAULT_SECONDS, time_limit

_NO_LIMITS = (
    "a lesssim needs `limits`, and so do tends_to and unknown constants: "
    "without a direction to go in, some constant always serves"
)


def verify(
    claim: Claim, settings: Settings | None = None, shard: int = 0, timeout: float = DEFAULT_SECONDS
) -> ClaimResult:
    """Search, confirm and judge one claim. A broken claim gets the verdict `error`; nothing is raised."""
    return check(claim, settings or Settings(), shard, timeout, Errand())


def check(claim: Claim, settings: Settings, shard: int, timeout: float, errand: Errand) -> ClaimResult:
    require_fit()
    parts, ledger = Parts(), Ledger(settings.alpha / BUDGETS[settings.budget].shards)
    labels = (settings.seed, shard, errand.mutant) if errand.mutant else (settings.seed, shard)
    found: list[ClaimResult] = []
    with neutral_process(), time_limit(timeout):
        for carried in parts:
            search = _Check(Models(claim, labels, parts.keeps), settings, shard, ledger, errand)
            found.append(search.result(carried, with_curves=not (found or errand.mutant)))
            if found[-1].verdict in ("error", "refuted"):
                break
        return merge_parts(found) if errand.mutant else with_repair(claim, merge_parts(found), settings)


class _Check:
    """Puts the engine's parts together for one search. Nothing else sees them all."""

    def __init__(
        self, models: Models, settings: Settings, shard: int, ledger: Ledger, errand: Errand
    ) -> None:
        self._claim = claim = models.claim
        self._models, self._random = models, Random(entropy(settings.seed, shard, claim.id))
        self._errand, preset = errand, errand.preset or BUDGETS[settings.budget]
        self._cache, self._budget = cache, budget = Cache(), Budget(preset, claim.cost)
        self._shares = shares = Shares(budget.preset)
        self._scrutiny = scrutiny = Scrutiny(models, shares.rounding)
        self._evaluator = evaluator = errand.evaluator(models, scrutiny, cache, budget, shares.first_look)
        self._schedule = Schedule(claim, evaluator, scrutiny, cache, budget, shares, self._random)
        testing = shares if preset.work >= BUDGETS["quick"].work else Shares(BUDGETS["quick"])
        self._confirmation = Confirmation(evaluator, scrutiny, cache, ledger, testing)
        self._ascents: list[Ascent] = []

    def result(self, carried: list[Instance], with_curves: bool) -> ClaimResult:
        claim, cache, found, curves = self._claim, self._cache, None, []
        try:
            with closing(self._scrutiny):
                found = self._conclusion(carried)
            curves = measure_curves(self._models, cache, self._shares.curves) if with_curves else []
        except Broken as broken:
            if found and found.verdict in ("refuted", "unbounded"):
                found = found._replace(message=f"{found.message} Its plot is left out: {broken}.")
            else:
                found = Conclusion("error", str(broken), witness=broken.values)
        self._errand.tried.extend(cache)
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
            depth=self._budget.preset.depth if self._budget.sampled else None,
            constant=(constant := found.figures.constant),
            constants=claim.constants_at(constant) if constant else {},
            thin_search=found.is_thin,
            exponent=found.exponent,
            limits=[ascent.stored() for ascent in self._ascents],
            curves=curves,
            regimes=summaries.regimes(cache),
            points=summaries.ratio_points(cache),
            instances=summaries.counts(cache, self._budget.preset.resolution),
            draws=self._models.draws,
            work=int(self._budget.work),
        )

    def _conclusion(self, carried: list[Instance]) -> Conclusion:
        claim, cache, preset = self._claim, self._cache, self._budget.preset
        with guarded():
            claim.check_arguments()
        witness = self._search(carried)
        if cache.hides_constant and not claim.limits and not witness:
            raise Broken(ClaimError(_NO_LIMITS))
        if cache.hides_constant and not witness:
            self._climb_limits()
        if witness := witness or self._confirmation.pursue():
            return self._refuted(witness)
        growing = [ascent for ascent in self._ascents if ascent.growth.trend == "unbounded"]
        schedule, resolution = self._schedule, preset.resolution
        blind_spots = BlindSpots(
            claim, self._evaluator, self._scrutiny, cache, schedule.deep_part, self._random
        )
        region = None if growing else blind_spots.region(schedule.surveyed, resolution)
        measured = figures.measure(self._evaluator, cache, preset, self._shares)
        if cache.hides_constant:
            tops = [top for ascent in self._ascents if not ascent.is_range_end for top in ascent.tops]
            measured = figures.with_constant(measured, cache, tops)
        if witness := self._confirmation.pursue():
            return self._refuted(witness)
        if growing:
            return conclusions.unbounded(growing, measured)
        reasons = objections(
            claim, cache, schedule, region, self._confirmation.doubts, self._ascents, resolution
        )
        return conclusions.unrefuted(cache, self._ascents, measured, preset, reasons)

    def _climb_limits(self) -> None:
        claim, funds = self._claim, self._shares.limits
        climber = Climber(claim, self._evaluator, self._scrutiny, self._budget, self._random, funds)
        for ascent in climb_limits(climber, list(self._cache)):
            self._ascents.append(ascent)
            if self._errand.mutant and ascent.growth.trend == "unbounded":
                break
        self._cache.forget(lambda instance: not claim.declares(instance.fixed))
        if all(ascent.growth.trend != "unbounded" for ascent in self._ascents):
            self._schedule.close_calls.clear_doubts()

    def _search(self, carried: list[Instance]) -> Witness | None:
        for _ in chain(self._starts(), self._schedule.stages(carried)):
            if witness := self._confirmation.pursue(clear_only=True):
                return witness
        return self._confirmation.pursue()

    def _starts(self) -> Iterator[None]:
        for plan, fixed in self._errand.starts:
            if trial := self._evaluator.trial(plan, fixed=fixed):
                self._schedule.start_at(trial)
                yield

    def _refuted(self, first: Witness) -> Conclusion:
        if self._errand.mutant:
            return conclusions.refuted(first, first, first)
        self._scrutiny.has_witness = True
        witnesses = Witnesses(
            first, self._confirmation, self._evaluator, self._cache, self._budget, self._shares
        )
        smallest = witnesses.smallest()
        return conclusions.refuted(first, smallest, witnesses.worst(self._schedule, smallest))
