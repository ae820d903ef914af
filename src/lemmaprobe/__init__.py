"""Randomized, statistically sound checks of probabilistic inequalities.

The names load on first use, because every pytest session imports this package through its plugin.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lemmaprobe.engine.language.annotations import curve, regime
    from lemmaprobe.engine.language.claims import Claim, claim
    from lemmaprobe.engine.language.loops import each
    from lemmaprobe.engine.language.quantities import Comparison, Quantity
    from lemmaprobe.engine.language.samples import Sample
    from lemmaprobe.engine.language.vocabulary import (
        equal,
        exact,
        holds,
        lesssim,
        mean,
        moment,
        probability,
        psd_leq,
        quantile,
        sample,
        tends_to,
        weighted_mean,
        weighted_probability,
    )
    from lemmaprobe.engine.verdict.estimate import estimate
    from lemmaprobe.engine.verdict.verify import verify
    from lemmaprobe.settings import Settings

__all__ = [
    "Claim",
    "Comparison",
    "Quantity",
    "Sample",
    "Settings",
    "claim",
    "curve",
    "each",
    "equal",
    "estimate",
    "exact",
    "holds",
    "lesssim",
    "mean",
    "moment",
    "probability",
    "psd_leq",
    "quantile",
    "regime",
    "sample",
    "tends_to",
    "verify",
    "weighted_mean",
    "weighted_probability",
]

_HOMES = (
    "settings",
    "engine.language.vocabulary",
    "engine.language.annotations",
    "engine.language.claims",
    "engine.language.loops",
    "engine.verdict.verify",
    "engine.verdict.estimate",
)


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'lemmaprobe' has no attribute {name!r}")
    modules = (import_module(f"lemmaprobe.{home}") for home in _HOMES)
    return next(getattr(module, name) for module in modules if hasattr(module, name))


def __dir__() -> list[str]:
    return __all__
