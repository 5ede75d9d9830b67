"""Inserts that meet an existing row."""

from collections.abc import Mapping, Sequence

from sqlalchemy.dialects.sqlite import insert

from tagtrace.db.engine import db
from tagtrace.db.models import Change, Reading

_reading = insert(Reading)
_ADD_SECONDS = _reading.on_conflict_do_update(
    set_={"seconds": Reading.seconds + _reading.excluded.seconds}
)
_change = insert(Change)
_RENUMBER = _change.on_conflict_do_update(
    set_={"number": _change.excluded.number, "shared": Change.shared | _change.excluded.shared}
)


def add_seconds(readings: Sequence[Mapping[str, float]]) -> None:
    db.session.connection().execute(_ADD_SECONDS, readings)


def put_change(change: Mapping[str, object]) -> None:
    db.session.connection().execute(_RENUMBER, change)
