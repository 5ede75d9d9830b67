"""A notebook's topics: reading its fitted model, and what its curator decides about them."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal, NamedTuple

import numpy as np
from sqlalchemy import Select, select

from tagtrace.db.engine import db
from tagtrace.db.models import FittedModel, Notebook, Page, PageState, Topic
from tagtrace.learning.arrays import Floats, Ints, rows_of, shares
from tagtrace.learning.placement import UPHEAVAL, Placement
from tagtrace.services import access, due
from tagtrace.services.access import Actor
from tagtrace.services.errors import InvalidError, NotFoundError
from tagtrace.services.inputs import TopicCountInput, TopicInput, name_key

Status = Literal["empty", "fitting", "ready"]
_MAIN_SHARE = 0.1


class CoveredPage(NamedTuple):
    id: int
    url: str
    title: str
    #: The share of its words on each topic that has a tenth of them, or the most.
    shares: dict[Topic, float]


@dataclass(frozen=True)
class NotebookModel:
    #: One for each of the placement's columns, hidden or not.
    topics: list[Topic]
    placement: Placement

    @property
    def shown(self) -> list[tuple[int, Topic]]:
        """The topics that are not hidden, with their columns."""
        return [(topic.position, topic) for topic in in_order(self.topics, hidden=False)]

    def shares_of_shown(self, amounts: Floats) -> Floats:
        """Amounts by topic as shares, of which a hidden topic gets none."""
        return shares(amounts * [not topic.hidden for topic in self.topics])

    def place_questions(self, question_ids: list[int]) -> tuple[Floats, Ints]:
        """Weights and source rows. A question newer than the model is on the notebook at large."""
        placement = self.placement
        rows = rows_of(np.array(question_ids, dtype=np.int64), placement.question_ids)
        weights = np.vstack([placement.question_weights, shares(placement.topic_sizes)])
        return weights[rows], np.append(placement.question_sources, -1)[rows]

    def source_of(self, question_id: int) -> int | None:
        """The id of the paragraph that a question comes from."""
        row = self.place_questions([question_id])[1][0]
        return int(self.placement.paragraph_ids[row]) if row >= 0 else None


def list_topics(notebook_id: int) -> list[Topic]:
    """The topics of the latest model, column by column."""
    return list(db.session.scalars(_current(notebook_id).order_by(Topic.position)))


def in_order(topics: list[Topic], *, hidden: bool) -> list[Topic]:
    """By id, so that a refit does not shuffle them on the screen."""
    return sorted((topic for topic in topics if topic.hidden == hidden), key=lambda topic: topic.id)


def edit(actor: Actor, notebook_id: int, topic_id: int, wanted: TopicInput) -> Topic:
    notebook = access.own_notebook(actor, notebook_id)
    others = {topic.id: topic for topic in list_topics(notebook.id)}
    if (topic := others.pop(topic_id, None)) is None:
        raise NotFoundError("topic")
    label = wanted.name or topic.automatic_label
    if wanted.name is not None and name_key(label) in {name_key(t.label) for t in others.values()}:
        raise InvalidError("name", f"Another topic is called “{label}”")
    if wanted.hidden and all(other.hidden for other in others.values()):
        raise InvalidError("hidden", "A notebook needs one topic that is not hidden")
    topic.name = topic.name if wanted.name is None else wanted.name
    topic.hidden = topic.hidden if wanted.hidden is None else wanted.hidden
    topic.chosen_words = topic.words
    notebook.topic_edits += 1
    return topic


def find_afresh(actor: Actor, notebook_id: int, wanted: TopicCountInput) -> None:
    """Set the number of topics, and have the next fit ignore the last one."""
    notebook = access.own_notebook(actor, notebook_id)
    due.new_model(notebook, text_changed=True)
    notebook.topic_count, notebook.afresh_version = wanted.count, notebook.version


def after_import(actor: Actor, notebook_id: int, since: datetime) -> None:
    """Fits that ran between the pages of a large import saw it as many small changes."""
    notebook = access.own_notebook(actor, notebook_id)
    are_new = select(Page.created_at >= since).filter_by(notebook_id=notebook.id, private=False)
    pages = db.session.scalars(are_new).all()
    if sum(pages) > max(UPHEAVAL * len(pages), 1):
        find_afresh(actor, notebook.id, TopicCountInput(count=notebook.topic_count))


def model_of(notebook_id: int) -> NotebookModel | None:
    """The latest model, which serves until its successor is in. None if there are no topics."""
    if not (topics := list_topics(notebook_id)):
        return None
    stored = db.session.scalars(select(FittedModel.placement).filter_by(notebook_id=notebook_id))
    return NotebookModel(topics, Placement.from_bytes(stored.one()))


def of_pages(actor: Actor, notebook_id: int) -> dict[str, dict[str, float]]:
    """By page id and topic id, the shares of each page's main topics."""
    if (model := model_of(access.visible_notebook(actor, notebook_id).id)) is None:
        return {}
    return {
        str(page.id): {str(topic.id): round(share, 2) for topic, share in page.shares.items()}
        for page in covered_pages(actor, notebook_id, model)
    }


def covered_pages(actor: Actor, notebook_id: int, model: NotebookModel) -> list[CoveredPage]:
    """The pages that the model has placed, in the notebook's order."""
    # The model may be older than a page's turning private.
    query = access.pages(actor).where(Page.notebook_id == notebook_id, ~Page.private)
    listed = db.session.execute(query.with_only_columns(Page.id, Page.url, Page.title))
    pages = {page.id: page for page in listed}
    page_ids, words = model.placement.page_topic_words()
    shown = model.shown

    def main_topics(row: list[float]) -> dict[Topic, float]:
        least = min(_MAIN_SHARE, max(row))
        return {topic: row[k] for k, topic in shown if row[k] >= least}

    return [
        CoveredPage(page.id, page.url, page.title, main_topics(row))
        for page_id, row in zip(page_ids.tolist(), shares(words).tolist(), strict=True)
        if (page := pages.get(page_id))
    ]


def fitted_version(notebook_id: int) -> int:
    return db.session.scalar(select(FittedModel.version).filter_by(notebook_id=notebook_id)) or 0


def is_fetching(notebook: Notebook) -> bool:
    pending = select(Page.id).filter_by(notebook_id=notebook.id, state=PageState.pending)
    return db.session.scalar(pending.limit(1)) is not None


def status(notebook: Notebook) -> Status:
    if fitted_version(notebook.id) < notebook.version or is_fetching(notebook):
        return "fitting"
    any_topic = _current(notebook.id).with_only_columns(Topic.id).limit(1)
    return "ready" if db.session.scalar(any_topic) else "empty"


def _current(notebook_id: int) -> Select[Topic]:
    return select(Topic).where(Topic.notebook_id == notebook_id, ~Topic.ended)
