"""Each notebook's change counter, from which clients keep a local copy up to date."""

from dataclasses import dataclass

from sqlalchemy import select

from tagtrace.db.engine import db
from tagtrace.db.models import Annotation, Change, Notebook, Page
from tagtrace.db.upserts import put_change
from tagtrace.services import access
from tagtrace.services.access import Actor

_BATCH = 200


@dataclass(frozen=True)
class Changes:
    pages: list[Page]
    annotations: list[Annotation]
    removed_pages: list[int]
    removed_annotations: list[str]
    change: int
    more: bool


def record(notebook: Notebook, changed: Page | Annotation) -> None:
    notebook.change += 1
    kind, key = ("page", changed.id) if isinstance(changed, Page) else ("annotation", changed.uuid)
    put_change(
        {
            "notebook_id": notebook.id,
            "kind": kind,
            "key": str(key),
            "number": notebook.change,
            "shared": not changed.private,
        }
    )


def since(actor: Actor, notebook_id: int, number: int) -> Changes:
    """What changed after ``number``. Whatever the actor can no longer see counts as removed."""
    notebook = access.visible_notebook(actor, notebook_id)
    query = select(Change).where(Change.notebook_id == notebook.id, Change.number > number)
    if notebook.owner_id != actor.id:
        query = query.where(Change.shared)
    batch = list(db.session.scalars(query.order_by(Change.number).limit(_BATCH)))
    page_ids = {int(change.key) for change in batch if change.kind == "page"}
    uuids = {change.key for change in batch if change.kind == "annotation"}
    pages = list(db.session.scalars(access.pages(actor).where(Page.id.in_(page_ids))))
    annotations = list(
        db.session.scalars(
            access.annotations(actor).where(
                Annotation.user_id == notebook.owner_id,
                Annotation.uuid.in_(uuids),
                Annotation.notebook_id == notebook.id,
            )
        )
    )
    more = len(batch) == _BATCH
    return Changes(
        pages,
        annotations,
        removed_pages=sorted(page_ids - {page.id for page in pages}),
        removed_annotations=sorted(uuids - {annotation.uuid for annotation in annotations}),
        change=batch[-1].number if more else notebook.change,
        more=more,
    )
