"""The huey queue, and the one hook that enqueues work after a commit."""

import logging
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from flask import Flask, current_app
from huey import SqliteHuey, crontab

from tagtrace.db.engine import write_transaction
from tagtrace.jobs import tasks
from tagtrace.services import due
from tagtrace.settings import Settings, SettingsError

_log = logging.getLogger(__name__)
#: A fit waits this long, and gives way if its notebook has changed again meanwhile.
_SETTLE_SECONDS = 0.5


class Queue:
    def __init__(self, app: Flask, settings: Settings) -> None:
        self._app = app
        self._settings = settings
        # Apart, so that slow sites cannot hold up anybody's topics.
        self.fetches, self.fits = (_open(settings, name) for name in ("fetches", "fits"))
        self._fetch_task = self.fetches.task(name="fetch")(self._fetch)
        self._fit_task = self.fits.task(name="fit")(self._fit)
        # Behind the fetches, so that it does not enqueue those that are still waiting again.
        self.fetches.periodic_task(crontab(), name="sweep")(self.sweep)
        app.extensions["queue"] = self

    def enqueue(self, work: due.Due) -> None:
        for page_id in work.fetches:
            self._fetch_task(page_id)
        for notebook_id, version in work.models.items():
            self._fit_task.schedule((notebook_id, version), delay=_SETTLE_SECONDS)

    def sweep(self) -> None:
        """Enqueue what the database says is still due, since huey forgets a killed task."""
        with self._app.app_context():
            self.enqueue(due.everything())

    def _fetch(self, page_id: int) -> None:
        with self._app.app_context():
            tasks.fetch(page_id, self._settings.private_hosts)
            self.enqueue(due.take_noted())

    def _fit(self, notebook_id: int, version: int) -> None:
        with self._app.app_context():
            tasks.fit(notebook_id, version)


class _PunctualHuey(SqliteHuey):  # type: ignore[misc]
    """Waits out a task's short delay. huey's scheduler would look at it only once a second."""

    def ready_to_run(self, task: Any, timestamp: datetime | None = None) -> bool:
        if task.eta and timestamp and task.eta > timestamp:
            # No longer than any delay, in case the clock was put back.
            time.sleep(min((task.eta - timestamp).total_seconds(), _SETTLE_SECONDS))
        return True


def _open(settings: Settings, name: str) -> Any:
    path = settings.data / "queue.db"
    try:
        # The sweep finds whatever the queue loses, so the queue need not wait for the disk.
        return _PunctualHuey(name, filename=str(path), results=False, fsync=False)
    except sqlite3.DatabaseError as error:
        raise SettingsError(f"{path}: {error}. It is safe to delete that file.") from error


def current_queue() -> Queue:
    queue: Queue = current_app.extensions["queue"]
    return queue


@contextmanager
def transaction() -> Iterator[None]:
    """An entry point's write: commit the block, then enqueue the work that it made due."""
    try:
        with write_transaction():
            yield
    finally:
        work = due.take_noted()
    try:
        current_queue().enqueue(work)
    except Exception:
        # The write is safe, and must not be reported as failed.
        _log.exception("Background work could not be queued, and waits for the next sweep")
