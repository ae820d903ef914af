"""A strategy for noise that meets a claim's hypotheses."""

from hypothesis import strategies as st

from lemmaprobe import noise
from lemmaprobe.noise import Noise
from lemmaprobe.strategies.scalar import VARIANTS, log_uniform


def noises(
    *,
    sub_gaussian: bool | None = True,
    independent: bool | None = None,
    log_concave: bool | None = None,
    log_sobolev: bool | None = None,
    explicit_constants: bool = False,
    max_K: float = 8,
) -> st.SearchStrategy[Noise]:
    """Noise families. True demands a property, False its absence, and None leaves it open.

    Every sub-Gaussian family has independent coordinates or a log-Sobolev inequality.
    `explicit_constants` leaves out the ball, whose log-Sobolev constant has no known value.
    """
    families: list[tuple[Noise, st.SearchStrategy[Noise] | None]] = [
        (noise.Gaussian(), None),
        (noise.Cube(), None),
        (noise.Rademacher(), None),
        (noise.ThreePoint(), st.builds(noise.ThreePoint, log_uniform(1, max_K))),
        (noise.TruncatedGaussian(), st.builds(noise.TruncatedGaussian, log_uniform(0.25, 4))),
        (noise.RotatedCube(), st.builds(noise.RotatedCube, VARIANTS)),
        (noise.Ball(), None),
        (noise.Laplace(), None),
        (noise.StudentT(), st.builds(noise.StudentT, log_uniform(9, 40))),
    ]
    wanted = {
        "sub_gaussian": sub_gaussian,
        "independent": independent,
        "log_concave": log_concave,
        "has_log_sobolev": log_sobolev,
    }
    chosen = [
        st.just(member) if strategy is None else strategy
        for member, strategy in families
        if all(value in (None, getattr(member, name)) for name, value in wanted.items())
        and not (explicit_constants and isinstance(member, noise.Ball))
    ]
    if not chosen:
        raise ValueError(f"no noise family has {wanted}")
    return st.one_of(chosen)
