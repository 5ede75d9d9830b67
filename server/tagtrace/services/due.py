"""Background work that a transaction has made due.

The database is the record of what is due: a pending page, or a model older than its notebook.
The notes kept here only spare the work a wait for the next sweep.
"""

from dataclasses import dataclass, field

from sqlalchemy import func, select

from tagtrace.db.engine import db
from tagtrace.db.models import FittedModel, Notebook, Page, PageState


@dataclass
class Due:
    fetches: list[int] = field(default_factory=list)
    #: Notebook id to the version that needs a model.
    models: dict[int, int] = field(default_factory=dict)


def fetch(page: Page) -> None:
    page.state, page.error = PageState.pending, ""
    _noted().fetches.append(page.id)


def new_model(notebook: Notebook, *, text_changed: bool) -> None:
    notebook.version += 1
    if text_changed:
        notebook.text_version = notebook.version
    _noted().models[notebook.id] = notebook.version


def has_later_version(notebook_id: int, version: int) -> bool:
    return (db.session.scalar(select(Notebook.version).filter_by(id=notebook_id)) or 0) > version


def take_noted() -> Due:
    noted = _noted()
    del db.session.info["due"]
    return noted


def everything() -> Due:
    pending = select(Page.id).where(Page.state == PageState.pending).order_by(Page.id)
    stale = (
        select(Notebook.id, Notebook.version)
        .outerjoin(FittedModel)
        .where(Notebook.version > func.coalesce(FittedModel.version, 0))
    )
    models = {row.id: row.version for row in db.session.execute(stale)}
    return Due(list(db.session.scalars(pending)), models)


def _noted() -> Due:
    noted: Due = db.session.info.setdefault("due", Due())
    return noted
