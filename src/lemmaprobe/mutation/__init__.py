"""Making a supported claim stronger in the ways that a proof goes wrong, and checking each mutant.

`program` reads the code that ran, `slicing` finds the bounds in it, and `edits` changes them. `variants`
imports an edit, `screening` judges it by its values, and `campaign` checks those that are stronger.
"""
