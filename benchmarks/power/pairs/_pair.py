"""Two claims from one function, so that a pair's mathematics is written once."""

import functools
import inspect
from collections.abc import Callable
from typing import Any

from lemmaprobe import claim


class Pairs:
    """A decorator like `claim` that also puts a false edit of the claim into the module `namespace`.

    The function's keyword-only defaults make the true statement. The false one has the values in `edit`
    instead, or draws from the strategies in `widen`. `error` is its entry in `error_sizes`.
    """

    def __init__(self, namespace: dict[str, Any]) -> None:
        self.namespace = namespace
        self.error_sizes: dict[str, float | str] = {}

    def __call__(
        self,
        name: str,
        *,
        given: dict[str, Any],
        error: float | str,
        edit: dict[str, Any] | None = None,
        widen: dict[str, Any] | None = None,
        **options: Any,
    ) -> Callable[[Callable[..., object]], object]:
        def decorate(body: Callable[..., object]) -> object:
            changes = [f"`{key} = {value}`" for key, value in (edit or {}).items()]
            changes += [f"a wider range of `{key}`" for key in widen or {}]
            false_body = _fixed(body, edit or {})
            false_body.__doc__ = f"Wrong, by {' and '.join(changes)} in: {inspect.getdoc(body)}"
            expect = "unbounded" if error == "diverges" else "refuted"
            false_claim = claim(f"{name}/false", given=given | (widen or {}), expect=expect, **options)
            self.namespace[f"{body.__name__}_false"] = false_claim(false_body)
            self.error_sizes[f"{name}/false"] = error
            return claim(name, given=given, **options)(_fixed(body, {}))

        return decorate

    def short_by(self, share: float, name: str, given: dict[str, Any]) -> Callable[..., object]:
        """For a sharp bound with a keyword `factor`, which the edit lowers by this share."""
        return self(name, given=given, edit={"factor": 1 - share}, error=share)


def _fixed(body: Callable[..., object], constants: dict[str, Any]) -> Callable[..., object]:
    """`body` as a function of its instance alone."""

    @functools.wraps(body)
    def fixed(**instance: Any) -> object:
        return body(**instance, **constants)

    parameters = inspect.signature(body).parameters.values()
    fixed.__signature__ = inspect.Signature([p for p in parameters if p.kind is not p.KEYWORD_ONLY])
    return fixed
