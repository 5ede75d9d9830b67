"""The mathematics: arrays in, arrays out. ``docs/models.md`` states the formulas."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tagtrace.learning.topic_model import TopicModel

__all__ = ["TopicModel"]


def __getattr__(name: str) -> object:
    # scikit-learn takes a second to import, and the web process needs only numpy from here.
    if name == "TopicModel":
        from tagtrace.learning.topic_model import TopicModel

        return TopicModel
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
