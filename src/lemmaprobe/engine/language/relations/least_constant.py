"""What a comparison with unknown constants becomes: the least K at which it holds, over 1."""

from dataclasses import replace

import numpy as np

from lemmaprobe.engine.language.intervals import Array, Interval
from lemmaprobe.engine.language.relations.entries import Entries
from lemmaprobe.engine.language.relations.hidden_constant import UpToConstant

LARGEST = 1e30  # if a K this large does not serve, none does


class LeastConstant(UpToConstant):
    def score(self, entries: Entries) -> tuple[Interval, Array]:
        low = np.where(entries.left.low >= LARGEST, np.inf, entries.left.low)
        return super().score(replace(entries, left=entries.left._replace(low=low)))

    def refutation(self, how: str) -> str:
        return (
            f"No values of the constants will do: it fails at the witness for all of them, confirmed {how}."
        )
