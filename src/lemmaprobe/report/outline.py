"""What every report says, before it is laid out: statements, their standing, and the run's."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from lemmaprobe.formatting import format_number, format_ratio, plural
from lemmaprobe.results import NEW_CLAIM, NOTHING_PINNED, ClaimResult, Finding, Results

CAVEAT = (
    "This is numerical evidence, not proof: “supported” means that a search of the stated ranges "
    "confirmed no violation."
)
RATIO_KEY = (
    "The ratio is the left side over the right at the worst instance found, with its interval. It should "
    "be at most 1; for an equality (=), 1; under ≲ it may exceed 1, and must only stay bounded."
)
SOURCES = {
    "printed": "stands in the paper",
    "cited": "is a classical result in its standard form",
    "derived": "was worked out again along the paper's proof, so its form and constants may differ from "
    "the printed ones, and a failure says nothing about the paper",
}
_FALSE = ("refuted", "unbounded")
_WORST_FIRST = [*_FALSE, "error", "inconclusive", "supported"]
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


def standing_of(claim: ClaimResult) -> Standing:
    sign = _SIGNS[claim.verdict]
    if claim.expected == "supported":
        tone = {"supported": "good", "inconclusive": "open"}.get(claim.verdict, "bad")
        return Standing(sign, claim.verdict, tone)
    if claim.as_expected:
        return Standing(sign, f"{claim.verdict}, as expected", "neutral")
    return Standing("!", f"{claim.verdict}, expected {claim.expected}", "bad")


def statement_id(claim_id: str) -> str:
    return claim_id.partition("/")[0]


def hides_constant(claim: ClaimResult) -> bool:
    """Whether the claim's ratio belongs to a `lesssim`, where a value above 1 is no violation."""
    return claim.worst.relation == "lesssim" if claim.worst else bool(claim.limits)


def is_equality(claim: ClaimResult) -> bool:
    return claim.worst is not None and claim.worst.relation == "equal"


def ratio_text(claim: ClaimResult) -> str:
    mark = " (≲)" if hides_constant(claim) else " (=)" if is_equality(claim) else ""
    return format_ratio(claim.ratio) + (mark if claim.ratio else "")


def change_text(findings: list[Finding], results: Results) -> str:
    kinds = dict.fromkeys(finding.kind for finding in findings)
    return ", ".join(kinds) or ("none" if results.baseline else "–")


@dataclass
class Statement:
    """The claims whose ids agree up to the first slash."""

    id: str
    parts: list[ClaimResult] = field(default_factory=list)  # what the statement asserts
    wrong_edits: list[ClaimResult] = field(default_factory=list)
    open_variants: list[ClaimResult] = field(default_factory=list)  # expected to get no decision
    unfinished: list[str] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)

    @property
    def claims(self) -> list[ClaimResult]:
        return self.parts + self.wrong_edits + self.open_variants

    @property
    def standing(self) -> Standing:
        """That of its worst part. With a claim unfinished it is never supported."""
        failing = [part for part in self.parts if not part.as_expected]
        if self.unfinished and not failing:
            return UNFINISHED
        if not self.parts:
            return ONLY_VARIANTS
        return standing_of(min(failing or self.parts, key=lambda part: _WORST_FIRST.index(part.verdict)))

    @property
    def evidence(self) -> str:
        grades = [part.evidence for part in self.parts if part.evidence]
        return min(grades, key=_WEAKEST_FIRST.index) if grades else "–"

    @property
    def source(self) -> str:
        return ", ".join(dict.fromkeys(part.source for part in self.parts if part.source)) or "–"

    @property
    def worst_parts(self) -> list[ClaimResult]:
        """The largest ratio among the explicit bounds, and among the `lesssim`s: they do not compare."""
        measured = [part for part in self.parts if part.ratio]
        kinds = ([part for part in measured if hides_constant(part) == hidden] for hidden in (False, True))
        return [max(kind, key=_badness) for kind in kinds if kind]

    @property
    def ratios(self) -> str:
        return "; ".join(map(ratio_text, self.worst_parts)) or "–"

    @property
    def caught(self) -> str:
        return _caught(self.wrong_edits) if self.wrong_edits else "–"


def _badness(claim: ClaimResult) -> tuple[bool, bool, float]:
    """An equality's ratio is always near 1, so it would hide how tight the inequalities are."""
    estimate = claim.ratio.estimate if claim.ratio else None
    return not claim.as_expected, not is_equality(claim), float("inf") if estimate is None else estimate


def _urgency(claim: ClaimResult) -> tuple[bool, int]:
    """False statements first, then errors and missed wrong edits; open ones last."""
    return claim.verdict == "inconclusive", _WORST_FIRST.index(claim.verdict)


def _caught(wrong_edits: list[ClaimResult]) -> str:
    return f"{sum(edit.verdict in _FALSE for edit in wrong_edits)} of {len(wrong_edits)}"


class Outline:
    def __init__(self, results: Results) -> None:
        self.results = results
        self.findings: dict[str, list[Finding]] = defaultdict(list)
        self.statements = self._group()
        self.unexpected = sorted((claim for claim in results.claims if not claim.as_expected), key=_urgency)
        self.regressions = [finding for finding in results.findings if finding.fails]
        self.notes = [finding for finding in results.findings if not finding.fails]
        self.constants = [
            part for statement in self.statements for part in statement.parts if part.constant is not None
        ]

    def _group(self) -> list[Statement]:
        statements: dict[str, Statement] = {}
        ids_by_label = defaultdict(list)

        def statement_of(claim_id: str) -> Statement:
            name = statement_id(claim_id)
            return statements.setdefault(name, Statement(name))

        for claim in self.results.claims:
            statement = statement_of(claim.id)
            for label in claim.labels:
                ids_by_label[label].append(claim.id)
            if claim.expected == "supported" or claim.id == statement.id:
                statement.parts.append(claim)
            elif claim.expected in _FALSE:
                statement.wrong_edits.append(claim)
            else:
                statement.open_variants.append(claim)
        for claim_id in self.results.unfinished:
            statement_of(claim_id).unfinished.append(claim_id)
        for finding in self.results.findings:
            for claim_id in dict.fromkeys([finding.claim, *ids_by_label[finding.claim]]):
                self.findings[claim_id].append(finding)
                if statement_id(claim_id) in statements:
                    statement_of(claim_id).findings.append(finding)
        return list(statements.values())

    @property
    def headline(self) -> str:
        asserted = [s for s in self.statements if s.parts or s.unfinished]
        supported = sum(statement.standing.tone == "good" for statement in asserted)
        if not asserted:
            return "Only variants were checked" if self.statements else "Nothing was checked"
        count = f"{supported} of {plural(len(asserted), 'statement')} supported"
        return f"Unfinished run: {count} so far" if self.results.unfinished else count

    @property
    def tally(self) -> str:
        claims = self.results.claims
        parts = [f"{plural(len(claims), 'claim')} checked"]
        if wrong_edits := [edit for statement in self.statements for edit in statement.wrong_edits]:
            parts.append(f"{_caught(wrong_edits)} wrong edits caught")
        if reused := sum(claim.reused for claim in claims):
            parts.append(f"{plural(reused, 'result')} reused from an earlier run")
        return "; ".join(parts) + "."

    @property
    def _compared(self) -> str:
        """That nothing regressed is said only of the claims that were compared."""
        unpinned = {note.claim for note in self.notes if note.kind in (NEW_CLAIM, NOTHING_PINNED)}
        pinned = len(self.results.claims) - len(unpinned)
        if not self.results.baseline:
            return ""
        if not unpinned:
            return ", and nothing regressed since the baseline"
        others = f"{plural(len(unpinned), 'claim')} not compared, for want of a pin"
        return f"; {plural(pinned, 'pinned claim')} did not regress; {others}" if pinned else f"; {others}"

    @property
    def conclusion(self) -> Standing:
        results = self.results
        if results.passed and not results.claims:
            return Standing("–", "No claim was selected.", "neutral")
        if results.passed:
            return Standing("✓", f"Every verdict is the expected one{self._compared}.", "good")
        troubles = {
            "unfinished claim": len(results.unfinished),
            "unexpected verdict": len(self.unexpected),
            "unaccepted change": len(self.regressions),
        }
        listed = ", ".join(plural(count, noun) for noun, count in troubles.items() if count)
        return Standing("✗", f"Needs attention: {listed}.", "bad")

    @property
    def run_facts(self) -> list[tuple[str, str]]:
        results, settings = self.results, self.results.settings
        run_alpha = min(1.0, settings.alpha * len(results.claims))
        alphas = f"{format_number(settings.alpha)} per claim, at most {format_number(run_alpha)} for the run"
        return [
            ("seed", str(settings.seed)),
            ("budget", settings.budget),
            ("alpha", alphas),
            *[
                ("depth", format_number(depth))
                for depth in {claim.depth for claim in results.claims}
                if depth
            ],
            ("baseline", results.baseline or "none"),
            ("commit", results.commit or "unknown"),
            ("versions", ", ".join(f"{name} {version}" for name, version in results.versions.items())),
        ]
