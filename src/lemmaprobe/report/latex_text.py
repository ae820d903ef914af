"""Users' text as LaTeX that needs no package. Only a formula of known, harmless commands stays a formula."""

import re

from pylatexenc.latexencode import unicode_to_latex

from lemmaprobe.formatting import one_line
from lemmaprobe.report.typeset import segments

# Beyond ASCII, the letters and signs that plain LaTeX can set in every font encoding.
_SETTABLE = re.compile(r"[À-ÏÑ-ÖØ-Ýß-ïñ-öø-ýα-ωΓΔΘΛΞΠΣΦΨΩ–—‘’“”…∞≤≥×±→]")
_SYMBOLS = (
    "alpha|beta|gamma|delta|epsilon|varepsilon|zeta|eta|theta|kappa|lambda|mu|nu|xi|pi|rho|sigma|tau|phi|varphi|"
    "chi|psi|omega|Gamma|Delta|Theta|Lambda|Pi|Sigma|Phi|Psi|Omega|infty|ell|partial|nabla|top|star"
)
_OPERATORS = (
    "le|leq|ge|geq|ne|neq|in|to|sim|approx|preceq|succeq|prec|succ|mid|pm|cdot|times|otimes|dots|ldots|sum|prod|"
    "int|log|exp|min|max|sup|inf|det|sin|cos|cosh|Pr|langle|rangle|lceil|rceil|lfloor|rfloor|quad"
)
_ATOM = rf"(?:[A-Za-z0-9]|\\(?:{_SYMBOLS})(?![A-Za-z])|@)"  # @ stands for a group that is known to be sound
_WRAPPED = (
    rf"\\(?:hat|bar|tilde|overline|sqrt|mathrm|mathbf|mathcal)(?![A-Za-z]) *{_ATOM}|\\frac *{_ATOM} *{_ATOM}"
)
_SIGN = rf"\\(?:{_OPERATORS})(?![A-Za-z])|\\[|{{}},;]|[-+=<>()\[\]|/,.:;!*]"
_SCRIPT = rf"(?:{_ATOM}|[-+*])"
_SOUND = re.compile(
    rf"(?: |(?:{_ATOM}|{_WRAPPED}|{_SIGN})(?:_{_SCRIPT}(?:\^{_SCRIPT})?|\^{_SCRIPT}(?:_{_SCRIPT})?|')?)*"
)
_GROUP = re.compile(r"(?<!\\)\{((?:\\.|[^{}\\])*)\}")
_WITHOUT_PACKAGES = {
    r"\lesssim": r"\mathrel{\mathop{<}\limits_{\sim}}",
    r"\gtrsim": r"\mathrel{\mathop{>}\limits_{\sim}}",
}


def escape(text: str) -> str:
    return "".join(map(_character, one_line(text)))


def with_formulas(text: str) -> str:
    return "".join(
        _formula(piece) if kind in ("inline", "display") else escape(piece)
        for kind, piece in segments(" ".join(text.split()))
    )


def _character(character: str) -> str:
    if character in "-/":
        return character + r"\allowbreak{}"  # also keeps two hyphens from becoming a dash
    if character == "%":
        return r"\%"
    if character.isascii():
        plain = character.isalnum() or character in " .,:;()+='"
        return character if plain else rf"\texttt{{\symbol{{{ord(character)}}}}}"
    if _SETTABLE.match(character):
        return "{" + unicode_to_latex(character) + "}"
    return f"(U+{ord(character):04X})"


def _formula(source: str) -> str:
    plain = re.sub(r"\\(?:left|right|[bB]igg?)(?![A-Za-z])\.?", "", source)
    plain = re.sub(r"\\mathbb(?![A-Za-z])", r"\\mathbf", plain).replace(r"\operatorname{", r"\mathrm{")
    reduced, count = re.sub(r"\\(?:less|gtr)sim(?![A-Za-z])", "<", plain), 1
    while count:
        reduced, count = _GROUP.subn(lambda group: "@" if _SOUND.fullmatch(group[1]) else "#", reduced)
    if "@" in plain or not plain.strip() or not _SOUND.fullmatch(reduced):
        return escape(f"${source}$")
    for command, built in _WITHOUT_PACKAGES.items():
        plain = plain.replace(command, built)
    return f"${plain}$"
