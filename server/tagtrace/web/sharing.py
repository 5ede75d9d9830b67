"""Sharing a notebook, joining one by its link, and the rest of its settings."""

from flask import flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from tagtrace.db.models import Notebook
from tagtrace.jobs.queue import transaction
from tagtrace.services import access, accounts, notebooks, pages, search, topics
from tagtrace.services.errors import InvalidError
from tagtrace.services.inputs import NotebookInput, parse
from tagtrace.web.common import (
    actor,
    limiter,
    page_blueprint,
    render_notebook,
    require_sign_in,
    sign_in,
    signed_in_actor,
    typed,
)
from tagtrace.web.passages import by_page

routes = page_blueprint("sharing")
_PREVIEWED = 3


@routes.before_request
def _guard() -> ResponseReturnValue | None:
    return None if request.endpoint == "sharing.join" else require_sign_in()


@routes.route("/notebooks/<int:notebook_id>/share", methods=["GET", "POST"])
def share(notebook_id: int) -> ResponseReturnValue:
    notebook = access.own_notebook(actor(), notebook_id)
    if request.method == "POST":
        wanted = parse(NotebookInput, title=notebook.title, visibility=typed("visibility"))
        with transaction():
            notebooks.set_visibility(actor(), notebook_id, wanted.visibility)
        return redirect(request.path, 303)
    followers = notebooks.follower_names(actor(), notebook_id)
    return render_notebook("share.html", notebook, followers=followers)


@routes.post("/notebooks/<int:notebook_id>/rename")
def rename(notebook_id: int) -> ResponseReturnValue:
    with transaction():
        notebooks.rename(actor(), notebook_id, typed("title"))
    return redirect(url_for("sharing.share", notebook_id=notebook_id), 303)


@routes.post("/notebooks/<int:notebook_id>/delete")
def delete(notebook_id: int) -> ResponseReturnValue:
    with transaction():
        notebooks.remove(actor(), notebook_id, typed("title"))
    flash("The notebook is deleted.")
    return redirect(url_for("notebooks.home"), 303)


@routes.post("/notebooks/<int:notebook_id>/follow")
def follow(notebook_id: int) -> ResponseReturnValue:
    with transaction():
        notebooks.follow(actor(), notebook_id)
    return redirect(url_for("notebooks.show", notebook_id=notebook_id), 303)


@routes.post("/notebooks/<int:notebook_id>/unfollow")
def unfollow(notebook_id: int) -> ResponseReturnValue:
    with transaction():
        notebooks.unfollow(actor(), notebook_id)
    flash("You no longer follow that notebook. Your progress returns if you follow it again.")
    return redirect(url_for("notebooks.home"), 303)


@routes.route("/join/<invitation>", methods=["GET", "POST"])
@limiter.limit(
    "300 per hour",
    methods=["POST"],
    error_message="Too many accounts were made from this address. Try again in an hour.",
)
def join(invitation: str) -> ResponseReturnValue:
    notebook = notebooks.invited_to(invitation)
    if request.method != "POST":
        return _preview(notebook, invitation)
    try:
        new = None if signed_in_actor() else accounts.prepare(typed("name"), typed("password"))
        with transaction():
            learner = accounts.create(new) if new else actor()
            notebooks.follow(learner.holding(invitation), notebook.id)
            if new:
                sign_in(learner)
    except InvalidError as error:
        return _preview(notebooks.invited_to(invitation), invitation, error), 422
    flash(f"You now follow “{notebook.title}”.")
    return redirect(url_for("notebooks.show", notebook_id=notebook.id), 303)


def _preview(notebook: Notebook, invitation: str, error: InvalidError | None = None) -> str:
    # As a guest, so that an owner who opens the link sees what others will.
    guest = access.GUEST.holding(invitation)
    sample = search.find_annotations(guest, search.Filters(notebook.id), None, _PREVIEWED)
    return render_template(
        "join.html",
        notebook=notebook,
        studied=notebooks.is_studied(actor(), notebook),
        counts=notebooks.counts(guest, notebook),
        topics=topics.in_order(topics.list_topics(notebook.id), hidden=False),
        cloud=search.tag_cloud(guest, notebook.id, limit=30),
        groups=by_page(sample.items),
        pages=pages.list_pages(guest, notebook.id, None, 8),
        error=error,
    )
