"""The level that a forecast may revert to. It follows the series, since the training mean goes stale."""

import numpy as np
import pandas as pd

SPAN = 384  # of the running mean's exponential weights, in values
REACH = 1.5  # times the training part's widest gap between a window's mean and the running mean


def running_levels(values: np.ndarray, window: int, training: int) -> np.ndarray:
    """The level of the window that starts at each index, from no value after that window.

    It is the running mean. A window beyond its reach follows a shift, and takes its own mean instead.
    `training` counts the values of the training part.
    """
    series = pd.Series(values)
    running, own = series.ewm(span=SPAN, ignore_na=True).mean(), series.rolling(window).mean()
    gaps = (own - running).abs()
    levels = running.mask(gaps > REACH * gaps.iloc[:training].max(), own)
    return levels.shift(1 - window).to_numpy()
