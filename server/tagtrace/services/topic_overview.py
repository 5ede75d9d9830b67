"""What each of a notebook's topics is about, and which pages cover it."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from sqlalchemy import select

from tagtrace.db.engine import db
from tagtrace.db.models import FittedModel, Page, Paragraph, ParagraphKind, Topic
from tagtrace.learning.arrays import shares
from tagtrace.services import access, topics
from tagtrace.services.access import Actor
from tagtrace.services.topics import CoveredPage, NotebookModel

#: The characters of a passage that are shown.
PASSAGE_LENGTH = 320
_PASSAGES = 2
_CANDIDATES = 40
_FEW_PAGES = 8
_GROWTH = 1.5
#: A passage of fewer words says too little to stand for a topic.
_ENOUGH_WORDS = 30


class TypicalPassage(NamedTuple):
    text: str
    page: CoveredPage


@dataclass(frozen=True)
class TopicSummary:
    topic: Topic
    #: Its share of the notebook's words.
    size: float
    passages: list[TypicalPassage]
    #: Those of which it is a main topic, from the one with the most words on it.
    pages: list[CoveredPage]


@dataclass(frozen=True)
class Overview:
    shown: list[TopicSummary]
    #: Each with its share of all the notebook's words.
    hidden: dict[Topic, float]
    #: In the notebook's order.
    pages: list[CoveredPage]
    curve: dict[str, Any] | None
    #: Whether so much text has been added that a fresh fit would probably be better.
    outgrown: bool


def overview(actor: Actor, notebook_id: int) -> Overview | None:
    """None while the notebook has no topics."""
    if (model := topics.model_of(access.visible_notebook(actor, notebook_id).id)) is None:
        return None
    pages = {page.id: page for page in topics.covered_pages(actor, notebook_id, model)}
    page_ids, words = model.placement.page_topic_words()
    sizes = model.shares_of_shown(model.placement.topic_sizes)
    passages = _typical_passages(model, pages)
    summaries = []
    for k, topic in model.shown:
        ranked = map(pages.get, page_ids[np.argsort(-words[:, k], kind="stable")].tolist())
        covering = [page for page in ranked if page and topic in page.shares]
        summaries.append(TopicSummary(topic, float(sizes[k]), passages[topic], covering))
    of_all = shares(model.placement.topic_sizes)
    hidden = {t: float(of_all[t.position]) for t in topics.in_order(model.topics, hidden=True)}
    fitted = db.session.get_one(FittedModel, notebook_id)
    outgrown = len(pages) > _FEW_PAGES and 0 < _GROWTH * fitted.fresh_words < words.sum()
    return Overview(summaries, hidden, list(pages.values()), fitted.curve, bool(outgrown))


def _typical_passages(
    model: NotebookModel, pages: dict[int, CoveredPage]
) -> dict[Topic, list[TypicalPassage]]:
    """Of the paragraphs that keep most to a topic, those with the most of its words."""
    placement = model.placement
    fullness = np.minimum(placement.paragraph_words / _ENOUGH_WORDS, 1)
    homes = placement.paragraph_mixes.argmax(axis=1)
    ranked = np.argsort(-placement.paragraph_mixes.max(axis=1) * fullness, kind="stable")
    candidates = {
        paragraph_id: topic
        for k, topic in model.shown
        for paragraph_id in placement.paragraph_ids[
            ranked[homes[ranked] == k][:_CANDIDATES]
        ].tolist()
    }
    query = (
        select(Paragraph)
        .join(Page)
        .where(Paragraph.id.in_(candidates), access.is_notebook_text())
        .order_by(Paragraph.id)
    )

    def worth(paragraph: Paragraph) -> tuple[bool, int]:
        opening = paragraph.text[:PASSAGE_LENGTH].lower()
        held = sum(word.lower() in opening for word in candidates[paragraph.id].words)
        return paragraph.kind not in (ParagraphKind.code, ParagraphKind.heading), held

    found: dict[Topic, list[TypicalPassage]] = defaultdict(list)
    for paragraph in sorted(db.session.scalars(query), key=worth, reverse=True):
        page, chosen = pages[paragraph.page_id], found[candidates[paragraph.id]]
        if len(chosen) < _PASSAGES and all(
            other.page is not page and other.text != paragraph.text for other in chosen
        ):
            chosen.append(TypicalPassage(paragraph.text, page))
    return found
