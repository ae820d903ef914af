"""How a baseline names claim files, so that it still fits after the project is moved or cloned."""

import os
import shlex
from collections.abc import Iterable
from pathlib import Path

from lemmaprobe.loading.folders import (
    DEFAULT_BASELINE,
    PAPERS,
    PAPERS_NAME,
    absolute,
    existing_path,
    in_project,
    project_root,
    root_above,
)
from lemmaprobe.loading.loader import Selection
from lemmaprobe.regression.baseline import Baseline


def default_baseline(targets: Iterable[str] = ()) -> Path:
    """The current project's or, if that has none, that of the one project in which the targets lie."""
    here = in_project(DEFAULT_BASELINE)
    paths = [path for path in map(existing_path, targets) if path and not path.is_relative_to(PAPERS)]
    theirs = {root / DEFAULT_BASELINE for root in map(root_above, paths) if root}
    found = [path for path in theirs if os.path.lexists(path)]
    return (
        Path(os.path.relpath(found[0]))
        if len(theirs) == len(found) == 1 and not os.path.lexists(here)
        else here
    )


def stored_name(file: Path, baseline: Path) -> str:
    """Relative to the baseline's project or, if the file lies outside that, to the current one."""
    project = _project(baseline)
    if file.is_relative_to(PAPERS) and PAPERS.parent not in (project, project_root()):
        return (PAPERS_NAME / file.relative_to(PAPERS)).as_posix()
    root = project if file.is_relative_to(project) else project_root()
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
    options = [] if absolute(baseline) == project_root() / DEFAULT_BASELINE else ["--baseline", str(baseline)]
    options += ["--paper", paper] if paper else []
    targets = list(dict.fromkeys(targets))
    looks_like_option = any(target.startswith("-") for target in targets)
    words = [*options, "--", *targets] if looks_like_option else [*targets, *options]
    return shlex.join(["lemmaprobe", "pin", *words])


def _project(baseline: Path) -> Path:
    folder = absolute(baseline).parent
    return folder.parent if folder.name == DEFAULT_BASELINE.parent.name else folder


def possible_files(name: str, baseline: Path) -> list[Path]:
    """The file that a stored name stands for or, if it was deleted, the places where it may have been."""
    places = [absolute(_project(baseline) / name), absolute(project_root() / name)]
    if Path(name).is_relative_to(PAPERS_NAME):
        places.append(PAPERS / Path(name).relative_to(PAPERS_NAME))
    return [place for place in places if os.path.exists(place)][:1] or places
