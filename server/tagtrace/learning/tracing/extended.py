"""The extended model's posterior: item effects, proficiency in every chance, pooled skills.

A point holds the skills' mean, then each skill, as 4 x (intercept, slope) like the lines of
``chances`` but with the log of knew's slope. Each item's ease and gap follow. Skills are normal
about their mean and items about 0, with spreads that are estimated from the log.
"""

import numpy as np
from scipy.sparse import coo_array, csr_array, diags_array, eye_array

from tagtrace.learning.arrays import Floats, Ints
from tagtrace.learning.tracing.chances import SCALING, SLOPES, bounded_expit, chances_at
from tagtrace.learning.tracing.filtering import Cells, follow
from tagtrace.learning.tracing.grid import Grid
from tagtrace.learning.tracing.mode import Progress, climb
from tagtrace.learning.tracing.sequences import Sequences

#: The prior of the skills' mean, for knew, learn, guess and gap.
_CENTRE = np.array([[-0.3, 0.0], [-2.0, 0.3], [-0.7, 0.3], [2.0, 0.0]])
_CENTRE_SD = np.array([[1.0, 0.5], [1.0, 0.5], [0.7, 0.5], [0.7, 0.5]])
#: First guesses at the spreads, which count as this many skills or items.
_SKILL_SD = np.array([[1.0, 0.4], [0.8, 0.3], [0.7, 0.2], [0.7, 0.2]])
_ITEM_SD = np.array([0.7, 0.5])
_GUESSES_WORTH = 8
#: The most steps of each climb. The spreads are estimated again between climbs.
_CLIMBS = (6, 6, 10, 10, 16, 32)


class ExtendedPosterior:
    def __init__(self, log: Sequences) -> None:
        rows = np.diff(log.row_starts)
        precisions = np.diff(log.pair_starts) + rows / 20
        self.grid = Grid.resolving(float(np.average(precisions, weights=rows)), most=48)
        self._log, self._cells = log, Cells.of(log, log.pair_skill, log.item)
        self._n_skills, self._n_items = len(log.skills), len(log.items)
        self._skill_sd, self._item_sd = _SKILL_SD, _ITEM_SD
        self._skill_cells = _members(self._cells.group, self._n_skills)
        self._item_cells = _members(self._cells.item, self._n_items)

    def mode(self, progress: Progress) -> Floats:
        """The mode, or where a fixed number of steps ends. This sets the spreads too."""
        point = np.append(np.tile(_CENTRE, (1 + self._n_skills, 1)), np.zeros(2 * self._n_items))
        for done, steps in enumerate(_CLIMBS):
            progress(sum(_CLIMBS[:done]) / sum(_CLIMBS))
            if done:
                mean, skills, items = self._split(point)
                of_skills, of_items = self._information(point)
                self._skill_sd = _spread(skills - mean, of_skills, self._skill_sd, _SKILL_SD)
                self._item_sd = _spread(items, of_items, self._item_sd, _ITEM_SD)
            point, _ = climb(self, point, steps)
        return point

    def parameters(self, points: Floats) -> dict[str, Floats]:
        """Each skill's parameters at ``theta = 0`` on an average item, skills on the last axis."""
        skills = points[..., 8 : 8 + 8 * self._n_skills].reshape(*points.shape[:-1], -1, 8)
        knew, log_slope, learn, _, guess, _, gap, _ = columns = np.moveaxis(skills, -1, 0)
        return {
            "a": np.exp(log_slope) / SCALING,
            "b": -knew / np.exp(log_slope),
            "learn": bounded_expit(learn),
            "guess": bounded_expit(guess),
            "slip": bounded_expit(-guess - np.logaddexp(0, gap)),
            **dict(zip(SLOPES, columns[3::2], strict=True)),
        }

    def item_effects(self, point: Floats) -> Floats:
        return self._split(point)[2]

    def __call__(self, point: Floats) -> tuple[float, Floats]:
        mean, skills, items = self._split(point)
        value, of_skills, of_items = self._derivatives(point, order=1)
        away = [
            (mean - _CENTRE) / _CENTRE_SD,
            (skills - mean) / self._skill_sd,
            items / self._item_sd,
        ]
        pull = away[1] / self._skill_sd
        gradient = [
            pull.sum(axis=0) - away[0] / _CENTRE_SD,
            of_skills - pull,
            of_items - away[2] / self._item_sd,
        ]
        return value - sum((each**2).sum() for each in away) / 2, np.concatenate(gradient, None)

    def scale(self, point: Floats) -> csr_array:
        """Skills follow their mean, and items offset their skill, as far as their data demand."""
        of_skills, of_items = self._information(point)
        skill_prior, item_prior = self._skill_sd**-2.0, self._item_sd**-2.0
        of_mean = (of_skills * skill_prior / (of_skills + skill_prior)).sum(axis=0)
        precisions = [of_mean + _CENTRE_SD**-2.0, of_skills + skill_prior, of_items + item_prior]
        mean, skills, items = self._split(np.arange(len(point)))  # type: ignore[arg-type]

        def following(followers: Floats, leaders: Floats, shares: Floats) -> csr_array:
            at = followers.ravel(), np.broadcast_to(leaders, followers.shape).ravel()
            return eye_array(len(point)) + coo_array((shares.ravel(), at), (len(point),) * 2)

        item_skill = self._cells.group[self._item_cells.indices[self._item_cells.indptr[:-1]]]
        return (
            following(items, skills[item_skill, 2:, 0], -of_items / precisions[2])
            @ following(skills, mean, skill_prior / precisions[1])
            @ diags_array(np.concatenate(precisions, None) ** -0.5)
        )

    def _split(self, point: Floats) -> tuple[Floats, Floats, Floats]:
        mean, skills, items = np.split(point, [8, 8 + 8 * self._n_skills])
        return mean.reshape(4, 2), skills.reshape(-1, 4, 2), items.reshape(-1, 2)

    def _information(self, point: Floats) -> tuple[Floats, Floats]:
        """What the log would say of each skill and item if the hidden states were seen."""
        return self._derivatives(point, order=2)[1:]

    def _derivatives(self, point: Floats, order: int) -> tuple[float, Floats, Floats]:
        """The log-likelihood, and for skills and items its gradient (1) or its information (2)."""
        _, skills, items = self._split(point)
        cells, theta = self._cells, self.grid.nodes
        lines = skills.copy()
        lines[:, 0, 1] = np.exp(np.minimum(lines[:, 0, 1], 10))
        effects = np.vstack([items, [0, 0]])[cells.item]
        knew, learn, guess, slip = chances = chances_at(theta, lines, cells.group, effects)
        start = np.tile(self.grid.prior, (len(self._log.learners), 1))
        traces, counts = follow(self._log, cells, chances, start)

        def term(successes: Floats, trials: Floats, chance: Floats) -> Floats:
            return successes - trials * chance if order == 1 else trials * chance * (1 - chance)

        (pairs, unknown_first), (_, unknown_last) = counts.pairs.transpose(1, 2, 0, 3)
        (wrong, unknown_wrong), (right, unknown_right) = counts.answers.transpose(1, 2, 0, 3)
        unknown = unknown_wrong + unknown_right
        if_known = term(right - unknown_right, wrong + right - unknown, 1 - slip)
        softplus_slope = 1 - slip * guess / ((1 - slip) * (1 - guess))
        powers = np.column_stack([np.ones_like(theta), theta**order])
        of_cells = np.stack(
            [
                (term(unknown_right, unknown, guess) + if_known) @ powers,
                (if_known * softplus_slope**order) @ powers,
            ],
            axis=1,
        )
        of_items = self._item_cells @ of_cells[:, :, 0]
        if order == 2:
            # However often an item is answered, its own effect hides that of its skill.
            of_cells[:, :, 0] /= 1 + of_cells[:, :, 0] * self._item_sd**2 * (
                cells.item[:, None] >= 0
            )
        of_skills = np.empty_like(lines)
        of_skills[:, 0] = term(pairs - unknown_first, pairs, knew) @ powers
        of_skills[:, 0, 1] *= lines[:, 0, 1] ** order
        of_skills[:, 1] = (
            term(unknown_first - unknown_last, self._skill_cells @ unknown, learn) @ powers
        )
        of_skills[:, 2:] = (self._skill_cells @ of_cells.reshape(-1, 4)).reshape(-1, 2, 2)
        likelihoods = np.where(self._log.correct, traces.predicted, 1 - traces.predicted)
        return float(np.log(likelihoods).sum()), of_skills, of_items


def _members(owner: Ints, n_owners: int) -> csr_array:
    """Owners x cells: a product with it sums each owner's cells. An owner of -1 is nobody."""
    owned = np.flatnonzero(owner >= 0)
    return csr_array((np.ones(len(owned)), (owner[owned], owned)), (n_owners, len(owner)))


def _spread(effects: Floats, information: Floats, sd: Floats, guess: Floats) -> Floats:
    """MacKay's update: the effects' sum of squares over the number that the data determine."""
    determined = (information / (information + sd**-2.0)).sum(axis=0)
    squares = (effects**2).sum(axis=0) + _GUESSES_WORTH * guess**2
    return np.asarray(np.sqrt(squares / (determined + _GUESSES_WORTH)))
