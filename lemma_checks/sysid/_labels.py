"""Entries in the table of regimes covered, for claims that have no linear system."""

from lemmaprobe import regime
from lemmaprobe.noise import Noise


def label_dimension(d: int) -> None:
    bands = {1: "1", 4: "2 to 4", 16: "5 to 16", 32: "17 to 32"}
    regime("d", next((band for top, band in bands.items() if d <= top), "over 32"))


def label_noise(noise: Noise, d: int) -> None:
    regime("noise", noise.name)
    label_dimension(d)
