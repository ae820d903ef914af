"""Sides that need no draws."""

import numpy as np

from lemmaprobe.engine.estimators.base import Estimates, Look
from lemmaprobe.engine.estimators.model import Model


class Computed:
    def look(
        self, model: Model, n: int, rng: np.random.Generator, alpha: float, earlier: Estimates
    ) -> Look | None:
        return None if model.averages else Look()
