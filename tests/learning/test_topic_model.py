import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment
from scipy.sparse import csr_matrix
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.pipeline import make_pipeline

from tagtrace.learning import TopicModel


def test_planted_topics_and_mixes_are_recovered():
    random = np.random.default_rng(0)
    topics = random.dirichlet(np.full(300, 0.05), 4)
    mixes = random.dirichlet(np.full(4, 0.2), 120)
    counts = csr_matrix([random.multinomial(400, mix @ topics) for mix in mixes])
    model = TopicModel(4, random_state=0).fit(counts)
    found = model.components_ / model.components_.sum(axis=1, keepdims=True)
    distance = np.abs(topics[:, None] - found).sum(axis=2) / 2
    planted, matched = linear_sum_assignment(distance)
    assert distance[planted, matched].max() < 0.08
    assert np.abs(model.transform(counts)[:, matched] - mixes).mean() < 0.03
    assert np.array_equal(clone(model).fit(counts).components_, model.components_)


def test_it_works_in_a_pipeline_and_gives_unknown_text_the_prior():
    pipeline = make_pipeline(CountVectorizer(), TopicModel(2, random_state=0))
    pipeline.fit(["yeast dough dough", "dough yeast", "steel blade", "blade blade steel"])
    bread, knife, unknown = pipeline.transform(["dough", "steel", "zebra"])
    assert bread.argmax() != knife.argmax()
    assert unknown.tolist() == [0.5, 0.5]


def test_bad_arguments_are_refused():
    with pytest.raises(ValueError, match="method"):
        TopicModel(2, method="guess").fit([[1, 2], [2, 1]])
    with pytest.raises(ValueError, match="Negative"):
        TopicModel(2).fit([[1, -2], [2, 1]])
