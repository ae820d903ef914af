"""`lemmaprobe new`: a starter claim that runs."""

import re
from typing import Annotated

import typer

from lemmaprobe.errors import UsageError
from lemmaprobe.loading.folders import CLAIMS_FOLDER, in_project

STARTER = '''\
import numpy as np
from hypothesis import strategies as st

from lemmaprobe import claim, mean


@claim("{id}", given={{"d": st.integers(1, 64)}})
def {function}(d: int):
    r"""For $g \\sim N(0, I_d)$: $E\\|g\\| \\le \\sqrt d$."""
    length = mean(lambda rng, n: np.linalg.norm(rng.standard_normal((n, d)), axis=1), low=0)
    return length <= np.sqrt(d)
'''


def new(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The claim's id, such as lemma-2.1.")],
) -> None:
    """Write a starter claim to a new file in the project's lemma_checks."""
    if not re.fullmatch(r"[^\W_][\w.:-]{0,99}", name) or name.endswith(".py"):
        raise UsageError(
            f"{name!r} cannot name a claim: give an id such as lemma-2.1, not a path; it starts with a "
            "letter or digit and has at most 100 letters, digits and signs out of . : - _"
        )
    stem = re.sub(r"[.:-]", "_", name)
    # A file named conftest.py would never be searched for claims.
    path = in_project(CLAIMS_FOLDER).joinpath(f"{'check_' if stem == 'conftest' else ''}{stem}.py")
    function = "check_" + re.sub(r"\W", "_", stem, flags=re.ASCII)
    try:
        path.parent.mkdir(exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(STARTER.format(id=name, function=function))
    except OSError as error:
        raise UsageError(f"{error.filename or path}: was not written: {error.strerror}") from error
    typer.echo(f"Wrote {path}. Put your statement in it, and check it with: lemmaprobe run {name}")
