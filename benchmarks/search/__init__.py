"""The search beside its rivals, on counterexamples that are planted from a seed."""
