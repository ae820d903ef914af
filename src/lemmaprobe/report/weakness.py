"""Why a supported claim deserves less trust than its verdict suggests."""

from collections.abc import Iterator

from lemmaprobe.formatting import format_number, format_share
from lemmaprobe.results import ClaimResult

STRAYS = 0.05  # a larger share of unresolved instances, or of those set aside, is marked
LARGE = 100  # a hidden constant above this may be hiding a missing factor
_MOSTLY = 0.5


def weaknesses_of(claim: ClaimResult) -> Iterator[tuple[str, float, str]]:
    """For each: its kind, its size within that kind, and a few words."""
    if not claim.statement.strip():
        yield "docstring", 0, "no docstring"
    if claim.verdict != "supported":
        return
    counts = claim.instances
    aside = sum(counts.set_aside.values())
    for kind, count, total, least in (
        ("unresolved", counts.unresolved, counts.tried, STRAYS),
        ("set aside", aside, counts.tried + aside, STRAYS),
        ("cannot fail", counts.vacuous, counts.tried, _MOSTLY),
    ):
        if count > least * total > 0:
            yield kind, count / total, f"{format_share(count / total)} {kind}"
    if claim.ratio and None in (claim.ratio.low, claim.ratio.high):
        yield "interval", 0, "infinite interval"
    if claim.constant is not None and claim.constant <= 0:
        yield "no constant", 0, "constant of 0"
    needed = [claim.constant or 0, *(max(value, 1 / value) for value in claim.constants.values() if value)]
    if max(needed) > LARGE:
        yield "constant", max(needed), f"large constant, {format_number(max(needed), 2)}"
    if any(limit.trend == "undecided" for limit in claim.limits):
        yield "limit", 0, "a limit is undecided"
    if claim.thin_search:
        yield "search", 0, "thin search"


def weak_points(claims: list[ClaimResult]) -> list[str]:
    """The worst of each kind."""
    found = sorted((weakness for claim in claims for weakness in weaknesses_of(claim)), key=lambda w: w[1])
    return list({kind: words for kind, _, words in found}.values())
