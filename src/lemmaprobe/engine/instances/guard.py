"""Running the user's code, and sorting out what goes wrong in it."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from lemmaprobe.errors import ClaimError, ConditioningError
from lemmaprobe.timeouts import user_call

BREAKDOWN = "a formula breaks down in float64 beside 0 or 1"


class Rejected(Exception):
    """The instance does not meet the hypotheses."""


class SetAside(Exception):
    """The instance meets the hypotheses, but cannot be judged. The message says why."""


class Broken(Exception):
    """The claim raised, or gave something that cannot be trusted."""

    def __init__(self, cause: BaseException, values: dict[str, Any] | None = None) -> None:
        plain = isinstance(cause, ClaimError) or type(cause) is FloatingPointError
        super().__init__(str(cause) if plain else f"{type(cause).__name__}: {cause}")
        self.values = values


@contextmanager
def neutral_process() -> Iterator[None]:
    """The caller's thread pools and warning filters change no verdict. A warning is shown once."""
    with threadpool_limits(1), warnings.catch_warnings(action="default"):
        warnings.simplefilter("ignore", DeprecationWarning)
        yield


@contextmanager
def guarded(values: dict[str, Any] | None = None, delicate: bool = False) -> Iterator[list[str]]:
    """What goes wrong at the instance with these values comes out as Rejected, SetAside or Broken.

    The list that it gives has an entry for each overflow so far.
    """
    overflows: list[str] = []
    try:
        with (
            user_call(values),
            np.errstate(all="ignore", over="call", call=lambda kind, _: overflows.append(kind)),
        ):
            yield overflows
    except (Rejected, SetAside, Broken, KeyboardInterrupt):
        raise
    except ConditioningError as error:
        raise SetAside("too ill-conditioned for float64") from error
    except BaseException as error:
        if isinstance(error, OverflowError) or (overflows and isinstance(error, FloatingPointError)):
            raise SetAside("overflows float64") from error
        if delicate and isinstance(error, ArithmeticError | ValueError):
            raise SetAside(BREAKDOWN) from error
        raise Broken(error, values) from error
