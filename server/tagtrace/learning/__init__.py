"""The mathematics: arrays in, arrays out. ``docs/models.md`` states the formulas."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tagtrace.learning.lda.curve import perplexity_curve
    from tagtrace.learning.lda.topic_model import TopicModel
    from tagtrace.learning.tracing.baselines import KnowledgeTracing, MajorityClass
    from tagtrace.learning.tracing.evaluation import compare_tracers, split_log
    from tagtrace.learning.tracing.model import HigherOrderKT
    from tagtrace.learning.tracing.simulation import simulate_log

__all__ = [
    "HigherOrderKT",
    "KnowledgeTracing",
    "MajorityClass",
    "TopicModel",
    "compare_tracers",
    "perplexity_curve",
    "simulate_log",
    "split_log",
]
_MODULES = {
    "HigherOrderKT": "tracing.model",
    "KnowledgeTracing": "tracing.baselines",
    "MajorityClass": "tracing.baselines",
    "TopicModel": "lda.topic_model",
    "compare_tracers": "tracing.evaluation",
    "perplexity_curve": "lda.curve",
    "simulate_log": "tracing.simulation",
    "split_log": "tracing.evaluation",
}


def __getattr__(name: str) -> object:
    # scikit-learn and numba take a second to import, and the web process needs only numpy.
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
