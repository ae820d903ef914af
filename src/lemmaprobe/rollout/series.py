"""A series, and its division in time order into scaled windows."""

from dataclasses import dataclass, replace

import numpy as np

from lemmaprobe.errors import UsageError
from lemmaprobe.rollout.levels import running_levels
from lemmaprobe.rollout.settings import Settings

FEWEST_WINDOWS = 50  # in each part
MOST_STRETCHES = 8
LARGEST_SCALED = 1e6  # beyond this, float32 no longer resolves the training part's variation


@dataclass(frozen=True)
class Series:
    """Evenly spaced values, oldest first. NaN marks a break: no window may cross it."""

    name: str
    values: np.ndarray
    notes: tuple[str, ...] = ()  # what the reader left out or assumed


@dataclass(frozen=True)
class Part:
    """A part of the scaled series, and where its unbroken windows of `span` values start.

    A window is handed out less its level: one number, known when its forecast begins.
    """

    values: np.ndarray
    levels: np.ndarray  # by start
    starts: np.ndarray
    span: int

    def spread(self, count: int) -> np.ndarray:
        """At most `count` windows, evenly spread, one to a row."""
        chosen = np.linspace(0, len(self.starts) - 1, min(count, len(self.starts))).round().astype(int)
        return self._windows(self.starts[chosen])

    def draw(self, count: int, rng: np.random.Generator) -> np.ndarray:
        return self._windows(rng.choice(self.starts, count))

    def by_stretch(self, rows: np.ndarray) -> np.ndarray:
        """The means of a figure of `spread` windows over consecutive stretches of time.

        Neighbouring windows overlap. Stretches a span or more long are nearly independent.
        """
        count = np.clip(len(self.starts) // self.span, 2, MOST_STRETCHES)
        return np.array([stretch.mean(axis=0) for stretch in np.array_split(rows, count)])

    def with_span(self, span: int) -> "Part":
        return replace(self, starts=_unbroken_starts(self.values, span), span=span)

    def uncentred(self) -> "Part":
        return replace(self, levels=np.zeros_like(self.levels))

    def _windows(self, starts: np.ndarray) -> np.ndarray:
        return self.values[starts[:, None] + np.arange(self.span)] - self.levels[starts, None]


@dataclass(frozen=True)
class Split:
    train: Part
    validation: Part
    test: Part
    mean: float
    scale: float


def split_in_time(series: Series, settings: Settings) -> Split:
    """Cut the series into three parts that share no value, all scaled by the first."""
    present = np.isfinite(series.values)
    shares = np.cumsum([settings.train_share, settings.validation_share])
    cuts = np.searchsorted(np.cumsum(present), np.round(shares * present.sum()), side="right")
    parts = np.split(series.values, cuts)
    starts = [_unbroken_starts(part, settings.span) for part in parts]
    for label, part, usable in zip(("training", "validation", "test"), parts, starts, strict=True):
        if len(usable) < FEWEST_WINDOWS:
            raise UsageError(_too_short(series, settings, label, len(usable)))
        changes = np.concatenate([[0], np.cumsum(part[1:] != part[:-1])])
        if np.array_equal(changes[usable], changes[usable + settings.span - 1]):
            raise UsageError(f"{series.name} is constant in its {label} part: there is nothing to forecast")

    with np.errstate(all="ignore"):
        mean, scale = float(np.nanmean(parts[0])), float(np.nanstd(parts[0]))
        scaled = [(part - mean) / scale for part in parts]
    if not 0 < scale < np.inf or max(np.nanmax(np.abs(part)) for part in scaled) > LARGEST_SCALED:
        raise UsageError(
            f"{series.name} cannot be scaled by its training part (standard deviation {scale:.3g}, largest "
            f"size in the series {np.nanmax(np.abs(series.values)):.3g}): rescale it, or take logarithms"
        )
    levels = np.split(running_levels(np.concatenate(scaled), settings.window, cuts[0]), cuts)
    train, validation, test = (
        Part(part.astype(np.float32), level.astype(np.float32), usable, settings.span)
        for part, level, usable in zip(scaled, levels, starts, strict=True)
    )
    return Split(train, validation, test, mean, scale)


def _unbroken_starts(values: np.ndarray, span: int) -> np.ndarray:
    breaks = np.concatenate([[0], np.cumsum(~np.isfinite(values))])
    return np.flatnonzero(breaks[span:] == breaks[:-span])


def _too_short(series: Series, settings: Settings, label: str, windows: int) -> str:
    smallest_share = min(settings.validation_share, 1 - settings.train_share - settings.validation_share)
    needed = round((FEWEST_WINDOWS + settings.span - 1) / smallest_share)
    count = np.isfinite(series.values).sum()
    problem = (
        f"{series.name} is too short: it has {count:,} usable values and needs {needed:,}."
        if count < needed
        else f"{series.name} is too short between its breaks: the {label} part has {windows} unbroken "
        f"windows of {settings.span} values and needs {FEWEST_WINDOWS}."
    )
    return " ".join([problem, "A smaller --window or --horizon needs fewer.", *series.notes])
