"""Rare events: tails with known values, and generated pairs of claims about them."""
