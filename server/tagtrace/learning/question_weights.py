"""A question's topic weights and source, from a search of the notebook's paragraphs."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from tagtrace.learning.arrays import Floats, Ints, shares
from tagtrace.learning.words import count_stems

_HITS = 10
_SATURATION = 1.2
_LENGTH_WEIGHT = 0.75
#: The share of a question's words, weighted by rarity, that its source must hold.
_SOURCE_SHARE = 0.15


def weigh_questions(
    questions: Sequence[list[str]],
    own_mixes: Floats,
    paragraphs: Sequence[list[str]],
    pages: Ints,
    paragraph_mixes: Floats,
) -> tuple[Floats, Ints]:
    """The weights w_jk, and each question's source as a row of ``paragraphs`` or -1.

    One sentence is too short to show its topics. So the weights are half the question's own mix
    and half that of the ten best paragraphs, each scored by its own BM25 plus its page's.
    """
    weights = own_mixes.copy()
    sources = np.full(len(questions), -1)
    vocabulary = sorted({stem for question in questions for stem in question})
    if not vocabulary:
        return weights, sources
    counts = count_stems(paragraphs, vocabulary)
    lengths = np.array([len(paragraph) for paragraph in paragraphs], dtype=np.float64)
    page_rows = np.unique(pages, return_inverse=True)[1]
    on_page = csr_array((np.ones(len(pages)), (page_rows, np.arange(len(pages)))))
    paragraph_scores = _bm25(counts, lengths).tocsc()
    page_scores = _bm25(on_page @ counts, on_page @ lengths).tocsc()
    rarity = _rarity(counts)

    asked = count_stems(questions, vocabulary)
    for row, words in enumerate(np.split(asked.indices, asked.indptr[1:-1])):
        scores = paragraph_scores[:, words].sum(axis=1)
        scores += (scores > 0) * page_scores[:, words].sum(axis=1)[page_rows]
        hits = np.argsort(-scores, kind="stable")[:_HITS]
        if scores[hits[0]] == 0:
            continue
        weights[row] = (own_mixes[row] + shares(scores[hits]) @ paragraph_mixes[hits]) / 2
        held = np.intersect1d(words, counts[hits[:1]].indices)
        if rarity[held].sum() >= _SOURCE_SHARE * rarity[words].sum():
            sources[row] = hits[0]
    return weights, sources


def _rarity(counts: csr_array) -> Floats:
    holders = np.bincount(counts.indices, minlength=counts.shape[1])
    return np.asarray(np.log1p((counts.shape[0] - holders + 0.5) / (holders + 0.5)))


def _bm25(counts: csr_array, lengths: Floats) -> csr_array:
    """What each word adds to each text's score."""
    stretch = 1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * lengths / lengths.mean()
    damping = _SATURATION * np.repeat(stretch, np.diff(counts.indptr))
    scores = counts.copy()
    scores.data *= _rarity(counts)[counts.indices] * (_SATURATION + 1) / (counts.data + damping)
    return scores
