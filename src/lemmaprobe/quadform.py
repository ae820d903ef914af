"""Both tails of a Gaussian quadratic form Q = Σ weights_j (g_j + shifts_j)², to a small relative error.

P(Q > x) is the integral of E exp(s(Q − x)) / (2πi s) up a line Re s > 0. The contour used here crosses the
real axis at the integrand's saddle point, so the size of the answer factors out and nothing cancels. From
there it follows a hyperbola, on which the trapezoidal rule converges geometrically.
"""

import math
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lemmaprobe.errors import ConditioningError

__all__ = ["Probability", "gaussian_form_cdf", "gaussian_form_sf", "quadratic_form_cdf", "quadratic_form_sf"]

Floats = NDArray[np.floating]

_TOLERANCE = 1e-6  # a larger relative error is refused
_AIM = 1e-8  # the relative error at which the quadrature stops
_EPS = sys.float_info.epsilon
_TINY = sys.float_info.min
_BEND = math.tan(math.pi / 8)  # midway between upright and the 45° at which a Gaussian factor stops decaying
_COARSE_STEP = 0.5
_NEGLIGIBLE = -34.0  # log of the integrand, relative to the saddle, at which the contour is cut


class Probability(NamedTuple):
    """A computed probability and an estimate of its absolute error, for `exact(p.value, error=p.error)`."""

    value: float
    error: float

    def __float__(self) -> float:
        return self.value


def quadratic_form_cdf(x: float, weights: ArrayLike, shifts: ArrayLike | None = None) -> Probability:
    """P(Σ weights_j (g_j + shifts_j)² ≤ x) for independent standard normal g_j.

    Raises ConditioningError where float64 cannot give a relative error of 1e-6. A probability that underflows
    comes back as 0, with the least normal float as its error.
    """
    return _trusted(_tails(x, weights, shifts)[0])


def quadratic_form_sf(x: float, weights: ArrayLike, shifts: ArrayLike | None = None) -> Probability:
    """P(Σ weights_j (g_j + shifts_j)² > x), as accurate in its own tail as `quadratic_form_cdf`."""
    return _trusted(_tails(x, weights, shifts)[1])


def gaussian_form_cdf(
    x: float, matrix: ArrayLike, mean: ArrayLike | None = None, cov: ArrayLike | None = None
) -> Probability:
    """P(yᵀ matrix y ≤ x) for y ~ N(mean, cov), by default N(0, I). `cov` must be positive definite."""
    return _bracketed(quadratic_form_cdf, x, *_diagonalize(matrix, mean, cov))


def gaussian_form_sf(
    x: float, matrix: ArrayLike, mean: ArrayLike | None = None, cov: ArrayLike | None = None
) -> Probability:
    """P(yᵀ matrix y > x) for y ~ N(mean, cov), by default N(0, I). `cov` must be positive definite."""
    return _bracketed(quadratic_form_sf, x, *_diagonalize(matrix, mean, cov))


def _trusted(p: Probability) -> Probability:
    if not p.error <= max(_TOLERANCE * p.value, _TINY):
        raise ConditioningError(
            f"float64 gives this quadratic form's probability only as {p.value:.6g} ± {p.error:.2g}"
        )
    return p


def _finite(name: str, values: ArrayLike, shape: tuple[int, ...]) -> Floats:
    array = np.asarray(values, dtype=float)
    if array.shape != shape:
        raise ValueError(f"{name} must have shape {shape}, got {array.shape}")
    if not np.isfinite(array).all():
        raise ValueError(f"{name} must be finite, got {array}")
    return array


def _diagonalize(
    matrix: ArrayLike, mean: ArrayLike | None, cov: ArrayLike | None
) -> tuple[Floats, Floats, Floats]:
    """The weights, how far rounding may have moved each, and the shifts."""
    n = len(np.atleast_1d(matrix))
    form = _finite("matrix", matrix, (n, n))
    centre = np.zeros(n) if mean is None else _finite("mean", mean, (n,))
    size, condition = np.abs(form), 1.0
    if cov is not None:
        cov = _finite("cov", cov, (n, n))
        try:
            root = np.linalg.cholesky(cov)
        except np.linalg.LinAlgError:
            raise ValueError("cov must be positive definite") from None
        scales = np.sqrt(np.diag(cov))
        correlation = cov / np.outer(scales, scales)
        if not np.allclose(correlation, correlation.T, rtol=0, atol=1e-12):
            raise ValueError("cov must be symmetric")
        condition = np.linalg.cond(correlation)
        form, size = root.T @ form @ root, np.abs(root).T @ size @ np.abs(root)
        centre = np.linalg.solve(root, centre)
    weights, axes = np.linalg.eigh((form + form.T) / 2)
    return weights, 4 * _EPS * (condition * np.abs(weights) + np.linalg.norm(size)), axes.T @ centre


def _bracketed(
    tail: Callable[[float, Floats, Floats], Probability],
    x: float,
    weights: Floats,
    slack: Floats,
    shifts: Floats,
) -> Probability:
    """Q rises with each weight, so the tails at weights ± slack enclose the true one."""
    one, other = tail(x, weights - slack, shifts), tail(x, weights + slack, shifts)
    error = abs(one.value - other.value) / 2 + max(one.error, other.error)
    return _trusted(Probability((one.value + other.value) / 2, error))


def _tails(x: float, weights: ArrayLike, shifts: ArrayLike | None) -> tuple[Probability, Probability]:
    """P(Q ≤ x) and P(Q > x). The one on the far side of the mean is integrated; the other is the rest."""
    x = float(x)
    if math.isnan(x):
        raise ValueError("x must be a number, got nan")
    w = _finite("weights", weights, (np.size(weights),))
    b = np.zeros_like(w) if shifts is None else _finite("shifts", shifts, w.shape)
    w, b = w[w != 0], b[w != 0]
    never, always = Probability(0.0, 0.0), Probability(1.0, 0.0)
    if x == math.inf or (x >= 0 and (w < 0).all()):
        return always, never
    if x == -math.inf or (x <= 0 and (w > 0).all()):
        return never, always

    w, group, counts = np.unique(w, return_inverse=True, return_counts=True)
    with np.errstate(all="ignore"):  # an overflow shows up as an error estimate that is refused
        squares = np.bincount(group, b * b)
        sign = 1 if x >= w @ (counts + squares) else -1
        far = _upper_tail(_Form(sign * x, sign * w, counts / 2, squares / 2))
    near = Probability(1 - far.value, far.error + _EPS)
    return (near, far) if sign > 0 else (far, near)


@dataclass(frozen=True)
class _Form:
    """Q − x, with equal weights merged.

    log E exp(s(Q − x)) = Σ [−half_counts · log(1 − 2sw) + half_squares · 2sw/(1 − 2sw)] − sx.
    """

    x: float
    weights: Floats
    half_counts: Floats
    half_squares: Floats

    def tilted(self, log_gap: float) -> "_Integrand":
        """The integrand around s = 1/(2 max(w, 0) + gap), a form in which 1 − 2sw does not cancel."""
        top, gap = max(self.weights.max(), 0.0), math.exp(log_gap)
        inverse_s = 2 * top + gap
        distances = gap + 2 * (top - self.weights)
        rates, stretches = 2 * self.weights / distances, inverse_s / distances
        drift = self.x / inverse_s
        terms = np.concatenate([self.half_counts * np.log(stretches), self.half_squares * rates, [-drift]])
        rounding = 8 * _EPS * (np.abs(terms).sum() + self.half_counts.sum() + 8)
        return _Integrand(
            rates, self.half_counts, self.half_squares * stretches, drift, terms.sum(), rounding
        )


@dataclass(frozen=True)
class _Integrand:
    """The integrand at s(1 + z), divided by its value at s.

    With a = rates it is exp(Σ [−powers · log(1 − az) + poles · az/(1 − az)] − drift · z) / (1 + z).
    """

    rates: Floats
    powers: Floats
    poles: Floats
    drift: float
    log_chernoff: float  # log E exp(s(Q − x)), which bounds log P(Q > x)
    rounding: float  # the absolute error of that logarithm

    @property
    def slope(self) -> float:
        return float(self.rates @ (self.powers + self.poles) - self.drift - 1)

    @property
    def chernoff(self) -> Probability:
        """What is known without integrating."""
        return Probability(0.0, max(float(np.exp(self.log_chernoff + self.rounding)), _TINY))

    def log_along(self, u: Floats, bend: float) -> NDArray[np.complex128]:
        """log(integrand · dz/(i du)) on the hyperbola z = width · (i sinh u + bend · (cosh u − 1))."""
        width = (self.rates**2 @ (self.powers + 2 * self.poles) + 1) ** -0.5
        z = width * (1j * np.sinh(u) + 2 * bend * np.sinh(u / 2) ** 2)
        # Real arithmetic: NumPy's complex logarithm is several times slower.
        real, imag = np.outer(z.real, self.rates), np.outer(z.imag, self.rates)
        rest = 1 - real
        modulus = rest**2 + imag**2
        log = -np.log(modulus) @ self.powers / 2 + 1j * (np.arctan2(imag, rest) @ self.powers)
        if self.poles.any():
            log += ((real * rest - imag**2) / modulus) @ self.poles + 1j * ((imag / modulus) @ self.poles)
        return log - self.drift * z + np.log(width * (np.cosh(u) - 1j * bend * np.sinh(u)) / (1 + z))


def _upper_tail(form: _Form) -> Probability:
    integrand = _at_saddle(form)
    best = integrand.chernoff
    if best.error == _TINY:
        return best
    # Far out exp(−sx) decides which way to bend, unless small weights with large shifts act as a constant.
    toward_decay = math.copysign(_BEND, form.x)
    for bend in (toward_decay, -toward_decay, 0.0):
        integral, error = _integrate(integrand, bend)
        if integral > error:
            value = float(np.exp(integrand.log_chernoff + math.log(integral)))
            found = Probability(value, max(value * float(error / integral + integrand.rounding), _TINY))
            best = min(best, found, key=lambda p: p.error)
            if error <= _AIM * integral:
                break
    return best


def _at_saddle(form: _Form) -> _Integrand:
    """The integrand at its minimum on the real axis, unless the tail underflows or float64 ends first."""
    from scipy.optimize import brentq

    log_gap = math.log(np.abs(form.weights).max())
    integrand = form.tilted(log_gap)
    step = math.copysign(3.0, integrand.slope)
    while integrand.chernoff.error > _TINY and abs(log_gap + step) < 705:
        before, log_gap = log_gap, log_gap + step
        previous, integrand = integrand, form.tilted(log_gap)
        if -math.inf < previous.slope * integrand.slope <= 0:
            return form.tilted(brentq(lambda v: form.tilted(v).slope, before, log_gap, xtol=1e-13))
    return integrand


def _integrate(integrand: _Integrand, bend: float) -> tuple[float, float]:
    """The integral over 2πi and its error, by the trapezoidal rule with ever halved steps."""
    logs = integrand.log_along(_COARSE_STEP * np.arange(12), bend)
    peak = logs[0].real
    while len(logs) < 256 and (logs.real > peak + _NEGLIGIBLE).all() and logs[-1].real < peak:
        logs = np.append(logs, integrand.log_along(_COARSE_STEP * (len(logs) + np.arange(len(logs))), bend))
    # Cut at the first negligible node, or the lowest. A contour straight up from there adds next to nothing.
    panels = int(np.argmin(np.maximum(logs.real, peak + _NEGLIGIBLE)))
    values = np.exp(logs[: panels + 1]) / math.pi
    cut_error = 16 * abs(values[-1])
    step = _COARSE_STEP
    integral, error = step * (values.real.sum() - values[0].real / 2), math.inf
    if not cut_error < _TOLERANCE * abs(values[0]):
        return 0.0, error
    for halvings in range(7):
        midpoints = np.exp(integrand.log_along(step * (np.arange(panels) + 0.5), bend)) / math.pi
        step, panels = step / 2, panels * 2
        coarser, integral = integral, integral / 2 + step * midpoints.real.sum()
        error = abs(integral - coarser) + 64 * _EPS * step * np.abs(midpoints).sum()
        if halvings and error <= _AIM * integral:  # two coarse rules may agree by chance
            break
    return float(integral), float(error + cut_error)
