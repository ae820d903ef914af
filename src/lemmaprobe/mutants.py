"""The formats of `mutants.json` and `explanations.json`, which lie beside `results.json`."""

import hashlib
import json
from pathlib import Path
from typing import Any, Literal, TypeVar

import msgspec
from msgspec import Struct

from lemmaprobe.errors import UsageError
from lemmaprobe.files import replace_ours, require_ours
from lemmaprobe.results import Case, ClaimResult, Finding, Interval, Verdict
from lemmaprobe.settings import Settings

SCHEMA = 1

Outcome = Literal["caught", "survived", "undecided"]
Leaning = Literal["sharper", "blind"]  # the statement can be sharpened, or the check does not reach the edit
State = Literal["fails", "holds", "open", "excluded"]


class Mutant(Struct, frozen=True, kw_only=True):
    """One edit that makes a claim stronger."""

    claim: str
    key: str  # names it within its claim, for as long as the edited expression stays
    edit: str  # in words, with code between backticks: drop the term `u`
    before: str  # the source of the whole expression that changed
    after: str
    outcome: Outcome
    message: str = ""  # how it was caught, or what the evidence says about a survivor
    file: str = ""
    line: int = 0
    witness: dict[str, Any] | None = None  # the instance that needs the changed part
    ratio: Interval | None = None  # at the witness, or where the mutant came nearest to failing
    effect: float | None = None  # the largest share by which the edit moved a side, at the instances tried
    leaning: Leaning | None = None  # of a survivor
    accepted: str | None = None  # the reason for which a survivor is accepted


class Mutated(Struct, frozen=True, kw_only=True):
    """What became of one claim."""

    claim: str
    verdict: Verdict | None = None  # None if it was not run
    basis: str = ""  # the `fingerprint` of the result that was mutated
    skipped: str = ""  # why it has no mutants
    left_out: dict[str, int] = {}  # edits that do not make it stronger, by reason
    idle: list[str] = []  # the keys of those among them that change nothing, or weaken it
    work: int = 0  # of all its mutants, in the units of a result's `work`
    claim_work: int = 0


class Mutants(Struct, kw_only=True):
    schema: int = SCHEMA
    mutants: list[Mutant] = []
    claims: list[Mutated] = []
    settings: Settings = msgspec.field(default_factory=Settings)
    unfinished: list[str] = []
    reasons: dict[str, str] = {}  # for the accepted survivors, by key: also those of claims not selected
    findings: list[Finding] = []  # against the baseline

    @property
    def passed(self) -> bool:
        are_supported = all(claim.verdict in (None, "supported") for claim in self.claims)
        return are_supported and not self.unfinished and not any(finding.fails for finding in self.findings)

    def about(self, result: ClaimResult) -> list[Mutant]:
        """The mutants of this very result: none if the claim has changed since."""
        is_current = any(c.claim == result.id and c.basis == fingerprint(result) for c in self.claims)
        return [mutant for mutant in self.mutants if is_current and mutant.claim == result.id]


class Range(Struct, frozen=True):
    """Along one parameter, with the others as at the witness. Each stretch is [first, last] as tried."""

    parameter: str
    fails: list[tuple[float, float]]
    holds: list[tuple[float, float]]


class Cell(Struct, frozen=True):
    state: State  # "open": neither side was clearly the larger; "excluded": outside the hypotheses
    ratio: float | None = None


class Map(Struct, frozen=True):
    """The claim over two parameters, with the others as at the witness."""

    x: str
    y: str  # empty if there is only one parameter, and then there is one row
    xs: list[float]
    ys: list[float]
    cells: list[list[Cell]]  # a row for each of `ys`


class Explanation(Struct, frozen=True, kw_only=True):
    claim: str
    basis: str  # the `fingerprint` of the result that was explained
    witness: Case | None = None  # in round numbers
    ranges: list[Range] = []
    map: Map | None = None
    text: str  # a paragraph to paste
    latex: str


class Explanations(Struct, kw_only=True):
    schema: int = SCHEMA
    explanations: list[Explanation] = []

    def about(self, result: ClaimResult) -> Explanation | None:
        """The explanation of this very result: None if the claim has changed since."""
        basis = fingerprint(result)
        return next((e for e in self.explanations if (e.claim, e.basis) == (result.id, basis)), None)


Stored = TypeVar("Stored", Mutants, Explanations)


def fingerprint(result: ClaimResult) -> str:
    """One seed gives one result, so a claim that has changed has, as a rule, another."""
    result = msgspec.json.decode(_encode(result), type=ClaimResult)  # as results.json would give it back
    figures = [result.id, result.verdict, result.statement, result.worst, result.points, result.work]
    return hashlib.sha256(_encode(figures)).hexdigest()[:16]


def path_of(kind: type[Stored], folder: Path) -> Path:
    return folder / f"{kind.__name__.lower()}.json"


def require_replaceable(kind: type[Stored], folder: Path) -> None:
    require_ours(path_of(kind, folder), _signature(kind))


def read(kind: type[Stored], folder: Path) -> Stored:
    """Empty if the folder has no such file of ours."""
    path = path_of(kind, folder)
    try:
        require_replaceable(kind, folder)
        stored = msgspec.json.decode(path.read_bytes(), type=kind)
    except (OSError, ValueError, RecursionError, UsageError, msgspec.DecodeError):
        return kind()
    return stored if stored.schema == SCHEMA else kind()


def write(stored: Stored, folder: Path) -> None:
    text = msgspec.json.format(_encode(stored), indent=1).decode()
    replace_ours(path_of(type(stored), folder), text + "\n", _signature(type(stored)))


def _signature(kind: type[Stored]) -> str:
    return rf'\{{\s*"schema":\s*\d+,\s*"{kind.__name__.lower()}":\s*\['


def _encode(value: object) -> bytes:
    """A message can hold lone surrogates, which strict JSON cannot."""
    encodable = json.dumps(msgspec.to_builtins(value), ensure_ascii=False).encode(errors="replace")
    return msgspec.json.encode(json.loads(encodable))
