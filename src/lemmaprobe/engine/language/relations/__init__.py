"""One class for each relation, which knows its own gap, ratio and wording."""
