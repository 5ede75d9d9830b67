"""Who may see what. Every list, count and look-up goes through these predicates."""

from dataclasses import dataclass

from sqlalchemy import ColumnElement, Select, and_, or_, select

from tagtrace.db.engine import db
from tagtrace.db.models import Annotation, Follow, Notebook, Page, Paragraph, Visibility
from tagtrace.services.errors import NotFoundError


@dataclass(frozen=True)
class Actor:
    """Whoever is acting: an account, the holder of an invitation link, or both."""

    id: int
    name: str
    invitation: str = ""

    def holding(self, invitation: str) -> Actor:
        return Actor(self.id, self.name, invitation)


#: Somebody with no account. No user has this id.
GUEST = Actor(0, "")


def studies(actor: Actor) -> ColumnElement[bool]:
    """Notebooks that the actor owns or follows."""
    followed = select(Follow.notebook_id).where(Follow.user_id == actor.id)
    shared = Notebook.visibility != Visibility.private
    return or_(Notebook.owner_id == actor.id, and_(Notebook.id.in_(followed), shared))


def sees(actor: Actor) -> ColumnElement[bool]:
    ways = [studies(actor)]
    if actor.id != GUEST.id:
        ways.append(Notebook.visibility == Visibility.public)
    if actor.invitation:
        ways.append(Notebook.invitation == actor.invitation)
    return or_(*ways)


def pages(actor: Actor) -> Select[Page]:
    mine = Notebook.owner_id == actor.id
    return select(Page).join(Notebook).where(sees(actor), or_(mine, ~Page.private))


def annotations(actor: Actor) -> Select[Annotation]:
    mine = Annotation.user_id == actor.id
    return (
        select(Annotation)
        .join(Notebook, Notebook.id == Annotation.notebook_id)
        .where(sees(actor), ~Annotation.deleted, or_(mine, ~Annotation.private))
    )


def is_notebook_text() -> ColumnElement[bool]:
    """Of paragraphs joined to their pages, those that all of a notebook's readers may see."""
    return and_(Paragraph.position.is_not(None), ~Page.private)


def visible_notebook(actor: Actor, notebook_id: int) -> Notebook:
    return _notebook(notebook_id, sees(actor))


def own_notebook(actor: Actor, notebook_id: int) -> Notebook:
    return _notebook(notebook_id, Notebook.owner_id == actor.id)


def _notebook(notebook_id: int, allowed: ColumnElement[bool]) -> Notebook:
    notebook = db.session.scalar(select(Notebook).where(Notebook.id == notebook_id, allowed))
    if notebook is None:
        raise NotFoundError("notebook")
    return notebook
