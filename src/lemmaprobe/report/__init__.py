"""Reports, built from `results.json` and the files beside it. Jinja is imported only when a page is built."""

import json
from pathlib import Path
from typing import Literal

import msgspec

from lemmaprobe import mutants
from lemmaprobe.errors import UsageError
from lemmaprobe.files import prepare_folder, replace_ours, require_ours
from lemmaprobe.report import signatures
from lemmaprobe.results import SCHEMA, Results

Format = Literal["html", "markdown", "latex"]
FILE_NAMES: dict[Format, str] = {"markdown": "report.md", "html": "index.html", "latex": "verdicts.tex"}
RESULTS_NAME = "results.json"
_SIGNATURES = {"markdown": signatures.MARKDOWN, "html": signatures.REPORT_PAGE, "latex": signatures.LATEX}
_OF_A_RUN: tuple[Format, ...] = ("markdown", "html")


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


def prepare_reports(out: Path) -> None:
    """Refuse, before any time is spent, a folder in which `write_reports` would fail."""
    require_ours(out / RESULTS_NAME, signatures.RESULTS)
    for format in _OF_A_RUN:
        require_ours(out / FILE_NAMES[format], _SIGNATURES[format])
    prepare_folder(out)


def write_reports(results: Results, out: Path) -> None:
    """Write results.json, then report.md and index.html from what it holds."""
    # An exception's message can hold lone surrogates, which strict JSON cannot.
    encodable = json.dumps(msgspec.to_builtins(results), ensure_ascii=False).encode(errors="replace")
    stored = msgspec.json.encode(json.loads(encodable))
    replace_ours(
        out / RESULTS_NAME, msgspec.json.format(stored, indent=1).decode() + "\n", signatures.RESULTS
    )
    results = msgspec.json.decode(stored, type=Results)
    for format in _OF_A_RUN:
        write_report(results, format, out / FILE_NAMES[format])


def write_report(results: Results, format: Format, path: Path, folder: Path | None = None) -> None:
    """Mutants and explanations are read from `folder`, or else from beside `path`."""
    from lemmaprobe.report import latex, markdown, webpage
    from lemmaprobe.report.outline import Outline

    folder = folder or path.parent
    outline = Outline(
        results, mutants.read(mutants.Mutants, folder), mutants.read(mutants.Explanations, folder)
    )
    renderers = {
        "html": webpage.render_html,
        "markdown": markdown.render_markdown,
        "latex": latex.render_latex,
    }
    replace_ours(path, renderers[format](outline), _SIGNATURES[format])
