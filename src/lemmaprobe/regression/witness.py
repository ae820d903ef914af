"""Finding the instance that a run or the baseline stored for a claim, and showing it again."""

from dataclasses import dataclass
from difflib import get_close_matches
from functools import partial
from pathlib import Path

from lemmaprobe import Claim
from lemmaprobe.engine.verdict.replay import replay
from lemmaprobe.errors import UsageError
from lemmaprobe.formatting import format_values, one_line
from lemmaprobe.loading.folders import default_folder, display_name, existing_path
from lemmaprobe.loading.importer import start_afresh
from lemmaprobe.loading.loader import LoadedClaim, load_file, select
from lemmaprobe.regression.baseline import read_baseline
from lemmaprobe.regression.places import default_baseline, possible_files
from lemmaprobe.report import RESULTS_NAME, read_results
from lemmaprobe.report.text import describe_sides, format_rows
from lemmaprobe.results import Instance, Replay, Verdict
from lemmaprobe.settings import Settings


@dataclass(frozen=True)
class Witness:
    id: str
    origin: Path
    verdict: Verdict
    settings: Settings
    file: Path | None
    instance: Instance
    draws: int  # what it took to decide the instance


def find_witness(id: str, out: Path, baseline: Path | None) -> Witness:
    """From the latest results if they hold the claim, and otherwise from the baseline."""
    latest, searched, ids = out / RESULTS_NAME, [], []
    if baseline is None and latest.exists():
        results = read_results(latest)
        runs = [results, *results.earlier]
        for run, claim in [(each, claim) for each in runs for claim in each.claims]:
            if claim.id == id and (case := claim.smallest or claim.worst):
                file = existing_path(claim.file)
                return Witness(id, latest, claim.verdict, run.settings, file, case.instance, case.draws)
        searched.append(latest)
        ids += [claim.id for claim in results.claims]
    path = baseline or default_baseline()
    if baseline or path.exists():
        entries = read_baseline(path).claims
        if (entry := entries.get(id)) and entry.probes:
            file, instance = possible_files(entry.file, path)[0], entry.probes[0].instance
            return Witness(id, path, entry.verdict, entry.settings, file, instance, entry.witness_draws)
        searched.append(path)
        ids += entries
    if not searched:
        raise UsageError(f"neither {latest} nor {path} exists; `lemmaprobe run` stores the witnesses")
    close = get_close_matches(id, ids, n=1) if id not in ids else []
    hint = (
        f"did you mean {close[0]!r}?" if close else "`lemmaprobe run` stores one unless the claim is broken"
    )
    raise UsageError(f"{' and '.join(map(str, searched))}: no instance of {id!r} is stored; {hint}")


def find_claim(witness: Witness) -> LoadedClaim:
    start_afresh()
    loaded = load_file(witness.file) if witness.file and witness.file.is_file() else []
    if all(item.claim.id != witness.id for item in loaded):
        loaded = select([witness.id]).claims  # it may have moved to another file
    entry = next((item for item in loaded if item.claim.id == witness.id), None)
    if entry is None:
        raise UsageError(f"{display_name(default_folder())}: no claim is called {witness.id!r} any more")
    return entry


def replay_witness(witness: Witness, seed: int | None, claim: Claim) -> Replay:
    seed = witness.settings.seed if seed is None else seed
    measure = partial(replay, claim, witness.instance, seed=seed, alpha=witness.settings.alpha / 2)
    outcome = measure()
    # The run stopped drawing once the violation showed, so as many draws would often fail to show it again.
    draws = 4 * witness.draws if witness.verdict == "refuted" else 0
    if outcome.case and not outcome.violated and 0 < outcome.case.draws < draws:
        return measure(draws=draws, stream="longer replay")
    return outcome


def describe_replay(witness: Witness, outcome: Replay) -> str:
    title = {"refuted": "witness", "supported": "tightest instance"}.get(witness.verdict, "worst instance")
    rows = [
        ("stored in", f"{witness.origin}, as {witness.verdict}"),
        (title, format_values(witness.instance.values) or "no parameters"),
        *(describe_sides(outcome.case) if outcome.case else [("why", outcome.reason)]),
    ]
    headings = {
        "measured": "violated at this instance"
        if outcome.violated
        else "no violation shows at this instance",
        "excluded": "the hypotheses now exclude this instance",
        "builds other values": "the strategies now build another instance; run the claim again",
        "set aside": "this instance is set aside",
        "error": "the claim raises at this instance",
    }
    return format_rows(f"{one_line(witness.id)}: {headings[outcome.status]}", rows)
