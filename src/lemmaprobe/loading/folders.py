"""Where claims live, and which files may hold them. Paths here are absolute."""

import codecs
import os
import re
from collections.abc import Iterator
from pathlib import Path

from lemmaprobe.files import refusing

CLAIMS_FOLDER = "lemma_checks"
DEFAULT_OUT = Path("reports/latest")  # these two are relative to the project's root
DEFAULT_BASELINE = Path("reports/baseline.json")
PACKAGE = Path(__file__).parents[1]
PAPERS = PACKAGE / "papers" if (PACKAGE / "papers").is_dir() else PACKAGE.parents[1] / CLAIMS_FOLDER
PAPERS_NAME = Path("lemmaprobe/papers")  # what the packaged papers are called, wherever they are installed

_IMPORTS_API = re.compile(rb"^[ \t]*from[ \t]+lemmaprobe[ \t]+import\b|^[ \t]*@claim\(", re.MULTILINE)
_IMPORTS_PACKAGE = re.compile(rb"^[ \t]*(from|import)\b[^#\n]*\blemmaprobe\b", re.MULTILINE)


def absolute(path: Path | str) -> Path:
    return Path(os.path.abspath(path))


def enclosing_folder(path: Path) -> Path | None:
    """The nearest `lemma_checks` (or the packaged papers) that is `path` or holds it."""
    return next((p for p in (path, *path.parents) if p.name == CLAIMS_FOLDER or p == PAPERS), None)


def root_above(start: Path) -> Path | None:
    """The nearest folder with claims or a baseline. The search does not leave a git repository."""
    for folder in (start, *start.parents):
        if os.path.isdir(folder / CLAIMS_FOLDER) or os.path.lexists(folder / DEFAULT_BASELINE):
            return folder
        if os.path.isdir(folder / ".git") and not enclosing_folder(folder):
            break
    return None


def project_root() -> Path:
    return root_above(Path.cwd()) or Path.cwd()


def in_project(path: Path | str) -> Path:
    """A path in the project's root, as seen from the current folder."""
    return Path(os.path.relpath(project_root() / path))


def default_folder() -> Path:
    own = project_root() / CLAIMS_FOLDER
    return own if own.is_dir() else enclosing_folder(Path.cwd()) or PAPERS


def display_name(path: Path) -> str:
    """The path as `lemmaprobe run` takes it: from the project's root, if that cannot be misread here."""
    root = project_root()
    if path.is_relative_to(PAPERS) and PAPERS.parent != root:
        return (PAPERS_NAME / path.relative_to(PAPERS)).as_posix()
    for spelling in (path, path.resolve()):
        if spelling.is_relative_to(root):
            name = spelling.relative_to(root).as_posix()
            return name if existing_path(name) in (spelling, None) else os.path.relpath(spelling)
    return path.as_posix()


def existing_path(name: str) -> Path | None:
    """The inverse of `display_name`; None if there is no such file or folder."""
    places = [absolute(name), absolute(project_root() / name)] if name else []
    if Path(name).is_relative_to(PAPERS_NAME):
        places.append(absolute(PAPERS / Path(name).relative_to(PAPERS_NAME)))
    return next(filter(os.path.exists, places), None)


def is_helper(path: Path) -> bool:
    return path.name.startswith(("_", ".")) or path.name == "conftest.py"


def is_claim_file(path: Path) -> bool:
    """Outside `lemma_checks`, a script is executed only if it looks like a file of claims."""
    if path.suffix != ".py" or is_helper(path):
        return False
    if folder := enclosing_folder(path):
        return not any(map(is_helper, path.relative_to(folder).parents))
    with refusing(f"{display_name(path)}: cannot be read"):
        contents = path.read_bytes().removeprefix(codecs.BOM_UTF8)
    return bool(
        _IMPORTS_API.search(contents) or (_IMPORTS_PACKAGE.search(contents) and b"claim(" in contents)
    )


def claim_files(folder: Path) -> list[Path]:
    return [path for path in files_under(folder) if is_claim_file(path)]


def files_under(folder: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    """In order of name, leaving out what is hidden, caches, environments and symbolic-link loops."""
    real = folder.resolve()
    if real in above:
        return
    with refusing(f"{display_name(folder)}: cannot be read"):
        entries = sorted(folder.iterdir())
    for path in entries:
        if path.name.startswith(".") or path.name in ("__pycache__", "node_modules", "site-packages"):
            continue
        if not path.is_dir():
            yield path
        elif not any(os.path.exists(path / marker) for marker in ("pyvenv.cfg", "conda-meta")):
            yield from files_under(path, above | {real})
