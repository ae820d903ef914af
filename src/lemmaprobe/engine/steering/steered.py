"""A user's draw as a function of an array of standard normals, one row for each draw."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from lemmaprobe.engine.steering.generator import SteeredGenerator
from lemmaprobe.engine.steering.layout import Layout, RowByRow, Shape, Unsteerable, layouts
from lemmaprobe.engine.steering.traced import margin_of

__all__ = ["Steering", "Unsteerable"]

Draw = Callable[[np.random.Generator, int], Any]

MAX_WIDTH = 2**16  # normals of one draw: a few hundred rows then take 100 MB
_PROBE_ROWS = 2  # the fewest at which the batch does not broadcast
_CHECK_ROWS = 12  # so that a layout which mixes rows is unlikely to pass, even on coin flips
# Sums are rounded, and quantiles interpolated, in ways that depend on the size of the batch.
_AGREEMENT = {"rtol": 1e-5, "atol": 1e-12}


class Steering:
    def __init__(self, draw: Draw, layout: Layout, calls: int) -> None:
        self._draw, self._layout = draw, layout
        self.calls = calls  # of the generator, for a batch of two
        self.width = layout.width
        self.row_by_row = isinstance(layout, RowByRow)  # which costs microseconds for each row

    @classmethod
    def of(cls, draw: Draw, rng: np.random.Generator) -> "Steering | None":
        """None if the draw cannot be steered. It returns an array, or a list of them, with a row per draw."""
        try:
            with np.errstate(all="ignore"):
                shapes, next_shapes = (_requests(draw, rng, n) for n in (_PROBE_ROWS, _PROBE_ROWS + 1))
                candidates = [
                    cls(draw, layout, len(shapes)) for layout in layouts(shapes, next_shapes, _PROBE_ROWS)
                ]
                sound = [each for each in candidates if each.width and each._keeps_rows_apart(rng)]
        except Exception:
            return None
        return sound[0] if len(sound) == 1 else None  # if two pass, the check could not tell

    def __call__(self, z: np.ndarray, margins: bool = False) -> Any:
        """What the draw returns for these n × width normals. With `margins`, its events have them."""
        if z.ndim != 2 or z.shape[1] != self.width:
            raise ValueError(f"expected normals of shape (n, {self.width}), got {z.shape}")
        blocks = self._layout.blocks(z)

        def next_normals(shape: Shape) -> np.ndarray:
            block = next(blocks, None)
            if block is None or block.shape != shape:
                raise Unsteerable(f"the draw made an unforeseen call, of size {shape}")
            return block

        result = _run(self._draw, SteeredGenerator(next_normals, margins), len(z))
        if next(blocks, None) is not None:
            raise Unsteerable("the draw made fewer calls than before")
        return result

    def _keeps_rows_apart(self, rng: np.random.Generator) -> bool:
        """Whether rows give the same in another order and company. Margins show it for rare events too."""
        z = rng.standard_normal((_CHECK_ROWS, self.width))
        rows = rng.permutation(_CHECK_ROWS)[1:]
        whole, part = (_numbers(self(normals, margins=True)) for normals in (z, z[rows]))
        return all(
            a[rows].shape == b.shape and np.allclose(a[rows], b, equal_nan=True, **_AGREEMENT)
            for a, b in zip(whole, part, strict=True)
        )


def _run(draw: Draw, steered: SteeredGenerator, n: int) -> Any:
    result = draw(steered, n)
    if steered.was_bypassed:
        raise Unsteerable("the draw read the bit generator")
    return result


def _requests(draw: Draw, rng: np.random.Generator, n: int) -> list[Shape]:
    """The shapes of the normals that n draws take."""
    shapes: list[Shape] = []
    left = n * MAX_WIDTH

    def next_normals(shape: Shape) -> np.ndarray:
        nonlocal left
        left -= math.prod(shape)
        if left < 0:
            raise Unsteerable("the draw takes too many random numbers")
        shapes.append(shape)
        return np.asarray(rng.standard_normal(shape))

    _run(draw, SteeredGenerator(next_normals, margins=False), n)
    return shapes


def _numbers(result: Any) -> list[np.ndarray]:
    is_several = isinstance(result, list | tuple) and np.ndim(result[0]) > 0
    arrays = result if is_several else [result]
    return [np.asarray(array) if (margin := margin_of(array)) is None else margin for array in arrays]
