"""What a noise family tells the compiled sampler."""

from enum import IntEnum
from typing import NamedTuple


class Law(IntEnum):
    NORMAL = 0
    UNIFORM = 1
    TRUNCATED = 2
    BALL = 3
    SIGN = 4
    THREE_POINT = 5
    STUDENT = 6
    LAPLACE = 7


class Recipe(NamedTuple):
    law: int
    shape: float = 0.0
    scale: float = 1.0
