"""Squared Schatten norms, for the decomposition of the error."""

import math

import numpy as np
from hypothesis import strategies as st

from lemmaprobe.linalg import schatten_norm
from lemmaprobe.strategies import log_uniform

ORDERS = st.one_of(st.sampled_from([2, 1, math.inf]), log_uniform(1, 16))


def squared(matrices: np.ndarray, p: float) -> np.ndarray:
    return schatten_norm(matrices, p) ** 2
