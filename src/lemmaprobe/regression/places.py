"""How a baseline names claim files, so that it still fits after the project is moved or cloned."""

import os
import shlex
from collections.abc import Iterable
from pathlib import Path

from lemmaprobe.loading.folders import PAPERS, PAPERS_NAME, absolute, existing_path
from lemmaprobe.loading.loader import Selection
from lemmaprobe.regression.baseline import DEFAULT_PATH, Baseline


def stored_name(file: Path, baseline: Path) -> str:
    """Relative to the baseline's project or, if the file lies outside that, to the current folder."""
    project = _project(baseline)
    if file.is_relative_to(PAPERS) and PAPERS.parent not in (project, Path.cwd()):
        return (PAPERS_NAME / file.relative_to(PAPERS)).as_posix()
    root = project if file.is_relative_to(project) else Path.cwd()
    return Path(os.path.relpath(file, root)).as_posix()


def vanished(baseline: Baseline, path: Path, selection: Selection) -> dict[str, Path]:
    """The pinned claims that no known file holds, though their file or a folder above it was selected."""
    known = {loaded.claim.id for loaded in selection.known}
    whole = [existing_path(name) for name in [*selection.whole_files, *selection.whole_folders]]
    selected = [place.resolve() for place in whole if place]
    return {
        id: file
        for id, entry in baseline.claims.items()
        if id not in known
        for file in possible_files(entry.file, path)
        if any(file.resolve().is_relative_to(place) for place in selected)
    }


def pin_command(targets: Iterable[str], baseline: Path, paper: str | None = None) -> str:
    options = [] if absolute(baseline) == absolute(DEFAULT_PATH) else ["--baseline", str(baseline)]
    options += ["--paper", paper] if paper else []
    targets = list(dict.fromkeys(targets))
    looks_like_option = any(target.startswith("-") for target in targets)
    words = [*options, "--", *targets] if looks_like_option else [*targets, *options]
    return shlex.join(["lemmaprobe", "pin", *words])


def _project(baseline: Path) -> Path:
    folder = absolute(baseline).parent
    return folder.parent if folder.name == DEFAULT_PATH.parent.name else folder


def possible_files(name: str, baseline: Path) -> list[Path]:
    """The file that a stored name stands for or, if it was deleted, the places where it may have been."""
    places = [absolute(_project(baseline) / name), absolute(name)]
    if Path(name).is_relative_to(PAPERS_NAME):
        places.append(PAPERS / Path(name).relative_to(PAPERS_NAME))
    return [place for place in places if os.path.exists(place)][:1] or places
