"""From strategies to stored instances and back. The first test is the canary for Hypothesis's internals."""

import subprocess
import sys
from dataclasses import dataclass
from fractions import Fraction

import msgspec
import numpy as np
import pytest
from hypothesis import assume, event, note, target
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import stats

from lemmaprobe import claim, exact, holds, mean
from lemmaprobe.engine.instances import choices
from lemmaprobe.engine.instances.adapter import Backend, build
from lemmaprobe.engine.instances.keys import as_key, canonical
from lemmaprobe.engine.verdict.replay import replay
from lemmaprobe.results import Instance


@dataclass(frozen=True)
class Box:
    side: float


def test_the_backend_sees_ranges_through_combinators():
    strategies = {
        "mapped": st.floats(1, 3).map(lambda x: -x),
        "nested": st.integers(2, 5).flatmap(lambda n: st.integers(n, 2 * n)),
        "either": st.one_of(st.none(), st.sampled_from("abc")),
        "listed": st.lists(st.integers(0, 7), min_size=1, max_size=3),
    }
    highest = build(strategies, Backend({}, choices.corner(lambda: True)))
    assert highest == {"mapped": -3.0, "nested": 10, "either": "c", "listed": [7, 7, 7]}
    assert build(strategies, Backend({}, choices.simplest)) == {
        "mapped": -1.0,
        "nested": 2,
        "either": None,
        "listed": [0],
    }


@pytest.mark.parametrize(
    "strategy",
    [
        st.floats(),
        st.floats(0, 1, width=32),
        st.floats(1e-300, 1e300),
        st.floats(-1e308, 1e308),
        st.integers(),
        st.integers(-(10**30), 10**30),
        st.integers(max_value=-5),
        st.booleans(),
        st.fractions(0, 1, max_denominator=50),
        st.decimals(0, 1, places=2),
        st.complex_numbers(max_magnitude=2),
        st.text(max_size=3),
        st.binary(max_size=3),
        st.permutations(range(4)),
        st.sets(st.integers(0, 9)),
        st.lists(st.floats(0, 1), unique=True),
        st.dictionaries(st.integers(0, 3), st.floats(0, 1)),
        st.recursive(st.booleans(), lambda inner: st.lists(inner, max_size=3), max_leaves=5),
        arrays(float, (2, 3), elements=st.floats(-1, 1)),
        st.builds(Box, st.floats(0, 1)),
        st.sampled_from([np.sin, lambda x: x, lambda x: 2 * x, stats.norm(0, 2), stats.expon()]),
    ],
    ids=lambda strategy: repr(strategy).split("(")[0],
)
def test_any_strategy_is_searched_stored_and_rebuilt(check, strategy):
    def body(x):
        note("a note"), event("an event"), target(0.0)
        return [holds(True), exact(len(as_key(canonical(x))) % 17 + 1.5) <= 99]

    result = check(body, {"x": strategy})
    assert (result.verdict, result.instances.tried > 1) == ("supported", True)
    stored = msgspec.json.decode(msgspec.json.encode(result.worst.instance), type=Instance)
    again = replay(claim("under-test", {"x": strategy})(body), stored, seed=0, alpha=0.01)
    assert (again.status, again.case.left) == ("measured", result.worst.left)


def test_canonical_json_is_plain_data():
    value = {"box": Box(0.5), "third": Fraction(1, 3), "set": {"b", "a"}, "array": np.array([1.0, np.inf])}
    assert canonical(value) == {
        "box": {"type": "Box", "side": 0.5},
        "third": {"type": "Fraction", "value": "1/3"},
        "set": ["a", "b"],
        "array": [1.0, "inf"],
    }


SCRIPT = """
import sys, msgspec
from hypothesis import strategies as st
from lemmaprobe import *
for name in sys.argv[1:]:
    __import__(name)
given = {"x": st.floats(0, 10), "tags": st.frozensets(st.sampled_from("abc"))}
bound = claim("bound", given)(lambda x, tags: mean(lambda rng, n: x * rng.random(n)) <= 6 + len(tags))
print(msgspec.json.encode(verify(bound, Settings(3, "quick"))))
"""


def test_a_result_ignores_hash_seeds_and_what_else_is_loaded(tmp_path, monkeypatch):
    (tmp_path / "literals.py").write_text("A, B, C = 3.25, 7.5, 9.125\n")
    outputs = []
    for hash_seed, modules in (("1", []), ("2", ["literals"])):
        monkeypatch.setenv("PYTHONHASHSEED", hash_seed)
        command = [sys.executable, "-c", SCRIPT, *modules]
        outputs.append(subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout)
    assert outputs[0] == outputs[1]


def half(n):
    return mean(lambda rng, count: n * rng.random(count), 0, n) <= 4


@pytest.mark.parametrize(
    ("strategy", "body", "status"),
    [
        (st.integers(1, 99), half, "measured"),
        (st.integers(1, 8), half, "excluded"),
        (st.integers(1, 9), lambda n: assume(n < 9) and half(n), "excluded"),
        (st.integers(1, 9).map(lambda n: 2 * n), half, "builds other values"),
        (st.integers(1, 9), lambda n: 1 / 0, "error"),
    ],
)
def test_replay_says_what_became_of_an_instance(strategy, body, status):
    again = replay(claim("half", {"n": strategy})(body), Instance({"n": 9}, {"n": [9]}), seed=0, alpha=1e-3)
    assert again.status == status
    if status == "measured":
        (sides,) = again.sides
        assert sides.left[0].low < 4.5 < sides.left[0].high
        assert (sides.right[0].estimate, sides.right_computed, again.violated) == (4, True, True)


@pytest.mark.parametrize(
    "damage",
    [
        "del hypothesis.internal.conjecture.providers.PrimitiveProvider",
        "hypothesis.strategies._internal.numbers.IntegersStrategy.do_draw = lambda *_: 1",
    ],
)
def test_a_hypothesis_that_no_longer_fits_gives_one_line(tmp_path, damage):
    script = f"import hypothesis; {damage}; from lemmaprobe.cli import main; main()"
    command = [sys.executable, "-c", script, "run", "fact-d.1"]
    outcome = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    (line,) = outcome.stderr.splitlines()
    assert (outcome.returncode, line.startswith("lemmaprobe: Hypothesis 6.")) == (2, True)
