"""The field's conventions for ASSISTments and DataShop exports, where a row is not an answer."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from tagtrace.formats.logs.columns import Columns
from tagtrace.formats.logs.errors import counted
from tagtrace.formats.logs.outcomes import Outcome, read_outcomes
from tagtrace.formats.logs.table import recoded

#: Between the parts of a joint skill, as in DataShop's own files.
_AND = "~~"
#: R writes NA, Python nan, a database NULL, and the 2017 ASSISTments export "noskill".
_NO_SKILL = {"", "NA", "nan", "NULL", "noskill"}


def joint_skills(cells: pd.DataFrame) -> pd.Series[str]:
    """For each row, one name for all the skills in its cells. It is empty if there are none."""
    return recoded(joined(cells, _AND), lambda skills: _joint([skills]))


def joined(cells: pd.DataFrame, between: str) -> pd.Series[str]:
    """Categorical columns as one, of their cells that are not empty."""
    if cells.shape[1] == 1:
        return cells.iloc[:, 0]
    groups = cells.groupby(list(cells), observed=True, sort=False).ngroup().to_numpy()
    distinct = cells.iloc[np.unique(groups, return_index=True)[1]].to_numpy(object)
    names = pd.Categorical([between.join(filter(None, row)) for row in distinct.tolist()])
    return pd.Series(names[groups], cells.index)


def graded_first_attempts(cells: pd.DataFrame, columns: Columns, notes: list[str]) -> pd.DataFrame:
    """The rows that are right or wrong answers on some skill."""
    outcomes = read_outcomes(cells[columns.correct])
    reasons = {"with no skill": joint_skills(cells[columns.skill]) == ""}
    if columns.attempt is not None:
        first = cells[columns.attempt].isin(["1", "1.0"])
        reasons["after the first attempt at a step, or at no step"] = ~first
    if columns.source == "DataShop":
        reasons["with no graded outcome, such as study trials"] = outcomes == Outcome.UNGRADED
    else:
        reasons["with partial credit"] = outcomes == Outcome.PARTIAL
    kept = pd.Series(True, cells.index)
    for reason, unwanted in reasons.items():
        if count := int((kept & unwanted).sum()):
            notes.append(f"Left out {counted(count, 'row')} {reason}.")
        kept &= ~unwanted
    return cells[kept]


def merge_repeats(rows: pd.DataFrame, answer_ids: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """One row for each answer. A repeat would show a model the answer that it is to predict."""
    keys = pd.concat([rows.drop(columns="skill"), answer_ids], axis=1)
    answers = keys.groupby(list(keys), observed=True, sort=False).ngroup()
    # Rows that have lost their id cannot be told to be repeats.
    repeated = answers.duplicated(keep=False) & (answer_ids != "").all(axis=1)
    if not repeated.any():
        return rows
    skills: dict[int, set[str]] = {}
    repeats = answers[repeated].tolist()
    for answer, skill in zip(repeats, rows["skill"][repeated].tolist(), strict=True):
        skills.setdefault(answer, set()).add(skill)
    joint = {answer: _joint(names) for answer, names in skills.items()}
    merged = rows["skill"].astype(object)
    merged[repeated] = [joint[answer] for answer in repeats]
    notes.append(
        f"Merged {len(repeats):,} rows into the {counted(len(joint), 'answer')} that they "
        f"repeat. An answer on several skills has one joint skill, such as A{_AND}B."
    )
    return rows.assign(skill=merged.astype("category"))[~(repeated & answers.duplicated())]


def _joint(cells: Iterable[str]) -> str:
    skills = {skill.strip() for cell in cells for skill in cell.split(_AND)}
    return _AND.join(sorted(skills - _NO_SKILL))
