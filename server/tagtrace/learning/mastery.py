"""Live mastery: the share of a topic's questions that a learner knows, with an 80% interval.

Each question is a chain of its own. It starts known with probability ``s(sum_k w_jk theta_k)``,
reading moves it towards known at the rate ``lambda``, and answers update it by Bayes' rule.
A learner's *traits* are their ``theta`` for each topic, followed by the logit of ``lambda``.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaincinv, expit

from tagtrace.learning.arrays import Floats, Ints
from tagtrace.learning.knowledge_chain import after_attempt, chance_of, given_answer
from tagtrace.learning.reading import ReadingHistory

MASTERED = 0.8
SLIP = 0.07
#: The chance of learning a fact from being shown the right answer.
LEARN = 0.3
ABILITY_MEAN = -1.0
ABILITY_SD = 0.7
TOPIC_SD = 1.1
READING_RATE_MEAN = -0.4
READING_RATE_SD = 0.8
#: The bank is a sample of the topic. These stand for the questions that nobody has written.
IMAGINED_QUESTIONS = 3
_DRAWS = 256
_INTERVAL = (0.1, 0.9)


@dataclass(frozen=True)
class Questions:
    #: Questions x topics, w_jk.
    weights: Floats
    #: The placement's row for each source paragraph, or -1.
    sources: Ints
    guess: Floats


@dataclass(frozen=True)
class Answers:
    """In the order given. Answer ``n`` came at moment ``n`` of the reading history."""

    #: Rows of ``Questions``.
    questions: Ints
    correct: NDArray[np.bool_]


@dataclass(frozen=True)
class Mastery:
    mean: Floats
    low: Floats
    high: Floats
    #: P(known) for each question.
    known: Floats


def estimate_mastery(questions: Questions, answers: Answers, reading: ReadingHistory) -> Mastery:
    """The same record and model always give the same numbers."""
    n_questions, n_topics = questions.weights.shape
    asked = answers.questions
    exposures = reading.exposure(
        questions.weights[asked], questions.sources[asked], np.arange(len(asked))
    )
    attempts = _attempts(asked)
    first = attempts[0]
    traits = _trait_draws(
        questions.weights[asked[first]],
        exposures[first],
        questions.guess[asked[first]],
        answers.correct[first],
    )

    weights = np.vstack([questions.weights, np.repeat(np.eye(n_topics), IMAGINED_QUESTIONS, 0)])
    sources = np.concatenate([questions.sources, np.full(n_topics * IMAGINED_QUESTIONS, -1)])
    rate = expit(traits[:, -1:])
    unknown = expit(-traits[:, :-1] @ weights.T)
    exposed = np.zeros(len(weights))
    for attempt in attempts:
        rows, exposure = asked[attempt], exposures[attempt]
        before = unknown[:, rows] * (1 - rate * exposure) / (1 - rate * exposed[rows])
        answered = given_answer(before, answers.correct[attempt], questions.guess[rows], SLIP)
        unknown[:, rows] = after_attempt(answered, LEARN)
        exposed[rows] = exposure
    unknown *= (1 - rate * reading.exposure(weights, sources, reading.now)) / (1 - rate * exposed)

    known = 1 - unknown
    topic_shares = weights / weights.sum(axis=0)
    expected = known @ topic_shares
    mean = expected.mean(axis=0)
    # There is doubt about the traits, and given them each question is still known or not.
    variance = expected.var(axis=0) + (known * unknown).mean(axis=0) @ topic_shares**2
    # The interval is that of the beta distribution with this mean and variance.
    size = mean * (1 - mean) / variance - 1
    low, high = (betaincinv(mean * size, (1 - mean) * size, level) for level in _INTERVAL)
    return Mastery(
        mean, np.minimum(low, mean), np.maximum(high, mean), known.mean(axis=0)[:n_questions]
    )


def _attempts(asked: Ints) -> list[Ints]:
    """The positions of every question's first attempt, then of every second attempt, and so on."""
    by_question = np.argsort(asked, kind="stable")
    numbers = np.arange(len(asked)) - np.searchsorted(asked[by_question], asked[by_question])
    by_number = by_question[np.argsort(numbers, kind="stable")]
    return np.split(by_number, np.cumsum(np.bincount(numbers))[:-1])


def _trait_draws(
    weights: Floats, exposure: Floats, guess: Floats, correct: NDArray[np.bool_]
) -> Floats:
    """Draws from the Laplace approximation to the traits' posterior, given first attempts."""
    n_topics = weights.shape[1]
    mean = np.append(np.full(n_topics, ABILITY_MEAN), READING_RATE_MEAN)
    covariance = np.diag(np.append(np.full(n_topics, TOPIC_SD**2), READING_RATE_SD**2))
    covariance[:-1, :-1] += ABILITY_SD**2
    precision = np.linalg.inv(covariance)

    def evaluate(traits: Floats) -> tuple[float, Floats, Floats]:
        """The log posterior, its gradient and its Fisher information."""
        knew, rate = expit(weights @ traits[:-1]), expit(traits[-1:])
        unknown = (1 - knew) * (1 - rate * exposure)
        right = chance_of(1, unknown, guess, SLIP)
        slopes = (1 - SLIP - guess)[:, None] * np.column_stack(
            [(unknown * knew)[:, None] * weights, (1 - knew) * exposure * rate * (1 - rate)]
        )
        scaled = slopes.T / (right * (1 - right))
        pull = precision @ (traits - mean)
        value = np.log(np.where(correct, right, 1 - right)).sum() - (traits - mean) @ pull / 2
        return value, scaled @ (correct - right) - pull, scaled @ slopes + precision

    mode = mean
    value, gradient, information = evaluate(mode)
    step = np.linalg.solve(information, gradient)
    for _ in range(100):
        if np.abs(step).max() < 1e-4:
            break
        trial = evaluate(mode + step)
        if trial[0] < value:
            step = step / 2
        else:
            mode = mode + step
            value, gradient, information = trial
            step = np.linalg.solve(information, gradient)
    root = np.linalg.cholesky(np.linalg.inv(information))
    return np.asarray(mode + _normal_draws(len(mode)) @ root.T)


@cache
def _normal_draws(dimensions: int) -> Floats:
    """Fixed draws whose mean is exactly 0 and whose covariance is exactly the identity."""
    # RandomState's stream, unlike Generator's, is the same in every version of numpy.
    half = np.random.RandomState(0).standard_normal((_DRAWS // 2, dimensions))
    draws = np.vstack([half, -half])
    return np.asarray(draws @ np.linalg.inv(np.linalg.cholesky(draws.T @ draws / _DRAWS)).T)
