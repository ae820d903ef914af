import numpy as np
import pytest

from lemmaprobe.engine.steering.steered import Steering, Unsteerable
from lemmaprobe.engine.steering.traced import margin_of


def steer(draw):
    return Steering.of(lambda rng, n: [draw(rng, n)], np.random.default_rng(0))


def walk(rng, n):
    x = np.zeros(n)
    for _ in range(3):
        step = rng.standard_normal(n)
        step *= 2
        x += step
    return x / 2


@pytest.mark.parametrize("n", [1, 3, 50])
@pytest.mark.parametrize(
    "draw",
    [
        lambda rng, n: rng.standard_normal((n, 3)).sum(1),
        lambda rng, n: rng.standard_normal((3, n)).sum(0),
        lambda rng, n: rng.standard_normal((3, n, 1)).sum((0, 2)),
        lambda rng, n: rng.standard_normal(3 * n).reshape(n, 3).sum(1),
        lambda rng, n: rng.standard_normal(3 * n).reshape(3, n).sum(0),
        lambda rng, n: rng.normal(rng.normal(rng.normal(size=n))),
        lambda rng, n: np.array([rng.normal(size=2).sum() + rng.normal() for _ in range(n)]),
        walk,
    ],
)
def test_each_row_is_made_from_its_own_normals(draw, n):
    z = np.random.default_rng(1).standard_normal((n, 3))
    before = z.copy()
    np.testing.assert_allclose(steer(draw)(z)[0], before.sum(1))
    assert (z == before).all()


def test_margins_settle_the_layout_of_an_event_that_never_happens():
    steering = steer(lambda rng, n: rng.standard_normal(2 * n).reshape(2, n).sum(0) > 30)
    (event,) = steering(np.array([[1.0, 2], [20, 30]]), margins=True)
    assert margin_of(event).tolist() == [-27, 20]


def test_uniforms_reach_far_down_and_never_reach_one():
    z = np.array([[-9.3], [-9.2], [35]])
    assert steer(lambda rng, n: rng.random(n) < 1e-20)(z)[0].tolist() == [True, False, False]
    assert steer(lambda rng, n: rng.random(n, np.float32))(z)[0].max() < 1


@pytest.mark.parametrize("margins", [False, True])
def test_only_discrete_values_tie(margins):
    coins = steer(lambda rng, n: (rng.random((n, 5)) < 0.5).mean(1) - 0.5 >= 0.1)
    assert coins(np.array([[-1.0, -1, -1, 1, 1]]), margins)[0].all()
    normal = steer(lambda rng, n: rng.standard_normal(n) >= 1)
    assert not normal(np.array([[1 - 2e-16]]), margins)[0].any()


@pytest.mark.parametrize(
    "draw",
    [
        lambda rng, n: rng.normal(size=n) + rng.normal(),
        lambda rng, n: np.sort(rng.normal(size=n)),
        lambda rng, n: rng.normal(size=n).cumsum() > 100,
        lambda rng, n: (x := rng.normal(size=n)) - x.mean(),
        lambda rng, n: (x := rng.normal(size=9 * n))[x > 0][:n],
        lambda rng, n: np.asarray(rng.normal(size=2 * n)).reshape(2, n).sum(0) > 100,
        lambda rng, n: rng.normal(size=n) + np.random.Generator(rng.bit_generator).random(n),
        lambda rng, n: rng.spawn(1)[0].normal(size=n),
        lambda rng, n: rng.integers(2**62, size=n) % 2,
        lambda rng, n: rng.normal(size=(n, 10**9)),
        lambda rng, n: np.ones(n),
        lambda rng, n: 1 / 0,
    ],
)
def test_draws_that_cannot_be_steered(draw):
    assert steer(draw) is None


@pytest.mark.parametrize("later", [[], [1, 1], [2]], ids=["fewer", "more", "wider"])
def test_a_later_departure_raises(later):
    def draw(rng, n):
        x = rng.normal(size=n)
        return x + sum(rng.normal(size=(n, d)).sum(1) for d in (later if x.max() > 20 else [1]))

    with pytest.raises(Unsteerable):
        steer(draw)(np.full((4, 2), 30.0))
