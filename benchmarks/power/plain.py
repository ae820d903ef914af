"""The alternative: plain Hypothesis, with a t-test on a fixed sample for each example."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st
from hypothesis.errors import Unsatisfiable
from scipy import stats

from lemmaprobe import Claim, Comparison
from lemmaprobe.engine.language.intervals import Interval
from lemmaprobe.engine.language.nested import Nested

EXAMPLES, DRAWS, ALPHA = 100, 10_000, 1e-6
CONSTANT = 100  # a test of single examples has to pick the constant of a lesssim, and any unknown one
TOLERANCE = 1e-9


@dataclass
class Outcome:
    caught: bool = False
    draws: int = 0


class Violation(AssertionError):
    pass


def _t_interval(average, rng, batches) -> Interval:
    if isinstance(average, Nested):  # it plugs in the inner estimates
        inner = {each: _t_interval(each, rng, batches).mid for each in average.inner_averages}
        average = average.at_values([quantity.at(inner) for quantity in average.inner])
    if average.source not in batches:
        batches[average.source] = average.source.draw(rng, DRAWS)
    values = np.asarray(average.function(batches[average.source]), float)
    values = values if average.order is None else np.abs(values) ** average.order
    span = Interval.around(values.mean(axis=0), stats.t.isf(ALPHA, DRAWS - 1) * stats.sem(values, axis=0))
    return (
        span
        if average.order is None
        else Interval(*(np.maximum(end, 0) ** (1 / average.order) for end in span))
    )


def _violated(comparison: Comparison, intervals) -> bool:
    left, right = comparison.left.interval(intervals), comparison.right.interval(intervals)
    slack = TOLERANCE * np.maximum(np.abs(left.mid), np.abs(right.mid))
    if comparison.relation.name == "psd_leq":
        gap, radius = np.atleast_2d(left.mid - right.mid, left.radius + right.radius + slack)
        return np.linalg.eigvalsh(gap)[-1] > np.linalg.norm(radius, 2)
    above = left.low > right.high * (CONSTANT if comparison.relation.name == "lesssim" else 1) + slack
    return bool(np.any(above | ((comparison.relation.name == "equal") & (left.high < right.low - slack))))


def check(claim: Claim, run_seed: int) -> Outcome:
    outcome, rng = Outcome(), np.random.default_rng(run_seed)

    @seed(run_seed)
    @settings(
        max_examples=EXAMPLES,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(st.fixed_dictionaries(claim.given))
    def test(instance):
        if outcome.caught:
            return
        try:
            returned = claim(**claim.bases[0], **instance, **claim.constants_at(CONSTANT))
        except ArithmeticError:
            return
        comparisons = returned if isinstance(returned, list) else [returned]
        averages = dict.fromkeys(average for comparison in comparisons for average in comparison.averages)
        batches = {}
        intervals = {average: _t_interval(average, rng, batches) for average in averages}
        outcome.draws += DRAWS * bool(batches)
        outcome.caught = any(_violated(comparison, intervals) for comparison in comparisons)

    with np.errstate(all="ignore"), suppress(Unsatisfiable):
        test()
    return outcome
