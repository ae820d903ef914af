"""Train the networks for each seed, take the four measurements, and run the control beside them."""

import warnings
from collections.abc import Callable, Sequence
from importlib.metadata import version
from typing import Any

import msgspec
import numpy as np
from scipy.linalg import LinAlgWarning
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from lemmaprobe.rollout.competence import TITLES, find_doubts
from lemmaprobe.rollout.control import control_terms, measure_risks
from lemmaprobe.rollout.decisions import horizon_bins, judge
from lemmaprobe.rollout.intervals import Evidence
from lemmaprobe.rollout.linear import Start, autoregression, choose_start, last_value
from lemmaprobe.rollout.network import Network
from lemmaprobe.rollout.results import Measurements, Results, SeriesSummary
from lemmaprobe.rollout.series import Series, Split, split_in_time
from lemmaprobe.rollout.settings import Settings
from lemmaprobe.rollout.states import Predictor, States, roll, rollout_errors
from lemmaprobe.rollout.training import Trainer

SCHEMA = 2
PROBE_C = 1e4  # almost no penalty: induced states may differ from observed ones by very little


@threadpool_limits.wrap(1)
def run_experiment(
    series: Series, settings: Settings, on_seed: Callable[[int], None] = lambda _: None
) -> Results:
    """`on_seed` is called with 1, 2, … as each seed starts."""
    split = split_in_time(series, settings)
    start = choose_start(split, settings)
    summary = _summarise(series, split, start, settings)
    table, control, improved = [], [], dict.fromkeys(TITLES, 0)
    for number, seed in enumerate(np.random.SeedSequence(settings.seed).generate_state(settings.seeds), 1):
        on_seed(number)
        trainer = Trainer(split, start, settings, int(seed))
        forecasters = trainer.forecasters()
        refits = trainer.refits(forecasters["TF"])
        for name, network in (forecasters | refits).items():
            improved[name] += network.trained_as == name
        table.append(measure(forecasters, refits, split, settings))
        control.append(measure_risks(settings, int(seed)))

    runs = [_average(row) for row in table]
    stretches = [_average(column) for column in zip(*table, strict=True)]
    evidence = Evidence(runs, stretches, settings.confidence)
    return Results(
        schema=SCHEMA,
        versions={name: version(name) for name in ("lemmaprobe", "numpy", "scikit-learn", "statsmodels")},
        settings=settings,
        series=summary,
        predictions=judge(evidence, find_doubts(runs, summary, improved, settings), settings),
        bins=horizon_bins(evidence, settings.horizon),
        measurements=runs,
        stretches=stretches,
        improved=improved,
        control=control_terms(control, settings.confidence),
    )


def measure(
    forecasters: dict[str, Network], refits: dict[str, Network], split: Split, settings: Settings
) -> list[Measurements]:
    """One seed's figures, on each stretch of the test part."""
    truth = split.test.spread(settings.measured_origins)
    states = {name: roll(network, truth, settings.window) for name, network in forecasters.items()}

    def errors(network: Network, made: States) -> list[list[float]]:
        return split.test.by_stretch(made.errors(network)).tolist()

    cross = {
        name: {maker: errors(network, made) for maker, made in states.items()}
        for name, network in forecasters.items()
    }
    refit = {name: errors(network, states["TF"].induced()) for name, network in refits.items()}
    return [
        Measurements(
            probe=accuracy,
            rollout={name: row[name][at] for name, row in cross.items()},
            refit={name: each[at] for name, each in refit.items()},
            cross={name: {maker: each[at][1:] for maker, each in row.items()} for name, row in cross.items()},
        )
        for at, accuracy in enumerate(probe_accuracy(forecasters["TF"], split, settings).tolist())
    ]


def probe_accuracy(forecaster: Predictor, split: Split, settings: Settings) -> np.ndarray:
    """By stretch and depth, how often a logistic regression tells induced from observed states."""

    def both_kinds(truth: np.ndarray) -> list[np.ndarray]:
        return [roll(forecaster, truth, settings.window, feed_back).values for feed_back in (False, True)]

    train = both_kinds(split.train.spread(settings.measured_origins))
    observed, induced = both_kinds(split.test.spread(settings.measured_origins))
    labels = np.repeat([0, 1], len(train[0]))
    probe = LogisticRegression(C=PROBE_C, solver="newton-cholesky")
    right = []
    for depth in range(1, settings.horizon):
        with warnings.catch_warnings(action="ignore", category=LinAlgWarning):  # it goes on with L-BFGS
            probe.fit(np.concatenate([kind[:, depth] for kind in train], dtype=float), labels)
        right.append((1 - probe.predict(observed[:, depth]) + probe.predict(induced[:, depth])) / 2)
    return split.test.by_stretch(np.transpose(right))


def _average(runs: Sequence[Measurements]) -> Measurements:
    def mean(figures: list[Any]) -> Any:
        if isinstance(figures[0], dict):
            return {key: mean([each[key] for each in figures]) for key in figures[0]}
        return np.mean(figures, axis=0).tolist()

    return Measurements(**mean([msgspec.structs.asdict(run) for run in runs]))


def _summarise(series: Series, split: Split, start: Start, settings: Settings) -> SeriesSummary:
    truth = split.test.uncentred().spread(settings.measured_origins)

    def error(predict: Predictor) -> list[float]:
        errors = rollout_errors(predict, truth, settings.window)
        return split.test.by_stretch(errors).mean(axis=0).tolist()

    parts = {"training": split.train, "validation": split.validation, "test": split.test}
    return SeriesSummary(
        name=series.name,
        values=int(np.isfinite(series.values).sum()),
        notes=list(series.notes),
        windows={name: len(part.starts) for name, part in parts.items()},
        mean=split.mean,
        scale=split.scale,
        last_value_error=error(last_value(settings.window)),
        autoregression_error=error(autoregression(split.train, settings.window)),
        start=start.description,
    )
