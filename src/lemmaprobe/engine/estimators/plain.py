"""Each average by itself, from independent draws."""

from lemmaprobe.engine.estimators.base import Look, Model
from lemmaprobe.engine.estimators.draws import CountingGenerator
from lemmaprobe.engine.estimators.totals import estimate_averages


class PlainDraws:
    def look(self, model: Model, n: int, rng: CountingGenerator, alpha: float, earlier: Look) -> Look:
        return Look(n, estimate_averages(model.sampler, n, rng, alpha / (2 * model.sampler.entries)))
