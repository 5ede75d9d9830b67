"""Writing annotations, and keeping their pages in step with them.

Clients choose the ids and may send a request twice, in any order. So a request that is out of
date is refused, with the annotation as it now stands, and never applied.
"""

import hashlib

from sqlalchemy import select

from tagtrace.db.engine import db
from tagtrace.db.models import Annotation, Colour, Notebook, Page, PageState, Tag, now
from tagtrace.services import access, accounts, changes, due, pages, paragraphs
from tagtrace.services.access import Actor
from tagtrace.services.errors import NotFoundError, RefusalError
from tagtrace.services.inputs import AnnotationInput, name_key

_DIGESTS_KEPT = 20
#: A notebook's id, a page's, a paragraph and its tags.
_Tagging = tuple[int, int | None, str | None, tuple[str, ...]]


class StaleError(RefusalError):
    def __init__(self, current: Annotation, applied: bool = False) -> None:
        happened = "was deleted" if current.deleted else "has been edited"
        super().__init__(
            f"base_revision: The annotation {happened}. To replace it, send base_revision "
            f"{current.revision}"
        )
        self.uuid = current.uuid
        #: This very request took effect earlier, and what followed it stands.
        self.applied = applied


def put(actor: Actor, uuid: str, wanted: AnnotationInput) -> Annotation:
    notebook = access.own_notebook(actor, wanted.notebook_id)
    annotation = _find(actor, uuid)
    content = wanted.model_dump_json(exclude={"base_revision", "capture"})
    digest = hashlib.blake2b(content.encode(), digest_size=8).hexdigest()
    is_repeat = annotation and not annotation.deleted and digest == annotation.digests[-1]
    if annotation is None:
        annotation = _blank(actor, uuid)
    elif not is_repeat:
        _check_current(annotation, wanted.base_revision, digest)

    page = pages.find_or_create(notebook, wanted.url)
    if not is_repeat:
        _write(notebook, page, annotation, wanted, digest)
    capture = None if wanted.private or page.state is PageState.captured else wanted.capture
    if capture and capture.paragraphs:
        pages.store_capture(notebook, page, capture)
        changes.record(notebook, page)
    return annotation


def delete(
    actor: Actor, uuid: str, base_revision: int | None = None, notebook_id: int | None = None
) -> Annotation:
    """With its notebook named, one that has not arrived yet is buried ahead of its arrival."""
    if notebook_id is not None and _find(actor, uuid) is None:
        annotation = _blank(actor, uuid)
        annotation.notebook_id = access.own_notebook(actor, notebook_id).id
        _bury(annotation)
        db.session.add(annotation)
    annotation = own(actor, uuid)
    if not annotation.deleted:
        if base_revision not in (None, annotation.revision):
            raise StaleError(annotation)
        page = db.session.get_one(Page, annotation.page_id)
        _bury(annotation)
        _after_withdrawal(page)
    return annotation


def delete_page(actor: Actor, notebook_id: int, page_id: int) -> None:
    """Take a page out of a notebook, with its annotations, its text and the reading of it."""
    notebook = access.own_notebook(actor, notebook_id)
    page = pages.get(actor, notebook_id, page_id)
    for annotation in list(db.session.scalars(select(Annotation).filter_by(page_id=page.id))):
        _bury(annotation)
    db.session.flush()
    _text_changed(notebook, page)
    db.session.delete(page)


def own(actor: Actor, uuid: str) -> Annotation:
    """One of the actor's annotations, or its tombstone."""
    if (annotation := _find(actor, uuid)) is None:
        raise NotFoundError("annotation")
    return annotation


def _find(actor: Actor, uuid: str) -> Annotation | None:
    return db.session.scalar(select(Annotation).filter_by(user_id=actor.id, uuid=uuid))


def _blank(actor: Actor, uuid: str) -> Annotation:
    return Annotation(
        author=accounts.user_of(actor),
        uuid=uuid,
        colour=Colour.yellow,
        private=True,
        revision=0,
        digests=[],
        deleted=True,
    )


def _check_current(annotation: Annotation, base_revision: int | None, digest: str) -> None:
    if base_revision is None:
        # With no revision to go by, content that it has had before is a late retry.
        if annotation.deleted or digest in annotation.digests:
            raise StaleError(annotation, applied=digest in annotation.digests)
    elif base_revision != annotation.revision:
        first, *latest = annotation.digests
        digests = dict(zip(range(annotation.revision, 1, -1), reversed(latest), strict=False))
        applied = (digests | {1: first}).get(base_revision + 1) == digest
        raise StaleError(annotation, applied)


def _write(
    notebook: Notebook, page: Page, annotation: Annotation, wanted: AnnotationInput, digest: str
) -> None:
    old_page = None if annotation.deleted else db.session.get_one(Page, annotation.page_id)
    shown_before = (old_page, annotation.paragraph, annotation.private)
    tagging_before = _tagging(annotation)
    if old_page and annotation.notebook_id != notebook.id:
        changes.record(db.session.get_one(Notebook, annotation.notebook_id), annotation)

    annotation.tags = [
        Tag(position=position, name=name, key=name_key(name))
        for position, name in enumerate(wanted.tags)
    ]
    annotation.notebook_id, annotation.page_id = notebook.id, page.id
    annotation.url, annotation.title = wanted.url, wanted.title
    annotation.paragraph = wanted.paragraph
    annotation.selector = wanted.selector.model_dump() if wanted.selector else None
    annotation.note, annotation.private, annotation.deleted = wanted.note, wanted.private, False
    annotation.colour = wanted.colour or annotation.colour
    _revise(notebook, annotation, digest)
    db.session.add(annotation)
    db.session.flush()
    _relabel(tagging_before, _tagging(annotation))

    if page.private and not wanted.private:
        if notebook.invitation and page.state is PageState.captured:
            # The owner has not been asked whether followers may see this hidden page in full.
            paragraphs.replace(page, [])
            page.state = PageState.unfetched
        pages.reveal(notebook, page, wanted.url, wanted.title)
    if wanted.title and not page.title and page.private == wanted.private:
        pages.retitle(notebook, page, wanted.title)
        changes.record(notebook, page)
    if old_page and shown_before != (page, wanted.paragraph, wanted.private):
        _after_withdrawal(old_page)
    quoting = not wanted.private and page.state is not PageState.captured
    if quoting and paragraphs.append(page, paragraphs.quoted(wanted.paragraph)):
        _text_changed(notebook, page)


def _tagging(annotation: Annotation) -> _Tagging | None:
    """What the annotation tells the labels of its notebook's topics."""
    if annotation.private or not annotation.tags:
        return None
    names = tuple(tag.name for tag in annotation.tags)
    return annotation.notebook_id, annotation.page_id, annotation.paragraph, names


def _relabel(before: _Tagging | None, after: _Tagging | None) -> None:
    if before != after:
        for notebook_id in {tagging[0] for tagging in (before, after) if tagging}:
            due.new_model(db.session.get_one(Notebook, notebook_id), text_changed=False)


def _bury(annotation: Annotation) -> None:
    _relabel(_tagging(annotation), None)
    annotation.tags = []
    annotation.page_id = annotation.paragraph = annotation.selector = None
    annotation.url = annotation.title = annotation.note = ""
    annotation.deleted = True
    _revise(db.session.get_one(Notebook, annotation.notebook_id), annotation, digest="")


def _revise(notebook: Notebook, annotation: Annotation, digest: str) -> None:
    annotation.digests = [*annotation.digests[:1], *annotation.digests[1:][-_DIGESTS_KEPT:], digest]
    annotation.revision += 1
    annotation.updated_at = now()
    changes.record(notebook, annotation)


def _after_withdrawal(page: Page) -> None:
    """An annotation has left the page or turned private. Stop showing what it alone showed."""
    notebook = db.session.get_one(Notebook, page.notebook_id)
    query = select(Annotation.private, Annotation.paragraph, Annotation.url, Annotation.title)
    left = db.session.execute(query.filter_by(page_id=page.id).order_by(Annotation.id)).all()
    shown = [row for row in left if not row.private]
    # With nobody to hide it from, deleting a last mark must not cost the progress on its page.
    harmless = not left and not notebook.invitation and page.state is PageState.captured
    if shown and not page.added:
        page.url = shown[0].url
        pages.retitle(notebook, page, shown[0].title)
        changes.record(notebook, page)
    elif not (page.added or page.private or harmless):
        page.private = True
        _text_changed(notebook, page)
    quoted = dict.fromkeys(text for row in shown for text in paragraphs.quoted(row.paragraph))
    if page.state is not PageState.captured and paragraphs.replace(page, list(quoted)):
        _text_changed(notebook, page)


def _text_changed(notebook: Notebook, page: Page) -> None:
    changes.record(notebook, page)
    due.new_model(notebook, text_changed=True)
