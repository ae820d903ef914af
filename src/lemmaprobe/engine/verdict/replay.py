"""Running a stored instance again, apart from the search."""

from collections.abc import Mapping
from contextlib import closing, suppress
from typing import Any

from lemmaprobe import results
from lemmaprobe.engine.estimators.base import Estimates
from lemmaprobe.engine.estimators.deep import Reach
from lemmaprobe.engine.estimators.model import Models, as_comparisons
from lemmaprobe.engine.estimators.trial import FEWEST_DRAWS, Trial
from lemmaprobe.engine.instances.adapter import hypothesis_context
from lemmaprobe.engine.instances.choices import Plan
from lemmaprobe.engine.instances.guard import Broken, Rejected, SetAside, guarded, neutral_process
from lemmaprobe.engine.instances.instance import Instance
from lemmaprobe.engine.instances.keys import canonical, same_values
from lemmaprobe.engine.language.annotations import taking_notes
from lemmaprobe.engine.language.claims import Claim
from lemmaprobe.engine.language.quantities import Comparison, averages_in
from lemmaprobe.engine.search.scrutiny import Scrutiny
from lemmaprobe.engine.search.standing import tightness
from lemmaprobe.engine.statistics.ledger import Purpose
from lemmaprobe.results import Replay, Sides
from lemmaprobe.settings import BUDGETS

_WORK = 3e6  # of one replay: a few hundredths of a second
_DEEP_WORK, _MOST_ROOTS = 2e7, 2**16  # where plain draws see too little


def _fixed_arguments(claim: Claim, instance: results.Instance) -> dict[str, Any] | None:
    """The stored values that had no choices, found again among the examples and the limits."""
    fixed = {}
    for name in (name for name in instance.values if name not in instance.choices):
        arguments = (row[name] for row in claim.reachable_rows if name in row)
        matches = [x for x in arguments if same_values(instance.values[name], canonical(x))]
        if not matches:
            return None
        fixed[name] = matches[0]
    return fixed


def _sides(comparison: Comparison, estimates: Estimates) -> Sides:
    known = {average: estimate.interval for average, estimate in estimates.items()}
    sides = comparison.left, comparison.right
    left, right = (side.interval(known).stored_entries() for side in sides)
    counted = {average.boolean for average in averages_in(comparison.left.leaves())} == {True}
    computed = not comparison.left.sampled, not comparison.right.sampled
    return Sides(comparison.relation.name, left, right, *computed, counted)


def _measure(claim: Claim, instance: Instance, seed: int, purpose: Purpose, draws: int | None) -> Replay:
    models = Models(claim, (seed, purpose.name))
    trial = Trial(models, instance, purpose)
    trial.look(draws or int(max(_WORK / trial.cost, FEWEST_DRAWS)))
    if trial.is_out_of_sight or (draws and trial.sampled and trial.violation is None):
        trial.deepen(Reach(BUDGETS["standard"].depth, _WORK, _DEEP_WORK, audit=bool(draws)))
    if trial.is_deep:
        trial.look(max(min(draws or int(_DEEP_WORK / trial.cost), _MOST_ROOTS), trial.draws))
    index, violated = trial.violation, False
    with instance.guarded():
        sides = [_sides(comparison, trial.last.of(trial.model)) for comparison in trial.model.comparisons]
    case = trial.case(trial.highest(tightness) if index is None else index)
    with suppress(SetAside), closing(Scrutiny(models, _WORK)) as scrutiny:
        violated = index is not None and scrutiny.is_real(trial, index)
    return Replay("measured", sides=sides, case=case, violated=violated)


def measure(
    claim: Claim, plan: Plan, fixed: Mapping[str, Any], seed: int, purpose: Purpose, draws: int | None = None
) -> Replay:
    """Measure each side of each comparison. All the intervals hold together at the purpose's level."""
    try:
        with neutral_process():
            return _measure(claim, Instance.of(claim, plan, fixed=fixed), seed, purpose, draws)
    except (Rejected, SetAside, Broken) as cause:
        return _not_measured(cause)


def _not_measured(cause: Exception) -> Replay:
    if isinstance(cause, Rejected):
        return Replay("excluded", "it fails an assumption or a filter")
    return Replay("set aside" if isinstance(cause, SetAside) else "error", str(cause))


def comparisons_at(claim: Claim, plan: Plan, fixed: Mapping[str, Any]) -> list[Comparison]:
    """What the body returns. Nothing is drawn."""
    instance = Instance.of(claim, plan, fixed=fixed)
    if instance.unbuilt:
        raise SetAside(instance.unbuilt)
    with instance.guarded(), hypothesis_context(), taking_notes():
        return as_comparisons(claim(**instance.arguments))


def replay(
    claim: Claim,
    instance: results.Instance,
    *,
    seed: int,
    alpha: float,
    draws: int | None = None,
    stream: str = "replay",
) -> Replay:
    """Measure a stored instance, if its choices still build it."""
    try:
        with guarded():
            claim.check_arguments()
            fixed = _fixed_arguments(claim, instance)
        if instance.values.keys() != claim.given.keys() | claim.bases[0].keys():
            return Replay("builds other values", "the claim has other parameters")
        if fixed is None:
            return Replay("excluded", "its example or rung is gone")
        rebuilt = Instance.of(claim, instance.choices, fixed=fixed)
    except (Rejected, SetAside, Broken) as cause:
        return _not_measured(cause)
    if rebuilt.unbuilt or same_values(instance.values, rebuilt.values):
        return measure(claim, instance.choices, fixed, seed, Purpose(stream, alpha), draws)
    if rebuilt.clamped:
        return Replay("excluded", "it lies outside a narrowed range")
    return Replay("builds other values", "its choices now build other values")
