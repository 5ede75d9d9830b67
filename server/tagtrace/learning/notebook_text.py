"""A notebook's text as counts of words, and its place among given topics."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array

from tagtrace.learning.arrays import Floats, Ints
from tagtrace.learning.documents import group_paragraphs
from tagtrace.learning.lda.inference import infer_mixes
from tagtrace.learning.placement import Placement
from tagtrace.learning.question_weights import weigh_questions
from tagtrace.learning.words import count_stems, page_language, stems_of

ALPHA = 0.1
MAX_VOCABULARY = 20_000
#: A word used once links no two passages, but a notebook with fewer stems has few others.
_ENOUGH_STEMS = 1500
#: Code repeats its names far more than prose does.
_CODE_WEIGHT = 0.3
#: How many stems' worth of its document's mix a paragraph starts from.
_DOCUMENT_WEIGHT = 10.0


class SavedParagraph(NamedTuple):
    id: int
    page_id: int
    #: As its page declares it.
    language: str
    kind: str
    text: str
    words: int


class NotebookText:
    """A notebook's paragraphs, page by page in reading order. Some must have usable words.

    A notebook of few pages is cut finely enough for ``n_topics``, if that is given.
    """

    def __init__(self, paragraphs: Sequence[SavedParagraph], n_topics: int | None = None) -> None:
        self.paragraphs = list(_in_their_languages(paragraphs))
        self.stems = [stems_of(paragraph.text, paragraph.language) for paragraph in self.paragraphs]
        self.ids, self.pages, self.words = (
            np.array([getattr(paragraph, name) for paragraph in paragraphs], dtype=np.int64)
            for name in ("id", "page_id", "words")
        )
        # A copy teaches nothing new, and a footer on every page would become a topic.
        firsts = {paragraph.text: row for row, paragraph in reversed(list(enumerate(paragraphs)))}
        originals = sorted(firsts.values())
        uses = Counter(chain.from_iterable(self.stems[row] for row in originals))
        if not uses:
            raise NoWordsError
        least = 2 if uses.total() >= _ENOUGH_STEMS and uses.total() > len(uses) else 1
        self.vocabulary = sorted(stem for stem, n in uses.most_common(MAX_VOCABULARY) if n >= least)
        weights = [_CODE_WEIGHT if paragraph.kind == "code" else 1.0 for paragraph in paragraphs]
        self._counts = diags_array(weights) @ count_stems(self.stems, self.vocabulary)
        is_original = np.isin(np.arange(len(paragraphs)), originals)
        original_counts = diags_array(is_original.astype(np.float64)) @ self._counts
        self._members = group_paragraphs(original_counts, self.pages, 2 * (n_topics or 0))
        documents = self._members @ original_counts
        self._filled = np.flatnonzero(documents.sum(axis=1))
        #: Documents x vocabulary: what the topics are learned from.
        self.documents: csr_array = documents[self._filled]

    def share_of_documents(self, chosen: NDArray[np.bool_]) -> Floats:
        """How much of each document the ``chosen`` paragraphs are."""
        members = self._members[self._filled]
        return np.asarray((members @ (self.words * chosen)) / (members @ self.words))

    def mixes(self, topics: Floats) -> Floats:
        """Paragraphs x topics, given the topics' distributions over the vocabulary."""
        document_mixes = infer_mixes(self._members @ self._counts, topics, ALPHA)
        # A heading or a short paragraph says too little by itself.
        priors = _DOCUMENT_WEIGHT * (self._members.T @ document_mixes)
        return infer_mixes(self._counts, topics, priors)

    def place(self, topics: Floats, mixes: Floats, questions: Mapping[int, str]) -> Placement:
        """Place the paragraphs, and the questions given as id: prompt and right answer."""
        by_id: Ints = np.argsort(self.ids)
        language = Counter(paragraph.language for paragraph in self.paragraphs).most_common()[0][0]
        asked = [stems_of(questions[key], language) for key in sorted(questions)]
        weights, sources = np.empty((0, len(topics))), np.empty(0, dtype=np.int64)
        if asked:
            own_mixes = infer_mixes(count_stems(asked, self.vocabulary), topics, ALPHA)
            stems = [self.stems[row] for row in by_id]
            weights, sources = weigh_questions(
                asked, own_mixes, stems, self.pages[by_id], mixes[by_id]
            )
        return Placement(
            self.ids[by_id],
            self.pages[by_id],
            self.words[by_id],
            mixes[by_id],
            np.array(sorted(questions), dtype=np.int64),
            weights,
            sources,
        )


class NoWordsError(ValueError):
    """The text is empty, or holds only numbers, signs and stop words."""


def _in_their_languages(paragraphs: Sequence[SavedParagraph]) -> Iterator[SavedParagraph]:
    for (_, declared), group in groupby(paragraphs, lambda p: (p.page_id, p.language)):
        page = list(group)
        language = page_language([paragraph.text for paragraph in page], declared)
        yield from (paragraph._replace(language=language) for paragraph in page)
