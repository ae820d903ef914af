"""Synthetic results, so that the reports are tested apart from the engine."""

from pathlib import PurePosixPath

import msgspec
import pytest

from lemmaprobe import mutants
from lemmaprobe.mutants import Cell, Explanation, Explanations, Map, Mutant, Mutants, Mutated, Range
from lemmaprobe.report.outline import Outline
from lemmaprobe.results import (
    Blame,
    Case,
    ClaimResult,
    Code,
    Counts,
    Curve,
    Domain,
    Finding,
    Instance,
    Interval,
    Limit,
    Repair,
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

LONG_FORMULAS = r"""
$T_2 = E\|R\|_{S_p}^2 \le d^{2/p} \varphi_T \|N^{-1/2} \Gamma_T N^{-1/2}\| (E\|I - \bar\Sigma\|^4)^{1/2}
(E Z(N)^2)^{1/2}$ and
$P(\|M \hat Q w\|^2 > \nu^2 (\mathrm{tr}\,S + 2\sqrt{x\,\mathrm{tr}\,S^2} + 2\|S\| x + \log(1/\delta)))$.
$$\frac{\alpha + \beta + \gamma + \delta + W + M + \sum_{i=1}^n x_i^2 + \exp(a + b + c)}{\hat\Sigma^2}$$
$$\left( \int_0^1 f(x)\,dx + \log \det(I + V^{-1} \hat V) + \sqrt{A + B + C} \right)^{1/2}$$
"""


def as_stored(results):
    return msgspec.json.decode(msgspec.json.encode(results), type=Results)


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

    def described(self):
        """A run with docstrings, a misprint, weak evidence and long formulas."""
        file = "lemma_checks/norms/{}.py".format
        code = [Code(file("b"), "", "def tail(d): return bound(d)"), Code(file("_h"), "bound", "bound = abs")]
        results = self.results(
            self.claim("hoeffding", file=file("h"), statement="", instances=Counts(tried=40, unresolved=20)),
            self.lesssim(
                "prop-2.10",
                file=file("b"),
                statement=LONG_FORMULAS,
                domain=Domain({"d": "integers 1 to 64"}, ["d=7"], {"d": "1, 4"}),
                hypotheses=["d > 2"],
                code=code,
            ),
            self.refuted("prop-2.10/without-root", "refuted", file=file("b")),
            self.claim("lemma-2.9", file=file("a"), source="cited", at=0.9),
            self.refuted(
                "lemma-2.9/slip", "refuted", file=file("a"), source="printed", repair=Repair(2.5, {"d": 0.5})
            ),
            docstrings={
                "lemma_checks/norms": "On norms\n\nAuthors: A. Author\nSeen: Only its abstract.\n\n"
                "Notation:\n    $\\hat Q$: a mean\nParameters:\n    d: the dimension",
                file("b"): "Proposition 2.10: the Burkholder inequality.\n\nHere $V_1$ is a variance.",
                file("a"): "A bound on $\\|g\\|$.",
            },
        )
        return as_stored(results)

    def beside(self, results, text="It fails at $d = 1$."):
        """A surviving mutant of the second claim, and an explanation of the last."""
        mutated, failing = results.claims[1], results.claims[-1]
        edit = {"claim": mutated.id, "key": "k", "before": "a + u " + text, "after": "a", "message": text}
        found = Mutants(
            mutants=[
                Mutant(**edit, edit="drop the term `u` " + text, outcome="survived", leaning="blind"),
                Mutant(**edit, edit="halve it", outcome="caught"),
            ],
            claims=[Mutated(claim=mutated.id, basis=mutants.fingerprint(mutated))],
        )
        cells = [[Cell("fails", 2), Cell("holds", 0.5)], [Cell("open"), Cell("excluded")]]
        explanation = Explanation(
            claim=failing.id,
            basis=mutants.fingerprint(failing),
            ranges=[Range("d", [(1, 4)], [(5, 64)])],
            map=Map("d", "r", [1, 8], [1, 2], cells),
            text=text,
            latex=text,
        )
        return found, Explanations(explanations=[explanation])

    def outline(self, results, **arguments):
        return Outline(results, *self.beside(results, **arguments))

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
            domain=Domain({text: text}, [text], {text: text}, [text]),
            hypotheses=[text],
            code=[Code(text, "", text), Code("x" + text, text, text)],
            constants={text: 2},
            repair=Repair(2, {text: 1}, {text: 1}),
        )
        results = self.results(
            claim,
            self.claim(text + "/edit", "refuted", "refuted", witness={"name": text}),
            docstrings={
                text: f"{text[:150]}\n\n{text}{formulas}\nParameters:\n  d: {text}",
                str(
                    PurePosixPath(text).parent
                ): f"{text[:150]}\n\nAuthors: {text}\nSeen: {text}\nNotation: {text}",
            },
            left_out={"z" + text: "z" + text},
            versions={text: text},
            commit=text,
            baseline=text,
            not_run=["x" + text],
            unfinished=["y" + text],
            findings=[Finding(text, text, fails, text, text, text) for fails in (True, False)],
            blame=[Blame(text, ["x" + text], [text])],
        )
        return as_stored(results)


@pytest.fixture
def build():
    return Build()
