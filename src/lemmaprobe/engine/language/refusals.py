"""What a quantity, a sample or a comparison says when it is used in a way that it does not support."""

from collections.abc import Callable
from typing import NoReturn

from lemmaprobe.errors import ClaimError


class NoSuchAttribute(ClaimError, AttributeError):
    """`hasattr` takes it quietly, and a claim reports it in its own words."""


def refusal(message: str) -> Callable[..., NoReturn]:
    def refuse(*_: object, **__: object) -> NoReturn:
        raise ClaimError(message)

    return refuse
