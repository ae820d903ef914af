"""The unit of work, the same on a local worker, in pytest and on a cluster."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from lemmaprobe import Claim, verify
from lemmaprobe.loading.loader import LoadedClaim
from lemmaprobe.regression import Reference
from lemmaprobe.results import ClaimResult
from lemmaprobe.settings import Settings

COMPARISON = -1  # in place of a shard's number


@dataclass(frozen=True)
class Task:
    """A worker imports the file, and calls `work` with the claim."""

    id: str
    path: Path
    work: Callable[[Claim], Any]
    shard: int = 0
    basis: bytes = b""  # what the outcome depends on, besides the settings and the claim's inputs

    @property
    def part(self) -> tuple[str, int]:
        return self.id, self.shard


@dataclass(frozen=True)
class Outcome:
    value: Any = None
    failure: str = ""  # why there is no value
    seen: dict[str, str] = field(default_factory=dict)  # digests of the files read and of the variables
    saw_all: bool = False
    seconds: float = 0.0


@dataclass(frozen=True)
class Job:
    """What all the tasks of a run share."""

    settings: Settings
    reference: Reference

    def shard(self, entry: LoadedClaim, number: int) -> Task:
        return Task(entry.claim.id, entry.path, partial(verify, settings=self.settings, shard=number), number)

    def comparison(self, entry: LoadedClaim, result: ClaimResult) -> Task:
        result, reference = msgspec.structs.replace(result, reused=False), self.reference.about(result.id)
        work = partial(reference.check_claim, result=result, settings=self.settings)
        basis = json.dumps(
            msgspec.to_builtins([reference.baseline_path, reference.baseline, result])
        ).encode()
        return Task(result.id, entry.path, work, COMPARISON, basis)
