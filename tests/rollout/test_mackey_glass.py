import numpy as np
from scipy.integrate import solve_ivp

from lemmaprobe.rollout.mackey_glass import integrate, mackey_glass


def test_agrees_with_the_method_of_steps():
    pieces = [lambda t: [1.2]]

    def slope(t, x):
        delayed = pieces[-1](t - 17)[0]
        return 0.2 * delayed / (1 + delayed**10) - 0.1 * x

    expected = []
    for start in range(0, 17 * 20, 17):
        solved = solve_ivp(
            slope, (start, start + 17), pieces[-1](start), "DOP853", dense_output=True, rtol=1e-11, atol=1e-12
        )
        pieces.append(solved.sol)
        expected.extend(solved.sol(np.arange(start, start + 17))[0])
    np.testing.assert_allclose(integrate(17 * 20 - 1), expected, atol=1e-5)


def test_samples_every_sixth_unit_after_the_transient():
    assert mackey_glass(3).values.tolist() == integrate(1012)[[1000, 1006, 1012]].tolist()
