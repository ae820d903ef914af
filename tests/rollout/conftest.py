import numpy as np
import pytest

from lemmaprobe.rollout.series import Series
from lemmaprobe.rollout.settings import Settings


@pytest.fixture(scope="session")
def tiny():
    return Settings(
        window=4,
        horizon=6,
        seeds=3,
        hidden=(16,),
        rounds=6,
        origins_per_round=128,
        examples_per_round=1024,
        batch=128,
        learning_rate=0.02,
        validation_origins=64,
        measured_origins=256,
    )


@pytest.fixture(scope="session")
def autoregression():
    """y′ = 0.8 y + noise, with unit variance: the best h-step error is 1 − 0.8^(2h)."""
    from scipy.signal import lfilter

    return Series("AR(1)", lfilter([0.6], [1, -0.8], np.random.default_rng(0).standard_normal(10_000)))
