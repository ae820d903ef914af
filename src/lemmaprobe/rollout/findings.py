"""What the page and the terminal lead with: how many predictions held, and what limits them."""

from collections import Counter
from statistics import fmean

from lemmaprobe.rollout.competence import TITLES
from lemmaprobe.rollout.results import Results


def headline(results: Results) -> str:
    count = Counter(prediction.outcome for prediction in results.predictions)
    rest = [f"; {count[outcome]} {outcome}" for outcome in ("did not hold", "undecided") if count[outcome]]
    return f"{count['held']} of {len(results.predictions)} predictions held{''.join(rest)}."


def errors_by_step(results: Results) -> dict[str, list[float]]:
    """The mean rollout error of each network and each reference."""
    runs, series = results.measurements, results.series
    errors = {
        name: [fmean(step) for step in zip(*(run.rollout[name] for run in runs), strict=True)]
        for name in runs[0].rollout
    }
    errors["last value"] = series.last_value_error
    if series.autoregression_error:
        errors["autoregression"] = series.autoregression_error
    return errors


def limits(results: Results) -> list[str]:
    lines = [*_doubts(results), _references(results), _untrained(results), _control(results), _width(results)]
    return [line for line in lines if line]


def _doubts(results: Results) -> list[str]:
    resting: dict[str, list[str]] = {}
    for number, prediction in enumerate(results.predictions, 1):
        for doubt in prediction.doubts:
            resting.setdefault(doubt, []).append(str(number))
    return [f"{doubt} That leaves {_named(numbers)} undecided." for doubt, numbers in resting.items()]


def _references(results: Results) -> str:
    error = {name: fmean(steps) for name, steps in errors_by_step(results).items()}
    ratios = [
        f"{error['TF'] / error[name]:#.3g} times that of the {name}"
        for name in ("last value", "autoregression")
        if name in error
    ]
    return f"TF's rollout error is {' and '.join(ratios)}."


def _untrained(results: Results) -> str:
    seeds = results.settings.seeds
    kept = [f"{TITLES[name]} in {seeds - count}" for name, count in results.improved.items() if count < seeds]
    if not kept:
        return ""
    return (
        "A network stays as it started if its training does not help on the validation part, which pulls "
        f"ratios towards 1. Of {seeds} seeds, that happened to {', '.join(kept)}."
    )


def _control(results: Results) -> str:
    if not results.control:
        return ""
    recovered = sum(term.recovered for term in results.control)
    provenance = results.control[2]
    seen = "saw" if provenance.interval.low > 0 else "could not see"
    return (
        f"On the control series the same training {seen} the value of provenance: {provenance.interval}, "
        f"where the truth is {provenance.true:.3f}. Its intervals hold {recovered} of the "
        f"{len(results.control)} true values."
    )


def _width(results: Results) -> str:
    wide = [
        str(number)
        for number, prediction in enumerate(results.predictions, 1)
        if prediction.outcome == "undecided" and not prediction.doubts
    ]
    return f"An interval that lies across its requirement leaves {_named(wide)} undecided." if wide else ""


def _named(numbers: list[str]) -> str:
    return f"prediction{'s' * (len(numbers) > 1)} {', '.join(numbers)}"
