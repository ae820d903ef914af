"""Weighted draws of one average, made from standard normals that an estimator chooses."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple, Protocol

import numpy as np

from lemmaprobe.engine.language.intervals import Array
from lemmaprobe.engine.language.quantities import Average
from lemmaprobe.engine.steering.steered import Steering
from lemmaprobe.engine.steering.traced import margin_of, tracing
from lemmaprobe.errors import CallTimeout
from lemmaprobe.timeouts import user_call

# Work, as measured: for each call of the draw and each of its calls of `rng`; for each row and each normal.
_CALL, _INNER_CALL, _ROW, _NORMAL = 1.2e4, 3e3, 5, 2.5
_LOOPS = 30  # a draw that declares a cost has loops as a rule, whose overhead is that of this many rows
_MOST_NORMALS = 2**21  # of one batch


class Rows(NamedTuple):
    """The weights of each root's rows make an unbiased estimate of any mean, and roots are independent."""

    roots: np.ndarray
    weights: Array
    values: Array  # a column for each entry
    scores: Array

    @classmethod
    def joined(cls, parts: Iterable["Rows"]) -> "Rows":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


Score = Callable[[Array, Array | None], Array]  # how far out each row is, given its values and margins


class Steered:
    def __init__(
        self, average: Average, steering: Steering, count: Callable[[int], None], loops: float
    ) -> None:
        self._average, self._steering, self._count = average, steering, count
        self.width, self.work = steering.width, 0.0
        self.most_rows = max(_MOST_NORMALS // self.width, 1)
        inner = _INNER_CALL * steering.calls
        self.call_cost = _CALL + _LOOPS * average.source.cost + inner * (not steering.row_by_row)
        self.row_cost = (
            average.source.cost + loops + _ROW + _NORMAL * self.width + inner * steering.row_by_row
        )

    @classmethod
    def of(
        cls, average: Average, count: Callable[[int], None], rng: np.random.Generator, loops: float = 0.0
    ) -> "Steered | None":
        """`count` is told of every draw, and `loops` is the work of the Python loops in one."""

        def draw(rng: np.random.Generator, n: int) -> list[np.ndarray]:
            count(n)
            with user_call(), tracing(average.boolean):
                return [average.function(average.source.draw(rng, n))]

        steering = Steering.of(draw, rng)
        return cls(average, steering, count, loops) if steering else None

    def margins(self, n: int, rng: np.random.Generator) -> Array | None:
        """Of up to n plain draws."""
        z = rng.standard_normal((min(n, self.most_rows), self.width))
        self.work += self.call_cost + len(z) * self.row_cost
        margins = margin_of(self._steering(z, margins=True)[0])
        return None if margins is None else margins.reshape(len(z), -1)

    def __call__(self, z: Array, score: Score) -> tuple[Array, Array]:
        """The values and the scores. A row whose values are not finite scores -inf."""
        self.work += self.call_cost + len(z) * self.row_cost
        average = self._average
        (drawn,) = self._steering(z, margins=average.boolean)
        margins, values = margin_of(drawn), np.asarray(drawn, float)
        if not average.boolean:
            values = np.clip(values, average.low, average.high)
        values = values.reshape(len(z), -1)
        scores = score(values, None if margins is None else margins.reshape(len(z), -1))
        return values, scores if average.boolean else np.where(
            np.isfinite(values).all(axis=1), scores, -np.inf
        )


@contextmanager
def giving_up() -> Iterator[None]:
    """Code that works on plain draws may fail on extreme ones. That is no error of the claim."""
    try:
        yield
    except CallTimeout:
        raise
    except Exception:
        pass


class Route(Protocol):
    """A way to make weighted rows, fixed before they are drawn."""

    def rows(self, steered: Steered, score: Score, n: int, rng: np.random.Generator) -> Rows:
        """From n roots."""

    def rows_per_root(self) -> float:
        """About how many rows it evaluates."""
