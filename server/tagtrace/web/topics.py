"""The topics page."""

from flask import flash, redirect, request, url_for
from flask.typing import ResponseReturnValue

from tagtrace.jobs.queue import transaction
from tagtrace.services import access, topic_overview, topics
from tagtrace.services.errors import InvalidError
from tagtrace.services.inputs import MAX_TOPICS, TopicCountInput, TopicInput, parse
from tagtrace.web.common import actor, cursor, render_notebook, signed_in_blueprint, typed

routes = signed_in_blueprint("topics")
_MAPPED_PAGES = 150


@routes.get("/notebooks/<int:notebook_id>/topics")
def show(notebook_id: int) -> ResponseReturnValue:
    """A page that is waiting for a fit asks every second, with ``waiting``."""
    notebook = access.visible_notebook(actor(), notebook_id)
    if "waiting" in request.args and topics.status(notebook) == "fitting":
        return "", 204
    return _render(notebook_id)


@routes.post("/notebooks/<int:notebook_id>/topics")
def find_afresh(notebook_id: int) -> ResponseReturnValue:
    access.own_notebook(actor(), notebook_id)
    try:
        wanted = parse(TopicCountInput, count=typed("count").strip() or None)
    except InvalidError as error:
        return _render(notebook_id, error), 422
    with transaction():
        topics.find_afresh(actor(), notebook_id, wanted)
    return redirect(url_for("topics.show", notebook_id=notebook_id), 303)


@routes.post("/notebooks/<int:notebook_id>/topics/<int:topic_id>")
def edit(notebook_id: int, topic_id: int) -> ResponseReturnValue:
    access.own_notebook(actor(), notebook_id)
    try:
        wanted = parse(TopicInput, name=request.form.get("name"), hidden=request.form.get("hidden"))
        with transaction():
            topic = topics.edit(actor(), notebook_id, topic_id, wanted)
    except InvalidError as error:
        return _render(notebook_id, error), 422
    if topic.hidden:
        flash(f"“{topic.label}” is hidden. You can bring it back under “Hidden topics”.")
    anchor = None if topic.hidden else f"topic-{topic.id}"
    return redirect(url_for("topics.show", notebook_id=notebook_id, _anchor=anchor), 303)


def _render(notebook_id: int, error: InvalidError | None = None) -> str:
    notebook = access.visible_notebook(actor(), notebook_id)
    overview = topic_overview.overview(actor(), notebook_id)
    mapped = [page for page in (overview.pages if overview else []) if page.id > (cursor() or 0)]
    return render_notebook(
        "topics.html",
        notebook,
        status=topics.status(notebook),
        overview=overview,
        mapped=mapped[:_MAPPED_PAGES],
        next=mapped[_MAPPED_PAGES - 1].id if len(mapped) > _MAPPED_PAGES else None,
        passage_length=topic_overview.PASSAGE_LENGTH,
        max_topics=MAX_TOPICS,
        error=error,
    )
