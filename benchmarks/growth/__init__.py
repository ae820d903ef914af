"""The growth test, on ratios, rates and gaps of known shape that are generated from a seed."""
