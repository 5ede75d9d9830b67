"""The mastery page, with its practice questions."""

from contextlib import suppress
from uuid import uuid4

from flask import Response, redirect, request, url_for
from flask.typing import ResponseReturnValue

from tagtrace.jobs.queue import transaction
from tagtrace.learning.mastery import MASTERED
from tagtrace.services import access, answer_log, answers, mastery, suggestions
from tagtrace.services.errors import RefusalError
from tagtrace.services.inputs import AnswerInput, client_id, parse
from tagtrace.web.common import actor, render_notebook, signed_in_blueprint, typed

routes = signed_in_blueprint("mastery")


@routes.get("/notebooks/<int:notebook_id>/mastery")
def show(notebook_id: int) -> str:
    standing = mastery.standing(actor(), notebook_id)
    feedback = None
    with suppress(RefusalError):
        feedback = answers.feedback(actor(), request.args.get("answer", ""))
    question = suggestions.next_question(standing)
    return _render(
        "mastery.html", notebook_id, standing, feedback=feedback, question=question, uuid=uuid4()
    )


@routes.get("/notebooks/<int:notebook_id>/mastery/live")
def live(notebook_id: int) -> ResponseReturnValue:
    """The part of the page that follows the record. An open page asks for it every second."""
    if request.args.get("version") == mastery.version(actor(), notebook_id):
        return "", 204
    return _render("mastery_live.html", notebook_id, mastery.standing(actor(), notebook_id))


@routes.post("/notebooks/<int:notebook_id>/answers/<uuid>")
def answer(notebook_id: int, uuid: str) -> ResponseReturnValue:
    access.visible_notebook(actor(), notebook_id)
    uuid = client_id(uuid)
    given = parse(AnswerInput, question_id=typed("question_id"), response=typed("response"))
    with transaction():
        answers.put(actor(), uuid, given)
    return redirect(url_for("mastery.show", notebook_id=notebook_id, answer=uuid), 303)


@routes.get("/notebooks/<int:notebook_id>/answers.csv")
def download_answers(notebook_id: int) -> Response:
    # Named by id, since the title is another person's text.
    saved_as = {"Content-Disposition": f"attachment; filename=tagtrace-answers-{notebook_id}.csv"}
    return Response(answer_log.export(actor(), notebook_id), headers=saved_as, mimetype="text/csv")


def _render(template: str, notebook_id: int, standing: mastery.Standing, **context: object) -> str:
    return render_notebook(
        template,
        access.visible_notebook(actor(), notebook_id),
        standing=standing,
        read_next=suggestions.next_pages(actor(), standing),
        has_answers=answer_log.has_answers(actor(), notebook_id),
        mastered=MASTERED,
        **context,
    )
