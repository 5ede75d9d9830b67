"""Bringing a database up to the current schema."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from tagtrace.db.engine import db
from tagtrace.settings import SettingsError


def alembic_config() -> Config:
    config = Config()
    config.set_main_option("script_location", "tagtrace.db:migrations")
    return config


def migrate() -> None:
    """Run the migrations that are due, in one transaction."""
    config = alembic_config()
    scripts = ScriptDirectory.from_config(config)
    # SQLite gives its side files the permissions of the database.
    Path(str(db.engine.url.database)).touch(mode=0o600)
    with db.engine.connect() as connection:
        current = MigrationContext.configure(connection).get_current_revision()
        if current == scripts.get_current_head():
            return
        if current and current not in {script.revision for script in scripts.walk_revisions()}:
            raise SettingsError("This database was written by a newer Tagtrace. Upgrade first.")
        connection.rollback()
        # Altering a table recreates it, and with foreign keys on that would delete its children.
        connection.connection.cursor().execute("PRAGMA foreign_keys=OFF")
        try:
            with connection.execution_options(writing=True).begin():
                config.attributes["connection"] = connection
                command.upgrade(config, "head")
                if connection.exec_driver_sql("PRAGMA foreign_key_check").first():
                    raise RuntimeError("A migration broke a foreign key, and was undone.")
        finally:
            connection.invalidate()
