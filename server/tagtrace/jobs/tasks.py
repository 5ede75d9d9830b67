"""The tasks. Each can run twice, or be killed half-way, without harm."""

import logging
import time
from collections.abc import Collection

from tagtrace.content.fetch import FetchError, fetch_page
from tagtrace.db.engine import db, write_transaction
from tagtrace.services import due, pages
from tagtrace.services.errors import InvalidError
from tagtrace.services.inputs import PageInput
lazy from tagtrace.services import fitting

_log = logging.getLogger(__name__)
#: How long a notebook that keeps changing can put off its fit.
PATIENCE_SECONDS = 5.0
_put_off_since: dict[int, float] = {}


def fetch(page_id: int, private_hosts: Collection[str]) -> None:
    url = pages.pending_url(page_id)
    db.session.close()
    if url is None:
        return
    outcome: PageInput | str
    try:
        outcome = pages.from_capture(url, fetch_page(url, private_hosts))
    except FetchError as error:
        outcome = str(error)
    except InvalidError as error:
        outcome = f"{error.problem}."
    except Exception:
        # A page left pending would be fetched again every minute, for ever.
        _log.exception("Page %d could not be read", page_id)
        outcome = "It could not be read. The server's log says why."
    with write_transaction():
        pages.finish_fetch(page_id, outcome)


def fit(notebook_id: int, version: int) -> None:
    waited = time.monotonic() - _put_off_since.setdefault(notebook_id, time.monotonic())
    if due.has_later_version(notebook_id, version) and waited < PATIENCE_SECONDS:
        return
    del _put_off_since[notebook_id]
    source = fitting.snapshot(notebook_id)
    db.session.close()
    if source:
        fitted = fitting.fit(source)
        with write_transaction():
            fitting.install(source, fitted)
