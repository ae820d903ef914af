"""What a claim's body builds for one instance."""

import math
import reprlib
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from lemmaprobe.engine.estimators.draws import Sampler
from lemmaprobe.engine.instances.adapter import hypothesis_context
from lemmaprobe.engine.instances.instance import Instance
from lemmaprobe.engine.language.annotations import taking_notes
from lemmaprobe.engine.language.claims import Claim
from lemmaprobe.engine.language.quantities import Comparison, Constant, Quantity, averages_in
from lemmaprobe.errors import ClaimError


def _comparisons(returned: Any) -> list[Comparison]:
    if isinstance(returned, Comparison):
        return [returned]
    if isinstance(returned, list | tuple | Iterator):
        found = [comparison for item in returned for comparison in _comparisons(item)]
        if found:
            return found
        raise ClaimError("the claim returned an empty list; use `assume` for an instance that says nothing")
    if returned is None:
        raise ClaimError("the claim returned nothing: end it with `return left <= right`")
    if isinstance(returned, bool) or getattr(returned, "dtype", None) == np.bool_:
        raise ClaimError(
            "the claim returned a bare bool: wrap a side in exact(...), or the condition in holds(...)"
        )
    shown = "a quantity" if isinstance(returned, Quantity) else reprlib.repr(returned)
    raise ClaimError(f"the claim returned {shown}, not a comparison such as `left <= right`")


class Model:
    def __init__(
        self,
        claim: Claim,
        instance: Instance,
        probe: Callable[[], np.random.Generator],
        max_cost: float = math.inf,
    ) -> None:
        with instance.guarded() as overflows:
            with hypothesis_context(), taking_notes() as self.notes:
                self.comparisons = _comparisons(claim(**instance.arguments))
            leaves = [leaf for comparison in self.comparisons for leaf in comparison.leaves]
            if overflows and not all(np.isfinite(c.value).all() for c in leaves if isinstance(c, Constant)):
                raise OverflowError
            self.averages = averages_in(leaves)
            self.sampler = Sampler(self.averages, probe, max_cost)
