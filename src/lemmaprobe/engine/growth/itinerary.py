"""Which limits are climbed for a `lesssim` or a `tends_to`: the declared ones, and then our own."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from lemmaprobe.engine.estimators.trial import Trial
from lemmaprobe.engine.growth.ascents import ABOVE, Ascent, Follower
from lemmaprobe.engine.growth.cases import held_as, holdings
from lemmaprobe.engine.growth.far_ends import FarEnds
from lemmaprobe.engine.growth.regimes import highest_regime
from lemmaprobe.engine.growth.rungs import Climber, Held
from lemmaprobe.engine.instances.guard import Broken
from lemmaprobe.engine.language.limits import Limit, joint_limit, uneven_limits
from lemmaprobe.engine.search.heights import places


def climb_limits(climber: Climber, trials: list[Trial]) -> Iterator[Ascent]:
    """A ratio that is level over the ranges may still grow, so each comparison is followed by itself."""
    biting: list[int | None] = [*sorted(index for indices in places(trials) for index in indices)]
    for index in biting or [None]:
        readings = (t.readings[index] for t in trials if index is not None and index < len(t.readings))
        climb = _gap if any(reading.relation.two_sided for reading in readings) else _ratio
        yield from climb(Follower(climber, trials, index), climber.funds.work / math.sqrt(len(biting) or 1))


def _ratio(follower: Follower, work: float) -> Iterator[Ascent]:
    claim, seen = follower.claim, list[Ascent]()
    limits = [*claim.parsed_limits, *filter(None, [joint_limit(claim.parsed_limits)])]
    settings, work = holdings(claim, claim.constant_depends_on), work / len(limits)
    for limit in limits:
        height = max((each.height for each in seen if each.is_asked), default=0.0)
        for ascent in follower.apart(limit, settings, work):
            is_below = not limit.declared and ascent.height < height
            seen.append(ascent.doubted("it rises, but stays below the other limits") if is_below else ascent)
            yield seen[-1]
    tops = sorted((trial for ascent in seen for trial, _ in ascent.tops), key=follower.aim, reverse=True)
    if tops and all(ascent.growth.trend == "bounded" for ascent in seen if ascent.is_asked):
        if all(ascent.growth.trend != "unbounded" for ascent in seen):
            yield from _uneven(follower, settings, tops[0], work / 2)
        yield from FarEnds(follower, tops, work / 2).rising()


def _uneven(follower: Follower, settings: list[Held], top: Trial, work: float) -> list[Ascent]:
    """These start at small sizes, where ratios often rise. So they count only well above the top so far."""
    climber, height, found = follower.climber, ABOVE * follower.aim(top).value, list[Ascent]()

    def rising(limit: Limit) -> list[Ascent]:
        ascents = follower.apart(limit, settings, work)
        return [ascent for ascent in ascents if ascent.growth.trend != "bounded" and ascent.height > height]

    with climber.evaluator.off_the_record():
        for limit in uneven_limits(follower.claim.parsed_limits):
            with suppress(Broken):
                found += rising(limit)
        with suppress(Broken):
            plan = top.instance.choices
            if not found and (regime := highest_regime(climber, follower.aim, plan, height, work)):
                found += [ascent.doubted(ascent.growth.note) for ascent in rising(regime)]
    return found


def _gap(follower: Follower, work: float) -> Iterator[Ascent]:
    """At each value of the other parameters: a few settings, and the worst at the last rung.

    A gap that lasts may be covered there by one that dies away, so the furthest rung is searched too.
    """
    claim = follower.claim
    work /= len(claim.parsed_limits)
    for limit in claim.parsed_limits:
        others = [name for name in claim.given if name not in limit.rungs[0]]
        settings = holdings(claim, others)
        settings += [held for held in _widest(follower, limit, others, work) if held not in settings]
        ascents = follower.apart(limit, settings, work)
        furthest = limit.extended_to(max(size for ascent in ascents for size in [0.0, *ascent.sizes]))
        is_longer = len(furthest.rungs) > len(limit.rungs)
        if others and is_longer and all(ascent.growth.trend == "bounded" for ascent in ascents):
            with follower.climber.evaluator.off_the_record(), suppress(Broken):
                later = [held for held in _widest(follower, furthest, others, work) if held not in settings]
                found = follower.apart(limit, later, work / 2) if later else []
                ascents += [ascent.doubted(ascent.growth.note) for ascent in found]
        yield from ascents


def _widest(follower: Follower, limit: Limit, others: list[str], work: float) -> list[Held]:
    """The setting with the widest gap at the last rung."""
    search = follower.search(replace(limit, rungs=limit.rungs[-1:], sizes=limit.sizes[-1:]), {}, work)
    search.search_upward(follower.starts)
    worst = (trial.instance for trial in search.champions.values())
    return [held_as(instance.choices, others) for instance in worst if not instance.delicate]
