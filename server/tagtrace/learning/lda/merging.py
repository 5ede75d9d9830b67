"""Fewer topics from more."""

import numpy as np

from tagtrace.learning.arrays import Floats, shares


def merge_topics(topics: Floats, n_topics: int) -> Floats:
    """Add up the closest pairs of rows of topics x words counts, until ``n_topics`` are left.

    This is Ward's clustering on the roots of the distributions, with each topic weighted by its
    size. Its cost is close to the likelihood that a merge loses, and needs no logarithms.
    """
    topics, sizes, roots = topics.copy(), topics.sum(axis=1) + 1e-9, np.sqrt(shares(topics))
    costs = (1 - roots @ roots.T) * sizes * sizes[:, None] / (sizes + sizes[:, None])
    np.fill_diagonal(costs, np.inf)
    left = np.ones(len(topics), bool)
    for _ in range(len(topics) - n_topics):
        i, j = sorted(np.unravel_index(costs.argmin(), costs.shape))
        together = (sizes[i] + sizes) * costs[i] + (sizes[j] + sizes) * costs[j]
        costs[i] = costs[:, i] = (together - sizes * costs[i, j]) / (sizes[i] + sizes[j] + sizes)
        costs[j] = costs[:, j] = np.inf
        sizes[i] += sizes[j]
        topics[i] += topics[j]
        left[j] = False
    return topics[left]
