"""The ways in which logs say that an answer was right or wrong."""

from enum import IntEnum

import numpy as np
import pandas as pd

_RIGHT = "true t yes y correct right pass passed success ok"
_WRONG = "false f no n incorrect wrong fail failed failure error bug"
_HINT = "hint initial_hint hint_level_change"
_UNGRADED = "study unknown ungraded"


class Outcome(IntEnum):
    WRONG = 0
    RIGHT = 1
    HINT = 2
    PARTIAL = 3
    UNGRADED = 4
    UNREADABLE = 5


_WORDS = {
    **dict.fromkeys(_RIGHT.split(), Outcome.RIGHT),
    **dict.fromkeys(_WRONG.split(), Outcome.WRONG),
    **dict.fromkeys(_HINT.split(), Outcome.HINT),
    **dict.fromkeys(["", *_UNGRADED.split()], Outcome.UNGRADED),
}


def read_outcomes(column: pd.Series[str]) -> pd.Series[int]:
    """The ``Outcome`` of each cell of a categorical column."""
    outcomes = np.array([_outcome(value) for value in column.cat.categories], dtype=np.int64)
    return pd.Series(outcomes[column.cat.codes], column.index)


def _outcome(value: str) -> Outcome:
    if (word := value.casefold()) in _WORDS:
        return _WORDS[word]
    try:
        credit = float(value.replace(",", "."))
    except ValueError:
        return Outcome.UNREADABLE
    if credit in (0, 1):
        return Outcome(int(credit))
    return Outcome.PARTIAL if 0 < credit < 1 else Outcome.UNREADABLE
