"""Linear forecasters: the two references, and the fit that every network starts from."""

import warnings
from dataclasses import dataclass

import numpy as np
from scipy.linalg import qr
from statsmodels.regression.linear_model import OLS

from lemmaprobe.rollout.series import Part, Split
from lemmaprobe.rollout.settings import Settings
from lemmaprobe.rollout.states import rollout_errors

MOST_EXAMPLES = 50_000
EXACT = 1e-18  # a mean squared residual below float32's: a rollout magnifies any larger one

# Whether a fit has a constant, whether it has the level, and what that adds to Akaike's criterion. A random
# walk often seems to drift, or to revert to its mean.
FORMS = ((False, False, 0), (True, False, 2), (True, True, 2))


@dataclass(frozen=True)
class Linear:
    weights: np.ndarray  # of the window, oldest value first
    constant: float = 0.0

    def __call__(self, values: np.ndarray, _generated: np.ndarray | None = None) -> np.ndarray:
        return values @ self.weights + self.constant


@dataclass(frozen=True)
class Start:
    fit: Linear
    uses_level: bool
    description: str


def last_value(window: int) -> Linear:
    return Linear(np.eye(window)[-1])


def least_squares(values: np.ndarray, targets: np.ndarray) -> Linear:
    with warnings.catch_warnings(action="ignore"):  # a series without noise has many exact fits; any serves
        fitted = OLS(targets.astype(float), np.column_stack([np.ones(len(values)), values])).fit().params
    return Linear(fitted[1:], fitted[0])


def autoregression(train: Part, window: int) -> Linear:
    """The fit of statsmodels' `AutoReg(train, window)`, which itself cannot step over a break.

    It forecasts uncentred windows.
    """
    return least_squares(*examples(train.uncentred(), window))


def examples(part: Part, window: int) -> tuple[np.ndarray, np.ndarray]:
    """Observed windows, and the value that follows each."""
    rows = part.with_span(window + 1).spread(MOST_EXAMPLES).astype(float)
    return rows[:, :-1], rows[:, -1]


def level_and_changes(window: int, level: bool) -> np.ndarray:
    """The matrix that maps a window to its last value, if wanted, and then its changes, latest first."""
    identity = np.eye(window)
    changes = np.diff(identity)[:, ::-1]
    return np.column_stack([identity[-1], changes]) if level else changes


def choose_start(split: Split, settings: Settings) -> Start:
    """The best on the validation part, among the forms that beat the simpler ones on the training part."""
    values, targets = examples(split.train, settings.window)
    starts, least = [], np.inf
    for constant, level, penalty in FORMS:
        start, criterion = _fit_change(values, targets, constant, level)
        if criterion + penalty < least:
            starts.append(start)
            least = criterion + penalty
    held_out = split.validation.spread(settings.measured_origins)
    return min(starts, key=lambda start: rollout_errors(start.fit, held_out, settings.window).mean())


def _fit_change(values: np.ndarray, targets: np.ndarray, constant: bool, level: bool) -> tuple[Start, float]:
    """Regress the next change on as many of the latest changes as Akaike's criterion asks for."""
    identity = np.eye(values.shape[1])
    basis = level_and_changes(len(identity), level)[:, : len(values) // 4]  # so that no fit is saturated
    design = np.column_stack([np.ones((len(values), int(constant))), values @ basis])
    change = targets - values[:, -1]
    # One factorisation gives the residual sum of squares of the first k columns, for every k.
    projections = qr(np.column_stack([design, change]), mode="raw")[1][:, -1]
    squares = np.cumsum(projections[::-1] ** 2)[::-1]
    criteria = len(change) * np.log(np.maximum(squares / len(change), EXACT)) + 2 * np.arange(len(squares))
    fixed = constant + level
    used = fixed + int(np.argmin(criteria[fixed:]))
    fitted = np.zeros(design.shape[1])
    fitted[:used] = np.linalg.lstsq(design[:, :used], change)[0]
    fit = Linear(identity[-1] + basis @ fitted[constant:], fitted[0] if constant else 0.0)
    subject = "values around a running mean" if level else "changes, with a drift" if constant else "changes"
    return Start(fit, level, f"an autoregression of order {used - constant} on the {subject}"), criteria[used]
