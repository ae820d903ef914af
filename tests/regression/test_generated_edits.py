"""Seeded claims, each pinned and then edited: weakenings must fail, and harmless rewrites must pass."""

from dataclasses import dataclass, replace
from random import Random

import numpy as np
import pytest
from hypothesis import assume
from hypothesis import strategies as st

from lemmaprobe import claim, exact, holds, mean
from lemmaprobe.engine.verdict.verify import verify
from lemmaprobe.regression.baseline import Baseline, Entry, baseline_text, read_baseline
from lemmaprobe.regression.comparing import pinned_findings
from lemmaprobe.regression.pinning import with_measurements
from lemmaprobe.settings import Settings
from lemmaprobe.strategies import log_uniform

SETTINGS = Settings(budget="quick")

# Ways to write the range from `low` to `high`.
INTEGERS = {
    "plain": lambda low, high: st.integers(low, high),
    "listed": lambda low, high: st.sampled_from(range(high, low - 1, -1)),
    "shifted": lambda low, high: st.integers(0, high - low).map(lambda k: k + low),
}
FLOATS = {
    "plain": lambda low, high: st.floats(low, high),
    "mapped": lambda low, high: st.floats(0, 1).map(lambda u: low + u * (high - low)),
    "exponential": lambda low, high: st.floats(np.log(low), np.log(high)).map(np.exp),
    "grid": log_uniform,
}
FORMS = {
    "plain": lambda a, b: a <= b,
    "flipped": lambda a, b: b >= a,
    "squared": lambda a, b: a**2 <= b**2,
    "rooted": lambda a, b: np.sqrt(a) <= np.sqrt(b),
    "logarithms": lambda a, b: np.log(a) <= np.log(b),
    "scaled": lambda a, b: 3 * a <= 3 * b,
    "moved over": lambda a, b: a - b <= 0,
    "negated": lambda a, b: -b <= -a,
    # Only single entries are stored in a way that shows these to be harmless.
    "cubed": lambda a, b: a**3 <= b**3,
    "divided": lambda a, b: a / b <= 1,
    "inverted": lambda a, b: 1 / b <= 1 / a,
    "squares moved over": lambda a, b: a**2 - b**2 <= 0,
}
ARRAY_FORMS = list(FORMS)[:6]


@dataclass(frozen=True)
class Lemma:
    """(E|X|)·size ≤ slack·size, where the size depends on an integer, a float, a law and a pair."""

    n: tuple[str, int, int]
    x: tuple[str, float, float]
    laws: tuple[str, ...]
    pair: tuple[int, float]  # the upper ends of a compound parameter
    is_sampled: bool
    entries: int
    names: tuple[str, ...] = ("n", "x", "law", "pair")
    form: str = "plain"
    left: float = 1
    right: object = lambda n, x, law: 1
    hypothesis: object = lambda n, x, law: True
    says_nothing: object = lambda n, x, law: False
    strategies: tuple = ()  # in place of those above, by place
    scale: object = None  # the strategy of a further parameter

    def claim(self):
        pairs = st.tuples(st.integers(1, self.pair[0]), st.floats(0, self.pair[1]))
        usual = (
            INTEGERS[self.n[0]](*self.n[1:]),
            FLOATS[self.x[0]](*self.x[1:]),
            st.sampled_from(self.laws),
            pairs,
        )
        strategies = dict(enumerate(usual)) | dict(self.strategies)
        given = {name: strategies[place] for place, name in enumerate(self.names) if name}

        def body(scale=1, **values):
            n, x, law, pair = (values.get(name, 2.0) for name in self.names)
            assume(self.hypothesis(n, x, law))
            if self.says_nothing(n, x, law):
                return holds(True)
            size = scale * (np.sqrt(n) + x + len(law) + sum(pair)) * np.linspace(1, 2, self.entries) / 10
            unit = mean(lambda rng, m: rng.random(m), low=0, high=1) if self.is_sampled else exact(0.5)
            return FORMS[self.form](self.left * unit * size, exact(0.7 * size * self.right(n, x, law)))

        return claim("lemma", given=given | ({} if self.scale is None else {"scale": self.scale}))(body)


def generated(random):
    low, least = random.randint(1, 5), random.choice([0.01, 0.5, 1.0])
    return Lemma(
        n=(random.choice(list(INTEGERS)), low, low + random.choice([12, 40, 90])),
        x=(random.choice(list(FLOATS)), least, least + random.choice([2, 7, 30])),
        laws=tuple(random.sample(["a", "bb", "ccc", "dddd", "eeeee", "ffffff"], random.randint(4, 6))),
        pair=(random.randint(3, 30), random.choice([1.0, 4.0])),
        is_sampled=random.random() < 0.5,
        entries=random.choice([1, 1, 20]),
    )


def weakenings(lemma, random):
    (n_way, n_low, n_high), (x_way, x_low, x_high) = lemma.n, lemma.x
    k, law = random.randint(n_low + 1, n_high - 1), random.choice(lemma.laws)
    width = x_high - x_low
    start = x_low + width * random.uniform(0.1, 0.6)
    factor = random.choice([1.1, 2])
    pairs = st.tuples(st.integers(1, lemma.pair[0]), st.floats(0, lemma.pair[1]))
    return {
        "larger bound": {"right": lambda *_: factor},
        "smaller left side": {"left": 1 / factor},
        "larger bound for one law": {"right": lambda n, x, name: factor if name == law else 1},
        "larger bound at one integer": {"right": lambda n, x, name: factor if n == k else 1},
        "nothing said at one integer": {"says_nothing": lambda n, x, name: n == k},
        "integers end sooner": {"n": (n_way, n_low, n_high - 1)},
        "integers start later": {"n": (n_way, n_low + 1, n_high)},
        "floats end sooner": {"x": (x_way, x_low, x_high - 0.01 * width)},
        "floats start later": {"x": (x_way, 1.05 * x_low, x_high)},
        "one float": {"strategies": ((1, st.just(start)),)},
        "only the ends": {"strategies": ((1, st.sampled_from([x_low, x_high])),)},
        "a gap": {"strategies": ((1, st.floats(x_low, start) | st.floats(start + width / 4, x_high)),)},
        "a filter": {"strategies": ((0, st.integers(n_low, n_high).filter(lambda n: n != k)),)},
        "a law leaves": {"laws": tuple(name for name in lemma.laws if name != law)},
        "a part ends sooner": {"pair": (lemma.pair[0] - 1, lemma.pair[1])},
        "the parts are tied": {"strategies": ((3, pairs.filter(lambda p: p[0] != 2 or p[1] > 0.9)),)},
        "one integer is assumed away": {"hypothesis": lambda n, x, name: n != k},
        "a stretch is assumed away": {"hypothesis": lambda n, x, name: not start < x < start + width / 4},
        "a joint hypothesis": {"hypothesis": lambda n, x, name: name != law or n < (n_low + n_high) / 2},
        "a parameter is held": {"names": (lemma.names[0], "", *lemma.names[2:])},
    }


def rewrites(lemma, random):
    (n_way, n_low, n_high), (x_way, x_low, x_high) = lemma.n, lemma.x
    forms = ARRAY_FORMS if lemma.entries > 1 else FORMS
    return {
        **{form: {"form": form} for form in forms},
        "more integers": {"n": (n_way, 1, 2 * n_high)},
        "more floats": {"x": (x_way, x_low / 2, x_high + 3)},
        "integers written otherwise": {"n": (random.choice(list(INTEGERS)), n_low, n_high)},
        "floats written otherwise": {"x": (random.choice(list(FLOATS)), x_low, x_high)},
        "laws in another order": {"laws": ("new", *reversed(lemma.laws))},
        "a wider part": {"pair": (lemma.pair[0] + 5, lemma.pair[1])},
        "an idle hypothesis": {"hypothesis": lambda n, x, name: n > 0},
        "a tighter bound": {"right": lambda *_: 0.9},
        "renamed": {"names": ("m", "y", *lemma.names[2:])},
        "a new parameter": {"scale": st.floats(0.5, 4)},
    }


def pinned(lemma, path):
    result = verify(lemma.claim(), SETTINGS)
    entry = Entry(file="lemma.py", statement="", verdict=result.verdict, settings=SETTINGS, probes=[])
    entry = with_measurements(entry, result, lemma.claim())
    assert entry.verdict == "supported"
    path.write_text(baseline_text(Baseline(2, {"lemma": entry})))
    return read_baseline(path).claims["lemma"]


def misjudged(seed, path):
    random = Random(seed)
    lemma = generated(random)
    entry = pinned(lemma, path)
    assert list(pinned_findings(lemma.claim(), entry, SETTINGS.alpha)) == []
    weak, harmless = weakenings(lemma, random), rewrites(lemma, random)
    edits = {name: (edit, name in weak) for name, edit in (weak | harmless).items()}
    for name in random.sample(list(harmless), 5):
        if name != "a tighter bound":
            edits[f"{name}, with a doubled bound"] = harmless[name] | {"right": lambda *_: 2}, True
    for name, (edit, must_fail) in edits.items():
        findings = list(pinned_findings(replace(lemma, **edit).claim(), entry, SETTINGS.alpha))
        if any(finding.fails for finding in findings) != must_fail:
            yield name, findings


@pytest.mark.parametrize("seed", range(2))
def test_weakenings_fail_and_harmless_rewrites_pass(seed, tmp_path):
    assert dict(misjudged(seed, tmp_path / "pins.json")) == {}
