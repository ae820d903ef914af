"""`index.html`: the whole report in one file, with no script and nothing to fetch."""

import re
from collections import defaultdict

from lemmaprobe.report import charts, graph, outline, text
from lemmaprobe.report.page import render
from lemmaprobe.report.typeset import typeset
from lemmaprobe.results import Results


def _anchor(kind: str, name: str) -> str:
    """A fragment of safe characters, distinct for distinct names."""
    return f"{kind}-" + re.sub(r"[^A-Za-z0-9.-]", lambda found: f"_{ord(found[0]):x}_", name)


class _Links:
    """Where an id leads on the page."""

    def __init__(self, report: outline.Outline) -> None:
        self._statements = {statement.id for statement in report.statements}
        self._claims = {claim.id for claim in report.results.claims}

    def to(self, name: str) -> str | None:
        """A bare id covers its suffixes, so it leads to the statement."""
        if name in self._statements:
            return _anchor("statement", name)
        return _anchor("claim", name) if name in self._claims else None


def render_html(results: Results) -> str:
    report = outline.Outline(results)
    edges = [
        (outline.statement_id(used), statement.id)
        for statement in report.statements
        for part in statement.parts
        for used in part.uses
        if outline.statement_id(used) != statement.id
    ]
    used_by = defaultdict(list)
    for step, user in dict.fromkeys(edges):
        used_by[step].append(user)
    linked = {name for edge in edges for name in edge}
    standings = dict.fromkeys(linked, outline.NOT_RUN) | {s.id: s.standing for s in report.statements}
    return render(
        "report.html",
        results=results,
        report=report,
        graphs=graph.lay_out(edges),
        unlinked=[statement for statement in report.statements if statement.id not in linked],
        standings=standings,
        used_by=used_by,
        links=_Links(report),
        anchor=_anchor,
        typeset=typeset,
        node_height=graph.NODE_HEIGHT,
        charts=charts,
        outline=outline,
        text=text,
    )
