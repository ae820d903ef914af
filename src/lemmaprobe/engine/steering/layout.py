"""Which standard normals go to which call of a draw."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

Shape = tuple[int, ...]

_MAX_FLAT_SHAPES = 3  # each doubles the layouts to try


class Unsteerable(Exception):
    """The draw asks for random numbers in a way that its layout does not cover."""


def is_steered(rng: np.random.Generator) -> bool:
    """If so, compiled code must not read its bit generator."""
    return hasattr(rng, "next_normals")


@dataclass(frozen=True)
class Call:
    """A request for the shape (*before, n · copies, *after)."""

    before: Shape
    copies: int
    after: Shape

    @classmethod
    def between(cls, shape: Shape, next_shape: Shape, n: int) -> "Call":
        """The call that has these shapes for n rows and for n + 1."""
        for axis, length in enumerate(shape):
            call = cls(shape[:axis], length // n, shape[axis + 1 :])
            if (call.shape(n), call.shape(n + 1)) == (shape, next_shape):
                return call
        raise Unsteerable("a size is not in proportion to the number of draws")

    def shape(self, n: int) -> Shape:
        return (*self.before, n * self.copies, *self.after)


@dataclass(frozen=True)
class Batched:
    """Each call serves all rows, from its own columns."""

    calls: Sequence[Call]
    rows_last: frozenset[Call]  # these are reshaped to (copies, n), and the others to (n, copies)

    @property
    def width(self) -> int:
        return sum(math.prod(call.shape(1)) for call in self.calls)

    def blocks(self, z: np.ndarray) -> Iterator[np.ndarray]:
        n, stop = len(z), 0
        for call in self.calls:
            start, stop = stop, stop + math.prod(call.shape(1))
            block = z[:, start:stop].reshape(n, math.prod(call.before), call.copies, math.prod(call.after))
            axes = (1, 2, 0, 3) if call in self.rows_last else (1, 0, 2, 3)
            yield block.transpose(axes).copy().reshape(call.shape(n))


@dataclass(frozen=True)
class RowByRow:
    """The same calls are made for one row after another."""

    shapes: Sequence[Shape]

    @property
    def width(self) -> int:
        return sum(map(math.prod, self.shapes))

    def blocks(self, z: np.ndarray) -> Iterator[np.ndarray]:
        for row in z.copy():
            stop = 0
            for shape in self.shapes:
                start, stop = stop, stop + math.prod(shape)
                yield row[start:stop].reshape(shape)


Layout = Batched | RowByRow


def layouts(shapes: list[Shape], next_shapes: list[Shape], n: int) -> list[Layout]:
    """The layouts that fit a draw which asked for these shapes for n rows and for n + 1."""
    if len(shapes) != len(next_shapes):
        cycle = shapes[: len(shapes) // n]
        return [RowByRow(cycle)] if (shapes, next_shapes) == (cycle * n, cycle * (n + 1)) else []
    calls = [Call.between(*pair, n) for pair in zip(shapes, next_shapes, strict=True)]
    flat = list({call for call in calls if call.copies > 1})
    if len(flat) > _MAX_FLAT_SHAPES:
        return []
    choices = itertools.product((False, True), repeat=len(flat))
    return [Batched(calls, frozenset(itertools.compress(flat, chosen))) for chosen in choices]
