"""Confirming a suspect on draws that the search never saw. Only this can refute a claim."""

import math
from contextlib import suppress
from dataclasses import dataclass

from lemmaprobe.engine.climbing import Climb, Height, absolute_gap, aim_at, relative_gap
from lemmaprobe.engine.lab import ROUNDING, Lab
from lemmaprobe.engine.rare_events import rare_event_nearby
from lemmaprobe.engine.readings import Reading
from lemmaprobe.engine.shrinking import shrink
from lemmaprobe.engine.trials import FEWEST_DRAWS, Broken, Trial
from lemmaprobe.results import Evidence

_MOST_TESTS = 16
_UNCONFIRMED = "fresh draws did not confirm it at this alpha. A larger --budget may decide it"
_RARE_EVENT = (
    "instances nearby show a large, rare event that these draws would miss. "
    "Declare the range with low and high, or use weighted_mean or exact(...)"
)


@dataclass(frozen=True)
class Witness:
    trial: Trial  # its readings are those of the confirming test
    index: int
    evidence: Evidence

    @property
    def reading(self) -> Reading:
        return self.trial.readings[self.index]


def suspicion(reading: Reading) -> float:
    """Above 0 where the search's interval lies mostly past the bound."""
    if reading.relation == "lesssim" or not reading.sampled or not math.isfinite(reading.low):
        return reading.low if reading.violated else -math.inf
    value = reading.low + 0.3 * (reading.score - reading.low)
    return value if value > 0 and (reading.violated or reading.score > 2 * reading.error) else -math.inf


def _shows_lower_end(reading: Reading) -> bool:
    return reading.low > -math.inf


class Refuter:
    """The k-th test of a claim has level alpha / (k (k + 1)), so all of them together have alpha."""

    def __init__(self, lab: Lab) -> None:
        self._lab, self._tests, self._work_left = lab, 0, 2 * lab.budget.work
        self._tested: dict[str, int] = {}  # with the draws of its last look, since a later one may differ
        self.doubts: list[tuple[Trial, str]] = []  # clearly past the bound, and why that refutes nothing

    def pursue(self, clear_only: bool = False) -> Witness | None:
        """Test the suspects that the search has found so far, the clearest first."""
        for trial in self._lab.best(suspicion, len(self._lab.trials)):
            index = max(range(len(trial.readings)), key=lambda i: suspicion(trial.readings[i]))
            if self._tested.get(trial.point.key) == trial.draws or (
                clear_only and not trial.readings[index].violated
            ):
                continue
            if witness := self.confirm(trial, index):
                return witness
            self._tested[trial.point.key] = trial.draws
        return None

    def confirm(self, suspect: Trial, index: int) -> Witness | None:
        lab, seen = self._lab, suspect.readings[index]
        if not seen.sampled:
            return Witness(suspect, index, "exact") if seen.violated else None
        if self._tests >= _MOST_TESTS or self._work_left <= 0:
            if seen.violated:
                self.doubts.append((suspect, _UNCONFIRMED))
            return None
        if lab.rounding_error(suspect, index) is not None:
            lab.put_aside(suspect, ROUNDING)
            if not suspect.point.delicate and seen.gap > 1e-9 * max(seen.scale, 1):
                self.doubts.append((suspect, "rounding at a threshold decides which draws count"))
            return None
        if suspect.evidence(index, _shows_lower_end) == "asymptotic" and rare_event_nearby(
            lab, suspect, index
        ):
            self._work_left -= lab.budget.work / 20
            self.doubts.append((suspect, _RARE_EVENT))
            return None
        self._tests += 1
        fresh = suspect.afresh(f"confirm {self._tests}", lab.alpha / (self._tests * (self._tests + 1)))
        witness = self._test(fresh, index, seen)
        if witness is None and lab.live(suspect):
            self._dismiss(suspect, fresh, index)
        return witness

    def _test(self, fresh: Trial, index: int, seen: Reading) -> Witness | None:
        lab, cost = self._lab, fresh.cost
        # An asymptotic limit cannot see an event rarer than its sample, so it gets a large one.
        ample = min(lab.budget.work / 10 / cost, 2**22)
        n = self._draws_to_show(fresh.draws, seen, 4)
        while True:
            n = max(min(n, self._work_left / cost), FEWEST_DRAWS)
            if not lab.look(fresh, n):
                return None
            self._work_left -= n * cost
            reading = fresh.readings[index]
            if reading.violated:
                evidence = fresh.evidence(index, lambda rigorous: rigorous.violated)
                if evidence == "finite-sample" or n >= ample:
                    return Witness(fresh, index, evidence)
                n, self._work_left = ample, max(self._work_left, ample * cost)
            elif (
                (
                    reading.relation != "lesssim"
                    and reading.score < min(2 * reading.error, seen.score / 2 - reading.error)
                )
                or reading.within(0.0)
                or self._work_left < 1.5 * n * cost
            ):
                return None
            else:
                n = max(self._draws_to_show(fresh.draws, reading, 1.6), 2.5 * n)

    @staticmethod
    def _draws_to_show(draws: int, reading: Reading, safety: float) -> float:
        if reading.relation == "lesssim" or reading.score <= 0 or not math.isfinite(reading.low):
            return 4 * draws
        return max(draws * min(safety * min(1 - reading.low / reading.score, 4) ** 2, 16), 256)

    def _dismiss(self, suspect: Trial, fresh: Trial, index: int) -> None:
        """The fresh draws replace the search's, which were picked for looking bad."""
        reading = fresh.readings[index]
        near = reading.low + 0.3 * (reading.score - reading.low) > 0 and reading.score > 4 * reading.error
        if near or (reading.relation == "lesssim" and reading.score == math.inf):
            self.doubts.append((fresh, _UNCONFIRMED))
        suspect.readings, suspect.last, suspect.draws = fresh.readings, fresh.last, fresh.draws

    def sharpen(self, found: Witness) -> tuple[Witness, Witness]:
        """The smallest violation and the worst one, each confirmed in its turn."""
        lab, index = self._lab, found.index
        work, evaluations = lab.budget.work / 12, lab.budget.sampled_instances / 3
        self._work_left = max(self._work_left, lab.budget.work / 2)
        comparable = found.reading.left.mid * found.reading.right.mid > 0 or found.reading.sampled
        height = relative_gap if comparable else absolute_gap
        start = lab.trials.get(found.trial.point.key, found.trial)

        def severity(reading: Reading) -> Height:
            return Height(reading.low) if reading.relation == "lesssim" else height(reading)

        def violates(trial: Trial) -> bool:
            lab.resolve(trial, 0.0, work / 16)
            return index < len(trial.readings) and trial.readings[index].violated

        def confirmed(trial: Trial) -> Witness | None:
            same = trial.point.key == found.trial.point.key
            return None if same or not violates(trial) else self.confirm(trial, index)

        worst = smallest = found
        with suppress(Broken):  # an instance that raises does not undo a refutation
            top = Climb(lab, start, aim_at(severity, index)).run(evaluations, work)
            worst = max(found, confirmed(top) or found, key=lambda witness: severity(witness.reading))
        with suppress(Broken):
            plainest = shrink(lab, start, violates, 2 * evaluations, work)
            smallest = worst if plainest.point.key == worst.trial.point.key else confirmed(plainest) or found
        return smallest, worst
