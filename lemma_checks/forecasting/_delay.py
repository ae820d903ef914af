"""Delay systems: windows of a repeating series, and predictors that feed themselves."""

from collections.abc import Callable
from fractions import Fraction

from ._laws import Atom, Law, conditional_mean, state

Window = tuple[Fraction, ...]
Predictor = Callable[[Window], Fraction]


def observed_law(cycle: list[int], p: int) -> Law:
    """The window (y_t, …, y_{t−p+1}) with its target y_{t+1}, for each t of one period in turn."""
    n = len(cycle)
    return [
        Atom(tuple(Fraction(cycle[(t - lag) % n]) for lag in range(p)), "observed", cycle[(t + 1) % n])
        for t in range(n)
    ]


def bayes_predictor(law: Law) -> dict[Window, Fraction]:
    """g*, whose keys are the observed support."""
    mean = conditional_mean(law, state)
    return {atom.z: mean(atom) for atom in law}


def feed(g: Predictor, x: Window) -> Window:
    """T_g(x)."""
    return (g(x), *x[:-1])


def two_step(g: Predictor, x: Window) -> Fraction:
    """Φ_g(x)."""
    return g(feed(g, x))
