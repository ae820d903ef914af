"""The reasons why a claim that was not refuted may still not be called supported."""

import math
from collections.abc import Iterator

from lemmaprobe.engine.estimators.draws import TOO_COSTLY
from lemmaprobe.engine.estimators.trial import Trial
from lemmaprobe.engine.growth.ascents import Ascent
from lemmaprobe.engine.instances.instance import DELICATE
from lemmaprobe.engine.instances.keys import numbers_in
from lemmaprobe.engine.language.claims import Claim
from lemmaprobe.engine.search.cache import Cache
from lemmaprobe.engine.search.heights import aim_at, ratio
from lemmaprobe.engine.search.scrutiny import VIOLATION_LOST
from lemmaprobe.engine.search.standing import heavy_tailed, is_open, past_bound, standing, unresolved_share
from lemmaprobe.engine.verdict.blind_spots import OUT_OF_REACH, Region, describe
from lemmaprobe.engine.verdict.schedule import Schedule
from lemmaprobe.formatting import format_values, plural

_MORE = "A larger --budget may decide it"
NO_BITE = (
    "No bound could bite: each holds whatever the draws are, as P <= 1 does. "
    "Choose ranges where it says something."
)
_REMEDIES = {
    VIOLATION_LOST: "Use integers or Fractions for a tie, and log1p or the like for a cancellation",
    OUT_OF_REACH: (
        "The draw is too costly to follow further, or cannot be steered: "
        "declare its range with low and high, use weighted_probability or exact(...)"
    ),
    TOO_COSTLY: "Take a larger --budget or a shorter limit",
}
_FEWEST_MET, _MOST_REJECTED = 10, 3  # fewer instances say little, if this many were rejected for each
_MOST_UNRESOLVED = 0.1  # of the bounds that could bite
_OPEN_END, _RUNAWAY, _CLEARLY = 1e-11, 1.3, 3  # a ratio runs away if it is this much higher there


def _where(trial: Trial) -> str:
    return f" at {format_values(trial.instance.values, digits=4)}" if trial.instance.values else ""


def _too_few(cache: Cache, schedule: Schedule) -> Iterator[str]:
    met, surveyed = len(cache), [trial for trial in schedule.surveyed if trial in cache]
    if not met:
        yield f"No instance met the hypotheses: {cache.rejected} were rejected. Build them into `given`."
    elif len(surveyed) < _FEWEST_MET and schedule.rejected_in_survey > _MOST_REJECTED * len(surveyed) + 2:
        yield (
            f"Too few instances met the hypotheses: {met}, against {cache.rejected} rejected. "
            "Build the hypotheses into the strategies."
        )


def _blind_region(cache: Cache, region: Region, resolution: float) -> str:
    seen = [trial.instance for trial in cache if trial.violation is None and not is_open(trial, resolution)]
    fate = "stayed out of reach" if region.reason == OUT_OF_REACH else "had to be set aside"
    remedy = _REMEDIES.get(region.reason, "Compute the sides in a better-conditioned form")
    return (
        f"{describe(region.instances, seen)}: {plural(len(region.instances), 'instance')} {fate} "
        f"({region.reason}). {remedy}, or narrow the ranges."
    )


def _single_instances(cache: Cache, doubts: list[tuple[Trial, str]], resolution: float) -> Iterator[str]:
    trials = sorted(cache, key=lambda trial: -trial.work)
    for trial, why in doubts[:1]:
        yield f"An estimate lies past its bound{_where(trial)}, but {why}."
    for trial in [trial for trial in trials if heavy_tailed(trial, resolution)][:1]:
        yield (
            f"The draws{_where(trial)} have a heavy tail: a few carry the sum, and the mean or moment may be "
            "infinite. Declare a range with low and high, use a lower moment, or integrate with exact(...)."
        )
    for trial in [trial for trial in trials if past_bound(trial, resolution)][:1]:
        yield (
            f"An estimate lies past its bound{_where(trial)}, but its draws never vary or a few carry "
            "the sum. Declare their range with low and high, or compute that side with exact(...)."
        )


def _shares(surveyed: list[Trial], resolution: float) -> Iterator[str]:
    readings = [reading for trial in surveyed for reading in trial.readings]
    standings = [standing(reading, resolution) for reading in readings]
    open_ones = [reading for reading, kind in zip(readings, standings, strict=True) if kind == "unresolved"]
    if sum(reading.high == math.inf for reading in open_ones) > len(open_ones) / 2:
        cause = (
            "A few draws carry the sum (a heavy tail or a rare event): declare a range, or use exact(...)."
        )
    else:
        cause = f"The draws were too few for a resolution of {resolution:.1%}. {_MORE}."
    if readings and set(standings) == {"vacuous"}:
        yield NO_BITE
    elif unresolved_share(surveyed, resolution) > _MOST_UNRESOLVED:
        total = len(open_ones) + standings.count("resolved")
        yield f"{len(open_ones)} of the {total} bounds that could bite stayed unresolved. {cause}"


def _limits(ascents: list[Ascent]) -> Iterator[str]:
    for ascent in ascents:
        growth, subject = ascent.growth, "gap" if ascent.is_vanishing else "ratio"
        if ascent.is_range_end and growth.exponent:
            first, last = (numbers_in(ascent.tops[end][0].instance.values)[ascent.name] for end in (0, -1))
            way = 1 if last > first else -1
            base = f"(1 - {ascent.name})" if way > 0 and last < 1 else ascent.name
            power = growth.exponent.mid * (way if base == ascent.name else -1)
            pace = f"like {base}^{power:.2f}" if ascent.growth.is_steep else "slowly, as a logarithm does,"
            yield (
                f"The ratio rises {pace} toward an end of the range of {ascent.name}. "
                "Give that parameter a limit, or name it in constant_depends_on."
            )
        # The joint limit is ours: where it is too short or too noisy, that is no fault of the claim.
        elif growth.trend == "undecided" and (ascent.is_asked or ascent.growth.is_steep):
            top = max(ascent.sizes, default=1)
            remedy = f"{_MORE}, or a longer limit" if growth.noisy else f"Extend the limit past {top:g}"
            yield f"The {subject} along {ascent.name} is undecided: {ascent.note}. {remedy}."


def _missing_limits(claim: Claim, cache: Cache) -> Iterator[str]:
    """A ratio that runs away toward an open end of a range, along which no limit was given."""
    free = set(claim.given) - set(claim.constant_depends_on)
    aim, trials = aim_at(ratio), list(cache) if cache.hides_constant else []
    ordinary = max(
        (aim(t).value + _CLEARLY * aim(t).error for t in trials if not t.instance.delicate), default=math.inf
    )
    for trial in sorted(trials, key=lambda trial: -aim(trial).value):
        names = sorted(free.intersection(trial.instance.beside_zero_or_one(_OPEN_END)))
        held_aside = set(trial.instance.beside_zero_or_one(DELICATE)) - free
        if (
            names
            and not held_aside
            and aim(trial).value - _CLEARLY * aim(trial).error > _RUNAWAY * ordinary > 0
        ):
            yield (
                f"The ratio grows toward an end of the range of {' or '.join(names)}: it is "
                f"{aim(trial).value:.3g}{_where(trial)}. "
                "Give that parameter a limit, or name it in constant_depends_on."
            )
            return


def objections(
    claim: Claim,
    cache: Cache,
    schedule: Schedule,
    region: Region | None,
    doubts: list[tuple[Trial, str]],
    ascents: list[Ascent],
    resolution: float,
) -> list[str]:
    found = [_blind_region(cache, region, resolution)] if region else [*_too_few(cache, schedule)]
    if region and region.reason == TOO_COSTLY:
        return [*_limits(ascents)] or found
    if far := schedule.heading_past:
        found.append(
            f"The ratio still rises where the depth ends, and would have passed 1{_where(far)}. "
            f"{_MORE}, or compute the probability with exact(...)."
        )
    if not found:
        surveyed = [trial for trial in schedule.surveyed if trial in cache]
        found = [*_single_instances(cache, doubts, resolution)] or [*_shares(surveyed, resolution)]
        found += [*_limits(ascents)]
        if not any(ascent.is_range_end or ascent.is_vanishing for ascent in ascents):
            found += _missing_limits(claim, cache)
    return list(dict.fromkeys(found))
