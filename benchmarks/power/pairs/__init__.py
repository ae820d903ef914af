"""Classical inequalities, each beside a false edit of itself.

The true claim has the id `name` and the false one `name/false`. Each module's `ERROR_SIZE` maps a false id to
its largest relative violation over its ranges, (left − right) / max(|left|, |right|), or to "diverges" for a
hidden constant that does not exist. For matrices it is the largest over the quadratic forms vᵀ · v.
"""
