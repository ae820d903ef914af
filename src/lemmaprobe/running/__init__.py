"""Finding claims, running them on workers, and remembering what has finished."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lemmaprobe.running.runner import run_claims

__all__ = ["run_claims"]


def __getattr__(name: str) -> Any:
    # Every pytest session imports `running.folders`, so this package loads nothing by itself.
    if name != "run_claims":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from lemmaprobe.running.runner import run_claims

    return run_claims
