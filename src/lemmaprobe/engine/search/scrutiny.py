"""Whether a reading can be believed: rounding and miswritten draws may fake a violation, or hide one."""

import math
from dataclasses import replace

import numpy as np

from lemmaprobe.engine.estimators.model import Models
from lemmaprobe.engine.estimators.readings import Reading
from lemmaprobe.engine.estimators.rounding import RoundingTest
from lemmaprobe.engine.estimators.sides import Noise
from lemmaprobe.engine.estimators.slips import check_draws
from lemmaprobe.engine.estimators.trial import Trial
from lemmaprobe.engine.instances.guard import SetAside
from lemmaprobe.engine.instances.keys import as_key

VIOLATION_LOST = "its violation is rounding error"
SIDES_LOST = "its sides are lost to rounding"

# A pair of runs misses the error of a difference if it rounds both terms alike, which happens half the time.
_SEARCH_RUNS, _CONFIRMING_RUNS = 4, 40
_SAMPLED_RUNS = 24  # each has many draws, so only a computed side beside them needs more than a few
# Times the noise that a violation must exceed. A special function may err by far more than a last digit,
# whereas the noise of a mean is that of many draws.
_MARGIN, _SAMPLED_MARGIN = 300, 3
_ZIGZAG_MARGIN = 10  # that is the error itself, but the search has picked the point where it is largest
_SWAMPED = 0.01  # of the sides: with more noise, they were not seen
_SLIGHT = 1e-9  # of the sides: noise that identities have everywhere, and not at a few extreme instances
_FEWEST_DRAWS = 16
_NEW_RECORD = 1.05  # a ratio is tested when it passes the highest so far by this factor
_LARGE = 1e5  # the square of such an argument leaves few digits for what is added to it


class Scrutiny:
    """Its checks raise SetAside where rounding leaves nothing to judge, and Broken for a slip."""

    def __init__(self, models: Models, rounding_work: float) -> None:
        self._models, self._rounding, self._work = models, RoundingTest(models), rounding_work
        self._records: dict[tuple[str, int], float] = {}  # the highest ratio, by rung and comparison
        self._excused: dict[int, float] = {}  # by comparison: a violation no larger than this needs no test
        self.has_witness = False  # from then on the verdict is settled, and fewer runs will do

    def close(self) -> None:
        self._rounding.close()

    def check_draws(self, trial: Trial, work: float) -> None:
        check_draws(self._models, trial.instance, work)

    def check_first_look(self, trial: Trial) -> None:
        """Rounding errors must not lure the search."""
        violated = [i for i, r in enumerate(trial.readings) if r.violated and not r.sampled]
        for index in [index for index in violated if index in self._excused]:
            if (quiet := trial.reread(index, noise=Noise(*np.zeros(2)))).high <= self._excused[index]:
                trial.correct(index, _as_equality(quiet))
                violated.remove(index)
        if violated and (not self.has_witness or _is_extreme(trial)):
            noises = self._noise(trial, _SEARCH_RUNS)
            for index in [index for index in violated if not _exceeds(trial, index, noises[index])]:
                self._allow_for(trial, index, noises[index])
        self._check_records(trial)

    def _allow_for(self, trial: Trial, index: int, noise: Noise) -> None:
        """A violation within its own rounding is an equality, unless the rounding swamps the sides."""
        noisy = trial.reread(index, noise=noise)
        if not noisy.relation.has_size or noisy.high > _SWAMPED:
            raise SetAside(VIOLATION_LOST)
        trial.correct(index, _as_equality(noisy))
        if noisy.high < _SLIGHT:
            self._excused[index] = max(noisy.high, self._excused.get(index, 0.0))

    def is_real(self, trial: Trial, index: int) -> bool:
        """Whether a suspect's violation is beyond its rounding. If not, its reading allows for that."""
        is_settled = self.has_witness and not _is_extreme(trial)
        runs = _SEARCH_RUNS if is_settled else _SAMPLED_RUNS if trial.sampled else _CONFIRMING_RUNS
        noise = self._noise(trial, runs)[index]
        if _exceeds(trial, index, noise):
            if trial.sampled or trial.readings[index].hides_constant:
                return True
            noise = self._rounding.zigzag(trial.instance, index)
            if trial.reread(index, noise=noise.times(_ZIGZAG_MARGIN)).violated:
                return True
        if trial.readings[index].sampled:
            raise SetAside(VIOLATION_LOST)
        self._allow_for(trial, index, noise)
        return False

    def check_sides(self, trial: Trial) -> None:
        """Computed sides that hold may do so only because they have cancelled to nothing."""
        held = [
            i for i, r in enumerate(trial.readings) if r.relation.has_size and not (r.sampled or r.vacuous)
        ]
        noises = self._noise(trial, _SEARCH_RUNS) if held else []
        for index in held:
            if trial.reread(index, noise=noises[index]).high > max(trial.readings[index].high, 0) + _SWAMPED:
                raise SetAside(SIDES_LOST)

    def ratio_noise(self, trial: Trial, index: int) -> float:
        """How far rounding may have moved a ratio."""
        noisy, own = trial.reread(index, noise=self._noise(trial, _SEARCH_RUNS)[index]), trial.readings[index]
        if not noisy.ratio or not own.ratio:
            return 0.0
        return max(own.ratio.low - noisy.ratio.low if math.isfinite(own.ratio.low) else 0.0, 0.0)

    def _check_records(self, trial: Trial) -> None:
        """Rounding at extreme arguments can make a ratio huge, and fake or hide growth."""
        instance = trial.instance
        for index, reading in enumerate(trial.readings):
            rung = as_key([instance.values[name] for name in instance.fixed]), index
            if (
                reading.hides_constant
                and not reading.relation.two_sided
                and _NEW_RECORD * self._records.get(rung, 0.0) < reading.score < math.inf
            ):
                if _is_extreme(trial):
                    noisy = trial.reread(index, noise=self._noise(trial, _SEARCH_RUNS)[index])
                    sides = (noisy.left, reading.left), (noisy.right, reading.right)
                    if any(wide.radius > own.radius + _SWAMPED * abs(own.mid) for wide, own in sides):
                        raise SetAside(SIDES_LOST)
                self._records[rung] = reading.score

    def _noise(self, trial: Trial, runs: int) -> list[Noise]:
        draws = int(max(min(trial.draws, self._work / trial.cost), _FEWEST_DRAWS))
        return self._rounding.noise(trial.instance, draws, runs)


def _is_extreme(trial: Trial) -> bool:
    return trial.instance.delicate or (trial.instance.magnitude >= _LARGE and not trial.sampled)


def _exceeds(trial: Trial, index: int, noise: Noise) -> bool:
    seen = trial.readings[index]
    if not seen.sampled:
        return trial.reread(index, noise=noise.times(_MARGIN)).violated
    noisy = trial.reread(index, noise=noise.times(_SAMPLED_MARGIN))
    if seen.hides_constant:
        return noisy.violated
    return bool(np.nan_to_num(seen.low - noisy.low) < seen.score)


def _as_equality(reading: Reading) -> Reading:
    ratio = reading.ratio and reading.ratio._replace(low=min(reading.ratio.low, 1.0))
    return replace(reading, low=-reading.high, score=0.0, gap=0.0, ratio=ratio)
