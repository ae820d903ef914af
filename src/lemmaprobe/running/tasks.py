"""The unit of work, the same on a local worker, in pytest and on a cluster."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from lemmaprobe import verify
from lemmaprobe.loading.loader import LoadedClaim
from lemmaprobe.regression import Reference
from lemmaprobe.results import ClaimResult
from lemmaprobe.settings import Settings
from lemmaprobe.timeouts import DEFAULT_SECONDS, checked_limit

COMPARISON, MUTATION = -1, -2  # in place of a shard's number


@dataclass(frozen=True)
class Task:
    """A worker imports the file, and calls `work` with the claim: for a mutation, with the `LoadedClaim`."""

    id: str
    path: Path
    work: Callable[[Any], Any]
    timeout: float = DEFAULT_SECONDS  # for one call of the user's code
    shard: int = 0
    basis: bytes = b""  # what the outcome depends on, besides the settings and the claim's inputs

    @property
    def part(self) -> tuple[str, int]:
        return self.id, self.shard


@dataclass(frozen=True)
class Outcome:
    value: Any = None
    failure: str = ""  # why there is no value
    witness: dict[str, Any] | None = None  # the instance at which it failed
    seen: dict[str, str] = field(default_factory=dict)  # digests of the files read and of the variables
    saw_all: bool = False
    seconds: float = 0.0


@dataclass(frozen=True)
class Job:
    """What all the tasks of a run share."""

    settings: Settings
    reference: Reference
    timeout: float

    def __post_init__(self) -> None:
        checked_limit(self.timeout)

    def shard(self, entry: LoadedClaim, number: int) -> Task:
        work = partial(verify, settings=self.settings, shard=number, timeout=self.timeout)
        return Task(entry.claim.id, entry.path, work, self.timeout, number)

    def comparison(self, entry: LoadedClaim, result: ClaimResult) -> Task:
        result, reference = msgspec.structs.replace(result, reused=False), self.reference.about(result.id)
        work = partial(reference.check_claim, result=result, settings=self.settings)
        basis = json.dumps(
            msgspec.to_builtins([reference.baseline_path, reference.baseline, result, self.timeout])
        ).encode()
        return Task(result.id, entry.path, work, self.timeout, COMPARISON, basis)
