"""Equalities again, written with inner quantities, indexing, loops, laws and unknown constants."""

import math

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st

from lemmaprobe import claim, each, equal, mean, moment, probability, sample, tends_to
from lemmaprobe.strategies import laws


@claim("centred-tail", given={"t": st.floats(0, 2)})
def centred_tail(t):
    x = sample(lambda rng, n: rng.exponential(1, n))
    return equal(probability(x - mean(x) >= t), math.exp(-1 - t))


@claim("centred-vector", given={"d": st.integers(1, 4)})
def centred_vector(d):
    x = sample(lambda rng, n: rng.normal(3, 1, (n, d)))
    return equal(moment(np.linalg.norm(x - mean(x), axis=1), 2), math.sqrt(d))


@claim("recursion", given={"a": st.floats(0.1, 0.9)})
def recursion(a):
    weights = np.triu(a ** abs(np.subtract.outer(range(4), range(4))))
    size = mean(sample(lambda rng, n: rng.standard_normal((n, 4)) @ weights) ** 2)
    return equal(size[1:], a**2 * size[:-1] + 1)


@claim("tied-maximum", given={"d": st.integers(2, 5)})
def tied_maximum(d):
    return equal(mean(lambda rng, n: rng.random((n, d)), 0, 1).max(), 0.5)


@claim("loop", given={"p": st.floats(0.3, 0.9)})
def loop(p):
    def tosses(rng):
        count = 1
        while rng.random() > p:
            count += 1
        return count

    return equal(mean(each(tosses), low=1), 1 / p)


@claim("any-law", given={"law": laws(1, 2)})
def any_law(law):
    return equal(mean(lambda rng, n: law.draw(rng, n) ** 2, 1, 4), law.variance + law.mean**2)


@claim("tight-for-every-constant", limits={"x": [1, 4, 16, 64, 256]}, constants={"c": "small"})
def tight_for_every_constant(x, c):
    """Every K from 1 on makes it an equality, and none does better."""
    return probability(sample(lambda rng, n: x * rng.integers(0, 2, n)) >= c * x) >= 0.5


@claim("tight-under-a-hypothesis", limits={"n": [1, 4, 16, 64, 256]}, constants={"C": "large"})
def tight_under_a_hypothesis(n, C):
    """Taking noise for a failure would make K = n."""
    assume(n >= C)
    return mean(lambda rng, size: rng.random(size), 0, 1) <= 0.5


@claim("already-at-its-limit", given={"t": st.floats(0.1, 3)}, limits={"n": [4, 16, 64, 256]})
def already_at_its_limit(n, t):
    return tends_to(probability(lambda rng, size: n * rng.exponential(1 / n, size) > t), math.exp(-t))


CLAIMS = [
    already_at_its_limit,
    centred_tail,
    centred_vector,
    recursion,
    tied_maximum,
    loop,
    any_law,
    tight_for_every_constant,
    tight_under_a_hypothesis,
]
