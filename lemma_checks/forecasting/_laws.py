"""Finite laws of (Z, P, Y) and their squared-error risks, in rational arithmetic."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from fractions import Fraction
from typing import Any, NamedTuple

from hypothesis import strategies as st

STATES = 3  # a drawn Z is one of 0 … STATES − 1


class Atom(NamedTuple):
    z: Any
    provenance: str
    y: int
    weight: int = 1  # its probability, up to the law's total


Law = list[Atom]
Feature = Callable[[Atom], Hashable]


def laws() -> st.SearchStrategy[Law]:
    provenances = st.sampled_from(["observed", "generated"])
    atoms = st.builds(Atom, st.integers(0, STATES - 1), provenances, st.integers(-2, 2), st.integers(1, 4))
    return st.lists(atoms, min_size=2, max_size=8)


def state(atom: Atom) -> Hashable:
    return atom.z


def state_and_provenance(atom: Atom) -> Hashable:
    return atom.z, atom.provenance


def expectation(law: Law, f: Callable[[Atom], Fraction | int]) -> Fraction:
    return Fraction(sum(atom.weight * f(atom) for atom in law), sum(atom.weight for atom in law))


def conditional_mean(
    law: Law, given: Feature, of: Callable[[Atom], Fraction | int] = lambda atom: atom.y
) -> Callable[[Atom], Fraction]:
    """E[of | given], as a function on the atoms."""
    cells = defaultdict(list)
    for atom in law:
        cells[given(atom)].append(atom)
    means = {value: expectation(cell, of) for value, cell in cells.items()}
    return lambda atom: means[given(atom)]


def risk(law: Law, predict: Callable[[Atom], Fraction]) -> Fraction:
    return expectation(law, lambda atom: (atom.y - predict(atom)) ** 2)


def bayes_risk(law: Law, given: Feature) -> Fraction:
    """R*(given)."""
    return risk(law, conditional_mean(law, given))


def provenance_variance(law: Law) -> Fraction:
    """E Var(E[Y | Z, P] | Z), from the first two conditional moments."""
    informed = conditional_mean(law, state_and_provenance)
    first = conditional_mean(law, state, of=informed)
    second = conditional_mean(law, state, of=lambda atom: informed(atom) ** 2)
    return expectation(law, lambda atom: second(atom) - first(atom) ** 2)
