"""The unit of work, the same on a local worker, in pytest and on a cluster."""

import time
from dataclasses import dataclass
from typing import NamedTuple

from msgspec import Struct

from lemmaprobe.loading.loader import LoadedClaim
from lemmaprobe.regression import Reference
from lemmaprobe.results import ClaimResult, Finding
from lemmaprobe.running import inputs
from lemmaprobe.settings import Settings

COMPARISON = -1  # in place of a shard's number


class Task(NamedTuple):
    """One shard of a claim or, given the claim's result, its comparison with the baseline."""

    id: str
    path: str
    shard: int = 0
    result: ClaimResult | None = None

    @property
    def part(self) -> tuple[str, int]:
        return self.id, COMPARISON if self.result else self.shard


class Outcome(Struct, frozen=True):
    result: ClaimResult | None = None
    findings: list[Finding] = []
    failure: str = ""  # why there is neither
    inputs: dict[str, str] | None = None  # None if the outcome must not be reused
    seconds: float = 0.0


@dataclass(frozen=True)
class Job:
    """What all the tasks of a run share."""

    settings: Settings
    reference: Reference | None = None


def perform(task: Task, entry: LoadedClaim, job: Job) -> Outcome:
    from lemmaprobe.engine.verdict.verify import verify

    start = time.process_time()
    result, findings = None, []
    if task.result is None:
        result = verify(entry.claim, job.settings, task.shard)
    elif job.reference:
        findings = job.reference.check_claim(entry.claim, task.result, job.settings)
    # An error may have a passing cause, such as a full memory.
    reusable = (result or task.result).verdict != "error"  # type: ignore[union-attr]
    seconds = time.process_time() - start
    return Outcome(result, findings, inputs=inputs.record(entry) if reusable else None, seconds=seconds)
