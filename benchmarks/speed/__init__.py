"""Speed of the simulation kernel and the batched norms. Run `python -m benchmarks.speed`."""
