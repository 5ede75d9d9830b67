"""The owner's list of questions."""

from flask import flash, redirect, request, url_for
from flask.typing import ResponseReturnValue

from tagtrace.jobs.queue import transaction
from tagtrace.services import access, questions
from tagtrace.services.errors import InvalidError
from tagtrace.services.inputs import QuestionInput, parse
from tagtrace.web.common import actor, cursor, render_notebook, signed_in_blueprint, typed

routes = signed_in_blueprint("questions")
_SHOWN = 200


@routes.route("/notebooks/<int:notebook_id>/questions", methods=["GET", "POST"])
def show(notebook_id: int) -> ResponseReturnValue:
    notebook = access.own_notebook(actor(), notebook_id)
    error = None
    if request.method == "POST":
        try:
            with transaction():
                questions.add(actor(), notebook_id, _typed_question())
            flash("The question is added.")
            return redirect(request.path, 303)
        except InvalidError as invalid:
            error = invalid
    found = questions.list_questions(actor(), notebook_id, cursor(), _SHOWN)
    page = render_notebook("questions.html", notebook, found=found, error=error)
    return page, 422 if error else 200


@routes.post("/notebooks/<int:notebook_id>/questions/<int:question_id>/retire")
def retire(notebook_id: int, question_id: int) -> ResponseReturnValue:
    with transaction():
        questions.retire(actor(), notebook_id, question_id)
    flash("The question is removed.")
    return redirect(url_for("questions.show", notebook_id=notebook_id), 303)


def _typed_question() -> QuestionInput:
    choices = request.form.getlist("choice")
    filled = [choice for choice in choices if choice.strip()]
    if len(filled) < 2:
        raise InvalidError("choices", "Give at least two choices")
    right = dict(enumerate(choices)).get(request.form.get("right", -1, type=int), "")
    if not right.strip():
        raise InvalidError("choices", "Mark which of the choices is right")
    return parse(QuestionInput, prompt=typed("prompt"), choices=filled, answer=right)
