"""Whether the intervals and the verdicts keep their stated error levels."""
