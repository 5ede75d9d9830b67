"""Latent Dirichlet allocation as a scikit-learn transformer."""

import warnings
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array
from scipy.special import digamma
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.decomposition import NMF, LatentDirichletAllocation
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data

from tagtrace.learning.arrays import Floats, shares

_MAX_PASSES = 30
_SETTLED = 0.005
_INFERENCE_PASSES = 20
_INFERENCE_BATCH = 2000


class TopicModel(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """LDA on a documents x words matrix of counts, started from an NMF of its TF-IDF.

    Parameters
    ----------
    n_topics : the number of topics, T.
    alpha : the prior count of each topic in a document.
    beta : the prior count of each word in a topic.
    method : ``"variational"``, scikit-learn's batch variational Bayes.
    random_state : a seed, for a fit that can be repeated.

    Attributes
    ----------
    components_ : topics x words. A row divided by its sum is that topic's word distribution.

    Examples
    --------
    >>> counts = [[9, 8, 0, 0], [7, 9, 0, 0], [0, 0, 8, 9], [0, 0, 9, 6]]
    >>> TopicModel(2, random_state=0).fit_transform(counts).max(axis=1).round(1)
    array([1., 1., 1., 1.])
    """

    def __init__(
        self,
        n_topics: int = 10,
        *,
        alpha: float = 0.1,
        beta: float = 0.01,
        method: str = "variational",
        random_state: int | None = None,
    ) -> None:
        self.n_topics = n_topics
        self.alpha = alpha
        self.beta = beta
        self.method = method
        self.random_state = random_state

    def fit(self, counts: Any, y: None = None) -> Self:
        if self.method != "variational":
            raise ValueError(f"method must be 'variational', not {self.method!r}")
        counts = self._checked(counts, reset=True)
        # With no decay and one batch, each partial fit is one full variational pass.
        lda = LatentDirichletAllocation(
            self.n_topics,
            doc_topic_prior=self.alpha,
            topic_word_prior=self.beta,
            learning_decay=0.0,
            batch_size=counts.shape[0],
            total_samples=counts.shape[0],
            random_state=self.random_state,
        ).partial_fit(counts)
        if self.n_topics <= min(counts.shape):
            lda.components_ = start = self._start(counts)
            expected_log = digamma(start) - digamma(start.sum(axis=1, keepdims=True))
            lda.exp_dirichlet_component_ = np.exp(expected_log)
        for _ in range(_MAX_PASSES):
            before = lda.components_.copy()
            lda.partial_fit(counts)
            if np.abs(lda.components_ - before).sum() < _SETTLED * before.sum():
                break
        self.components_: Floats = lda.components_
        return self

    def transform(self, counts: Any) -> Floats:
        """Each document's mix of topics. A row sums to 1."""
        check_is_fitted(self)
        counts = self._checked(counts, reset=False)
        return infer_mixes(counts, shares(self.components_), self.alpha)

    def _checked(self, counts: Any, *, reset: bool) -> csr_array:
        counts = validate_data(self, counts, reset=reset, accept_sparse="csr", dtype=np.float64)
        check_non_negative(counts, "TopicModel")
        return csr_array(counts)

    def _start(self, counts: csr_array) -> Floats:
        """Share each word's count among the topics as NMF does. Random starts merge subjects."""
        nmf = NMF(self.n_topics, init="nndsvda", random_state=self.random_state)
        # A rough start is enough. An exact one makes NMF take the root of a rounding error.
        with (
            warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
            np.errstate(invalid="ignore"),
        ):
            strengths = nmf.fit_transform(TfidfTransformer().fit_transform(counts)).sum(axis=0)
        word_topics = shares(nmf.components_.T * strengths + 1e-9)
        return np.asarray(word_topics.T * counts.sum(axis=0) + self.beta)


def infer_mixes(counts: csr_array, topics: Floats, prior: Floats | float) -> Floats:
    """Each text's mix of the fixed word distributions ``topics``, by EM.

    ``prior`` is the count with which each topic starts: one number, or a row for each text.
    """
    priors = np.broadcast_to(prior, (counts.shape[0], len(topics)))
    mixes = shares(priors)
    for start in range(0, len(mixes), _INFERENCE_BATCH):
        batch = slice(start, start + _INFERENCE_BATCH)
        texts = counts[batch]
        owners = np.repeat(np.arange(texts.shape[0]), np.diff(texts.indptr))
        word_topics = topics.T[texts.indices]
        scaled = texts.copy()
        for _ in range(_INFERENCE_PASSES):
            scaled.data = texts.data / np.einsum("ek,ek->e", mixes[batch][owners], word_topics)
            mixes[batch] = shares(priors[batch] + mixes[batch] * (scaled @ topics.T))
    return mixes
