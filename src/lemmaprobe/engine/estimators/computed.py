"""Sides that need no draws."""

from lemmaprobe.engine.estimators.base import Look, Model
from lemmaprobe.engine.estimators.draws import CountingGenerator


class Computed:
    def look(self, model: Model, n: int, rng: CountingGenerator, alpha: float, earlier: Look) -> Look | None:
        return None if model.averages else Look()
