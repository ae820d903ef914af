"""Ordinary claims that invite a wrong verdict. An id says true (t-), false (f-) or miswritten (x-)."""

import math

import numpy as np
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import stats

from lemmaprobe import claim, curve, exact, lesssim, mean, probability, psd_leq

some = {"d": st.integers(1, 8)}


@claim("f-steps", given={"delta": st.floats(1e-12, 0.5)})
def steps(delta):
    "The left side reaches 28. Its steps are not rounding."
    return exact(math.ceil(math.log(1 / delta))) <= 17


@claim("f-bound-method", given={"cdf": st.floats(1, 5).map(lambda s: stats.norm(0, s).cdf)})
def bound_method(cdf):
    "False for s > 1.19. All the methods have one name."
    return exact(cdf(1.0)) >= 0.8


@claim("f-beside-lesssim", given={"d": st.integers(1, 4)}, limits={"d": [4, 16, 64, 256, 1024]})
def beside_lesssim(d):
    "False by 8% at the last rung."
    scale = 1.08 if d == 1024 else 0.5
    return [lesssim(exact(1), 1), mean(lambda rng, n: scale * rng.exponential(1, n)) <= 1]


large = st.integers(1, 40).flatmap(
    lambda d: arrays(float, (d, d), elements=st.floats(-1, 1), fill=st.nothing())
)


@claim("f-large-array", given={"A": large}, cost=1e6)
def large_array(A):
    "False from order 33. That takes more choices than Hypothesis's buffer holds."
    return exact(np.linalg.norm(A, 2)) <= 32


@claim("t-loewner-range")
def loewner_range():
    "I <= 1.5 I. Without the declared range it would look false."

    def draw(rng, n):
        return (rng.random((n, 2)) + (rng.random((n, 1)) < 1e-9) * 1e9)[:, :, None] * np.eye(2)

    return psd_leq(np.eye(2), mean(draw, low=0, high=1 + 1e9))


@claim("t-array-range")
def array_range():
    "An array of ranges, and arithmetic on the mean."
    return 2 * mean(lambda rng, n: rng.random((n, 2)), 0, np.array([1.0, 2.0])) <= 1.5


@claim("f-series", given={"x": st.floats(0.1, 1)})
def series(x):
    "exp x <= 1 + x. The loop never ends when the processor rounds upward."
    total, term, k = 1.0, x, 1
    while total + term != total:
        total, k = total + term, k + 1
        term *= x / k
    return exact(total) <= 1 + x


@claim("t-domain", given={"x": st.floats(0, 1, exclude_min=True)})
def domain(x):
    "Beside 0 it raises, in words that depend on the version of Python."
    return exact(math.log(1 - math.cos(x))) <= 2 * math.log(x)


@claim("f-bad-curve", given={"x": st.floats(0, 1)})
def bad_curve(x):
    "A malformed plot must not hide the refutation."
    curve("c", [1, 2, 3], [1, 2])
    return exact(x) <= 0.5


@claim("x-shared-matrix", given=some)
def shared_matrix(d):
    "True as meant, but the batch axis of A was forgotten."

    def draw(rng, n):
        A = rng.standard_normal((d, d))
        return ((rng.standard_normal((n, d)) @ A) ** 2).sum(1)

    return mean(draw, low=0) <= 1.2 * d * d


@claim("x-wrong-axis", given={"T": st.integers(1, 50)})
def wrong_axis(T):
    "True as meant, but the sum runs over the batch."
    return probability(lambda rng, n: rng.standard_normal((n, T)).cumsum(axis=0)[:, -1] > 0) <= 0.5


@claim("x-random-body", given=some)
def random_body(d):
    "Randomness in the body."
    return exact((np.random.randn(100, d) ** 2).sum(1).mean()) <= d  # noqa: NPY002


@claim("f-worst-ratio", given={"d": st.integers(1, 64), "t": st.floats(0.5, 3)})
def worst_ratio(d, t):
    "The worst ratio is 7.15, at d = 64 and t = 3."
    return probability(lambda rng, n: np.abs(rng.standard_normal((n, d))).max(axis=1) >= t) <= 2 * np.exp(
        -t * t / 2
    )


@claim("t-constant-zero", given={"h": st.floats(0, 2)}, limits={"m": [8, 32, 128, 512]})
def constant_zero(h, m):
    "The first rung shows the constant to exceed 1."

    def draw(rng, n):
        x = rng.standard_normal((n, m))
        e = np.sqrt(1 + h * x**2) * rng.standard_normal((n, m))
        return m * ((x * e).sum(1) / (x * x).sum(1)) ** 2 / 2

    return lesssim(abs(mean(draw, low=0) - 0.5 * (1 + 3 * h)), m**-0.5)
