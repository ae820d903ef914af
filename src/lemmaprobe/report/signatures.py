"""How our own files are told from the user's: regular expressions for their text, from its start.

Each must go on matching what earlier releases wrote.
"""

RESULTS = r'\{\s*"schema":\s*\d+,\s*"settings":\s*\{\s*"seed":[^{}]*"budget":[^{}]*"alpha":'
MARKDOWN = (
    r"# [^\n]*\n\n\*\*[^\n]*\n\nThis is numerical evidence, not proof.*\n## This run\n\n(- [^\n]*\n)+\Z"
)
LATEX = r"% \\input this file in a paper, or compile it by itself\..*\n\\lemmaprobeend\n\Z"
ROLLOUT = r'\{\s*"schema":\s*\d+,\s*"versions":\s*\{[^{}]*\},\s*"settings":\s*\{\s*"window":'

_PAGE = r'<!DOCTYPE html>\n.*?</head>\s*<body>\s*<main>\s*(<header>\s*)?<p class="kicker">lemmaprobe · '
REPORT_PAGE = _PAGE + r"verification report.*</html>\s*\Z"
ROLLOUT_PAGE = _PAGE + r"exposure bias.*</html>\s*\Z"
