"""A `Generator` that makes every value from standard normals that it is handed."""

import inspect
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from lemmaprobe.engine.steering import continuous, discrete
from lemmaprobe.engine.steering.layout import Shape, Unsteerable
from lemmaprobe.engine.steering.ties import CONTINUOUS, OnPaper, wrap
from lemmaprobe.engine.steering.traced import Traced

_SEED = np.random.SeedSequence(0)
_SUM_ROUNDING = 1e-12  # NumPy's own allowance for probabilities that should add up to 1


def _shape(size: Any, *parameters: Any) -> Shape:
    if size is None:
        return np.broadcast_shapes(*map(np.shape, parameters))
    return tuple(map(operator.index, size)) if np.ndim(size) else (operator.index(size),)


def _method(law: Callable[..., np.ndarray], *options: str) -> Any:
    """The method for a law that takes its normals by position only, and then NumPy's parameters."""
    signature = inspect.signature(law).parameters.values()
    normals = sum(each.kind is each.POSITIONAL_ONLY for each in signature)
    names = [each.name for each in signature][normals:]
    defaults = {each.name: each.default for each in signature if each.default is not each.empty}
    order = [*names, "size", *options]

    def method(self: "SteeredGenerator", *args: Any, **kwargs: Any) -> Any:
        given = defaults | dict(zip(order, args, strict=False)) | kwargs
        parameters = [np.asarray(given[name], dtype=float) for name in names]
        size, out = given.get("size"), given.get("out")
        shape = _shape(size, *parameters) if out is None else out.shape
        blocks = [np.atleast_1d(self.next_normals(shape)) for _ in range(normals)]
        with np.errstate(all="ignore"):
            values = law(*blocks, *parameters).reshape(shape)
            values = values.astype(given.get("dtype", values.dtype), copy=False)
        if law is continuous.random:  # rounding must not reach 1
            np.minimum(values, 1 - np.finfo(values.dtype).epsneg, out=values)
        if out is not None:
            out[...] = values
            return wrap(np.asarray(out), self._kind, CONTINUOUS)
        return values.item() if size is None and not shape else wrap(values, self._kind, CONTINUOUS)

    return method


class SteeredGenerator(np.random.Generator):
    """How many normals a call takes depends on its shapes alone, never on the values of its parameters."""

    def __init__(self, next_normals: Callable[[Shape], np.ndarray], margins: bool) -> None:
        super().__init__(np.random.SFC64(_SEED))
        self.next_normals = next_normals
        self._kind = Traced if margins else OnPaper
        self._start = self._position()

    @property
    def was_bypassed(self) -> bool:
        """Whether anything was taken from the bit generator."""
        return self._position() != self._start

    def _position(self) -> tuple[int, int]:
        bits: Any = self.bit_generator
        return int(bits.state["state"]["state"][3]), bits.seed_seq.n_children_spawned

    random = _method(continuous.random, "dtype", "out")
    standard_normal = _method(continuous.standard_normal, "dtype", "out")
    standard_exponential = _method(continuous.standard_exponential, "dtype", "method", "out")
    standard_gamma = _method(continuous.standard_gamma, "dtype", "out")
    standard_cauchy = _method(continuous.standard_cauchy)
    standard_t = _method(continuous.standard_t)
    beta = _method(continuous.beta)
    chisquare = _method(continuous.chisquare)
    exponential = _method(continuous.exponential)
    f = _method(continuous.f)
    gamma = _method(continuous.gamma)
    gumbel = _method(continuous.gumbel)
    laplace = _method(continuous.laplace)
    logistic = _method(continuous.logistic)
    lognormal = _method(continuous.lognormal)
    noncentral_chisquare = _method(continuous.noncentral_chisquare)
    noncentral_f = _method(continuous.noncentral_f)
    normal = _method(continuous.normal)
    pareto = _method(continuous.pareto)
    power = _method(continuous.power)
    rayleigh = _method(continuous.rayleigh)
    triangular = _method(continuous.triangular)
    uniform = _method(continuous.uniform)
    vonmises = _method(continuous.vonmises)
    wald = _method(continuous.wald)
    weibull = _method(continuous.weibull)
    binomial = _method(discrete.binomial)
    geometric = _method(discrete.geometric)
    hypergeometric = _method(discrete.hypergeometric)
    logseries = _method(discrete.logseries)
    negative_binomial = _method(discrete.negative_binomial)
    poisson = _method(discrete.poisson)
    zipf = _method(discrete.zipf)

    def spawn(self, n_children: int) -> Any:
        raise Unsteerable("the draw spawned generators")

    def integers(
        self, low: Any, high: Any = None, size: Any = None, dtype: Any = np.int64, endpoint: bool = False
    ) -> Any:
        low, high = (0, low) if high is None else (low, high)
        low, high = np.asarray(low, dtype=np.int64), np.asarray(high, dtype=np.int64)
        z = self.next_normals(_shape(size, low, high))
        return wrap((low + discrete.below(z, high - low + endpoint)).astype(dtype, copy=False), self._kind)

    def choice(
        self,
        a: Any,
        size: Any = None,
        replace: bool = True,
        p: Any = None,
        axis: int = 0,
        shuffle: bool = True,
    ) -> Any:
        count, shape = np.shape(a)[axis] if np.ndim(a) else operator.index(a), _shape(size)
        if replace:
            z = self.next_normals(shape)
            chosen = discrete.below(z, count) if p is None else discrete.weighted(z, np.asarray(p, float))
        else:  # the first to ring among exponential clocks
            clocks = continuous.standard_exponential(self.next_normals((count,)))
            with np.errstate(divide="ignore"):
                order = np.argsort(clocks if p is None else clocks / np.asarray(p))
            chosen = order[: np.prod(shape, dtype=int)].reshape(shape)[()]
        return wrap(np.take(a, chosen, axis) if np.ndim(a) else chosen, self._kind)

    def permutation(self, x: Any, axis: int = 0) -> Any:
        x = np.asanyarray(x) if np.ndim(x) else np.arange(x)
        return wrap(np.take(x, np.argsort(self.next_normals((x.shape[axis],))), axis), self._kind)

    def shuffle(self, x: Any, axis: int = 0) -> None:
        if isinstance(x, np.ndarray):
            x[...] = self.permutation(x, axis)
        else:
            x[:] = [x[i] for i in self.permutation(len(x))]

    def permuted(self, x: Any, *, axis: int | None = None, out: Any = None) -> Any:
        x = np.asanyarray(x)
        order = np.argsort(self.next_normals(x.shape), axis)
        values = np.take_along_axis(x, order, axis).reshape(x.shape)
        if out is not None:
            out[...] = values
        return wrap(values if out is None else out, self._kind)

    def multinomial(self, n: Any, pvals: Any, size: Any = None) -> Any:
        chances = np.array(pvals, dtype=float)
        missing = 1 - chances.sum(axis=-1)
        chances[..., -1] += np.where(missing > _SUM_ROUNDING, missing, 0)  # the last takes what is left
        z = self.next_normals((*_shape(size, n, chances[..., 0]), chances.shape[-1] - 1))
        return wrap(discrete.multinomial(z, np.asarray(n), chances), self._kind)

    def multivariate_hypergeometric(
        self, colors: Any, nsample: int, size: Any = None, method: str = "marginals"
    ) -> Any:
        z = self.next_normals((*_shape(size), len(colors) - 1))
        return wrap(discrete.multivariate_hypergeometric(z, np.asarray(colors), nsample), self._kind)

    def multivariate_normal(
        self, mean: Any, cov: Any, size: Any = None, check_valid: str = "warn", tol: float = 1e-8, **_: Any
    ) -> Any:
        variances, axes = np.linalg.eigh(np.asarray(cov, dtype=float))
        root = (axes * np.sqrt(np.maximum(variances, 0))) @ axes.T
        return self.standard_normal((*_shape(size), len(root))) @ root + np.asarray(mean)

    def dirichlet(self, alpha: Any, size: Any = None) -> Any:
        z = self.next_normals((*_shape(size), len(alpha)))
        with np.errstate(all="ignore"):
            return wrap(continuous.dirichlet(z, np.asarray(alpha, dtype=float)), self._kind, CONTINUOUS)
