"""How far a run is, on standard error: a bar on a terminal, and a line now and then in a log."""

import time
from collections.abc import Mapping
from datetime import timedelta
from statistics import fmean

from rich.console import Console
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from lemmaprobe.formatting import one_line

Parts = Mapping[tuple[str, int], float | None]  # the seconds that each took last time

_SECONDS_BETWEEN_LINES = 15
_SECONDS_BETWEEN_FRAMES = 0.2


class Progress:
    def __init__(self, left: Parts) -> None:
        typical = fmean([cost for cost in left.values() if cost] or [1.0])
        self._weights = {part: cost or typical for part, cost in left.items()}
        self._claims = len({id for id, _ in left})
        self._started = self._shown = time.monotonic()
        self._console = console = Console(stderr=True, highlight=False)
        self._live = Live(
            console=console, auto_refresh=False, transient=True, redirect_stdout=False, redirect_stderr=False
        )

    def update(self, left: Parts, running: list[str]) -> None:
        now, is_terminal = time.monotonic(), self._console.is_interactive
        if now - self._shown < (_SECONDS_BETWEEN_FRAMES if is_terminal else _SECONDS_BETWEEN_LINES):
            return
        self._shown = now
        total, to_do = sum(self._weights.values()), sum(self._weights[part] for part in left)
        done, elapsed = total - to_do, now - self._started
        finished = self._claims - len({id for id, _ in left})
        text = f"{done / total:.0%}, {finished} of {self._claims} claims in {_clock(elapsed)}"
        if 0 < len(left) < len(self._weights):
            text += f", about {_clock(elapsed * to_do / done)} left"
        if running:
            text += "; running " + one_line(", ".join(dict.fromkeys(running)))
        if is_terminal:
            row = Table.grid(padding=(0, 1))
            row.add_row(ProgressBar(total, done, width=30), Text(text))
            self._live.start()
            self._live.update(row, refresh=True)
        else:
            self._console.print(Text(text), soft_wrap=True)

    def close(self) -> None:
        self._live.stop()


def _clock(seconds: float) -> str:
    return str(timedelta(seconds=round(seconds)))
