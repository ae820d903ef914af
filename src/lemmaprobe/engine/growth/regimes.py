"""A term may lead only in one regime of the limits, such as n = d^(3/2). A glance at all rungs finds it."""

import math
from collections import ChainMap
from collections.abc import Sequence
from itertools import product
from operator import ge

from lemmaprobe.engine.growth.rungs import Climber
from lemmaprobe.engine.growth.trend import SURE
from lemmaprobe.engine.instances.choices import Plan
from lemmaprobe.engine.language.limits import Limit, disjoint_limits
from lemmaprobe.engine.search.budget import Allowance
from lemmaprobe.engine.search.evaluator import GLANCE
from lemmaprobe.engine.search.heights import Aim

_MOST_LIMITS = 4  # the rungs of more have too many combinations to list


def _rung(limits: list[Limit], places: Sequence[int]) -> dict[str, object]:
    return dict(ChainMap(*(limit.rungs[place] for limit, place in zip(limits, places, strict=True))))


def highest_regime(climber: Climber, aim: Aim, plan: Plan, height: float, work: float) -> Limit | None:
    """From the first rungs straight through the highest combination, if that is clearly above this height."""
    claim, allowance = climber.claim, Allowance(climber.budget, work=work)
    if len(limits := disjoint_limits(claim.parsed_limits)[:_MOST_LIMITS]) < 2:
        return None
    grid = product(*(range(len(limit.rungs)) for limit in limits))
    evaluator, best, dear = climber.evaluator, tuple[int, ...](), list[Sequence[int]]()
    for places in sorted(grid, key=sum)[: climber.funds.instances]:
        if allowance.is_spent or any(all(map(ge, places, other)) for other in dear):
            continue  # even to learn its cost would take a few draws, which may not fit in memory
        passed_over = len(evaluator.passed_over())
        trial = evaluator.trial(plan, fixed=claim.bases[0] | _rung(limits, places), afford=work / GLANCE)
        if len(evaluator.passed_over()) > passed_over:
            dear.append(places)
        if trial and (least := aim(trial).value - SURE * aim(trial).error) > height:
            height, best = least, places
    if not any(best):
        return None
    strides = [place // math.gcd(*best) for place in best]
    pairs = list(zip(strides, limits, strict=True))
    steps = range(min((len(limit.rungs) - 1) // stride for stride, limit in pairs if stride) + 1)
    rungs = [_rung(limits, [step * stride for stride in strides]) for step in steps]
    stride, ahead = max(pairs, key=lambda pair: pair[0])
    sizes = [ahead.sizes[step * stride] for step in steps]
    return Limit(f"{ahead.name} with the other limits at their worst pace", rungs, sizes, declared=False)
