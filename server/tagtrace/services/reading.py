"""The reading record: visits, and the seconds that each spent on saved paragraphs.

Reported text is used to find those paragraphs and is never stored.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence

from sqlalchemy import Select, func, select

from tagtrace.content.text import SimilarParagraphs, fingerprint
from tagtrace.db.engine import db
from tagtrace.db.models import Notebook, Page, Paragraph, Reading, User, Visit
from tagtrace.db.upserts import add_seconds
from tagtrace.services import access, accounts, pages
from tagtrace.services.access import Actor
from tagtrace.services.inputs import ParagraphTime, VisitInput

#: Shorter text on another page is as likely to be a common heading as a copy.
_MIN_WORDS_ELSEWHERE = 12

#: Seconds by notebook id and paragraph id.
Times = dict[tuple[int, int], float]


def record(actor: Actor, visits: Sequence[VisitInput]) -> int:
    """Store what is new in the visits, and say how many bear on a notebook of the actor's."""
    user = accounts.user_of(actor)
    kept = 0
    for visit in visits:
        own_pages = (
            access.pages(actor)
            .where(access.studies(actor), pages.is_at(visit.url))
            .with_only_columns(Page.id, Page.notebook_id)
        )
        page_notebooks = {row.id: row.notebook_id for row in db.session.execute(own_pages)}
        live = _by_fingerprint(visit.paragraphs)
        times = _on_copies(actor, live, set(page_notebooks.values()))
        for page_id, notebook_id in page_notebooks.items():
            times |= _on_page(notebook_id, page_id, live)
        if page_notebooks or times:
            _store(user, visit, times)
            kept += 1
    return kept


def _saved_text() -> Select[Paragraph]:
    return select(Paragraph).join(Page).where(access.is_notebook_text())


def _by_fingerprint(reported: Sequence[ParagraphTime]) -> dict[str, ParagraphTime]:
    totals: dict[str, ParagraphTime] = {}
    for time in reported:
        key = fingerprint(time.text)
        if earlier := totals.get(key):
            time = time.model_copy(update={"seconds": earlier.seconds + time.seconds})
        totals[key] = time
    return totals


def _on_page(notebook_id: int, page_id: int, live: dict[str, ParagraphTime]) -> Times:
    query = _saved_text().where(Paragraph.page_id == page_id)
    saved = db.session.execute(
        query.with_only_columns(Paragraph.id, Paragraph.fingerprint, Paragraph.text)
    ).all()
    # A report cannot say which copy of a repeated paragraph was read, so they share its time.
    copies = Counter(row.fingerprint for row in saved)
    times = {
        (notebook_id, row.id): live[row.fingerprint].seconds / copies[row.fingerprint]
        for row in saved
        if row.fingerprint in live
    }
    if edited := live.keys() - copies.keys():
        unread = {row.id: row.text for row in saved if row.fingerprint not in live}
        similar = SimilarParagraphs(unread)
        for time in (time for key, time in live.items() if key in edited):
            if (paragraph_id := similar.find(time.text)) is not None:
                times[notebook_id, paragraph_id] = time.seconds
    return times


def _on_copies(actor: Actor, live: dict[str, ParagraphTime], settled: set[int]) -> Times:
    """Time on the same paragraphs, in notebooks that hold them under another address."""
    query = (
        _saved_text()
        .join(Notebook)
        .where(access.studies(actor), Notebook.id.not_in(settled))
        .where(Paragraph.fingerprint.in_(live), Paragraph.words >= _MIN_WORDS_ELSEWHERE)
        .with_only_columns(Notebook.id, Paragraph.fingerprint, func.min(Paragraph.id))
        .group_by(Notebook.id, Paragraph.fingerprint)
    )
    return {
        (notebook_id, paragraph_id): live[key].seconds
        for notebook_id, key, paragraph_id in db.session.execute(query)
    }


def _store(user: User, reported: VisitInput, times: Times) -> None:
    visit = db.session.scalar(select(Visit).filter_by(user_id=user.id, uuid=reported.id))
    stored: defaultdict[int, float] = defaultdict(float)
    if visit is None:
        fields = reported.model_dump(include={"url", "title", "started_at", "scroll_depth"})
        visit = Visit(user_id=user.id, uuid=reported.id, **fields)
        db.session.add(visit)
        db.session.flush()
    else:
        visit.scroll_depth = max(visit.scroll_depth, reported.scroll_depth)
        query = select(Reading.paragraph_id, Reading.seconds).where(Reading.visit_id == visit.id)
        for paragraph_id, seconds in db.session.execute(query):
            stored[paragraph_id] += seconds

    # Seconds are running totals, so a repeated or late report adds nothing.
    increments = [
        {
            "visit_id": visit.id,
            "paragraph_id": paragraph_id,
            "answers_before": user.answers_given,
            "user_id": user.id,
            "notebook_id": notebook_id,
            "seconds": seconds - stored[paragraph_id],
        }
        for (notebook_id, paragraph_id), seconds in times.items()
        if seconds > stored[paragraph_id] + 1e-6
    ]
    if increments:
        add_seconds(increments)
        user.record_version += 1
