"""Which stored topic each topic of a new model is, so that ids, names and colours carry over."""

from collections.abc import Mapping, Sequence
from itertools import count

from sqlalchemy import select

from tagtrace.db.engine import db
from tagtrace.db.models import Topic
from tagtrace.services import topics

#: Of the words that a topic had when it was named or hidden, the share that it must keep.
_STILL = 0.2
#: A new topic is the return of one that ended if it has this share of them.
_RETURNING = 0.5


def store(
    notebook_id: int, described: Sequence[tuple[str, list[str]]], continued: Mapping[int, int]
) -> None:
    """``described`` are the new labels and words. ``continued`` maps new positions to the last."""
    last = topics.list_topics(notebook_id)
    carried = {
        position: last[before]
        for position, before in continued.items()
        if not _is_chosen(last[before]) or _share(last[before], described[position][1]) >= _STILL
    }
    stored = db.session.scalars(select(Topic).filter_by(notebook_id=notebook_id).order_by(Topic.id))
    ended = []
    for topic in [topic for topic in stored if topic not in carried.values()]:
        if _is_chosen(topic):
            topic.ended = True
            ended.append(topic)
        else:
            db.session.delete(topic)
    taken = {topic.colour for topic in [*carried.values(), *ended]}
    colours = (colour for colour in count() if colour not in taken)

    now = []
    for position, (label, words) in enumerate(described):
        returning = (topic for topic in ended if topic.ended and _share(topic, words) >= _RETURNING)
        topic = carried.get(position) or next(returning, None) or Topic(colour=next(colours))
        topic.notebook_id, topic.position, topic.ended = notebook_id, position, False
        topic.automatic_label, topic.words = label, words
        now.append(topic)
    if now and all(topic.hidden for topic in now):
        now[0].hidden = False
    db.session.add_all(now)


def _is_chosen(topic: Topic) -> bool:
    return bool(topic.name or topic.hidden)


def _share(topic: Topic, words: list[str]) -> float:
    """How many of the topic's chosen words are among these, even in part: "sleep", "REM sleep"."""
    found = set(" ".join(words).lower().split())
    held = [any(part in found for part in word.lower().split()) for word in topic.chosen_words]
    return sum(held) / len(held) if held else 1
