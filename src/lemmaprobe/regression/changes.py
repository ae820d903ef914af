"""What changed between a pinned comparison and the same one today, at one instance."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lemmaprobe.regression.baseline import Comparison, Span
from lemmaprobe.regression.sides import Bounds, Measured, load

ROUNDING = 1e-7  # of the larger side: another machine's linear algebra may differ by this much
ARRAY_ROUNDING = 1e-12  # of an array's largest entry, which a small entry may have cancelled against
RESIDUAL = 1e-9  # a left side this small and far under its bound is taken for rounding error alone
SAME_REWRITE = 1e-4  # the stored estimates have six digits
STRENGTH = {"lesssim": 0, "holds": 1, "<=": 1, ">=": 1, "psd_leq": 1, "equal": 2}


class Change(NamedTuple):
    kind: str
    fails: bool
    what: str
    size: float = 0.0  # relative; of several changes of one kind, the largest is shown


class Move(NamedTuple):
    side: str
    span: Span
    old: Bounds
    new: Bounds

    @property
    def rose(self) -> bool:
        return self.new.low > self.old.high

    @property
    def loosens(self) -> bool:
        return self.rose == (self.side == "right")

    @property
    def size(self) -> float:
        old, new = self.old.estimate, self.new.estimate
        size = abs(new - old) / abs(old) if old else math.inf
        return math.inf if math.isnan(size) else size


def compare_lists(pinned: list[Comparison], current: Sequence[Measured | Comparison]) -> Iterator[Change]:
    """Unchanged comparisons are paired first, so that reordering a list or adding to it is no change."""
    old, new = dict(enumerate(pinned)), dict(enumerate(current))
    pairs = sorted(((i, j) for i in old for j in new), key=lambda pair: abs(pair[0] - pair[1]))
    for i, j in pairs:
        if i in old and j in new and not compare(old[i], _spans_like(old[i], new[j])):
            del old[i], new[j]
    for i, j in sorted(pairs, key=lambda pair: pinned[pair[0]].relation != current[pair[1]].relation):
        if i in old and j in new:
            name = f"in comparison {j + 1}, " if len(current) > 1 else ""
            for change in compare(old.pop(i), _spans_like(pinned[i], new.pop(j))):
                yield change._replace(what=name + change.what)
    for i in old:
        yield Change("weaker claim", True, f"comparison {i + 1} of the pinned {len(pinned)} is gone")
    for j in new:
        yield Change("stronger claim", False, f"comparison {j + 1} is new")


def _spans_like(pinned: Comparison, current: Measured | Comparison) -> Comparison:
    if isinstance(current, Comparison):
        return current
    size = len(current.left)
    spans = [current.span(span.start, span.stop) for span in pinned.spans if size == pinned.size]
    return Comparison(current.relation, size, spans)


def compare(old: Comparison, new: Comparison) -> list[Change]:
    """Only the spans that both have are compared."""
    changes = []
    if old.relation != new.relation:
        weaker = STRENGTH[new.relation] <= STRENGTH[old.relation]
        what = f"`{old.relation}` became `{new.relation}`"
        changes.append(Change("weaker claim" if weaker else "stronger claim", weaker, what))
    if old.size != new.size:
        weaker = new.size < old.size
        what = f"the number of entries went from {old.size} to {new.size}, so they were not compared"
        return [*changes, Change("weaker claim" if weaker else "more entries", weaker, what)]
    current = {(span.start, span.stop): span for span in new.spans}
    pairs = [(span, current[place]) for span in old.spans if (place := (span.start, span.stop)) in current]
    largest = max((_magnitude(span) for span in old.spans), default=0.0)
    floor = largest * (ARRAY_ROUNDING if old.relation in ("<=", "lesssim") else ROUNDING)
    for before, after in pairs:
        moves = list(_moves(before, after, ROUNDING * _magnitude(before) + floor))
        rewritten = bool(moves) and _is_rewrite(before, after, may_shift=old.relation != "lesssim")
        changes += [_judge(move, old, rewritten) for move in moves]
    return changes


def _magnitude(span: Span) -> float:
    estimates = (load(span.left).estimate, load(span.right).estimate)
    return max((abs(value) for value in estimates if math.isfinite(value)), default=0.0)


def _moves(before: Span, after: Span, tolerance: float) -> Iterator[Move]:
    for side in ("left", "right"):
        old, new = load(getattr(before, side)), load(getattr(after, side))
        residual = min(RESIDUAL, load(before.right).low / 20)
        if side == "left" and abs(old.estimate) < residual > abs(new.estimate):
            continue
        if new.low > old.high + tolerance or new.high < old.low - tolerance:
            yield Move(side, before, old, new)


def _is_rewrite(before: Span, after: Span, may_shift: bool) -> bool:
    """Whether both sides got the same positive factor or the same added term."""
    left, right, new_left, new_right = (
        load(side).estimate for side in (before.left, before.right, after.left, after.right)
    )
    if may_shift and math.isclose(new_left - left, new_right - right, rel_tol=SAME_REWRITE):
        return True
    if left == 0 or right == 0:
        return False
    left_factor, right_factor = new_left / left, new_right / right
    # The factors are compared by their distance from 1, or a small edit of one side would pass.
    return left_factor > 0 and math.isclose(left_factor - 1, right_factor - 1, rel_tol=10 * SAME_REWRITE)


def _judge(move: Move, comparison: Comparison, rewritten: bool) -> Change:
    what = _describe(move, comparison)
    if rewritten:
        return Change("rewritten", False, f"both sides changed alike: {what}", move.size)
    if comparison.relation == "equal":
        return Change("changed identity", False, what, move.size)
    if comparison.relation == "lesssim":
        return Change("moved constant", True, what, move.size)
    return Change("looser bound" if move.loosens else "tighter bound", move.loosens, what, move.size)


def _describe(move: Move, comparison: Comparison) -> str:
    start, stop, single = move.span.start, move.span.stop, move.span.stop == move.span.start + 1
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


def _show(side: Bounds, digits: int) -> str:
    if math.isnan(side.estimate):
        return "infinity" if side.low > 0 else "-infinity"
    estimate, low, high = (f"{value:.{digits}g}" for value in (side.estimate, side.low, side.high))
    return estimate if low == high else f"{estimate} [{low}, {high}]"
