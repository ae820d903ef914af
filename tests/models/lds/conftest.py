import mpmath
import numpy as np
import pytest


class Reference:
    """The same system in mpmath, term by term, sharing no algorithm with the product."""

    def __init__(self, system):
        self.A, self.W = mpmath.matrix(system.A.tolist()), mpmath.matrix(system.noise_cov.tolist())
        self.d = system.d

    def gramian(self, T):
        state = total = mpmath.zeros(self.d)
        for _ in range(T):
            state = self.A * state * self.A.T + self.W
            total = total + state
        return total / T

    def stationary_cov(self):
        cells = [(i, j) for i in range(self.d) for j in range(i + 1)]
        equations = mpmath.eye(len(cells))
        for row, (i, j) in enumerate(cells):
            for column, (k, n) in enumerate(cells):
                mirrored = self.A[i, n] * self.A[j, k] if k != n else 0
                equations[row, column] -= self.A[i, k] * self.A[j, n] + mirrored
        solution = mpmath.lu_solve(equations, [self.W[cell] for cell in cells])
        result = mpmath.zeros(self.d)
        for value, (i, j) in zip(solution, cells, strict=True):
            result[i, j] = result[j, i] = value
        return result

    def sums(self, whitened_noise):
        """Σ̂ and Q̂ of one trial."""
        root, covariance, cross = self.power(self.W, 0.5), mpmath.zeros(self.d), mpmath.zeros(self.d)
        for trajectory in whitened_noise:
            state, *kicks = (root * mpmath.matrix(row.tolist()) for row in trajectory)
            for kick in kicks:
                covariance += state * state.T
                cross += kick * state.T
                state = self.A * state + kick
        samples = len(whitened_noise) * len(kicks)
        return covariance / samples, cross / samples

    @staticmethod
    def power(matrix, exponent):
        values, vectors = mpmath.eigsy(matrix)
        return vectors * mpmath.diag([value**exponent for value in values]) * vectors.T

    @staticmethod
    def assert_close(actual, expected):
        expected = np.array(mpmath.matrix(expected).tolist(), dtype=float)
        assert np.abs(actual - expected).max() <= 1e-6 * np.abs(expected).max()


@pytest.fixture(scope="session")
def reference():
    with mpmath.workdps(150):
        yield Reference
