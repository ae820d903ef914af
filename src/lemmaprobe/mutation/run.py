"""Mutating a selection: one task for each claim, on the workers and the store that a run uses."""

from collections.abc import Iterable, Sized
from functools import partial
from math import inf

from lemmaprobe.loading.loader import LoadedClaim
from lemmaprobe.mutants import Mutants, Mutated
from lemmaprobe.mutation.campaign import mutate
from lemmaprobe.running.pool import Pool
from lemmaprobe.running.store import Store
from lemmaprobe.running.tasks import MUTATION, Job, Outcome, Task


class MutationRun:
    def __init__(self, claims: Iterable[LoadedClaim], job: Job, store: Store, reuse: bool) -> None:
        self._claims, self._job, self._store = {entry.claim.id: entry for entry in claims}, job, store
        self._done: dict[str, Mutants] = {}
        self._due: list[Task] = []
        self.left: dict[tuple[str, int], float | None] = {}
        work = partial(mutate, settings=job.settings, timeout=job.timeout)
        for id, entry in self._claims.items():
            task = Task(id, entry.path, work, job.timeout, MUTATION)
            if entry.claim.expect != "supported":
                skipped = f"it is expected to be {entry.claim.expect}"
                self._done[id] = Mutants(claims=[Mutated(claim=id, skipped=skipped)])
            elif reuse and (outcome := store.get(task, entry)):
                self._accept(task, outcome)
            else:
                self._due.append(task)
                self.left[task.part] = store.cost(entry, task.part)
        self._due.sort(key=lambda task: -(self.left[task.part] or inf))

    def advance(self, pool: Pool, interruptions: Sized = ()) -> None:
        while self._due:
            pool.submit(self._due.pop(0))
        for task, outcome in pool.collect():
            if not (outcome.failure and interruptions):
                self._store.put(task, self._claims[task.id], outcome)
                self._accept(task, outcome)
                del self.left[task.part]

    def _accept(self, task: Task, outcome: Outcome) -> None:
        failed = Mutated(claim=task.id, verdict="error", skipped=outcome.failure)
        self._done[task.id] = outcome.value or Mutants(claims=[failed])

    def result(self) -> Mutants:
        done = [self._done[id] for id in self._claims if id in self._done]
        return Mutants(
            mutants=[mutant for each in done for mutant in each.mutants],
            claims=[claim for each in done for claim in each.claims],
            settings=self._job.settings,
            unfinished=[id for id in self._claims if id not in self._done],
        )
