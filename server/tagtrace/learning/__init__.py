"""The mathematics: arrays in, arrays out. ``docs/models.md`` states the formulas."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tagtrace.learning.lda.curve import perplexity_curve
    from tagtrace.learning.lda.topic_model import TopicModel

__all__ = ["TopicModel", "perplexity_curve"]
_MODULES = {"TopicModel": "lda.topic_model", "perplexity_curve": "lda.curve"}


def __getattr__(name: str) -> object:
    # scikit-learn and numba take a second to import, and the web process needs only numpy.
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
