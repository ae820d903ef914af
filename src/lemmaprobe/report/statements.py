"""A statement: the claims that share an id, and their standing."""

from dataclasses import dataclass, field
from typing import NamedTuple

from lemmaprobe.formatting import format_ratio
from lemmaprobe.report.limits import is_about_a_gap
from lemmaprobe.results import ClaimResult, Finding

FALSE = ("refuted", "unbounded")
WORST_FIRST = [*FALSE, "error", "inconclusive", "supported"]
_WEAKEST_FIRST = ["asymptotic", "finite-sample", "exact"]
_SIGNS = {"supported": "✓", "refuted": "✗", "unbounded": "↑", "inconclusive": "?", "error": "!"}


class Standing(NamedTuple):
    """A verdict as the reader sees it. The tone is good, bad, open or neutral."""

    sign: str
    words: str
    tone: str

    def __str__(self) -> str:
        return f"{self.sign} {self.words}"


NOT_RUN = Standing("–", "not run", "neutral")
UNFINISHED = Standing("…", "unfinished", "open")
ONLY_VARIANTS = Standing("–", "variants only", "neutral")


def is_false_as_printed(claim: ClaimResult) -> bool:
    """A finding about the paper, whether or not it was expected."""
    return claim.source == "printed" and claim.verdict in FALSE


def standing_of(claim: ClaimResult) -> Standing:
    sign = _SIGNS[claim.verdict]
    if claim.expected == "supported":
        tone = {"supported": "good", "inconclusive": "open"}.get(claim.verdict, "bad")
        return Standing(sign, claim.verdict, tone)
    if claim.as_expected and is_false_as_printed(claim):
        return Standing(sign, f"{claim.verdict}, as printed", "bad")
    if claim.as_expected:
        return Standing(sign, f"{claim.verdict}, as expected", "neutral")
    return Standing("!", f"{claim.verdict}, expected {claim.expected}", "bad")


def statement_id(claim_id: str) -> str:
    return claim_id.partition("/")[0]


def hides_constant(claim: ClaimResult) -> bool:
    """Whether the claim's ratio belongs to a `lesssim`, where a value above 1 is no violation."""
    return bool(claim.constants or (claim.worst.relation == "lesssim" if claim.worst else claim.limits))


def is_equality(claim: ClaimResult) -> bool:
    return claim.worst is not None and claim.worst.relation == "equal"


def ratio_mark(claim: ClaimResult) -> str:
    """Marks a ratio that is not held to be at most 1."""
    return (
        "→" if is_about_a_gap(claim) else "≲" if hides_constant(claim) else "=" if is_equality(claim) else ""
    )


def ratio_text(claim: ClaimResult) -> str:
    mark = claim.ratio and ratio_mark(claim)
    return format_ratio(claim.ratio) + (f" ({mark})" if mark else "")


@dataclass
class Statement:
    """The claims whose ids agree up to the first slash."""

    id: str
    parts: list[ClaimResult] = field(default_factory=list)  # what the statement asserts
    misprints: list[ClaimResult] = field(default_factory=list)  # printed forms that are known to be false
    wrong_edits: list[ClaimResult] = field(default_factory=list)
    open_variants: list[ClaimResult] = field(default_factory=list)  # expected to get no decision
    unfinished: list[str] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    heading: str = ""
    setting: str = ""
    notation: list[str] = field(default_factory=list)
    weak_points: list[str] = field(default_factory=list)

    def add(self, claim: ClaimResult) -> None:
        if claim.id == self.id:
            self.parts.insert(0, claim)
        elif claim.expected == "supported":
            self.parts.append(claim)
        elif claim.expected in FALSE:
            (self.misprints if claim.source == "printed" else self.wrong_edits).append(claim)
        else:
            self.open_variants.append(claim)

    @property
    def name(self) -> str:
        return self.heading or self.id

    @property
    def has_misprint(self) -> bool:
        return any(map(is_false_as_printed, self.misprints))

    @property
    def verdict(self) -> str:
        return f"{self.standing}{'; ✗ fails as printed' * self.has_misprint}"

    @property
    def claims(self) -> list[ClaimResult]:
        return self.parts + self.misprints + self.wrong_edits + self.open_variants

    @property
    def standing(self) -> Standing:
        """That of its worst part. With a claim unfinished it is never supported."""
        failing = [part for part in self.parts if not part.as_expected]
        if self.unfinished and not failing:
            return UNFINISHED
        if not self.parts:
            return ONLY_VARIANTS
        return standing_of(min(failing or self.parts, key=lambda part: WORST_FIRST.index(part.verdict)))

    @property
    def evidence(self) -> str:
        grades = [part.evidence for part in self.parts if part.evidence]
        return min(grades, key=_WEAKEST_FIRST.index) if grades else "–"

    @property
    def source(self) -> str:
        return ", ".join(dict.fromkeys(part.source for part in self.parts if part.source)) or "–"

    @property
    def worst_parts(self) -> list[ClaimResult]:
        """The largest ratio among the explicit bounds, the `lesssim`s and the gaps: they do not compare."""
        measured = [part for part in self.parts if part.ratio]
        kinds = (
            [part for part in measured if ratio_mark(part) in marks] for marks in (("", "="), ["≲"], ["→"])
        )
        return [max(kind, key=_badness) for kind in kinds if kind]

    @property
    def ratios(self) -> str:
        return "; ".join(map(ratio_text, self.worst_parts)) or "–"

    @property
    def caught(self) -> str:
        return count_caught(self.wrong_edits) if self.wrong_edits else "–"


def _badness(claim: ClaimResult) -> tuple[bool, bool, float]:
    """An equality's ratio is always near 1, so it would hide how tight the inequalities are."""
    estimate = claim.ratio.estimate if claim.ratio else None
    return not claim.as_expected, not is_equality(claim), float("inf") if estimate is None else estimate


def count_caught(wrong_edits: list[ClaimResult]) -> str:
    return f"{sum(edit.verdict in FALSE for edit in wrong_edits)} of {len(wrong_edits)}"
