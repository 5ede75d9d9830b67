"""The kernels against enumeration, and their gradients against finite differences."""

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from scipy.stats import logistic, norm

from tagtrace.learning import HigherOrderKT, KnowledgeTracing, simulate_log
from tagtrace.learning.tracing.extended import ExtendedPosterior
from tagtrace.learning.tracing.mode import quietly
from tagtrace.learning.tracing.paper import PaperPosterior
from tagtrace.learning.tracing.sequences import Sequences
from tests.support.tracing import SKILLS, THETA, joint, log_likelihood, small_log


def posterior_of(kind, log):
    rows = Sequences.of(log)
    if kind == "extended":
        return ExtendedPosterior(rows)
    group = rows.pair_learner if kind == "per learner" else rows.pair_skill
    return PaperPosterior(rows, group, higher_order=kind == "paper")


def ragged_log():
    """More pairs than advance side by side, some of them long enough to need rescaling."""
    log = simulate_log(SKILLS.assign(slip=0.4, guess=0.4), 80, 400, random_state=0)
    attempt = log.groupby(["learner", "skill"]).cumcount()
    log = log[attempt <= (log["learner"] * 37 + log["skill"] * 101) % 400]
    return log.assign(item=np.where(log.index % 7, log.index % 5, np.nan))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", ["paper", "per skill"])
def test_the_posterior_is_enumeration_times_the_papers_priors(kind, seed):
    log = small_log(seed)
    posterior, point = posterior_of(kind, log), np.random.default_rng(seed).normal(size=(3, 5))
    parameters = pd.DataFrame(posterior.parameters(point.ravel()), sorted(set(log["skill"])))
    priors = logistic.logpdf(point)
    if kind == "paper":
        priors[:, 1] = norm.logpdf(point[:, 1]) - norm.logpdf(0)
    expected = log_likelihood(log, parameters) + priors.sum()
    assert posterior(point.ravel())[0] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("kind", ["paper", "per skill", "per learner", "extended"])
@pytest.mark.parametrize("make_log", [small_log, ragged_log])
def test_the_gradient_matches_finite_differences(kind, make_log):
    posterior, random = posterior_of(kind, make_log()), np.random.default_rng(0)
    mode = posterior.mode(quietly)
    point = mode + 0.3 * random.normal(size=len(mode))
    checked = random.permutation(len(point))[:50]
    steps = 1e-5 * np.eye(len(point))[checked]
    differences = [
        (posterior(point + step)[0] - posterior(point - step)[0]) / 2e-5 for step in steps
    ]
    assert posterior(point)[1][checked] == pytest.approx(differences, rel=1e-4, abs=1e-4)


def test_the_fast_likelihood_is_the_product_of_the_predictions():
    log = ragged_log()
    posterior = posterior_of("paper", log)
    point = posterior.mode(quietly).reshape(-1, 5)
    priors = logistic.logpdf(np.delete(point, 1, axis=1)).sum() - (point[:, 1] ** 2).sum() / 2
    chance = HigherOrderKT().fit(log).predict_proba(log, from_posterior=False)
    expected = np.log(np.where(log["correct"], chance, 1 - chance)).sum()
    assert posterior(point.ravel())[0] - priors == pytest.approx(expected, abs=1e-6)


def test_fit_finds_the_mode_that_a_search_without_gradients_finds():
    log = simulate_log(SKILLS[3:], 200, 8, random_state=0)
    posterior = posterior_of("paper", log)
    options = {"xtol": 1e-8, "ftol": 1e-14}
    best = minimize(lambda x: -posterior(x)[0], np.zeros(5), method="Powell", options=options)
    expected = pd.DataFrame(posterior.parameters(best.x)).to_numpy()
    assert HigherOrderKT().fit(log).parameters_.to_numpy() == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize(
    "model", [HigherOrderKT(), HigherOrderKT(True), KnowledgeTracing()], ids=str
)
def test_every_traced_chance_equals_enumeration(model):
    model.fit(small_log(1, rows=600, learners=40))
    log = small_log(2, rows=8, learners=1)
    parameters, extended = model.parameters_, getattr(model, "extended", False)
    items = model.items_ if extended else None

    def chance(rows, known=None):
        return joint(rows, parameters, items, known).sum()

    traced, attempts = model.trace(log), log.groupby("skill").cumcount()
    for n, row in log.iterrows():
        state = row["skill"], attempts[n]
        either = [log[: n + 1].assign(correct=[*log["correct"][:n], y]) for y in (0, 1)]
        expected = {
            "attempt": attempts[n] + 1,
            "known_before": sum(chance(rows, state) for rows in either) / chance(log[:n]),
            "known_filtered": chance(log[: n + 1], state) / chance(log[: n + 1]),
            "known_smoothed": chance(log, state) / chance(log),
        }
        if not extended:
            expected["predicted"] = chance(either[1]) / chance(log[:n])
        assert traced.loc[n, list(expected)].to_dict() == pytest.approx(expected, abs=1e-4)
    for (_, skill), pair in model.mastery(log).iterrows():
        answers = log.loc[log["skill"] == skill, "correct"]
        known = chance(log, (skill, len(answers))) / chance(log)
        assert pair.tolist() == pytest.approx([len(answers), answers.sum(), known], abs=1e-4)


@pytest.mark.parametrize("extended", [False, True])
def test_proficiency_is_the_posterior_of_theta(extended):
    log = small_log(3)
    model = HigherOrderKT(extended).fit(log)
    for learner, rows in log.groupby("learner"):
        weights = joint(rows, model.parameters_, model.items_ if extended else None)
        mean = np.average(THETA, weights=weights)
        sd = np.average((THETA - mean) ** 2, weights=weights) ** 0.5
        assert model.learners_.loc[learner].tolist() == pytest.approx([mean, sd], abs=1e-3)
        assert model.proficiency(rows).loc[learner].tolist() == pytest.approx([mean, sd], abs=1e-3)
