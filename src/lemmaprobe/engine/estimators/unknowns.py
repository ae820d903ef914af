"""A claim with unknown constants, at one instance. Each comparison becomes the least K at which it holds."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import zip_longest

import numpy as np
from hypothesis.errors import UnsatisfiedAssumption

from lemmaprobe.engine.estimators.alike import alike
from lemmaprobe.engine.estimators.base import Look, Model
from lemmaprobe.engine.estimators.crossings import CEILING, FLOOR, STEP, Crossings, Probe
from lemmaprobe.engine.estimators.draws import Sampler
from lemmaprobe.engine.estimators.readings import Reading, read
from lemmaprobe.engine.instances.guard import Rejected, SetAside
from lemmaprobe.engine.language.annotations import Notes, taking_notes
from lemmaprobe.engine.language.intervals import TINY
from lemmaprobe.engine.language.quantities import Average, Comparison, Constant, averages_in
from lemmaprobe.engine.language.relations.least_constant import LeastConstant
from lemmaprobe.engine.language.relations.order import AtMost
from lemmaprobe.errors import CallTimeout, ClaimError
from lemmaprobe.timeouts import user_call

_TOLERANCE = 1e-6  # of a computed K
_MOST_RAISED = 4 * STEP  # a formula that still breaks down there is an error
_ROUNDED_FROM, _THOUSAND = math.log(1e5), math.log(1e3)
_SLIGHT, _LAST_DIGITS = 1e-8, 1e-14  # of the sides
_RELATION, _ONE = LeastConstant(), Constant(1.0)


class Statement:
    """It is first built at K = 1, or as near to that as its hypotheses and formulas allow."""

    def __init__(
        self,
        body: Callable[[float], list[Comparison]],
        sampler_of: Callable[[list[Average]], Sampler],
        names: list[str],
    ) -> None:
        self._body, self.names, self.start, self.notes = body, names, 0.0, Notes()
        errors: list[Exception] = []
        while FLOOR <= self.start <= CEILING:
            try:
                self._first = self._call(self.start, self.notes)
                if self._first is not None:
                    self.sampler = sampler_of(averages_in(leaf for c in self._first for leaf in c.leaves))
                    return
                if errors:
                    break
            except (CallTimeout, SetAside):
                raise
            except Exception as error:
                if self.start < 0:
                    break
                errors.append(error)
                if self.start > _MOST_RAISED:
                    break
            self.start += STEP if errors else min(self.start, -STEP)
        raise errors[0] if errors else Rejected

    def _call(self, u: float, notes: Notes | None = None) -> list[Comparison] | None:
        """None where the hypotheses exclude the instance."""
        try:
            with user_call(), taking_notes() as taken:
                comparisons = self._body(math.exp(u))
        except UnsatisfiedAssumption:
            return None
        if notes:
            notes.regimes, notes.curves = taken.regimes, taken.curves
        return comparisons

    def at(self, u: float) -> list[Comparison] | None:
        return self._first if u == self.start else self._call(u)

    def admits(self, u: float) -> bool:
        try:
            return self.at(u) is not None
        except (ArithmeticError, ValueError):
            return True

    def comparison_at(self, index: int, u: float) -> Comparison | None:
        """A `lesssim` among them hides K as well."""
        comparison = comparisons[index] if (comparisons := self.at(u)) else None
        if comparison is not None and comparison.relation.hides_constant:
            if comparison.relation.name != "lesssim":
                raise ClaimError(f"{comparison.relation.name} cannot depend on unknown constants")
            return Comparison(AtMost(), comparison.left, math.exp(u) * comparison.right)
        return comparison

    def comparisons(self) -> list[Comparison]:
        """Those in which no constant has a part stay as they are."""
        first = self.at(self.start) or []
        free = list(range(len(first)))
        for u in (self.start - STEP, FLOOR, CEILING):
            try:
                with np.errstate(all="ignore"):
                    other = self.at(u) if free else None
            except CallTimeout:
                raise
            except Exception:
                other = None
            if other and len(other) != len(first):
                raise ClaimError("the number of comparisons must not depend on the unknown constants")
            free = [index for index in free if other and alike(first[index], other[index])]
        return [c if index in free else self._least(index, c) for index, c in enumerate(first)]

    def _least(self, index: int, first: Comparison) -> Comparison:
        if first.averages:
            one = first.averages[0]
            least = Least(
                one.source, one.function, np.array(0.0), np.array(np.inf), statement=self, index=index
            )
            return Comparison(_RELATION, least, _ONE)
        with np.errstate(all="ignore"):
            crossings = Crossings(partial(self._computed, index), self.admits, self.start)
            u = crossings.least(_TOLERANCE, self.names)
            failing = crossings.probes[CEILING].reading if u == math.inf else _lost_to_rounding(crossings, u)
        start = crossings.probes[self.start].reading
        if u == -math.inf and start and start.relation.has_size and start.scale < TINY:
            return Comparison(_RELATION, _ONE, _ONE)  # both sides have underflowed, which says nothing of K
        if failing:
            return Comparison(_RELATION, Constant(failing.gap), Constant(0.0))
        return Comparison(_RELATION, Constant(math.exp(u), 2 * _TOLERANCE * math.exp(u)), _ONE)

    def _computed(self, index: int, u: float) -> Probe:
        if (comparison := self.comparison_at(index, u)) is None:
            return Probe()
        return Probe(read(Model.of(self.sampler.of([]), [comparison]), 0, Look()))


def _lost_to_rounding(crossings: Crossings, u: float) -> Reading | None:
    """1 <= 1 - c holds for no c, though floats let a tiny one pass. If so, its reading at a larger c."""
    if u < _ROUNDED_FROM:
        return None
    smaller, larger = (crossings.at(u + way * _THOUSAND).reading for way in (-1, 1))
    is_lost = smaller and larger and 0 < smaller.score < _SLIGHT and larger.score > -_LAST_DIGITS
    return smaller if is_lost else None


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Least(Average):
    """The least K at which one sampled comparison of a statement holds."""

    statement: Statement
    index: int

    @cached_property
    def first(self) -> Model:
        comparison = self.statement.comparison_at(self.index, self.statement.start)
        assert comparison is not None
        sampler = self.statement.sampler
        is_whole = all(a is b for a, b in zip_longest(comparison.averages, sampler.averages))
        return Model.of(sampler if is_whole else sampler.of(comparison.averages), [comparison])

    @property
    def stand_ins(self) -> list[Average]:
        return self.first.sampler.drawn
