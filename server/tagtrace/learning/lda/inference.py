"""Texts' mixes of topics that are already known."""

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy.sparse import csr_array

from tagtrace.learning.arrays import Floats, shares

_MAX_PASSES = 100
#: The change in a mix, summed over topics, at which it has settled.
_SETTLED = 0.001


def infer_mixes(counts: csr_array, topics: Floats, prior: Floats | float) -> Floats:
    """Each text's mix of the word distributions ``topics``, by EM.

    ``prior`` is the count with which each topic starts: one number, or a row for each text.
    """
    priors = np.full((counts.shape[0], len(topics)), prior, np.float32)
    mixes = priors.copy()
    _infer(
        counts.indptr.astype(np.uint64),
        counts.indices.astype(np.uint32),
        counts.data.astype(np.float32),
        np.ascontiguousarray(topics.T, np.float32),
        priors,
        mixes,
        np.empty(len(topics), np.float32),
    )
    return shares(mixes.astype(np.float64))


def completion_likelihood(counts: csr_array, topics: Floats, alpha: float) -> float:
    """The mean log-probability of half of each text's tokens, given the mix of the other half."""
    whole = counts.data.astype(np.int64)
    seen = counts.copy()
    # The same halves every time, so that models can be compared.
    seen.data = np.random.RandomState(0).binomial(whole, 0.5) + (counts.data - whole) / 2
    unseen = (counts - seen).tocoo()
    if not unseen.nnz:
        raise ValueError("The documents have too few words to predict any")
    mixes = infer_mixes(seen, topics, alpha)
    texts, words = unseen.coords
    chances = sum(mix[texts] * topic[words] for mix, topic in zip(mixes.T, topics, strict=True))
    return float(np.average(np.log(chances), weights=unseen.data))


@njit(cache=True, fastmath=True, error_model="numpy", nogil=True)
def _infer(
    starts: NDArray[np.uint64],
    words: NDArray[np.uint32],
    sizes: NDArray[np.float32],
    word_topics: NDArray[np.float32],
    priors: NDArray[np.float32],
    mixes: NDArray[np.float32],
    gains: NDArray[np.float32],
) -> None:
    """``mixes`` goes from the priors to the priors plus each text's tokens on each topic."""
    for d in range(len(mixes)):
        for _ in range(_MAX_PASSES):
            for k in range(len(gains)):
                gains[k] = 0
            for e in range(starts[d], starts[d + 1]):
                w, chance = words[e], np.float32(0)
                for k in range(len(gains)):
                    chance += word_topics[w, k] * mixes[d, k]
                weight = sizes[e] / chance
                for k in range(len(gains)):
                    gains[k] += word_topics[w, k] * weight
            moved = total = np.float32(0)
            for k in range(len(gains)):
                value = priors[d, k] + mixes[d, k] * gains[k]
                moved += abs(value - mixes[d, k])
                total += value
                mixes[d, k] = value
            if moved < _SETTLED * total:
                break
