"""A response log, checked and turned into arrays."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from tagtrace.learning.arrays import Ints


@dataclass(frozen=True)
class Sequences:
    """The rows grouped by learner, each learner's in time order.

    A *pair* is one learner's work on one skill. Pairs are numbered learner by learner.
    """

    #: The sorted ids. Everything below holds positions in them.
    learners: pd.Index
    skills: pd.Index
    items: pd.Index
    #: For each row: its position in the log, its pair, its item or -1, and its answer.
    order: Ints
    pair: Ints
    item: Ints
    correct: NDArray[np.uint8]
    pair_learner: Ints
    pair_skill: Ints

    @classmethod
    def of(cls, log: pd.DataFrame) -> Sequences:
        _check(log)
        (learner, learners), (skill, skills) = _coded(log["learner"]), _coded(log["skill"])
        item, items = np.full(len(log), -1), pd.Index([])
        if "item" in log:
            item, items = _coded(log["item"])
        order = np.argsort(learner, kind="stable")
        pair, keys = pd.factorize((learner * len(skills) + skill)[order])
        correct = log["correct"].to_numpy(np.uint8)[order]
        pair_learner, pair_skill = np.divmod(keys, max(len(skills), 1))
        return cls(
            learners, skills, items, order, pair, item[order], correct, pair_learner, pair_skill
        )

    @cached_property
    def row_starts(self) -> Ints:
        """Learner ``i`` has the rows from ``row_starts[i]`` up to ``row_starts[i + 1]``."""
        return starts_of(np.bincount(self.pair_learner[self.pair]))

    @cached_property
    def pair_starts(self) -> Ints:
        return starts_of(np.bincount(self.pair_learner))

    @cached_property
    def steps(self) -> Ints:
        """For each row, the number of earlier rows in its pair."""
        lengths = np.bincount(self.pair)
        steps = np.empty_like(self.pair)
        firsts = np.repeat(starts_of(lengths)[:-1], lengths)
        steps[np.argsort(self.pair, kind="stable")] = np.arange(len(steps)) - firsts
        return steps

    def in_log_order(self, values: NDArray[Any]) -> NDArray[Any]:
        restored = np.empty_like(values)
        restored[self.order] = values
        return restored


def starts_of(lengths: Ints) -> Ints:
    return np.concatenate([[0], np.cumsum(lengths)])


def members(owner: Ints, n_owners: int) -> csr_array:
    """Owners x rows, so that a product sums each owner's rows. An owner of -1 is nobody."""
    owned = np.flatnonzero(owner >= 0)
    return csr_array((np.ones(len(owned)), (owner[owned], owned)), (n_owners, len(owner)))


def positions(wanted: pd.Index, known: pd.Index) -> Ints:
    """Where each wanted id is among the known ones, or -1.

    Ids are compared as text, because 7, 7.0, "7" and "7.0" come of saving and reading one column.
    """
    texts = [as_text(name) for name in known.tolist()]
    places = {text.removesuffix(".0"): place for place, text in enumerate(texts)}
    places |= {text: place for place, text in enumerate(texts)}
    found = [
        places.get(text, places.get(text.removesuffix(".0"), -1))
        for text in map(as_text, wanted.tolist())
    ]
    return np.array(found, np.int64)


def as_text(name: object) -> str:
    return str(int(name) if isinstance(name, float) and name.is_integer() else name)


def _coded(column: pd.Series) -> tuple[Ints, pd.Index]:
    try:
        codes, found = pd.factorize(column)
    except TypeError as error:
        raise ValueError(f"Each {column.name} must be one id. Join several into one") from error
    names = found.tolist()
    if len(set(map(type, names))) > 1:
        names = [as_text(name) for name in names]
    ranks, ids = pd.factorize(pd.Index(names, tupleize_cols=False), sort=True)
    return np.append(ranks, -1)[codes], ids.rename(column.name)


def _check(log: pd.DataFrame) -> None:
    if not isinstance(log, pd.DataFrame):
        raise TypeError(f"The log must be a pandas DataFrame, not {type(log).__name__}")
    for name in ("learner", "skill", "correct", "item"):
        found = list(log.columns).count(name)
        if found > 1 or (not found and name != "item"):
            raise ValueError(
                f"The log needs one column named {name!r}. Its columns are {list(log.columns)}"
            )
    for name in ("learner", "skill", "correct"):
        if (missing := log[name].isna().to_numpy()).any():
            raise ValueError(f"Row {log.index[missing][0]} of the log has no {name!r}")
    answers = log["correct"]
    if (bad := ((answers != 0) & (answers != 1)).to_numpy()).any():
        value = answers[bad].tolist()[0]
        raise ValueError(
            f"'correct' must be 0, 1, False or True, and row {log.index[bad][0]} of the log "
            f"has {'the text ' if isinstance(value, str) else ''}{value!r}"
        )
