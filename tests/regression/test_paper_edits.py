"""Edits to a paper, written as «old»new», and whether they change the statement `lem:a`."""

import re

import pytest

from lemmaprobe.regression.paper import paired, text_change

EDIT = re.compile("«(.*?)»(.*?)»", re.DOTALL)


def case(body=r"$x \le \K$", preamble="", before="", style=""):
    main = rf"""\documentclass{{article}}\usepackage{{amsmath,mine}}
        {preamble}
        \begin{{document}} {before}
        \begin{{lemma}}{body}\label{{lem:a}}\end{{lemma}}
        \end{{document}}"""
    return main, style


def cites(body, before):
    return case(body, before=before)


def assumption(label, body):
    return rf"\begin{{assumption}}\label{{{label}}}{body}\end{{assumption}}"


def two_ways(switch):
    return rf"{switch} \newcommand{{\arxiv}}[1]{{#1}} \else \newcommand{{\arxiv}}[1]{{}} \fi"


ITEMS = assumption("all", r"\begin{enumerate}\item\label{a} $p$ \item\label{b} $q$\end{enumerate}")
ROWS = r"\begin{align} x &= 1 \label{a} \\ y &= 2 \label{b} \end{align}"
THREE = assumption("a", "p") + assumption("b", "«q»r»") + assumption("c", "s")
LOOP = r"""\def\each#1{\ifx\each#1\else\one{#1}\expandafter\each\fi}
    \def\one#1{\expandafter\def\csname c#1\endcsname{«2»3»#1}} \each ABC\each"""

CHANGES = [
    *(case(body) for body in (r"$x \le «2»3»$", r"$x^«{12}»12»$", r"$\frac{a}«{b+c}»{b}+c»$", r"$«<»\le»$")),
    case(r"$«\textbf{x}»x»$"),
    case(r"$x^«\text{ab}»\text{a}b»$"),
    case(r"$\begin{pmatrix} a «&»\\» b \end{pmatrix}$"),
    case(r"$a \\«[0,1]»[0,2]»$"),
    case(r"[«Upper»Lower» bound] $x$"),
    case(r"«»[For $p = 2$]» $x$"),
    *(
        case(preamble=preamble)
        for preamble in (
            r"\def\C{«2»3»} \newcommand\K{\C x}",
            r"\NewDocumentCommand{\K}{s O{«2»3»}}{#2}",
            r"\NewDocumentCommand{\K}{e{^_}}{«2»3»}",
            r"\def\C{«2»3»} \let\K\C \def\C{4}",
            r"\def\C{«2»3»} \edef\K{\C} \def\C{4}",
            r"\let\K=«\alpha»\beta»",
            r"\def\C{«2»3»} \NewCommandCopy{\K}{\C}",
            r"«»\let\le\ge»",
            r"\let\old\le \renewcommand{\le}{\old «2»3»}",
            r"\expandafter\def\csname K\endcsname{«2»3»}",
            r"\newcommand{\name}[2]{\expandafter\newcommand\csname #1\endcsname{#2}} \name{K}{«2»3»}",
            r"\newcommand{\fix}[1]{\def\K##1{#1##1}} \fix{«2»3»}",
            r"\csdef{K}{«2»3»}",
            r"\pgfmathsetmacro{\K}{«2»3»}",
            r"\def\K{2} \appto\K{«+1»+2»}",
            r"\DeclarePairedDelimiter\K«\lceil\rceil»\lfloor\rfloor»",
            "\\newcommandx{\\K}[1][1=a]\n{«2»3»}",
            r"\newcounter{c}\setcounter{c}{«2»3»} \def\K{\arabic{c}}",
            r"\makeatletter \def\K{\@ifstar\K@a\K@b} \def\K@a{1} \def\K@b{«2»3»} \makeatother",
            r"\ExplSyntaxOn \tl_const:Nn \c_k_tl {«2»3»} \cs_new:Npn \K {\c_k_tl} \ExplSyntaxOff",
            r"\AtBeginDocument{\def\K{«2»3»}} \def\K{4}",
            r"\def\K{«2»3»} \providecommand{\K}{4}",
            r"\def\K{«2»3»\K}",
            r"\newif\iflong «\longtrue»\longfalse» \iflong\def\K{2}\else\def\K{3}\fi",
            r"\newtoggle{long} «\toggletrue{long}»» \iftoggle{long}{\def\K{2}}{\def\K{3}}",
            r"\newboolean{b}\setboolean{b}{«true»false»} \ifthenelse{\boolean{b}}{\def\K{2}}{\def\K{3}}",
            r"\def\v{«1»0»} \ifnum\v=1 \def\K{2}\else\def\K{3}\fi",
            r"\def\v{«1»0»} \ifcase\v \def\K{2}\else\def\K{3}\fi",
            r"«»\def\v{}» \ifdefined\v \def\K{2}\else\def\K{3}\fi",
            r"\def\v{«a»b»} \ifthenelse{\equal{\v}{a}}{\def\K{2}}{\def\K{3}}",
            r"\ifpdf \def\K{«2»4»}\else\def\K{3}\fi",
        )
    ),
    case(r"$E«\[X\]^2»\[X^2\]»$", r"\def\[{\left[} \def\]{\right]}"),
    case(r"$\cB$", LOOP),
    case(r"$\cB$", r"\foreach \x in {A,...,Z}{\expandafter\xdef\csname c\x\endcsname{«2»3»\x}}"),
    case(r"\begin{given}$x$\end{given}", r"\newenvironment{given}{If $n > «2»3»$,}{}"),
    case(style=r"\newcommand{\K}{«2»3»}"),
    case(preamble=r"\setK{«2»3»}", style=r"\def\setK#1{\def\my@K{#1}} \def\K{\my@K}"),
    case(
        preamble=r"\PassOptionsToPackage{«long»short»}{mine}",
        style=r"\def\K{2} \DeclareOption{long}{\def\K{3}} \ProcessOptions",
    ),
    *(
        case(r"$x$ \arxiv{if $n > «2»3»$}", two_ways(switch))
        for switch in (r"\newif\ifarxiv\arxivtrue\ifarxiv", r"\newif\ifarxiv\ifarxiv", r"\ifdefined\long")
    ),
    case(before=r"\def\K{«2»3»} \begin{center}\def\K{4}\end{center}"),
    case(before=r"\def\K{4} \begin{center}\gdef\K{«2»3»}\end{center}"),
    *(
        cites(citation, assumption("a", "$n > «2»3»$"))
        for citation in (r"\ref{a}", r"\Cref{lem:a, a}", r"\hyperref[a]{it}", r"[Under \autoref{a}] $x$")
    ),
    case(r"\A{a}", r"\newcommand{\A}[1]{A\ref{ass:#1}}", assumption("ass:a", "«p»q»")),
    case(r"\A{a}", r"\NewDocumentCommand{\A}{t+ m}{\ref{ass:#2}}", assumption("ass:a", "«p»q»")),
    case(r"\ref{a}", r"\def\K{«2»3»}", assumption("a", r"\K")),
    cites(r"\eqref{a}", r"\begin{equation} x = «2»3» \label{a}\end{equation}"),
    cites(r"\ref{a}", r"\begin{definition}\label{a}«p»q»\end{definition}"),
    cites(r"\ref{a}", r"\begin{algorithm}\caption{A}\label{a} Repeat «2»3» times.\end{algorithm}"),
    cites(r"\ref{a}", assumption("a", r"\ref{b}") + assumption("b", r"«p»q» \ref{a}")),
    cites(r"\ref{«a»b»}", assumption("a", "p") + assumption("b", "q")),
    cites(r"\ref{a}", f"«{assumption('a', 'p')}»»"),
    cites(r"\ref{«a»b»}", ITEMS),
    cites(r"\eqref{«a»b»}", ROWS),
    cites(r"\crefrange{a}{c}", THREE),
    cites(r"(\ref{a})--(\ref{c})", THREE),
]

HARMLESS = [
    *(
        case(body)
        for body in (
            r"$2«»\,»x «»\quad\!» y«»\hspace{1em}»$ «»~\noindent»",
            r"$«(x)»\left( x \right)» «|y|»\bigl\lvert y \bigr\rvert» «\le»\leq» «\frac12»\dfrac{1}{2}»$",
            r"$x^«2»{2}» + «\mathrm{tr}»\operatorname{tr}» A$",
            r"«$a \le b$.»\[ a \le b. \]»",
            r"«$$a \le b + c$$»\begin{align*} a &\le b \\[2pt] &\quad + c \nonumber \end{align*}»",
            r"«\[ a \]»\begin{equation}\label{new} a \end{equation}»",
            r"«for all»\emph{for all}» «large»{\bf large}» «$n$»\textcolor{red}{$n$}»",
            r"\begin{enumerate}«»[label=(\roman*)]» \item $a$ \end{enumerate}",
            r"«»[A name]» $x$",
            r"$x$ \iffalse «a»b» \fi «»\index{x}»",
            "$x$ «»% caf\udce9\n»",
        )
    ),
    case(r"$«\K»\C»$", r"«\def\K»\newcommand{\C}»{2}"),
    case(r"$«2 x»\twice{x}»$", r"\newcommand{\twice}[1]{2«»\,» #1}"),
    case(preamble=r"«\def\K{2}»»", style=r"«»\def\K{2}»"),
    case(preamble=r"\def\K{2} \def\other{«2»3»} «»\usepackage{tikz}»", style="% \udce9\n\\def\\by{\udce9}"),
    case(preamble=r"\DeclarePairedDelimiter\K{\lvert}{\rvert} \newcommand{\other}{«2»3»}"),
    case(preamble=r"\def\K{2}", before=r"\begin{tikzpicture}\def\K{«2»3»}\end{tikzpicture}"),
    case(r"$x$ \todo{«a»b»}", r"\newcommand{\todo}[1]{}"),
    case(r"$x$ «»\iflong\else more \fi»", r"\newif\iflong\longtrue"),
    case(r"\arxiv{$x$}", two_ways(r"\newif\ifarxiv\arxivtrue\ifarxiv") + r"«»\def\other{}»"),
    case(r"\arxiv{$x$}", two_ways(r"\ifdefined\long"), before="«Some»Other» prose."),
    *(
        case(preamble=r"\newif\iflong \newtoggle{long} \excludecomment{old}", before=f"«»{unread}»")
        for unread in (
            r"\iflong \input{gone} \fi",
            r"\iftrue \else \input{gone} \begin{lemma} \fi",
            r"\ifdefined\notes \input{gone} \fi",
            r"\iftoggle{long}{\input{gone}}{}",
            r"\begin{old} \input{gone} \end{old}",
            "\\iflong caf\udce9 \\fi",
        )
    ),
    cites(r"\cref{«a»b»}", assumption("«a»b»", "p")),
    cites(r"«Assumptions~\ref{a} and~\ref{b}»\cref{a,b}»", assumption("a", "p") + assumption("b", "q")),
    cites(r"«(\ref{b})»\eqref{b}»", ROWS.replace(r"\label{a}", r"«\label{a}»»")),
    cites(r"\ref{a}", f"«»{assumption('new', 'q')}»" + assumption("a", "p") + assumption("b", "«q»r»")),
    cites(r"\ref{«a»b»}", r"\begin{appendices}\section{A}\label{«a»b»} «Some»Other» prose.\end{appendices}"),
    cites(r"\ref{a}", r"\begin{figure}\caption{«A»B»}\label{a}\end{figure}"),
]


def texts(read, main, style=""):
    for version in (r"\1", r"\2"):
        main_file, style_file = (EDIT.sub(version, t).encode(errors="surrogateescape") for t in (main, style))
        yield read(main_file, {"mine.sty": style_file}).tie("lem:a").text


@pytest.mark.parametrize(("main", "style"), CHANGES, ids=range(len(CHANGES)))
def test_a_change_shows(read, main, style):
    assert text_change(*texts(read, main, style))


@pytest.mark.parametrize(("main", "style"), HARMLESS, ids=range(len(HARMLESS)))
def test_a_harmless_edit_does_not(read, main, style):
    assert text_change(*texts(read, main, style)) is None


@pytest.mark.parametrize("switch", [r"\newif\iflong", r"\newif\iflong\longtrue", ""])
def test_a_statement_may_begin_and_end_in_two_branches(read, switch):
    begin, end = r"\iflong\begin{lemma}[Long]\else\begin{lemma}\fi", r"\iflong\end{lemma}\else\end{lemma}\fi"
    assert text_change(*texts(read, rf"{switch} {begin} \label{{lem:a}} $«2»3»$ {end}"))
    assert not text_change(*texts(read, rf"{switch} {begin} \label{{lem:a}} $2«»\,»$ {end}"))
    if switch:
        assert not text_change(*texts(read, rf"{switch} «\begin{{lemma}}»{begin}» \label{{lem:a}} $2$ {end}"))


def test_a_macro_may_build_the_statement(read):
    main = r"\newcommand{\lem}[2]{\begin{lemma}\label{lem:#1}#2\end{lemma}} \lem{a}{$«2»3»$}"
    assert text_change(*texts(read, main)).detail == "- $2$\n+ $3$"


def test_the_reader_says_what_it_cannot_be_sure_of(read):
    main, _ = case(r"\K \ref{gone}", r"\ifpdf\def\K{2}\else\def\K{3}\fi")
    tie = read(main).tie("lem:a")
    assert (tie.doubts, tie.unknown) == ([r"\K is defined in 2 ways"], ["gone"])
    assert (
        text_change(*texts(read, main.replace(r"\ifpdf", r"«»\pdffalse»\ifpdf"))).kind
        == "uncertain statement"
    )


def test_a_pinned_text_follows_its_renamed_label(read):
    paper = read(assumption("a", "p") + assumption("b", "q"))
    p, q = (paper.tie(label).text for label in "ab")
    assert paired({"a": p, "b": q}, {"d": q, "c": p}) == {"c": p, "d": q}
    assert paired({"a": p}, {"c": q}) == {"c": p}
    assert paired({"a": p, "b": q}, {"b": q}) == {"a": p, "b": q}
