"""Whether two texts differ in more than spacing, and where."""

import difflib
import unicodedata
from collections.abc import Callable

CONTEXT_WORDS = 6


def same_words(old: str, new: str) -> bool:
    return _squeezed(old) == _squeezed(new)


def difference(old: str, new: str, same: Callable[[str, str], bool] = same_words) -> str:
    """A `-` and a `+` line for each changed passage, with a few words around it."""
    before, after = old.split(), new.split()
    lines = []
    for group in difflib.SequenceMatcher(None, before, after, autojunk=False).get_grouped_opcodes(
        CONTEXT_WORDS
    ):
        (_, old_start, _, new_start, _), (_, _, old_stop, _, new_stop) = group[0], group[-1]
        if not same(" ".join(before[old_start:old_stop]), " ".join(after[new_start:new_stop])):
            lines += [
                f"- {_passage(before, old_start, old_stop)}",
                f"+ {_passage(after, new_start, new_stop)}",
            ]
    return "\n".join(lines)


def _passage(words: list[str], start: int, stop: int) -> str:
    return " ".join(["…"] * (start > 0) + words[start:stop] + ["…"] * (stop < len(words)))


def _squeezed(text: str) -> str:
    return unicodedata.normalize("NFC", "".join(text.split()))
