"""Seconds on paragraphs to reading credit, reading proportions and coverage."""

import numpy as np

from tagtrace.learning.arrays import Floats, Ints, shares
from tagtrace.learning.placement import Placement

WORDS_PER_MINUTE = 300
#: How much of a question's exposure comes from its source, and not from its topics at large.
SOURCE_WEIGHT = 0.6


def credit(seconds: Floats, words: Ints) -> Floats:
    """The words that a reader can have read in the time, and no more than there are."""
    return np.asarray(np.minimum(words, seconds * WORDS_PER_MINUTE / 60))


class ReadingHistory:
    """One learner's reading in one notebook, as it stood at any moment.

    Each record gives a row of the placement's paragraphs, seconds, and a moment. Moments count
    from 0 to ``now``, and the state at a moment includes the records of that moment.
    """

    def __init__(
        self, placement: Placement, paragraphs: Ints, moments: Ints, seconds: Floats, now: int
    ) -> None:
        self._placement = placement
        self.now = now
        order = np.lexsort((moments, paragraphs))
        paragraphs, moments, seconds = paragraphs[order], moments[order], seconds[order]
        first = np.searchsorted(paragraphs, paragraphs)
        running = np.cumsum(seconds)
        so_far = running - running[first] + seconds[first]
        words = placement.paragraph_words[paragraphs]
        gained = credit(so_far, words) - credit(so_far - seconds, words)

        self._keys = paragraphs * (now + 1) + moments
        self._credit_before = np.concatenate([[0.0], np.cumsum(gained)])
        by_moment = np.zeros((now + 1, placement.paragraph_mixes.shape[1]))
        np.add.at(by_moment, moments, gained[:, None] * placement.paragraph_mixes[paragraphs])
        self._topic_credit = np.cumsum(by_moment, axis=0)
        self._coverage = np.minimum(self._topic_credit / placement.topic_sizes, 1.0)

    @property
    def proportions(self) -> Floats:
        """The paper's r_ik: each topic's share of the credited words. All 0 before any reading."""
        return shares(self._topic_credit[-1])

    @property
    def coverage(self) -> Floats:
        """c_ik: the share of the notebook's words on each topic that has been credited."""
        return np.asarray(self._coverage[-1])

    def share_read(self, paragraphs: Ints, moments: Ints | int) -> Floats:
        start = paragraphs * (self.now + 1)
        first = np.searchsorted(self._keys, start)
        end = np.searchsorted(self._keys, start + moments, side="right")
        credited = self._credit_before[end] - self._credit_before[first]
        return np.asarray(np.minimum(credited / self._placement.paragraph_words[paragraphs], 1.0))

    def exposure(self, weights: Floats, sources: Ints, moments: Ints | int) -> Floats:
        """e_ij: how much of what each question asks about had been read, from 0 to 1."""
        of_topics = (weights * self._coverage[moments]).sum(axis=1)
        of_source = np.where(sources >= 0, self.share_read(sources, moments), of_topics)
        return np.asarray(SOURCE_WEIGHT * of_source + (1 - SOURCE_WEIGHT) * of_topics)
