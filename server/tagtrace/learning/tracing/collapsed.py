"""The likelihood of the paper's model and its gradient, with states and ``theta`` summed out.

A pair's likelihood is linear in ``knew``, and nothing else in it depends on ``theta``. So each
chain is run once, from even odds, and the result is reweighted for every proficiency.
"""

import numpy as np
from numpy.typing import NDArray

from tagtrace.learning.arrays import Floats, Ints
from tagtrace.learning.knowledge_chain import after_attempt, chance_of, given_answer
from tagtrace.learning.tracing.chances import LIMIT
from tagtrace.learning.tracing.compiled import kernel
from tagtrace.learning.tracing.grid import Grid
from tagtrace.learning.tracing.sequences import Sequences, starts_of

#: Pairs of like length advance side by side, this many at a time, to fill the vector registers.
#: With a power of two, their arrays would compete for the same lines of the cache.
_BLOCK = 264
#: A running product is moved into its logarithm below this, which is tested every few factors.
_SMALL = 1e-100
_FACTORS = 16


class Collapsed:
    def __init__(self, log: Sequences, pair_group: Ints, grid: Grid) -> None:
        lengths = np.bincount(log.pair)
        self._by_length = np.argsort(-lengths, kind="stable")
        block, lane = np.divmod(np.argsort(self._by_length), _BLOCK)
        self._block_starts = starts_of(lengths[self._by_length[::_BLOCK]])
        step = self._block_starts[block][log.pair] + log.steps
        self._step_starts = starts_of(np.bincount(step))
        self._answers = np.empty_like(log.correct)
        self._answers[self._step_starts[step] + lane[log.pair]] = log.correct
        self._pair_starts, self._pair_group, self._grid = log.pair_starts, pair_group, grid
        self._chains = np.empty((len(lengths), 6))
        #: Each pair's share of the last gradient.
        self.scores = np.empty((len(lengths), 5))
        #: Learners x nodes: the posterior of theta under the last parameters.
        self.weights = np.empty((len(log.learners), grid.size))

    def __call__(self, parameters: Floats) -> tuple[float, Floats]:
        """``parameters`` is groups x (slope and intercept of logit knew, learn, guess, slip).

        The gradient is in the first two, and in the logits of the other three.
        """
        gradient = np.zeros(parameters.shape)
        value = _run_chains(
            self._answers, self._step_starts, self._block_starts, self._by_length,
            self._pair_group, parameters, self._chains,
        )  # fmt: skip
        value += _weigh_learners(
            self._pair_starts, self._pair_group, parameters, self._chains,
            self._grid.nodes, self._grid.prior, self.weights, self.scores, gradient,
        )  # fmt: skip
        return value, gradient


@kernel
def _run_chains(
    answers: NDArray[np.uint8],
    step_starts: Ints,
    block_starts: Ints,
    by_length: Ints,
    pair_group: Ints,
    parameters: Floats,
    chains: Floats,
) -> float:
    """The log-likelihood if every pair started at even odds.

    A row of ``chains`` becomes: P(it started unknown), P(it was learned), the expected right and
    wrong answers while unknown, and all its right and wrong answers.
    """
    lanes = np.empty((10, _BLOCK))
    learn, guess, slip, unknown, product = lanes[0], lanes[1], lanes[2], lanes[3], lanes[4]
    steps, rights = lanes[5], lanes[6]
    learned, early_steps, early_rights = lanes[7], lanes[8], lanes[9]
    value = 0.0
    for block in range(len(block_starts) - 1):
        members = by_length[block * _BLOCK : (block + 1) * _BLOCK]
        for k in range(len(members)):
            j = pair_group[members[k]]
            learn[k], guess[k], slip[k] = parameters[j, 2], parameters[j, 3], parameters[j, 4]
            unknown[k], product[k] = 0.5, 1.0
            learned[k] = rights[k] = early_rights[k] = early_steps[k] = 0.0
        for step in range(block_starts[block], block_starts[block + 1]):
            given = answers[step_starts[step] : step_starts[step + 1]]
            done = step - block_starts[block] + 1
            for k in range(len(given)):
                correct, u, g, s = np.float64(given[k]), unknown[k], guess[k], slip[k]
                chance, u = chance_of(correct, u, g, s), given_answer(u, correct, g, s)
                # The paths that are known by now are reweighted. The one that learns here joins.
                kept, joining = chance_of(correct, 0, g, s) / chance, u * learn[k]
                rights[k] += correct
                steps[k] = done
                learned[k] = learned[k] * kept + joining
                early_rights[k] = early_rights[k] * kept + joining * rights[k]
                early_steps[k] = early_steps[k] * kept + joining * done
                unknown[k] = after_attempt(u, learn[k])
                product[k] *= chance
            if done % _FACTORS == 0:
                for k in range(len(given)):
                    if product[k] < _SMALL:
                        value += np.log(product[k])
                        product[k] = 1.0
        for k in range(len(members)):
            pair, u = members[k], unknown[k]
            chains[pair, 0], chains[pair, 1] = learned[k] + u, learned[k]
            chains[pair, 2] = early_rights[k] + u * rights[k]
            chains[pair, 3] = early_steps[k] + u * steps[k] - chains[pair, 2]
            chains[pair, 4], chains[pair, 5] = rights[k], steps[k] - rights[k]
            value += np.log(2 * product[k])
    return value


@kernel
def _weigh_learners(
    pair_starts: Ints,
    pair_group: Ints,
    parameters: Floats,
    chains: Floats,
    nodes: Floats,
    prior: Floats,
    posteriors: Floats,
    scores: Floats,
    gradient: Floats,
) -> float:
    """What the true starts add to the log-likelihood. The gradient is by Fisher's identity."""
    n_nodes = len(nodes)
    knew = np.empty((len(parameters), n_nodes))
    for j in range(len(parameters)):
        for q in range(n_nodes):
            line = min(max(parameters[j, 0] * nodes[q] + parameters[j, 1], -LIMIT), LIMIT)
            knew[j, q] = 1 / (1 + np.exp(-line))
    value = 0.0
    for i in range(len(posteriors)):
        weights = posteriors[i]
        for q in range(n_nodes):
            weights[q] = prior[q]
        for pair in range(pair_starts[i], pair_starts[i + 1]):
            j, r = pair_group[pair], chains[pair, 0]
            for q in range(n_nodes):
                weights[q] *= r + knew[j, q] * (1 - 2 * r)
            if (pair_starts[i + 1] - 1 - pair) % _FACTORS == 0:
                total = 0.0
                for q in range(n_nodes):
                    total += weights[q]
                for q in range(n_nodes):
                    weights[q] = weights[q] / total + _SMALL
                value += np.log(total)

        for pair in range(pair_starts[i], pair_starts[i + 1]):
            j, r = pair_group[pair], chains[pair, 0]
            # ``weight`` turns an expectation from even odds into one from the true start.
            weight = level = slope = 0.0
            for q in range(n_nodes):
                share = weights[q] * (1 - knew[j, q]) / (r + knew[j, q] * (1 - 2 * r))
                weight += share
                level += share * knew[j, q]
                slope += share * knew[j, q] * nodes[q]
            right, wrong = weight * chains[pair, 2], weight * chains[pair, 3]
            known_right, known_wrong = chains[pair, 4] - right, chains[pair, 5] - wrong
            scores[pair, 0], scores[pair, 1] = slope * (1 - 2 * r), level * (1 - 2 * r)
            scores[pair, 2] = weight * chains[pair, 1] - parameters[j, 2] * (right + wrong)
            scores[pair, 3] = right - parameters[j, 3] * (right + wrong)
            scores[pair, 4] = known_wrong - parameters[j, 4] * (known_right + known_wrong)
            for k in range(5):
                gradient[j, k] += scores[pair, k]
    return value
