import numpy as np
import pytest

from lemmaprobe.errors import UsageError
from lemmaprobe.rollout.states import roll, rollout_errors

TRUTH = np.array([[1.0, 2.0, 10.0, 20.0, 30.0, 40.0]])


def fibonacci(values, generated):
    return values.sum(axis=1)


def test_closed_loop_equals_a_hand_computation():
    states = roll(fibonacci, TRUTH, window=2)
    assert states.values[0].tolist() == [[1, 2], [2, 3], [3, 5], [5, 8]]
    assert states.generated[0].tolist() == [[0, 0], [0, 1], [1, 1], [1, 1]]
    assert states.errors(fibonacci).tolist() == [[7**2, 15**2, 22**2, 27**2]]
    assert rollout_errors(fibonacci, TRUTH, window=2).tolist() == states.errors(fibonacci).tolist()
    assert states.induced().errors(fibonacci).tolist() == [[15**2, 22**2, 27**2]]


def test_scheduled_sampling_feeds_back_only_the_chosen_steps():
    states = roll(fibonacci, TRUTH, window=2, feed_back=np.array([[True, False, True]]))
    assert states.values[0].tolist() == [[1, 2], [2, 3], [3, 20], [20, 23]]
    assert states.generated[0].tolist() == [[0, 0], [0, 1], [1, 0], [0, 1]]
    assert states.targets[0].tolist() == [10, 20, 30, 40]


def test_teacher_forcing_sees_only_observed_values():
    states = roll(fibonacci, TRUTH, window=2, feed_back=False)
    assert states.values[0].tolist() == [[1, 2], [2, 10], [10, 20], [20, 30]]
    assert not states.generated.any()


def test_the_predictor_is_told_which_values_it_made():
    states = roll(lambda values, generated: generated @ [100, 200], TRUTH, window=2)
    assert states.values[0, :, -1].tolist() == [2, 0, 200, 300]


def test_overflow_is_an_error():
    with pytest.raises(UsageError, match="overflowed at step 1"):
        roll(lambda values, generated: np.inf, TRUTH, window=2)
