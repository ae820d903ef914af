"""The engine, which knows no paper: quantities, intervals, search and verdicts."""
