"""The paper's fit: collapsed Gibbs sampling of one topic for each token.

P(z = k | the other tokens)  ~  (N_wk + beta) (N_dk + alpha) / (N_k + W beta)
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy.sparse import csr_array

from tagtrace.learning.arrays import Floats

Tallies = NDArray[np.int32]


def fit_gibbs(
    counts: csr_array,
    start: Floats,
    alpha: float,
    beta: float,
    *,
    sweeps: int,
    random: np.random.RandomState,
) -> Floats:
    """The topics x words counts of the last sample. ``start`` is a guess at those counts."""
    _, word_topics = next(islice(samples(counts, start, alpha, beta, random), sweeps, None))
    return np.array(word_topics.T, dtype=np.float64, order="C")


def samples(
    counts: csr_array, start: Floats, alpha: float, beta: float, random: np.random.RandomState
) -> Iterator[tuple[NDArray[np.uint32], Tallies]]:
    """The chain: each token's topic, and the words x topics counts. Both change in place."""
    repeats, n_topics = counts.data.astype(np.int64), len(start)
    documents, words = (
        np.repeat(axis, repeats).astype(np.uint32) for axis in counts.tocoo().coords
    )
    # Row w of the cumulative shares lies between w and w + 1, so one search draws for all words.
    bounds = np.cumsum((start + beta).T / (start + beta).sum(axis=0)[:, None])
    drawn = np.searchsorted(bounds, words + random.random_sample(len(words)))
    topics = (drawn % n_topics).astype(np.uint32)
    word_topics, document_topics = (np.zeros((n, n_topics), np.int32) for n in counts.shape[::-1])
    np.add.at(word_topics, (words, topics), 1)
    np.add.at(document_topics, (documents, topics), 1)
    while True:
        yield topics, word_topics
        totals = word_topics.sum(axis=0) + len(word_topics) * beta
        draws = random.random_sample(len(words))
        _sweep(documents, words, topics, draws, word_topics, document_topics, totals, alpha, beta)


@njit(cache=True, fastmath=True, error_model="numpy", nogil=True)
def _sweep(
    documents: NDArray[np.uint32],
    words: NDArray[np.uint32],
    topics: NDArray[np.uint32],
    draws: Floats,
    word_topics: Tallies,
    document_topics: Tallies,
    totals: Floats,
    alpha: float,
    beta: float,
) -> None:
    inverse, weights = 1 / totals, np.empty_like(totals)

    def tally(token: int, change: int) -> None:
        k = topics[token]
        word_topics[words[token], k] += change
        document_topics[documents[token], k] += change
        totals[k] += change
        inverse[k] = 1 / totals[k]

    for token in range(len(words)):
        tally(token, -1)
        d, w, total = documents[token], words[token], 0.0
        for k in range(len(weights)):
            weights[k] = (word_topics[w, k] + beta) * (document_topics[d, k] + alpha) * inverse[k]
            total += weights[k]
        left = draws[token] * total
        for k in range(len(weights)):
            left -= weights[k]
            if left < 0:
                break
        topics[token] = k
        tally(token, 1)
