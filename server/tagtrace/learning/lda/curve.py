"""The paper's way to choose the number of topics: where held-out perplexity bends."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array
from sklearn.base import clone
from sklearn.utils import check_array, check_random_state

from tagtrace.learning.lda.merging import merge_topics
from tagtrace.learning.lda.topic_model import TopicModel

#: One document in this many is held out.
_HELD_OUT = 5


class PerplexityCurve(NamedTuple):
    n_topics: list[int]
    perplexities: list[float]
    #: The number of topics at which the curve lies furthest below the line between its ends.
    bend: int


def perplexity_curve(model: TopicModel, counts: Any, n_topics: Iterable[int]) -> PerplexityCurve:
    """The perplexity of a held-out fifth of the documents, for ``model`` at each of ``n_topics``.

    Each fit starts from the next larger one with its closest topics merged. That is quicker than
    separate fits, and the curve is not roughened by their luck.
    """
    counts = csr_array(check_array(counts, accept_sparse="csr", ensure_min_samples=_HELD_OUT))
    sizes = sorted(set(map(int, n_topics)))
    if len(sizes) < 3:
        raise ValueError("A curve needs at least three different numbers of topics")
    shuffled = check_random_state(model.random_state).permutation(counts.shape[0])
    tested, trained = np.split(shuffled, [len(shuffled) // _HELD_OUT])
    # The chance of a word that no fit has seen says nothing of its topics.
    counts = counts[:, np.flatnonzero(counts[trained].sum(axis=0))]
    perplexities: list[float] = []
    larger = None
    for size in reversed(sizes):
        start = None if larger is None else merge_topics(larger.components_, size)
        larger = clone(model).set_params(n_topics=size, init=start).fit(counts[trained])
        perplexities.insert(0, larger.perplexity(counts[tested]))
    line = np.interp(sizes, [sizes[0], sizes[-1]], [perplexities[0], perplexities[-1]])
    return PerplexityCurve(sizes, perplexities, sizes[np.argmax(line - perplexities)])
