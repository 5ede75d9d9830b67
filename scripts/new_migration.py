"""Draft a migration from the difference between the models and the last migration.

.venv/bin/python scripts/new_migration.py "Add colours to annotations"
"""

import sys

from alembic import command
from alembic.script import ScriptDirectory
from sqlalchemy import create_engine

from tagtrace.db.migrate import alembic_config


def main(message: str) -> None:
    config = alembic_config()
    number = int(ScriptDirectory.from_config(config).get_current_head() or 0) + 1
    with create_engine("sqlite://").begin() as connection:
        config.attributes["connection"] = connection
        command.upgrade(config, "head")
        command.revision(config, message, autogenerate=True, rev_id=f"{number:04}")


if __name__ == "__main__":
    main(*sys.argv[1:])
