import numpy as np
import pytest
from statsmodels.tsa.ar_model import AutoReg

from lemmaprobe.rollout import linear
from lemmaprobe.rollout.series import Series, split_in_time
from lemmaprobe.rollout.settings import Settings
from lemmaprobe.rollout.states import rollout_errors

NOISE, TIME = np.random.default_rng(0).standard_normal(2000), np.arange(2000)


def test_the_reference_forecasts_as_statsmodels_autoreg_does(autoregression, tiny):
    split = split_in_time(autoregression, tiny)
    truth = split.test.uncentred().spread(1).astype(float)
    fitted = AutoReg(split.train.values.astype(float), tiny.window).fit()
    forecasts = fitted.apply(truth[0]).predict(tiny.window, tiny.span - 1, dynamic=True)
    errors = rollout_errors(linear.autoregression(split.train, tiny.window), truth, tiny.window)
    assert errors[0] == pytest.approx((forecasts - truth[0, tiny.window :]) ** 2)


def test_no_fit_crosses_a_break(tiny):
    sawtooth = np.where(TIME % 40, TIME % 40, np.nan)
    fit = linear.autoregression((split := split_in_time(Series("y", sawtooth), tiny)).train, tiny.window)
    assert rollout_errors(fit, split.test.uncentred().spread(100), tiny.window).max() < 1e-9


@pytest.mark.parametrize(
    ("values", "form"),
    [
        (NOISE, "around a running mean"),
        (NOISE.cumsum(), "on the changes"),
        ((NOISE + 0.3).cumsum(), "with a drift"),
    ],
)
def test_the_start_suits_the_series(values, form):
    start = linear.choose_start(split_in_time(Series("y", values), Settings()), Settings())
    assert start.description.endswith(form)


def errors_of_the_start_and_the_last_value(values):
    split = split_in_time(Series("y", values), Settings())
    fits = linear.choose_start(split, Settings()).fit, linear.last_value(24)
    return [rollout_errors(fit, split.test.spread(200), 24).mean() for fit in fits]


@pytest.mark.parametrize("shift", [-50, 4, 8])
@pytest.mark.parametrize("when", [700, 1400, 1599])
def test_the_start_beats_the_last_value_after_a_shift(shift, when):
    """The shift comes in the training part, in the validation part, or just before the test part."""
    start, last = errors_of_the_start_and_the_last_value(NOISE + shift * (when < TIME))
    assert start < last


@pytest.mark.parametrize("values", [TIME**2.0, np.sqrt(TIME + 500), TIME / 100 + np.sin(TIME / 5)])
def test_the_start_continues_a_trend_without_noise(values):
    start, last = errors_of_the_start_and_the_last_value(values)
    assert start < 1e-5 * last
