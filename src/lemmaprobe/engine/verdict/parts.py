"""A claim's comparisons, by kind. Each kind gets a search of its own, whatever stands beside it."""

from collections.abc import Iterator

from lemmaprobe.engine.estimators.model import Kind
from lemmaprobe.engine.instances.instance import Instance

_MOST_CARRIED = 16  # instances that showed a kind, with which its search starts: it may occur only there


class Parts:
    """Iterating starts one search after another, until every kind that they have met has had one."""

    def __init__(self) -> None:
        self._met: dict[Kind, dict[str, Instance]] = {}
        self._done = 0

    def __iter__(self) -> Iterator[list[Instance]]:
        yield []
        while (done := self._done + 1) < len(self._met):
            self._done = done
            yield list(list(self._met.values())[done].values())

    def keeps(self, kind: Kind, instance: Instance) -> bool:
        """Whether the search that is running has this kind."""
        carried = self._met.setdefault(kind, {})
        if len(carried) < _MOST_CARRIED:
            carried.setdefault(instance.key, instance)
        return list(self._met).index(kind) == self._done
