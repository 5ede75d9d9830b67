"""Fitting a notebook's model, in three steps so that no transaction spans the fit.

This module imports scikit-learn, numba and NLTK, which the web process never needs.
"""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from sqlalchemy import select

from tagtrace.content.text import fingerprint
from tagtrace.db.engine import db
from tagtrace.db.models import Annotation, FittedModel, Notebook, Page, PageState, Paragraph, Tag
from tagtrace.learning.arrays import Floats
from tagtrace.learning.naming.labels import Description, Passage, describe_topics
from tagtrace.learning.notebook_text import NotebookText, NoWordsError, SavedParagraph
from tagtrace.learning.notebook_topics import (
    TopicWords,
    continue_topics,
    is_upheaval,
    learn_topics,
    notebook_curve,
)
from tagtrace.learning.placement import Placement
from tagtrace.services import access, paragraphs, questions, succession, topics


class Tagging(NamedTuple):
    page_id: int
    paragraph: str | None
    tag: str


@dataclass(frozen=True)
class LastModel:
    topics: TopicWords
    placement: Placement
    labels: list[str]
    #: The curator's names, each with its topic's position.
    names: dict[str, int]
    fresh_words: int
    curve: dict[str, Any] | None


@dataclass(frozen=True)
class Snapshot:
    notebook_id: int
    version: int
    paragraphs: list[SavedParagraph]
    titles: dict[int, str]
    taggings: list[Tagging]
    questions: dict[int, str]
    topic_count: int | None
    last_version: int
    last: LastModel | None
    text_changed: bool
    afresh: bool
    #: The share of the pages that are still to be fetched, if there are several.
    awaited: float


@dataclass(frozen=True)
class Fit:
    topic_words: bytes
    placement: bytes
    curve: dict[str, Any] | None
    descriptions: list[Description]
    #: For each topic that continues one of the last model, that one's position.
    continued: dict[int, int]
    afresh: bool
    fresh_words: int


def warm_up() -> None:
    """Load the compiled loops. The first time on a machine, that compiles them."""
    text = NotebookText([SavedParagraph(0, 0, "en", "text", "warm", 1)])
    learn_topics(text, None)


def snapshot(notebook_id: int) -> Snapshot | None:
    """What the fit needs: only what every follower may see. None if the model is up to date."""
    notebook = db.session.get(Notebook, notebook_id)
    fitted = db.session.get(FittedModel, notebook_id)
    last_version = fitted.version if fitted else 0
    if notebook is None or last_version >= notebook.version:
        return None
    shown = select(Page.id, Page.title, Page.state).filter_by(
        notebook_id=notebook_id, private=False
    )
    pages = db.session.execute(shown).all()
    pending = sum(page.state is PageState.pending for page in pages)
    columns = (Page.language, Paragraph.kind, Paragraph.text, Paragraph.words)
    text = (
        select(Paragraph.id, Paragraph.page_id, *columns)
        .join(Page)
        .where(Page.notebook_id == notebook_id, access.is_notebook_text())
        .order_by(Page.id, Paragraph.position)
    )
    tags = (
        select(Page.id, Annotation.paragraph, Tag.name)
        .select_from(Annotation)
        .join(Page)
        .join(Tag)
        .where(Annotation.notebook_id == notebook_id, ~Annotation.private)
        .order_by(Annotation.id, Tag.position)
    )
    last = None
    if fitted and fitted.topic_words:
        listed = topics.list_topics(notebook_id)
        last = LastModel(
            TopicWords.from_bytes(fitted.topic_words),
            Placement.from_bytes(fitted.placement),
            [topic.automatic_label for topic in listed],
            {topic.name: topic.position for topic in listed if topic.name},
            fitted.fresh_words,
            fitted.curve,
        )
    asked = db.session.scalars(questions.in_use(notebook_id))
    return Snapshot(
        notebook_id,
        notebook.version,
        [SavedParagraph(*row) for row in db.session.execute(text)],
        {page.id: page.title for page in pages},
        [Tagging(*row) for row in db.session.execute(tags)],
        {question.id: f"{question.prompt} {question.answer}" for question in asked},
        notebook.topic_count,
        last_version,
        last,
        text_changed=notebook.text_version > last_version,
        afresh=notebook.afresh_version > last_version,
        awaited=pending / len(pages) if pending > 1 else 0,
    )


def fit(source: Snapshot) -> Fit:
    """New questions, tags or titles alone leave the topics as they were."""
    try:
        text = NotebookText(source.paragraphs, source.topic_count)
    except NoWordsError:
        return Fit(b"", b"", None, [], {}, afresh=False, fresh_words=0)
    last, wanted = source.last, source.topic_count
    afresh = not last or source.afresh or is_upheaval(text, last.placement, source.awaited)
    if afresh or not last:
        learned = learn_topics(text, wanted)
    else:
        learned = last.topics.over(text.vocabulary)
        if source.text_changed:
            learned = continue_topics(text, wanted, learned, last.placement)
    words = TopicWords(np.array(text.vocabulary), learned)
    continued = last.topics.continued_by(words) if last else {}
    mixes = text.mixes(learned)
    return Fit(
        words.to_bytes(),
        text.place(learned, mixes, source.questions).to_bytes(),
        last.curve if last and not source.text_changed else notebook_curve(text),
        _describe(source, text, learned, mixes, continued),
        continued,
        afresh,
        (last.fresh_words if last and not afresh else 0) or int(text.words.sum()),
    )


def install(source: Snapshot, fitted: Fit) -> None:
    """Swap the model in, unless the notebook is gone or another fit came first."""
    notebook_id = source.notebook_id
    notebook = db.session.get(Notebook, notebook_id)
    if notebook is None or topics.fitted_version(notebook_id) != source.last_version:
        return
    # Topics found in the middle of an import are not worth continuing from.
    if fitted.afresh and (notebook.text_version > source.version or topics.is_fetching(notebook)):
        notebook.afresh_version = max(notebook.afresh_version, source.version + 1)
    succession.store(notebook_id, fitted.descriptions, fitted.continued)
    db.session.merge(
        FittedModel(
            notebook_id=notebook_id,
            version=source.version,
            topic_words=fitted.topic_words,
            placement=fitted.placement,
            curve=fitted.curve,
            fresh_words=fitted.fresh_words,
        )
    )


def _describe(
    source: Snapshot, text: NotebookText, learned: Floats, mixes: Floats, continued: dict[int, int]
) -> list[Description]:
    on_pages: defaultdict[int, list[str]] = defaultdict(list)
    on_paragraphs: defaultdict[int, defaultdict[str, list[str]]] = defaultdict(
        lambda: defaultdict(list)
    )
    for page_id, paragraph, tag in source.taggings:
        if not paragraph:
            on_pages[page_id].append(tag)
        for quoted in paragraphs.quoted(paragraph):
            on_paragraphs[page_id][fingerprint(quoted)].append(tag)

    def passage(saved: SavedParagraph) -> Passage:
        tagged = on_paragraphs.get(saved.page_id)
        tags = tuple(tagged.get(fingerprint(saved.text), ())) if tagged else ()
        return Passage(saved.page_id, saved.language, saved.kind, saved.text, tags)

    labels: list[str | None] = [None] * len(learned)
    names: dict[str, int | None] = {}
    if last := source.last:
        labels = [last.labels[continued[k]] if k in continued else None for k in range(len(labels))]
        successors = {before: now for now, before in continued.items()}
        names = {name: successors.get(before) for name, before in last.names.items()}
    passages = list(map(passage, text.paragraphs))
    return describe_topics(
        text.vocabulary,
        learned,
        passages,
        text.stems,
        mixes,
        source.titles,
        on_pages,
        labels,
        names,
    )
