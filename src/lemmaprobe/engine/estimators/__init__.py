"""The ways to measure an instance, and what a measurement says about each comparison."""
