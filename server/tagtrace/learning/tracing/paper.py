"""Xu and Mostow's posterior, and plain knowledge tracing as the case with no proficiency.

    theta, b ~ N(0, 1)    a ~ U(0, 2.5)    learn ~ U(0, 1)    guess, slip ~ U(0, 0.4)

A point holds ``b`` as it is, and each uniform parameter as the logit of its share of its range.
"""

import numpy as np
from scipy.sparse import bsr_array, csr_array

from tagtrace.learning.arrays import Floats, Ints
from tagtrace.learning.tracing.chances import CAP, MOST_A, PARAMETERS, SCALING, bounded_expit
from tagtrace.learning.tracing.collapsed import Collapsed
from tagtrace.learning.tracing.grid import Grid
from tagtrace.learning.tracing.mode import Progress, find_mode
from tagtrace.learning.tracing.sequences import Sequences

#: The upper ends of the uniform priors. ``b`` has none, and ``knew`` takes its place in plain KT.
_CAPS = np.array([MOST_A, 1.0, 1.0, CAP, CAP])
_PRIOR_PRECISIONS = np.array([0.4, 1.0, 0.4, 0.4, 0.4])
_START = np.array([-1.0, 0.0, -1.5, 0.5, -0.5])


class PaperPosterior:
    def __init__(self, log: Sequences, pair_group: Ints, *, higher_order: bool) -> None:
        pairs = np.diff(log.pair_starts)
        typical = float(np.average(pairs, weights=pairs))
        self.grid = Grid.resolving(typical, most=128) if higher_order else Grid(1)
        self._likelihood = Collapsed(log, pair_group, self.grid)
        self._pair_group, self._higher_order = pair_group, higher_order

    def mode(self, progress: Progress) -> Floats:
        return find_mode(self, np.tile(_START, self._pair_group.max() + 1), progress)

    def weights(self, point: Floats) -> Floats:
        """Learners x nodes: the posterior of theta."""
        self(point)
        return self._likelihood.weights

    def parameters(self, point: Floats) -> dict[str, Floats]:
        columns = point.reshape(-1, 5).T
        named = {
            name: cap * bounded_expit(column)
            for name, cap, column in zip(PARAMETERS, _CAPS, columns, strict=True)
        }
        if self._higher_order:
            return named | {"b": columns[1]}
        del named["a"]
        return {"knew": named.pop("b"), **named}

    def __call__(self, point: Floats) -> tuple[float, Floats]:
        """The log density, up to a constant, and its gradient."""
        x = point.reshape(-1, 5)
        share, parameters = self._unpacked(x)
        value, gradient = self._likelihood(parameters)
        # A uniform share has the logistic density on the logit scale.
        prior, pull = -np.abs(x) - 2 * np.log1p(np.exp(-np.abs(x))), 1 - 2 * share
        if self._higher_order:
            prior[:, 1], pull[:, 1] = -(x[:, 1] ** 2) / 2, -x[:, 1]
        return value + prior.sum(), (self._chained(gradient, x, share, parameters) + pull).ravel()

    def scale(self, point: Floats) -> bsr_array:
        """A root of the covariance near the point, from each group's spread of gradients."""
        x, group = point.reshape(-1, 5), self._pair_group
        share, parameters = self._unpacked(x)
        self._likelihood(parameters)
        scores = self._chained(self._likelihood.scores, x[group], share[group], parameters[group])
        members = csr_array((np.ones(len(group)), (group, np.arange(len(group)))))
        totals = members @ scores
        scores -= (totals / np.bincount(group)[:, None])[group]
        information = np.stack([members @ (scores * scores[:, [k]]) for k in range(5)], axis=1)
        # The gradient's own size keeps a step from overshooting to where a logit is flat.
        information += (_PRIOR_PRECISIONS + np.abs(totals))[:, None] * np.eye(5)
        roots = np.linalg.cholesky(np.linalg.inv(information))
        return bsr_array((roots, np.arange(len(x)), np.arange(len(x) + 1)))

    def _unpacked(self, x: Floats) -> tuple[Floats, Floats]:
        share = bounded_expit(x)
        parameters = share * _CAPS
        parameters[:, 0] *= SCALING
        parameters[:, 1] = -parameters[:, 0] * x[:, 1] if self._higher_order else x[:, 1]
        return share, parameters

    def _chained(self, gradient: Floats, x: Floats, share: Floats, parameters: Floats) -> Floats:
        """The likelihood's gradient, carried over to the point's own coordinates."""
        chained = gradient.copy()
        chained[:, 3:] *= (1 - share[:, 3:]) / (1 - parameters[:, 3:])
        if self._higher_order:
            slope = parameters[:, 0]
            chained[:, 0] = (gradient[:, 0] - x[:, 1] * gradient[:, 1]) * slope * (1 - share[:, 0])
            chained[:, 1] *= -slope
        return chained
