"""Where a notebook's paragraphs and questions lie among its topics."""

from dataclasses import dataclass

from tagtrace.learning.arrays import Arrays, Floats, Ints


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
