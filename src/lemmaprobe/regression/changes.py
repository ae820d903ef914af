"""What changed between a pinned comparison and the same one today."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from lemmaprobe.engine.language.intervals import Interval
from lemmaprobe.regression.baseline import Block, Comparison
from lemmaprobe.regression.rewrites import Rewrite, rewrites_of
from lemmaprobe.regression.sides import Measured, load, mean_of

ROUNDING = 1e-7  # of the larger side: another machine's linear algebra may differ by this much
ARRAY_ROUNDING = 1e-12  # of an array's largest entry, which a small entry may have cancelled against
RESIDUAL = 1e-9  # a left side this small and far under its bound is taken for rounding error alone
EXCLUDED, NOT_COMPARED = "excluded instance", "not compared"
STRENGTH = {"lesssim": 0, "tends_to": 1, "holds": 1, "<=": 1, ">=": 1, "psd_leq": 1, "equal": 2}


class Change(NamedTuple):
    kind: str
    fails: bool
    what: str
    size: float = 0.0  # relative; of several changes of one kind, the largest is shown


class Move(NamedTuple):
    side: str
    block: Block
    old: Interval
    new: Interval

    @property
    def rose(self) -> bool:
        return self.new.low > self.old.high

    @property
    def loosens(self) -> bool:
        return self.rose == (self.side == "right")

    @property
    def size(self) -> float:
        old, new = self.old.mid, self.new.mid
        size = abs(new - old) / abs(old) if old else math.inf
        return math.inf if math.isnan(size) else size


Current = Measured | Comparison


def compare_instances(instances: Sequence[tuple[list[Comparison], Sequence[Current]]]) -> list[list[Change]]:
    """The changes at each instance. A rewrite must fit all the instances, or it might fit by chance."""
    pairings = [_pairing(pinned, current) for pinned, current in instances]
    edited = defaultdict(list)
    for (pinned, current), pairing in zip(instances, pairings, strict=True):
        for i, j in pairing.items():
            if j is not None and _moves(pinned[i], current[j]):
                edited[i].append((pinned[i], current[j]))
    rewritten = {i for i, pairs in edited.items() if _is_rewrite(pairs)}
    return [
        list(_list_changes(pinned, current, pairing, rewritten))
        for (pinned, current), pairing in zip(instances, pairings, strict=True)
    ]


def _pairing(pinned: list[Comparison], current: Sequence[Current]) -> dict[int, int | None]:
    """Unchanged comparisons are paired first, so that reordering a list or adding to it is no change."""
    tests: list[Callable[[Comparison, Current], bool]] = [
        lambda old, new: not _compare(old, new),
        lambda old, new: old.relation == new.relation,
        lambda old, new: True,
    ]
    pairs = sorted(product(range(len(pinned)), range(len(current))), key=lambda pair: abs(pair[0] - pair[1]))
    pairing: dict[int, int | None] = dict.fromkeys(range(len(pinned)))
    for test, (i, j) in product(tests, pairs):
        if pairing[i] is None and j not in pairing.values() and test(pinned[i], current[j]):
            pairing[i] = j
    return pairing


def _list_changes(
    pinned: list[Comparison], current: Sequence[Current], pairing: dict[int, int | None], rewritten: set[int]
) -> Iterator[Change]:
    for i, j in pairing.items():
        if j is None:
            yield Change("weaker claim", True, f"comparison {i + 1} of the pinned {len(pinned)} is gone")
        else:
            name = f"in comparison {j + 1}, " if len(current) > 1 else ""
            for change in _compare(pinned[i], current[j], i in rewritten):
                yield change._replace(what=name + change.what)
    for j in set(range(len(current))).difference(pairing.values()):
        yield Change("stronger claim", False, f"comparison {j + 1} is new")


def _compare(old: Comparison, new: Current, rewritten: bool = False) -> list[Change]:
    changes = []
    if old.relation != new.relation:
        weaker = STRENGTH[new.relation] <= STRENGTH[old.relation]
        what = f"`{old.relation}` became `{new.relation}`"
        changes.append(Change("weaker claim" if weaker else "stronger claim", weaker, what))
    what = f"the number of entries went from {old.size} to {new.size}"
    if new.size == old.size:
        return changes + [_judge(move, old, rewritten) for move in _moves(old, new)]
    if new.size < old.size:
        return [*changes, Change("weaker claim", True, what)]
    if isinstance(new, Measured) and any(not _moves(old, end) for end in new.ends(old.size)):
        return [*changes, Change("stronger claim", False, what)]
    return [*changes, Change(NOT_COMPARED, True, f"{what}, and the pinned ones are at neither end")]


def _sides(old: Comparison, new: Current) -> Iterator[tuple[Block, float, list[Interval]]]:
    """Each pinned block that `new` has too, with its rounding error and its two sides today."""
    largest = max((_magnitude(block) for block in old.blocks), default=0.0)
    floor = largest * (ARRAY_ROUNDING if old.relation in ("<=", "lesssim") else ROUNDING)
    for block in old.blocks if old.size == new.size else []:
        place, tolerance = slice(block.start, block.stop), ROUNDING * _magnitude(block) + floor
        if isinstance(new, Measured):
            yield block, tolerance, [mean_of(new.left[place]), mean_of(new.right[place])]
        else:
            same = (other for other in new.blocks if slice(other.start, other.stop) == place)
            yield from ((block, tolerance, [load(other.left), load(other.right)]) for other in same)


def _magnitude(block: Block) -> float:
    estimates = (load(block.left).mid, load(block.right).mid)
    return max((abs(value) for value in estimates if math.isfinite(value)), default=0.0)


def _moves(pinned: Comparison, current: Current) -> list[Move]:
    moves = []
    for block, tolerance, sides in _sides(pinned, current):
        residual = min(RESIDUAL, load(block.right).low / 20)
        for side, old, new in zip(
            ("left", "right"), map(load, (block.left, block.right)), sides, strict=True
        ):
            is_counted = side == "left" and isinstance(current, Measured) and current.counted
            is_residual = side == "left" and not is_counted and abs(old.mid) < residual > abs(new.mid)
            error = ROUNDING * abs(old.mid) if is_counted else tolerance
            if not is_residual and (new.low > old.high + error or new.high < old.low - error):
                moves.append(Move(side, block, old, new))
    return moves


def _is_rewrite(pairs: list[tuple[Comparison, Current]]) -> bool:
    """An edit of one side can fit a rewrite where the other is 0 or 1, so both must be seen to move."""
    both_moved = any(len({move.side for move in _moves(old, new)}) == 2 for old, new in pairs)
    with np.errstate(all="ignore"):
        rewrites = rewrites_of(pairs[0][0].relation) if both_moved else ()
        return any(all(_fits(rewrite, old, new) for old, new in pairs) for rewrite in rewrites)


def _fits(rewrite: Rewrite, pinned: Comparison, current: Current) -> bool:
    is_measured = isinstance(current, Measured)
    if isinstance(current, Measured):
        current = current.mapped(rewrite.new)  # before its entries are averaged
    for block, tolerance, sides in _sides(pinned, current):
        old = [rewrite.old(_widened(load(side), tolerance)) for side in (block.left, block.right)]
        new = sides if is_measured else [rewrite.new(_widened(s, ROUNDING * abs(s.mid))) for s in sides]
        if any(math.isnan(side.high) for side in old + new) or not rewrite.fits(zip(old, new, strict=True)):
            return False
    return True


def _widened(side: Interval, error: float) -> Interval:
    return Interval(side.low - error, side.mid, side.high + error)


def _judge(move: Move, comparison: Comparison, rewritten: bool) -> Change:
    what = _describe(move, comparison)
    if rewritten:
        return Change("rewritten", False, f"both sides changed alike: {what}", move.size)
    if comparison.relation == "equal":
        return Change("changed identity", False, what, move.size)
    if comparison.relation in ("lesssim", "tends_to"):
        return Change("moved constant", True, what, move.size)
    return Change("looser bound" if move.loosens else "tighter bound", move.loosens, what, move.size)


def _describe(move: Move, comparison: Comparison) -> str:
    start, stop, single = move.block.start, move.block.stop, move.block.stop == move.block.start + 1
    if comparison.relation == "psd_leq":
        entries = " along one direction" if single else ", averaged over directions,"
    else:
        entries = f" in entry {start}" if single else f", averaged over entries {start} to {stop - 1},"
    digits = 4 if move.size > 5e-3 else 9
    share = f" ({'+' if move.rose else '-'}{100 * move.size:.3g}%)" if move.size < 10 else ""
    return (
        f"the {move.side} side{entries if comparison.size > 1 else ''} {'rose' if move.rose else 'fell'} "
        f"from {_show(move.old, digits)} to {_show(move.new, digits)}{share}"
    )


def _show(side: Interval, digits: int) -> str:
    if not math.isfinite(side.mid):
        return "infinity" if side.low > 0 else "-infinity"
    estimate, low, high = (f"{value:.{digits}g}" for value in (side.mid, side.low, side.high))
    return estimate if low == high else f"{estimate} [{low}, {high}]"
