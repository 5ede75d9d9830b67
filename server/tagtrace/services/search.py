"""Finding annotations, and the tags in use."""

from dataclasses import dataclass

from sqlalchemy import func, or_, select

from tagtrace.db.engine import db
from tagtrace.db.models import Annotation, Notebook, Page, Tag
from tagtrace.services import access, pages
from tagtrace.services.access import Actor
from tagtrace.services.inputs import name_key
from tagtrace.services.listing import Listing, listed


@dataclass(frozen=True)
class Filters:
    notebook_id: int | None = None
    url: str = ""
    tag: str = ""
    #: Words that must each occur in the quote, paragraph, note, title or tags.
    text: str = ""


@dataclass(frozen=True)
class TagCount:
    name: str
    uses: int


def find_annotations(
    actor: Actor, filters: Filters, cursor: int | None, limit: int
) -> Listing[Annotation]:
    """Newest first, from one notebook or from all that the actor owns or follows."""
    query = access.annotations(actor)
    if filters.notebook_id is None:
        query = query.where(access.studies(actor))
    else:
        query = query.where(Notebook.id == access.visible_notebook(actor, filters.notebook_id).id)
    if filters.url:
        there = select(Page.id).where(pages.is_at(filters.url))
        query = query.where(Annotation.page_id.in_(there))
    if filters.tag:
        tagged = select(Tag.annotation_id).where(Tag.key == name_key(filters.tag))
        query = query.where(Annotation.id.in_(tagged))
    quote = Annotation.selector["exact"].as_string()
    for word in filters.text.split():
        fields = (quote, Annotation.paragraph, Annotation.note, Annotation.title)
        in_tags = Annotation.tags.any(Tag.name.icontains(word, autoescape=True))
        in_fields = (field.icontains(word, autoescape=True) for field in fields)
        query = query.where(or_(*in_fields, in_tags))
    return listed(Annotation, query, cursor, limit, newest=True)


def tag_cloud(actor: Actor, notebook_id: int, limit: int = 80) -> list[TagCount]:
    """The notebook's most used tags, in alphabetical order."""
    uses = func.count()
    query = (
        access.annotations(actor)
        .where(Annotation.notebook_id == notebook_id)
        .join(Tag)
        .with_only_columns(func.min(Tag.name), uses)
        .group_by(Tag.key)
        .order_by(uses.desc(), Tag.key)
        .limit(limit)
    )
    tags = [TagCount(*row) for row in db.session.execute(query)]
    return sorted(tags, key=lambda tag: name_key(tag.name))
