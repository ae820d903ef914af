"""The commands and environments whose meaning the reader takes for granted."""

import re

ASSERTIONS = {
    *("theorem", "lemma", "proposition", "corollary", "claim", "fact", "conjecture", "assumption"),
    *("thm", "lem", "prop", "cor", "conj", "restatable"),
}
# These can be tied to a claim, but assert nothing, so none is missed.
NOT_ASSERTIONS = {"definition", "defn", "remark", "rem", "rmk", "example", "notation", "note"}
DISPLAYS = {
    *("displaymath", "equation", "align", "alignat", "flalign", "gather", "multline", "eqnarray"),
    *("subequations", "dmath", "IEEEeqnarray"),
}
LISTS = {"enumerate", "itemize", "description", "compactenum", "compactitem", "inparaenum"}
FIGURES = {"figure", "subfigure", "wrapfigure"}

SECTION = re.compile(r"\\(part|chapter|(sub)*section|(sub)?paragraph)")
REFERENCE = re.compile(r"\\(eq|[cCvV]|[aA]uto|name|[cC]?page|labelc|name[cC]|sub|th|zc?|hyper)?ref(range)?")
# A journal's style file redefines these, at length, to do what they always do.
STRUCTURE = re.compile(
    rf"{SECTION.pattern}|\\(eq|[cC]|auto)?ref|\\(item|caption|footnote|maketitle|[cC]ite[a-z]*|emph|\\"
    r"|[,;:!]|q?quad|normalsize|small|footnotesize|scriptsize|tiny|large|Large)"
)
