"""What a learner should answer or read next, given where they stand."""

from dataclasses import dataclass

import numpy as np

from tagtrace.db.engine import db
from tagtrace.db.models import Page, Question
from tagtrace.services import access, pages
from tagtrace.services.access import Actor
from tagtrace.services.mastery import Standing

_READ_ENOUGH = 0.75


@dataclass(frozen=True)
class ReadNext:
    page_id: int
    url: str
    title: str
    reason: str


def next_question(standing: Standing) -> Question | None:
    """The least certain new question, favouring what was read. Then the least known old one."""
    if not standing.questions:
        return None
    asked = standing.record.questions
    scores = np.ones(len(standing.questions))
    if estimate := standing.estimate:
        mastery, bank, reading = estimate.mastery, estimate.bank, estimate.reading
        doubt = bank.weights @ (mastery.high - mastery.low) * mastery.known * (1 - mastery.known)
        scores = doubt * (1 + reading.exposure(bank.weights, bank.sources, reading.now))
        scores[asked] = -mastery.known[asked]
    else:
        scores[asked] = 0
    resting = max(len(scores) // 2, 1)
    scores[asked[-resting:]] = -np.inf
    return standing.questions[int(scores.argmax())]


def next_pages(actor: Actor, standing: Standing) -> list[ReadNext]:
    """For each topic, weakest first, the earliest page on it that is still largely unread."""
    if (estimate := standing.estimate) is None:
        return []
    page_ids, topic_words = estimate.model.placement.page_topic_words()
    unread = ~np.isin(page_ids, _read_pages(standing))

    reasons = {}
    known = estimate.mastery.mean.round(2)
    for k, topic in sorted(estimate.model.shown, key=lambda shown: known[shown[0]]):
        for page_id in page_ids[unread & (topic_words.argmax(axis=1) == k)][:1]:
            coverage = estimate.reading.coverage[k]
            reasons[int(page_id)] = f"On “{topic.label}”, of which you have read {coverage:.0%}"
    found = db.session.scalars(access.pages(actor).where(Page.id.in_(reasons)))
    by_id = {page.id: page for page in found}
    return [
        ReadNext(key, by_id[key].url, by_id[key].title or by_id[key].url, reason)
        for key, reason in reasons.items()
        if key in by_id
    ]


def where_to_continue(actor: Actor, notebook_id: int, standing: Standing) -> Page | None:
    """The first page that is still largely unread or, once all are read, the first of all."""
    unread = pages.first_readable(actor, notebook_id, besides=_read_pages(standing))
    return unread or pages.first_readable(actor, notebook_id, besides=[])


def _read_pages(standing: Standing) -> list[int]:
    if (estimate := standing.estimate) is None:
        return []
    placement, reading = estimate.model.placement, estimate.reading
    words = placement.paragraph_words
    share_read = reading.share_read(np.arange(len(words)), reading.now)
    page_ids, surplus = placement.sum_by_page(words * (share_read - _READ_ENOUGH))
    return [int(page_id) for page_id in page_ids[surplus >= 0]]
