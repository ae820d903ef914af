import numpy as np
import pytest
from scipy import stats

from lemmaprobe.rollout.decisions import decide, horizon_bins, judge, ratio_interval
from lemmaprobe.rollout.results import Interval, Measurements
from lemmaprobe.rollout.settings import Settings

NAMES = ("TF", "SS", "SSP")


def planted(late_probe=0.8, on_z=0.9, on_zp=0.9, on_ssp_states=0.7, noise=0.001):
    """Seeds that differ a hundredfold in their errors, so that only a paired comparison sees anything."""
    rng = np.random.default_rng(0)

    def curve(level):
        return (level * np.exp(noise * rng.standard_normal(6))).tolist()

    return [
        Measurements(
            probe=curve(np.linspace(0.6, late_probe, 6)),
            rollout={"TF": curve(size), "SS": curve(size * np.repeat([1, 2, 3], 2)), "SSP": curve(size / 2)},
            refit={"Z": curve(size * on_z), "Z, P": curve(size * on_zp)},
            cross={
                name: {maker: curve(size * (on_ssp_states if maker == "SSP" else 1)) for maker in NAMES}
                for name in NAMES
            },
        )
        for size in np.geomspace(0.1, 10, 10)
    ]


def test_ratio_interval_is_the_paired_t_interval_of_the_logarithms():
    top, bottom = np.random.default_rng(1).uniform(1, 2, (2, 10, 5))
    expected = stats.ttest_rel(np.log(top.mean(axis=1)), np.log(bottom.mean(axis=1))).confidence_interval(
        0.95
    )
    interval = ratio_interval(top, bottom, 0.95)
    assert [interval.low, interval.high] == pytest.approx(np.exp(expected))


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
        ({"on_zp": 1.1}, 2),
        ({"on_ssp_states": 1.3}, 3),
        ({"on_ssp_states": 0.99}, 3),
    ],
)
def test_each_prediction_fails_on_its_own_violation(change, failing):
    outcomes = [prediction.outcome for prediction in judge(planted(**change), Settings())]
    assert outcomes == ["did not hold" if number == failing else "held" for number in range(4)]


def test_a_wide_interval_is_not_closeness():
    assert judge(planted(noise=1), Settings())[2].outcome == "undecided"


def test_bins_are_thirds_of_the_horizon():
    bins = horizon_bins(planted(noise=0), Settings(horizon=6))
    assert [(third.first_step, third.last_step) for third in bins] == [(1, 2), (3, 4), (5, 6)]
    assert [third.over_tf["SS"].estimate for third in bins] == pytest.approx([1, 2, 3])
    assert [third.over_tf["SSP"].estimate for third in bins] == pytest.approx([0.5] * 3)
