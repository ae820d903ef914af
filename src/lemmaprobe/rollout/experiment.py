"""Train the networks for each seed and take the four measurements."""

from collections.abc import Callable
from importlib.metadata import version

import numpy as np
from sklearn import config_context
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from lemmaprobe.rollout.decisions import horizon_bins, judge
from lemmaprobe.rollout.results import Measurements, Results, SeriesSummary
from lemmaprobe.rollout.series import Series, Split, split_in_time
from lemmaprobe.rollout.settings import Settings
from lemmaprobe.rollout.states import Predictor, roll
from lemmaprobe.rollout.training import train_forecasters, train_refits

SCHEMA = 1
PROBE_C = 1e4  # almost no penalty: induced states may differ from observed ones by very little


def run_experiment(
    series: Series, settings: Settings, on_seed: Callable[[int], None] = lambda _: None
) -> Results:
    """`on_seed` is called with 1, 2, … as each seed starts."""
    split = split_in_time(series, settings)
    runs = []
    with threadpool_limits(1), config_context(assume_finite=True):
        for number, seed in enumerate(
            np.random.SeedSequence(settings.seed).generate_state(settings.seeds), 1
        ):
            on_seed(number)
            runs.append(measure(split, settings, int(seed)))
    return Results(
        schema=SCHEMA,
        versions={name: version(name) for name in ("lemmaprobe", "numpy", "scikit-learn")},
        settings=settings,
        series=_summarise(series, split, settings),
        predictions=judge(runs, settings),
        bins=horizon_bins(runs, settings),
        measurements=runs,
    )


def measure(split: Split, settings: Settings, seed: int) -> Measurements:
    forecasters = train_forecasters(split, settings, seed)
    refits = train_refits(forecasters["TF"], split, settings, seed)
    truth = split.test.spread(settings.measured_origins)
    states = {name: roll(network, truth, settings.window) for name, network in forecasters.items()}
    induced = {name: made.induced() for name, made in states.items()}
    return Measurements(
        probe=probe_accuracy(forecasters["TF"], split, settings),
        rollout={
            name: states[name].error_by_depth(network).tolist() for name, network in forecasters.items()
        },
        refit={name: induced["TF"].error_by_depth(network).tolist() for name, network in refits.items()},
        cross={
            name: {maker: made.error_by_depth(network).tolist() for maker, made in induced.items()}
            for name, network in forecasters.items()
        },
    )


def probe_accuracy(forecaster: Predictor, split: Split, settings: Settings) -> list[float]:
    """By depth, how often a logistic regression tells induced states from those observed at that time."""

    def both_kinds(truth: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        kinds = [roll(forecaster, truth, settings.window, feed_back).values for feed_back in (False, True)]
        return np.concatenate(kinds, dtype=float), np.repeat([False, True], len(truth))

    train, train_labels = both_kinds(split.train.spread(settings.measured_origins))
    test, test_labels = both_kinds(split.test.spread(settings.measured_origins))
    probe = LogisticRegression(C=PROBE_C, solver="newton-cholesky")
    return [
        float(probe.fit(train[:, depth], train_labels).score(test[:, depth], test_labels))
        for depth in range(1, settings.horizon)
    ]


def _summarise(series: Series, split: Split, settings: Settings) -> SeriesSummary:
    def last_value(values: np.ndarray, _: np.ndarray) -> np.ndarray:
        return values[:, -1]

    repeated = roll(last_value, split.test.spread(settings.measured_origins), settings.window)
    parts = {"training": split.train, "validation": split.validation, "test": split.test}
    return SeriesSummary(
        name=series.name,
        values=int(np.isfinite(series.values).sum()),
        notes=list(series.notes),
        windows={name: len(part.starts) for name, part in parts.items()},
        mean=split.mean,
        scale=split.scale,
        last_value_error=repeated.error_by_depth(last_value).tolist(),
    )
