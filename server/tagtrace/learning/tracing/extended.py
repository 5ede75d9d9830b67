"""The extended model's posterior: item effects, proficiency in every chance, pooled skills."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from tagtrace.learning.arrays import Floats
from tagtrace.learning.tracing.chances import SCALING, SLOPES, bounded_expit, chances_at
from tagtrace.learning.tracing.filtering import Cells, follow
from tagtrace.learning.tracing.grid import Grid
from tagtrace.learning.tracing.hierarchy import Hierarchy
from tagtrace.learning.tracing.mode import Progress, climb
from tagtrace.learning.tracing.sequences import Sequences

#: The most steps of each climb. The spreads are estimated again between climbs.
_CLIMBS = (6, 6, 10, 10, 16, 16)
_LEAST_GAIN = 2e-6


class _Trials(NamedTuple):
    """For one of the four chances: the expected successes and trials at each node, and itself."""

    successes: Floats
    trials: Floats
    chance: Floats

    def gradient(self) -> Floats:
        return self.successes - self.trials * self.chance

    def information(self) -> Floats:
        return self.trials * self.chance * (1 - self.chance)


class _Expected(NamedTuple):
    log_likelihood: float
    knew: _Trials
    learn: _Trials
    right_if_unknown: _Trials
    right_if_known: _Trials
    #: What the coordinates multiply by: knew's slope, for each skill, and softplus's, by cell.
    knew_slope: Floats
    gap_slope: Floats


class ExtendedPosterior:
    def __init__(self, log: Sequences) -> None:
        rows = np.diff(log.row_starts)
        precisions = np.diff(log.pair_starts) + rows / 20
        self.grid = Grid.resolving(float(np.average(precisions, weights=rows)), most=48)
        self._log, self._cells = log, Cells.of(log, log.pair_skill, log.item)
        self.hierarchy = Hierarchy(self._cells, len(log.skills), len(log.items))
        self._powers = np.vander(self.grid.nodes, 3, increasing=True)

    def mode(self, progress: Progress) -> Floats:
        """Near the mode: where the gains become tiny, or the steps end. It sets the spreads."""
        point = self.hierarchy.centre()
        for done, steps in enumerate(_CLIMBS):
            progress(sum(_CLIMBS[:done]) / sum(_CLIMBS))
            information = self._information(point)
            if done:
                self.hierarchy.estimate_spreads(point, *information)
            point, _ = climb(self, point, self.hierarchy.scale(*information), steps, _LEAST_GAIN)
        return point

    def parameters(self, point: Floats) -> dict[str, Floats]:
        """Each skill's parameters at ``theta = 0``, on an average item."""
        knew, log_slope, learn, _, guess, _, gap, _ = columns = self.hierarchy.split(point)[1].T
        return {
            "a": np.exp(log_slope) / SCALING,
            "b": -knew / np.exp(log_slope),
            "learn": bounded_expit(learn),
            "guess": bounded_expit(guess),
            "slip": bounded_expit(-guess - np.logaddexp(0, gap)),
            **dict(zip(SLOPES, columns[3::2], strict=True)),
        }

    def __call__(self, point: Floats) -> tuple[float, Floats]:
        """The gradient is by Fisher's identity: that of the expected counts' likelihood."""
        expected, line = self._expected(point), self._powers[:, :2]
        if_known = expected.right_if_known.gradient()
        of_guess = (expected.right_if_unknown.gradient() + if_known) @ line
        of_cells = np.hstack([of_guess, (if_known * expected.gap_slope) @ line])
        of_chains = np.hstack([expected.knew.gradient() @ line, expected.learn.gradient() @ line])
        of_chains[:, 1] *= expected.knew_slope
        prior, gradient = self.hierarchy.with_prior(point, of_chains, of_cells)
        return expected.log_likelihood + prior, gradient

    def scale(self, point: Floats) -> csr_array:
        return self.hierarchy.scale(*self._information(point))

    def _information(self, point: Floats) -> tuple[Floats, Floats]:
        """What the log would say if the hidden states were seen, as 4 x 4 blocks.

        For each skill, on its first two lines. For each cell, on the other two.
        """

        def on_line(information: Floats) -> Floats:
            return np.asarray((information @ self._powers)[:, [[0, 1], [1, 2]]])

        expected = self._expected(point)
        knew, learn = on_line(expected.knew.information()), on_line(expected.learn.information())
        knew[:, 1] *= expected.knew_slope[:, None]
        knew[:, :, 1] *= expected.knew_slope[:, None]
        if_known = expected.right_if_known.information()
        guess = on_line(expected.right_if_unknown.information() + if_known)
        both, gap = (on_line(if_known * expected.gap_slope**power) for power in (1, 2))
        return np.block([[knew, 0 * knew], [0 * knew, learn]]), np.block(
            [[guess, both], [both, gap]]
        )

    def _expected(self, point: Floats) -> _Expected:
        _, skills, items = self.hierarchy.split(point)
        log, cells, lines = self._log, self._cells, skills.reshape(-1, 4, 2).copy()
        lines[:, 0, 1] = np.exp(np.minimum(lines[:, 0, 1], 10))
        effects = np.vstack([items, [0, 0]])[cells.item]
        knew, learn, guess, slip = chances = chances_at(
            self.grid.nodes, lines, cells.group, effects
        )
        traces, counts = follow(
            log, cells, chances, np.tile(self.grid.prior, (len(log.learners), 1))
        )
        (pairs, unknown_first), (_, unknown_last) = counts.pairs.transpose(1, 2, 0, 3)
        (wrong, unknown_wrong), (right, unknown_right) = counts.answers.transpose(1, 2, 0, 3)
        unknown = unknown_wrong + unknown_right
        return _Expected(
            np.log(np.where(log.correct, traces.predicted, 1 - traces.predicted)).sum(),
            _Trials(pairs - unknown_first, pairs, knew),
            _Trials(unknown_first - unknown_last, self.hierarchy.by_skill(unknown), learn),
            _Trials(unknown_right, unknown, guess),
            _Trials(right - unknown_right, wrong + right - unknown, 1 - slip),
            knew_slope=lines[:, 0, 1],
            gap_slope=1 - slip * guess / ((1 - slip) * (1 - guess)),
        )
