"""A page's saved paragraphs, whose ids outlast recaptures and small edits."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from sqlalchemy import func, insert, select, update

from tagtrace.content.text import SimilarParagraphs, count_words, fingerprint
from tagtrace.db.engine import db
from tagtrace.db.models import Page, Paragraph, ParagraphKind


def texts_of(pages: Collection[Page]) -> dict[int, list[str]]:
    """Each page's text in order, by page id."""
    texts: dict[int, list[str]] = {page.id: [] for page in pages}
    query = (
        select(Paragraph.page_id, Paragraph.text)
        .where(Paragraph.page_id.in_(texts), Paragraph.position.is_not(None))
        .order_by(Paragraph.position)
    )
    for page_id, text in db.session.execute(query):
        texts[page_id].append(text)
    return texts


def in_order(page: Page) -> list[Paragraph]:
    query = select(Paragraph).where(Paragraph.page_id == page.id, Paragraph.position.is_not(None))
    return list(db.session.scalars(query.order_by(Paragraph.position)))


def quoted(paragraph: str | None) -> list[str]:
    """An annotation's paragraphs. A selection across several keeps a blank line between them."""
    return [text for text in (paragraph or "").split("\n\n") if text.strip()]


def set_kinds(page: Page, kinds: Sequence[ParagraphKind]) -> None:
    positions: defaultdict[ParagraphKind, list[int]] = defaultdict(list)
    for position, kind in enumerate(kinds):
        positions[kind].append(position)
    for kind, of_kind in positions.items():
        wanted = (Paragraph.page_id == page.id, Paragraph.position.in_(of_kind))
        change = update(Paragraph).where(*wanted, Paragraph.kind != kind).values(kind=kind)
        db.session.execute(change, execution_options={"synchronize_session": False})


def replace(page: Page, texts: Sequence[str]) -> bool:
    """Make ``texts`` the page's paragraphs, and say whether that changed anything."""
    query = select(Paragraph).where(Paragraph.page_id == page.id).order_by(Paragraph.id)
    saved = list(db.session.scalars(query))
    current = {old.position: old.text for old in saved if old.position is not None}
    if current == dict(enumerate(texts)):
        return False

    by_fingerprint: defaultdict[str, list[Paragraph]] = defaultdict(list)
    for old in reversed(saved):
        old.position = None
        by_fingerprint[old.fingerprint].append(old)
    changed = {}
    for position, text in enumerate(texts):
        if same := by_fingerprint[fingerprint(text)]:
            _reuse(same.pop(), position, text)
        else:
            changed[position] = text

    left = {old.id: old for old in saved if old.position is None}
    similar = SimilarParagraphs({key: old.text for key, old in left.items()})
    new = {}
    for position, text in changed.items():
        if left and (key := similar.find(text)) in left:
            _reuse(left.pop(key), position, text)
        else:
            new[position] = text
    _insert(page, new)
    return True


def append(page: Page, texts: Sequence[str]) -> bool:
    """Add those of ``texts`` that the page lacks, and say whether there were any."""
    new = {fingerprint(text): text for text in texts}
    on_page = Paragraph.page_id == page.id
    query = select(Paragraph).where(on_page, Paragraph.fingerprint.in_(new))
    saved = {old.fingerprint: old for old in db.session.scalars(query)}
    lacking = [key for key in new if key not in saved or saved[key].position is None]
    if lacking:
        end = db.session.scalars(select(func.count(Paragraph.position)).where(on_page)).one()
        for position, key in enumerate(lacking, start=end):
            if key in saved:
                _reuse(saved[key], position, new[key])
            else:
                _insert(page, {position: new[key]})
    return bool(lacking)


def _reuse(paragraph: Paragraph, position: int, text: str) -> None:
    for column, value in _columns(position, text).items():
        setattr(paragraph, column, value)


def _insert(page: Page, texts: dict[int, str]) -> None:
    if rows := [{"page_id": page.id} | _columns(*entry) for entry in texts.items()]:
        db.session.connection().execute(insert(Paragraph), rows)


def _columns(position: int, text: str) -> dict[str, str | int]:
    return {
        "position": position,
        "text": text,
        "fingerprint": fingerprint(text),
        "words": count_words(text),
    }
