"""Each compiled loop beside a plain statement of the same step."""

from collections import Counter
from itertools import islice, product

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.special import gammaln

from tagtrace.learning.lda import cvb0, gibbs
from tagtrace.learning.lda.inference import infer_mixes
from tagtrace.learning.lda.merging import merge_topics

ALPHA, BETA = 0.3, 0.05


def plain_cvb0(counts, start, order, sweeps, most_left_out):
    n_topics, n_words = start.shape
    g = np.zeros((*counts.shape, n_topics))
    for sweep in range(sweeps):
        guide = start.T if sweep < 2 else 0
        for d in order:
            of_words = guide + np.einsum("dw,dwk->wk", counts, g)
            totals = of_words.sum(axis=0) + n_words * BETA
            words = np.flatnonzero(counts[d])
            for block in np.split(words, range(8, len(words), 8)):
                old, e = g[d, block], np.minimum(counts[d, block], most_left_out)[:, None]
                of_document = counts[d] @ g[d] - np.minimum(e, 3) * old
                new = (of_words[block] - e * old + BETA) * (of_document + ALPHA) / totals
                relaxed = np.maximum(1.9 * new / new.sum(axis=1)[:, None] - 0.9 * old, 0)
                g[d, block] = relaxed / relaxed.sum(axis=1)[:, None]
    return np.einsum("dw,dwk->kw", counts, g)


@pytest.mark.parametrize(
    ("shape", "n_topics", "most_left_out"),
    [((12, 30), 3, 1), ((12, 30), 8, 1), ((12, 30), 41, 1), ((400, 30), 2, 1), ((400, 420), 2, 4)],
)
def test_cvb0_makes_the_stated_update(shape, n_topics, most_left_out):
    random = np.random.default_rng(0)
    counts = (random.geometric(0.35, shape) - 1.0) * (random.random(shape) < 30 / shape[1])
    counts[3] = 0
    start = random.gamma(1, 3, (n_topics, shape[1]))
    order = np.random.RandomState(1).permutation(shape[0])
    found, _ = cvb0.fit_cvb0(
        csr_array(counts),
        start,
        ALPHA,
        BETA,
        max_sweeps=4,
        tolerance=0,
        random=np.random.RandomState(1),
    )
    expected = plain_cvb0(counts, start, order, 4, most_left_out)
    assert found == pytest.approx(expected, rel=1e-3, abs=2e-3)


def test_gibbs_visits_each_assignment_as_often_as_enumeration_says():
    counts = np.array([[2, 1, 0], [0, 1, 1]])
    documents, words = [0, 0, 0, 1, 1], [0, 0, 1, 1, 2]
    exact = {}
    for topics in product(range(3), repeat=5):
        of_words, of_documents = np.zeros((3, 3)), np.zeros((3, 2))
        np.add.at(of_words, (topics, words), 1)
        np.add.at(of_documents, (topics, documents), 1)
        exact[topics] = np.exp(
            gammaln(of_words + 0.4).sum()
            - gammaln(of_words.sum(axis=1) + 3 * 0.4).sum()
            + gammaln(of_documents + ALPHA).sum()
        )
    chain = gibbs.samples(csr_array(counts), np.zeros((3, 3)), ALPHA, 0.4, np.random.RandomState(0))
    visits = Counter(tuple(topics.tolist()) for topics, _ in islice(chain, 100, 150_100))
    total = sum(exact.values())
    distance = sum(abs(visits[state] / 150_000 - exact[state] / total) for state in exact) / 2
    assert distance < 0.02


def test_inference_finds_the_fixed_point_of_em():
    random = np.random.default_rng(0)
    topics = random.dirichlet(np.full(40, 0.2), 5) + 1e-6
    counts = random.poisson(0.7, (20, 40)).astype(float)
    priors = random.uniform(0.1, 2, (20, 5))
    mixes = np.full((20, 5), 0.2)
    for _ in range(2000):
        mixes = priors + mixes * ((counts / (mixes @ topics)) @ topics.T)
        mixes /= mixes.sum(axis=1, keepdims=True)
    assert infer_mixes(csr_array(counts), topics, priors) == pytest.approx(mixes, abs=0.005)


def test_merging_joins_the_topics_that_are_alike():
    topics = np.array([[9, 1, 0, 0], [0, 0, 50, 40], [80, 20, 0, 0], [0, 1, 4, 5], [0, 70, 0, 0.0]])
    assert merge_topics(topics, 3).tolist() == [[89, 21, 0, 0], [0, 1, 54, 45], [0, 70, 0, 0]]
    assert merge_topics(topics, 1).tolist() == [topics.sum(axis=0).tolist()]
    assert merge_topics(topics, 9).tolist() == topics.tolist()
