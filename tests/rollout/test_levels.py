import numpy as np
import pytest

from lemmaprobe.rollout.levels import SPAN, running_levels

NOISE = np.random.default_rng(0).standard_normal(1000)


def test_a_level_is_the_weighted_mean_up_to_the_end_of_its_window():
    values = NOISE.copy()
    values[300:320] = np.nan
    past = values[:710][np.isfinite(values[:710])]
    weights = (1 - 2 / (SPAN + 1)) ** np.arange(len(past))[::-1]
    assert running_levels(values, 10, 600)[700] == pytest.approx(np.average(past, weights=weights))


def test_after_a_shift_a_window_takes_its_own_mean_and_earlier_ones_know_nothing():
    shifted = NOISE + 20 * (np.arange(1000) >= 800)
    levels = running_levels(shifted, 10, 600)
    assert levels[:791].tolist() == running_levels(NOISE, 10, 600)[:791].tolist()
    assert levels[820] == pytest.approx(shifted[820:830].mean())
