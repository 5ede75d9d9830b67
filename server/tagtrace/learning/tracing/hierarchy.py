"""The extended model's priors: skills are normal about their mean, and items about 0.

A point holds the mean, each skill, and each item's ease and gap. The mean and a skill have eight
coordinates, for the intercept and slope of each of the four lines of ``chances``. The likelihood's
information comes in two parts: for each skill's chains, and for each cell, in the last four
coordinates of its skill and then the two of its item.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array, csr_array, eye_array

from tagtrace.learning.arrays import Floats
from tagtrace.learning.tracing.filtering import Cells
from tagtrace.learning.tracing.sequences import members

_CENTRE = np.array([-0.3, -1.0, -2.0, -1.5, 0.5, -1.0, 1.5, -1.0])
_CENTRE_SD = np.array([1.0, 0.7, 1.0, 1.0, 1.0, 1.0, 0.7, 1.0])
#: First guesses at the spreads, which count as this many skills or items.
_SKILL_SD = np.array([1.0, 0.5, 0.8, 0.7, 1.0, 0.7, 0.7, 0.7])
_ITEM_SD = np.array([0.7, 0.5])
_GUESSES_WORTH = 8


class Hierarchy:
    def __init__(self, cells: Cells, n_skills: int, n_items: int) -> None:
        self._skill_sd, self._item_sd = _SKILL_SD, _ITEM_SD
        self._cells, self._n_skills, self._n_items = cells, n_skills, n_items
        self._skill_cells = members(cells.group, n_skills)
        self._item_cells = members(cells.item, n_items)

    @property
    def ease_sd(self) -> float:
        return float(self._item_sd[0])

    def centre(self) -> Floats:
        return np.append(np.tile(_CENTRE, 1 + self._n_skills), np.zeros(2 * self._n_items))

    def split(self, point: Floats) -> tuple[Floats, Floats, Floats]:
        end = 8 + 8 * self._n_skills
        return point[:8], point[8:end].reshape(-1, 8), point[end:].reshape(-1, 2)

    def by_skill(self, of_cells: Floats) -> Floats:
        return _summed(self._skill_cells, of_cells)

    def with_prior(
        self, point: Floats, of_skills: Floats, of_cells: Floats
    ) -> tuple[float, Floats]:
        """The log prior, and from the likelihood's gradients, the posterior's."""
        mean, skills, items = self.split(point)
        far_mean, far_skills = (mean - _CENTRE) / _CENTRE_SD, (skills - mean) / self._skill_sd
        far_items, pull = items / self._item_sd, far_skills / self._skill_sd
        gradient = [
            pull.sum(axis=0) - far_mean / _CENTRE_SD,
            of_skills - pull,
            self._item_cells @ of_cells - far_items / self._item_sd,
        ]
        squares = sum((each**2).sum() for each in (far_mean, far_skills, far_items))
        return -squares / 2, np.concatenate(gradient, None)

    def scale(self, of_chains: Floats, of_cells: Floats) -> csr_array:
        """From the likelihood's information, a root of the posterior's covariance.

        The mean moves first. Each skill follows it, and each item offsets its skill, as far as
        their data demand.
        """
        skill_covariance, item_covariance = self._covariances(of_chains, of_cells)
        skill_prior = np.diag(self._skill_sd**-2.0)
        following = skill_covariance @ skill_prior
        of_mean = (skill_prior - skill_prior @ following).sum(axis=0) + np.diag(_CENTRE_SD**-2.0)
        size = len(self.centre())
        mean, skills, items = self.split(np.arange(size, dtype=float))

        def placed(blocks: NDArray[Any], rows: Floats, columns: Floats) -> coo_array:
            at = np.broadcast_arrays(rows[..., None], columns[..., None, :])
            return coo_array(
                (blocks.ravel(), [each.ravel().astype(int) for each in at]), (size, size)
            )

        named = self._cells.item >= 0
        item, skill = self._cells.item[named], self._cells.group[named]
        offsetting = -item_covariance[item] @ of_cells[named, 4:, :4]
        roots = (
            placed(np.linalg.cholesky(np.linalg.inv(of_mean)), mean, mean)
            + placed(np.linalg.cholesky(skill_covariance), skills, skills)
            + placed(np.linalg.cholesky(item_covariance), items, items)
        )
        with_items = eye_array(size) + placed(offsetting, items[item], skills[skill, 4:])
        with_skills = eye_array(size) + placed(following, skills, mean)
        return with_items @ with_skills @ roots

    def estimate_spreads(self, point: Floats, of_chains: Floats, of_cells: Floats) -> None:
        mean, skills, items = self.split(point)
        skill_covariance, item_covariance = self._covariances(of_chains, of_cells)
        self._skill_sd = _spread(skills - mean, skill_covariance, self._skill_sd, _SKILL_SD)
        self._item_sd = _spread(items, item_covariance, self._item_sd, _ITEM_SD)

    def _covariances(self, of_chains: Floats, of_cells: Floats) -> tuple[Floats, Floats]:
        """Of each skill given the mean, and of each item given the skills."""
        item_prior, own, both = (
            np.diag(self._item_sd**-2.0),
            of_cells[:, 4:, 4:],
            of_cells[:, 4:, :4],
        )
        of_items = _summed(self._item_cells, own) + item_prior
        # However often an item is answered, its own effect hides that of its skill.
        hidden = both.mT @ np.linalg.solve(own + item_prior, both)
        hidden[self._cells.item < 0] = 0
        of_skills = of_chains + np.diag(self._skill_sd**-2.0)
        of_skills[:, 4:, 4:] += self.by_skill(of_cells[:, :4, :4] - hidden)
        return np.linalg.inv(of_skills), np.linalg.inv(of_items)


def _summed(owners: csr_array, of_cells: Floats) -> Floats:
    return np.reshape(owners @ of_cells.reshape(len(of_cells), -1), (-1, *of_cells.shape[1:]))


def _spread(effects: Floats, covariance: Floats, sd: Floats, guess: Floats) -> Floats:
    """MacKay's update: the effects' sum of squares over the number that the data determine."""
    determined = (1 - covariance.diagonal(axis1=1, axis2=2) / sd**2).sum(axis=0)
    squares = (effects**2).sum(axis=0) + _GUESSES_WORTH * guess**2
    return np.asarray(np.sqrt(squares / (determined + _GUESSES_WORTH)))
