"""A person's own answers, as a response log for knowledge tracing."""

from collections.abc import Iterable
from itertools import count

from sqlalchemy import Select, select

from tagtrace.db.engine import db
from tagtrace.db.models import Answer, Notebook, Question
from tagtrace.formats.spreadsheet import csv_text
from tagtrace.services import access, topics
from tagtrace.services.access import Actor

_HEADER = ("learner", "skill", "item", "correct", "time")
_NO_TOPIC = "No topic"


def export(actor: Actor, notebook_id: int | None = None) -> str:
    """CSV of the answers in one notebook, or else in all that the actor owns or follows.

    Answers to retired questions are in it, because they are part of the record.
    """
    if notebook_id is None:
        studied = select(Notebook).where(access.studies(actor)).order_by(Notebook.id)
        prefixes = {notebook.id: f"{notebook.title}: " for notebook in db.session.scalars(studied)}
    else:
        prefixes = {access.visible_notebook(actor, notebook_id).id: ""}
    query = _own_answers(actor, prefixes).with_only_columns(
        Question.notebook_id, Answer.question_id, Answer.correct, Answer.created_at
    )
    answers = db.session.execute(query.order_by(Answer.answers_before)).all()

    taken: set[str] = set()
    skills = {
        notebook: _skills(notebook, prefixes[notebook], taken)
        for notebook in sorted({answer.notebook_id for answer in answers})
    }
    rows = (
        (
            actor.name,
            skills[notebook].get(question) or skills[notebook][None],
            question,
            int(correct),
            time.isoformat(timespec="microseconds"),
        )
        for notebook, question, correct, time in answers
    )
    return csv_text(_HEADER, rows)


def has_answers(actor: Actor, notebook_id: int) -> bool:
    notebook = access.visible_notebook(actor, notebook_id)
    return bool(db.session.scalar(select(_own_answers(actor, [notebook.id]).exists())))


def _own_answers(actor: Actor, notebook_ids: Iterable[int]) -> Select[Answer]:
    mine = select(Answer).join(Question).where(Answer.user_id == actor.id)
    return mine.where(Question.notebook_id.in_(notebook_ids))


def _skills(notebook_id: int, prefix: str, taken: set[str]) -> dict[int | None, str]:
    """By question id, the name of its heaviest topic. ``None`` stands for all other questions.

    Those are the ones that the model has not placed, and those mainly on a hidden topic, whose
    label is the curator's alone.
    """
    skills: dict[int | None, str] = {}
    if model := topics.model_of(notebook_id):
        names = {k: _claim(prefix + topic.label, taken) for k, topic in model.shown}
        heaviest = model.placement.question_weights.argmax(axis=1).tolist()
        placed = zip(model.placement.question_ids.tolist(), heaviest, strict=True)
        skills = {question: names[k] for question, k in placed if k in names}
    skills[None] = _claim(prefix + _NO_TOPIC, taken)
    return skills


def _claim(name: str, taken: set[str]) -> str:
    """Two notebooks can have one title, and a model would take their skills for one."""
    numbered = (name if number == 1 else f"{name} ({number})" for number in count(1))
    taken.add(free := next(candidate for candidate in numbered if candidate not in taken))
    return free
