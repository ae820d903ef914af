import numpy as np
import pytest

from lemmaprobe import linalg


def awkward_stack(rows, columns):
    """Dense, zero, identity, rank-one, graded, nearly diagonal and small-integer matrices."""
    rng = np.random.default_rng(rows)
    dense = rng.standard_normal((75, rows, columns))
    identity = np.eye(rows, columns)
    graded = dense * np.logspace(0, -40, columns) * np.logspace(0, -40, rows)[:, None]
    sparse = rng.integers(-1, 2, dense.shape) * (rng.random(dense.shape) < 0.3)
    others = [
        identity + 1e-9 * dense,
        identity + 1e-170 * dense,
        dense[:, :, :1] * dense[:, :1],
        graded,
        sparse,
    ]
    return np.concatenate([dense, [0 * identity, identity], *others])


@pytest.mark.parametrize("scale", [1, 1e-200, 1e200])
@pytest.mark.parametrize("shape", [(1, 1), (2, 2), (3, 3), (1, 5), (5, 2), (4, 7), (17, 17)])
def test_norms_match_the_svd(shape, scale):
    stack = awkward_stack(*shape)
    values = np.linalg.svd(stack, compute_uv=False)
    for p in (1, 2, 3.5, np.inf):
        expected = np.linalg.norm(values, p, axis=-1)
        np.testing.assert_allclose(linalg.schatten_norm(scale * stack, p) / scale, expected, rtol=1e-13)


@pytest.mark.parametrize("d", [1, 2, 3, 4, 5, 8, 13, 32, 70])
def test_extreme_eigenvalues_match_lapack(d):
    stack = awkward_stack(d, d)
    stack = stack + stack.mT
    values = np.linalg.eigvalsh(stack)
    norms = np.abs(values).max(axis=-1)
    assert np.all(np.abs(linalg.min_eigenvalue(stack) - values[:, 0]) <= 1e-13 * norms)
    assert np.all(np.abs(linalg.max_eigenvalue(stack) - values[:, -1]) <= 1e-13 * norms)
    np.testing.assert_allclose(linalg.symmetric_norm(stack), norms, rtol=1e-13)


@pytest.mark.parametrize("norm", [linalg.operator_norm, linalg.symmetric_norm, linalg.frobenius_norm])
def test_shapes_and_bad_entries(norm):
    stack = np.ones((2, 40, 4, 4))
    stack[0, 1, 2, 1], stack[1, 0, 0, 0] = np.nan, np.inf
    expected = np.full((2, 40), 4.0)
    expected[0, 1] = expected[1, 0] = np.nan
    np.testing.assert_allclose(norm(stack), expected)
    assert norm(np.ones((4, 4))) == pytest.approx(4)
    assert norm(np.ones((0, 4, 4))).shape == (0,)
    with pytest.raises(ValueError, match="real matrices"):
        norm(np.ones(3))


def test_a_large_exponent_does_not_overflow():
    assert linalg.schatten_norm(np.diag([30.0, 20, 10]), 5000) == pytest.approx(30)
