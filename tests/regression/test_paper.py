import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lemmaprobe.errors import UsageError
from lemmaprobe.regression.paper import read_paper
from lemmaprobe.regression.wording import difference, same_words

BODY = r"For all $x \ge 0$, in 95\% of Café's cases, $f(x) \le 2 x$."


def lemma(body=BODY, label="lem:a", name="lemma"):
    return f"\\begin{{{name}}}\\label{{{label}}}\n{body}\n\\end{{{name}}}\n"


def text(paper, label="lem:a"):
    return "\n".join(paper.tie(label).text.lines) if paper.has(label) else None


def labels(paper):
    return [label for statement in paper.statements for label in statement.labels]


def test_a_statement_keeps_its_escaped_percent_sign(read):
    paper = pickle.loads(pickle.dumps(read(lemma())))
    assert text(paper) == BODY
    assert text(paper, "lem:b") is None


SPACES = st.sampled_from([" ", "\n", "\r\n", "\t ", "\n\n", "% {$\n", " % \\end{lemma}\n  ", "\n%% 3\n"])


@settings(derandomize=True, deadline=None, database=None, max_examples=40)
@given(st.lists(SPACES, min_size=20, max_size=20))
def test_comments_and_wrapping_change_nothing_but_a_digit_does(tmp_path_factory, spaces):
    path = tmp_path_factory.mktemp("paper") / "main.tex"
    body = "".join(word + space for word, space in zip(BODY.split(), spaces, strict=False))
    path.write_bytes(lemma(body).encode())
    assert same_words(text(read_paper(path)), BODY)
    path.write_bytes(lemma(body.replace("2", "3")).encode())
    assert not same_words(text(read_paper(path)), BODY)


def test_a_line_break_before_a_percent_sign_starts_a_comment(read):
    assert text(read(lemma("a \\\\% gone\nb"))) == r"a \\ b"


@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_a_byte_order_mark_and_other_line_endings(read, ending):
    source = "\ufeff% a comment\n" + lemma(f"% another\n{BODY}")
    assert text(read(source.replace("\n", ending))) == BODY


@pytest.mark.parametrize(
    "hidden",
    [
        "".join(f"% {line}\n" for line in lemma(label="no").splitlines()),
        *(
            f"\\begin{{{name}}}\n{lemma(label='no')} {{ \\input{{none}} % \\end{{{name}}}"
            for name in ("verbatim", "lstlisting", "comment")
        ),
        r"\verb|\begin{lemma}\label{no}%|",
        r"\url{https://example.org/a%20b}",
        f"\\iffalse {lemma(label='no')} \\fi",
        f"\\if0 {lemma(label='no')} \\fi",
        f"\\newif\\iflong \\iffalse $a \\iff b$ \\iflong x \\else y \\fi {lemma(label='no')} \\fi",
        f"\\newcommand{{\\ignore}}[1]{{}} \\ignore{{{lemma(label='no')}}}",
        r"\newcommand{\open}[1]{\begin{lemma}\label{#1}} \def\shut#1.{\end{lemma}} \let\iflong\iffalse",
    ],
)
def test_what_is_not_typeset_as_a_statement_is_passed(read, hidden):
    assert labels(read(f"{hidden} {lemma()}")) == ["lem:a"]


def test_the_else_branch_of_iffalse_is_read(read):
    paper = read(f"\\iffalse {lemma('old')} \\else {lemma('new')} \\fi")
    assert text(paper) == "new"


def test_nothing_is_read_after_the_end(read):
    main = f"\\begin{{document}} \\input{{a}} \\end{{document}} {lemma(label='no')} \\input{{none}}"
    assert labels(read(main, {"a.tex": lemma() + "\\endinput\n" + lemma(label="no")})) == ["lem:a"]


@pytest.mark.parametrize(
    "command",
    [
        r"\input{parts/a}",
        r"\input{parts/a.tex}",
        r"\include{ parts/a }",
        "\\input parts/a\n",
        r"\import{parts/}{a}",
        r"\newcommand{\dir}{parts}\input{\dir/a}",
        r"\input{glyphtounicode}\IfFileExists{local}{\input{local}}{}\input{parts/a}",
    ],
)
def test_inputs_are_followed(read, command):
    files = {"parts/a.tex": r"\input{parts/b.v2}", "parts/b.v2.tex": "\n" + lemma()}
    (statement,) = read(command, files).statements
    assert statement.text == BODY
    assert statement.where.endswith("b.v2.tex:2")


def test_a_subfile_does_not_end_the_paper(read):
    part = f"\\documentclass[main]{{subfiles}}\\begin{{document}}{lemma()}\\end{{document}}"
    main = f"\\begin{{document}}\\subfile{{a}}{lemma(label='b')}\\end{{document}}"
    assert labels(read(main, {"a.tex": part})) == ["lem:a", "b"]


def test_an_input_inside_a_statement_is_part_of_it_each_time(read):
    paper = read(lemma(r"\input{a}") + lemma(r"\input{a}", "b"), {"a.tex": BODY})
    assert text(paper) == text(paper, "b") == BODY


@pytest.mark.parametrize(
    "declaration",
    [
        r"\newtheorem{satz}[theorem]{Satz}",
        r"\newtheorem*{satz}{Satz}",
        r"\declaretheorem[name=Satz]{satz}",
        r"\newenvironment{satz}{\begin{theorem}}{\end{theorem}}",
        r"\NewDocumentEnvironment{satz}{}{\begin{theorem}}{\end{theorem}}",
        r"\usepackage[final]{amsmath, journal}",
    ],
)
def test_declared_environments_are_statements(read, declaration):
    main = declaration + r"\begin{satz}No label.\end{satz}\begin{remark}Aside.\end{remark}"
    paper = read(main, {"journal.sty": b"% \xe9\n\\newtheorem{satz}{Satz}"})
    assert [s.text for s in paper.statements if s.is_assertion] == ["No label."]


def test_an_equation_stands_for_itself_or_for_the_theorem_around_it(read):
    inner = r"If $x > 0$, \begin{equation} x \le 1 \label{eq:in} \end{equation}"
    paper = read(
        r"\newcommand{\be}{\begin{equation}} \def\ee{\end{equation}} \section{A}\label{sec:a}"
        + lemma(inner)
        + r"\begin{proof} So \be y \le 2 \label{eq:out} \ee \[ z \le 3 \tag{*}\label{eq:star} \] \end{proof}"
    )
    assert text(paper, "eq:in") == text(paper)
    assert text(paper, "eq:out") == r"y \le 2"
    assert text(paper, "eq:star") == r"z \le 3 \tag{*}"
    assert text(paper, "sec:a") is None


@pytest.mark.parametrize(
    ("main", "files", "message"),
    [
        ("\n\\input{gone}", {}, r"main.tex:2: .*gone.* does not exist"),
        (r"\input{a}", {"a.tex": r"\input{main}"}, r"a.tex:1: .*main.tex includes itself"),
        (r"\input{a}", {"a.tex": b"\ncaf\xe9"}, r"a.tex:2: is not UTF-8"),
        (lemma().encode("utf-16"), {}, r"main.tex:1: is not UTF-8"),
        (lemma().encode("utf-16-le"), {}, r"main.tex:\d: is not UTF-8"),
        (r"\begin{lemma} cut", {}, r"main.tex:1: .begin.lemma. is never ended"),
        (r"\begin{document}" + lemma(), {}, r"begin.document. is never ended"),
        (r"\begin{document}\begin{lemma}\end{document}", {}, r"begin.lemma. is never ended"),
        ("", {}, "main.tex: is empty"),
        (r"\end{lemma}", {}, r"has no .begin"),
        (r"\label{a", {}, "never closed"),
        (r"\begin{verbatim}", {}, "closing .end.verbatim. is missing"),
        (r"\iffalse", {}, r"has no .fi"),
        (lemma("<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other"), {}, "main.tex:2: .* merge conflict"),
        ("\\input{" + "a" * 5000 + "}", {}, "does not exist"),
    ],
    ids=lambda value: value[-20:] if isinstance(value, str) else "",
)
def test_an_unreadable_paper_names_the_file_and_the_cause(read, main, files, message):
    with pytest.raises(UsageError, match=message):
        read(main, files)


def test_a_missing_paper(tmp_path):
    with pytest.raises(UsageError, match=r"none.tex: cannot be read: No such file"):
        read_paper(tmp_path / "none.tex")


def test_the_difference_shows_only_the_changed_passage():
    filler = " ".join(f"w{i}" for i in range(30))
    assert difference(f"$a+b$ {filler} is 2", f"$a + b$ {filler} is 3").splitlines() == [
        "- … w25 w26 w27 w28 w29 is 2",
        "+ … w25 w26 w27 w28 w29 is 3",
    ]
