"""Planted counterexamples: one family for each way in which a violation hides.

Each case is a ratio on a box that stays at or below 1, but for a small set around a known point, where it
reaches 1 + excess. With no excess the claim is true.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from lemmaprobe import Claim, claim, exact

DIMENSIONS = (2, 5, 10, 20, 40)
EXCESS = 1e-3


class Planted(NamedTuple):
    hill: Callable[[np.ndarray], float]  # 1 at the planted point, and less elsewhere
    point: np.ndarray
    low: float = -1
    high: float = 1
    rest: Callable[[np.ndarray], float] = lambda x: 0.0  # at most 1
    holds: Callable[[np.ndarray], bool] = lambda x: True
    whole: bool = False

    def ratio(self, x: np.ndarray, excess: float = EXCESS) -> float:
        return max((1 + excess) * self.hill(x), self.rest(x))

    @property
    def strategy(self) -> st.SearchStrategy[np.ndarray]:
        elements = (st.integers if self.whole else st.floats)(self.low, self.high)
        return arrays(int if self.whole else float, self.point.shape, elements=elements)

    def as_claim(self, name: str, excess: float = EXCESS) -> Claim:
        def body(x):
            assume(self.holds(x))
            return exact(self.ratio(x, excess)) <= 1.0

        return claim(name, {"x": self.strategy})(body)


def _bump(square: float) -> float:
    return 1 / (1 + square)


def _rotation(rng, d):
    return np.linalg.qr(rng.standard_normal((d, d)))[0]


def ridge(rng, d):
    """One smooth hill, up to a hundred times narrower across than along."""
    point, frame = rng.uniform(-0.8, 0.8, d), _rotation(rng, d) * np.geomspace(1, rng.uniform(10, 100), d)
    return Planted(lambda x: _bump(np.square((x - point) @ frame).sum()), point)


def kinks(rng, d):
    """A hill with flat faces, as a largest entry or eigenvalue has."""
    point, frame = rng.uniform(-0.8, 0.8, d), _rotation(rng, d)
    return Planted(lambda x: _bump(np.abs((x - point) @ frame).max()), point)


def decoys(rng, d):
    """Twenty broader hills that stay under the bound."""
    point, *others = rng.uniform(-0.8, 0.8, (21, d))
    others, heights, narrow = np.array(others), rng.uniform(0.9, 1, 20), 1 + rng.uniform(2, 6) / math.sqrt(d)
    return Planted(
        lambda x: _bump(narrow * np.square(x - point).sum()),
        point,
        rest=lambda x: (heights / (1 + np.square(x - others).sum(axis=1))).max(),
    )


def plateau(rng, d):
    """The sides are equal wherever two entries are, and that draws most climbs."""
    point, (i, j) = rng.uniform(-0.8, 0.8, d), rng.permutation(d)[:2]
    point[i], point[j], pull = rng.uniform(0.3, 0.8), -rng.uniform(0.3, 0.8), rng.uniform(1, 3)
    return Planted(
        lambda x: _bump(np.square(x - point).sum() * 8 / d),
        point,
        rest=lambda x: _bump(pull * (x[i] - x[j]) ** 2),
    )


def magnitudes(rng, d):
    """Entries of very different sizes, beside a case of equality where all are alike."""
    point = 10 ** rng.uniform(-4, 0, d)
    return Planted(
        lambda x: _bump(np.square(np.log10(x / point)).sum() / d),
        point,
        low=1e-6,
        rest=lambda x: _bump(x.var() / x.mean() ** 2),
    )


def sparse(rng, d):
    """It fails only where a few large entries carry the vector, and equal ones give equality."""
    point, count = np.zeros(d), max(d // rng.integers(4, 8), 1)
    point[rng.permutation(d)[:count]] = rng.uniform(0.5, 1, count)
    unit = point / np.linalg.norm(point)

    def cosine(x, other):
        return float(x @ other) / (math.sqrt(x @ x) + 1e-9)

    flat = np.full(d, d**-0.5)
    return Planted(lambda x: cosine(x, unit), point, low=0, rest=lambda x: cosine(x, flat))


def spectrum(rng, d):
    """A matrix with graded singular values. Orthogonal ones give equality."""
    rows = max(math.isqrt(d), 2)
    columns = max(d // rows, rows)
    sizes = np.geomspace(1, 10 ** -rng.uniform(2, 4), rows)
    point = 0.9 * _rotation(rng, rows) * sizes @ _rotation(rng, columns)[:rows]

    def logs(x):
        found = np.linalg.svd(x, compute_uv=False) + 1e-9
        return np.log10(found / found[0])

    wanted = np.log10(sizes)
    return Planted(
        lambda x: _bump(np.square(logs(x) - wanted).sum()), point, rest=lambda x: _bump(-logs(x)[-1] / 4)
    )


def edge(rng, d):
    """The ratio rises toward the edge of a hypothesis, and passes 1 at one spot of it."""
    centre, radius, way = (
        rng.uniform(-0.2, 0.2, d),
        rng.uniform(0.5, 0.6) * math.sqrt(d),
        rng.choice([-1, 1], d),
    )
    way = way / math.sqrt(d)
    return Planted(
        lambda x: math.exp(((x - centre) @ way - radius) / radius),
        centre + radius * way * (1 - 1e-12),
        holds=lambda x: np.square(x - centre).sum() <= radius**2,
    )


def integers(rng, d):
    """Whole numbers, with a jump at every one that has the wrong remainder."""
    point, modulus = rng.integers(0, 101, d), rng.integers(2, 4)
    return Planted(
        lambda x: _bump(np.square(x - point).sum() / 1e3 + np.count_nonzero((x - point) % modulus) / 10),
        point,
        low=0,
        high=100,
        whole=True,
    )


FAMILIES = [ridge, kinks, decoys, plateau, magnitudes, sparse, spectrum, edge, integers]


def cases(seed: int) -> dict[tuple[str, int], Planted]:
    found = {
        (family.__name__, d): family(np.random.default_rng([seed, number, d]), d)
        for number, family in enumerate(FAMILIES)
        for d in DIMENSIONS
    }
    assert all(case.holds(case.point) and case.ratio(case.point) > 1 for case in found.values())
    return found
