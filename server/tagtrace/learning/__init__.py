"""The mathematics: arrays in, arrays out. ``docs/models.md`` states the formulas."""

# scikit-learn and numba take a second to import, and the web process needs only numpy.
lazy from tagtrace.learning.lda.curve import perplexity_curve
lazy from tagtrace.learning.lda.topic_model import TopicModel
lazy from tagtrace.learning.tracing.baselines import KnowledgeTracing, MajorityClass
lazy from tagtrace.learning.tracing.evaluation import compare_tracers, split_log
lazy from tagtrace.learning.tracing.model import HigherOrderKT
lazy from tagtrace.learning.tracing.simulation import simulate_log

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
