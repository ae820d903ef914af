"""The format of `results.json`. It is strict JSON: a number that is not finite is null."""

from importlib import import_module
from typing import Any, Literal

from msgspec import Struct

from lemmaprobe.settings import Settings

SCHEMA = 1

Verdict = Literal["supported", "refuted", "unbounded", "inconclusive", "error"]
Evidence = Literal["exact", "finite-sample", "asymptotic"]
GRADES: list[Evidence] = ["exact", "finite-sample", "asymptotic"]  # the strongest first
Relation = Literal["<=", ">=", "equal", "psd_leq", "lesssim", "holds", "tends_to"]
Choice = bool | int | float | str


class Interval(Struct, frozen=True):
    low: float | None
    estimate: float | None
    high: float | None


class Instance(Struct, frozen=True):
    """A claim's arguments as data: their canonical JSON, and the choices that built them.

    A parameter that came from `examples` or `limits` has no choices.
    """

    values: dict[str, Any]
    choices: dict[str, list[Choice]]


class Case(Struct, frozen=True):
    """One instance, measured on a fresh stream, at the comparison and entry nearest to failing.

    `left` is the side that should be smaller: `a >= b` is stored with b on the left.
    """

    instance: Instance
    relation: Relation
    comparison: int  # its place in the list that the claim returned
    entry: list[int]  # its place in an array; empty for a scalar
    left: Interval
    right: Interval
    ratio: Interval | None  # None unless the right side is positive
    draws: int


class Rung(Struct, frozen=True):
    x: float
    ratio: Interval
    instance: Instance  # the worst one found at this rung


class Limit(Struct, frozen=True):
    """The largest ratio of a `lesssim` along one limit."""

    name: str
    trend: Literal["bounded", "unbounded", "undecided"]
    exponent: Interval | None  # slope of log ratio on log x over the last rungs
    rungs: list[Rung]
    note: str = ""


class Series(Struct, frozen=True):
    name: str
    x: list[float]
    y: list[Interval]


class Curve(Struct, frozen=True):
    name: str
    series: list[Series]
    x_label: str = ""
    y_label: str = ""
    log: bool = False  # both axes


class Counts(Struct, frozen=True):
    """What became of the instances."""

    tried: int = 0  # met the hypotheses and were evaluated; the next four split them
    resolved: int = 0
    unresolved: int = 0
    vacuous: int = 0  # no sample could break the bound, such as P <= 2
    out_of_reach: int = 0  # plain draws saw too little, and others spoke for it or could not
    rejected: int = 0  # did not meet the hypotheses
    set_aside: dict[str, int] = {}  # by reason


class Repair(Struct, frozen=True):
    """What a failing bound lacks."""

    factor: float | None  # the right side is short by at least this
    powers: dict[str, float] = {}  # for each parameter, the missing exponent, where one fits
    logarithms: dict[str, float] = {}  # or the missing power of its logarithm


class Domain(Struct, frozen=True):
    """The instances that a claim declares, in words."""

    ranges: dict[str, str] = {}  # by parameter
    examples: list[str] = []
    limits: dict[str, str] = {}  # the declared rungs, by the names that they set
    constant_depends_on: list[str] = []


class Code(Struct, frozen=True):
    """One top-level statement of a user's file."""

    file: str
    name: str  # what it defines; empty for the claim itself
    text: str


class ClaimResult(Struct, frozen=True, kw_only=True):
    id: str
    verdict: Verdict
    expected: Verdict
    evidence: Evidence | None = None  # None for an error
    ratio: Interval | None = None  # left over right at the worst instance
    witness: dict[str, Any] | None = None  # the arguments that break the claim, or that raised
    message: str = ""  # why this verdict, and what would decide an open one
    statement: str = ""  # the docstring: text with LaTeX between dollars
    source: str | None = None
    label: str | list[str] | None = None  # a list only if there are several
    uses: list[str] = []
    file: str = ""  # the claim's file, as `lemmaprobe run` takes it
    domain: Domain | None = None
    hypotheses: list[str] = []  # the conditions that the code assumes, as source
    code: list[Code] = []  # the claim, and then the user's definitions that it refers to
    smallest: Case | None = None  # the witness of a refutation, measured
    worst: Case | None = None  # the worst violation, or else the tightest instance
    tightest: list[Instance] = []  # a few, spread over the ranges, for a baseline to replay
    resolution: float | None = None  # a violation above this share of a bound would have shown
    finest_resolution: float | None = None  # the same at the tightest instance
    rarest_event: float | None = None  # an event rarer than this could have gone unseen
    depth: float | None = (
        None  # probabilities were followed down to this; smaller bounds were tested against it
    )
    constant: float | None = None  # a `lesssim` needs at least this constant, at `worst`
    constants: dict[str, float] = {}  # the least value of each large unknown, and the largest of each small
    repair: Repair | None = None  # of a refuted or unbounded claim
    thin_search: bool = False  # it tried few instances for so many free numbers
    exponent: float | None = None  # the fitted growth of an `unbounded` ratio
    limits: list[Limit] = []
    curves: list[Curve] = []
    regimes: dict[str, dict[str, int]] = {}  # name, value, number of instances
    points: list[Interval] = []  # the ratio over a spread of the instances, increasing
    instances: Counts
    draws: int = 0
    work: int = 0
    reused: bool = False

    # These two live in a higher layer, which is loaded by name when it is first used.
    def __repr__(self) -> str:
        return import_module("lemmaprobe.running.notebook").result_line(self)

    def _repr_html_(self) -> str:
        return import_module("lemmaprobe.running.notebook").result_html(self)

    @property
    def as_expected(self) -> bool:
        return self.verdict == self.expected

    @property
    def labels(self) -> list[str]:
        return as_labels(self.label)


def as_labels(label: str | list[str] | None) -> list[str]:
    return list(dict.fromkeys(filter(None, label if isinstance(label, list) else [label])))


class Finding(Struct, frozen=True):
    """A difference from the baseline or from the paper."""

    claim: str  # an id, or a LaTeX label
    kind: str  # a few words, such as "looser bound"
    fails: bool  # False for a mere note
    message: str
    accept: str = ""  # how to accept the change
    detail: str = ""  # preformatted, such as a diff


# Kinds of finding that the reports tell apart.
UNCLAIMED = "statements without a claim"
NEW_CLAIM, NOTHING_PINNED = "new claim", "no pinned instance"


class Blame(Struct, frozen=True):
    claim: str  # a failing claim
    deepest: list[str]  # the failing steps under it that rest on no failing step
    dependants: list[str]  # the claims that rest on it


class Results(Struct, kw_only=True):
    schema: int = SCHEMA
    settings: Settings
    versions: dict[str, str]
    commit: str | None = None
    claims: list[ClaimResult]
    not_run: list[str] = []  # ids in `uses` that were not selected
    unfinished: list[str] = []  # selected, but the run stopped before they had a verdict
    baseline: str | None = None  # the file compared with
    findings: list[Finding] = []
    blame: list[Blame] = []
    paper: str | None = None  # the LaTeX file compared with
    docstrings: dict[str, str] = {}  # of the claims' files and folders, by path
    left_out: dict[str, str] = {}  # the project's claims that were not selected, with their files
    earlier: list["Results"] = []  # what this run did not repeat of the report that it replaced

    @property
    def passed(self) -> bool:
        return (
            not self.unfinished
            and all(claim.as_expected for claim in self.claims)
            and not any(finding.fails for finding in self.findings)
        )


class Sides(Struct, frozen=True):
    """Both sides of one comparison, each measured by itself, entry by entry in C order."""

    relation: Relation
    left: list[Interval]
    right: list[Interval]
    left_computed: bool  # no sampling: the interval is rounding and declared error alone
    right_computed: bool
    left_counted: bool = False  # sampled from events alone, so that a tiny value is no rounding error


class Replay(Struct, frozen=True):
    """A stored instance, run again."""

    status: Literal["measured", "excluded", "builds other values", "set aside", "error"]
    reason: str = ""
    sides: list[Sides] = []
    case: Case | None = None
    violated: bool = False  # at the replay's alpha
