"""How many false twins `mutate` finds, what it costs, and how well a repair fits a missing power."""
