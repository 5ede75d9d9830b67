"""First guesses at the topics x words counts. A random start merges subjects and splits others."""

import warnings

import numpy as np
from scipy.sparse import csr_array
from sklearn import config_context
from sklearn.decomposition import NMF
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import normalize

from tagtrace.learning.arrays import Floats, shares
from tagtrace.learning.lda.cvb0 import fit_cvb0, padded
from tagtrace.learning.lda.merging import merge_topics

#: Beyond this many entries x topics, NMF costs several times the fit.
_SMALL = 2_000_000
#: More passes, up to scikit-learn's 200, give no better topics.
_NMF_PASSES = 30
_SPARE_TOPICS = 20
_CLUSTERING_PASSES = 3
#: Clusters only point the way. At full weight they would hold each document to one topic.
_CLUSTER_WEIGHT = 0.1


def first_guess(
    counts: csr_array, n_topics: int, alpha: float, beta: float, random: np.random.RandomState
) -> Floats:
    if counts.nnz * n_topics <= _SMALL and n_topics <= min(counts.shape):
        start = _factorised(counts, n_topics, random)
        # NMF divides by 0 if the counts have a lower rank than it is asked for.
        if np.isfinite(start).all():
            return start
    # Sweeps never part two subjects that share a topic, so begin with topics to spare.
    clusters = _clustered(counts, widest(n_topics), random)
    # With few topics, one wrong merge costs more and a sweep less.
    sweeps = 5 if n_topics <= 2 * _SPARE_TOPICS else 3
    rough, _ = fit_cvb0(
        counts, clusters, alpha, beta, max_sweeps=sweeps, tolerance=0, random=random
    )
    return merge_topics(rough, n_topics)


def widest(n_topics: int) -> int:
    """The most topics that the start holds at once."""
    return padded(n_topics + min(n_topics, _SPARE_TOPICS))


def _factorised(counts: csr_array, n_topics: int, random: np.random.RandomState) -> Floats:
    """Share each word's count among the topics as an NMF of the TF-IDF does."""
    nmf = NMF(n_topics, init="nndsvda", max_iter=_NMF_PASSES, random_state=random)
    # A rough start is enough. An exact one makes NMF take the root of a rounding error.
    with (
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
        np.errstate(invalid="ignore", divide="ignore"),
        config_context(transform_output="default"),
    ):
        strengths = nmf.fit_transform(TfidfTransformer().fit_transform(counts)).sum(axis=0)
    word_topics = shares(nmf.components_.T * strengths + 1e-9)
    return np.asarray(word_topics.T * counts.sum(axis=0))


def _clustered(counts: csr_array, n_topics: int, random: np.random.RandomState) -> Floats:
    """Sum the documents of each cluster of a spherical k-means that favours long ones."""
    n_documents, n_words = counts.shape
    rarity = np.log((1 + n_documents) / np.bincount(counts.indices, minlength=n_words).clip(1))
    points = counts.astype(np.float32)
    points.data = np.sqrt(points.data) * rarity.astype(np.float32)[points.indices]
    points = normalize(points, copy=False)
    weights = np.sqrt(counts.sum(axis=1))

    def sums(values: Floats, rows: csr_array) -> Floats:
        members = csr_array((values, (nearest, np.arange(n_documents))), (n_topics, n_documents))
        return np.asarray((members @ rows).toarray())

    too_few = bool(np.count_nonzero(weights) < n_topics)
    centres = points[random.choice(n_documents, n_topics, too_few, shares(weights))].toarray()
    for _ in range(_CLUSTERING_PASSES):
        nearest = (points @ centres.T).argmax(axis=1)
        centres = normalize(sums(weights.astype(np.float32), points))
    # The noise sets apart the topics of empty clusters.
    noise = random.random_sample((n_topics, n_words)) * 0.01
    return _CLUSTER_WEIGHT * (sums(np.ones(n_documents), counts) + noise)
