"""Learning a notebook's topics, afresh or as the continuation of its last ones."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import TfidfTransformer

from tagtrace.learning.arrays import Arrays, Floats, Ints, shares
from tagtrace.learning.lda.curve import perplexity_curve
from tagtrace.learning.lda.inference import infer_mixes
from tagtrace.learning.lda.merging import merge_topics
from tagtrace.learning.lda.topic_model import TopicModel
from tagtrace.learning.notebook_text import ALPHA, NotebookText
from tagtrace.learning.placement import UPHEAVAL, Placement

#: Ten times the estimator's default. With less, a small notebook's topics fight over common words.
_BETA = 0.1
#: What a learner can use, however large the notebook.
_FEWEST_AUTOMATIC = 4
_MOST_AUTOMATIC = 15
#: How far below and above the automatic number a notebook that changes page by page may stray.
#: Without a surplus, a new subject would evict a small topic, and a removal merge two.
_SLACK = 1
_SURPLUS = 3
#: A new document starts a topic if its cosine with every topic is lower, and it has enough stems.
_NEW_SUBJECT = 0.3
_SEED_LENGTH = 150
#: While topics are too few, any new document starts one, unless it is this close to a topic.
_COPY = 0.9
_SAME_TOPIC = 0.55
#: A topic ends unless, in some document, it has this share of the weight of the main one.
_HOME = 0.5
_CURVE_TOPICS = (1, 2, 3, 4, 6, 8, 11, 15, 20, 26, 32, 40)
_CURVE_DOCUMENTS = range(10, 250)


@dataclass(frozen=True)
class TopicWords(Arrays):
    vocabulary: NDArray[np.str_]
    #: Topics x vocabulary. A row sums to 1.
    distributions: Floats

    def over(self, vocabulary: list[str]) -> Floats:
        """The distributions over other words. A new word is equally unlikely in every topic."""
        here: Ints
        there: Ints
        _, here, there = np.intersect1d(self.vocabulary, vocabulary, return_indices=True)
        distributions = np.full((len(self.distributions), len(vocabulary)), 1e-9)
        distributions[:, there] = self.distributions[:, here]
        return distributions

    def continued_by(self, later: TopicWords) -> dict[int, int]:
        """For each of the ``later`` topics that continues one of these, that one's row."""
        # The lengths are over all words, so a topic that has lost its own resembles no other.
        lengths = (np.linalg.norm(both.distributions, axis=1) for both in (later, self))
        cosines = later.distributions @ self.over(later.vocabulary.tolist()).T / np.outer(*lengths)
        is_same = cosines >= _SAME_TOPIC
        pairs = zip(*linear_sum_assignment(cosines * is_same, maximize=True), strict=True)
        return {int(now): int(before) for now, before in pairs if is_same[now, before]}


def learn_topics(text: NotebookText, wanted: int | None) -> Floats:
    """Topics x ``text.vocabulary``: ``wanted`` of them if the text allows, or a fitting number."""
    documents = text.documents
    topics = _fit(documents, _count(documents, wanted))
    # In the order in which the notebook comes to them. The power discounts passing mentions.
    covered = np.cumsum(shares(infer_mixes(documents, topics, ALPHA).T ** 3), axis=1)
    return topics[np.argsort((covered < 1 / 3).sum(axis=1), kind="stable")]


def continue_topics(
    text: NotebookText, wanted: int | None, last: Floats, placed: Placement
) -> Floats:
    """Refit from the ``last`` topics, so that the text that they had ``placed`` stays in them.

    New topics grow from new text, because splitting an old one would move learners' mastery.
    """
    documents = text.documents
    last, fitting = _with_homes(documents, last), _count(documents, wanted)
    least = max(fitting - _SLACK, min(fitting, _FEWEST_AUTOMATIC))
    most = min(fitting + _SURPLUS, _MOST_AUTOMATIC)
    if wanted:
        least = most = fitting
    is_new = text.share_of_documents(~np.isin(text.ids, placed.paragraph_ids)) > 0.5
    seeds = _seeds(documents, is_new, last, needed=least - len(last), room=most - len(last))
    start = merge_topics(_fold_in(documents, np.vstack([last, *seeds])), most)
    return _fit(documents, len(start), start)


def is_upheaval(text: NotebookText, last: Placement, awaited: float) -> bool:
    """Whether much has changed, counting the share of the pages that is ``awaited`` as new."""
    is_old = np.isin(text.ids, last.paragraph_ids)
    kept = text.words[is_old].sum()
    gone = 1 - kept / last.paragraph_words.sum()
    new = 1 - (1 - awaited) * kept / text.words.sum()
    # One more page never is, however small the notebook.
    is_many = awaited > 0 or len(set(text.pages[~is_old])) > 1
    return bool(gone > UPHEAVAL or (is_many and new > UPHEAVAL))


def notebook_curve(text: NotebookText) -> dict[str, Any] | None:
    """The perplexity curve of a sample of the documents. None if they are too few."""
    documents = text.documents[:: 1 + text.documents.shape[0] // _CURVE_DOCUMENTS.stop]
    if documents.shape[0] not in _CURVE_DOCUMENTS:
        return None
    sizes = [size for size in _CURVE_TOPICS if size <= 0.75 * documents.shape[0]]
    try:
        return perplexity_curve(_model(), documents, sizes)._asdict()
    except ValueError:
        # The held-out documents share no word with the rest.
        return None


def _count(documents: csr_array, wanted: int | None) -> int:
    automatic = np.clip(
        round(1.4 * np.sqrt(documents.shape[0])), _FEWEST_AUTOMATIC, _MOST_AUTOMATIC
    )
    return int(min(wanted or automatic, *documents.shape))


def _model() -> TopicModel:
    return TopicModel(alpha=ALPHA, beta=_BETA, random_state=0)


def _fit(documents: csr_array, n_topics: int, start: Floats | None = None) -> Floats:
    model = _model().set_params(n_topics=n_topics, init=start).fit(documents)
    return _with_homes(documents, shares(model.components_))


def _with_homes(documents: csr_array, topics: Floats) -> Floats:
    """Drop a topic whose pages are gone, or that has no room. It would live on stray words."""
    mixes = infer_mixes(documents, topics, ALPHA)
    return np.asarray(topics[(mixes >= _HOME * mixes.max(axis=1, keepdims=True)).any(axis=0)])


def _seeds(
    documents: csr_array, is_new: NDArray[np.bool_], last: Floats, *, needed: int, room: int
) -> list[Floats]:
    """The word distributions of the documents that are least like any topic.

    Past the number ``needed``, only a new document on a new subject is one.
    """
    lengths = documents.sum(axis=1)
    tf_idf = TfidfTransformer().fit(documents)
    weighted = tf_idf.transform(documents)
    likeness = (weighted @ tf_idf.transform(last).T).toarray().max(axis=1)
    likeness[lengths < min(_SEED_LENGTH, np.median(lengths) / 2)] = 1
    seeds: list[Floats] = []
    while len(seeds) < room:
        is_fit = likeness < _COPY if len(seeds) < needed else is_new & (likeness < _NEW_SUBJECT)
        if not is_fit.any():
            break
        # A new document first, since an old one takes its readers' progress with it.
        row = [np.where(is_fit, likeness - is_new, 1).argmin()]
        seeds.append(shares(documents[row].toarray()[0] + 1e-9))
        likeness = np.maximum(likeness, (weighted @ weighted[row].T).toarray()[:, 0])
    return seeds


def _fold_in(documents: csr_array, topics: Floats) -> Floats:
    """Topics x words counts, with each word of a document shared out by its mix of ``topics``."""
    mixes = infer_mixes(documents, topics, ALPHA)
    rows, words = documents.tocoo().coords
    scaled = documents.copy()
    scaled.data /= np.einsum("ek,ek->e", mixes[rows], topics.T[words])
    return np.asarray(topics * (scaled.T @ mixes).T)
