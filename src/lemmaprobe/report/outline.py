"""What every report says, before it is laid out: the findings, the papers, and the standing of the run."""

from collections import Counter, defaultdict

from lemmaprobe.formatting import format_number, plural
from lemmaprobe.mutants import Explanations, Mutant, Mutants
from lemmaprobe.report.papers import papers_of
from lemmaprobe.report.statements import (
    FALSE,
    WORST_FIRST,
    Standing,
    Statement,
    count_caught,
    is_false_as_printed,
    statement_id,
)
from lemmaprobe.report.weakness import weak_points
from lemmaprobe.results import NEW_CLAIM, NOTHING_PINNED, ClaimResult, Finding, Results

CAVEAT = (
    "This is numerical evidence, not proof: “supported” means that a search of the listed ranges "
    "confirmed no violation."
)
RATIO_KEY = (
    "The ratio is the left side over the right at the worst instance found, with its interval. It should "
    "be at most 1; for an equality (=), 1; under ≲ it may exceed 1, and must only stay bounded; a gap (→) "
    "must vanish along the limits."
)
SOURCES = {
    "printed": "stands in the paper",
    "cited": "is a classical result in its standard form",
    "derived": "was worked out again along the paper's proof. Its form and constants may differ from the "
    "printed ones, so neither its support nor its failure says anything about the printed statement",
}
LEANINGS = {"sharper": "the statement may be sharpened", "blind": "the check may be blind here"}


def _urgency(claim: ClaimResult) -> tuple[bool, int]:
    """False statements first, then errors and missed wrong edits; open ones last."""
    return claim.verdict == "inconclusive", WORST_FIRST.index(claim.verdict)


def _describe_run(run: Results) -> str:
    settings = f"seed {run.settings.seed}, budget {run.settings.budget}, commit {run.commit or 'unknown'}"
    return f"{plural(len(run.claims), 'result')} kept: {settings}"


class Outline:
    """Covers this run, and what it kept of earlier ones."""

    def __init__(
        self, results: Results, mutants: Mutants | None = None, explanations: Explanations | None = None
    ) -> None:
        self.results = results
        runs = [*results.earlier, results]
        found: dict[str, tuple[ClaimResult, Results]] = {}
        for run in runs:
            for claim in run.claims:
                found.setdefault(claim.id, (claim, run))
        self.claims = [claim for claim, _ in found.values()]
        self.run_of = {id: run for id, (_, run) in found.items()}
        self.kept = {id for id, run in self.run_of.items() if run is not results}
        self.missing = [id for id in dict.fromkeys([*results.left_out, *results.not_run]) if id not in found]
        self.blame = [blame for run in runs for blame in run.blame]
        self.regressions = [finding for run in runs for finding in run.findings if finding.fails]
        self.notes = [finding for finding in results.findings if not finding.fails]
        self.findings: dict[str, list[Finding]] = defaultdict(list)
        self.mutants = {claim.id: mutants.about(claim) if mutants else [] for claim in self.claims}
        self.explanations = {c.id: e for c in self.claims if explanations and (e := explanations.about(c))}

        self._statements = self._group()
        files = results.left_out | {claim.id: claim.file for claim in self.claims}
        self.papers = papers_of(list(self._statements.values()), results.docstrings, files)
        self.statements = [statement for paper in self.papers for statement in paper.statements]
        self.claims = [claim for statement in self.statements for claim in statement.claims]
        for statement in self.statements:
            statement.weak_points = self._weak_points(statement)
        self.unexpected = sorted((claim for claim in self.claims if not claim.as_expected), key=_urgency)
        self.constants = [part for s in self.statements for part in s.parts if part.constant is not None]

    def statement_of(self, claim_id: str) -> Statement:
        return self._statements[statement_id(claim_id)]

    def _group(self) -> dict[str, Statement]:
        ids = [*(claim.id for claim in self.claims), *self.results.unfinished]
        statements = {name: Statement(name) for name in map(statement_id, ids)}
        ids_by_label = defaultdict(list)
        for claim in self.claims:
            statements[statement_id(claim.id)].add(claim)
            for label in claim.labels:
                ids_by_label[label].append(claim.id)
        for claim_id in self.results.unfinished:
            statements[statement_id(claim_id)].unfinished.append(claim_id)
        for finding in self.regressions + self.notes:
            for claim_id in dict.fromkeys([finding.claim, *ids_by_label[finding.claim]]):
                self.findings[claim_id].append(finding)
                if statement_id(claim_id) in statements:
                    statements[statement_id(claim_id)].findings.append(finding)
        return statements

    def _weak_points(self, statement: Statement) -> list[str]:
        points = [f"rests on {step.id}, which is {step.verdict}" for step in self._failing_steps(statement)]
        points += weak_points(statement.parts)
        if survivors := sum(
            not mutant.accepted for part in statement.parts for mutant in self.survivors(part)
        ):
            points.append(plural(survivors, "surviving mutant"))
        if any(statement_id(id) == statement.id for id in self.missing):
            points.append("partly run")
        return points

    def _failing_steps(self, statement: Statement) -> list[ClaimResult]:
        """Among the claims that it uses, however far down."""
        steps: dict[str, ClaimResult] = {}
        waiting = [used for part in statement.parts for used in part.uses]
        while waiting:
            used = waiting.pop()
            owner = self._statements.get(statement_id(used), Statement(used))
            for step in owner.claims:
                is_used = step.id == used or (step.expected == "supported" and step.id.startswith(f"{used}/"))
                if is_used and step.id not in steps:
                    steps[step.id] = step
                    waiting += step.uses
        return [
            step for step in steps.values() if step.verdict in FALSE and statement_id(step.id) != statement.id
        ]

    def survivors(self, claim: ClaimResult) -> list[Mutant]:
        return [mutant for mutant in self.mutants[claim.id] if mutant.outcome == "survived"]

    def describe_mutants(self, claims: list[ClaimResult]) -> str:
        outcomes = Counter(mutant.outcome for claim in claims for mutant in self.mutants[claim.id])
        return f"{outcomes['caught']} of {plural(outcomes.total(), 'mutant')} caught" if outcomes else ""

    @property
    def all_survivors(self) -> list[Mutant]:
        """Those that nobody has accepted come first."""
        survivors = (mutant for claim in self.claims for mutant in self.survivors(claim))
        return sorted(survivors, key=lambda mutant: bool(mutant.accepted))

    @property
    def failures(self) -> dict[str, list[ClaimResult]]:
        """The failing claims that stand at the top, under their titles."""
        groups: dict[str, list[ClaimResult]] = {
            "What fails as printed": [],
            "Other claims that fail": [],
            "Edits made on purpose, explained": [],
        }
        printed, others, explained = groups.values()
        for claim in self.claims:
            if is_false_as_printed(claim):
                printed.append(claim)
            elif claim.verdict in FALSE and not claim.as_expected:
                others.append(claim)
            elif claim.id in self.explanations:
                explained.append(claim)
        return {title: claims for title, claims in groups.items() if claims}

    def change_of(self, statement: Statement) -> str:
        kinds = dict.fromkeys(finding.kind for finding in statement.findings)
        was_compared = any(self.run_of[claim.id].baseline for claim in statement.claims)
        return ", ".join(kinds) or ("none" if was_compared else "–")

    def age_of(self, claim: ClaimResult) -> str:
        return "from an earlier run" if claim.id in self.kept else "reused" * claim.reused

    @property
    def scope(self) -> str:
        """What a partial run leaves out; empty for a full one."""
        results = self.results
        if not (self.missing or results.earlier or results.left_out):
            return ""
        total = len({*self.run_of, *self.missing, *results.unfinished})
        sentences = [
            f"This is a partial run: it checked {len(results.claims):,} of {plural(total, 'claim')}."
        ]
        if kept := len(self.kept):
            sentences.append(
                f"Kept from earlier runs, whose code may have changed since: {plural(kept, 'result')}."
            )
        if self.missing:
            sentences.append(f"Without any result: {plural(len(self.missing), 'claim')}.")
        return " ".join(sentences)

    @property
    def headline(self) -> str:
        asserted = [s for s in self.statements if s.parts or s.unfinished]
        supported = sum(statement.standing.tone == "good" for statement in asserted)
        count = f"{supported} of {plural(len(asserted), 'statement')} supported"
        if not asserted:
            count = "Only variants were checked" if self.statements else "Nothing was checked"
        if self.results.unfinished:
            count = f"Unfinished run: {count} so far"
        elif self.scope:
            count = f"Partial run: {count[0].lower()}{count[1:]}"
        printed = sum(map(is_false_as_printed, self.claims))
        return count + (
            f"; {plural(printed, 'printed formula')} fail{'s' * (printed == 1)}" if printed else ""
        )

    @property
    def tally(self) -> str:
        parts = [f"{plural(len(self.claims), 'claim')} checked"]
        if wrong_edits := [edit for statement in self.statements for edit in statement.wrong_edits]:
            parts.append(f"{count_caught(wrong_edits)} wrong edits caught")
        if mutants := self.describe_mutants(self.claims):
            parts.append(mutants)
        if weak := sum(bool(statement.weak_points) for statement in self.statements):
            parts.append(f"{plural(weak, 'statement')} with weak evidence")
        if reused := sum(claim.reused for claim in self.results.claims):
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
        troubles = {
            "unfinished claim": len(self.results.unfinished),
            "unexpected verdict": len(self.unexpected),
            "unaccepted change": len(self.regressions),
        }
        if listed := ", ".join(plural(count, noun) for noun, count in troubles.items() if count):
            return Standing("✗", f"Needs attention: {listed}.", "bad")
        if not self.claims:
            return Standing("–", "No claim was selected.", "neutral")
        return Standing(
            "✓", f"Every verdict is the expected one{self._compared}.", "open" if self.scope else "good"
        )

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
                for depth in sorted({c.depth for c in results.claims if c.depth})
            ],
            ("baseline", results.baseline or "none"),
            ("commit", results.commit or "unknown"),
            ("versions", ", ".join(f"{name} {version}" for name, version in results.versions.items())),
            *[("earlier run", _describe_run(run)) for run in results.earlier],
        ]
