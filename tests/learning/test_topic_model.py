import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment
from scipy.sparse import coo_array, csr_matrix, eye_array
from sklearn import config_context
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

from tagtrace.learning import TopicModel, perplexity_curve


def planted(n_topics=4, n_documents=120, n_words=300):
    random = np.random.default_rng(0)
    topics = random.dirichlet(np.full(n_words, 0.05), n_topics)
    mixes = random.dirichlet(np.full(n_topics, 0.8 / n_topics), n_documents)
    return csr_matrix(random.multinomial(400, mixes @ topics)), topics, mixes


@pytest.mark.parametrize(
    ("method", "size"), [("cvb0", (4, 120)), ("gibbs", (4, 120)), ("cvb0", (20, 1500, 1000))]
)
def test_planted_topics_and_mixes_are_recovered(method, size):
    counts, topics, mixes = planted(*size)
    model = TopicModel(len(topics), method=method, random_state=0).fit(counts)
    found = model.components_ / model.components_.sum(axis=1, keepdims=True)
    distance = np.abs(topics[:, None] - found).sum(axis=2) / 2
    true, matched = linear_sum_assignment(distance)
    assert distance[true, matched].max() < 0.08
    assert np.abs(model.transform(counts)[:, matched] - mixes).sum(axis=1).mean() < 0.12
    assert (model.components_ - 0.01).sum(axis=0) == pytest.approx(counts.sum(axis=0).A1, abs=0.1)
    assert np.array_equal(clone(model).fit(counts).components_, model.components_)


def test_most_seeds_recover_the_bars_of_griffiths_and_steyvers():
    rows, columns = np.repeat(np.eye(5), 5, axis=1), np.tile(np.eye(5), 5)
    bars, random = np.vstack([rows, columns]) / 5, np.random.default_rng(0)
    counts = random.multinomial(100, random.dirichlet(np.ones(10), 2000) @ bars)
    recovered = 0
    for seed in range(10):
        found = TopicModel(np.uint8(10), alpha=1, beta=1, random_state=seed).fit(counts).components_
        leading = {frozenset(np.argsort(-topic)[:5]) for topic in found}
        recovered += leading == {frozenset(np.flatnonzero(bar)) for bar in bars}
    assert recovered > 5


def test_it_follows_scikit_learns_conventions():
    check_estimator(TopicModel(3), on_skip=None)


def test_it_works_in_a_pipeline_and_gives_unknown_text_the_prior():
    pipeline = make_pipeline(CountVectorizer(), TopicModel(2, random_state=0))
    pipeline.fit(["yeast dough dough", "dough yeast", "steel blade", "blade blade steel"])
    bread, knife, unknown = pipeline.transform(["dough", "steel", "zebra"])
    assert bread.argmax() != knife.argmax()
    assert unknown.tolist() == [0.5, 0.5]
    assert pipeline.get_feature_names_out().tolist() == ["topicmodel0", "topicmodel1"]


def test_a_fit_is_the_same_when_scikit_learn_is_set_to_give_data_frames():
    counts, *_ = planted(n_documents=20, n_words=400)
    with config_context(transform_output="pandas"):
        found = TopicModel(3, random_state=0).fit(counts).components_
    assert (found == TopicModel(3, random_state=0).fit(counts).components_).all()


def test_the_papers_settings_scale_with_topics_and_words():
    counts, *_ = planted(n_documents=5, n_words=400)
    model = TopicModel(25, alpha="paper", beta="paper", method="gibbs").fit(counts)
    assert (model.alpha_, model.beta_, model.n_iter_) == (2, 0.5, 500)


def test_a_fit_stops_when_it_has_converged():
    counts, *_ = planted()
    poor = np.random.default_rng(0).uniform(1, 2, (4, 300))
    slow = TopicModel(4, init=poor, random_state=0).fit(counts)
    again = TopicModel(4, init=slow.components_, random_state=0).fit(counts)
    assert again.n_iter_ < slow.n_iter_ < 50
    assert np.abs(again.transform(counts) - slow.transform(counts)).max() < 0.05


def test_perplexity_is_that_of_the_true_model_and_picks_its_size():
    counts, topics, mixes = planted(n_documents=300)
    tested = counts[250:].toarray()
    true = np.exp(-(tested * np.log(mixes[250:] @ topics + 1e-300)).sum() / tested.sum())
    model = TopicModel(4, random_state=0).fit(counts[:250])
    assert model.perplexity(tested) == pytest.approx(true, rel=0.04)
    search = GridSearchCV(TopicModel(random_state=0), {"n_topics": [1, 2, 4]}, cv=2).fit(counts)
    assert search.best_params_ == {"n_topics": 4}


def test_the_curve_bends_at_the_planted_number():
    counts, *_ = planted(6, 200)
    curve = perplexity_curve(TopicModel(random_state=0), counts, range(1, 16))
    assert (curve.n_topics, curve.bend) == (list(range(1, 16)), 6)
    assert curve.perplexities[:6] == sorted(curve.perplexities[:6], reverse=True)


@pytest.mark.parametrize("method", ["cvb0", "gibbs"])
@pytest.mark.parametrize(
    "counts",
    [
        [[1]],
        [[3, 0], [0, 0]],
        [[2, 2]] * 30,
        [[10**5, 1], [0, 1]],
        np.eye(7),
        np.diag([1, 1] + [0] * 8),
    ],
    ids=["one word", "empty document", "copies", "huge count", "nothing shared", "low rank"],
)
def test_a_degenerate_corpus_gives_proper_mixes(counts, method):
    for n_topics in (1, 2, 9):
        mixes = TopicModel(n_topics, method=method, max_iter=20).fit_transform(counts)
        assert (mixes > 0).all()
        assert mixes.sum(axis=1) == pytest.approx(1)


def test_repeated_entries_add_up_and_the_input_is_left_alone():
    repeated = csr_matrix(([1.0, 2, 0, 4], [1, 1, 0, 0], [0, 3, 4]))
    model = TopicModel(2, random_state=0)
    expected = clone(model).fit(coo_array([[0, 3], [4, 0]])).components_
    assert np.array_equal(model.fit(repeated).components_, expected)
    assert repeated.data.tolist() == [1, 2, 0, 4]


@pytest.mark.parametrize(
    ("options", "counts", "message"),
    [
        ({"method": "guess"}, [[1, 2]], "method"),
        ({"n_topics": 0}, [[1, 2]], "n_topics"),
        ({"alpha": np.ones(10)}, [[1, 2]], "alpha"),
        ({"alpha": 0}, [[1, 2]], "alpha"),
        ({"beta": float("nan")}, [[1, 2]], "beta"),
        ({"init": [[1, 2, 3]]}, [[1, 2]], "init"),
        ({}, [[1, -2]], "Negative"),
        ({}, [[0, 0]], "no words"),
        ({"method": "gibbs"}, [[0.5, 1]], "whole counts"),
        ({"method": "gibbs"}, [[10**9, 1]], "limit is 8"),
        ({"n_topics": 5000}, eye_array(10**5), "limit is 8"),
    ],
)
def test_bad_arguments_are_refused(options, counts, message):
    with pytest.raises(ValueError, match=message):
        TopicModel(**options).fit(counts)
