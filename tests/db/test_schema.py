import os
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

from tagtrace.app import create_app
from tagtrace.db.engine import db, write_transaction
from tagtrace.db.models import Base
from tagtrace.settings import Settings, SettingsError
from tests.support.instance import Instance, User

RELEASED = sorted((Path(__file__).parent / "released").glob("*.sql"))


def test_the_migrations_build_the_models(instance):
    with instance.app.app_context():
        connection = db.session.connection()
        assert compare_metadata(MigrationContext.configure(connection), Base.metadata) == []
        pragmas = ("journal_mode", "synchronous", "foreign_keys")
        assert [connection.scalar(text(f"PRAGMA {name}")) for name in pragmas] == ["wal", 2, 1]


@pytest.mark.parametrize("dump", RELEASED, ids=lambda dump: dump.stem)
def test_a_released_database_opens_whole(tmp_path, dump):
    with closing(sqlite3.connect(tmp_path / "tagtrace.db")) as old:
        old.executescript(dump.read_text())
        tables = old.execute("SELECT name FROM sqlite_schema WHERE type = 'table'").fetchall()
        before = {}
        for (table,) in set(tables) - {("alembic_version",)}:
            rows = old.execute(f"SELECT * FROM {table} LIMIT 0")
            columns = ", ".join(f'"{column[0]}"' for column in rows.description)
            query = f"SELECT {columns} FROM {table}"
            # The one change that is meant: every model falls due.
            due = query.replace('"version", "text_version"', "version + 1, version + 1")
            before[query] = old.execute(due).fetchall()

    with closing(Instance(Settings(tmp_path))) as instance:
        with closing(sqlite3.connect(tmp_path / "tagtrace.db")) as new:
            assert {query: new.execute(query).fetchall() for query in before} == before
        curator, learner = (User(instance, n, instance.token(n)) for n in ("curator", "learner"))
        [mark] = learner.get("/annotations")["items"]
        assert (mark["note"], mark["colour"]) == ("Second", "yellow")
        assert learner.mastery(1)["words_read"] == 17
        retry = {"paragraph": mark["paragraph"], "selector": mark["selector"], "tags": ["moon"]}
        curator.annotate(1, mark["id"], note="First", status=409, **retry)


@pytest.mark.parametrize("dump", RELEASED, ids=lambda dump: dump.stem)
def test_a_released_model_serves_until_a_refit_continues_its_topics(tmp_path, dump):
    with closing(sqlite3.connect(tmp_path / "tagtrace.db")) as old:
        old.executescript(dump.read_text())
    with closing(Instance(Settings(tmp_path))) as instance:
        learner = User(instance, "learner", instance.token("learner"))
        before = learner.mastery(1)
        assert before["status"] == "fitting"
        assert before["topics"][0]["label"] in learner.browser().page("/notebooks/1/topics").text
        instance.queue.sweep()
        instance.work()
        after = learner.mastery(1)
    assert after["status"] == "ready"
    for old, new in zip(before["topics"], after["topics"], strict=True):
        assert (new["id"], new["colour"]) == (old["id"], old["colour"])
        assert new["mastery"] == pytest.approx(old["mastery"], abs=0.01)
        assert new["label"] != old["label"]


def test_a_page_stored_under_a_roundabout_address_is_still_found(tmp_path):
    with closing(sqlite3.connect(tmp_path / "tagtrace.db")) as old, old:
        old.executescript(RELEASED[0].read_text())
        old.execute("UPDATE pages SET url = 'https://example.org/b/../a', url_key = 'of 0.1.0'")
    with closing(Instance(Settings(tmp_path))) as instance:
        reader = instance.user("reader")
        found = reader.get("/annotations", notebook_id=1, url="https://example.org/a")
        assert [mark["note"] for mark in found["items"]] == ["Second"]


def test_a_newer_database_is_refused(instance):
    with instance.app.app_context(), write_transaction():
        db.session.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(SettingsError, match="newer"):
        create_app(instance.settings)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no permission bits")
def test_only_its_owner_can_read_the_database(instance):
    assert (instance.settings.data / "tagtrace.db").stat().st_mode & 0o077 == 0


def test_concurrent_writers_lose_nothing(curator, shared):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda n: curator.annotate(shared, note=str(n)), range(120)))
    changes = curator.get(f"/notebooks/{shared}/changes")
    assert sorted(int(a["note"]) for a in changes["annotations"]) == list(range(120))
