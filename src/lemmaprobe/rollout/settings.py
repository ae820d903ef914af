"""The protocol. The paper's summary gives none, so it was chosen as docs/forecasting.md describes."""

import msgspec


class Settings(msgspec.Struct, frozen=True):
    window: int = 24
    horizon: int = 24  # its thirds are the bins: early, mid and late
    seed: int = 0
    seeds: int = 10  # paired repetitions
    train_share: float = 0.6
    validation_share: float = 0.2  # the test part is the rest
    hidden: tuple[int, ...] = (64, 64)
    rounds: int = 40  # of the first phase of training; the second has half as many
    origins_per_round: int = 512
    examples_per_round: int = 8192
    batch: int = 256
    learning_rate: float = 3e-3  # of the first round; the second phase starts at a tenth of it
    ramp: float = 0.75  # share of the second phase over which scheduled sampling rises to its full rate
    validation_origins: int = 512
    measured_origins: int = 2048  # for the test, and for fitting the probes
    confidence: float = 0.95
    margin: float = 0.05  # errors within a factor 1 + margin are close; a probe must beat 0.5 + margin

    @property
    def span(self) -> int:
        """The consecutive values that one forecast and its targets need."""
        return self.window + self.horizon
