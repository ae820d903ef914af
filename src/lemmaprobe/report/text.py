"""Results in words, shared by the terminal, pytest and the pages."""

import math
import re
import shlex
import textwrap
from typing import Any

from lemmaprobe.formatting import (
    digits_to_tell_apart,
    format_factor,
    format_interval,
    format_number,
    format_ratio,
    format_share,
    format_values,
    one_line,
    plural,
    printable,
)
from lemmaprobe.report.limits import axis_of, describe_trend, is_about_a_gap
from lemmaprobe.results import UNCLAIMED, Blame, Case, ClaimResult, Finding, Repair
from lemmaprobe.settings import Settings

_RELATIONS = {
    "<=": "left ≤ right",
    ">=": "left ≤ right (the claim's ≥, read backwards)",
    "equal": "left = right",
    "psd_leq": "left ≼ right",
    "lesssim": "left ≲ right",
    "holds": "a condition",
    "tends_to": "left → right, along the limits",
}
_BIN = re.compile(r"(?!\d+ other values)([^\d-]{0,12}?)(-?\d+(?:\.\d+)?(?:e[-+]?\d+)?).*")
_UPWARD = ("over", "above", "more than", ">")


def reproduce_command(claim: ClaimResult, settings: Settings) -> str:
    defaults = Settings()
    targets = [claim.file, claim.id] if claim.file else [claim.id]
    options = ["--seed", str(settings.seed)]
    if settings.budget != defaults.budget:
        options += ["--budget", settings.budget]
    if settings.alpha != defaults.alpha:
        options += ["--alpha", repr(settings.alpha)]
    looks_like_option = any(target.startswith("-") for target in targets)
    words = [*options, "--", *targets] if looks_like_option else [*targets, *options]
    return one_line(shlex.join(["lemmaprobe", "run", *words]))


def describe_sides(case: Case) -> list[tuple[str, str]]:
    """Labelled lines for what was compared at an instance, with digits enough to show a gap."""
    place = _RELATIONS[case.relation]
    if case.comparison:
        place += f", comparison {case.comparison + 1} of those returned"
    if case.entry:
        place += f", {'direction' if case.relation == 'psd_leq' else 'entry'} {case.entry}"
    place += f", on {plural(case.draws, 'fresh draw')}" if case.draws else ", computed"
    if case.relation == "holds":
        return [("compared", place)]
    left, right = case.left, case.right
    gap = None not in (left.low, right.high) and left.low > right.high  # type: ignore[operator]
    apart = gap or (case.relation == "equal" and not case.draws)
    digits = digits_to_tell_apart(left.estimate, right.estimate, least=4) if apart else 4
    lines = [
        ("compared", place),
        ("left side", format_interval(left, digits)),
        ("right side", format_interval(right, digits)),
    ]
    return [*lines, ("ratio", format_ratio(case.ratio))] if case.ratio else lines


def notable_cases(claim: ClaimResult) -> list[tuple[str, dict[str, Any], Case | None]]:
    """The instances worth showing: a title, the arguments, and the measurement if there is one."""
    smallest, worst = claim.smallest, claim.worst
    cases: list[tuple[str, dict[str, Any], Case | None]] = []
    if smallest:
        cases.append(("witness", smallest.instance.values, smallest))
    elif claim.witness is not None:
        measured = worst if worst and worst.instance.values == claim.witness else None
        cases.append(("witness", claim.witness, measured))
    if worst and all(worst.instance.values != values for _, values, _ in cases):
        title = "tightest instance" if claim.verdict == "supported" else "worst instance"
        cases.append((title, worst.instance.values, worst))
    return cases


def describe_resolution(claim: ClaimResult) -> str:
    if claim.resolution is None:
        return ""
    if claim.resolution == 0:
        return "every resolved instance was shown to hold"
    text = f"where resolved, a violation above {format_share(claim.resolution)} of the bound would have shown"
    if claim.finest_resolution and claim.finest_resolution < claim.resolution:
        text += f"; at the tightest instance, above {format_share(claim.finest_resolution)}"
    return text


def describe_depth(depth: float) -> str:
    return (
        f"probabilities are followed down to {format_number(depth)}; a smaller bound is tested against that"
    )


def describe_counts(claim: ClaimResult) -> str:
    counts = claim.instances
    shares = {
        "resolved": counts.resolved,
        "violating or unresolved" if claim.verdict == "refuted" else "unresolved": counts.unresolved,
        "with a bound that cannot fail": counts.vacuous,
        "out of reach of plain draws": counts.out_of_reach,
    }
    split = ", ".join(f"{count:,} {name}" for name, count in shares.items() if count)
    if claim.verdict == "refuted" and not counts.unresolved:  # it was confirmed after the count
        split = "at least 1 violating"
    parts = [f"{counts.tried:,} tried" + (f" ({split})" if split else "")]
    if counts.rejected:
        parts.append(f"{counts.rejected:,} outside the hypotheses")
    parts += [f"{count:,} set aside: {reason}" for reason, count in counts.set_aside.items()]
    return "; ".join(parts)


def describe_regime(counts: dict[str, int]) -> list[tuple[str, int]]:
    """Bins such as "2 to 4" and "over 32" go by their first numbers."""

    def size(label: str) -> tuple[float, bool]:
        found = _BIN.fullmatch(label)
        return (float(found[2]), found[1].strip() in _UPWARD) if found else (math.inf, False)

    return sorted(counts.items(), key=lambda item: size(item[0]))


def describe_repair(claim: ClaimResult) -> str:
    repair = claim.repair or Repair(None)
    lacks = [f"{name}^{format_number(power, 2)}" for name, power in repair.powers.items()]
    lacks += [f"(log {name})^{format_number(power, 2)}" for name, power in repair.logarithms.items()]
    parts = []
    if repair.factor is not None:
        is_equality = claim.worst and claim.worst.relation == "equal"
        shortfall = "the sides differ" if is_equality else "the right side is short"
        parts.append(f"{shortfall} by a factor of at least {format_factor(repair.factor)}")
    if lacks:
        parts.append(f"the shortfall grows like {' · '.join(lacks)}")
    return "; ".join(parts)


def describe_constants(claim: ClaimResult) -> str:
    if claim.constants:
        named = ", ".join(f"{name} = {format_number(value)}" for name, value in claim.constants.items())
        return f"the instances tried allow no better than {named}"
    return "" if claim.constant is None else f"at least {format_number(claim.constant)}"


def describe_outcome(claim: ClaimResult) -> str:
    if claim.as_expected or claim.expected == "supported":
        return claim.verdict
    return f"{claim.verdict}, but expected {claim.expected}"


def describe_blame(blame: Blame) -> str:
    steps = [step for step in blame.deepest if step != blame.claim]
    text = f"look first at {', '.join(steps)}" if steps else "no step under it fails"
    return text + (f"; resting on it: {', '.join(blame.dependants)}" if blame.dependants else "")


def describe_failure(claim: ClaimResult, settings: Settings) -> str:
    """The statement, the cause, the witness with both sides, and the command that reproduces it."""
    heading = f"{one_line(claim.id)}: {describe_outcome(claim)}"
    if claim.evidence:
        heading += f" ({claim.evidence} evidence)"
    rows = [("statement", claim.statement), ("why", claim.message)]
    for title, values, case in notable_cases(claim):
        rows.append((title, format_values(values) or "no parameters"))
        rows += [("  " + label, text) for label, text in (describe_sides(case) if case else [])]
    for limit in claim.limits:
        rows.append(("limit", f"{limit.name}: {describe_trend(limit, is_about_a_gap(claim))}"))
        if limit.trend != "bounded":
            axis, height = axis_of(limit)[0], "gap" if is_about_a_gap(claim) else "ratio"
            rows += [
                (
                    f"  at {one_line(axis)} = {format_number(rung.x, 6)}",
                    f"{height} {format_interval(rung.ratio)}",
                )
                for rung in limit.rungs
            ]
    if claim.verdict != "error":
        rows.append(("instances", describe_counts(claim)))
    rows.append(("reproduce", reproduce_command(claim, settings)))
    return format_rows(heading, rows)


def describe_finding(finding: Finding) -> str:
    heading = one_line(f"{finding.claim}: {finding.kind}") + ("" if finding.fails else " (a note)")
    detail = "The report lists them." if finding.kind == UNCLAIMED else finding.detail
    parts = [finding.message, detail, finding.accept and f"To accept it: {finding.accept}"]
    return "\n".join([heading, *(textwrap.indent(printable(part), "  ") for part in parts if part)])


def format_rows(heading: str, rows: list[tuple[str, str]]) -> str:
    """Labelled rows under a heading, aligned. A row without text is left out."""
    width = max(len(label) for label, _ in rows) + 2
    body = [
        f"  {label:<{width}}" + textwrap.indent(printable(text), " " * (width + 2)).lstrip()
        for label, text in rows
        if text
    ]
    return "\n".join([heading, *body])
