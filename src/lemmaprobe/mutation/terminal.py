"""The mutants on a terminal. Everything is printed as `Text`, so Rich reads no markup in it."""

from collections import Counter

from rich.console import Console
from rich.text import Text

from lemmaprobe.formatting import one_line, plural
from lemmaprobe.mutants import Mutant, Mutants
from lemmaprobe.report.terminal import print_findings

_STYLES = {"caught": "green", "survived": "yellow", "undecided": "yellow", "accepted": "dim"}


def print_mutants(found: Mutants, console: Console) -> None:
    for claim in found.claims:
        mutants = [mutant for mutant in found.mutants if mutant.claim == claim.claim]
        if claim.verdict:
            said = _tally(mutants) if mutants else f"no mutants, as {claim.skipped}"
            console.print(
                Text.assemble("\n", (one_line(claim.claim), "bold"), one_line(f": {said}")), soft_wrap=True
            )
        for mutant in sorted(mutants, key=lambda mutant: mutant.outcome != "caught"):
            console.print(_lines(mutant), soft_wrap=True)
    print_findings(found.findings, console)
    closing = f"{_tally(found.mutants)}, in {plural(len({m.claim for m in found.mutants}), 'claim')}."
    if passed_over := sum(not claim.verdict for claim in found.claims):
        closing += f" Passed over: {plural(passed_over, 'claim')} not expected to be supported."
    if found.unfinished:
        closing += f" Unfinished: {', '.join(found.unfinished)}."
    console.print(Text(f"\n{one_line(closing)}"), soft_wrap=True)


def _standing(mutant: Mutant) -> str:
    return "accepted" if mutant.accepted else mutant.outcome


def _tally(mutants: list[Mutant]) -> str:
    counts = Counter(map(_standing, mutants))
    parts = [f"{counts[standing]} {standing}" for standing in _STYLES if counts[standing]]
    return plural(len(mutants), "mutant") + (f" ({', '.join(parts)})" if parts else "")


def _lines(mutant: Mutant) -> Text:
    standing = _standing(mutant)
    head = Text.assemble((f"  {standing:<11}", _STYLES[standing]), one_line(mutant.edit))
    if standing == "caught":
        return head.append(one_line(f": {mutant.after}"), "dim")
    details = f"{mutant.file}:{mutant.line}: {mutant.after}", mutant.accepted or mutant.message
    return head.append(f" [{mutant.key}]" + "".join(f"\n{'':13}{one_line(line)}" for line in details))
