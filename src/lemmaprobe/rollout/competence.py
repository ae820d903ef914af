"""Finds the networks whose figures would measure a failure of training, and not the paper's effect."""

from statistics import fmean

from lemmaprobe.rollout.intervals import Evidence, Figure, refit, rollout
from lemmaprobe.rollout.results import Measurements, SeriesSummary
from lemmaprobe.rollout.settings import Settings

TITLES = {"TF": "TF", "SS": "SS", "SSP": "SSP", "Z": "the refit on Z", "Z, P": "the refit on (Z, P)"}


def find_doubts(
    runs: list[Measurements], series: SeriesSummary, improved: dict[str, int], settings: Settings
) -> dict[str, str]:
    """By network, the first reason not to trust it. The test part is taken as it is: only seeds vary."""
    ratio = Evidence(runs, [], settings.confidence).ratio
    errors = {name: rollout(name) for name in runs[0].rollout} | {name: refit(name) for name in runs[0].refit}
    smaller: dict[str, tuple[str, Figure]] = {
        "TF": ("the autoregression", lambda _: series.autoregression_error),
        "SSP": ("SS, which it contains", errors["SS"]),
        "Z, P": ("the refit on Z, which it contains", errors["Z"]),
    }

    def fault(name: str) -> str | None:
        first_step = 1 if name in runs[0].refit else 0  # a refit never makes the first forecast
        error = fmean(fmean(errors[name](run)) for run in runs)
        over_last = round(error / fmean(series.last_value_error[first_step:]), 3)
        if over_last >= 1:
            return f"does no better than repeating the last value: it has {over_last:.3f} times that error"
        if name in smaller:
            title, figure = smaller[name]
            excess = ratio(errors[name], figure)
            if excess.low > 1 and excess.estimate > 1 + settings.margin:
                return f"is clearly worse than {title}: it has {excess.estimate:.3f} times that error"
        if name != "TF" and not improved[name]:  # the linear fit is itself teacher-forced
            return "gained nothing from its own training in any seed, and so is a teacher-forced forecaster"
        return None

    return {
        name: f"{title[0].upper()}{title[1:]} {found}."
        for name, title in TITLES.items()
        if (found := fault(name))
    }
