"""Long lists, a slice at a time."""

from dataclasses import dataclass

from sqlalchemy import Select

from tagtrace.db.engine import db
from tagtrace.db.models import Annotation, Notebook, Page, Question


@dataclass(frozen=True)
class Listing[Row]:
    items: list[Row]
    #: The cursor of the following slice, or None after the last.
    next: int | None


def listed[Row: (Annotation, Notebook, Page, Question)](
    table: type[Row], query: Select[Row], cursor: int | None, limit: int, *, newest: bool = False
) -> Listing[Row]:
    if cursor is not None:
        query = query.where(table.id < cursor if newest else table.id > cursor)
    query = query.order_by(table.id.desc() if newest else table.id).limit(limit + 1)
    rows = list(db.session.scalars(query))
    return Listing(rows[:limit], rows[limit - 1].id if len(rows) > limit else None)
