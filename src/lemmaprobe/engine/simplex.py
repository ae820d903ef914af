"""Following a curved ridge of a computed claim, where a climb along the axes only creeps."""

from contextlib import suppress

import numpy as np

from lemmaprobe.engine.climbing import NOWHERE, Aim
from lemmaprobe.engine.lab import Lab
from lemmaprobe.engine.spans import Array
from lemmaprobe.engine.trials import Trial

_MOST_FLOATS = 16


class _Done(Exception):
    pass


def follow_ridge(lab: Lab, start: Trial, aim: Aim, evaluations: float) -> None:
    """Nelder-Mead over the float choices, until a violation shows. Its trials stay in the lab."""
    point = start.point
    slots = {(name, i): point.slots[name][i] for name, i in point.coordinates}
    slots = {where: slot for where, slot in slots.items() if slot.kind is float}
    if start.sampler or not 2 <= len(slots) <= _MOST_FLOATS:
        return
    from scipy.optimize import minimize

    def depth(values: Array) -> float:
        moves = {
            where: slot.clamp(x) for (where, slot), x in zip(slots.items(), values.tolist(), strict=True)
        }
        trial = lab.trial(point.moved(moves), fixed=point.fixed)
        if trial and trial.violation is not None:
            raise _Done
        return min(-(aim(trial) if trial else NOWHERE).value, 1e300)

    origin = np.array([point.choices[name][i] for name, i in slots])
    steps = [
        0.05 * (slot.at(0.5) - x or slot.high - x) for slot, x in zip(slots.values(), origin, strict=True)
    ]
    simplex = np.vstack([origin, origin + np.diag(steps)])
    options = {"initial_simplex": simplex, "maxfev": int(evaluations), "adaptive": True, "xatol": 1e-9}
    with suppress(_Done), np.errstate(all="ignore"):
        minimize(depth, origin, method="Nelder-Mead", options=options)
