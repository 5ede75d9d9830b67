"""Xu and Mostow's posterior, and plain knowledge tracing as the case with no proficiency.

    theta, b ~ N(0, 1)    a ~ U(0, 2.5)    learn ~ U(0, 1)    guess, slip ~ U(0, 0.4)

A point holds ``b`` as it is, and each uniform parameter as the logit of its share of its range.
"""

import numpy as np
from scipy.sparse import bsr_array

from tagtrace.learning.arrays import Floats, Ints
from tagtrace.learning.tracing.chances import CAP, LIMIT, MOST_A, PARAMETERS, SCALING, bounded_expit
from tagtrace.learning.tracing.collapsed import Collapsed
from tagtrace.learning.tracing.compiled import kernel
from tagtrace.learning.tracing.grid import Grid
from tagtrace.learning.tracing.mode import Progress, find_mode
from tagtrace.learning.tracing.sequences import Sequences, members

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
        n_groups = int(pair_group.max()) + 1
        self._members, self._higher_order = members(pair_group, n_groups), higher_order

    def mode(self, progress: Progress) -> Floats:
        return find_mode(self, np.tile(_START, self._members.shape[0]), progress)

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
        prior, pull, parameters, jacobians = _unpack(point.reshape(-1, 5), self._higher_order)
        value, gradient = self._likelihood(parameters)
        return value + prior, ((gradient[:, None] @ jacobians)[:, 0] + pull).ravel()

    def scale(self, point: Floats) -> bsr_array:
        """A root of the covariance near the point, from each group's spread of gradients."""
        _, _, parameters, jacobians = _unpack(point.reshape(-1, 5), self._higher_order)
        totals = self._likelihood(parameters)[1][:, None]
        scores, pairs = self._likelihood.scores, self._members
        squares = np.stack([pairs @ (scores * scores[:, [k]]) for k in range(5)], axis=1)
        squares -= totals.mT * totals / np.diff(pairs.indptr)[:, None, None]
        # The gradient's own size keeps a step from overshooting to where a logit is flat.
        damping = (_PRIOR_PRECISIONS + np.abs(totals @ jacobians)) * np.eye(5)
        roots = np.linalg.cholesky(np.linalg.inv(jacobians.mT @ squares @ jacobians + damping))
        return bsr_array((roots, np.arange(len(roots)), np.arange(len(roots) + 1)))


@kernel
def _unpack(x: Floats, higher_order: bool) -> tuple[float, Floats, Floats, Floats]:
    """The log prior and its gradient, the parameters of ``Collapsed``, and their Jacobians."""
    prior, pull, parameters = 0.0, np.empty((len(x), 5)), np.empty((len(x), 5))
    jacobians = np.zeros((len(x), 5, 5))
    for j in range(len(x)):
        for k in range(5):
            if k == 1 and higher_order:
                prior, pull[j, k] = prior - x[j, k] ** 2 / 2, -x[j, k]
                continue
            share = 1 / (1 + np.exp(-min(max(x[j, k], -LIMIT), LIMIT)))
            # A uniform share has the logistic density on the logit scale.
            prior -= abs(x[j, k]) + 2 * np.log1p(np.exp(-abs(x[j, k])))
            pull[j, k], parameters[j, k] = 1 - 2 * share, _CAPS[k] * share
            jacobians[j, k, k] = (1 - share) / (1 - parameters[j, k]) if k else 1 - share
        if higher_order:
            slope, b = SCALING * parameters[j, 0], x[j, 1]
            parameters[j, 0], parameters[j, 1] = slope, -slope * b
            jacobians[j, 0, 0] *= slope
            jacobians[j, 1, 0], jacobians[j, 1, 1] = -b * jacobians[j, 0, 0], -slope
        else:
            parameters[j, 1] = x[j, 1]
    return prior, pull, parameters, jacobians
