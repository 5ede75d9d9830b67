import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

from tagtrace.app import create_app
from tagtrace.db.engine import db, write_transaction
from tagtrace.db.models import Base
from tagtrace.settings import SettingsError


def test_the_migrations_build_the_models(instance):
    with instance.app.app_context():
        connection = db.session.connection()
        assert compare_metadata(MigrationContext.configure(connection), Base.metadata) == []
        pragmas = ("journal_mode", "synchronous", "foreign_keys")
        assert [connection.scalar(text(f"PRAGMA {name}")) for name in pragmas] == ["wal", 2, 1]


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
