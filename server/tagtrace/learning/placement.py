"""Where a notebook's paragraphs and questions lie among its topics."""

from dataclasses import dataclass

import numpy as np

from tagtrace.learning.arrays import Arrays, Floats, Ints

#: Once this share of the text has come or gone, a placement is of another notebook.
UPHEAVAL = 0.3


@dataclass(frozen=True)
class Placement(Arrays):
    #: Sorted.
    paragraph_ids: Ints
    paragraph_pages: Ints
    paragraph_words: Ints
    #: Paragraphs x topics. A row sums to 1.
    paragraph_mixes: Floats
    #: Sorted.
    question_ids: Ints
    #: Questions x topics, the paper's w_jk. A row sums to 1.
    question_weights: Floats
    #: The row of each question's source paragraph, or -1 if no paragraph is good enough.
    question_sources: Ints

    @property
    def topic_sizes(self) -> Floats:
        """The notebook's words on each topic."""
        return self.paragraph_words @ self.paragraph_mixes

    def sum_by_page(self, values: Floats) -> tuple[Ints, Floats]:
        """The pages' sorted ids, and for each the sum of its paragraphs' rows of ``values``."""
        page_ids, on_page = np.unique(self.paragraph_pages, return_inverse=True)
        sums = np.zeros((len(page_ids), *values.shape[1:]))
        np.add.at(sums, on_page, values)
        return page_ids, sums

    def page_topic_words(self) -> tuple[Ints, Floats]:
        """The pages' sorted ids, and their words on each topic."""
        return self.sum_by_page(self.paragraph_words[:, None] * self.paragraph_mixes)
