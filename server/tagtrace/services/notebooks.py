"""Notebooks: making, sharing and following them."""

import secrets
from dataclasses import dataclass

from sqlalchemy import delete, func, select

from tagtrace.db.engine import db
from tagtrace.db.models import Annotation, Follow, Notebook, Page, User, Visibility
from tagtrace.services import access, questions
from tagtrace.services.access import Actor
from tagtrace.services.errors import InvalidError, NotFoundError
from tagtrace.services.inputs import NotebookInput, name_key, parse
from tagtrace.services.listing import Listing, listed


@dataclass(frozen=True)
class Counts:
    pages: int
    annotations: int
    questions: int


def create(actor: Actor, wanted: NotebookInput) -> Notebook:
    notebook = Notebook(
        owner_id=actor.id,
        title=wanted.title,
        visibility=wanted.visibility,
        invitation=None if wanted.visibility is Visibility.private else _new_invitation(),
        generate_questions=wanted.generate_questions,
    )
    db.session.add(notebook)
    db.session.flush()
    return notebook


def find_or_create(actor: Actor, title: str) -> Notebook:
    own = db.session.scalars(select(Notebook).where(Notebook.owner_id == actor.id))
    found = [notebook for notebook in own if name_key(notebook.title) == name_key(title)]
    if len(found) > 1:
        raise InvalidError("notebook", f"{len(found)} notebooks have that title. Rename one")
    return found[0] if found else create(actor, parse(NotebookInput, title=title))


def studied_by_title(actor: Actor, title: str) -> Notebook:
    studied = db.session.scalars(select(Notebook).where(access.studies(actor)))
    found = [notebook for notebook in studied if name_key(notebook.title) == name_key(title)]
    if not found:
        raise NotFoundError(f"notebook among those that {actor.name} owns or follows")
    if len(found) > 1:
        problem = f"{len(found)} notebooks have that title. Rename one, or unfollow it"
        raise InvalidError("notebook", problem)
    return found[0]


def list_notebooks(actor: Actor, cursor: int | None, limit: int) -> Listing[Notebook]:
    return listed(Notebook, select(Notebook).where(access.studies(actor)), cursor, limit)


def counts(actor: Actor, notebook: Notebook) -> Counts:
    queries = (
        access.pages(actor).where(Page.notebook_id == notebook.id),
        access.annotations(actor).where(Annotation.notebook_id == notebook.id),
        questions.in_use(notebook.id),
    )
    totals = (select(func.count()).select_from(query.subquery()) for query in queries)
    row = db.session.execute(select(*(total.scalar_subquery() for total in totals))).one()
    return Counts(*row)


def rename(actor: Actor, notebook_id: int, title: str) -> None:
    notebook = access.own_notebook(actor, notebook_id)
    notebook.title = parse(NotebookInput, title=title).title


def remove(actor: Actor, notebook_id: int, typed_title: str) -> None:
    notebook = access.own_notebook(actor, notebook_id)
    if name_key(typed_title) != name_key(notebook.title):
        raise InvalidError("title", "Type the notebook's title to delete it")
    db.session.delete(notebook)


def set_visibility(actor: Actor, notebook_id: int, visibility: Visibility) -> None:
    """Making a notebook private ends its link and its follows. Sharing again revives neither."""
    notebook = access.own_notebook(actor, notebook_id)
    notebook.visibility = visibility
    if visibility is Visibility.private:
        notebook.invitation = None
        db.session.execute(delete(Follow).where(Follow.notebook_id == notebook.id))
    elif notebook.invitation is None:
        notebook.invitation = _new_invitation()


def invited_to(invitation: str) -> Notebook:
    notebook = db.session.scalar(select(Notebook).where(Notebook.invitation == invitation))
    if notebook is None:
        raise NotFoundError("invitation. Its owner may have stopped sharing the notebook")
    return notebook


def follow(actor: Actor, notebook_id: int) -> None:
    if not is_studied(actor, access.visible_notebook(actor, notebook_id)):
        db.session.add(Follow(user_id=actor.id, notebook_id=notebook_id))


def unfollow(actor: Actor, notebook_id: int) -> None:
    """The reading and answers stay, and count again if the actor follows again."""
    access.visible_notebook(actor, notebook_id)
    db.session.execute(delete(Follow).filter_by(user_id=actor.id, notebook_id=notebook_id))


def is_studied(actor: Actor, notebook: Notebook) -> bool:
    query = select(Notebook.id).where(Notebook.id == notebook.id, access.studies(actor))
    return db.session.scalar(query) is not None


def follower_names(actor: Actor, notebook_id: int) -> list[str]:
    notebook = access.own_notebook(actor, notebook_id)
    query = select(User.name).join(Follow).where(Follow.notebook_id == notebook.id)
    return list(db.session.scalars(query.order_by(User.name_key)))


def _new_invitation() -> str:
    return secrets.token_hex(16)
