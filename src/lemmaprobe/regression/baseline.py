"""The baseline's format, and reading and writing it. The file is JSON and holds data only."""

import json
import re
from collections import Counter
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from lemmaprobe.errors import UsageError
from lemmaprobe.mutants import Outcome
from lemmaprobe.results import Evidence, Instance, Interval, Relation, Verdict
from lemmaprobe.settings import Settings

FORMAT = 2
CONFLICT_MARKER = re.compile(r"^(<{7}|>{7})( |$)", re.MULTILINE)
SLACK_SUMS = 8  # in a survey, so that a rise and a fall seldom cancel
# How many levels of a claim's field have an item on each line. Other fields take one line.
_LEVELS = {"paper": 3, "domain": 1, "given": 1, "probes": 1, "mutants": 1}

# One number if it is known up to rounding, otherwise low, estimate and high (null for no limit).
Side = float | tuple[float | None, float | None, float | None]
Index = Annotated[int, Meta(ge=0)]


class Block(Struct, frozen=True, array_like=True):
    """The mean of each side over the entries from `start` up to `stop`, in C order."""

    start: Index
    stop: Index
    left: Side
    right: Side


class Comparison(Struct, frozen=True, array_like=True):
    relation: Relation
    size: Index
    blocks: list[Block]

    def __post_init__(self) -> None:
        if not all(block.start < block.stop <= self.size for block in self.blocks):
            raise ValueError("a block lies outside its comparison")


class Probe(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A pinned instance, with both sides of what the claim returned there."""

    instance: Instance
    comparisons: list[Comparison]
    joined: bool = False  # the claim returned a long list, stored as one array for each relation
    violated: bool = False


class PaperText(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """What stands under a label."""

    lines: list[str]  # the statement, all that it cites, and the definitions that were not expanded
    title: str = ""
    every_branch: list[str] = []  # the lines with no switch obeyed, if that makes a difference
    settings: str = ""  # a digest of the preamble, if the reader had doubts


class Range(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """What a parameter, or a part of one, ranges over."""

    ends: tuple[int | float, int | float] | None = None
    values: list[Any] = []  # all of them or, between `ends`, some of a grid
    parts: dict[str, "Range"] = {}  # of a list or an object, by path
    digest: str = ""  # of its first values

    def __post_init__(self) -> None:
        if self.ends and self.ends[0] > self.ends[1]:
            raise ValueError("the ends of a range are in the wrong order")


class Survey(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    size: Annotated[int, Meta(ge=2, le=10_000)]
    kinds: list[str]  # of the comparisons that were returned
    slack: Annotated[list[float], Meta(min_length=SLACK_SUMS, max_length=SLACK_SUMS)] | None = None
    rejected: Annotated[str, Meta(pattern="^[0-9a-f]*$")] = ""  # a bit for each instance


class Domain(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    given: dict[str, Range] = {}
    examples: list[dict[str, Any]] = []
    rungs: list[dict[str, Any]] = []
    constant_depends_on: list[str] = []
    survey: Survey | None = None


class PinnedMutant(Struct, frozen=True, array_like=True):
    edit: str
    outcome: Outcome
    reason: str = ""  # for which it is accepted


class Entry(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    file: str
    statement: str
    verdict: Verdict
    settings: Settings
    evidence: Evidence | None = None
    ratio: Interval | None = None
    constant: float | None = None
    witness_draws: Index = 0
    label: str | list[str] | None = None
    paper: dict[str, PaperText] = {}  # by label
    paper_text: str | None = None  # what format 1 had instead; kept until the paper is pinned again
    domain: Domain | None = None  # format 1 had none, and a false statement needs none
    mutants: dict[str, PinnedMutant] = {}  # by key
    probes: list[Probe]  # the witness first, if there is one


class Baseline(Struct, frozen=True, forbid_unknown_fields=True):
    format: int
    claims: dict[str, Entry]


def read_json(path: Path) -> dict[str, Any]:
    try:
        text = path.read_text(encoding="utf-8-sig")
        document = json.loads(text, object_pairs_hook=_without_repeats, parse_constant=_refuse_constant)
    except OSError as error:
        raise UsageError(f"{path}: cannot be read: {error.strerror}") from error
    except KeyError as error:
        raise UsageError(f"{path}: holds {error} twice, as after a bad merge; keep one") from error
    except UnicodeDecodeError as error:
        raise UsageError(f"{path}: is not UTF-8 text") from error
    except (ValueError, RecursionError) as error:
        if marker := CONFLICT_MARKER.search(text):
            line = text.count("\n", 0, marker.start()) + 1
            raise UsageError(f"{path}:{line}: holds an unresolved merge conflict") from error
        raise UsageError(f"{path}: is truncated or is not JSON: {error}") from error
    if not isinstance(document, dict):
        raise UsageError(f"{path}: was not written by lemmaprobe: it holds no JSON object")
    return document


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise KeyError(Counter(key for key, _ in pairs).most_common(1)[0][0])
    return fields


def _refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is not a JSON number")


def read_baseline(path: Path) -> Baseline:
    document = read_json(path)
    version = document.get("format")
    if type(version) is not int or version < 1:
        raise UsageError(f"{path}: is not a baseline: it has no format number; `lemmaprobe pin` writes one")
    if version > FORMAT:
        raise UsageError(f"{path}: has format {version}, newer than format {FORMAT}; upgrade lemmaprobe")
    try:
        return msgspec.convert(document, Baseline)
    except (msgspec.ValidationError, UsageError) as error:
        raise UsageError(f"{path}: is a damaged baseline: {error}") from error


def baseline_text(baseline: Baseline) -> str:
    """Claims in order of id, with a line for each field, parameter, probe and passage of the paper."""
    document = msgspec.to_builtins(Baseline(baseline.format, dict(sorted(baseline.claims.items()))))
    return _lines(document, 3, "") + "\n"


def _lines(value: Any, levels: int, indent: str, has_fields: bool = True) -> str:
    if not (levels and value and isinstance(value, dict | list)):
        return _json(value)
    inner, items = indent + " ", []
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        deeper = levels - 1 or (_LEVELS.get(str(key), 0) if has_fields else 0)
        text = _lines(item, deeper, inner, has_fields=levels > 1 or key == "domain")
        items.append(f"\n{inner}{_json(key)}: {text}" if isinstance(value, dict) else f"\n{inner}{text}")
    opening, closing = "{}" if isinstance(value, dict) else "[]"
    return f"{opening}{','.join(items)}\n{indent}{closing}"


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
