"""Connections and write transactions."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from flask import Flask
from flask_sqlalchemy import SQLAlchemy
from sqlalchemy import URL, Connection, event, make_url
from sqlalchemy.exc import ArgumentError

from tagtrace.db.models import Base
from tagtrace.settings import Settings, SettingsError

POOL_SIZE = 8
MAX_ID = 2**31 - 1

db = SQLAlchemy(metadata=Base.metadata, session_options={"expire_on_commit": False})

# SQLite makes a second writer sleep and poll. Threads that queue here are woken at once.
_write_lock = threading.Lock()


def connect(app: Flask, settings: Settings) -> None:
    app.config["SQLALCHEMY_DATABASE_URI"] = _database_url(settings)
    app.config["SQLALCHEMY_ENGINE_OPTIONS"] = {
        "pool_size": POOL_SIZE,
        "connect_args": {"timeout": 30},
        # Errors are logged, and notes do not belong in a log.
        "hide_parameters": True,
    }
    db.init_app(app)
    with app.app_context():
        event.listen(db.engine, "connect", _configure)
        event.listen(db.engine, "begin", _begin)


@contextmanager
def write_transaction() -> Iterator[None]:
    """Commit the block whole or not at all. Never hold this over a fetch, a fit or an upload."""
    # A transaction that began as a reader cannot become a writer once another has committed.
    db.session.close()
    with _write_lock:
        try:
            db.session.connection(execution_options={"writing": True})
            yield
            db.session.commit()
        except BaseException:
            db.session.rollback()
            raise


def _database_url(settings: Settings) -> URL:
    if not settings.database_url:
        return URL.create("sqlite", database=str(settings.data / "tagtrace.db"))
    try:
        url = make_url(settings.database_url)
    except ArgumentError as error:
        raise SettingsError("TAGTRACE_DATABASE_URL is not a database URL.") from error
    if url.drivername != "sqlite" or url.database in (None, "", ":memory:"):
        raise SettingsError("TAGTRACE_DATABASE_URL must name a SQLite file: sqlite:////path/to.db")
    return url.set(database=str(settings.data / (url.database or "")))


def _configure(connection: sqlite3.Connection, _record: object) -> None:
    # Left to itself the driver begins a transaction only at the first write, which loses updates.
    connection.isolation_level = None
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON"):
        connection.execute(f"PRAGMA {pragma}")
    # SQLite's own lower() knows ASCII only.
    connection.create_function("lower", 1, lambda text: text and text.lower(), deterministic=True)


def _begin(connection: Connection) -> None:
    writing = connection.get_execution_options().get("writing")
    connection.exec_driver_sql("BEGIN IMMEDIATE" if writing else "BEGIN")
