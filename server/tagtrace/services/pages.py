"""The pages of a notebook. A capture belongs to one notebook and never shows in another."""

from collections.abc import Collection

from sqlalchemy import ColumnElement, Select, or_, select

from tagtrace.content.paragraphs import Capture
from tagtrace.content.urls import is_web_address, url_key
from tagtrace.db.engine import db
from tagtrace.db.models import Notebook, Page, PageState, Paragraph
from tagtrace.services import access, changes, due, paragraphs
from tagtrace.services.access import Actor
from tagtrace.services.errors import InvalidError, NotFoundError
from tagtrace.services.inputs import MAX_TITLE, CaptureInput, PageInput, parse
from tagtrace.services.listing import Listing, listed


def add(actor: Actor, notebook_id: int, wanted: PageInput, *, fetch: bool = True) -> Page:
    """Add a page, or update the one at that address. With no text, a new page is fetched."""
    notebook = access.own_notebook(actor, notebook_id)
    if not (wanted.paragraphs or is_web_address(wanted.url)):
        raise InvalidError("paragraphs", "A page with no web address needs its text")
    page = find_or_create(notebook, wanted.url)
    page.added = True
    reveal(notebook, page, wanted.url, wanted.title)
    retitle(notebook, page, wanted.title or page.title)
    _set_alias(page, wanted.alias)
    if wanted.paragraphs:
        store_capture(notebook, page, wanted)
    elif fetch and page.state in (PageState.unfetched, PageState.failed):
        due.fetch(page)
    changes.record(notebook, page)
    return page


def from_capture(url: str, capture: Capture) -> PageInput:
    """Check a page that was read from HTML."""
    if not capture.paragraphs:
        raise InvalidError("text", "It has no text to read")
    return parse(
        PageInput,
        url=url,
        title=capture.title[:MAX_TITLE],
        alias=capture.alias,
        language=capture.language[:35],
        paragraphs=capture.paragraphs,
        kinds=capture.kinds,
    )


def list_pages(actor: Actor, notebook_id: int, cursor: int | None, limit: int) -> Listing[Page]:
    access.visible_notebook(actor, notebook_id)
    return listed(Page, access.pages(actor).where(Page.notebook_id == notebook_id), cursor, limit)


def get(actor: Actor, notebook_id: int, page_id: int) -> Page:
    query = access.pages(actor).where(Page.notebook_id == notebook_id, Page.id == page_id)
    if (page := db.session.scalar(query)) is None:
        raise NotFoundError("page")
    return page


def neighbours(actor: Actor, page: Page) -> tuple[Page | None, Page | None]:
    """The pages with text that come before and after this one in its notebook."""
    query = _readable(actor, page.notebook_id)
    return (
        db.session.scalar(query.where(Page.id < page.id).order_by(Page.id.desc())),
        db.session.scalar(query.where(Page.id > page.id).order_by(Page.id)),
    )


def first_readable(actor: Actor, notebook_id: int, besides: Collection[int]) -> Page | None:
    query = _readable(actor, notebook_id).where(Page.id.not_in(besides))
    return db.session.scalar(query.order_by(Page.id))


def _readable(actor: Actor, notebook_id: int) -> Select[Page]:
    text = select(Paragraph.id).where(Paragraph.page_id == Page.id, access.is_notebook_text())
    return access.pages(actor).where(Page.notebook_id == notebook_id, text.exists()).limit(1)


def is_at(url: str) -> ColumnElement[bool]:
    key = url_key(url)
    return or_(Page.url_key == key, Page.alias_key == key)


def find_or_create(notebook: Notebook, url: str) -> Page:
    """A page that is made here stays private until it is revealed."""
    key = url_key(url)
    query = select(Page).where(Page.notebook_id == notebook.id, is_at(url))
    page = db.session.scalar(query.order_by(Page.url_key != key).limit(1))
    if page is None:
        page = Page(notebook_id=notebook.id, url=url, url_key=key)
        db.session.add(page)
        db.session.flush()
        changes.record(notebook, page)
    return page


def reveal(notebook: Notebook, page: Page, url: str, title: str) -> None:
    """Show a private page, under this address and title rather than a private annotation's."""
    if page.private:
        page.private, page.url, page.title = False, url, title
        changes.record(notebook, page)
        if page.state is PageState.captured:
            due.new_model(notebook, text_changed=True)


def retitle(notebook: Notebook, page: Page, title: str) -> None:
    if title != page.title:
        page.title = title
        # Topics take their labels from titles too.
        if not page.private:
            due.new_model(notebook, text_changed=False)


def store_capture(notebook: Notebook, page: Page, capture: CaptureInput) -> None:
    language = capture.language or page.language
    if paragraphs.replace(page, capture.paragraphs) or language != page.language:
        due.new_model(notebook, text_changed=True)
    paragraphs.set_kinds(page, capture.kinds)
    page.state, page.error, page.language = PageState.captured, "", language


def pending_url(page_id: int) -> str | None:
    return db.session.scalar(select(Page.url).filter_by(id=page_id, state=PageState.pending))


def finish_fetch(page_id: int, outcome: PageInput | str) -> None:
    """Keep a fetched page, or the reason why it failed. A capture made meanwhile stands."""
    page = db.session.get(Page, page_id)
    if page is None or page.state is not PageState.pending:
        return
    notebook = db.session.get_one(Notebook, page.notebook_id)
    if isinstance(outcome, str):
        page.state, page.error = PageState.failed, outcome
        # Or the fresh fit that waited for this page would fall on whichever is added next.
        if notebook.afresh_version > notebook.version:
            due.new_model(notebook, text_changed=True)
    else:
        page.title = page.title or outcome.title
        _set_alias(page, outcome.alias)
        store_capture(notebook, page, outcome)
        changes.record(notebook, page)


def _set_alias(page: Page, alias: str | None) -> None:
    if alias and (key := url_key(alias)) != page.url_key:
        page.alias, page.alias_key = alias, key
