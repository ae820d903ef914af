"""What the processes that run claims tell the controller. It travels as JSON on pytest's own reports."""

import json
from typing import Any, Self, TypeVar

import msgspec
from msgspec import Struct

from lemmaprobe.engine.language.claims import claim
from lemmaprobe.loading.folders import absolute, existing_path
from lemmaprobe.loading.loader import LoadedClaim, Selection
from lemmaprobe.results import ClaimResult, Finding

Message = TypeVar("Message")


class Checked(Struct):
    result: ClaimResult
    findings: list[Finding]


class Plan(Struct):
    """A selection without its code: under xdist, the controller collects nothing."""

    declarations: list[tuple[str, dict[str, Any]]]  # of the known claims: the file, and arguments of `claim`
    selected: list[str]
    whole_files: list[str]
    whole_folders: list[str]

    @classmethod
    def of(cls, selection: Selection) -> Self:
        names = ("id", "uses", "expect", "label")
        declarations = [(e.file, {name: getattr(e.claim, name) for name in names}) for e in selection.known]
        selected = [entry.claim.id for entry in selection.claims]
        return cls(declarations, selected, selection.whole_files, selection.whole_folders)

    def selection(self) -> Selection:
        known = {
            arguments["id"]: LoadedClaim(
                claim(**arguments)(lambda: None), existing_path(file) or absolute(file), file
            )
            for file, arguments in self.declarations
        }
        return Selection(
            [known[id] for id in self.selected], [*known.values()], self.whole_files, self.whole_folders
        )


def encode(message: Struct) -> str:
    return json.dumps(msgspec.to_builtins(message))  # unlike msgspec's encoder, it takes any string


def decode(text: str, kind: type[Message]) -> Message:
    return msgspec.convert(json.loads(text), kind)
