"""Following each learner through their answers, forwards and then back, at every proficiency."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tagtrace.learning.arrays import Floats, Ints
from tagtrace.learning.knowledge_chain import FLOOR, after_attempt, chance_of, given_answer
from tagtrace.learning.tracing.chances import Chances
from tagtrace.learning.tracing.compiled import kernel
from tagtrace.learning.tracing.sequences import Sequences

#: Nodes with less of a learner's posterior than this are left out of the backward pass.
_NEGLIGIBLE = 1e-12


@dataclass(frozen=True)
class Cells:
    """Which row of ``Chances`` each pair and each answer uses."""

    pair_group: Ints
    row_cell: Ints
    group: Ints
    item: Ints

    @classmethod
    def of(cls, log: Sequences, pair_group: Ints, row_item: Ints) -> Cells:
        """A group is what has parameters of its own: a skill, or in one baseline a learner."""
        width = row_item.max(initial=-1) + 2
        row_cell, keys = pd.factorize(pair_group[log.pair] * width + row_item + 1)
        return cls(pair_group, row_cell, keys // width, keys % width - 1)


class Traces(NamedTuple):
    #: For each row: P(right) given the learner's earlier rows, then P(unknown) given those, given
    #: this one too, and given them all.
    predicted: Floats
    before: Floats
    filtered: Floats
    smoothed: Floats
    #: For each pair, P(unknown) after its last attempt.
    last: Floats
    #: Learners x nodes: the posterior of theta.
    weights: Floats


class Counts(NamedTuple):
    """Expected numbers at each node, given every answer."""

    #: Cells x (wrong, right) x (all, while unknown) x nodes.
    answers: Floats
    #: Groups x (at the start, at the end) x (all, unknown) x nodes.
    pairs: Floats


def follow(log: Sequences, cells: Cells, chances: Chances, start: Floats) -> tuple[Traces, Counts]:
    """``start`` is each learner's weights on the nodes, before their first row."""
    n_nodes = start.shape[1]
    predicted, before, filtered, smoothed = np.empty((4, len(log.pair)))
    last = np.empty(len(log.pair_skill))
    traces = Traces(predicted, before, filtered, smoothed, last, start.copy())
    counts = Counts(
        np.zeros((len(chances.guess), 2, 2, n_nodes)), np.zeros((len(chances.knew), 2, 2, n_nodes))
    )
    unknown = np.empty((np.diff(log.pair_starts).max(initial=0), n_nodes))
    history = np.empty((np.diff(log.row_starts).max(initial=0), n_nodes))
    rows = log.row_starts, log.pair_starts, log.pair, log.correct, cells.pair_group, cells.row_cell
    _follow(*rows, *chances, *traces, *counts, unknown, history)
    return traces, counts


@kernel
def _follow(
    row_starts: Ints,
    pair_starts: Ints,
    row_pair: Ints,
    row_correct: NDArray[np.uint8],
    pair_group: Ints,
    row_cell: Ints,
    knew: Floats,
    learn: Floats,
    guess: Floats,
    slip: Floats,
    predicted: Floats,
    before: Floats,
    filtered: Floats,
    smoothed: Floats,
    last: Floats,
    weights: Floats,
    answers: Floats,
    pairs: Floats,
    unknown: Floats,
    history: Floats,
) -> None:
    """``unknown`` (pairs x nodes) and ``history`` (rows x nodes) are room for one learner."""
    n_nodes = weights.shape[1]
    for i in range(len(weights)):
        first_row, first_pair = row_starts[i], pair_starts[i]
        for pair in range(first_pair, pair_starts[i + 1]):
            for q in range(n_nodes):
                unknown[pair - first_pair, q] = 1 - knew[pair_group[pair], q]

        total = 1.0
        for row in range(first_row, row_starts[i + 1]):
            pair, cell = row_pair[row], row_cell[row]
            total, predicted[row], before[row], filtered[row] = _step_on(
                np.float64(row_correct[row]), guess[cell], slip[cell], learn[pair_group[pair]],
                1 / total, weights[i], unknown[pair - first_pair], history[row - first_row],
            )  # fmt: skip

        low, high = n_nodes, 0
        for q in range(n_nodes):
            weights[i, q] /= total
            if weights[i, q] > _NEGLIGIBLE:
                low, high = min(low, q // 8 * 8), q // 8 * 8 + 8
        likely = weights[i, low:high]
        for pair in range(first_pair, pair_starts[i + 1]):
            j, now = pair_group[pair], unknown[pair - first_pair, low:high]
            last[pair] = _count(likely, now, pairs[j, 1, 0, low:high], pairs[j, 1, 1, low:high])
        for row in range(row_starts[i + 1] - 1, first_row - 1, -1):
            pair, counts = row_pair[row], answers[row_cell[row], row_correct[row]]
            now = unknown[pair - first_pair, low:high]
            _step_back(history[row - first_row, low:high], learn[pair_group[pair], low:high], now)
            smoothed[row] = _count(likely, now, counts[0, low:high], counts[1, low:high])
        for pair in range(first_pair, pair_starts[i + 1]):
            j, now = pair_group[pair], unknown[pair - first_pair, low:high]
            _count(likely, now, pairs[j, 0, 0, low:high], pairs[j, 0, 1, low:high])


@kernel
def _step_on(
    correct: float,
    guess: Floats,
    slip: Floats,
    learn: Floats,
    scale: float,
    weights: Floats,
    unknown: Floats,
    filtered: Floats,
) -> tuple[float, float, float, float]:
    """Take in an answer. Returns its chance, P(right), and the mean P(unknown) before and given it.

    The weights are left summing to that chance, for the next step's ``scale`` to undo.
    """
    total = right = mean_before = mean_filtered = 0.0
    for q in range(len(weights)):
        u, g, s, weight = unknown[q], guess[q], slip[q], weights[q] * scale
        right += weight * chance_of(1, u, g, s)
        mean_before += weight * u
        weight = weight * chance_of(correct, u, g, s) + FLOOR
        u = given_answer(u, correct, g, s)
        total += weight
        mean_filtered += weight * u
        weights[q], filtered[q], unknown[q] = weight, u, after_attempt(u, learn[q])
    return total, right, mean_before, mean_filtered / total


@kernel
def _step_back(filtered: Floats, learn: Floats, unknown: Floats) -> None:
    """Unknown at a step means unknown at the next one too, or learned from this very attempt."""
    for q in range(len(unknown)):
        just_learned = filtered[q] * learn[q] / (1 - after_attempt(filtered[q], learn[q]))
        unknown[q] += (1 - unknown[q]) * just_learned


@kernel
def _count(weights: Floats, unknown: Floats, of_all: Floats, of_unknown: Floats) -> float:
    """Add one case to the expected counts, and return its mean P(unknown)."""
    mean = 0.0
    for q in range(len(weights)):
        share = weights[q] * unknown[q]
        of_all[q] += weights[q]
        of_unknown[q] += share
        mean += share
    return mean
