"""From a notebook's paragraphs to its topics, and to the place of its text among them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment
from scipy.sparse import csr_array

from tagtrace.learning.arrays import Arrays, Floats, Ints, shares
from tagtrace.learning.placement import Placement
from tagtrace.learning.question_weights import weigh_questions
from tagtrace.learning.topic_model import TopicModel, infer_mixes
from tagtrace.learning.words import commonest_spellings, count_stems, stems_of

MAX_TOPICS = 15
MAX_VOCABULARY = 20_000
_ALPHA = 0.1
#: A page with more stems than this is cut into several documents.
_DOCUMENT_STEMS = 3000
_MIN_DOCUMENT_STEMS = 150
_MIN_DOCUMENTS = 8
#: How many stems' worth of its page's mix a paragraph starts from.
_PAGE_WEIGHT = 10.0
_RELEVANCE = 0.6
_SAME_TOPIC = 0.4


class SavedParagraph(NamedTuple):
    id: int
    page_id: int
    language: str
    text: str
    words: int


@dataclass(frozen=True)
class TopicWords(Arrays):
    vocabulary: NDArray[np.str_]
    #: Topics x vocabulary. A row sums to 1.
    distributions: Floats


class NotebookText:
    """A notebook's paragraphs, page by page in reading order."""

    def __init__(self, paragraphs: Sequence[SavedParagraph]) -> None:
        self._paragraphs = paragraphs
        self._stems = [stems_of(paragraph.text, paragraph.language) for paragraph in paragraphs]
        self._pages = np.array([paragraph.page_id for paragraph in paragraphs], dtype=np.int64)

    def fit(self) -> TopicWords | None:
        """Learn the topics. None means that the text has no usable words."""
        uses = Counter(stem for stems in self._stems for stem in stems)
        # A word used once links no two passages, but a very small notebook has few others.
        least = 2 if uses.total() >= 10 * _MIN_DOCUMENT_STEMS else 1
        vocabulary = sorted(stem for stem, n in uses.most_common(MAX_VOCABULARY) if n >= least)
        if not vocabulary:
            return None
        counts = self._documents @ count_stems(self._stems, vocabulary)
        documents = int((counts.sum(axis=1) > 0).sum())
        n_topics = min(round(1.4 * np.sqrt(documents)), MAX_TOPICS, len(vocabulary))
        model = TopicModel(n_topics, alpha=_ALPHA, random_state=0).fit(counts)
        # Repeated pages can leave a topic with no words of its own.
        used = (model.components_ - model.beta).sum(axis=1) >= 0.5
        # List the topics in the order in which the notebook comes to them.
        order = np.argsort(shares(model.transform(counts).T[used]) @ np.arange(counts.shape[0]))
        return TopicWords(np.array(vocabulary), shares(model.components_[used][order]))

    def place(self, topics: TopicWords, questions: dict[int, str]) -> Placement:
        """Place the paragraphs, and the questions given as id: prompt and right answer."""
        vocabulary = topics.vocabulary.tolist()
        counts = count_stems(self._stems, vocabulary)
        document_mixes = infer_mixes(self._documents @ counts, topics.distributions, _ALPHA)
        # A heading or a short paragraph says too little by itself.
        priors = _PAGE_WEIGHT * (self._documents.T @ document_mixes)
        mixes = infer_mixes(counts, topics.distributions, priors)

        ids = np.array([paragraph.id for paragraph in self._paragraphs])
        words = np.array([paragraph.words for paragraph in self._paragraphs])
        by_id = np.argsort(ids)
        language = Counter(paragraph.language for paragraph in self._paragraphs).most_common()[0][0]
        asked = [stems_of(questions[key], language) for key in sorted(questions)]
        weights, sources = np.empty((0, mixes.shape[1])), np.empty(0, dtype=np.int64)
        if asked:
            own_mixes = infer_mixes(count_stems(asked, vocabulary), topics.distributions, _ALPHA)
            weights, sources = weigh_questions(
                asked,
                own_mixes,
                [self._stems[row] for row in by_id],
                self._pages[by_id],
                mixes[by_id],
            )
        question_ids = np.array(sorted(questions), dtype=np.int64)
        return Placement(
            ids[by_id],
            self._pages[by_id],
            words[by_id],
            mixes[by_id],
            question_ids,
            weights,
            sources,
        )

    def top_words(self, topics: TopicWords, count: int = 10) -> list[list[str]]:
        """Each topic's words as the pages spell them: frequent in it, and rare in the others."""
        spellings = commonest_spellings(
            [paragraph.text for paragraph in self._paragraphs],
            [paragraph.language for paragraph in self._paragraphs],
        )
        overall = topics.distributions.mean(axis=0)
        relevance = np.log(topics.distributions) - (1 - _RELEVANCE) * np.log(overall)
        best = np.argsort(-relevance, axis=1, kind="stable")[:, :count]
        return [
            [spellings.get(stem, stem) for stem in stems]
            for stems in topics.vocabulary[best].tolist()
        ]

    @cached_property
    def _documents(self) -> csr_array:
        """Documents x paragraphs. A document is a page, or a part of a long or lonely one."""
        lengths = np.array([len(stems) for stems in self._stems])
        size = _DOCUMENT_STEMS
        if len(set(self._pages)) < _MIN_DOCUMENTS:
            size = np.clip(lengths.sum() // _MIN_DOCUMENTS, _MIN_DOCUMENT_STEMS, size)
        owners: list[int] = []
        for page in np.split(lengths, np.flatnonzero(np.diff(self._pages)) + 1):
            total = max(page.sum(), 1)
            parts = max(round(total / size), 1)
            part = np.minimum((np.cumsum(page) - page) * parts // total, parts - 1)
            owners.extend(part + (owners[-1] + 1 if owners else 0))
        return csr_array((np.ones(len(owners)), (owners, np.arange(len(owners)))))


def match_topics(old: TopicWords, new: TopicWords) -> dict[int, int]:
    """For each new topic that continues an old one, the old one's position."""
    in_old: Ints
    in_new: Ints
    _, in_old, in_new = np.intersect1d(old.vocabulary, new.vocabulary, return_indices=True)
    # The Bhattacharyya coefficient: 1 for equal distributions, 0 for no word in common.
    overlap = np.sqrt(new.distributions[:, in_new]) @ np.sqrt(old.distributions[:, in_old]).T
    pairs = zip(*linear_sum_assignment(overlap, maximize=True), strict=True)
    return {int(now): int(before) for now, before in pairs if overlap[now, before] >= _SAME_TOPIC}
