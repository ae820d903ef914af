"""The growth test, on ratios of known shape that are generated from a seed."""
