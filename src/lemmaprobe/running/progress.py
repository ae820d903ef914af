"""How far a run is, on standard error: a bar on a terminal, and a line now and then in a log."""

import time
from collections.abc import Mapping
from datetime import timedelta
from statistics import fmean

from rich.console import Console
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table

from lemmaprobe.running.tasks import Task

_SECONDS_BETWEEN_LINES = 15
_SECONDS_BETWEEN_FRAMES = 0.2


class Progress:
    """Shards are weighted by what they cost last time. It starts no thread, since workers are forked."""

    def __init__(self, costs: Mapping[tuple[str, int], float | None], unit: str) -> None:
        typical = fmean([cost for cost in costs.values() if cost] or [1.0])
        self._left = {shard: cost or typical for shard, cost in costs.items()}
        self._count, self._total, self._unit = len(costs), sum(self._left.values()), unit
        self._started = self._shown = time.monotonic()
        self._console = console = Console(stderr=True, highlight=False)
        self._live = Live(
            console=console, auto_refresh=False, transient=True, redirect_stdout=False, redirect_stderr=False
        )

    def update(self, finished: list[Task]) -> None:
        for task in finished:
            self._left.pop((task.id, task.shard), None)
        now, is_terminal = time.monotonic(), self._console.is_interactive
        if now - self._shown < (_SECONDS_BETWEEN_FRAMES if is_terminal else _SECONDS_BETWEEN_LINES):
            return
        self._shown = now
        left = sum(self._left.values())
        done, elapsed = self._total - left, now - self._started
        text = f"{self._count - len(self._left)} of {self._count} {self._unit} in {_clock(elapsed)}"
        if 0 < len(self._left) < self._count:
            text += f", about {_clock(elapsed * left / done)} left"
        if is_terminal:
            row = Table.grid(padding=(0, 1))
            row.add_row(ProgressBar(self._total, done, width=30), text)
            self._live.start()
            self._live.update(row, refresh=True)
        else:
            self._console.print(text)

    def close(self) -> None:
        self._live.stop()


def _clock(seconds: float) -> str:
    return str(timedelta(seconds=round(seconds)))
