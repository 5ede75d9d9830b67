"""Holding out part of a log, and the paper's comparison of models on it."""

import warnings
from collections.abc import Mapping
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.stats import ttest_rel
from sklearn.metrics import roc_auc_score
from sklearn.utils import check_random_state

from tagtrace.learning.tracing.sequences import Sequences
from tagtrace.learning.tracing.tracer import Tracer, to_learn_from

HELD_OUT = 0.2


class TooSmallError(ValueError):
    """Nothing can be held out."""


def split_log(
    log: pd.DataFrame,
    by: Literal["learners", "pairs"] = "learners",
    held_out: float = HELD_OUT,
    *,
    random_state: int | np.random.RandomState | None = None,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The rows to fit and the rows to test on, each in the log's order.

    ``"learners"`` holds out that share of the learners. ``"pairs"``, the paper's split, holds out
    that share of each learner's skills and leaves each at least one to be fitted.
    """
    if by not in ("learners", "pairs"):
        raise ValueError(f"by must be 'learners' or 'pairs', not {by!r}")
    if not 0 < held_out < 1:
        raise ValueError(f"held_out must be between 0 and 1, such as 0.2, not {held_out!r}")
    rows, random = to_learn_from(log), check_random_state(random_state)
    if by == "learners":
        n = len(rows.learners)
        if n < 2:
            raise TooSmallError("The log has one learner, so none can be held out")
        tested = (random.permutation(n) < np.clip(round(held_out * n), 1, n - 1))[rows.pair_learner]
    else:
        tested = _some_pairs(rows, held_out, random)
    mask = rows.in_log_order(tested[rows.pair])
    return log[~mask], log[mask]


def _some_pairs(rows: Sequences, share: float, random: np.random.RandomState) -> NDArray[np.bool_]:
    counts = np.diff(rows.pair_starts)
    if counts.max() < 2:
        raise TooSmallError("No learner has two skills, so no learner-skill pair can be held out")
    # Rounded up or down by chance, so that learners with few skills give their share too.
    wanted = np.minimum(np.floor(share * counts + random.random_sample(len(counts))), counts - 1)
    wanted[counts.argmax()] += not wanted.any()
    shuffled = np.lexsort([random.random_sample(len(rows.pair_learner)), rows.pair_learner])
    rank = np.argsort(shuffled) - rows.pair_starts[rows.pair_learner]
    return np.asarray(rank < wanted[rows.pair_learner])


def compare_tracers(
    models: Mapping[str, Tracer], test: pd.DataFrame, *, after: pd.DataFrame | None = None
) -> pd.DataFrame:
    """A row for each fitted model, scored on rows that it has not seen.

    ``accuracy`` is over all answers, ``accuracy_right`` and ``accuracy_wrong`` over those that
    were right and wrong. ``t`` and ``p`` are of a two-sided paired t-test of learners' accuracies
    against the first model's; a positive ``t`` favours the row's model. What the rows cannot
    give, such as an AUC with no wrong answer, is NaN.

    If the test rows carry on from the fitted ones, pass those as ``after``.
    """
    rows = to_learn_from(test)
    correct = rows.in_log_order(rows.correct).astype(bool)
    learner = rows.in_log_order(rows.pair_learner[rows.pair])
    table, first = {}, None
    for name, model in models.items():
        if after is None:
            chance = model.predict_proba(test)
        else:
            whole = pd.concat([after, test], ignore_index=True)
            chance = model.predict_proba(whole, from_posterior=False)[len(after) :]
        hit = (chance >= 0.5) == correct
        by_learner = np.bincount(learner, hit) / np.bincount(learner)
        first = by_learner if first is None else first
        log_likelihood = np.log(np.where(correct, chance, 1 - chance)).sum()
        # Rounding errors would otherwise rank the predictions of a constant model.
        ranked = chance.round(10)
        with warnings.catch_warnings(action="ignore"):
            t, p = ttest_rel(by_learner, first)
            table[name] = {
                "accuracy": hit.mean(),
                "accuracy_right": hit[correct].mean(),
                "accuracy_wrong": hit[~correct].mean(),
                "log_likelihood": log_likelihood,
                "t": t,
                "p": p,
                "auc": roc_auc_score(correct, ranked),
                "log_loss": -log_likelihood / len(test),
            }
    return pd.DataFrame.from_dict(table, orient="index").rename_axis("model")
