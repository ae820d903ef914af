"""Random streams, and the ledger that hands out those which may refute a claim."""

import hashlib
import json
from typing import NamedTuple

import numpy as np

SEARCH_LEVEL = 1e-3  # the chance that an interval of the search misses, over all its looks
_MOST_TESTS = 16  # of one claim: a later one would have under 1/300 of alpha


def entropy(*labels: object) -> int:
    text = json.dumps(labels, sort_keys=True, separators=(",", ":"))
    return int.from_bytes(hashlib.sha256(text.encode()).digest())


def stream(*labels: object) -> np.random.SFC64:
    """Streams with different labels are independent."""
    return np.random.SFC64(entropy(*labels))


def kth_level(alpha: float, k: int) -> float:
    """For k = 1, 2, ... these sum to alpha, so a sequence of tests may stop anywhere."""
    return alpha / (k * (k + 1))


class Purpose(NamedTuple):
    """What draws are for. The name labels their streams, and all their intervals share alpha."""

    name: str
    alpha: float = SEARCH_LEVEL


SEARCH = Purpose("search")


class Ledger:
    """One for each claim. Only draws that it has issued a purpose for can refute."""

    def __init__(self, alpha: float) -> None:
        self._alpha, self._issued = alpha, 0

    @property
    def is_spent(self) -> bool:
        return self._issued >= _MOST_TESTS

    def issue(self) -> Purpose:
        self._issued += 1
        return Purpose(f"confirm {self._issued}", kth_level(self._alpha, self._issued))
