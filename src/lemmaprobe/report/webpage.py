"""`index.html`: the whole report in one file, with nothing to fetch. It is whole without its script."""

import base64
import hashlib
import re
from collections import defaultdict
from importlib.resources import files

from markupsafe import Markup

from lemmaprobe.report import charts, docstrings, graph, limits, outline, palette, statements, text, typeset
from lemmaprobe.report.outline import Outline
from lemmaprobe.report.page import render
from lemmaprobe.report.papers import meanings_of


def _anchor(kind: str, name: str) -> str:
    """A fragment of safe characters, distinct for distinct names."""
    return f"{kind}-" + re.sub(r"[^A-Za-z0-9.-]", lambda found: f"_{ord(found[0]):x}_", name)


def _links(report: Outline) -> dict[str, str]:
    """Where an id leads on the page. A bare id covers its suffixes, so it leads to the statement."""
    claims = {claim.id: _anchor("claim", claim.id) for claim in report.claims}
    return claims | {statement.id: _anchor("statement", statement.id) for statement in report.statements}


def render_html(report: Outline) -> str:
    edges = [
        (statements.statement_id(used), statement.id)
        for statement in report.statements
        for part in statement.parts
        for used in part.uses
        if statements.statement_id(used) != statement.id
    ]
    used_by = defaultdict(list)
    for step, user in dict.fromkeys(edges):
        used_by[step].append(user)
    linked = {name for edge in edges for name in edge}
    shared = dict.fromkeys(
        code for claim in report.claims for code in claim.code if code.name and code.file != claim.file
    )
    assets = files("lemmaprobe.report")
    script = assets.joinpath("templates/report.js").read_text(encoding="utf-8")
    return render(
        "report.html",
        results=report.results,
        report=report,
        graphs=graph.lay_out(edges),
        standings=dict.fromkeys(linked, statements.NOT_RUN) | {s.id: s.standing for s in report.statements},
        used_by=used_by,
        shared={code: f"code-{number}" for number, code in enumerate(shared)},
        links=_links(report),
        anchor=_anchor,
        meanings_of=lambda claim: meanings_of(claim.file, claim.statement, report.results.docstrings),
        prose_of=lambda claim: docstrings.statement_of(claim.statement),
        typeset=typeset.typeset,
        line=typeset.typeset_line,
        widest=typeset.WIDEST,
        font=base64.b64encode(assets.joinpath("fonts/math.woff2").read_bytes()).decode(),
        script=Markup(script),
        script_digest=Markup(base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()),
        node_height=graph.NODE_HEIGHT,
        charts=charts,
        limits=limits,
        outline=outline,
        palette=palette,
        statements=statements,
        text=text,
    )
