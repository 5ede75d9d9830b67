"""Fitting a notebook's model, in three steps so that no transaction spans the fit.

This module imports scikit-learn and NLTK, which the web process never needs.
"""

from dataclasses import dataclass

from sqlalchemy import select

from tagtrace.db.engine import db
from tagtrace.db.models import FittedModel, Notebook, Page, Paragraph, Topic
from tagtrace.learning.notebook_topics import (
    NotebookText,
    SavedParagraph,
    TopicWords,
    match_topics,
)
from tagtrace.services import access, questions, topics

_LABEL_WORDS = 3


@dataclass(frozen=True)
class Snapshot:
    notebook_id: int
    version: int
    paragraphs: list[SavedParagraph]
    questions: dict[int, str]
    old_version: int
    old_topics: TopicWords | None
    text_changed: bool


@dataclass(frozen=True)
class Fit:
    topic_words: bytes
    placement: bytes
    #: For each topic, its words and the position of the old topic that it continues.
    topics: list[tuple[list[str], int | None]]


def snapshot(notebook_id: int) -> Snapshot | None:
    """What the fit needs. None if the model is up to date."""
    notebook = db.session.get(Notebook, notebook_id)
    old = db.session.get(FittedModel, notebook_id)
    old_version = old.version if old else 0
    if notebook is None or old_version >= notebook.version:
        return None
    text = (
        select(Paragraph.id, Paragraph.page_id, Page.language, Paragraph.text, Paragraph.words)
        .join(Page)
        .where(Page.notebook_id == notebook_id, access.is_notebook_text())
        .order_by(Page.id, Paragraph.position)
    )
    asked = db.session.scalars(questions.in_use(notebook_id))
    return Snapshot(
        notebook_id,
        notebook.version,
        [SavedParagraph(*row) for row in db.session.execute(text)],
        {question.id: f"{question.prompt} {question.answer}" for question in asked},
        old_version,
        TopicWords.from_bytes(old.topic_words) if old and old.topic_words else None,
        text_changed=notebook.text_version > old_version,
    )


def fit(source: Snapshot) -> Fit:
    """New questions alone leave the topics as they were."""
    text = NotebookText(source.paragraphs)
    learned = text.fit() if source.text_changed else source.old_topics
    if learned is None:
        return Fit(b"", b"", [])
    continued = match_topics(source.old_topics, learned) if source.old_topics else {}
    return Fit(
        learned.to_bytes(),
        text.place(learned, source.questions).to_bytes(),
        [(words, continued.get(k)) for k, words in enumerate(text.top_words(learned))],
    )


def install(source: Snapshot, fitted: Fit) -> None:
    """Swap the model in, unless the notebook is gone or another fit came first."""
    notebook_id = source.notebook_id
    gone = db.session.get(Notebook, notebook_id) is None
    if gone or topics.fitted_version(notebook_id) != source.old_version:
        return
    old: dict[int | None, Topic] = dict(enumerate(topics.list_topics(notebook_id)))
    for position, (words, continues) in enumerate(fitted.topics):
        topic = old.pop(continues, None) or Topic(notebook_id=notebook_id)
        topic.position, topic.words = position, words
        topic.label = ", ".join(words[:_LABEL_WORDS])
        db.session.add(topic)
    for ended in old.values():
        db.session.delete(ended)
    db.session.merge(
        FittedModel(
            notebook_id=notebook_id,
            version=source.version,
            topic_words=fitted.topic_words,
            placement=fitted.placement,
        )
    )
