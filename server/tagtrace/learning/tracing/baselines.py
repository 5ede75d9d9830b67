"""The paper's baselines: the same chain, with no proficiency."""

from typing import Self

import pandas as pd

from tagtrace.learning.tracing.fitted import Fitted, Per, groups_of
from tagtrace.learning.tracing.mode import Progress, quietly
from tagtrace.learning.tracing.paper import PaperPosterior
from tagtrace.learning.tracing.tracer import Tracer, to_learn_from


class KnowledgeTracing(Tracer):
    """Plain knowledge tracing, with HO-KT's priors and ``knew ~ U(0, 1)``.

    ``parameters_`` has ``knew``, ``learn``, ``guess`` and ``slip`` for each skill, or with
    ``per="learner"`` for each learner.
    """

    def __init__(self, per: Per = "skill") -> None:
        self.per = per

    def fit(self, log: pd.DataFrame, *, progress: Progress = quietly) -> Self:
        if self.per not in ("skill", "learner"):
            raise ValueError(f"per must be 'skill' or 'learner', not {self.per!r}")
        rows = to_learn_from(log)
        ids, pair_group = groups_of(rows, self.per)
        posterior = PaperPosterior(rows, pair_group, higher_order=False)
        parameters = posterior.parameters(posterior.mode(progress))
        self.fitted_ = Fitted(pd.DataFrame(parameters, ids), self.per)
        return self


class MajorityClass(Tracer):
    """A chain that never learns, and guesses right as often as the whole log is right."""

    def fit(self, log: pd.DataFrame, *, progress: Progress = quietly) -> Self:
        rows = to_learn_from(log)
        # Laplace's rule of succession, so that no answer is impossible.
        rate = (int(rows.correct.sum()) + 1) / (len(log) + 2)
        parameters = {"knew": 0.0, "learn": 0.0, "guess": rate, "slip": 1 - rate}
        self.fitted_ = Fitted(pd.DataFrame(parameters, rows.skills))
        return self
