"""The statements grouped by paper, in the paper's order, with what the docstrings say about them."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from lemmaprobe.report import docstrings
from lemmaprobe.report.docstrings import Docstring
from lemmaprobe.report.names import name_of, place_of
from lemmaprobe.report.statements import Statement, statement_id

_TOP_FOLDERS = ("lemma_checks", "papers")


@dataclass
class Paper:
    folder: str
    title: str  # empty if its folder has no docstring
    about: Docstring  # the prose is what follows the title
    statements: list[Statement] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.title or self.folder or "Other statements"


def papers_of(statements: list[Statement], texts: dict[str, str], files: dict[str, str]) -> list[Paper]:
    """Name each statement and file it. `files` is by id, for every known claim. The largest is first."""
    in_file = defaultdict(set)
    for claim_id, file in files.items():
        in_file[file].add(statement_id(claim_id))
    papers: dict[str, Paper] = {}
    for statement in statements:
        main = next(iter(statement.claims), None)
        file = main.file if main else ""
        module = docstrings.read(texts.get(file, ""))
        statement.notation = [*filter(None, [module.authors, module.seen]), *module.notation]
        statement.heading, statement.setting = name_of(
            statement.id,
            module.prose,
            is_alone=len(in_file[file]) == 1,
            statement=main.statement if main else "",
        )
        folder = _folder_of(file, texts)
        if folder not in papers:
            about = docstrings.read(texts.get(folder, ""))
            title, rest = docstrings.split_title(about.prose, whole_paragraph=True)
            papers[folder] = Paper(folder, title, about._replace(prose=rest))
        papers[folder].statements.append(statement)
    for paper in papers.values():
        paper.statements.sort(key=lambda s, paper=paper: place_of(s.id, s.heading, paper.about.order))  # type: ignore[misc]
    return sorted(papers.values(), key=lambda paper: -len(paper.statements))


def _folder_of(file: str, texts: dict[str, str]) -> str:
    """The nearest folder that names authors, or has a docstring; or else the one inside `lemma_checks`."""
    folders = PurePosixPath(file).parents
    described = [str(folder) for folder in folders if str(folder) in texts]
    with_authors = [folder for folder in described if docstrings.read(texts[folder]).authors]
    inside = [str(folder) for folder in folders if folder.parent.name in _TOP_FOLDERS]
    return next(iter([*with_authors, *described, *inside, *map(str, folders)]), "")


def meanings_of(file: str, statement: str, texts: dict[str, str]) -> dict[str, str]:
    """What each parameter stands for. The nearest docstring wins."""
    places = [*map(str, reversed(PurePosixPath(file).parents)), file]
    nearest_last = [*(texts.get(place, "") for place in places), statement]
    return {name: text for each in nearest_last for name, text in docstrings.read(each).parameters.items()}
