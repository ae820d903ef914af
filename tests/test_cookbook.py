"""Every recipe of docs/cookbook.md is supported, and a wrong edit of it is caught."""

import re
from pathlib import Path

import pytest

from lemmaprobe import Claim, Settings, verify

PAGE = (Path(__file__).parents[1] / "docs" / "cookbook.md").read_text(encoding="utf-8")
IMPORTS, *BLOCKS = re.findall(r"(?ms)^```python\n(.*?)^```$", PAGE)
RECIPES = {re.search(r'claim\(\s*"(.+?)"', block)[1]: block for block in BLOCKS}
WRONG_EDITS = {
    "one-deviation": ("2 * np.log(2 / delta)", "np.log(2 / delta)"),
    "for-all-t": ("t / 2", "t / 4"),
    "high-probability-rate": ("np.sqrt(d) + ", ""),
    "given-an-event": ("-s * t", "-3 * s * t"),
    "centred": ("-2 * t", "-4 * t"),
    "universal-constants": ("t**2 / m", "t**2 / m**0.5"),
    "enough-samples": ("C * d", "C * d**0.5"),
    "samples-suffice": ("C * d", "C * d**0.5"),
    "large-enough": ("0.36", "0.37"),
    "central-limit": ("t * n**0.5", "t * (2 * n) ** 0.5"),
    "up-to-logarithms": ("np.sqrt(n) * np.log(n)", "n**0.25 * np.log(n)"),
    "same-order": ("lesssim(m**0.5, size)", "lesssim(m**0.75, size)"),
    "every-law": ("1 / 12", "1 / 13"),
    "every-matrix": ("/ 4", "/ 4.5"),
    "every-function": ("(1 - mu) ** 2", "(1 - mu) ** 3"),
    "descent": ("a * size", "a**3 * size"),
    "plain-loop": ("(1 + np.log(arms))", "np.log(arms)"),
}


def result_of(source):
    names = {}
    exec(IMPORTS + source, names)
    (recipe,) = (value for value in names.values() if isinstance(value, Claim))
    return verify(recipe, Settings(budget="quick"))


@pytest.mark.parametrize("name", RECIPES)
def test_a_recipe_is_supported(name):
    result = result_of(RECIPES[name])
    assert result.verdict == "supported", result.message


@pytest.mark.parametrize("name", RECIPES)
def test_a_wrong_edit_is_caught(name):
    old, new = WRONG_EDITS[name]
    assert RECIPES[name].count(old) == 1
    result = result_of(RECIPES[name].replace(old, new))
    assert result.verdict in ("refuted", "unbounded"), result.message
