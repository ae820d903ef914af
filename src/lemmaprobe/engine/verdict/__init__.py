"""The schedule of one claim, and the verdict at its end."""
