"""The reasons why a claim that was not refuted may still not be called supported."""

import json
import math
from collections.abc import Iterator

from lemmaprobe.engine.hunt import Hunt
from lemmaprobe.engine.ladders import Ascent
from lemmaprobe.engine.readings import Reading
from lemmaprobe.engine.standing import standing, unresolved_share
from lemmaprobe.engine.trials import Trial

_POWER_LAW_DRAWS = 10_000  # from here on, a light tail no longer looks like a power
_MORE = "A larger --budget may decide it"


def _where(trial: Trial) -> str:
    text = ", ".join(f"{name}={json.dumps(x, ensure_ascii=False)}" for name, x in trial.point.values.items())
    return f" at {text[:200]}" if text else ""


def _too_few(hunt: Hunt) -> Iterator[str]:
    lab = hunt.lab
    met, aside = len(lab.trials), lab.set_aside.total()
    surveyed = [trial for trial in hunt.surveyed if lab.live(trial)]
    if aside and (not met or hunt.set_aside_in_survey > len(surveyed)):
        yield (
            f"Most instances were set aside (mostly: {lab.set_aside.most_common(1)[0][0]}). "
            "Narrow the ranges, or compute the sides in a better-conditioned form."
        )
    elif not met:
        yield f"No instance met the hypotheses: {lab.rejected} were rejected. Build them into `given`."
    elif len(surveyed) < 10 and hunt.rejected_in_survey > 3 * len(surveyed) + 2:
        yield (
            f"Too few instances met the hypotheses: {met}, against {lab.rejected} rejected. "
            "Build the hypotheses into the strategies."
        )


def _past_bound(trial: Trial, reading: Reading, resolution: float) -> bool:
    """An estimate past its bound that has no interval to test."""
    if reading.relation == "lesssim" or reading.within(resolution) or trial.point.delicate:
        return False
    steady = reading.still_high == math.inf and reading.still_score > 1e-9
    return steady or (reading.low == -math.inf and reading.score > max(resolution, 3 * reading.error))


def _single_instances(hunt: Hunt, resolution: float) -> Iterator[str]:
    for trial, _ in hunt.refuter.doubts[:1]:
        yield (
            f"An estimate lies past its bound{_where(trial)}, "
            f"but fresh draws did not confirm it at this alpha. {_MORE}."
        )
    for trial in hunt.lab.trials.values():
        for reading in trial.readings:
            if (
                reading.power_law
                and trial.draws >= _POWER_LAW_DRAWS
                and standing(reading, resolution) == "unresolved"
            ):
                yield (
                    f"The draws{_where(trial)} have a heavy tail: a few carry the sum, "
                    "and the mean or moment may be infinite. "
                    "Declare a range with low and high, use a lower moment, or integrate with exact(...)."
                )
                return
            if _past_bound(trial, reading, resolution):
                yield (
                    f"An estimate lies past its bound{_where(trial)}, "
                    "but its draws never vary or a few carry the sum. "
                    "Declare their range with low and high, or compute that side with exact(...)."
                )
                return


def _shares(hunt: Hunt, resolution: float) -> Iterator[str]:
    surveyed = [trial for trial in hunt.surveyed if hunt.lab.live(trial)]
    readings = [reading for trial in surveyed for reading in trial.readings]
    standings = [standing(reading, resolution) for reading in readings]
    resolved, unresolved = standings.count("resolved"), standings.count("unresolved")
    unreached = standings.count("out_of_reach")
    open_ones = [
        reading for reading, s in zip(readings, standings, strict=True) if s in ("unresolved", "out_of_reach")
    ]
    if sum(reading.still_high == math.inf for reading in open_ones) > len(open_ones) / 2:
        cause = "Their draws never varied: declare the range with low and high, or use exact(...)."
    elif sum(reading.high == math.inf for reading in open_ones) > len(open_ones) / 2:
        cause = (
            "A few draws carry the sum (a heavy tail or a rare event): declare a range, or use exact(...)."
        )
    elif sum(reading.still for reading in open_ones) > len(open_ones) / 2:
        cause = "They are too small for any sample to test: use weighted_probability or exact(...)."
    else:
        cause = f"The draws were too few for a resolution of {resolution:.1%}. {_MORE}."
    if readings and set(standings) == {"vacuous"}:
        yield (
            "No bound could bite: each holds whatever the draws are, as P <= 1 does. "
            "Choose ranges where it says something."
        )
    elif unresolved_share(surveyed, resolution) > 0.1:
        yield f"{unresolved} of the {resolved + unresolved} bounds that could bite stayed unresolved. {cause}"
    elif unreached > 3 * resolved:
        yield f"{unreached} of {resolved + unresolved + unreached} bounds could not be tested. {cause}"


def _limits(ascents: list[Ascent]) -> Iterator[str]:
    for ascent in ascents:
        limit = ascent.limit
        # The joint path is ours: where it is too short or too noisy, that is no fault of the claim.
        if limit.trend == "undecided" and (
            ascent.declared or (limit.exponent and (limit.exponent.low or 0) > 0.1)
        ):
            top = limit.rungs[-1].x if limit.rungs else 1
            remedy = (
                f"Extend the limit, say to {4 * top:g} and {16 * top:g}"
                if ascent.growth.settled
                else f"{_MORE}, or a longer limit"
            )
            yield f"The ratio along {limit.name} is undecided: {limit.note}. {remedy}."


def objections(hunt: Hunt, ascents: list[Ascent]) -> list[str]:
    resolution = hunt.lab.budget.resolution
    found = [*_too_few(hunt)]
    if not found:
        found = [*_single_instances(hunt, resolution)] or [*_shares(hunt, resolution)]
        found += _limits(ascents)
    return list(dict.fromkeys(found))
