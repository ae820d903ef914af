"""Synthetic results, so that the reports are tested apart from the engine."""

import pytest

from lemmaprobe.results import (
    Blame,
    Case,
    ClaimResult,
    Counts,
    Curve,
    Finding,
    Instance,
    Interval,
    Limit,
    Results,
    Rung,
    Series,
)
from lemmaprobe.settings import Settings

# Markup of every output format, a path, and a terminal's control sequence.
MARKUP = (
    '</title></style></svg><b id="planted">x</b> [link](other.html) '
    "https://example.invalid www.example.invalid "
    "**bold** `code` ``` | [/red] [link=x] \\input{other} % & # _ ^ ~ ../../up \x1b[2J \u202e 😀"
)


class Build:
    markup = MARKUP

    @staticmethod
    def near(value):
        return Interval(0.9 * value, value, 1.1 * value)

    def case(self, ratio, relation="<=", **values):
        instance = Instance(values or {"d": 3}, {})
        return Case(
            instance, relation, 0, [], self.near(2 * ratio), Interval(2, 2, 2), self.near(ratio), 4096
        )

    def claim(self, id, verdict="supported", expected="supported", at=0.5, **fields):
        defaults = {
            "evidence": "finite-sample",
            "ratio": self.near(at),
            "worst": self.case(at),
            "points": [self.near(at * k / 4) for k in range(1, 5)],
            "statement": r"For $d \ge 1$: $$E\|g\| \le \frac{\sqrt d}{1}.$$",
            "source": "derived",
            "file": "lemma_checks/norms.py",
            "instances": Counts(tried=40, resolved=40),
        }
        return ClaimResult(id=id, verdict=verdict, expected=expected, **defaults | fields)

    def refuted(self, id, expected="supported", **fields):
        smallest = self.case(1.25, d=1)
        return self.claim(id, "refuted", expected, at=3, smallest=smallest, witness={"d": 1}, **fields)

    def lesssim(self, id, limit="d", **fields):
        rungs = [Rung(4.0**k, self.near(7 - 2.0**-k), Instance({}, {})) for k in range(5)]
        limits = [Limit(limit, "bounded", Interval(-0.01, 0.02, 0.05), rungs)]
        return self.claim(
            id, at=7, worst=self.case(7, "lesssim", d=256), constant=6.3, limits=limits, **fields
        )

    @staticmethod
    def results(*claims, **fields):
        defaults = {"settings": Settings(seed=7), "versions": {"numpy": "2.1"}}
        return Results(claims=list(claims), **defaults | fields)

    def paper(self):
        """A run with one of everything."""
        curve = Curve(
            "Risk", [Series("measured", [1, 2], [self.near(2), self.near(1)])], "m", "risk", log=True
        )
        counts = Counts(tried=40, resolved=40, set_aside={"beyond float64": 3})
        return self.results(
            self.claim(
                "norm", curves=[curve], regimes={"noise": {"cube": 12}}, reused=True, label="lem:norm"
            ),
            self.refuted("norm/without-root", expected="refuted"),
            self.claim("tail/gaussian", uses=["norm"], resolution=0.05, rarest_event=2e-4, instances=counts),
            self.lesssim("tail/general", uses=["norm", "net"]),
            self.refuted("main", uses=["tail"], message="A violation was confirmed."),
            not_run=["net"],
            commit="abc1234",
            baseline="reports/baseline.json",
            findings=[
                Finding("lem:norm", "statement changed", True, "It differs.", "lemmaprobe pin", "-a\n+b")
            ],
            blame=[Blame("main", ["main"], [])],
        )

    def marked_up(self):
        """A run with markup in every field that a user's text can reach."""
        text = MARKUP
        curve = Curve(text, [Series(text, [1], [self.near(1)])], text, text)
        formulas = r" $\text{<b id=planted>x</b>}$ $\href{other.html}{x}$ $\text{&#x3c;b id=planted&#x3e;}$"
        claim = self.lesssim(
            text,
            limit=text,
            verdict="unbounded",
            statement=text + formulas,
            message=f"{text}\n# heading\n{text}",
            witness={text: {"type": text, text: [text]}},
            source=text,
            label=text,
            file=text,
            uses=["x" + text],
            curves=[curve],
            regimes={text: {text: 1}},
            instances=Counts(set_aside={text: 1}),
        )
        return self.results(
            claim,
            self.claim(text + "/edit", "refuted", "refuted", witness={"name": text}),
            versions={text: text},
            commit=text,
            baseline=text,
            not_run=["x" + text],
            unfinished=["y" + text],
            findings=[Finding(text, text, fails, text, text, text) for fails in (True, False)],
            blame=[Blame(text, ["x" + text], [text])],
        )


@pytest.fixture
def build():
    return Build()
