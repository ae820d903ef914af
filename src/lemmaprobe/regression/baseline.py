"""The baseline's format, and reading and writing it. The file is JSON and holds data only."""

import json
import re
from collections import Counter
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from lemmaprobe.errors import UsageError
from lemmaprobe.results import Evidence, Instance, Interval, Relation, Verdict
from lemmaprobe.settings import Settings

FORMAT = 1
CONFLICT_MARKER = re.compile(r"^(<{7}|>{7})( |$)", re.MULTILINE)

# One number if it is known up to rounding, otherwise low, estimate and high (null for no limit).
Side = float | tuple[float | None, float | None, float | None]
Index = Annotated[int, Meta(ge=0)]


class Span(Struct, frozen=True, array_like=True):
    """The mean of each side over the entries from `start` up to `stop`, in C order."""

    start: Index
    stop: Index
    left: Side
    right: Side


class Comparison(Struct, frozen=True, array_like=True):
    relation: Relation
    size: Index
    spans: list[Span]

    def __post_init__(self) -> None:
        if not all(span.start < span.stop <= self.size for span in self.spans):
            raise ValueError("a span lies outside its comparison")


class Probe(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A pinned instance, with both sides of what the claim returned there."""

    instance: Instance
    comparisons: list[Comparison]
    joined: bool = False  # the claim returned a long list, stored as one array for each relation
    violated: bool = False


class Entry(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    file: str
    statement: str
    verdict: Verdict
    settings: Settings
    evidence: Evidence | None = None
    ratio: Interval | None = None
    constant: float | None = None
    witness_draws: Index = 0
    label: str | None = None
    paper_text: str | None = None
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
    """Claims in order of id, with a line for each field and for each probe."""
    claims = []
    for id, entry in sorted(baseline.claims.items()):
        fields = msgspec.to_builtins(entry)
        probes = ",".join(f"\n    {_json(probe)}" for probe in fields.pop("probes"))
        lines = "".join(f"   {_json(name)}: {_json(value)},\n" for name, value in fields.items())
        claims.append(f'\n  {_json(id)}: {{\n{lines}   "probes": [{probes}\n   ]\n  }}')
    return f'{{\n "format": {baseline.format},\n "claims": {{{",".join(claims)}\n }}\n}}\n'


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
