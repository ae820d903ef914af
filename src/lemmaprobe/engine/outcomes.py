"""The fields of a result that depend on its verdict."""

import math
from typing import Any

from lemmaprobe.engine import summaries
from lemmaprobe.engine.lab import Lab
from lemmaprobe.engine.ladders import Ascent
from lemmaprobe.engine.readings import Reading
from lemmaprobe.engine.refutation import Witness
from lemmaprobe.engine.standing import standing, tightness, unresolved_share
from lemmaprobe.engine.trials import FEWEST_DRAWS, SEARCH_LEVEL, Trial
from lemmaprobe.formatting import plural
from lemmaprobe.results import GRADES, Evidence

Fields = dict[str, Any]


def refuted(smallest: Witness, worst: Witness, first: Witness) -> Fields:
    case, reading = worst.trial.case(worst.index), worst.reading
    how = "by computation" if first.evidence == "exact" else "on fresh draws"
    if reading.relation == "lesssim":
        message = (
            f"No constant can serve: the left side is positive where the right side is not, confirmed {how}."
        )
    elif reading.relation == "holds":
        message = "The condition is false at the witness."
    else:
        message = f"A violation was confirmed {how}."
    return {
        "verdict": "refuted",
        "evidence": first.evidence,
        "message": message,
        "witness": smallest.trial.point.values,
        "smallest": smallest.trial.case(smallest.index),
        "worst": case,
        "ratio": case.ratio,
    }


def unbounded(lab: Lab, growing: list[Ascent]) -> Fields:
    def steepness(ascent: Ascent) -> tuple[bool, float]:
        return ascent.declared, ascent.growth.exponent.mid if ascent.growth.exponent else 0.0

    ascent = max(growing, key=steepness)
    (trial, index), exponent = ascent.tops[-1], ascent.growth.exponent
    case = trial.case(index)
    fitted = f", with fitted exponent {exponent.mid:.2f}" if exponent else ""
    return {
        "verdict": "unbounded",
        "evidence": "asymptotic" if trial.readings[index].sampled else "exact",
        "message": f"The ratio keeps growing along {ascent.limit.name}{fitted}. This is an extrapolation.",
        "witness": trial.point.values,
        "worst": case,
        "ratio": case.ratio,
        "exponent": exponent.mid if exponent else None,
        "constant": case.ratio.low if case.ratio else None,
        "tightest": summaries.tightest(lab),
    }


def measure_worst(lab: Lab, ascents: list[Ascent]) -> Fields:
    """The tightest instance, measured again: the search's own estimate was picked for being high."""

    def rank(reading: Reading) -> float:
        return tightness(reading) if (reading.relation == "lesssim") == bool(ascents) else -math.inf

    for trial in lab.best(rank, 3) or list(lab.trials.values())[:1]:
        index = max(range(len(trial.readings)), key=lambda i: rank(trial.readings[i]))
        fresh, work = trial.afresh("report"), lab.budget.work
        if lab.look(
            fresh, max(min(trial.draws, work / 100 / trial.cost), work / 400 / trial.cost, FEWEST_DRAWS)
        ):
            lab.resolve(fresh, lab.budget.fine_resolution, work / 8, hopeless=work / 25)
            sharper = fresh.draws > trial.draws and not unresolved_share([fresh], lab.budget.resolution)
            if fresh.violation is not None or sharper:
                trial.readings, trial.last, trial.draws = fresh.readings, fresh.last, fresh.draws
            case, reading = fresh.case(index), fresh.readings[index]
            fields = {"worst": case, "ratio": case.ratio, "tightest": summaries.tightest(lab)}
            if reading.relation == "lesssim":
                return fields | {"constant": max(case.ratio.low or 0.0, 0.0) if case.ratio else None}
            width = _visible(reading)
            return fields | {"finest_resolution": width if math.isfinite(width) else None}
    return {}


def _visible(reading: Reading) -> float:
    """The least violation, as a share of the bound, that this reading would have shown."""
    high = reading.still_high if reading.still else reading.high
    return (
        max(high, min(high - reading.score, reading.score - reading.low))
        if reading.sampled
        else max(high, 1e-12)
    )


def supported(lab: Lab, ascents: list[Ascent]) -> Fields:
    resolution = lab.budget.resolution
    resolved: list[tuple[Trial, int, Reading]] = [
        (trial, index, reading)
        for trial in lab.trials.values()
        for index, reading in enumerate(trial.readings)
        if standing(reading, resolution) == "resolved"
    ]
    evidence: Evidence = "asymptotic" if lab.sampled and not resolved else "exact"
    if any(trial.readings[index].sampled for ascent in ascents for trial, index in ascent.tops):
        evidence = "asymptotic"  # the growth test uses standard errors
    for trial, index, _ in resolved:
        if evidence != "asymptotic":
            grade = trial.evidence(index, lambda rigorous: standing(rigorous, resolution) == "resolved")
            evidence = max(evidence, grade, key=GRADES.index)
    bounds = [reading for _, _, reading in resolved if reading.relation != "lesssim"]
    highs = [r.still_high if r.still else r.high for r in bounds]
    seen = max(*highs, 0.0 if any(r.sampled for r in bounds) else 1e-12) if bounds else None
    decisive = [trial for trial, _, reading in resolved if reading.relation != "lesssim"]
    decisive += [trial for ascent in ascents for trial, _ in ascent.tops]
    fewest = min((trial.draws for trial in decisive if trial.draws), default=0)
    rarest = min(math.log(1 / SEARCH_LEVEL) / fewest, 1.0) if evidence == "asymptotic" and fewest else None

    message = f"No violation in {plural(len(lab.trials), 'instance')}"
    if ascents:
        message += ", and the ratio stays bounded along each limit"
    if seen is not None and evidence != "exact":
        message += (
            f"; the resolved ones hold to within {seen:.1%} of the bound"
            if seen
            else "; the resolved ones hold"
        )
    counts = summaries.counts(lab)
    if untested := counts.unresolved + counts.out_of_reach:
        message += f"; {untested} stayed unresolved or out of reach"
    if rarest:
        message += f". At the least sampled, an event rarer than {rarest:.1g} could have gone unseen"
    return {
        "verdict": "supported",
        "evidence": evidence,
        "message": message + ".",
        "resolution": seen,
        "rarest_event": rarest,
    }
