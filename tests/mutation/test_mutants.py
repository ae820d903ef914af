"""Which mutants are made, and what becomes of them."""

from pathlib import Path

from lemmaprobe.loading.loader import select

NEEDLESS = """
    @claim("c", given={"d": st.integers(1, 30), "s": st.floats(0.1, 10), "extra": st.floats(0, 5)})
    def body(d, s, extra):
        length = mean(lambda rng, n: s * np.sqrt(rng.chisquare(d, n)), low=0)
        return length <= s * math.sqrt(d) + extra + 1e-5 * s
"""


def test_a_needless_term_survives_and_the_needed_factors_are_caught(project):
    found = project.mutate(NEEDLESS)
    by_edit = {mutant.edit: mutant for mutant in reversed(found.mutants)}
    assert (
        by_edit["drop the factor `s`"].outcome
        == by_edit["drop the factor `math.sqrt(d)`"].outcome
        == "caught"
    )
    needless, idle = by_edit["drop the term `extra`"], by_edit["drop the term `1e-5 * s`"]
    assert (needless.outcome, needless.leaning) == ("survived", "sharper")
    assert (needless.before, needless.after) == (
        "s * math.sqrt(d) + extra + 1e-5 * s",
        "s * math.sqrt(d) + 1e-5 * s",
    )
    assert (idle.outcome, idle.leaning, idle.effect < 1e-4) == ("survived", "blind", True)
    assert not any(edit.startswith(("double", "lose the root")) for edit in by_edit)  # these weaken it
    assert found.claims[0].work < 4 * found.claims[0].claim_work


def test_a_threshold_is_followed_through_cached_helpers_to_a_constant_in_another_file(project):
    project.write("_constants.py", "C = 4", top="")
    helper = """
        @functools.cache
        def level(d, x):
            from _constants import C
            return d + C * (math.sqrt(d * x) + x)
    """
    project.write("_helpers.py", helper, top="import functools, math\n")
    before = {path: path.read_bytes() for path in Path().rglob("*.py")}
    found = project.mutate("""
        from _helpers import level as threshold

        @claim("c", given={"d": st.integers(1, 30), "x": st.floats(0.5, 6)})
        def body(d, x):
            return probability(lambda rng, n: rng.chisquare(d, n) >= threshold(d, x)) <= math.exp(-x)
    """)
    outcomes = {(mutant.file, mutant.after): mutant.outcome for mutant in found.mutants}
    assert outcomes["lemma_checks/_helpers.py", "d + C * x"] == "caught"
    assert outcomes["lemma_checks/_constants.py", "2"] == "survived"  # Laurent and Massart's
    assert all(path.read_bytes() == contents for path, contents in before.items())
    assert select().claims[0].claim.function.__globals__["threshold"](1, 1) == 9


def test_a_needed_hypothesis_is_caught_and_a_needless_one_survives(project):
    outcomes = project.outcomes("""
        @claim("c", given={"x": st.floats(0, 3), "r": st.floats(0, 5)})
        def body(x, r):
            assume(r >= 1 and x <= 2)
            return exact(1 + r * x) <= (1 + x) ** r
    """)
    assert outcomes["assume(True and x <= 2)"] == outcomes["assume(r >= 0.5 and x <= 2)"] == "caught"
    assert outcomes["assume(r >= 1 and True)"] == "survived"


def test_under_a_hidden_constant_only_growth_counts(project):
    outcomes = project.outcomes("""
        @claim("c", given={"d": st.integers(2, 32)}, limits={"d": [4**k for k in range(1, 9)]})
        def body(d):
            return lesssim(exact(float(d)), 3 * d * math.log(d) ** 2)
    """)
    assert outcomes["3 * math.log(d) ** 2"] == "caught"
    assert outcomes["3 * d * math.log(d)"] == outcomes["3 * d"] == "survived"
    assert not any(after.startswith("1.5") or after.endswith("/ 2") for after in outcomes)


def test_an_edit_beside_unknown_constants_is_measured_anew(project):
    outcomes = project.outcomes("""
        @claim("c", given={"d": st.integers(1, 8)}, limits={"d": [4, 16, 64, 256]}, constants={"C": "large"})
        def body(d, C):
            return mean(lambda rng, n: rng.chisquare(d, n) ** 2) <= C * d**2
    """)
    assert outcomes["C * d"] == "caught"


def test_a_lower_bound_is_raised_and_what_both_sides_share_is_left_alone(project):
    outcomes = project.outcomes("""
        @claim("c", given={"size": st.floats(1, 4)})
        def body(size):
            width = 3 * size
            return width / 2.1 <= mean(lambda rng, n: rng.uniform(0, width, n), low=0, high=width)
    """)
    assert outcomes == {"width / 1.05": "caught"}


def test_a_claim_that_is_not_supported_has_no_mutants(project):
    found = project.mutate("c = claim('c', given={'x': st.floats(1, 2)})(lambda x: exact(2 * x) <= x)")
    assert (found.mutants, found.claims[0].verdict, found.passed) == ([], "refuted", False)


def test_a_threshold_that_moves_at_one_example_alone_is_measured_anew(project):
    outcomes = project.outcomes("""
        @claim("c", given={"s": st.floats(1, 2), "wide": st.just(1)}, examples=[{"s": 1, "wide": 9}])
        def body(s, wide):
            X, level = sample(lambda rng, n: s * wide * rng.standard_normal(n)), 3 * s * wide
            return quantile(X, 0.9) <= level if wide == 1 else probability(X > level) <= 0.01
    """)
    assert outcomes["3 * s"] == "caught"


def test_an_edit_that_fails_only_at_an_example_far_out_in_the_tail_is_caught(project):
    outcomes = project.outcomes("""
        @claim("c", given={"x": st.floats(0.1, 0.3)}, examples=[{"x": 24.0}])
        def body(x):
            return probability(lambda rng, n: rng.normal(size=n) > math.sqrt(3 * x)) <= math.exp(-x)
    """)
    assert [outcome for after, outcome in outcomes.items() if "1.5" in after] == ["caught"]


def test_a_factor_that_only_the_last_of_many_limits_drives_is_caught(project):
    outcomes = project.outcomes("""
        @claim("c", dict.fromkeys("wxy", st.floats(1, 2)), limits=dict.fromkeys("abcdefgz", [1, 4, 16, 64]))
        def body(w, x, y, a, b, c, d, e, f, g, z):
            return lesssim(exact(w * x * y * z), z**2)
    """)
    assert outcomes["1"] == "caught"
