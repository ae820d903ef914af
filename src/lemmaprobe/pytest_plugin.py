"""One pytest item per claim."""
