"""Opening the instance for a command."""

from collections.abc import Iterator
from contextlib import contextmanager

import click
lazy from sqlalchemy.exc import DatabaseError

from tagtrace.settings import Settings, SettingsError
lazy from tagtrace.app import create_app
lazy from tagtrace.db.engine import db
lazy from tagtrace.services.errors import RefusalError


@contextmanager
def plain_errors() -> Iterator[None]:
    """Turn what a user can put right into a message, with no traceback."""
    try:
        yield
    except (RefusalError, SettingsError, OSError, UnicodeError) as error:
        raise click.ClickException(str(error)) from error
    except DatabaseError as error:
        raise click.ClickException(f"The database could not be used: {error.orig}") from error


@contextmanager
def opened(settings: Settings | None = None) -> Iterator[None]:
    """Migrate the database if needed, and make the services usable."""
    with plain_errors(), create_app(settings or Settings.from_environment()).app_context():
        try:
            yield
        finally:
            db.session.close()
            db.engine.dispose()
