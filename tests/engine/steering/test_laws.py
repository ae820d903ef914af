import mpmath
import numpy as np
import pytest
from scipy import stats
from scipy.special import ndtr

from lemmaprobe.engine.steering.steered import Steering

GRID = np.linspace(-13.4, 13.4, 301) + 0.003  # tails of 3e-41


def steer(draw):
    steering = Steering.of(draw, np.random.default_rng(0))
    assert steering is not None
    return steering


def quantiles(name, parameters, z):
    return np.asarray(steer(lambda rng, n: getattr(rng, name)(*parameters, size=n))(z[:, None]))


def drawn(draw, n=20_000):
    steering = steer(draw)
    return np.asarray(steering(np.random.default_rng(1).standard_normal((n, steering.width))))


CONTINUOUS = [
    ("random", (), stats.uniform()),
    ("uniform", (-2, 3), stats.uniform(-2, 5)),
    ("normal", (1, 2), stats.norm(1, 2)),
    ("lognormal", (1, 2), stats.lognorm(2, scale=np.e)),
    ("exponential", (3,), stats.expon(scale=3)),
    ("rayleigh", (2,), stats.rayleigh(scale=2)),
    ("weibull", (0.7,), stats.weibull_min(0.7)),
    ("pareto", (2.5,), stats.lomax(2.5)),
    ("power", (3,), stats.powerlaw(3)),
    ("gumbel", (1, 2), stats.gumbel_r(1, 2)),
    ("laplace", (1, 2), stats.laplace(1, 2)),
    ("logistic", (1, 2), stats.logistic(1, 2)),
    ("standard_cauchy", (), stats.cauchy()),
    *[("triangular", (0, 4 * c, 4), stats.triang(c, 0, 4)) for c in (0.25, 0.75, 1)],
    *[("gamma", (a, 2), stats.gamma(a, scale=2)) for a in (0.2, 1, 7.5, 1e4)],
    ("chisquare", (3,), stats.chi2(3)),
    *[("beta", ab, stats.beta(*ab)) for ab in [(0.5, 0.5), (2, 5), (1, 1000), (300, 0.3), (3, 3), (40, 60)]],
    *[("f", dfs, stats.f(*dfs)) for dfs in [(3, 7), (10, 1)]],
    *[("standard_t", (df,), stats.t(df)) for df in (0.7, 2, 5, 9, 30, 1e5)],
]


@pytest.mark.parametrize("rows", [slice(None), slice(None, None, 5)], ids=["table", "direct"])
@pytest.mark.parametrize(("name", "parameters", "law"), CONTINUOUS)
def test_continuous_quantiles_are_right_in_both_tails(name, parameters, law, rows):
    z = GRID[rows]
    x = quantiles(name, parameters, z)
    less, more = x - 1e-6 * abs(x), x + 1e-6 * abs(x)
    lower = (law.cdf(less) <= ndtr(z)) & (ndtr(z) <= law.cdf(more))
    upper = (law.sf(more) <= ndtr(-z)) & (ndtr(-z) <= law.sf(less))
    assert np.where(z < 0, lower, upper).all()


DISCRETE = [
    *[("binomial", np_, stats.binom(*np_)) for np_ in [(1, 0.5), (100, 0.9), (50, 1e-12), (10**7, 0.3)]],
    *[("binomial", np_, stats.binom(*np_)) for np_ in [(0, 0.5), (5, 0), (5, 1)]],
    *[("poisson", (rate,), stats.poisson(rate)) for rate in (0, 1e-9, 3, 700)],
    *[("negative_binomial", np_, stats.nbinom(*np_)) for np_ in [(2.5, 0.3), (1, 0.001)]],
    ("geometric", (0.01,), stats.geom(0.01)),
    ("hypergeometric", (70, 130, 90), stats.hypergeom(200, 70, 90)),
    ("integers", (-3, 9), stats.randint(-3, 9)),
]


@pytest.mark.parametrize(("name", "parameters", "law"), DISCRETE)
def test_discrete_quantiles_are_exact_in_both_tails(name, parameters, law):
    k = quantiles(name, parameters, GRID)
    lower = (law.cdf(k - 1) < ndtr(GRID)) & (ndtr(GRID) <= law.cdf(k))
    upper = (law.sf(k) <= ndtr(-GRID)) & (ndtr(-GRID) < law.sf(k - 1))
    assert k.dtype == np.int64
    assert np.where(GRID < 0, lower, upper).all()


@pytest.mark.parametrize(("name", "parameters", "law"), [*CONTINUOUS, *DISCRETE, ("zipf", (1.5,), None)])
def test_values_rise_and_stay_finite(name, parameters, law):
    x = quantiles(name, parameters, np.linspace(-35, 35, 141))
    assert np.isfinite(x).all()
    assert (x[1:] >= x[:-1]).all()


def test_zipf_tail():
    z = np.array([1.0, 3, 7, 13])
    for k, tail in zip(quantiles("zipf", (6,), z).tolist(), ndtr(-z), strict=True):
        with mpmath.workdps(80):
            assert mpmath.zeta(6, k + 1) <= tail * mpmath.zeta(6) < mpmath.zeta(6, k)


@pytest.mark.parametrize("kappa", [0, 2, 400])
def test_von_mises_tail(kappa):
    def mass(start):
        return mpmath.quad(lambda t: mpmath.exp(kappa * mpmath.cos(t)), np.linspace(start, np.pi, 5))

    z = np.array([0.5, 2, 5, 13 if kappa > 100 else 3])
    tails = [float(mass(x) / mass(0) / 2) for x in quantiles("vonmises", (0, kappa), z)]
    np.testing.assert_allclose(tails, ndtr(-z), rtol=2e-4)


def test_choice_reaches_tiny_weights_at_both_ends():
    steering = steer(lambda rng, n: rng.choice([5, 6, 7], n, p=[1e-30, 1, 1e-30]))
    assert steering(np.array([[-11.5], [-11.4], [11.4], [11.5]])).tolist() == [5, 6, 6, 7]


def shuffled(rng, items):
    rng.shuffle(items)
    return items


DRAWS = [
    lambda rng, n: rng.wald(2, 3, n),
    lambda rng, n: rng.vonmises(3, 1.5, n),
    lambda rng, n: rng.zipf(1.05, n),
    lambda rng, n: rng.logseries(0.9, n),
    lambda rng, n: rng.noncentral_chisquare(0.5, 3, n),
    lambda rng, n: rng.noncentral_f(3, 5, 2, n),
    lambda rng, n: rng.dirichlet([0.05, 1, 4], n),
    lambda rng, n: rng.multinomial(20, [0.2, 0, 0.5, 0.1], n),
    lambda rng, n: rng.multinomial(rng.poisson(5, n), [0.3, 0.7]),
    lambda rng, n: rng.multivariate_hypergeometric([5, 10, 3], 7, n),
    lambda rng, n: rng.multivariate_normal([1, 2], [[2, -1], [-1, 1]], n, method="cholesky"),
    lambda rng, n: rng.permuted(np.tile([1, 2, 5], (n, 1)), axis=1),
    lambda rng, n: rng.choice([[1, 2], [3, 5], [0, 9]], n, p=[0.2, 0.3, 0.5]),
    lambda rng, n: rng.integers([1, 5], 7, (n, 2), np.int8, endpoint=True),
    lambda rng, n: rng.poisson(rng.gamma(2, 30, n)),
    lambda rng, n: rng.binomial(rng.integers(0, 9, n), 0.3),
    lambda rng, n: rng.beta(1 + rng.random(n), 2),
    lambda rng, n: rng.chisquare([1, 5, 9], (n, 3)),
    lambda rng, n: rng.standard_gamma(2, dtype=np.float32, out=np.empty(n, np.float32)),
    lambda rng, n: stats.skewnorm.rvs(3, size=n, random_state=rng),
    lambda rng, n: stats.truncnorm(-1, 2).rvs((n, 2), random_state=rng),
    lambda rng, n: stats.bernoulli.rvs(0.3, size=n, random_state=rng),
    lambda rng, n: stats.wishart(4, np.eye(2)).rvs(n, random_state=rng)[:, 0],
    lambda rng, n: np.array([rng.permutation(4) for _ in range(n)]),
    lambda rng, n: np.array([shuffled(rng, [1, 2, 7]) for _ in range(n)]),
    lambda rng, n: np.array([rng.choice(3, 2, replace=False, p=[0.6, 0.3, 0.1]) for _ in range(n)]),
    lambda rng, n: np.array([rng.normal() + rng.integers(3) + rng.choice([1, 4]) for _ in range(n)]),
]


@pytest.mark.parametrize("draw", DRAWS)
def test_draws_have_the_law_that_numpy_gives_them(draw):
    n = 5000
    ours, theirs = drawn(draw, n), draw(np.random.default_rng(2), n)
    assert (ours.shape, ours.dtype) == (theirs.shape, theirs.dtype)
    ours, theirs = ours.reshape(n, -1), theirs.reshape(n, -1)
    mixture = np.arange(1, ours.shape[1] + 1)
    for a, b in [*zip(ours.T, theirs.T, strict=True), (ours @ mixture, theirs @ mixture)]:
        assert stats.ks_2samp(a, b, method="asymp").pvalue > 1e-4
