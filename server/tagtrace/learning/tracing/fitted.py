"""A fitted model, and following any log with it."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import pandas as pd

from tagtrace.learning.arrays import Floats, Ints, shares
from tagtrace.learning.tracing.chances import ITEM_EFFECTS, chances_at, least_odds, lines_of
from tagtrace.learning.tracing.filtering import Cells, Traces, follow
from tagtrace.learning.tracing.grid import Grid
from tagtrace.learning.tracing.layer import Inputs, Layer, inputs_of
from tagtrace.learning.tracing.sequences import Sequences, positions

Per = Literal["skill", "learner"]


def groups_of(log: Sequences, per: Per) -> tuple[pd.Index, Ints]:
    """The ids of what has parameters of its own, and each pair's position in them."""
    return (log.skills, log.pair_skill) if per == "skill" else (log.learners, log.pair_learner)


@dataclass(frozen=True)
class Fitted:
    #: A row for each skill, or for each learner.
    parameters: pd.DataFrame
    per: Per = "skill"
    grid: Grid = field(default_factory=lambda: Grid(1))
    #: Learners x nodes: the log of each one's posterior, up to a constant.
    posteriors: pd.DataFrame = field(default_factory=pd.DataFrame)
    items: pd.DataFrame = field(
        default_factory=lambda: pd.DataFrame(np.empty((0, 2)), columns=ITEM_EFFECTS)
    )
    layer: Layer | None = None

    def follow(self, log: Sequences, *, from_posterior: bool) -> Traces:
        """What the fit did not see is typical: the mean skill, no item effect, the prior."""
        ids, pair_group = groups_of(log, self.per)
        lines = lines_of(self.parameters)
        lines = np.concatenate([lines, lines.mean(axis=0, keepdims=True)])
        cells = Cells.of(log, pair_group, self._row_items(log))
        chances = chances_at(
            self.grid.nodes,
            lines[positions(ids, self.parameters.index)],
            cells.group,
            np.vstack([self.items, [0, 0]])[cells.item],
            least_odds(self.parameters),
        )
        start = np.tile(self.grid.prior, (len(log.learners), 1))
        if from_posterior and len(self.posteriors):
            rows = positions(log.learners, self.posteriors.index)
            start[rows >= 0] = shares(np.exp(self.posteriors.to_numpy()[rows[rows >= 0]]))
        return follow(log, cells, chances, start)[0]

    def predict(self, log: Sequences, traces: Traces) -> Floats:
        if self.layer is None:
            return traces.predicted
        corrected = self.layer.predict(self.layer_inputs(log, traces))
        # A layer that knows items would take every row without one for a first sight of it.
        return np.where((log.item < 0) & (len(self.items) > 0), traces.predicted, corrected)

    def layer_inputs(self, log: Sequences, traces: Traces) -> Inputs:
        skill = positions(log.skills, self.parameters.index)[log.pair_skill[log.pair]]
        return inputs_of(
            log, traces, skill, self._row_items(log), len(self.parameters), len(self.items)
        )

    def _row_items(self, log: Sequences) -> Ints:
        return np.append(positions(log.items, self.items.index), -1)[log.item]
