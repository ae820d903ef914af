"""Start-up and caching of the kernels, each in fresh processes."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import lemmaprobe

SIMULATE = """
import numpy as np
from lemmaprobe.compiled.trajectories import _run
from lemmaprobe.strategies import System
run = System("dense", 0.5).build(3).simulate(2, 9, 5, np.random.default_rng(0))
print(run.covariance.sum(), sum(_run.stats.cache_hits.values()))
"""


def start(code, **env):
    inherited = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    return subprocess.Popen(
        [sys.executable, "-c", code], stdout=subprocess.PIPE, text=True, env=inherited | env
    )


def output(process):
    text = process.communicate()[0]
    assert process.returncode == 0
    return text.split()


def test_importing_the_models_loads_nothing_heavy():
    modules = output(start("import sys, lemmaprobe.lds, lemmaprobe.strategies; print(*sys.modules)"))
    assert "lemmaprobe.lds" in modules
    assert not {"numba", "scipy", "mpmath"} & set(modules)


def test_cold_workers_share_a_cache_beside_an_unwritable_package(tmp_path):
    package = tmp_path / "lemmaprobe"
    shutil.copytree(Path(lemmaprobe.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__"))
    (package / "compiled" / "__pycache__").touch()  # a file in the way stops root too
    env = {"PYTHONPATH": str(tmp_path), "HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path / "cache")}
    workers = [start(SIMULATE, **env) for _ in range(2)]
    (first, _), (second, _) = map(output, workers)
    assert first == second
    assert output(start(SIMULATE, **env)) == [first, "1"]
    assert list(tmp_path.rglob("*.nbi"))


def test_a_renumbered_recipe_gets_a_fresh_kernel(tmp_path):
    package = shutil.copytree(Path(lemmaprobe.__file__).parent, tmp_path / "lemmaprobe")
    code = (
        "import numpy as np, lemmaprobe.noise as n; print(n.Rademacher().draw(np.random.default_rng(0), 9))"
    )
    before = output(start(code, PYTHONPATH=str(tmp_path)))
    recipe = package / "compiled" / "recipe.py"
    recipe.write_text(recipe.read_text().replace("SIGN = 4", "SIGN = 44"))
    assert "SIGN = 44" in recipe.read_text()
    assert output(start(code, PYTHONPATH=str(tmp_path))) == before
