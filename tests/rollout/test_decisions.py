import numpy as np
import pytest
from scipy import stats

from lemmaprobe.rollout.competence import TITLES, find_doubts
from lemmaprobe.rollout.decisions import decide, horizon_bins, judge
from lemmaprobe.rollout.intervals import Evidence, rollout
from lemmaprobe.rollout.results import Interval, Measurements, SeriesSummary
from lemmaprobe.rollout.settings import Settings

NAMES = ("TF", "SS", "SSP")
SETTINGS = Settings(horizon=7)


def planted(late_probe=0.8, on_z=0.9, on_zp=0.9, on_ssp_states=0.7, ssp=0.5, noise=0.001):
    """Seeds that differ a hundredfold in their errors, so that only a paired comparison sees anything."""
    rng = np.random.default_rng(0)

    def curve(level):
        return (level * np.exp(noise * rng.standard_normal(6))).tolist()

    return [
        Measurements(
            probe=curve(np.linspace(0.6, late_probe, 6)),
            rollout={
                "TF": curve(size),
                "SS": curve(size * np.repeat([1, 2, 3], 2)),
                "SSP": curve(size * ssp),
            },
            refit={"Z": curve(size * on_z), "Z, P": curve(size * on_zp)},
            cross={
                name: {maker: curve(size * (on_ssp_states if maker == "SSP" else 1)) for maker in NAMES}
                for name in NAMES
            },
        )
        for size in np.geomspace(0.1, 10, 10)
    ]


def outcomes(runs):
    return [prediction.outcome for prediction in judge(Evidence(runs, [], 0.95), {}, SETTINGS)]


def ss_over_tf(by_seed, by_stretch):
    samples = [
        [Measurements([], {"SS": [top], "TF": [bottom]}, {}, {}) for top, bottom in pairs]
        for pairs in (by_seed, by_stretch)
    ]
    return Evidence(*samples, 0.95).ratio(rollout("SS"), rollout("TF"))


def test_over_seeds_alone_a_ratio_has_the_paired_t_interval_of_the_logarithms():
    pairs = np.random.default_rng(1).uniform(1, 2, (10, 2))
    expected = stats.ttest_rel(*np.log(pairs.T)).confidence_interval(0.95)
    interval = ss_over_tf(pairs, [])
    assert [interval.low, interval.high] == pytest.approx(np.exp(expected))


def test_a_ratio_covers_the_luck_of_the_test_period_where_all_seeds_agree():
    periods = np.random.default_rng(2).gamma(10, size=(300, 8, 2)) * [1.2, 1]
    intervals = [ss_over_tf([pairs.mean(axis=0)] * 3, pairs) for pairs in periods]
    assert np.mean([each.low < 1.2 < each.high for each in intervals]) == pytest.approx(0.95, abs=0.035)


@pytest.mark.parametrize(
    ("low", "high", "outcome"),
    [(1.1, 1.9, "held"), (0.9, 1.5, "undecided"), (0, 3, "undecided"), (2.1, 3, "did not hold")],
)
def test_only_a_whole_interval_decides(low, high, outcome):
    assert decide(Interval(low, (low + high) / 2, high), 1, 2) == outcome


@pytest.mark.parametrize(
    ("change", "failing"),
    [
        ({}, None),
        ({"late_probe": 0.57}, 0),
        ({"on_z": 1.2, "on_zp": 1.2}, 1),
        ({"on_zp": 0.7}, 2),
        ({"on_ssp_states": 1.3}, 3),
        ({"on_ssp_states": 0.99}, 3),
    ],
)
def test_each_prediction_fails_on_its_own_violation(change, failing):
    assert outcomes(planted(**change)) == ["did not hold" if at == failing else "held" for at in range(4)]


def test_a_wide_interval_is_not_closeness():
    assert outcomes(planted(noise=1))[2] == "undecided"


@pytest.mark.parametrize(
    ("change", "undecided", "reason"),
    [
        ({}, [], ""),
        ({"on_zp": 0.93, "ssp": 2.06}, [], ""),
        ({"last_value": 2}, [1, 2, 3, 4], "TF does no better than repeating the last value: it has 1.24"),
        ({"last_value": 4}, [4], "SS does no better than repeating the last value"),
        ({"on_z": 5, "on_zp": 5}, [2, 3], "The refit on Z does no better than repeating"),
        ({"linear": 0.2}, [1, 2, 3, 4], "TF is clearly worse than the autoregression"),
        ({"ssp": 2.4}, [4], "SSP is clearly worse than SS, which it contains: it has 1.20"),
        ({"on_zp": 1.1}, [3], "The refit on (Z, P) is clearly worse than the refit on Z"),
        ({"untrained": "SSP"}, [4], "SSP gained nothing"),
        ({"untrained": "TF"}, [], ""),
    ],
)
def test_what_rests_on_an_incompetent_network_is_undecided_and_says_why(change, undecided, reason):
    def predictions(last_value=10, linear=10, untrained=None, **figures):
        runs = planted(**figures)
        series = SeriesSummary("y", 0, [], {}, 0, 1, [last_value] * 6, [linear] * 6)
        improved = {name: int(name != untrained) for name in TITLES}
        return judge(Evidence(runs, [], 0.95), find_doubts(runs, series, improved, SETTINGS), SETTINGS)

    for number, prediction in enumerate(predictions(**change), 1):
        expected = "undecided" if number in undecided else "held"
        assert {prediction.outcome, *(part.outcome for part in prediction.conditions)} == {expected}
        assert prediction.doubts[0].startswith(reason) if number in undecided else not prediction.doubts


def test_bins_are_thirds_of_the_horizon():
    bins = horizon_bins(Evidence(planted(noise=0), [], 0.95), 6)
    assert [(third.first_step, third.last_step) for third in bins] == [(1, 2), (3, 4), (5, 6)]
    assert [third.over_tf["SS"].estimate for third in bins] == pytest.approx([1, 2, 3])
    assert [third.over_tf["SSP"].estimate for third in bins] == pytest.approx([0.5] * 3)
