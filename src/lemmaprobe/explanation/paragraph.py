"""The paragraph that a referee can paste, in plain text and in LaTeX that needs no package."""

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from lemmaprobe.engine.verdict.repair import in_words
from lemmaprobe.formatting import digits_to_tell_apart, format_number, format_value, one_line, plural
from lemmaprobe.mutants import Range
from lemmaprobe.report.latex import escape
from lemmaprobe.results import Case, ClaimResult, Evidence, Interval, Limit

DIGITS = 12  # of a parameter: a strategy's map may leave a round number off in its last ones
_ENDLESS = 1e30  # the lower end of a constant where none serves
_MOST_RANGES, _MOST_STRETCHES = 2, 3
_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta kappa lambda mu nu xi pi rho sigma tau phi chi psi omega"
)
_SYMBOLS = {name: rf"\{name} " for name in [*_GREEK.split(), "log"]}
_SYMBOLS |= {"eps": r"\varepsilon ", "lam": r"\lambda ", "·": r"\cdot ", "∞": r"\infty "}
_TOKEN = re.compile(r"\^(-?[\d.]+)|([\d.]+)e([-+]?\d+)|([^\W\d]\w*|[·∞])")


class Facts(NamedTuple):
    result: ClaimResult
    case: Case | None
    evidence: Evidence | None  # of the case
    ranges: list[Range]
    alpha: float
    has_unknowns: bool  # its left side is then the least constant that serves


class Notation(NamedTuple):
    formula: Callable[[str], str]
    text: Callable[[str], str]  # the user's own


def _token(match: re.Match[str]) -> str:
    exponent, mantissa, scale, word = match.groups()
    if exponent:
        return f"^{{{exponent}}}"
    if mantissa:
        return f"10^{{{int(scale)}}}" if mantissa == "1" else rf"{mantissa}\cdot 10^{{{int(scale)}}}"
    base, _, index = word.partition("_")
    if not word.isascii() or not base or "_" in index:
        return _SYMBOLS.get(word) or rf"\mbox{{{_escaped(word)}}}"
    symbol = _SYMBOLS.get(base) or (base if len(base) == 1 else rf"\mathit{{{base}}}")
    return f"{symbol.rstrip()}_{{{index}}}" if index else symbol


def _escaped(text: str) -> str:
    """The usual spellings where every font has them, since a reader will edit this."""
    return escape(text).replace(escape("_"), r"\_").replace(escape("-"), "-").replace(escape("/"), "/")


PLAIN = Notation(str, one_line)
LATEX = Notation(
    lambda formula: f"${_TOKEN.sub(_token, formula)}$", lambda text: rf"\texttt{{{_escaped(text)}}}"
)


def paragraph(facts: Facts, write: Notation) -> str:
    result, case = facts.result, facts.case
    if result.verdict == "unbounded" and case and case.relation == "tends_to":
        opening = f"The limit in the statement {write.text(result.id)} appears to be wrong."
        sentences = [opening, _sides(facts, case, write), "That the gap stays is an extrapolation."]
    elif result.verdict == "unbounded":
        sentences = [*_of_growth(facts, write)]
    elif result.verdict == "refuted" and case:
        sentences = [
            f"The statement {write.text(result.id)} is false.",
            _sides(facts, case, write),
            _level(facts, case, write),
        ]
    else:
        found = "is supported, which is no proof" if result.verdict == "supported" else "could not be decided"
        sentences = [f"The statement {write.text(result.id)} {found}: no violation was confirmed."]
        sentences += ["One instance came nearest to failing.", _sides(facts, case, write)] if case else []
    if result.verdict == "refuted" and (
        clauses := [_range(each, write) for each in facts.ranges[:_MOST_RANGES]]
    ):
        held = "With the other parameters as they are, among" if len(case.instance.values) > 1 else "Among"  # type: ignore[union-attr]
        sentences.append(f"{held} the values tried, {'; '.join(clauses)}.")
    if result.repair and result.worst and (lacks := in_words(result.repair, result.worst, write.formula)):
        sentences.append(f"Over all the instances tried, {lacks[0].lower()}{lacks[1:]}")
    return " ".join(sentences)


def _listed(items: list[str]) -> str:
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items)


def _is_numeric(value: Any) -> bool:
    return all(map(_is_numeric, value)) if isinstance(value, list) else isinstance(value, int | float)


def _values(values: dict[str, Any], write: Notation) -> str:
    def argument(name: str, value: Any) -> str:
        shown = format_value(value, DIGITS)
        if _is_numeric(value) and "…" not in shown:
            return write.formula(f"{name} = {shown}")
        return f"{write.formula(f'{name} =')} {write.text(shown)}"

    return _listed([argument(*pair) for pair in values.items()])


def _sides(facts: Facts, case: Case, write: Notation) -> str:
    at = f"At {_values(case.instance.values, write)}," if case.instance.values else "Here"
    place = [f"comparison {case.comparison + 1} of its list"] * bool(case.comparison)
    place += [f"entry {write.text(str(case.entry))}"] * bool(case.entry and case.relation != "psd_leq")
    at += f" in {', '.join(place)}," if place else ""
    if case.relation == "holds":
        return f"{at} the condition is {'false' if case.left.estimate else 'true'}."
    if facts.has_unknowns and case.relation == "lesssim":
        if (case.left.low or 0.0) >= _ENDLESS:
            return f"{at} it fails for all values of the constants."
        least = _side(case.left, 4, write)
        return f"{at} the large constants, and the inverses of the small, must reach {least}."
    digits = digits_to_tell_apart(case.left.estimate, case.right.estimate, least=3) + 1
    left, right = (_side(side, min(digits, DIGITS), write) for side in (case.left, case.right))
    left, right = (right, left) if case.relation == ">=" else (left, right)
    along = " along one direction," if case.relation == "psd_leq" else ""
    return f"{at}{along} the left side is {left} and the right side is {right}."


def _side(side: Interval, digits: int, write: Notation) -> str:
    low, estimate, high = (format_number(end, digits) for end in (side.low, side.estimate, side.high))
    if side.estimate is None:
        return "not finite"
    ends = [
        f"{word} {write.formula(end)}" for word, end in (("at least", low), ("at most", high)) if end != "–"
    ]
    return write.formula(estimate) + (f" ({', '.join(ends)})" if ends and not low == estimate == high else "")


def _level(facts: Facts, case: Case, write: Notation) -> str:
    if not case.draws:
        return "Both are computed, not sampled, and the gap is beyond rounding error: the evidence is exact."
    grade = (
        "a finite-sample bound" if facts.evidence == "finite-sample" else "by a large-sample approximation"
    )
    level = write.formula(format_number(facts.alpha))
    return (
        f"This rests on {plural(case.draws, 'fresh draw')}, at the level {level}: "
        f"a true statement would fail in this way with at most that probability ({grade})."
    )


def describe_stretches(stretches: list[tuple[float, float]], write: Notation = PLAIN) -> str:
    ends = [[write.formula(format_number(end, DIGITS)) for end in dict.fromkeys(pair)] for pair in stretches]
    if len(ends) > _MOST_STRETCHES:
        return f"in {len(ends)} stretches between {ends[0][0]} and {ends[-1][-1]}"
    return _listed([f"from {pair[0]} to {pair[1]}" if pair[1:] else f"at {pair[0]}" for pair in ends])


def _range(along: Range, write: Notation) -> str:
    stretches = ("fails", along.fails), ("holds", along.holds)
    said = [f"{verb} {describe_stretches(each, write)}" for verb, each in stretches if each]
    return f"in {write.formula(along.parameter)} it {', and '.join(said)}"


def _of_growth(facts: Facts, write: Notation) -> Iterator[str]:
    result, case = facts.result, facts.case

    def height(limit: Limit) -> float:
        return limit.rungs[-1].ratio.estimate or 0.0

    yield f"No constant appears to make the statement {write.text(result.id)} true."
    growing = [limit for limit in result.limits if limit.trend == "unbounded" and limit.rungs]
    if growing:
        limit = max(growing, key=height)
        first, last = (
            f"{_side(rung.ratio, 3, write)} at "
            + _values(
                {name: x for name, x in rung.instance.values.items() if name in re.split(",? ", limit.name)},
                write,
            )
            for rung in (limit.rungs[0], limit.rungs[-1])
        )
        what = "constant that is needed" if facts.has_unknowns else "ratio of the left side to the right"
        yield f"The largest {what} grows from {first} to {last}."
    if case:
        yield _sides(facts, case, write)
    if bounded := {limit.name for limit in result.limits if limit.trend == "bounded"} - {
        g.name for g in growing
    }:
        yield f"The ratio stays bounded along {_listed([write.text(name) for name in sorted(bounded)])}."
    measured = (
        "computed values" if result.evidence == "exact" else "estimates, with intervals at the level 0.001"
    )
    yield f"That it grows without end is an extrapolation from {measured}."
