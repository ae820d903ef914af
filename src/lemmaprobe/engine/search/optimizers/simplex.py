"""Nelder-Mead over the floats of a computed claim: it follows a curved ridge, where the axes only creep."""

from collections.abc import Callable

import numpy as np

from lemmaprobe.engine.instances.choices import Plan
from lemmaprobe.engine.instances.instance import Instance
from lemmaprobe.engine.language.intervals import HUGE, Array
from lemmaprobe.engine.search.optimizers.base import Answer, Optimizer, Search, driven_by

_MOST_FLOATS = 16  # with more, its allowance ends before the simplex has turned
_FIRST_STEP = 0.05  # of the way to the middle of each range
_FINEST_STEP = 1e-9


class NelderMead(Optimizer):
    def search(self, start: Instance) -> Search:
        floats = {
            where: (slot, value)
            for where, (slot, value) in start.coordinates.items()
            if slot.kind is float and where[0] not in self.frozen
        }
        if self.noisy or not 2 <= len(floats) <= _MOST_FLOATS:
            return
        from scipy.optimize import minimize

        slots, origin = zip(*floats.values(), strict=True)
        steps = [_FIRST_STEP * (slot.at(0.5) - x or slot.high - x) for slot, x in floats.values()]
        simplex = np.vstack([origin, origin + np.diag(steps)])

        def descend(ask: Callable[[Plan], Answer]) -> None:
            def depth(point: Array) -> float:
                values = (slot.clamp(x) for slot, x in zip(slots, point.tolist(), strict=True))
                return min(-ask(start.moved(dict(zip(floats, values, strict=True)))).height, HUGE)

            options = {"initial_simplex": simplex, "adaptive": True, "xatol": _FINEST_STEP}
            with np.errstate(all="ignore"):
                minimize(depth, origin, method="Nelder-Mead", options=options)

        yield from driven_by(descend)
