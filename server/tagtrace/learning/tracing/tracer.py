"""What every knowledge-tracing model can do once it is fitted."""

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from tagtrace.learning.arrays import Floats
from tagtrace.learning.tracing.filtering import Traces
from tagtrace.learning.tracing.fitted import Fitted
from tagtrace.learning.tracing.sequences import Sequences


class Tracer(BaseEstimator):  # type: ignore[misc]
    """A ``log`` is a DataFrame in time order: ``learner``, ``skill``, ``correct``, maybe ``item``.

    With ``from_posterior``, a learner whom ``fit`` saw starts from the proficiency found there,
    which suits rows that ``fit`` did not see. Without it everyone is new, which suits a log that
    repeats fitted rows. Either way, each of a learner's skills starts at its first row in ``log``.
    """

    fitted_: Fitted

    @property
    def parameters_(self) -> pd.DataFrame:
        check_is_fitted(self)
        return self.fitted_.parameters.copy()

    def predict_proba(self, log: pd.DataFrame, *, from_posterior: bool = True) -> Floats:
        """P(correct) for each row, from that learner's earlier rows."""
        rows, traces = self._follow(log, from_posterior)
        return rows.in_log_order(self.fitted_.predict(rows, traces))

    def trace(self, log: pd.DataFrame, *, from_posterior: bool = False) -> pd.DataFrame:
        """For each row: which ``attempt`` it is, the ``predicted`` P(correct), and P(known).

        P(known) is given the learner's earlier rows (``known_before``), this one too
        (``known_filtered``) and all of them (``known_smoothed``).
        """
        rows, traces = self._follow(log, from_posterior)
        columns = {
            "attempt": rows.steps + 1,
            "predicted": self.fitted_.predict(rows, traces),
            "known_before": _known(traces.before),
            "known_filtered": _known(traces.filtered),
            "known_smoothed": _known(traces.smoothed),
        }
        return pd.DataFrame(
            {name: rows.in_log_order(values) for name, values in columns.items()}, log.index
        )

    def mastery(self, log: pd.DataFrame, *, from_posterior: bool = False) -> pd.DataFrame:
        """By learner and skill: ``attempts``, those ``right``, and P(``known``) after the last."""
        rows, traces = self._follow(log, from_posterior)
        ids = rows.learners[rows.pair_learner], rows.skills[rows.pair_skill]
        columns = {
            "attempts": np.bincount(rows.pair),
            "right": np.bincount(rows.pair, rows.correct).astype(int),
            "known": _known(traces.last),
        }
        return pd.DataFrame(columns, pd.MultiIndex.from_arrays(ids)).sort_index()

    def _follow(self, log: pd.DataFrame, from_posterior: bool) -> tuple[Sequences, Traces]:
        check_is_fitted(self)
        rows = Sequences.of(log)
        return rows, self.fitted_.follow(rows, from_posterior=from_posterior)


def to_learn_from(log: pd.DataFrame) -> Sequences:
    rows = Sequences.of(log)
    if not len(log):
        raise ValueError("The log has no rows")
    return rows


def _known(unknown: Floats) -> Floats:
    return np.clip(1 - unknown, 0, 1)
