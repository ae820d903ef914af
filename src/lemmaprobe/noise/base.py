"""What every noise family offers."""

import math
from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from lemmaprobe.compiled.recipe import Recipe
from lemmaprobe.engine.steering.layout import is_steered
from lemmaprobe.noise.steered import draw_steered


class Noise(ABC):
    """A law of w̄ with mean 0 and covariance I, in any dimension."""

    name: ClassVar[str]
    independent: ClassVar[bool] = True
    log_concave: ClassVar[bool] = True
    draw_cost: ClassVar[float] = 0.25
    """Work per coordinate, in units of about 10 ns."""

    @property
    def nu2(self) -> float:
        """The least ν² with E exp⟨u, w̄⟩ ≤ exp(ν²‖u‖²/2) for all u; infinite for heavy tails."""
        return 1.0

    @property
    def sub_gaussian(self) -> bool:
        return math.isfinite(self.nu2)

    @property
    def log_sobolev(self) -> float | None:
        """A C with Ent f² ≤ 2C E‖∇f‖², or None where there is none or no value is known."""
        return None

    @property
    def has_log_sobolev(self) -> bool:
        return self.log_sobolev is not None

    @property
    def nu2_concentration(self) -> float:
        """The least ν² for which w̄ is ν²-sub-Gaussian and either has independent coordinates or is LS(ν²)."""
        if self.independent or self.log_sobolev is None:
            return self.nu2
        return max(self.nu2, self.log_sobolev)

    @property
    @abstractmethod
    def recipe(self) -> Recipe:
        """How to draw u, where w̄ = rotation · u."""

    def rotation(self, d: int) -> np.ndarray | None:
        """The orthogonal matrix applied to the recipe's draws; None for the identity."""
        return None

    def draw(self, rng: np.random.Generator, shape: int | tuple[int, ...]) -> np.ndarray:
        """Independent vectors along the last axis. For n scalars, ask for shape (n, 1)."""
        from lemmaprobe.compiled.draws import fill

        out = np.empty(shape)
        if out.size == 0:
            return out
        d = out.shape[-1] if out.ndim else 1
        if is_steered(rng):
            out = draw_steered(rng, self.recipe, out.shape or (1,)).reshape(out.shape)
        else:
            fill(rng, *self.recipe, out.reshape(-1), out.size // d, d, 1)
        rotation = self.rotation(d)
        return out if rotation is None else (out.reshape(-1, d) @ rotation.T).reshape(out.shape)

    def log_mgf(self, u: ArrayLike) -> np.ndarray:
        """log E exp⟨u, w̄⟩ for u along the last axis, with full relative accuracy near 0."""
        return self._coordinate_log_mgf(np.abs(self._unrotated(u))).sum(axis=-1)

    def fourth_moment(self, u: ArrayLike = 1.0) -> np.ndarray:
        """E⟨u, w̄⟩⁴ for u along the last axis."""
        squares = self._unrotated(u) ** 2
        return 3 * squares.sum(axis=-1) ** 2 + (self._kurtosis - 3) * (squares**2).sum(axis=-1)

    def quadratic_variance(self, B: ArrayLike) -> float:
        """Var(w̄ᵀBw̄) for symmetric B."""
        B = self._unrotated(self._unrotated(B).T)
        diagonal = np.diag(B)
        off_diagonal = B - np.diag(diagonal)
        return float(2 * np.sum(off_diagonal**2) + (self._kurtosis - 1) * np.sum(diagonal**2))

    def _unrotated(self, u: ArrayLike) -> np.ndarray:
        u = np.atleast_1d(np.asarray(u, dtype=float))
        rotation = self.rotation(u.shape[-1])
        return u if rotation is None else u @ rotation

    @property
    @abstractmethod
    def _kurtosis(self) -> float:
        """The fourth moment in one dimension."""

    @abstractmethod
    def _coordinate_log_mgf(self, slope: np.ndarray) -> np.ndarray:
        """The log-MGF in one dimension, entrywise, for slope ≥ 0."""
