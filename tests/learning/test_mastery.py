from itertools import product

import numpy as np
import pytest

from tagtrace.learning import mastery
from tagtrace.learning.knowledge_chain import after_attempt, given_answer
from tagtrace.learning.mastery import Answers, Questions, estimate_mastery
from tagtrace.learning.placement import Placement
from tagtrace.learning.reading import ReadingHistory

TOPICS, EACH = 4, 20
COUNT = TOPICS * EACH
#: Question n comes from paragraph n, of 50 words, and both are wholly on topic n // EACH.
WEIGHTS = np.repeat(np.eye(TOPICS), EACH, axis=0)
IDS = np.arange(COUNT)
PLACEMENT = Placement(IDS, IDS, np.full(COUNT, 50), WEIGHTS, IDS, WEIGHTS, IDS)
QUESTIONS = Questions(WEIGHTS, IDS, np.full(COUNT, 0.25))


def history(records, now, placement=PLACEMENT):
    paragraphs, moments, seconds = np.array(records, float).reshape(-1, 3).T
    return ReadingHistory(placement, paragraphs.astype(int), moments.astype(int), seconds, now)


def estimate(answers=(), reading=()):
    """From (question, correct) and (paragraph, answers given before, seconds)."""
    asked, correct = np.array(answers, int).reshape(-1, 2).T
    record = Answers(asked, correct.astype(bool))
    return estimate_mastery(QUESTIONS, record, history(reading, len(asked)))


def logistic(x):
    return 1 / (1 + np.exp(-x))


def test_proportions_and_coverage_on_a_worked_example():
    mixes = np.array([[1.0, 0.0], [0.25, 0.75], [0.0, 1.0]])
    placement = Placement(IDS[:3], IDS[:3], np.array([100, 40, 70]), mixes, IDS, WEIGHTS, IDS)
    # 4 + 6 seconds earn 50 of 100 words. A minute earns all 40, which split 10 to 30.
    reading = history([(1, 1, 60), (0, 0, 4), (0, 2, 6)], 2, placement)
    assert reading.proportions == pytest.approx([60 / 90, 30 / 90])
    assert reading.coverage == pytest.approx([60 / 110, 30 / 100])
    assert reading.share_read(np.array([0, 0, 1, 2]), np.array([1, 2, 0, 2])) == pytest.approx(
        [0.2, 0.5, 0, 0]
    )


def test_the_chain_equals_enumeration_of_its_hidden_states():
    knew, guess, slip, learn, outcomes = 0.3, 0.25, 0.1, 0.2, [False, True, True]
    joint = {False: 0.0, True: 0.0}
    for states in product([False, True], repeat=4):
        chance = knew if states[0] else 1 - knew
        for known, after, correct in zip(states, states[1:], outcomes, strict=False):
            right = 1 - slip if known else guess
            chance *= right if correct else 1 - right
            chance *= float(after) if known else learn if after else 1 - learn
        joint[states[-1]] += chance
    unknown = np.array([1 - knew])
    for correct in outcomes:
        unknown = after_attempt(given_answer(unknown, correct, guess, slip), learn)
    assert unknown[0] == pytest.approx(joint[False] / sum(joint.values()))


def test_before_any_evidence_it_is_a_wide_guess():
    guess = estimate()
    assert np.all((guess.mean > 0.2) & (guess.mean < 0.4) & (guess.high - guess.low > 0.45))


def test_reading_alone_never_reaches_mastered():
    assert estimate(reading=[(n, 0, 10**6) for n in IDS]).mean.max() < mastery.MASTERED - 0.1


def test_a_fast_scroll_earns_next_to_nothing():
    assert (estimate(reading=[(n, 0, 0.1) for n in IDS]).mean - estimate().mean).max() < 0.005


def test_new_reading_never_lowers_mastery():
    random = np.random.default_rng(0)
    answers, reading = [], []
    for _ in range(60):
        answers.append((random.integers(COUNT), random.integers(2)))
        before = estimate(answers, reading).mean
        reading.append((random.integers(COUNT), len(answers), random.exponential(8)))
        assert np.all(estimate(answers, reading).mean >= before - 1e-12)


def test_batching_makes_no_difference():
    whole = estimate([(0, 1)], [(0, 0, 6), (1, 1, 8)])
    pieces = estimate([(0, 1)], [(1, 1, 5), (0, 0, 2), (0, 0, 4), (1, 1, 3)])
    assert pieces.mean == pytest.approx(whole.mean)


def test_repeats_speak_of_that_question_only_and_stay_finite():
    once, drilled = estimate([(0, 0)]), estimate([(0, 0)] + [(0, 1)] * 3000)
    assert drilled.known[0] == pytest.approx(1)
    assert drilled.known[1:] == pytest.approx(once.known[1:])


def test_knowing_every_question_is_mastery_with_a_narrow_interval():
    result = estimate([(n, 1) for n in range(EACH)])
    assert result.low[0] > mastery.MASTERED
    assert result.mean[1:].max() < mastery.MASTERED


def test_intervals_cover_simulated_learners_who_follow_the_model():
    random = np.random.default_rng(0)
    inside, errors, prior_errors = [], [], []
    for _ in range(300):
        ability = random.normal(mastery.ABILITY_MEAN, mastery.ABILITY_SD)
        ability += random.normal(0, mastery.TOPIC_SD, TOPICS)
        rate = logistic(random.normal(mastery.READING_RATE_MEAN, mastery.READING_RATE_SD))
        read = WEIGHTS @ random.integers(2, size=TOPICS) > 0
        known = random.random(COUNT) < logistic(WEIGHTS @ ability)
        known |= read & (random.random(COUNT) < rate)
        answers = []
        for n in random.choice(COUNT, 30, replace=False):
            answers.append((n, random.random() < (1 - mastery.SLIP if known[n] else 0.25)))
            known[n] |= random.random() < mastery.LEARN
        reading = [(n, 0, 60) for n in IDS[read]]
        result, truth = estimate(answers, reading), known @ WEIGHTS / EACH
        inside.extend((result.low <= truth) & (truth <= result.high))
        errors.extend(result.mean - truth)
        prior_errors.extend(estimate(reading=reading).mean - truth)
    assert 0.72 < np.mean(inside) < 0.88
    assert abs(np.mean(errors)) < 0.03
    assert np.std(errors) < 0.75 * np.std(prior_errors)
