"""The control: a series on which the three terms of the paper's equation 3 are positive, and known.

y(t) = 0.8 y(t − 2) − 0.8 y(t − 4) + noise has four values of state, of which a window shows two. The
class 𝒬 is the affine functions of Z, which holds the best one-step predictor since the series is Gaussian.
"""

from itertools import product

import numpy as np
from msgspec.structs import replace
from scipy.linalg import toeplitz
from scipy.stats import multivariate_normal
from statsmodels.tsa.arima_process import ArmaProcess

from lemmaprobe.rollout.intervals import mean_interval
from lemmaprobe.rollout.linear import choose_start, least_squares
from lemmaprobe.rollout.results import Term
from lemmaprobe.rollout.series import Series, split_in_time
from lemmaprobe.rollout.settings import Settings
from lemmaprobe.rollout.states import Predictor, roll
from lemmaprobe.rollout.training import Trainer

PROCESS = ArmaProcess.from_coeffs([0, 0.8, 0, -0.8])
WINDOW, HORIZON, LENGTH = 2, 3, 60_000
QUANTITIES = (
    "Training on the wrong states: R(TF) − inf R",
    "The class's limit: inf R − R*(Z)",
    "The value of provenance: R*(Z) − R*(Z, P)",
    "The same as a ratio: R*(Z, P) / R*(Z)",
)


def control_terms(risks_by_seed: list[np.ndarray], confidence: float) -> list[Term]:
    """The intervals hold together. Each seed has a series of its own, so they cover its randomness too."""
    measured = np.transpose([_terms(risks) for risks in risks_by_seed])
    each = 1 - (1 - confidence) / len(QUANTITIES)
    return [
        Term(quantity, float(true), mean_interval(by_seed, each))
        for quantity, true, by_seed in zip(QUANTITIES, _terms(true_risks()), measured, strict=True)
    ]


def _terms(risks: np.ndarray) -> np.ndarray:
    return np.append(-np.diff(risks), risks[3] / risks[2])


def measure_risks(settings: Settings, seed: int) -> np.ndarray:
    """The risks of TF, an affine refit, and the refits on Z and on (Z, P), trained as on any other series."""
    settings = replace(settings, window=WINDOW, horizon=HORIZON, validation_origins=settings.measured_origins)
    noise = np.random.default_rng(seed).standard_normal
    values = PROCESS.generate_sample(LENGTH, distrvs=noise, burnin=1000)
    split = split_in_time(Series("The control", values), settings)
    trainer = Trainer(split, choose_start(split, settings), settings, seed)
    teacher = trainer.forecasters(("TF",))["TF"]
    frozen = trainer.frozen_training_states(teacher)
    affine = least_squares(frozen.values.reshape(-1, WINDOW), frozen.targets.ravel())
    test = roll(teacher, split.test.spread(settings.measured_origins), WINDOW).induced()
    predictors: list[Predictor] = [teacher, affine, *trainer.refits(teacher).values()]
    return np.array([test.errors(each).mean() for each in predictors]) * split.scale**2 / PROCESS.acovf(1)[0]


def true_risks() -> np.ndarray:
    """R(TF), inf R, R*(Z) and R*(Z, P), over the variance, on the states that the best predictor induces.

    P gives the depth, and at each depth (Z, Y) is Gaussian. Only R*(Z), a mixture's, needs quadrature.
    """
    joint = toeplitz(PROCESS.acf(WINDOW + HORIZON))
    observed = joint[:WINDOW, :WINDOW]
    best = np.linalg.solve(observed, joint[:WINDOW, WINDOW])
    step = np.vstack([np.eye(WINDOW)[1:], best])
    maps = [np.linalg.matrix_power(step, depth) for depth in range(1, HORIZON)]
    covariances = np.array([each @ observed @ each.T for each in maps])
    with_target = np.array([each @ joint[:WINDOW, WINDOW + depth] for depth, each in enumerate(maps, 1)])
    slopes = np.linalg.solve(covariances, with_target[..., None])[..., 0]

    nodes, weights = np.polynomial.hermite_e.hermegauss(80)
    grid = np.array(list(product(nodes, repeat=WINDOW)))
    masses = np.prod(list(product(weights / weights.sum(), repeat=WINDOW)), axis=1)
    explained = []
    for covariance in covariances:
        z = grid @ np.linalg.cholesky(covariance).T
        densities = np.array([multivariate_normal(cov=each).pdf(z) for each in covariances])
        explained.append(masses @ np.average(slopes @ z.T, axis=0, weights=densities) ** 2)

    pooled, pooled_target = covariances.mean(axis=0), with_target.mean(axis=0)
    return 1 - np.array(
        [
            2 * best @ pooled_target - best @ pooled @ best,
            pooled_target @ np.linalg.solve(pooled, pooled_target),
            np.mean(explained),
            np.sum(slopes * with_target, axis=1).mean(),
        ]
    )
