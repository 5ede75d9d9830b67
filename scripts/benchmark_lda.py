"""Time ``TopicModel`` beside tomotopy and scikit-learn, on one thread, and compare their topics.

    .venv/bin/pip install tomotopy
    .venv/bin/python -m scripts.benchmark_lda FOLDER... [--cache FILE.npz] [--part STEMS]

Every HTML page under the folders is a document. A tenth of them is held out.
"""

import argparse
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
import tomotopy
from scipy.sparse import csr_array, load_npz, save_npz, vstack
from sklearn.decomposition import LatentDirichletAllocation
from sklearn.feature_extraction.text import CountVectorizer
from threadpoolctl import threadpool_limits

from tagtrace.content.paragraphs import capture_html
from tagtrace.learning import TopicModel
from tagtrace.learning.arrays import Floats, shares
from tagtrace.learning.lda.inference import completion_likelihood
from tagtrace.learning.words import stems_of

ALPHA, BETA = 0.1, 0.01
SEEDS = 5
PARAGRAPH_STEMS = 50

#: Topics x words, and the CPU seconds that they took.
Fit = tuple[Floats, float]


def read_corpus(folders: list[Path], part: float) -> csr_array:
    documents: list[list[str]] = []
    for file in sorted(file for folder in folders for file in folder.rglob("*.html")):
        documents.append([])
        for paragraph in [] if file.is_symlink() else capture_html(file.read_bytes()).paragraphs:
            if len(documents[-1]) >= part:
                documents.append([])
            documents[-1] += stems_of(paragraph, "en")
    counter = CountVectorizer(analyzer=list, min_df=5, max_df=0.5)
    return csr_array(counter.fit_transform(stems for stems in documents if len(stems) >= 50))


def timed(action: Callable[[], object]) -> float:
    start = time.process_time()
    action()
    return time.process_time() - start


def fit_estimator(model: TopicModel | LatentDirichletAllocation, counts: csr_array) -> Fit:
    seconds = timed(partial(model.fit, counts))
    return model.components_, seconds


def fit_tomotopy(counts: csr_array, n_topics: int) -> Fit:
    """500 sweeps with its other defaults, by which it also tunes ``alpha``."""
    model = tomotopy.LDAModel(k=n_topics, alpha=ALPHA, eta=BETA, seed=0)
    for start, end in pairwise(counts.indptr):
        words = np.repeat(counts.indices[start:end], counts.data[start:end])
        model.add_doc(words.astype(str).tolist())
    seconds = timed(partial(model.train, 500, workers=1))
    topics = np.full((n_topics, counts.shape[1]), BETA)
    for k in range(n_topics):
        topics[k, list(map(int, model.used_vocabs))] = model.get_topic_word_dist(k, normalize=False)
    return topics, seconds


def coherence(topics: Floats, counts: csr_array) -> float:
    """The mean NPMI of the pairs among each topic's ten likeliest words, by documents."""
    holds = (counts > 0).astype(float).tocsc()
    first, second = np.triu_indices(10, 1)
    scores = []
    for words in np.argsort(-topics, axis=1)[:, :10]:
        chances = (holds[:, words].T @ holds[:, words]).toarray() / counts.shape[0] + 1e-12
        together, alone = chances[first, second], np.diag(chances)
        scores.append(np.log(together / alone[first] / alone[second]) / -np.log(together))
    return float(np.mean(scores))


def compare(trained: csr_array, tested: csr_array, n_topics: int, gibbs: bool) -> None:
    ours = partial(TopicModel, n_topics, alpha=ALPHA, beta=BETA)
    scikit = LatentDirichletAllocation(
        n_topics, doc_topic_prior=ALPHA, topic_word_prior=BETA, random_state=0
    )
    peer = fit_tomotopy(trained, n_topics)
    fits = {
        "tomotopy": [peer],
        "scikit-learn": [fit_estimator(scikit, trained)],
        "TopicModel": [fit_estimator(ours(random_state=seed), trained) for seed in range(SEEDS)],
    }
    if gibbs:
        fits["its Gibbs"] = [fit_estimator(ours(method="gibbs", random_state=0), trained)]
    for name, runs in fits.items():
        for topics, seconds in runs:
            perplexity = np.exp(-completion_likelihood(tested, shares(topics), ALPHA))
            print(
                f"T={n_topics:<4}{name:<14}{seconds:8.2f} s {peer[1] / seconds:6.1f}x  "
                f"perplexity {perplexity:6.1f}  NPMI {coherence(topics, trained):.3f}",
                flush=True,
            )


def scale(counts: csr_array, n_topics: int) -> None:
    for copies in (1, 10):
        corpus, model = vstack([counts] * copies), TopicModel(n_topics, random_state=0)
        tracemalloc.start()
        seconds = timed(partial(model.fit, corpus))
        gigabytes = tracemalloc.get_traced_memory()[1] / 1e9
        tracemalloc.stop()
        cost = f"{seconds:8.2f} s, {gigabytes:.2f} GB, {model.n_iter_} sweeps"
        print(f"T={n_topics:<4}corpus x{copies:<6}{cost}", flush=True)
    random = np.random.default_rng(0)
    long = counts[counts.sum(axis=1) >= PARAGRAPH_STEMS]
    paragraphs = csr_array(random.multinomial(PARAGRAPH_STEMS, shares(long[:2000].toarray())))
    each = timed(partial(model.transform, paragraphs)) / paragraphs.shape[0]
    print(
        f"T={n_topics:<4}a paragraph of {PARAGRAPH_STEMS} stems, in a batch: {1000 * each:.3f} ms"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--cache", type=Path, help="keep the counts here, or read them from here")
    parser.add_argument("--part", type=int, default=np.inf, help="cut pages after this many stems")
    parser.add_argument("--gibbs", action="store_true", help="time the paper's sampler too")
    options = parser.parse_args()
    if options.cache and options.cache.exists():
        counts = load_npz(options.cache)
    else:
        counts = read_corpus(options.folders, options.part)
        if options.cache:
            save_npz(options.cache, counts)
    print(f"{counts.shape[0]} documents, {counts.shape[1]} words, {counts.sum()} tokens")
    shuffled = np.random.default_rng(0).permutation(counts.shape[0])
    tested, trained = (counts[np.sort(rows)] for rows in np.split(shuffled, [len(shuffled) // 10]))
    with threadpool_limits(1):
        # Compilation is left out: it happens once on a machine.
        for method in ("cvb0", "gibbs"):
            TopicModel(2, method=method, max_iter=1).fit_transform(tested)
        for n_topics in (20, 100):
            compare(trained, tested, n_topics, options.gibbs)
            scale(counts, n_topics)


if __name__ == "__main__":
    main()
