"""`claim.at`, short reprs, and what a notebook shows."""

import math
from html.parser import HTMLParser

import numpy as np
import pytest
from hypothesis import assume
from hypothesis import strategies as st
from scipy import stats

from lemmaprobe import Settings, claim, estimate, exact, mean, probability, sample, verify
from lemmaprobe.errors import ClaimError
from lemmaprobe.strategies import laws

G = sample(lambda rng, n: rng.standard_normal(n))
HOSTILE = '<script>alert("x")</script>'


@pytest.fixture
def tail():
    @claim("tail", given={"t": st.floats(0, 9)}, limits={"t": [1, 2, 4, 8]}, constants={"c": "small"})
    def tail(t, c):
        r"""$P(g > t) \le e^{-ct^2}$."""
        assume(t >= 0)
        return probability(t < G) <= math.exp(-c * t**2)

    return tail


def tags(html):
    found = set()
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, _: found.add(tag)
    parser.feed(html)
    return found


@pytest.mark.parametrize("t", [1, 7])
def test_at_measures_both_sides(tail, t):
    found = tail.at(t=t, c=0.5)
    assert found.left.low <= stats.norm.sf(t) <= found.left.high
    assert found.right.estimate == pytest.approx(math.exp(-(t**2) / 2))
    assert found.ratio.estimate == pytest.approx(stats.norm.sf(t) * math.exp(t**2 / 2), rel=0.1)
    assert not found.violated


def test_at_finds_a_constant_that_is_left_out(tail):
    assert tail.at(t=2).values["c"] == pytest.approx(-math.log(stats.norm.sf(2)) / 4, rel=0.02)
    assert tail.at(t=2, c=2).violated


@pytest.mark.parametrize(
    ("values", "cause"),
    [({}, "needs a value for t"), ({"t": 1, "s": 2}, "no parameter s"), ({"t": -1}, "hypotheses")],
)
def test_at_names_a_wrong_use(tail, values, cause):
    with pytest.raises(ClaimError, match=cause):
        tail.at(**values)


def test_a_witness_can_be_looked_at_and_text_stays_text(tail):
    @claim(HOSTILE, given={"word": st.just(HOSTILE), "law": laws(0, 1)})
    def hostile(word, law):
        r"""<img src=x onerror=alert(1)> and $\text{<b>}$."""
        return [exact(law.weights.sum()) >= 0.5, exact(law.variance) <= 0.2]

    result = verify(hostile, Settings(budget="quick"))
    found = hostile.at(**result.witness)
    assert found.violated
    assert repr(found).splitlines()[1] == "  1 >= 0.5, ratio 0.5"
    for shown in (hostile, result, found):
        assert not tags(shown._repr_html_()) & {"script", "img"}
        assert "&lt;script&gt;" in shown._repr_html_()
    assert "math" in tags(tail._repr_html_())
    assert "refuted" in repr(result)
    assert len(repr(result)) < 130


def test_reprs_are_short(tail):
    many = estimate(mean(lambda rng, n: rng.random((n, 500))))
    long = sum(mean(G + k) for k in range(100))
    assert repr(tail) == "<claim 'tail' of t>"
    assert repr(np.sqrt(mean(G**2)) + 1 >= 2) == "(sqrt(mean(draw)) + 1) >= 2"
    assert repr(estimate(exact(0.25))) == "0.25"
    assert all(len(repr(each)) < 200 for each in (G, many, long, long <= np.ones(500)))
    assert "(500,)" in many._repr_html_()
    assert not hasattr(long, "_repr_html_")
