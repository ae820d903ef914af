"""Confirming a suspect on draws that the search never saw. Only this can refute a claim."""

import math
from dataclasses import dataclass

from lemmaprobe.engine.estimators.readings import Reading
from lemmaprobe.engine.estimators.trial import FEWEST_DRAWS, Trial
from lemmaprobe.engine.search.cache import Cache
from lemmaprobe.engine.search.climb import HALVING
from lemmaprobe.engine.search.evaluator import LEAST_GROWTH, WORTHWHILE, Evaluator
from lemmaprobe.engine.search.scrutiny import Scrutiny
from lemmaprobe.engine.statistics.ledger import Ledger
from lemmaprobe.engine.verdict.jumps import jump_nearby
from lemmaprobe.engine.verdict.shares import Shares
from lemmaprobe.results import Evidence

_MOSTLY = 0.3  # of the way from the lower end to the estimate: past the bound there, most of the interval is
_SUSPECT_ERRORS, _DOUBT_ERRORS = 2, 4  # standard errors past the bound: worth a test; too far to forget
_FIRST_SAFETY, _LATER_SAFETY = 4, 1.6  # on the draws that should show it; the search's gap is flattering
_CLEAR, _CLEARER = 0.02, 2  # a least gap that is so many times the last such one renews the work
_MOST_GROWTH, _FEWEST_TO_CONFIRM = 16, 256
_MOST_AMPLE = 2**22  # draws; more take long, and see events hardly rarer than alpha
_UNCONFIRMED = "fresh draws did not confirm it at this alpha. A larger --budget may decide it"
_RARE_EVENT = (
    "instances nearby show a large, rare event that these draws would miss. "
    "Declare the range with low and high, or use weighted_mean or exact(...)"
)


@dataclass(frozen=True)
class Witness:
    trial: Trial
    index: int
    evidence: Evidence

    @property
    def reading(self) -> Reading:
        return self.trial.readings[self.index]


def _mostly_past(reading: Reading) -> float:
    return reading.low + _MOSTLY * (reading.score - reading.low)


def _suspicion(reading: Reading) -> float:
    """Above 0 where the search's interval lies mostly past the bound."""
    if reading.hides_constant or not reading.sampled or not math.isfinite(reading.low):
        return reading.low if reading.violated else -math.inf
    clear = reading.violated or reading.score > _SUSPECT_ERRORS * reading.error
    return _mostly_past(reading) if clear and _mostly_past(reading) > 0 else -math.inf


def _draws_to_show(draws: int, reading: Reading, safety: float) -> float:
    if reading.hides_constant or reading.score <= 0 or not math.isfinite(reading.low):
        return HALVING * draws
    width = min(1 - reading.low / reading.score, _MOST_GROWTH)
    return max(draws * min(safety * width**2, _MOST_GROWTH), _FEWEST_TO_CONFIRM)


def _has_faded(reading: Reading, seen: Reading) -> bool:
    """Whether fresh draws put the gap near 0, and under half of what the search saw."""
    faded = reading.score < min(_SUSPECT_ERRORS * reading.error, seen.score / 2 - reading.error)
    return reading.within(0.0) or (faded and not reading.hides_constant)


class Confirmation:
    def __init__(
        self, evaluator: Evaluator, scrutiny: Scrutiny, cache: Cache, ledger: Ledger, shares: Shares
    ) -> None:
        self._evaluator, self._cache, self._ledger, self._shares = evaluator, cache, ledger, shares
        self._scrutiny, self._work_left = scrutiny, shares.confirmations
        self._clearest = _CLEAR  # the largest gap for which the work was renewed
        self._tested: dict[str, int] = {}  # with the draws of its last look, since a later one may differ
        self.doubts: list[tuple[Trial, str]] = []  # clearly past the bound, and why that refutes nothing

    def pursue(self, clear_only: bool = False) -> Witness | None:
        """Test the suspects that the search has found so far, the clearest first."""
        for trial in self._cache.best(_suspicion):
            index = trial.highest(_suspicion)
            is_new = self._tested.get(trial.instance.key) != trial.draws
            if is_new and (trial.readings[index].violated or not clear_only):
                if (gap := trial.readings[index].low) > _CLEARER * self._clearest:
                    self._clearest = gap  # close calls must not use up the work that a plain one needs
                    self.top_up(self._shares.confirmations)
                if witness := self.confirm(trial, index):
                    return witness
                self._tested[trial.instance.key] = trial.draws
        return None

    def top_up(self, work: float) -> None:
        self._work_left = max(self._work_left, work)

    def confirm(self, suspect: Trial, index: int) -> Witness | None:
        seen = suspect.readings[index]
        if seen.sampled and (self._ledger.is_spent or self._work_left <= 0):
            if seen.violated:
                self.doubts.append((suspect, _UNCONFIRMED))
            return None
        if suspect.is_out_of_sight and not (seen.violated and suspect.last.is_rigorous):
            self._evaluator.deepen(suspect, self._shares.deep_look, self._shares.deep_look)
            if suspect not in self._cache or _suspicion(seen := suspect.readings[index]) <= 0:
                return None
        if (
            not suspect.is_deep
            and suspect.evidence(index, lambda rigorous: rigorous.low > -math.inf) == "asymptotic"
        ):
            if self._is_explained_by_rare_event(suspect, index):
                return None
            seen = suspect.readings[index]
        if not self._is_sound(suspect, index):
            self._work_left -= seen.sampled * self._shares.withheld_test
            return None
        if not seen.sampled:
            return Witness(suspect, index, "exact")
        fresh = suspect.afresh(self._ledger.issue())
        witness = self._test(fresh, index, seen)
        if witness is None and suspect in self._cache:
            reading = fresh.readings[index]
            near = _mostly_past(reading) > 0 and reading.score > _DOUBT_ERRORS * reading.error
            if near or (reading.hides_constant and reading.score == math.inf):
                self.doubts.append((fresh, _UNCONFIRMED))
        suspect.adopt(fresh)
        return witness

    def _is_explained_by_rare_event(self, suspect: Trial, index: int) -> bool:
        """The violation would rest on an end that only holds if the draws show the tail."""
        shares, plain = self._shares, suspect.afresh(suspect.purpose)
        self._evaluator.deepen(suspect, shares.widened, shares.deep_look, audit=True, thorough=False)
        if suspect.is_deep and _suspicion(suspect.readings[index]) > 0:
            suspect.adopt(plain)
            self._evaluator.deepen(suspect, shares.deep_look, shares.costly_deep_look, audit=True)
        if suspect.is_deep or suspect not in self._cache:
            return suspect not in self._cache or _suspicion(suspect.readings[index]) <= 0
        if jump_nearby(self._evaluator, shares, suspect, index):
            self._work_left -= shares.withheld_test
            self.doubts.append((suspect, _RARE_EVENT))
            return True
        return False

    def _is_sound(self, suspect: Trial, index: int) -> bool:
        with self._cache.sorting_out(suspect.instance):
            is_settled = self._scrutiny.has_witness
            self._scrutiny.check_draws(
                suspect, self._shares.slips if is_settled else self._shares.suspect_slips
            )
            return self._scrutiny.is_real(suspect, index)
        return False

    def _test(self, fresh: Trial, index: int, seen: Reading) -> Witness | None:
        cost = fresh.cost
        # An asymptotic interval cannot see an event rarer than its sample, so it gets a large one.
        work = self._shares.later_test if self._scrutiny.has_witness else self._shares.ample_test
        ample = min(work / cost, _MOST_AMPLE)
        n = _draws_to_show(fresh.draws, seen, _FIRST_SAFETY)
        while self._evaluator.look(fresh, n := max(min(n, self._work_left / cost), FEWEST_DRAWS)):
            self._work_left -= n * cost
            reading = fresh.readings[index]
            if reading.violated:
                evidence = fresh.evidence(index, lambda rigorous: rigorous.violated)
                if evidence == "finite-sample" or n >= ample:
                    return Witness(fresh, index, evidence)
                n = ample
                self.top_up(ample * cost)
            elif _has_faded(reading, seen) or self._work_left < WORTHWHILE * n * cost:
                break
            else:
                n = max(_draws_to_show(fresh.draws, reading, _LATER_SAFETY), LEAST_GROWTH * n)
        return None
