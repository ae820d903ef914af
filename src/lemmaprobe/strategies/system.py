"""Descriptions of linear systems, and their strategies."""

from dataclasses import dataclass, fields
from functools import lru_cache

import numpy as np
from hypothesis import strategies as st

from lemmaprobe.lds import LinearSystem
from lemmaprobe.linalg import orthogonal
from lemmaprobe.noise import Gaussian, Noise
from lemmaprobe.strategies.matrix import SCALES, rotated
from lemmaprobe.strategies.scalar import VARIANTS, check_kind, hundredths, log_uniform

_NORMAL = ("scalar", "diagonal", "symmetric", "rotation")
_NON_NORMAL = ("dense", "jordan-pairs", "shift", "jordan")
_EXAMPLES = ("example-2.2", "example-2.3")
_KINDS = ("zero", *_NORMAL, *_NON_NORMAL, "random-walk", *_EXAMPLES)
_COVARIANCES = ("isotropic", "low-rank", "rotated", "power", "scaled")
_GAUSSIAN = Gaussian()


@dataclass(frozen=True, repr=False)
class System:
    """A linear system in any dimension. docs/models.md has the table of kinds and covariances."""

    kind: str = "zero"
    radius: float = 0.0
    covariance: str = "isotropic"
    decay: float = 0.0
    variant: int = 0
    scale: float = 1.0

    def __post_init__(self) -> None:
        check_kind(self.kind, _KINDS)
        check_kind(self.covariance, _COVARIANCES)

    def __repr__(self) -> str:
        values = ((f.name, getattr(self, f.name), f.default) for f in fields(self)[1:])
        changed = "".join(f", {name}={value!r}" for name, value, default in values if value != default)
        return f"System({self.kind!r}{changed})"

    def build(self, d: int, noise: Noise = _GAUSSIAN) -> LinearSystem:
        """The system in dimension d. Recent ones are kept, with the Gramians that they have computed."""
        return _build(self, d, noise) if d <= 64 else _build.__wrapped__(self, d, noise)

    def dynamics(self, d: int) -> np.ndarray:
        """A."""
        index, identity = np.arange(1.0, d + 1), np.eye(d)
        eigenvalue = self.radius * (-1) ** self.variant
        match self.kind:
            case "scalar":
                return eigenvalue * identity
            case "diagonal":
                return np.diag(eigenvalue * np.linspace(1, -0.5, d))
            case "symmetric":
                return rotated(eigenvalue * np.linspace(1, -0.5, d), self.variant + 1)
            case "rotation":
                return self.radius * _rotation(d, self.variant)
            case "dense":
                matrix = np.random.default_rng([d, self.variant, 2]).standard_normal((d, d))
                return self.radius * matrix / np.abs(np.linalg.eigvals(matrix)).max()
            case "jordan":
                return eigenvalue * identity + np.eye(d, k=1)
            case "jordan-pairs":
                return eigenvalue * identity + np.diag(index[:-1] % 2, k=1)
            case "shift":
                return self.radius * np.eye(d, k=1)
            case "random-walk":
                return identity
            case "example-2.2":
                return np.diag(np.sqrt(1 - index**-2))
            case "example-2.3":
                return np.diag(np.sqrt(1 - index**-4))
        return np.zeros((d, d))

    def noise_cov(self, d: int) -> np.ndarray:
        """Σ_W."""
        index = np.arange(1.0, d + 1)
        if self.kind in _EXAMPLES:
            return np.diag(index ** (0 if self.kind == "example-2.2" else -2))
        match self.covariance:
            case "power":
                shape = np.diag(index**-self.decay)
            case "low-rank":
                shape = rotated(np.where(index == 1, 1, 10.0**-self.decay), self.variant)
            case "rotated":
                shape = rotated(np.logspace(0, -self.decay, d), self.variant)
            case "scaled":
                shape = np.diag(np.logspace(self.decay, -self.decay, d))
            case _:
                shape = np.eye(d)
        return self.scale * shape


@lru_cache(maxsize=32)
def _build(system: System, d: int, noise: Noise) -> LinearSystem:
    return LinearSystem(system.dynamics(d), system.noise_cov(d), noise)


def _rotation(d: int, variant: int) -> np.ndarray:
    """An orthogonal matrix of determinant 1."""
    matrix = orthogonal(d, variant + 1).copy()
    matrix[:, 0] *= np.sign(np.linalg.det(matrix))
    return matrix


def _describe(kind: str, radius: float, covariance: str, decay: float, variant: int, scale: float) -> System:
    """Reset the fields that do not matter, so that equal systems print, and are searched, as one."""
    if kind in _EXAMPLES:
        return System(kind)
    if kind in ("zero", "random-walk"):
        radius = 0.0
    if covariance == "isotropic" or decay == 0:
        covariance, decay = "isotropic", 0.0
    if covariance not in ("low-rank", "rotated"):
        if kind in ("zero", "random-walk", "shift"):
            variant = 0
        elif kind in ("scalar", "diagonal", "jordan", "jordan-pairs"):
            variant %= 2
    return System(kind, radius, covariance, decay, variant, scale)


def _systems(
    kinds: tuple[str, ...], radii: st.SearchStrategy[float], covariances: tuple[str, ...], max_decay: float
) -> st.SearchStrategy[System]:
    choices = st.sampled_from(kinds), radii, st.sampled_from(covariances), hundredths(0, max_decay)
    return st.builds(_describe, *choices, VARIANTS, SCALES)


def _stable_radii(max_radius: float) -> st.SearchStrategy[float]:
    """From 0 up, even in log 1/(1 − radius)."""
    if not 0 <= max_radius < 1:
        raise ValueError(f"a stable system needs 0 ≤ max_radius < 1, got {max_radius!r}")
    horizons = log_uniform(1, 1 / (1 - max_radius))
    return horizons.map(lambda horizon: min(round(1 - 1 / horizon, len(f"{horizon:.0f}") + 2), max_radius))


def systems(*, max_radius: float = 1.5, max_decay: float = 4) -> st.SearchStrategy[System]:
    """Any A: stable, near the unit circle, marginal and explosive, with every kind of Σ_W."""
    if max_radius < 1:
        return stable_systems(max_radius=max_radius, max_decay=max_decay)
    radii = st.one_of(_stable_radii(0.999), hundredths(1, max_radius))
    return _systems(_KINDS, radii, _COVARIANCES, max_decay)


def stable_systems(
    *, max_radius: float = 0.999, max_decay: float = 4, examples: bool = False
) -> st.SearchStrategy[System]:
    """Strictly stable A, however slowly it mixes. The two `examples` come ever nearer to 1 as d grows."""
    kinds = ("zero", *_NORMAL, *_NON_NORMAL, *(_EXAMPLES if examples else ()))
    return _systems(kinds, _stable_radii(max_radius), _COVARIANCES, max_decay)


def affordable_systems(*, max_radius: float = 0.75) -> st.SearchStrategy[System]:
    """Stable systems whose κ and J do not grow with d, so that the stable size can be simulated."""
    covariances = ("isotropic", "low-rank", "rotated")
    normal = _systems(("zero", *_NORMAL), _stable_radii(max_radius), covariances, 0.5)
    # Non-normal A is certified at ρ = (1 + radius)/2, so half the radius mixes about as slowly.
    non_normal = _systems(("dense", "jordan-pairs", "shift"), _stable_radii(max_radius / 2), covariances, 0.5)
    return st.one_of(normal, non_normal)
