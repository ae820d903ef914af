"""The errors that lemmaprobe raises on purpose."""


class UsageError(Exception):
    """A wrong call or an unreadable input. The message is one line; the command exits with 2."""


class ClaimError(Exception):
    """A claim is written in a way that cannot be checked. Its verdict is `error`."""


class ConditioningError(ArithmeticError):
    """The value is beyond float64. The engine counts such an instance and sets it aside."""


class SizeLimitError(ValueError):
    """An instance is past a stated size limit."""
