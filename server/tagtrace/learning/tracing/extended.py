"""The extended model's posterior: item effects, proficiency in every chance, pooled skills."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import logit

from tagtrace.learning.arrays import Floats
from tagtrace.learning.tracing.chances import (
    CAP,
    LEAST_ODDS,
    MOST_A,
    SCALING,
    SLOPES,
    bounded_expit,
    chances_at,
)
from tagtrace.learning.tracing.filtering import Cells, follow
from tagtrace.learning.tracing.grid import Grid
from tagtrace.learning.tracing.hierarchy import Hierarchy
from tagtrace.learning.tracing.mode import Progress, climb
from tagtrace.learning.tracing.sequences import Sequences

#: The most steps of each climb. The spreads are estimated again between climbs.
_CLIMBS = (6, 6, 10, 10, 16)
_LEAST_GAIN = 2e-6
#: The most that each line rises with theta. None falls.
_STEEPEST = np.array([MOST_A * SCALING, 2.0, 1.0, 1.0])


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
    #: The derivatives of logit (1 - slip) in the lines of guess and of gap.
    by_guess: Floats
    by_gap: Floats
    #: The derivatives of the skills' lines in their coordinates.
    derivatives: Floats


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
        lines, _ = _lines(self.hierarchy.split(point)[1])
        (knew, learn, guess, gap), (slope, *slopes) = lines.T
        return {
            "a": slope / SCALING,
            "b": -knew / slope,
            "learn": bounded_expit(learn),
            "guess": bounded_expit(guess),
            "slip": 1 / (1 + LEAST_ODDS + np.exp(guess) * (1 + np.exp(gap))),
            **dict(zip(SLOPES, slopes, strict=True)),
        }

    def __call__(self, point: Floats) -> tuple[float, Floats]:
        found = self._expected(point)
        prior, gradient = self.hierarchy.with_prior(point, *self._gradients(found))
        return found.log_likelihood + prior, gradient

    def scale(self, point: Floats) -> csr_array:
        return self.hierarchy.scale(*self._information(point))

    def _gradients(self, found: _Expected) -> tuple[Floats, Floats]:
        """For skills, and for each cell's item. By Fisher's identity, the counts give them."""
        line, if_known = self._powers[:, :2], found.right_if_known.gradient()
        of_guess = (found.right_if_unknown.gradient() + if_known * found.by_guess) @ line
        of_cells = np.hstack([of_guess, (if_known * found.by_gap) @ line])
        of_chains = [found.knew.gradient() @ line, found.learn.gradient() @ line]
        of_skills = np.hstack([*of_chains, self.hierarchy.by_skill(of_cells)])
        return of_skills * found.derivatives, of_cells[:, ::2]

    def _information(self, point: Floats) -> tuple[Floats, Floats]:
        """What each skill's chains, and each cell, would say if the hidden states were seen."""

        def on_line(information: Floats) -> Floats:
            return np.asarray((information @ self._powers)[:, [[0, 1], [1, 2]]])

        found = self._expected(point)
        knew, learn = on_line(found.knew.information()), on_line(found.learn.information())
        if_known = found.right_if_known.information()
        guess = on_line(found.right_if_unknown.information() + if_known * found.by_guess**2)
        both = on_line(if_known * found.by_guess * found.by_gap)
        of_cells = np.block([[guess, both], [both, on_line(if_known * found.by_gap**2)]])
        # A cell's item moves the two intercepts that its skill does.
        of_cells = of_cells[:, [0, 1, 2, 3, 0, 2]][..., [0, 1, 2, 3, 0, 2]]
        by_cell = np.ones((len(of_cells), 6))
        by_cell[:, :4] = found.derivatives[self._cells.group, 4:]
        of_skills = np.zeros((len(knew), 8, 8))
        of_skills[:, :2, :2], of_skills[:, 2:4, 2:4] = knew, learn
        of_skills *= found.derivatives[:, None] * found.derivatives[..., None]
        # The gradient's own size keeps a step from overshooting to where a bound is near.
        of_skills += np.abs(self._gradients(found)[0])[:, None] * np.eye(8)
        return of_skills, of_cells * by_cell[:, None] * by_cell[..., None]

    def _expected(self, point: Floats) -> _Expected:
        _, skills, items = self.hierarchy.split(point)
        log, cells, (lines, derivatives) = self._log, self._cells, _lines(skills)
        effects = np.vstack([items, [0, 0]])[cells.item]
        chances = chances_at(self.grid.nodes, lines, cells.group, effects, LEAST_ODDS)
        start = np.tile(self.grid.prior, (len(log.learners), 1))
        traces, counts = follow(log, cells, chances, start)

        knew, learn, guess, slip = chances
        (pairs, unknown_first), (_, unknown_last) = counts.pairs.transpose(1, 2, 0, 3)
        (wrong, unknown_wrong), (right, unknown_right) = counts.answers.transpose(1, 2, 0, 3)
        unknown, slip_odds = unknown_wrong + unknown_right, slip / (1 - slip)
        return _Expected(
            np.log(np.where(log.correct, traces.predicted, 1 - traces.predicted)).sum(),
            _Trials(pairs - unknown_first, pairs, knew),
            _Trials(unknown_first - unknown_last, self.hierarchy.by_skill(unknown), learn),
            _Trials(unknown_right, unknown, guess),
            _Trials(right - unknown_right, wrong + right - unknown, 1 - slip),
            by_guess=1 - slip_odds * LEAST_ODDS,
            by_gap=1 - slip_odds * (LEAST_ODDS + guess / (1 - guess)),
            derivatives=derivatives,
        )


def _lines(skills: Floats) -> tuple[Floats, Floats]:
    """The skills' lines, and the derivative of each number in the coordinate that sets it.

    The slopes and guess are bounded. Otherwise some logs are best fitted by an "unknown" in which
    most answers are right, or by weak learners who learn fastest, and P(known) means nothing.
    """
    lines, derivatives = skills.copy(), np.ones_like(skills)
    shares = bounded_expit(skills[:, 1::2])
    lines[:, 1::2], derivatives[:, 1::2] = _STEEPEST * shares, _STEEPEST * shares * (1 - shares)
    share = bounded_expit(skills[:, 4])
    lines[:, 4], derivatives[:, 4] = logit(CAP * share), (1 - share) / (1 - CAP * share)
    return lines.reshape(-1, 4, 2), derivatives
