"""Where a learner stands in a notebook, replayed from their record on every request."""

from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from sqlalchemy import Select, select

from tagtrace.db.engine import db
from tagtrace.db.models import Answer, Notebook, Page, Paragraph, Question, Reading
from tagtrace.learning.arrays import Floats, rows_of
from tagtrace.learning.mastery import Answers, Mastery, Questions, estimate_mastery
from tagtrace.learning.reading import ReadingHistory, credit
from tagtrace.services import access, accounts, questions, topics
from tagtrace.services.access import Actor
from tagtrace.services.topics import NotebookModel, Status


@dataclass(frozen=True)
class TopicMastery:
    id: str
    label: str
    colour: int
    #: The topic's share of the notebook's words.
    size: float
    proportion: float
    coverage: float
    mastery: float
    low: float
    high: float
    #: Questions that are mainly on this topic, by their first attempts.
    answered: int
    right: int


@dataclass(frozen=True)
class Estimate:
    model: NotebookModel
    bank: Questions
    reading: ReadingHistory
    mastery: Mastery


@dataclass(frozen=True)
class Standing:
    status: Status
    version: str
    words_read: int
    #: The questions in use, oldest first.
    questions: list[Question]
    record: Answers
    #: None while the notebook has no topics.
    estimate: Estimate | None

    @property
    def answers(self) -> int:
        return len(self.record.questions)

    @property
    def topics(self) -> list[TopicMastery]:
        if (estimate := self.estimate) is None:
            return []
        asked, first = np.unique(self.record.questions, return_index=True)
        main_topics = estimate.bank.weights[asked].argmax(axis=1)
        sizes = estimate.model.shares_of_shown(estimate.model.placement.topic_sizes)
        proportions = estimate.model.shares_of_shown(estimate.reading.proportions)
        return [
            TopicMastery(
                id=str(topic.id),
                label=topic.label,
                colour=topic.colour,
                size=float(sizes[k]),
                proportion=float(proportions[k]),
                coverage=float(estimate.reading.coverage[k]),
                mastery=float(estimate.mastery.mean[k]),
                low=float(estimate.mastery.low[k]),
                high=float(estimate.mastery.high[k]),
                answered=int((main_topics == k).sum()),
                right=int(self.record.correct[first][main_topics == k].sum()),
            )
            for k, topic in estimate.model.shown
        ]


def standing(actor: Actor, notebook_id: int) -> Standing:
    notebook = access.visible_notebook(actor, notebook_id)
    bank = list(db.session.scalars(questions.in_use(notebook.id).order_by(Question.id)))
    question_ids = [question.id for question in bank]
    answered, correct, answer_clock = _answers(actor, notebook).astype(np.int64)
    record = Answers(np.searchsorted(question_ids, answered), correct.astype(bool))
    *whole_numbers, seconds = _reading(actor, notebook)
    paragraph_ids, words, reading_clock = (column.astype(np.int64) for column in whole_numbers)
    _, first, paragraphs = np.unique(paragraph_ids, return_index=True, return_inverse=True)
    words_read = credit(np.bincount(paragraphs, seconds).astype(np.float64), words[first]).sum()

    estimate = None
    if model := topics.model_of(notebook.id):
        guess = np.array([1 / len(question.choices) for question in bank])
        placed = Questions(*model.place_questions(question_ids), guess)
        # Text newer than the model counts towards a topic from the next fit on.
        rows = rows_of(paragraph_ids, model.placement.paragraph_ids)
        moments = np.searchsorted(answer_clock, reading_clock)
        known = rows >= 0
        history = ReadingHistory(
            model.placement, rows[known], moments[known], seconds[known], now=len(answered)
        )
        estimate = Estimate(model, placed, history, estimate_mastery(placed, record, history))
    status = topics.status(notebook)
    return Standing(
        status, _version(actor, notebook, status), round(words_read), bank, record, estimate
    )


def version(actor: Actor, notebook_id: int) -> str:
    """A cheap value that changes whenever the actor's standing can have changed."""
    notebook = access.visible_notebook(actor, notebook_id)
    return _version(actor, notebook, topics.status(notebook))


def _version(actor: Actor, notebook: Notebook, status: Status) -> str:
    record = accounts.user_of(actor).record_version
    model = f"{notebook.version}-{topics.fitted_version(notebook.id)}-{notebook.topic_edits}"
    return f"{actor.id}-{record}-{model}-{status}"


def _answers(actor: Actor, notebook: Notebook) -> Floats:
    query = (
        questions.in_use(notebook.id)
        .join(Answer)
        .where(Answer.user_id == actor.id)
        .with_only_columns(Answer.question_id, Answer.correct, Answer.answers_before)
        .order_by(Answer.answers_before)
    )
    return _columns(query)


def _reading(actor: Actor, notebook: Notebook) -> Floats:
    query = (
        select(Reading.paragraph_id, Paragraph.words, Reading.answers_before, Reading.seconds)
        .join(Paragraph)
        .join(Page)
        .where(Reading.user_id == actor.id, Reading.notebook_id == notebook.id)
        .where(access.is_notebook_text())
    )
    return _columns(query)


def _columns(query: Select[*tuple[Any, ...]]) -> Floats:
    # In batches, because holding every row at once keeps the garbage collector busy.
    numbers = chain.from_iterable(db.session.connection().execute(query).yield_per(200))
    return np.fromiter(numbers, float).reshape(-1, len(query.selected_columns)).T
