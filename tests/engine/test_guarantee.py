"""Search freely, confirm once: watched from outside, through the streams and levels that a run uses."""

import math
from collections import defaultdict
from typing import NamedTuple

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lemmaprobe import equal, mean, probability, sample
from lemmaprobe.engine.estimators.trial import Trial
from lemmaprobe.engine.statistics import accumulators
from lemmaprobe.engine.statistics.ledger import Ledger
from lemmaprobe.settings import BUDGETS

ALPHA = 1e-4
UNIT = {"x": st.floats(0.2, 0.8)}


class Seen(NamedTuple):
    confirms: bool
    streams: set
    level: float  # summed over both ends of every entry
    draws: int
    violated: bool


@pytest.fixture
def looks(monkeypatch):
    """Every look of a run. A body reports its streams by passing its generator through `looks.note`."""

    class Looks(list):
        streams, level = set(), 0.0

        def note(self, rng):
            self.streams.add(rng.bit_generator.seed_seq.entropy)
            return rng

    seen, look = Looks(), Trial.look

    def watched_look(trial, *arguments):
        seen.streams, seen.level = set(), 0.0
        work = look(trial, *arguments)
        confirms = trial.purpose.name.startswith("confirm")
        seen.append(Seen(confirms, seen.streams, seen.level, trial.draws, trial.violation is not None))
        return work

    def watched(estimate):
        def watched_estimate(total, alpha):
            found = estimate(total, alpha)
            seen.level += 2 * alpha * np.size(found.interval.mid)
            return found

        return watched_estimate

    monkeypatch.setattr(Trial, "look", watched_look)
    for kind in (accumulators.Counter, accumulators.Moments):
        monkeypatch.setattr(kind, "estimate", watched(kind.estimate))
    return seen


def false_bodies(note):
    def paired(x):
        u = sample(lambda rng, n: note(rng).random((n, 3)))
        return mean(u.map(lambda u: (1 + x / 50) * u), 0, 2) <= mean(u, 0, 1)

    return {
        "probability": lambda x: probability(lambda rng, n: note(rng).random(n) < x) <= 0.97 * x,
        "entries": lambda x: mean(lambda rng, n: note(rng).random((n, 5)), 0, 1) <= 0.5 - x / 20,
        "asymptotic": lambda x: equal(mean(lambda rng, n: note(rng).normal(x / 10, 1, n)), 0),
        "paired": paired,
    }


@pytest.mark.parametrize("name", false_bodies(None))
def test_a_refutation_rests_on_unseen_streams_whose_levels_sum_to_alpha(check, looks, name):
    result = check(false_bodies(looks.note)[name], UNIT, alpha=ALPHA)
    tests = [look for look in looks if look.confirms]
    uses = defaultdict(int)
    for look in looks:
        for stream in look.streams:
            uses[stream] += 1
    assert result.verdict == "refuted"
    assert len(tests) > 1
    assert all(look.streams and uses[stream] == 1 for look in tests for stream in look.streams)
    assert 0 < sum(look.level for look in tests) <= ALPHA
    assert result.smallest.draws in {look.draws for look in tests if look.violated}


def test_the_shards_of_a_deep_run_share_alpha(check, looks):
    def body():
        return probability(lambda rng, n: rng.random(n) < 0.5) <= 0.1

    assert check(body, budget="deep", alpha=ALPHA).verdict == "refuted"
    assert 0 < sum(look.level for look in looks if look.confirms) <= ALPHA / BUDGETS["deep"].shards / 4


def test_what_only_the_search_saw_refutes_nothing(check, monkeypatch):
    look, chance = Trial.look, [0.9]

    def look_at_a_biased_coin(trial, *arguments):
        chance[0] = 0.1 if trial.purpose.name.startswith("confirm") else 0.9
        return look(trial, *arguments)

    monkeypatch.setattr(Trial, "look", look_at_a_biased_coin)
    assert check(lambda: probability(lambda rng, n: rng.random(n) < chance[0]) <= 0.5).verdict != "refuted"


@given(st.floats(1e-100, 0.5))
def test_a_ledger_runs_out_before_its_alpha_does(alpha):
    ledger, issued = Ledger(alpha), []
    while not ledger.is_spent:
        issued.append(ledger.issue())
    assert len({purpose.name for purpose in issued}) == len(issued)
    assert alpha / 2 < math.fsum(purpose.alpha for purpose in issued) <= alpha
