"""The home page, and a notebook's annotations."""

from flask import flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from tagtrace.db.models import Annotation
from tagtrace.jobs.queue import transaction
from tagtrace.services import access, annotations, notebooks, search
from tagtrace.services.errors import InvalidError
from tagtrace.services.inputs import AnnotationInput, NotebookInput, client_id, parse
from tagtrace.web.common import actor, cursor, render_notebook, signed_in_blueprint, typed
from tagtrace.web.passages import by_page

routes = signed_in_blueprint("notebooks")
_SHOWN = 100


@routes.route("/", methods=["GET", "POST"])
def home() -> ResponseReturnValue:
    error = None
    if request.method == "POST":
        try:
            with transaction():
                notebook = notebooks.create(actor(), parse(NotebookInput, title=typed("title")))
            return redirect(url_for("notebooks.show", notebook_id=notebook.id), 303)
        except InvalidError as invalid:
            error = invalid
    found = notebooks.list_notebooks(actor(), cursor(), _SHOWN)
    counts = {notebook.id: notebooks.counts(actor(), notebook) for notebook in found.items}
    page = render_template("home.html", found=found, counts=counts, error=error)
    return page, 422 if error else 200


@routes.get("/notebooks/<int:notebook_id>")
def show(notebook_id: int) -> str:
    notebook = access.visible_notebook(actor(), notebook_id)
    tag, text = request.args.get("tag", ""), request.args.get("q", "")[:200]
    filters = search.Filters(notebook.id, tag=tag, text=text)
    found = search.find_annotations(actor(), filters, cursor(), _SHOWN)
    return render_notebook(
        "annotations.html",
        notebook,
        filters=filters,
        groups=by_page(found.items),
        next=found.next,
        cloud=search.tag_cloud(actor(), notebook.id),
        counts=notebooks.counts(actor(), notebook),
    )


@routes.post("/notebooks/<int:notebook_id>/annotations/<uuid>")
def edit_annotation(notebook_id: int, uuid: str) -> ResponseReturnValue:
    notebook = access.own_notebook(actor(), notebook_id)
    uuid = client_id(uuid)
    base_revision = request.form.get("revision", -1, type=int)
    try:
        with transaction():
            if "delete" in request.form:
                annotations.delete(actor(), uuid, base_revision)
                flash("The annotation is deleted.")
            else:
                edited = _edited(annotations.own(actor(), uuid), base_revision)
                annotations.put(actor(), uuid, edited)
    except (InvalidError, annotations.StaleError) as error:
        # The form comes back filled in, beside what is saved, so that neither text is lost.
        stale = isinstance(error, annotations.StaleError)
        current = annotations.own(actor(), uuid)
        page = render_notebook(
            "annotation_edit.html", notebook, annotation=current, error=error, stale=stale
        )
        return page, 409 if stale else 422
    return redirect(url_for("notebooks.show", notebook_id=notebook.id, _anchor=uuid), 303)


def _edited(annotation: Annotation, base_revision: int) -> AnnotationInput:
    if annotation.deleted:
        raise annotations.StaleError(annotation)
    names = [tag.name for tag in annotation.tags]
    return parse(
        AnnotationInput,
        notebook_id=annotation.notebook_id,
        url=annotation.url,
        title=annotation.title,
        paragraph=annotation.paragraph,
        selector=annotation.selector,
        # A tag from elsewhere may hold a comma, which an untouched field must not split.
        tags=names if typed("tags") == ", ".join(names) else typed("tags").split(","),
        note=typed("note"),
        private="private" in request.form,
        base_revision=base_revision,
    )
