"""The fast fit: zeroth-order collapsed variational Bayes (CVB0), over-relaxed.

Each *entry*, a word's count in a document, has a responsibility ``g`` for each topic::

    new_k  ~  (N_wk - e g_k + beta) (N_dk - min(e, 3) g_k + alpha) / (N_k + W beta)
    g      <- normalise(max(0, 1.9 new - 0.9 g))

``e`` is how much of the entry is left out of its own evidence.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy.sparse import csr_array

from tagtrace.learning.arrays import Floats

Singles = NDArray[np.float32]

RELAXATION = 1.9
#: Entries that are updated together. Alone, each would wait for the sums of the one before.
BLOCK = 8
#: The sweeps for which the start stays in the counts, while the documents' mixes form.
_GUIDED_SWEEPS = 2
#: The most tokens that are left out of a document's mix. More make the topics less coherent.
_FEW = np.float32(3)
#: The number of floats in a vector register.
_LANES = 8


def padded(n_topics: int) -> int:
    return -(-n_topics // _LANES) * _LANES


def fit_cvb0(
    counts: csr_array,
    start: Floats,
    alpha: float,
    beta: float,
    *,
    max_sweeps: int,
    tolerance: float,
    random: np.random.RandomState,
) -> tuple[Floats, int]:
    """The topics x words counts, and the sweeps taken. ``start`` is a guess at those counts."""
    (n_documents, n_words), n_topics = counts.shape, len(start)
    starts, words = counts.indptr.astype(np.uint64), counts.indices.astype(np.uint32)
    sizes = counts.data.astype(np.float32)
    # Leaving out a whole count keeps long documents from owning topics. But with few documents
    # or few words, what remains is too little to go by, so then only one token is left out.
    left_out = np.minimum(sizes, np.float32(max(1, min(counts.shape) / 200) ** 2))
    responsibilities, word_topics, document_topics, work = (
        _zeros(rows, padded(n_topics)) for rows in (len(words), n_words, n_documents, BLOCK + 3)
    )
    word_topics[:, :n_topics] = start.T
    order = random.permutation(n_documents).astype(np.uint32)
    evidence = np.empty_like(sizes)
    likelihoods = []
    for done in range(1, max_sweeps + 1):
        totals = word_topics.sum(axis=0, dtype=np.float64)[:n_topics] + n_words * beta
        sweep(
            order, starts, words, sizes, left_out,
            responsibilities, word_topics, document_topics, totals,
            np.float32(alpha), np.float32(beta), evidence, work[3:], *work[:3],
        )  # fmt: skip
        if done == min(_GUIDED_SWEEPS, max_sweeps):
            word_topics[:, :n_topics] -= start.T
        elif done > _GUIDED_SWEEPS:
            # Up to a constant, this is the log-likelihood of a token that was left out.
            likelihoods.append(np.average(np.log(evidence), weights=sizes))
            # Over two sweeps, because over-relaxation swings from side to side.
            if len(likelihoods) > 2 and abs(likelihoods[-1] - likelihoods[-3]) < 2 * tolerance:
                break
    return np.maximum(word_topics.T[:n_topics], 0, dtype=np.float64, order="C"), done


def _zeros(rows: int, width: int) -> Singles:
    """Aligned, because vectors that straddle cache lines make a sweep a fifth slower."""
    memory = np.zeros(rows * width + _LANES, np.float32)
    skip = -memory.ctypes.data // memory.itemsize % _LANES
    return memory[skip : skip + rows * width].reshape(rows, width)


@njit(cache=True, fastmath=True, error_model="numpy", nogil=True)
def sweep(
    order: NDArray[np.uint32],
    starts: NDArray[np.uint64],
    words: NDArray[np.uint32],
    sizes: Singles,
    left_out: Singles,
    g: Singles,
    word_topics: Singles,
    document_topics: Singles,
    totals: Floats,
    alpha: np.float32,
    beta: np.float32,
    evidence: Singles,
    new: Singles,
    scales: Singles,
    mix: Singles,
    inverse: Singles,
) -> None:
    """Update every entry in place, and set ``evidence`` to the sum of each one's ``new``.

    ``totals`` is ``N_k + W beta``, without the padding. The last four arrays are room to work
    in: making them here would double the time to compile. Indices are unsigned, which spares a
    test for negative ones.
    """
    # The same number, but now the compiler knows that no scalar remainder is left.
    width = g.shape[1] // _LANES * _LANES
    zero, lag = np.float32(0), np.float32(1 - 1 / RELAXATION)
    for d in order:
        for k in range(width):
            mix[k] = document_topics[d, k]
            inverse[k] = 1 / totals[k] if k < len(totals) else 0
        end = starts[d + np.uint32(1)]
        for first in range(starts[d], end, np.uint64(BLOCK)):
            block = range(first, min(first + np.uint64(BLOCK), end))
            for e in block:
                w, own, few, total = words[e], left_out[e], min(left_out[e], _FEW), zero
                for k in range(width):
                    of_word = max(word_topics[w, k] - own * g[e, k] + beta, beta)
                    value = of_word * max(mix[k] - few * g[e, k] + alpha, alpha) * inverse[k]
                    new[e - first, k] = value
                    total += value
                evidence[e] = total
            for e in block:
                pull, total = lag * evidence[e], zero
                for k in range(width):
                    value = max(new[e - first, k] - pull * g[e, k], zero)
                    new[e - first, k] = value
                    total += value
                scales[e - first] = np.float32(1) / total
            for e in block:
                w, size, scale = words[e], sizes[e], scales[e - first]
                for k in range(width):
                    value = new[e - first, k] * scale
                    change = size * (value - g[e, k])
                    g[e, k] = value
                    word_topics[w, k] += change
                    mix[k] += change
        for k in range(len(totals)):
            totals[k] += mix[k] - document_topics[d, k]
            document_topics[d, k] = mix[k]
