"""A notebook's questions. Only its owner sees their keys."""

from sqlalchemy import Select, select

from tagtrace.db.engine import db
from tagtrace.db.models import Question
from tagtrace.services import access, due
from tagtrace.services.access import Actor
from tagtrace.services.errors import NotFoundError
from tagtrace.services.inputs import QuestionInput
from tagtrace.services.listing import Listing, listed


def in_use(notebook_id: int) -> Select[Question]:
    return select(Question).where(Question.notebook_id == notebook_id, ~Question.retired)


def add(actor: Actor, notebook_id: int, wanted: QuestionInput) -> Question:
    notebook = access.own_notebook(actor, notebook_id)
    question = Question(notebook_id=notebook.id, **wanted.model_dump())
    db.session.add(question)
    db.session.flush()
    due.new_model(notebook, text_changed=False)
    return question


def list_questions(
    actor: Actor, notebook_id: int, cursor: int | None, limit: int
) -> Listing[Question]:
    notebook = access.own_notebook(actor, notebook_id)
    return listed(Question, in_use(notebook.id), cursor, limit)


def retire(actor: Actor, notebook_id: int, question_id: int) -> None:
    notebook = access.own_notebook(actor, notebook_id)
    question = db.session.scalar(in_use(notebook.id).where(Question.id == question_id))
    if question is None:
        raise NotFoundError("question")
    question.retired = True
    due.new_model(notebook, text_changed=False)
