"""What the check of a mutant means, in words: for a survivor, which way the evidence points."""

import math

from lemmaprobe.formatting import format_number, format_share, format_values, plural
from lemmaprobe.mutants import Leaning
from lemmaprobe.mutation.screening import SLIGHT, Screened
from lemmaprobe.results import ClaimResult

_MATTERS_UNDER_CONSTANT, _DRIVEN = 2.5, 1.5  # factors: on a side somewhere, and along a whole limit
_FAR = 1e-3  # with so small a ratio, a check cannot feel an edit
_SHARPER = "The statement may be sharpened."


def of_caught(found: ClaimResult) -> str:
    if found.verdict == "unbounded":
        return found.message
    where = f" at {format_values(found.witness, 4)}" if found.witness else ""
    ratio = found.ratio.estimate if found.ratio else None
    return f"It fails{where}{f', with a ratio of {format_number(ratio)}' if ratio else ''}."


def of_survivor(screened: Screened, claim: ClaimResult, found: ClaimResult) -> tuple[Leaning, str]:
    if found.worst and found.worst.relation in ("equal", "tends_to") and not screened.admitted:
        return "blind", f"{_effect(screened)} Both cannot be true: the check misses so small a change."
    if found.limits:
        return _under_constant(screened, claim, found)
    ratio = found.ratio.estimate if found.ratio else None
    nearest = f"It came nearest to failing{_where(found)}"
    nearest += "." if ratio is None else f", with a ratio of {format_number(ratio)}."
    if screened.factor < SLIGHT and not (screened.admitted or screened.moves_event):
        return (
            "blind",
            f"The changed part never mattered. {_effect(screened)} {nearest} Try ranges where it does.",
        )
    if ratio is not None and 0 <= ratio < _FAR and found.worst and found.worst.relation != "holds":
        return "blind", f"{_effect(screened)} {nearest} The bound is too slack there for an edit to be felt."
    return "sharper", f"{_effect(screened)} {nearest} {_SHARPER}"


def _under_constant(screened: Screened, claim: ClaimResult, found: ClaimResult) -> tuple[Leaning, str]:
    before, after = claim.constant or 0.0, found.constant or 0.0
    constants = f"The ratio stays bounded, and reaches {format_number(after)}"
    constants += f" against the claim's {format_number(before)}."
    said = f"{_effect(screened)} {constants}"
    is_measured = not (screened.admitted or screened.moves_event)
    if driving := _driving(claim, found):
        return "sharper", f"{said} The limit in {driving} drives the changed part. {_SHARPER}"
    if is_measured and screened.factor < _MATTERS_UNDER_CONSTANT:
        advice = "Add a limit along which it does, if there is one."
        return "blind", f"The changed part never mattered by more than a constant. {said} {advice}"
    if after >= before * (math.sqrt(screened.factor) if is_measured else _MATTERS_UNDER_CONSTANT):
        return "blind", f"{said} The constant took up the change: add a limit that drives the changed part."
    return "sharper", f"{said} {_SHARPER}"


def _driving(claim: ClaimResult, found: ClaimResult) -> str:
    """A limit along which the mutant's ratio draws away from the claim's."""
    own = {(limit.name, rung.x): rung.ratio.estimate for limit in claim.limits for rung in limit.rungs}
    for limit in found.limits:
        pairs = [(rung.ratio.estimate, own.get((limit.name, rung.x))) for rung in limit.rungs]
        quotients = [new / old for new, old in pairs if new and old]
        if quotients and quotients[-1] > _DRIVEN * quotients[0]:
            return limit.name
    return ""


def _effect(screened: Screened) -> str:
    if screened.admitted:
        return f"A small survey found {plural(screened.admitted, 'instance')} that only the mutant admits."
    if screened.moves_event:
        return "It moved the event's threshold at the instances tried."
    if screened.factor == math.inf:
        return "At an instance that was tried, the changed part was all of its side."
    factor = screened.factor
    by = f"a factor of {format_number(factor)}" if factor >= 2 else format_share(1 - 1 / factor)
    return f"At the instances tried, it moved a side by up to {by}."


def _where(found: ClaimResult) -> str:
    return (
        f" at {format_values(found.worst.instance.values, 4)}"
        if found.worst and found.worst.instance.values
        else ""
    )
