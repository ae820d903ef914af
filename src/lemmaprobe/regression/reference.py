"""The baseline and the paper that a run is compared with."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from lemmaprobe.regression.baseline import DEFAULT_PATH, Baseline, read_baseline
from lemmaprobe.results import Finding


@dataclass(frozen=True)
class Reference:
    baseline_path: str | None
    baseline: Baseline | None

    @classmethod
    def open(cls, baseline: Path | None, paper: Path | None) -> Self:
        if baseline is None and DEFAULT_PATH.exists():
            baseline = DEFAULT_PATH
        return cls(str(baseline), read_baseline(baseline)) if baseline else cls(None, None)

    def check_claim(self, claim: Any, result: Any, settings: Any) -> list[Finding]:
        if self.baseline:
            raise NotImplementedError
        return []

    def check_run(self, selection: Any, results: Any) -> list[Finding]:
        if self.baseline:
            raise NotImplementedError
        return []
