"""The trend of a ratio, and the climb along limits."""
