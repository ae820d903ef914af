import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.stats.proportion import proportion_confint

from benchmarks.calibration.coverage import LAWS, engine_misses
from lemmaprobe.engine.language.intervals import Interval
from lemmaprobe.engine.statistics.accumulators import Moments
from lemmaprobe.engine.statistics.confidence import betting_shortfall, binomial_ends


def test_no_hits_leave_room_above_zero():
    low, high = binomial_ends(np.array(0), 1000, 0.5e-7)
    assert (low, high) == (0, pytest.approx(0.0166707, rel=1e-5))


@given(st.integers(1, 10**6), st.floats(0, 1), st.sampled_from([0.05, 1e-3, 1e-7]))
def test_binomial_ends_match_statsmodels(n, share, alpha):
    hits = round(share * n)
    expected = proportion_confint(hits, n, 2 * alpha, method="beta")
    assert binomial_ends(np.array(hits), n, alpha) == pytest.approx(expected, rel=1e-6)


@given(st.integers(0, 100), st.floats(0.05, 20))
def test_at_the_betting_limit_some_bet_has_really_won(variant, shape):
    values, alpha = np.random.default_rng(variant).gamma(shape, 1, 2000), 1e-4
    with np.errstate(all="ignore"):
        limit = values.mean() - betting_shortfall(values.mean()[None], values.var()[None], 2000, alpha)[0]
    bets = np.geomspace(1e-4, 0.9, 400)[:, None]
    assert 0 < limit < values.mean()
    assert np.log1p(bets * (values / limit - 1)).sum(axis=1).max() >= np.log(20 / alpha)


@given(
    st.sampled_from([1e-200, 1e-30, 1.0, 1e200]), st.sampled_from([None, 0.5, 2.0, 40.0]), st.integers(1, 7)
)
def test_batches_of_any_size_give_the_moment_of_the_whole(scale, order, batches):
    values = np.random.default_rng(batches).standard_normal((700, 2)) + 1
    moments = Moments(700, (2,), Interval(-np.inf if order is None else 0.0, np.nan, np.inf), order)
    with np.errstate(all="ignore"):
        for batch in np.array_split(values, batches):
            moments.add(scale * batch)
        estimate = moments.estimate(0.01).interval.mid
    whole = values.mean(axis=0) if order is None else (np.abs(values) ** order).mean(axis=0) ** (1 / order)
    assert estimate / scale == pytest.approx(whole, rel=1e-12)


@pytest.mark.parametrize("law", [law for law in LAWS if "+ jump" not in law.name], ids=lambda law: law.name)
def test_intervals_cover_at_every_look(law):
    misses = engine_misses(law, alpha=0.1, runs=80)
    assert misses.too_high + misses.too_low <= 0.1
