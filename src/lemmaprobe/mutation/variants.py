"""A claim, imported again from edited source. The edit lives in memory, and no file is written."""

import io
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from pathlib import Path

from lemmaprobe.engine.instances.guard import guarded
from lemmaprobe.engine.language.claims import Claim
from lemmaprobe.loading.importer import start_afresh
from lemmaprobe.loading.loader import LoadedClaim, load_file
from lemmaprobe.loading.sources import reset_sources, sources_read


@contextmanager
def reading(edited: Mapping[Path, bytes]) -> Iterator[None]:
    """What is imported within, also from inside a function, comes from these sources."""
    unedited = sources_read()
    start_afresh()
    reset_sources(unedited | dict(edited))
    try:
        yield
    finally:
        unedited = sources_read() | unedited
        start_afresh()
        reset_sources(unedited)


def imported(loaded: LoadedClaim) -> Claim:
    """Raises Broken if the import fails."""
    with guarded(), redirect_stdout(io.StringIO()):
        return {entry.claim.id: entry.claim for entry in load_file(loaded.path)}[loaded.claim.id]
