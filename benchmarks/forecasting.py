"""The linear fit of `lemmaprobe rollout` against the last value, without the test part of any file.

python -m benchmarks.forecasting [FILE ...]    # each with a column OT
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.signal import lfilter

from lemmaprobe.rollout.linear import autoregression, choose_start, last_value
from lemmaprobe.rollout.reader import read_series
from lemmaprobe.rollout.series import Series, Split, split_in_time
from lemmaprobe.rollout.settings import Settings
from lemmaprobe.rollout.states import rollout_errors

SETTINGS = Settings(measured_origins=512)
BLOCKS, LENGTHS, SEEDS = 12, (600, 4000), range(200, 210)


def generated(length: int, seed: int) -> dict[str, np.ndarray]:
    rng, time = np.random.default_rng([seed, length]), np.arange(length)
    noise, other = rng.standard_normal((2, length))
    late, rare = time > rng.uniform(0.75, 0.9) * length, other * (rng.random(length) < 0.005)
    season = 2 * np.sin(time * np.pi / 12) + noise / 2

    def stationary(slope: float) -> np.ndarray:
        return lfilter([np.sqrt(1 - slope**2)], [1, -slope], noise)

    return {
        "stationary": stationary(0.8),
        "stationary, slow": stationary(0.97),
        "outliers": stationary(0.95) + 8 * rare,
        "late shift": stationary(0.7) + 4 * late,
        "small late shift": stationary(0.95) + 1.5 * late,
        "many shifts": stationary(0.8) + 2 * rare.cumsum(),
        "season": season,
        "season, late shift": season + 4 * late,
        "season, trend": season + time / 100,
        "random walk": noise.cumsum(),
        "random walk, drift": (noise + 0.2).cumsum(),
        "random walk, outliers": noise.cumsum() + 30 * rare,
        "parabola, no noise": (time + rng.uniform(0, length)) ** 2,
    }


def folds(series: Series) -> Iterator[Split]:
    """Each block of the training and validation parts in turn, validated on the block before it."""
    split = split_in_time(series, SETTINGS)
    values = series.values[: len(split.train.values) + len(split.validation.values)]
    for blocks in range(4, BLOCKS + 1):
        shares = Settings(train_share=1 - 2 / blocks, validation_share=1 / blocks)
        yield split_in_time(Series(series.name, values[: len(values) * blocks // BLOCKS]), shares)


def over_last_value(split: Split) -> np.ndarray:
    """The rollout errors of the linear fit and of the autoregression, over the last value's."""
    window = SETTINGS.window
    trials = [
        (choose_start(split, SETTINGS).fit, split.test),
        (autoregression(split.train, window), split.test.uncentred()),
        (last_value(window), split.test),
    ]
    errors = [
        rollout_errors(fit, part.spread(SETTINGS.measured_origins), window).mean() for fit, part in trials
    ]
    return np.divide(errors[:2], errors[2])


def measure(files: list[str]) -> dict[str, list[np.ndarray]]:
    ratios = {
        Path(file).name: [over_last_value(fold) for fold in folds(read_series(Path(file), "OT"))]
        for file in files
    }
    for length in LENGTHS:
        for seed in SEEDS:
            for kind, values in generated(length, seed).items():
                split = split_in_time(Series(kind, values), SETTINGS)
                ratios.setdefault(f"{kind}, {length}", []).append(over_last_value(split))
    return ratios


if __name__ == "__main__":
    print("| geometric mean (worst) | linear fit | autoregression |\n|---|---|---|")
    for name, rows in measure(sys.argv[1:]).items():
        cells = [f"{np.exp(np.log(each).mean()):.3g} ({each.max():.3g})" for each in np.transpose(rows)]
        print(f"| {name} | {' | '.join(cells)} |")
