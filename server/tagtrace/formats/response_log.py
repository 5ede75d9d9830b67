"""Response logs for knowledge tracing, as researchers have them."""

from dataclasses import dataclass
from pathlib import Path
from unicodedata import normalize

import numpy as np
import pandas as pd

from tagtrace.formats.logs import exports
from tagtrace.formats.logs.columns import Columns, choose_columns, is_header
from tagtrace.formats.logs.errors import LogError, bad_cells, counted
from tagtrace.formats.logs.outcomes import Outcome, read_outcomes
from tagtrace.formats.logs.table import Table
from tagtrace.formats.logs.times import are_times_of_day, read_times

__all__ = ["LogError", "ResponseLog", "read_response_log"]


@dataclass(frozen=True)
class ResponseLog:
    #: In time order: ``learner``, ``skill`` and perhaps ``item`` as categorical text, and
    #: ``correct`` as 0 or 1.
    rows: pd.DataFrame
    #: Sentences for the user: the columns taken, and every row that was left out or merged.
    notes: list[str]


def read_response_log(
    path: str | Path,
    *,
    learner: str | None = None,
    skill: str | None = None,
    correct: str | None = None,
    item: str | None = None,
    time: str | None = None,
    encoding: str = "utf-8-sig",
    day_first: bool | None = None,
) -> ResponseLog:
    """Read a delimited file, gzipped or not, or raise a ``LogError`` that says what to fix.

    The first five options name columns, which are otherwise found by their usual names.
    ``"none"`` ignores the item or the time.
    ``day_first`` settles dates such as 01/02/2024.
    """
    named = {"learner": learner, "skill": skill, "correct": correct, "item": item, "time": time}
    table = Table(Path(path), encoding, lambda cells: is_header(cells, named))
    columns = choose_columns(table.header, named)
    labels = {columns.learner, columns.correct, columns.attempt, *columns.skill, *columns.item}
    cells = table.read(columns.all, varied=columns.all - labels)
    if cells.empty:
        raise LogError("The file has a header, but no rows.")
    notes = [_columns_taken(table.header, columns), *table.notes]
    if columns.source:
        cells = exports.graded_first_attempts(cells, columns, notes)
        if cells.empty:
            raise LogError(" ".join(["No answers are left.", *notes]))

    rows = _answers(cells, table.header, columns, notes)
    if columns.answer:
        rows = exports.merge_repeats(rows, cells[list(dict.fromkeys(columns.answer))], notes)
        cells = cells.loc[rows.index]
    if columns.original is not None and (count := cells[columns.original].isin(["0", "0.0"]).sum()):
        notes.append(f"Kept {counted(count, 'answer')} to scaffolding, where 'original' is 0.")
    if (times := _time_cells(cells, table.header, columns)) is None:
        notes.append("There are no times, so the rows are taken in the file's order.")
    else:
        order = np.argsort(read_times(times, day_first), kind="stable")
        if (np.diff(order) < 0).any():
            notes.append(f"Sorted the rows by {times.name!r}.")
            rows = rows.iloc[order]
    rows = rows.reset_index(drop=True)
    for name in rows.columns.drop("correct"):
        ids = rows[name].cat.categories
        used = np.bincount(rows[name].cat.codes, minlength=len(ids)) > 0
        rows[name] = rows[name].cat.set_categories(ids[used & (ids != "")])
    for name in ("learner", "skill"):
        notes += _look_alikes(rows[name].cat.categories.tolist(), name)
    return ResponseLog(rows, notes)


def _look_alikes(ids: list[str], role: str) -> list[str]:
    """They may be typing slips, but may as well be distinct ids, so they are not merged."""
    first: dict[str, str] = {}
    alike = []
    for name in ids:
        key = " ".join(normalize("NFKC", name).casefold().rstrip(".").split())
        if (other := first.setdefault(key, name)) != name:
            alike.append(f"{other!r} and {name!r}")
    if not alike:
        return []
    more = f" The file has {counted(len(alike) - 1, 'more such pair')}." if alike[1:] else ""
    return [f"{alike[0]} look alike, but are taken as two {role}s.{more}"]


def _columns_taken(header: list[str], columns: Columns) -> str:
    roles = {
        "learner": [columns.learner],
        "skill": columns.skill[:1],
        "item": columns.item,
        "correct": [columns.correct],
        "time": [] if columns.time is None else [columns.time],
    }
    taken = ", ".join(
        f"{role} from {' and '.join(repr(header[k]) for k in positions)}"
        for role, positions in roles.items()
        if positions
    )
    return f"Took {taken}{f', as in an export of {columns.source}' if columns.source else ''}."


def _answers(
    cells: pd.DataFrame, header: list[str], columns: Columns, notes: list[str]
) -> pd.DataFrame:
    def filled(column: pd.Series[str], role: str, position: int) -> pd.Series[str]:
        if (empty := column == "").any():
            fix = f"Fill in the {role}, or delete the row"
            raise bad_cells(column[empty].rename(header[position]), "is empty", fix)
        return column

    skills = cells[columns.skill]
    joint = columns.source or len(columns.skill) > 1
    rows = {
        "learner": filled(cells[columns.learner], "learner", columns.learner),
        "skill": filled(
            exports.joint_skills(skills) if joint else skills.iloc[:, 0], "skill", columns.skill[0]
        ),
    }
    if columns.item:
        items = exports.joined(cells[columns.item], " / ")
        if (items == "").all():
            notes.append(f"Left out the column {header[columns.item[0]]!r}, which is empty.")
        else:
            if empty := int((items == "").sum()):
                notes.append(f"Kept {counted(empty, 'answer')} with no item.")
            rows["item"] = items
    marks = cells[columns.correct].rename(header[columns.correct])
    return pd.DataFrame({**rows, "correct": _correct(marks, notes)})


def _correct(column: pd.Series[str], notes: list[str]) -> pd.Series[int]:
    outcomes = read_outcomes(column)
    if (unreadable := ~outcomes.isin([Outcome.RIGHT, Outcome.WRONG, Outcome.HINT])).any():
        fix = "Write 1 or 0, delete the row, or name another column with --correct"
        raise bad_cells(column[unreadable], "is neither right nor wrong", fix)
    if hints := int((outcomes == Outcome.HINT).sum()):
        notes.append(f"Counted {counted(hints, 'hint')} as wrong.")
    return (outcomes == Outcome.RIGHT).astype(np.int64)


def _time_cells(cells: pd.DataFrame, header: list[str], columns: Columns) -> pd.Series[str] | None:
    if columns.time is None or not cells[columns.time].to_numpy(object).any():
        return None
    times = cells[columns.time].rename(header[columns.time])
    if columns.date is not None and are_times_of_day(times):
        dated = cells[columns.date].astype(object).str.strip() + " " + times.astype(object)
        return dated.rename(f"{header[columns.date]} + {header[columns.time]}")
    return times
