"""Annotations."""

from datetime import datetime

from pydantic import Field

from tagtrace.api.common import Query, Reply, Slice, SliceQuery, caller, routes
from tagtrace.db.models import Annotation, Colour
from tagtrace.jobs.queue import transaction
from tagtrace.services import annotations, search
from tagtrace.services.inputs import AnnotationInput, Number, client_id


class AnnotationReply(Reply):
    id: str
    notebook_id: int
    url: str
    title: str
    paragraph: str | None
    selector: dict[str, str | float | list[int]] | None
    tags: list[str]
    note: str
    colour: Colour
    private: bool
    revision: int
    deleted: bool
    author: str
    created_at: datetime
    updated_at: datetime

    @classmethod
    def of(cls, annotation: Annotation) -> AnnotationReply:
        columns = {name: getattr(annotation, name) for name in cls.model_fields}
        tags = [tag.name for tag in annotation.tags]
        return cls.model_validate(
            columns | {"id": annotation.uuid, "tags": tags, "author": annotation.author.name}
        )


class AnnotationList(Slice[AnnotationReply]):
    pass


class AnnotationQuery(SliceQuery):
    notebook_id: Number | None = None
    url: str = Field("", max_length=8000)
    tag: str = Field("", max_length=100)
    q: str = Field("", max_length=200, description="Words that must all occur.")


class DeleteQuery(Query):
    base_revision: Number | None = None
    notebook_id: Number | None = Field(
        None, description="Leave a tombstone here if the annotation has not arrived yet."
    )


@routes.errorhandler(annotations.StaleError)
def _conflict(error: annotations.StaleError) -> tuple[dict[str, object], int]:
    current = AnnotationReply.of(annotations.own(caller(), error.uuid))
    detail = {"current": current.model_dump(mode="json"), "applied": error.applied}
    return {"message": str(error), "detail": detail}, 409


@routes.put("/annotations/<uuid>")
@routes.input(AnnotationInput, arg_name="body")
@routes.output(AnnotationReply)
@routes.doc(responses={409: "The annotation has changed. `detail.current` holds it."})
def put_annotation(uuid: str, body: AnnotationInput) -> AnnotationReply:
    """Make or replace an annotation. Sending the same request again changes nothing."""
    with transaction():
        return AnnotationReply.of(annotations.put(caller(), client_id(uuid), body))


@routes.delete("/annotations/<uuid>")
@routes.input(DeleteQuery, "query", "query")
@routes.output(AnnotationReply)
@routes.doc(responses={409: "The annotation has changed. `detail.current` holds it."})
def delete_annotation(uuid: str, query: DeleteQuery) -> AnnotationReply:
    """Delete an annotation. The reply is its tombstone."""
    with transaction():
        deleted = annotations.delete(
            caller(), client_id(uuid), query.base_revision, query.notebook_id
        )
        return AnnotationReply.of(deleted)


@routes.get("/annotations")
@routes.input(AnnotationQuery, "query", "query")
@routes.output(AnnotationList)
def list_annotations(query: AnnotationQuery) -> dict[str, object]:
    """Annotations in own and followed notebooks, newest first."""
    filters = search.Filters(query.notebook_id, query.url, query.tag, query.q)
    found = search.find_annotations(caller(), filters, query.cursor, query.limit)
    return {"items": [AnnotationReply.of(item) for item in found.items], "next": found.next}
