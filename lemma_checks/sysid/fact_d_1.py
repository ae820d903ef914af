"""Fact D.1: concatenating independent sub-Gaussian vectors keeps their constant.

Parameters:
    blocks, block: for each vector: its law, its dimension, and the direction and length of its part of $u$
"""

from hypothesis import strategies as st

from lemmaprobe import Comparison, claim, exact, regime
from lemmaprobe.noise import Noise
from lemmaprobe.strategies import Vector, log_uniform, noises, unit_vectors

# A block is a law, its dimension, and the direction and length of its part of u.
Block = tuple[Noise, int, Vector, float]
BLOCK = st.tuples(noises(), st.integers(1, 16), unit_vectors(), log_uniform(0.01, 10))
BLOCKS = st.lists(BLOCK, min_size=2, max_size=4)


def log_mgf(blocks: list[Block]) -> float:
    """log E exp⟨u, w̄⟩ for independent blocks."""
    return sum(float(noise.log_mgf(length * vector.build(d))) for noise, d, vector, length in blocks)


def bound(blocks: list[Block], nu2: float) -> float:
    return nu2 * sum(length**2 for *_, length in blocks) / 2


@claim("fact-d.1", given={"blocks": BLOCKS}, source="cited", cost=1e5)
def concatenation(blocks: list[Block]) -> Comparison:
    r"""If independent vectors each satisfy $E \exp\langle u, w_i \rangle \le \exp(\nu^2 \|u\|^2/2)$ for all
    $u$, so does their concatenation. Gaussian blocks give equality.
    """
    for noise, *_ in blocks:
        regime("noise", noise.name)
    return exact(log_mgf(blocks)) <= bound(blocks, max(noise.nu2 for noise, *_ in blocks))


@claim("fact-d.1/least-constant", given={"blocks": BLOCKS}, expect="refuted", source="derived")
def least_constant(blocks: list[Block]) -> Comparison:
    r"""Wrong: the concatenation has the least $\nu$ among its blocks, in place of the largest."""
    return exact(log_mgf(blocks)) <= bound(blocks, min(noise.nu2 for noise, *_ in blocks))


@claim("fact-d.1/dependent-blocks", given={"block": BLOCK}, expect="refuted", source="derived")
def dependent_blocks(block: Block) -> Comparison:
    r"""Wrong: the same without independence, for the concatenation $(w, w)$ of a vector with itself."""
    noise, d, vector, length = block
    return exact(log_mgf([(noise, d, vector, 2 * length)])) <= bound([block, block], noise.nu2)
