"""More draws for the instances that the search left open, and for those that may mislead."""

import heapq
import math
from collections.abc import Callable, Iterator

from lemmaprobe.engine.estimators.readings import Reading
from lemmaprobe.engine.estimators.trial import Trial
from lemmaprobe.engine.search.budget import Allowance, Budget
from lemmaprobe.engine.search.cache import Cache
from lemmaprobe.engine.search.climb import HALVING
from lemmaprobe.engine.search.evaluator import Evaluator, draws_to_decide
from lemmaprobe.engine.search.standing import heavy_tailed, past_bound, tightness, unresolved_share
from lemmaprobe.engine.verdict.deep_part import DeepPart
from lemmaprobe.engine.verdict.shares import Shares

_NEAREST = 8  # open instances that get more draws before the others
_UNRESOLVED_GOAL = 0.08  # safely under the share at which a claim is inconclusive
_COSTLY_DRAWS = 2000  # that an open instance may have, however costly
_CLOSE = 0.5  # an upper end beyond this is too rough to refine
_MOST_ZOOM = 1e3  # on the resolution, where the draws vary little
_WORTH_REFINING = 0.4  # of the fine resolution: no smaller promise is pursued
_AUDITED_CORNERS, _AUDITED = 12, 3  # the first surveyed instances, and the leaders by each sign of risk
_TAIL_DRAWS = 2048  # that show the shape of a tail
_DEEPER = 3  # an audit is made only if it has this many times the draws so far


def _tail(reading: Reading) -> float:
    return reading.tail_index + reading.power_law if reading.tail_index else -math.inf


class CloseCalls:
    def __init__(
        self,
        evaluator: Evaluator,
        cache: Cache,
        budget: Budget,
        shares: Shares,
        surveyed: list[Trial],
        deep_part: DeepPart,
    ) -> None:
        self._evaluator, self._cache, self._budget, self._shares = evaluator, cache, budget, shares
        self._deep_part, self._surveyed, self._resolution = deep_part, surveyed, budget.preset.resolution

    def stages(self) -> Iterator[None]:
        self._resolve_nearest()
        yield
        yield from self._deep_part.stages(self._surveyed)
        self._resolve_share()
        yield
        yield from self._refine()
        self._audit()
        yield from self._deep_part.audit(self._surveyed)
        self.clear_doubts()
        self._resolve_share()

    def clear_doubts(self) -> None:
        self._clear(past_bound)
        self._clear(heavy_tailed)

    def _resolve(self, trial: Trial, more: float) -> None:
        self._evaluator.resolve(trial, self._resolution, trial.work + more)

    def _resolve_nearest(self) -> None:
        def overshoot(reading: Reading) -> float:
            if reading.hides_constant or reading.high <= self._resolution:
                return -math.inf
            return reading.score / max(reading.error, 1e-9)

        for trial in self._cache.best(overshoot, _NEAREST):
            past = max(map(overshoot, trial.readings)) > 0
            self._resolve(trial, self._shares.near_hit if past else self._shares.near_miss)

    def _resolve_share(self) -> None:
        """While too many surveyed instances are open, the cheapest draw on the reserve."""
        shares, resolution = self._shares, self._resolution
        reserve = Allowance(self._budget, work=shares.reserve)
        open_ones = [trial for trial in self._surveyed if unresolved_share([trial], resolution)]
        for trial in sorted(open_ones, key=lambda t: (draws_to_decide(t, resolution) * t.cost, t.cost)):
            standing = (trial for trial in self._surveyed if trial in self._cache)
            share = unresolved_share(standing, resolution)
            if reserve.is_spent or share <= _UNRESOLVED_GOAL:
                return
            needed = math.ceil(len(open_ones) * (1 - _UNRESOLVED_GOAL / share))  # the others may stay open
            costly = min(_COSTLY_DRAWS * trial.cost, shares.costly_instance)
            allowance = max(shares.open_instance, shares.reserve / needed, costly)
            self._evaluator.resolve(trial, resolution, allowance, shares.hopeless_instance)

    def _refine(self) -> Iterator[None]:
        """Best first: the next draws go to the instance whose violation could be largest."""
        fine = self._budget.preset.fine_resolution
        allowance = Allowance(self._budget, work=self._shares.refinements)

        def promise(trial: Trial) -> float:
            close = (
                r
                for r in trial.readings
                if r.sampled and not (r.hides_constant or r.deep) and 0 < r.high < _CLOSE
            )
            # Where the draws vary little, a far finer resolution costs no more.
            spreads = ((r, max(r.error * trial.draws**0.5, 1 / _MOST_ZOOM)) for r in close)
            zoomed = ((r, max(r.magnification, 1 / spread)) for r, spread in spreads)
            return max(
                (r.promise * zoom for r, zoom in zoomed if r.high * zoom > fine / 2), default=-math.inf
            )

        queue = [(-promise(trial), place, trial) for place, trial in enumerate(self._cache)]
        heapq.heapify(queue)
        while queue and not allowance.is_spent and -queue[0][0] > _WORTH_REFINING * fine:
            _, place, trial = heapq.heappop(queue)
            if self._evaluator.grow(trial, HALVING * trial.draws, self._shares.refinement):
                if trial.violation is not None:
                    yield
                heapq.heappush(queue, (-promise(trial), place, trial))

    def _audit(self) -> None:
        """A few hundred draws miss rare events and heavy tails. Look deeper where they are likeliest."""
        cache, shares = self._cache, self._shares

        def unseen(reading: Reading) -> float:
            return -reading.still_high if reading.still_high > self._resolution else -math.inf

        audits = [(trial, shares.corner_audit) for trial in self._surveyed[:_AUDITED_CORNERS]]
        for merit in (tightness, _tail, unseen):
            audits += [(trial, shares.audit) for trial in cache.best(merit, _AUDITED)]
        audits += [
            (trial, min(_TAIL_DRAWS * trial.cost, shares.tail_audit)) for trial in cache.best(_tail, 1)
        ]
        for trial, work in audits:
            if (
                trial.sampled
                and not trial.is_deep
                and work > _DEEPER * trial.draws * trial.cost
                and trial in cache
            ):
                self._evaluator.look(trial, work / trial.cost)
                self._resolve(trial, work)
        for trial in cache.best(lambda reading: _tail(reading) if reading.power_law else -math.inf, _AUDITED):
            self._resolve(trial, shares.power_law)

    def _clear(self, doubt: Callable[[Trial, float], bool]) -> None:
        """One such instance makes the claim inconclusive, so each gets a full chance, until one stays."""
        reserve = Allowance(self._budget, work=self._shares.reserve)
        for trial in self._cache:
            if doubt(trial, self._resolution) and not reserve.is_spent:
                self._deep_part.deepen(trial)
            allowance = max(trial.work, self._shares.doubt) + self._shares.doubt
            while doubt(trial, self._resolution) and trial.violation is None and not reserve.is_spent:
                if not self._evaluator.grow(trial, math.inf, allowance):
                    if trial in self._cache:
                        return
                    break
