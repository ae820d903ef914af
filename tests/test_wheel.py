import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).parents[1]


def test_the_wheel_runs_the_packaged_papers_from_an_empty_folder(tmp_path):
    builders = pytest.importorskip("hatchling.builders.wheel")
    (wheel,) = builders.WheelBuilder(str(REPOSITORY)).build(directory=str(tmp_path), versions=["standard"])
    installed, empty = tmp_path / "installed", tmp_path / "empty"
    empty.mkdir()
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(installed)
    assert [path.name for path in installed.iterdir() if path.suffix != ".dist-info"] == ["lemmaprobe"]

    def python(*arguments, cwd=empty, path=installed):
        environment = os.environ | {"PYTHONPATH": str(path)}
        done = subprocess.run(
            [sys.executable, *arguments], cwd=cwd, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    papers = python("-c", "from lemmaprobe.loading.folders import PAPERS; print(PAPERS)")
    assert Path(papers.strip()) == installed / "lemmaprobe" / "papers"
    from_clone = python("-m", "lemmaprobe", "list", cwd=REPOSITORY, path=REPOSITORY / "src")
    assert python("-m", "lemmaprobe", "list") == from_clone.replace("lemma_checks/", "lemmaprobe/papers/")

    file = "lemmaprobe/papers/forecasting/rollout_thm_2.py"
    python("-m", "lemmaprobe", "run", file, "rollout-thm-2", "--budget", "quick")
    claims = json.loads((empty / "reports/latest/results.json").read_text())["claims"]
    assert {(claim["file"], claim["verdict"]) for claim in claims} == {(file, "supported"), (file, "refuted")}
    assert (empty / "reports/latest/index.html").exists()
