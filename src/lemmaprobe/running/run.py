"""The state of a run: which tasks are due, and what their outcomes add up to."""

from collections import defaultdict
from collections.abc import Iterable, Sized
from math import inf

from msgspec.structs import replace

from lemmaprobe.engine.instances.adapter import require_fit
from lemmaprobe.engine.verdict.shards import merge
from lemmaprobe.loading.loader import LoadedClaim
from lemmaprobe.results import ClaimResult, Counts, Finding
from lemmaprobe.running.store import Store
from lemmaprobe.running.tasks import COMPARISON, Job, Outcome, Task
from lemmaprobe.running.workers import Pool
from lemmaprobe.settings import BUDGETS


class Run:
    def __init__(self, claims: Iterable[LoadedClaim], job: Job, store: Store | None, reuse: bool) -> None:
        require_fit()
        self.results: dict[str, ClaimResult] = {}
        self._claims = {entry.claim.id: entry for entry in claims}
        self._store, self._reuse = store, reuse
        self._shard_count = BUDGETS[job.settings.budget].shards
        self._shards: defaultdict[str, dict[int, ClaimResult]] = defaultdict(dict)
        self._findings: dict[str, list[Finding]] = {}
        self._due: list[Task] = []
        self._compares = bool(job.reference and job.reference.baseline_path)
        parts = [*range(self._shard_count), *[COMPARISON] * self._compares]
        self.left: dict[tuple[str, int], float | None] = {  # with what each cost last time
            (id, part): store.cost(entry, (id, part)) if store else None
            for id, entry in self._claims.items()
            for part in parts
        }
        for id, entry in self._claims.items():
            for shard in range(self._shard_count):
                self._request(Task(id, str(entry.path), shard))
        # Costliest first, so that no long task is left for the end. An unknown one may be long.
        self._due.sort(key=lambda task: -(self.left[task.part] or inf))

    @property
    def is_finished(self) -> bool:
        return not self.left

    @property
    def findings(self) -> list[Finding]:
        stopped = "the run stopped first"
        return [
            finding
            for id in self._claims
            if id in self.results
            for finding in self._findings.get(id, [_not_compared(id, stopped)])
        ]

    def advance(self, pool: Pool, interruptions: Sized = ()) -> None:
        """Hand out what is due, and take in what finishes within a moment."""
        while self._due:
            pool.submit(self._due.pop(0))
        for task, outcome in pool.collect():
            if outcome.failure and interruptions:
                continue  # the signal that stops the run took the worker with it
            if self._store:
                self._store.put(task, outcome)
            self._accept(task, outcome, reused=False)

    def _request(self, task: Task) -> None:
        if self._reuse and self._store and (outcome := self._store.get(task, self._claims[task.id])):
            self._accept(task, outcome, reused=True)
        else:
            self._due.append(task)

    def _accept(self, task: Task, outcome: Outcome, reused: bool) -> None:
        del self.left[task.part]
        if task.result:
            failed = [_not_compared(task.id, outcome.failure)]
            self._findings[task.id] = failed if outcome.failure else outcome.findings
            return
        entry, shards = self._claims[task.id], self._shards[task.id]
        shards[task.shard] = replace(outcome.result or error_result(entry, outcome.failure), reused=reused)
        if len(shards) < self._shard_count:
            return
        parts = [shards[shard] for shard in range(self._shard_count)]
        result = replace(merge(parts), file=entry.file, reused=all(part.reused for part in parts))
        self.results[task.id] = result
        if self._compares:
            self._request(Task(task.id, task.path, result=result))
        else:
            self._findings[task.id] = []


def error_result(entry: LoadedClaim, message: str) -> ClaimResult:
    claim = entry.claim
    return ClaimResult(
        id=claim.id,
        verdict="error",
        expected=claim.expect,
        message=message,
        statement=claim.statement,
        source=claim.source,
        label=claim.label,
        uses=list(claim.uses),
        file=entry.file,
        instances=Counts(),
    )


def _not_compared(id: str, cause: str) -> Finding:
    return Finding(id, "not compared", True, f"It was not compared with the baseline: {cause}.")
