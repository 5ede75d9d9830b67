"""The logistic layer, which corrects the chain's prediction from the learner's recent answers.

    logit P(right) = the chain's logit + weights[situation] . features + three small offsets

It sees what the chain cannot: forgetting, a bad day, a second try at an item. It does not touch
P(known).
"""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit, logit

from tagtrace.learning.arrays import Floats, Ints
from tagtrace.learning.tracing.chances import bounded_expit
from tagtrace.learning.tracing.compiled import kernel
from tagtrace.learning.tracing.filtering import Traces
from tagtrace.learning.tracing.sequences import Sequences

#: How much of a residual is left one answer later.
_DECAYS = np.array([0.0, 0.5, 0.8, 0.95, 0.99])
_PER_SCOPE = len(_DECAYS) + 4
N_FEATURES = 3 + 3 * _PER_SCOPE
#: Whether the learner's last row was this same question, by whether it was right.
N_SITUATIONS = 4
N_OFFSETS = 3
#: The precisions of the normal priors on weights and on offsets.
_WEIGHT_PRIOR, _OFFSET_PRIOR = 20.0, 15.0
#: An offset with fewer rows than this could not move far from 0, so it is not kept.
_FEWEST_ROWS = 5
#: About how much skills differ in the logit of a right answer.
_SKILL_SD = 0.7
_PASSES = 7
_CHUNK = 4096


class Inputs(NamedTuple):
    chain: Floats
    situation: Ints
    features: NDArray[np.float32]
    #: For each kind of offset, the key of each row's.
    keys: list[Ints]


def inputs_of(
    log: Sequences, traces: Traces, skill: Ints, item: Ints, n_skills: int, n_items: int
) -> Inputs:
    """``skill`` and ``item`` are each row's positions in the fitted model, or -1."""
    correct = log.correct.astype(np.int64)
    predicted = traces.predicted
    chain, learner = logit(predicted), log.pair_learner[log.pair]
    # A question is an item, or in a model without items a skill. A missing item never recurs.
    own_question = log.pair
    if n_items:
        named = learner * len(log.items) + log.item
        own_question = pd.factorize(np.where(log.item < 0, -1 - np.arange(len(named)), named))[0]
    features = np.zeros((len(chain), N_FEATURES), np.float32)
    features[:, 0], features[:, 1], features[:, 2] = 1, chain, traces.before
    patterns = np.empty((3, len(chain)), np.int64)
    for k, (scope, kept) in enumerate([(learner, 1), (log.pair, 3), (own_question, 2)]):
        _look_back(scope, correct, predicted, kept, features, 3 + k * _PER_SCOPE, patterns[k])

    question = 1 + np.where(item < 0, skill, n_skills + item)
    is_first = patterns[0] == 1
    previous = np.where(is_first, 0, np.roll(question, 1))
    repeats = ~is_first & (own_question == np.roll(own_question, 1))
    keys = [
        (skill + 1) * 16 + patterns[1],
        question * 8 + patterns[2],
        (question * 2**24 + previous) * 4 + patterns[0],
    ]
    return Inputs(chain, 2 * repeats + (patterns[0] == 3), features, keys)


def as_if_unseen(log: Sequences, predicted: Floats, item_sd: float) -> Floats:
    """The chain's predictions for its own log, less what each learner's answers did to the fit.

    A rare item's ease is mostly the answers that it is to predict, and a layer that learned from
    that would trust the chain too far. One Newton step takes the learner out of item and skill.
    """
    learner, logits = log.pair_learner[log.pair], logit(predicted)
    residuals, information = log.correct - predicted, predicted * (1 - predicted)
    variances: list[Any] = [item_sd**2 * (log.item >= 0), _SKILL_SD**2]
    for owner, variance in zip([log.item + 1, log.pair_skill[log.pair]], variances, strict=True):
        own = pd.factorize(owner * len(log.learners) + learner)[0]
        others = np.bincount(owner, information)[owner] - np.bincount(own, information)[own]
        logits -= np.bincount(own, residuals)[own] * variance / (1 + others * variance)
    return bounded_expit(logits)


@dataclass(frozen=True)
class Layer:
    #: Situations x features.
    weights: Floats
    #: Each feature's least and greatest value in the fit. It is held between them.
    bounds: Floats
    #: By key: for the skill and the last three answers on it, for the question and the last two
    #: answers to it, and for the question, the one before it and the answer to that.
    offsets: list[pd.Series]

    @classmethod
    def fitted(cls, inputs: Inputs, correct: NDArray[np.uint8]) -> Self:
        """The posterior mode, by Newton steps on the weights and each kind of offset in turn."""
        logits, weights = inputs.chain.copy(), np.zeros((N_SITUATIONS, N_FEATURES))
        chunks = [
            np.array_split(rows, 1 + len(rows) // _CHUNK)
            for rows in (np.flatnonzero(inputs.situation == k) for k in range(N_SITUATIONS))
        ]
        coded = [pd.factorize(keys) for keys in inputs.keys]
        kept = [np.bincount(codes) >= _FEWEST_ROWS for codes, _ in coded]
        offsets = [np.zeros(len(keys)) for _, keys in coded]
        for _ in range(_PASSES):
            for situation, parts in zip(weights, chunks, strict=True):
                gradient, information = (
                    -_WEIGHT_PRIOR * situation,
                    _WEIGHT_PRIOR * np.eye(N_FEATURES),
                )
                for rows in parts:
                    chance, features = expit(logits[rows]), inputs.features[rows].astype(float)
                    gradient += (correct[rows] - chance) @ features
                    information += (features.T * (chance * (1 - chance))) @ features
                step = np.linalg.solve(information, gradient)
                # Where the chain is sure and wrong, a whole step would overshoot.
                step /= max(1, float(np.linalg.norm(step)))
                situation += step
                for rows in parts:
                    logits[rows] += inputs.features[rows] @ step
            for (codes, _), used, offset in zip(coded, kept, offsets, strict=True):
                chance = expit(logits)
                pull = np.bincount(codes, correct - chance) - _OFFSET_PRIOR * offset
                curvature = np.bincount(codes, chance * (1 - chance)) + _OFFSET_PRIOR
                step = used * np.clip(pull / curvature, -1, 1)
                offset += step
                logits += step[codes]
        return cls(
            weights,
            np.array([inputs.features.min(axis=0), inputs.features.max(axis=0)], float),
            [
                pd.Series(offset[used], keys[used])
                for (_, keys), used, offset in zip(coded, kept, offsets, strict=True)
            ],
        )

    def predict(self, inputs: Inputs) -> Floats:
        logits = inputs.chain.copy()
        for first in range(0, len(logits), _CHUNK):
            rows = slice(first, first + _CHUNK)
            features = np.clip(inputs.features[rows], *self.bounds)
            logits[rows] += (features * self.weights[inputs.situation[rows]]).sum(axis=1)
        for offsets, keys in zip(self.offsets, inputs.keys, strict=True):
            logits += offsets.reindex(keys, fill_value=0.0).to_numpy()
        return bounded_expit(logits)


@kernel
def _look_back(
    scope: Ints,
    correct: Ints,
    predicted: Floats,
    kept: int,
    features: NDArray[np.float32],
    first: int,
    patterns: Ints,
) -> None:
    """Describe the earlier rows of each row's scope, in the columns from ``first`` on.

    The features are the decayed sums of residuals, scaled to one variance; the log counts of
    wrong and right answers; whether there is any; and how near the last is. A pattern is a 1 and
    then, as bits, up to ``kept`` of the latest answers.
    """
    n_decays, n_scopes = len(_DECAYS), 0
    for s in scope:
        n_scopes = max(n_scopes, s + 1)
    sums, latest = np.zeros((n_scopes, n_decays + 2)), np.zeros((n_scopes, 2), np.int64)
    for row in range(len(scope)):
        s = scope[row]
        pattern = max(latest[s, 1], 1)
        if pattern > 1:
            for k in range(n_decays):
                features[row, first + k] = sums[s, k] * np.sqrt(1 - _DECAYS[k] ** 2)
            features[row, first + n_decays] = np.log(1 + sums[s, n_decays])
            features[row, first + n_decays + 1] = np.log(1 + sums[s, n_decays + 1])
            features[row, first + n_decays + 2] = 1
            features[row, first + n_decays + 3] = 1 / np.sqrt(row - latest[s, 0])
        patterns[row] = pattern
        for k in range(n_decays):
            sums[s, k] = _DECAYS[k] * sums[s, k] + correct[row] - predicted[row]
        sums[s, n_decays + correct[row]] += 1
        pattern = 2 * pattern + correct[row]
        if pattern >> (kept + 1):
            pattern = (1 << kept) + pattern % (1 << kept)
        latest[s, 0], latest[s, 1] = row, pattern
