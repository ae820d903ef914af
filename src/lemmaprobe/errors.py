"""The errors that lemmaprobe raises on purpose."""


class UsageError(Exception):
    """A wrong call or an unreadable input. The message is one line; the command exits with 2."""


class ClaimError(Exception):
    """A claim is written in a way that cannot be checked. Its verdict is `error`."""


class CallTimeout(ClaimError):
    """One call of the user's code took longer than this many seconds."""

    def __str__(self) -> str:
        return f"one call took more than {self.args[0]:g} s; if it is slow and not stuck, raise --timeout"


class ConditioningError(ArithmeticError):
    """The value is beyond float64. The engine counts such an instance and sets it aside."""


class SizeLimitError(ValueError):
    """An instance is past a stated size limit."""
