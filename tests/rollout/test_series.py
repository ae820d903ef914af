import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lemmaprobe.errors import UsageError
from lemmaprobe.rollout.series import Series, split_in_time
from lemmaprobe.rollout.settings import Settings

SHORT = Settings(window=3, horizon=4)


@settings(derandomize=True, deadline=None, database=None, max_examples=40)
@given(st.sets(st.integers(0, 999), max_size=12))
def test_windows_are_exactly_the_unbroken_runs_inside_each_part(breaks):
    values = np.arange(1000.0)  # each value tells its own position
    values[list(breaks)] = np.nan
    split = split_in_time(Series("ramp", values), SHORT)
    parts = [
        np.round(part.uncentred().spread(1000) * split.scale + split.mean)
        for part in (split.train, split.validation, split.test)
    ]
    assert parts[0].max() < parts[1].min()
    assert parts[1].max() < parts[2].min()
    windows = np.concatenate(parts)
    assert (np.diff(windows, axis=1) == 1).all()
    cuts = np.cumsum([len(split.train.values), len(split.validation.values)])
    expected = [
        start
        for start in range(1000 - 6)
        if not breaks & set(range(start, start + 7)) and not any(start < cut <= start + 6 for cut in cuts)
    ]
    assert windows[:, 0].tolist() == expected
    assert np.isfinite(split.train.draw(2000, np.random.default_rng(0))).all()


def test_scaling_uses_the_training_part_alone():
    split = split_in_time(Series("ramp", np.arange(1000.0)), SHORT)
    assert split.mean == 299.5
    assert split.scale == pytest.approx(np.sqrt((600**2 - 1) / 12))


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (np.full(1000, 0.1), "constant in its training part"),
        (np.minimum(np.arange(1000.0), 800), "constant in its test part"),
        (np.arange(100.0), "too short: it has 100 usable values and needs 280"),
        (np.array([]), "0 usable values"),
        (np.full(1000, np.nan), "0 usable values"),
        (np.where(np.arange(1000) % 6, np.arange(1000.0), np.nan), "too short between its breaks"),
        (np.exp(np.arange(1000) / 10), "cannot be scaled"),
    ],
)
def test_unusable_series_are_refused(values, message):
    with pytest.raises(UsageError, match=message):
        split_in_time(Series("y", values), SHORT)


def test_the_length_that_the_error_asks_for_is_enough():
    assert len(split_in_time(Series("y", np.arange(280.0)), SHORT).test.starts) == 50
