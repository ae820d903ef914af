"""What a claim's body builds for one instance."""

import math
import reprlib
from collections.abc import Callable, Iterator
from copy import deepcopy
from functools import partial
from typing import Any, Literal

import numpy as np

from lemmaprobe.engine.estimators.base import Model
from lemmaprobe.engine.estimators.draws import CountingGenerator, Sampler
from lemmaprobe.engine.estimators.unknowns import Statement
from lemmaprobe.engine.instances.adapter import hypothesis_context
from lemmaprobe.engine.instances.guard import SetAside
from lemmaprobe.engine.instances.instance import Instance
from lemmaprobe.engine.language.annotations import taking_notes
from lemmaprobe.engine.language.claims import Claim
from lemmaprobe.engine.language.quantities import Average, Comparison, Constant, Drawn, Quantity
from lemmaprobe.engine.statistics.ledger import stream
from lemmaprobe.errors import ClaimError

Kind = Literal["computed", "sampled", "hidden constant"]

RANDOM_BODY = (
    "two calls of the claim at one instance differ, so its body uses randomness, such as np.random or "
    "default_rng(). Draw it from `rng` inside a draw, or make its seed a parameter in `given`"
)
_KEPT = 12  # models: enough for a climb and its rivals
_ZERO = Constant(0.0)
_ELSEWHERE = _ZERO <= _ZERO  # says nothing, in the place of a comparison that another search has


def as_comparisons(returned: Any) -> list[Comparison]:
    if isinstance(returned, Comparison):
        return [returned]
    if isinstance(returned, list | tuple | Iterator):
        found = [comparison for item in returned for comparison in as_comparisons(item)]
        if found:
            return found
        raise ClaimError("the claim returned an empty list; use `assume` for an instance that says nothing")
    if returned is None:
        raise ClaimError("the claim returned nothing: end it with `return left <= right`")
    if isinstance(returned, bool) or getattr(returned, "dtype", None) == np.bool_:
        raise ClaimError(
            "the claim returned a bare bool: wrap a side in exact(...), or the condition in holds(...)"
        )
    if isinstance(returned, Drawn):
        raise ClaimError("the claim returned a sample or an event: compare its probability(...) or mean(...)")
    shown = "a quantity" if isinstance(returned, Quantity) else reprlib.repr(returned)
    raise ClaimError(f"the claim returned {shown}, not a comparison such as `left <= right`")


def kind_of(comparison: Comparison) -> Kind:
    if comparison.relation.hides_constant:
        return "hidden constant"
    return "sampled" if comparison.averages else "computed"


class Models:
    """Builds the models of one claim. Only the last few are kept, since a draw may capture large arrays."""

    def __init__(
        self,
        claim: Claim,
        labels: tuple[object, ...],
        keeps: Callable[[Kind, Instance], bool] = lambda *_: True,
    ) -> None:
        """`labels` tell this run's streams from those of other runs. `keeps` picks the comparisons."""
        self.claim, self._labels, self._keeps = claim, labels, keeps
        self._recent: dict[str, Model] = {}
        self.draws = 0

    def stream(self, instance: Instance, *labels: object) -> CountingGenerator:
        return CountingGenerator(stream(*self._labels, self.claim.id, instance.values, *labels))

    def sampler(self, instance: Instance, averages: list[Average], max_cost: float = math.inf) -> Sampler:
        return Sampler(averages, partial(self.stream, instance, "probe"), self._count, max_cost)

    def _count(self, draws: int) -> None:
        self.draws += draws

    def build(self, instance: Instance, max_cost: float = math.inf) -> Model:
        """Call the body, which may change its arguments: do so once for each Instance."""
        if instance.unbuilt:
            raise SetAside(instance.unbuilt)
        with instance.guarded() as overflows, hypothesis_context():
            sampler_of = partial(self.sampler, instance, max_cost=max_cost)
            if self.claim.constants:
                statement = Statement(partial(self._at, instance), sampler_of, [*self.claim.constants])
                returned, notes = statement.comparisons(), statement.notes
            else:
                with taking_notes() as notes:
                    returned = as_comparisons(self.claim(**instance.arguments))
            comparisons = [c if self._keeps(kind_of(c), instance) else _ELSEWHERE for c in returned]
            leaves = (leaf for comparison in comparisons for leaf in comparison.leaves)
            if overflows and not all(np.isfinite(c.value).all() for c in leaves if isinstance(c, Constant)):
                raise OverflowError
            return self._keep(instance, Model(comparisons, notes, sampler_of))

    def _at(self, instance: Instance, k: float) -> list[Comparison]:
        """With the unknown constants set. Each call gets its own copy of what it could change."""
        arguments = {
            name: deepcopy(x) if isinstance(x, np.ndarray | list | dict | set) else x
            for name, x in instance.arguments.items()
        }
        return as_comparisons(self.claim.function(**arguments, **self.claim.constants_at(k)))

    def again(self, instance: Instance) -> Model:
        """The model of an instance that has had one."""
        if instance.key in self._recent:
            return self._keep(instance, self._recent[instance.key])
        return self._keep(instance, self.build(self.twin(instance)))

    def twin(self, instance: Instance) -> Instance:
        return Instance.of(self.claim, instance.choices, fixed=instance.fixed)

    def _keep(self, instance: Instance, model: Model) -> Model:
        self._recent.pop(instance.key, None)
        self._recent = dict([*self._recent.items()][1 - _KEPT :]) | {instance.key: model}
        return model
