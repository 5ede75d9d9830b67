import numpy as np
import pandas as pd
import pytest
from scipy.sparse import eye_array
from scipy.special import expit
from sklearn.exceptions import ConvergenceWarning

from tagtrace.learning import HigherOrderKT, simulate_log
from tagtrace.learning.tracing.draws import Draws
from tagtrace.learning.tracing.mode import quietly
from tagtrace.learning.tracing.nuts import run_chains
from tests.support.tracing import SKILLS, small_log

no_warning = pytest.mark.filterwarnings("error")
few_draws = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


def from_the_prior(random, n):
    columns = {
        "a": random.uniform(0, 2.5, n),
        "b": random.normal(size=n),
        "learn": random.uniform(0, 1, n),
        "guess": random.uniform(0, 0.4, n),
        "slip": random.uniform(0, 0.4, n),
    }
    return pd.DataFrame(columns)


@no_warning
def test_the_papers_four_learn_rates_and_hidden_states_are_recovered():
    log = simulate_log(SKILLS, learners=100, attempts=100, random_state=0)
    learn = HigherOrderKT(random_state=0).sample(log, chains=2, draws=500).summary().loc["learn"]
    assert (learn["low"] < [0.8, 0.6, 0.5, 0.3]).all()
    assert (learn["high"] > [0.8, 0.6, 0.5, 0.3]).all()
    assert (learn["sd"] < 0.12).all()
    known = HigherOrderKT().fit(log).trace(log)["known_smoothed"] > 0.5
    assert (known != log["known"]).mean() < 0.6 * (~log["known"]).mean()

    # A hundred learners leave a rate of 0.8 uncertain by 0.1. More of them pin it down.
    fitted = HigherOrderKT().fit(simulate_log(SKILLS, 20_000, 20, random_state=0)).parameters_
    assert fitted["learn"].tolist() == pytest.approx([0.8, 0.6, 0.5, 0.3], abs=0.02)
    for name, error in {"a": 0.2, "b": 0.1, "guess": 0.04, "slip": 0.002}.items():
        assert fitted[name].tolist() == pytest.approx(SKILLS[name].tolist(), abs=error)


@few_draws
def test_intervals_cover_the_truth_as_often_as_they_say():
    covered = []
    for seed in range(50):
        truth = from_the_prior(np.random.default_rng(seed), 4)
        log = simulate_log(truth, learners=40, attempts=8, random_state=seed)
        draws = HigherOrderKT(random_state=seed).sample(log, chains=1, draws=300, warmup=100)
        ranks = np.array([(draws[name][0] < truth[name].to_numpy()).mean(axis=0) for name in truth])
        covered.append([np.abs(ranks - 0.5) < level / 2 for level in (0.95, 0.5)])
    wide, narrow = np.mean(covered, axis=(0, 2, 3))
    assert wide == pytest.approx(0.95, abs=0.02)
    assert narrow == pytest.approx(0.5, abs=0.05)


@no_warning
def test_draws_match_importance_sampling_from_the_papers_priors():
    answers = [[0, 0, 1, 1], [1, 1, 1], [0, 1, 0, 0, 1], [1, 0]]
    rows = [(learner, "s", y) for learner, given in enumerate(answers) for y in given]
    random, n = np.random.default_rng(0), 400_000
    prior, weights = from_the_prior(random, n), np.ones(n)
    a, b, learn, guess, slip = prior.to_numpy().T
    for given in answers:
        known = expit(1.7 * a * (random.normal(size=n) - b))
        unknown = 1 - known
        for y in given:
            known, unknown = (
                known * (1 - slip if y else slip),
                unknown * (guess if y else 1 - guess),
            )
            known, unknown = known + unknown * learn, unknown * (1 - learn)
        weights *= known + unknown
    mean = np.average(prior, axis=0, weights=weights)
    sd = np.average((prior - mean) ** 2, axis=0, weights=weights) ** 0.5

    log = pd.DataFrame(rows, columns=["learner", "skill", "correct"])
    summary = HigherOrderKT(random_state=0).sample(log, draws=1500).summary()
    assert np.abs((summary["mean"] - mean) / sd).max() < 0.06
    assert summary["sd"].to_numpy() == pytest.approx(sd, rel=0.05)


@pytest.mark.parametrize("dimensions", [3, 80])
def test_the_sampler_learns_a_scale_that_it_was_told_wrongly(dimensions):
    sd = np.geomspace(0.2, 5, dimensions)

    class Normal:
        def __call__(self, point):
            return -((point / sd) ** 2).sum() / 2, -point / sd**2

        def scale(self, point):
            return eye_array(dimensions)

    random = np.random.default_rng(0)
    found, divergences = run_chains(Normal(), 0 * sd, np.asarray, 4, 200, 1000, random, quietly)
    assert divergences == 0
    assert found.std(axis=(0, 1)) == pytest.approx(sd, rel=0.08)
    assert (found / sd).var() == pytest.approx(1, abs=0.04)


@few_draws
@pytest.mark.parametrize("extended", [False, True])
def test_draws_are_by_chain_draw_and_sorted_skill_and_can_be_repeated(extended):
    skills = SKILLS[:3].assign(slip=[0.35, 0.02, 0.2]).set_axis(["c", "a", "b"])
    log = simulate_log(skills, 30, 20, random_state=0)
    log["skill"] = pd.Categorical(log["skill"], ["b", "c", "a", "unused"])
    model, shown = HigherOrderKT(extended, random_state=1), []
    draws = model.sample(log, chains=2, draws=30, warmup=50, progress=shown.append)
    assert {name: values.shape for name, values in draws.items()} == dict.fromkeys(
        SKILLS, (2, 30, 3)
    )
    assert list(draws.skills) == ["a", "b", "c"]
    assert draws["slip"].mean(axis=(0, 1)) == pytest.approx([0.02, 0.2, 0.35], abs=0.06)
    assert shown == sorted(shown)
    assert shown[-1] > 0.98
    assert (model.sample(log, chains=2, draws=30, warmup=50)["a"] == draws["a"]).all()


def draws_of(values, divergences=0):
    return Draws([("learn", values[..., None])], pd.Index(["sums"]), divergences)


def test_the_summary_of_a_chain_whose_autocorrelation_is_known():
    values = np.random.default_rng(0).normal(size=(4, 20_000))
    for n in range(1, values.shape[1]):
        values[:, n] = 0.6 * values[:, n - 1] + 0.8 * values[:, n]
    ess = values.size * (1 - 0.6) / (1 + 0.6)
    expected = [3, 1, 3 - 1.645, 3 + 1.645, ess**-0.5, ess, 1]
    summary = draws_of(values + 3).summary(0.9).loc["learn", "sums"]
    assert list(summary.index) == ["mean", "sd", "low", "high", "mcse", "ess", "r_hat"]
    assert summary.tolist() == pytest.approx(expected, rel=0.06)


@pytest.mark.parametrize(
    ("shift", "draws", "divergences", "message"),
    [
        (2, 500, 0, r"disagree on 1 of 1 parameters. R-hat is 1.\d\d for learn of skill sums"),
        (0, 30, 0, "ESS is only"),
        (0, 500, 100, "100 transitions diverged"),
    ],
)
def test_unreliable_draws_come_with_a_warning(shift, draws, divergences, message):
    values = np.random.default_rng(0).normal(size=(4, draws))
    values[0] += shift
    with pytest.warns(ConvergenceWarning, match=message):
        draws_of(values, divergences).warn_if_unreliable()


@pytest.mark.parametrize("draws", [1, 20])
def test_sample_itself_warns_of_too_few_draws(draws):
    with pytest.warns(ConvergenceWarning, match="Take more draws"):
        HigherOrderKT(random_state=0).sample(small_log(), draws=draws, warmup=50)
