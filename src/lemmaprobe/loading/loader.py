"""From files, folders and ids to claims."""

import sys
import traceback
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from types import ModuleType
from typing import Any

from lemmaprobe.engine.language.claims import Claim
from lemmaprobe.errors import UsageError
from lemmaprobe.loading import folders
from lemmaprobe.loading.folders import display_name
from lemmaprobe.loading.importer import contained, import_path, module_values, start_afresh, without_prefix
from lemmaprobe.loading.sources import is_users


@dataclass(frozen=True)
class LoadedClaim:
    claim: Claim
    path: Path  # absolute
    file: str  # as `lemmaprobe run` takes it


@dataclass(frozen=True)
class Selection:
    claims: list[LoadedClaim]
    known: list[LoadedClaim]  # with the other claims of their folders
    whole_files: list[str] = field(default_factory=list)
    whole_folders: list[str] = field(default_factory=list)


def select(targets: Sequence[str] | None = None) -> Selection:
    """The claims that `lemmaprobe run` would take, read afresh. Ids narrow the files and folders."""
    paths, ids = _split(targets or [])
    paths = paths or [folders.default_folder()]
    start_afresh()
    files = _unique(
        file for path in paths for file in (folders.claim_files(path) if path.is_dir() else [path])
    )
    offered = distinct(entry for file in files for entry in load_file(file))
    place = ", ".join(map(display_name, paths))
    if not offered:
        raise UsageError(f"{place}: holds no claims (a claim is a module-level function under @claim)")
    for id in ids:
        if not any(covers(id, entry.claim.id) for entry in offered):
            raise UsageError(f"{place}: no claim, file or folder is called {id!r}{_hint(id, offered)}")
    if ids:
        chosen = [entry for entry in offered if any(covers(id, entry.claim.id) for id in ids)]
        return Selection(chosen, known_beside(offered, chosen))
    return Selection(
        offered,
        known_beside(offered, offered),
        whole_files=[display_name(file) for file in files],
        whole_folders=[display_name(path) for path in paths if path.is_dir()],
    )


def covers(id: str, other: str) -> bool:
    return other == id or other.startswith(f"{id}/")


def load_file(path: Path) -> list[LoadedClaim]:
    return claims_of(load_module(path), path)


def load_module(path: Path) -> ModuleType:
    with contained():
        return import_or_refuse(path)


def import_or_refuse(path: Path) -> ModuleType:
    try:
        return import_path(path)
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        raise UsageError(_describe_import_error(path, error)) from error


def claims_of(module: ModuleType, path: Path) -> list[LoadedClaim]:
    """The module's claims, apart from those that it imports from another claim file."""
    claims = _claims_among(module_values(module))
    for name in {claim.module for claim in claims} - {module.__name__}:
        origin = getattr(sys.modules.get(name), "__file__", None)
        if origin and folders.is_claim_file(Path(origin)):
            theirs = {id(c) for c in _claims_among(module_values(sys.modules[name])) if c.module == name}
            claims = [claim for claim in claims if id(claim) not in theirs]
    file = display_name(path)
    return [LoadedClaim(claim, path, file) for claim in claims]


def distinct(entries: Iterable[LoadedClaim]) -> list[LoadedClaim]:
    """Each claim once. Two claims with one id are an error."""
    by_id: dict[str, LoadedClaim] = {}
    for entry in entries:
        first = by_id.setdefault(entry.claim.id, entry)
        if first.claim is not entry.claim and (first.path != entry.path or _same_module(first, entry)):
            also = "twice" if first.path == entry.path else f"here and in {first.file}"
            raise UsageError(f"{entry.file}: duplicate id: {entry.claim.id!r} is defined {also}")
    return list(by_id.values())


def _same_module(first: LoadedClaim, second: LoadedClaim) -> bool:
    """False for two copies of one claim, from a file that both pytest and the importer have loaded."""
    homes = [sys.modules.get(entry.claim.module) for entry in (first, second)]
    return homes[0] is homes[1] or len({getattr(home, "__file__", None) for home in homes}) == 2


def known_beside(offered: list[LoadedClaim], chosen: list[LoadedClaim]) -> list[LoadedClaim]:
    """`offered` and the other claims of their folders, after checking the ids that `chosen` uses.

    A broken file that was not asked for matters only if a used id is then missing. Outside `lemma_checks`,
    the files beside a given one are executed only to look for such an id, and may repeat other ids.
    """
    paths = _unique(entry.path for entry in offered)
    failures: list[UsageError] = []

    def load_others(files: Iterable[Path]) -> Iterator[LoadedClaim]:
        with suppress(UsageError):  # an unreadable folder
            for file in files:
                try:
                    yield from load_file(file) if file not in paths and folders.is_claim_file(file) else []
                except UsageError as error:
                    failures.append(error)

    roots = _unique(filter(None, map(folders.enclosing_folder, paths)))
    known = distinct([*offered, *load_others(file for root in roots for file in folders.claim_files(root))])
    for entry in chosen:
        for used in entry.claim.uses:
            if _is_known(used, known):
                continue
            if not folders.enclosing_folder(entry.path):
                beside = folders.files_under(entry.path.parent)
                taken = {other.claim.id for other in known}
                known += {e.claim.id: e for e in load_others(beside) if e.claim.id not in taken}.values()
            if not _is_known(used, known):
                cause = f"; it may be in {failures[0]}" if failures else _hint(used, known)
                raise UsageError(f"{entry.file}: {entry.claim.id!r} uses an unknown id, {used!r}{cause}")
    return known


def _is_known(id: str, known: list[LoadedClaim]) -> bool:
    return any(covers(id, entry.claim.id) for entry in known)


def _split(targets: Sequence[str]) -> tuple[list[Path], list[str]]:
    paths, ids = [], []
    for target in targets:
        if path := folders.existing_path(target):
            if not path.is_dir() and path.suffix != ".py":
                raise UsageError(f"{target}: is not a Python file")
            paths.append(path)
        elif target.endswith((".py", "/")) or target.startswith((".", "/", folders.CLAIMS_FOLDER)):
            raise UsageError(f"{target}: no such file or folder")
        else:
            ids.append(target)
    return _unique(paths), ids


def _claims_among(values: Iterable[Any]) -> list[Claim]:
    claims, seen, waiting = [], set(), list(values)[::-1]
    while waiting:
        value = waiting.pop()
        if id(value) in seen:
            continue
        if isinstance(value, Claim):
            seen.add(id(value))
            claims.append(value)
        elif isinstance(value, list | tuple | dict):
            seen.add(id(value))
            waiting.extend(reversed(value.values() if isinstance(value, dict) else value))
    return claims


def _unique(paths: Iterable[Path]) -> list[Path]:
    return list(dict.fromkeys(paths))


def _hint(id: str, entries: list[LoadedClaim]) -> str:
    close = get_close_matches(id, [entry.claim.id for entry in entries], n=1)
    return f"; did you mean {close[0]!r}?" if close else ""


def _describe_import_error(path: Path, error: BaseException) -> str:
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if is_users(frame.filename)]
    filename, line = (frames[-1].filename, frames[-1].lineno) if frames else (str(path), None)
    cause = str(error)
    if isinstance(error, SyntaxError) and error.filename and is_users(error.filename):
        filename, line, cause = error.filename, error.lineno, error.msg
    place = display_name(folders.absolute(filename)) + (f":{line}" if line else "")
    importer = (
        "" if path in (Path(filename), Path(filename).parent) else f" (imported by {display_name(path)})"
    )
    return f"{place}: {type(error).__name__}: {' '.join(without_prefix(cause).split())}{importer}"
