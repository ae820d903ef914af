"""Reports, built from `results.json` alone. Jinja is imported only when a page is built."""

import json
from pathlib import Path
from typing import Literal

import msgspec

from lemmaprobe.errors import UsageError
from lemmaprobe.files import write_atomically
from lemmaprobe.results import SCHEMA, Results

Format = Literal["html", "markdown", "latex"]
FILE_NAMES: dict[Format, str] = {"markdown": "report.md", "html": "index.html", "latex": "verdicts.tex"}
RESULTS_NAME = "results.json"


class _Header(msgspec.Struct):
    schema: int


def read_results(path: Path | str) -> Results:
    try:
        stored = Path(path).read_bytes()
        schema = msgspec.json.decode(stored, type=_Header).schema
        if schema != SCHEMA:
            raise UsageError(f"it has schema {schema}, and this version reads schema {SCHEMA}")
        return msgspec.json.decode(stored, type=Results)
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from error
    except (msgspec.DecodeError, UnicodeError, RecursionError, UsageError) as error:
        raise UsageError(f"cannot read {path} as results: {error}") from error


def write_reports(results: Results, out: Path) -> None:
    """Write results.json, then report.md and index.html from what it holds."""
    # An exception's message can hold lone surrogates, which strict JSON cannot.
    encodable = json.dumps(msgspec.to_builtins(results), ensure_ascii=False).encode(errors="replace")
    stored = msgspec.json.encode(json.loads(encodable))
    write_atomically(out / RESULTS_NAME, msgspec.json.format(stored, indent=1).decode() + "\n")
    results = msgspec.json.decode(stored, type=Results)
    for format in ("markdown", "html"):
        write_report(results, format, out / FILE_NAMES[format])


def write_report(results: Results, format: Format, path: Path) -> None:
    from lemmaprobe.report import latex, markdown, webpage

    renderers = {
        "html": webpage.render_html,
        "markdown": markdown.render_markdown,
        "latex": latex.render_latex,
    }
    write_atomically(path, renderers[format](results))
