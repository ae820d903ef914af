"""The state of a run: which tasks are due, and what their outcomes add up to."""

import dataclasses
from collections import defaultdict
from collections.abc import Iterable, Sized
from functools import partial
from math import inf

from msgspec.structs import replace

from lemmaprobe.engine.instances.adapter import require_fit
from lemmaprobe.engine.verdict.shards import merge
from lemmaprobe.loading.code import code_of
from lemmaprobe.loading.loader import LoadedClaim
from lemmaprobe.results import ClaimResult, Counts, Finding
from lemmaprobe.running.domain import with_domain
from lemmaprobe.running.pool import Pool
from lemmaprobe.running.store import Store
from lemmaprobe.running.tasks import COMPARISON, Job, Outcome, Task
from lemmaprobe.settings import BUDGETS


class Run:
    def __init__(self, claims: Iterable[LoadedClaim], job: Job, store: Store, reuse: bool) -> None:
        require_fit()
        self.results: dict[str, ClaimResult] = {}
        self._claims = {entry.claim.id: entry for entry in claims}
        self._code = {id: code_of(entry) for id, entry in self._claims.items()}  # now: files may move later
        self._job, self._store, self._reuse = job, store, reuse
        self._shard_count = BUDGETS[job.settings.budget].shards
        self._shards: defaultdict[str, dict[int, ClaimResult]] = defaultdict(dict)
        self._findings: dict[str, list[Finding]] = {}
        self._due: list[Task] = []
        self._compares = job.reference.baseline is not None
        parts = [*range(self._shard_count), *[COMPARISON] * self._compares]
        self.left: dict[tuple[str, int], float | None] = {  # with what each cost last time
            (id, part): store.cost(entry, (id, part)) for id, entry in self._claims.items() for part in parts
        }
        for entry in self._claims.values():
            for shard in range(self._shard_count):
                task = job.shard(entry, shard)
                self._request(
                    task if shard else dataclasses.replace(task, work=partial(with_domain, task.work))
                )
        # Costliest first, so that no long task is left for the end. An unknown one may be long.
        self._due.sort(key=lambda task: -(self.left[task.part] or inf))

    @property
    def is_finished(self) -> bool:
        return not self.left

    @property
    def findings(self) -> list[Finding]:
        return [finding for id in self._claims for finding in self._findings.get(id, [])]

    def advance(self, pool: Pool, interruptions: Sized = ()) -> None:
        """Hand out what is due, and take in what finishes within a moment."""
        while self._due:
            pool.submit(self._due.pop(0))
        for task, outcome in pool.collect():
            if outcome.failure and interruptions:
                continue  # the signal that stops the run took the worker with it
            self._store.put(task, self._claims[task.id], outcome)
            self._accept(task, outcome, reused=False)

    def _request(self, task: Task) -> None:
        if self._reuse and (outcome := self._store.get(task, self._claims[task.id])):
            self._accept(task, outcome, reused=True)
        else:
            self._due.append(task)

    def _accept(self, task: Task, outcome: Outcome, reused: bool) -> None:
        del self.left[task.part]
        if task.shard == COMPARISON:
            failed = [_not_compared(task.id, outcome.failure)]
            self._findings[task.id] = failed if outcome.failure else outcome.value
            return
        entry, shards = self._claims[task.id], self._shards[task.id]
        shards[task.shard] = replace(outcome.value or _error_result(entry, outcome), reused=reused)
        if len(shards) < self._shard_count:
            return
        parts = [shards[shard] for shard in range(self._shard_count)]
        code, hypotheses = self._code[task.id]
        result = replace(
            merge(parts),
            file=entry.file,
            domain=parts[0].domain,
            hypotheses=hypotheses,
            code=code,
            reused=all(part.reused for part in parts),
        )
        self.results[task.id] = result
        if self._compares:
            self._findings[task.id] = [_not_compared(task.id, "the run stopped first")]
            self._request(self._job.comparison(entry, result))


def _error_result(entry: LoadedClaim, outcome: Outcome) -> ClaimResult:
    claim = entry.claim
    return ClaimResult(
        id=claim.id,
        verdict="error",
        expected=claim.expect,
        message=outcome.failure,
        witness=outcome.witness,
        statement=claim.statement,
        source=claim.source,
        label=claim.label,
        uses=list(claim.uses),
        file=entry.file,
        instances=Counts(),
    )


def _not_compared(id: str, cause: str) -> Finding:
    return Finding(id, "not compared", True, f"It was not compared with the baseline: {cause}.")
