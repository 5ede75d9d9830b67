import doctest
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.metrics import log_loss

from tagtrace.learning import HigherOrderKT, KnowledgeTracing, MajorityClass, simulate_log
from tagtrace.learning.tracing import model as model_module
from tests.support.tracing import SKILLS, small_log

pytestmark = pytest.mark.filterwarnings("error")
MODELS = [
    HigherOrderKT(),
    HigherOrderKT(extended=True),
    KnowledgeTracing(),
    KnowledgeTracing("learner"),
    MajorityClass(),
]


@pytest.fixture(params=MODELS, ids=str)
def model(request):
    return clone(request.param)


def answers(given, learner="new", skill="sums", item=0):
    return pd.DataFrame({"learner": learner, "skill": skill, "item": item, "correct": given})


def test_a_prediction_never_depends_on_its_own_or_a_later_answer(model):
    model.fit(small_log(0, rows=900, learners=4))
    log = small_log(1, rows=60, learners=6)
    whole = model.predict_proba(log)
    for n in range(len(log)):
        flipped = log.assign(correct=log["correct"] ^ (log.index >= n))
        assert (model.predict_proba(flipped)[: n + 1] == whole[: n + 1]).all()
        assert model.predict_proba(log[: n + 1]) == pytest.approx(whole[: n + 1], abs=1e-12)


def test_learners_do_not_affect_each_other_and_the_index_does_not_matter(model):
    log = small_log(1, rows=200, learners=6)
    whole = pd.Series(model.fit(log).predict_proba(log))
    for _, rows in log.groupby("learner"):
        alone = model.predict_proba(rows.set_axis([0] * len(rows)))
        assert alone == pytest.approx(whole[rows.index].to_numpy(), abs=1e-12)


@pytest.mark.parametrize("given", [[1] * 10_000, [0] * 10_000])
def test_ten_thousand_like_answers_in_a_row_stay_finite(model, given):
    run = answers(given)
    for fitted_on in (small_log(), run):
        traced = model.fit(fitted_on).trace(run)
        assert np.isfinite(model.parameters_.to_numpy()).all()
        assert traced["predicted"].between(0, 1, inclusive="neither").all()
        assert traced.filter(like="known").stack().between(0, 1).all()


def test_ten_thousand_right_answers_can_still_be_outweighed():
    model = HigherOrderKT().fit(simulate_log(SKILLS[3:], random_state=0))
    known = model.trace(answers([1] * 10_000 + [0] * 20_000, skill=3))["known_filtered"]
    assert known[9_999] == 1
    assert known.iloc[-1] < 0.5


@pytest.mark.parametrize("extended", [False, True])
def test_a_long_run_of_right_answers_ends_in_mastery(extended):
    model = HigherOrderKT(extended).fit(simulate_log(SKILLS, 30, 10, random_state=0))
    run = answers([1] * 10_000, skill=0)
    assert model.mastery(run)["known"].item() == pytest.approx(1)
    assert model.predict_proba(run)[-1] > 0.85


def test_one_row_can_be_fitted_and_none_predicted(model):
    model.fit(answers([1]))
    assert 0.01 < model.predict_proba(answers([0]))[0] < 0.99
    assert model.predict_proba(answers([1])[:0]).shape == (0,)
    assert model.trace(answers([1])[:0]).empty
    assert model.mastery(answers([1])[:0]).empty


def test_a_fitted_learner_starts_from_their_posterior():
    log = simulate_log(SKILLS, 200, 6, random_state=0)
    seen = (log["skill"] != 2) | (log["learner"] >= 50)
    model = HigherOrderKT().fit(log[seen])
    in_one_go = pd.concat([log[seen], log[~seen]])
    expected = model.predict_proba(in_one_go, from_posterior=False)[seen.sum() :]
    assert model.predict_proba(log[~seen]) == pytest.approx(expected, abs=1e-4)
    assert expected[::6].std() > 0.05
    assert np.ptp(model.predict_proba(log[~seen], from_posterior=False)[::6]) == 0


def test_an_unseen_skill_is_typical_and_an_unseen_item_average():
    alike = pd.concat([SKILLS[3:]] * 3, ignore_index=True)
    log = simulate_log(alike, 2000, 8, random_state=0)
    model = HigherOrderKT(extended=True).fit(log.assign(item=log.index % 20))
    given = [0, 1, 0, 1, 1]
    seen = model.trace(answers(given, skill=0, item=range(5)))
    for skill, item in [("new", range(5)), (0, list("abcde")), (0, None)]:
        traced = model.trace(answers(given, skill=skill, item=item))
        assert traced.to_numpy() == pytest.approx(seen.to_numpy(), abs=0.07)
    assert traced.equals(model.trace(answers(given, skill=0).drop(columns="item")))


@pytest.mark.parametrize("kind", [str, float, "category", "Int64", object])
def test_ids_are_the_same_however_they_were_read(kind):
    log = simulate_log(SKILLS, 20, 5, random_state=0)
    log["item"] = log.index % 3
    model = HigherOrderKT(extended=True).fit(log)
    other = log.astype({"learner": kind, "skill": kind, "item": kind, "correct": bool})
    assert model.predict_proba(other) == pytest.approx(model.predict_proba(log), abs=1e-12)


def test_the_extended_model_finds_item_effects_and_a_faster_learners_rate():
    random = np.random.default_rng(0)
    skills = SKILLS.assign(learn=0.15, learn_slope=0.8, guess_slope=0.5, gap_slope=0.2)
    log = simulate_log(skills, 1500, 15, random_state=0)
    fitted = HigherOrderKT(extended=True).fit(log).parameters_
    assert fitted["learn_slope"].mean() == pytest.approx(0.8, abs=0.2)
    assert fitted["guess_slope"].mean() == pytest.approx(0.5, abs=0.15)
    assert fitted["learn"].tolist() == pytest.approx([0.15] * 4, abs=0.03)

    ease, log["item"] = random.normal(size=30), random.integers(30, size=len(log))
    odds = np.exp(3 * log["known"] - 1 + ease[log["item"]]) + 1.5 * log["known"]
    log["correct"] = random.random(len(log)) < odds / (1 + odds)
    model = HigherOrderKT(extended=True).fit(log)
    assert model.items_["ease"].to_numpy() == pytest.approx(ease - ease.mean(), abs=0.25)
    known = model.trace(log)["known_smoothed"]
    calibration = log["known"].groupby(pd.cut(known, [-1, 0.2, 0.8, 1]), observed=True).mean()
    assert calibration.tolist() == pytest.approx([0.04, 0.5, 0.97], abs=0.05)


def test_a_run_of_wrong_answers_is_not_mastery_even_where_everyone_improves_a_little():
    log, random = simulate_log(SKILLS, 300, 20, random_state=0), np.random.default_rng(0)
    warmed_up = log.groupby(["learner", "skill"]).cumcount() > 1
    log["correct"] = random.random(len(log)) < expit(1.5 * warmed_up - 2 + log["theta"] / 2)
    model = HigherOrderKT(extended=True).fit(log)
    assert model.mastery(answers([0] * 20, skill=0))["known"].item() < 0.1


def test_on_an_easy_test_those_who_answer_right_are_those_who_know():
    log = simulate_log(pd.concat([SKILLS] * 10, ignore_index=True), 500, 1, random_state=0)
    log["correct"] = np.random.default_rng(0).random(len(log)) < expit(2 + log["theta"])
    mastery = HigherOrderKT(extended=True).fit(log).mastery(log)
    assert mastery.loc[mastery["right"] == 1, "known"].mean() > 0.7


def test_rows_without_the_items_that_were_fitted_are_still_calibrated():
    log, random = simulate_log(SKILLS, 500, 10, random_state=0), np.random.default_rng(0)
    log["item"] = log["skill"] * 3 + random.integers(3, size=len(log))
    repeat = log.duplicated(["learner", "item"])
    log["correct"] = random.random(len(log)) < np.where(repeat, 0.8, 0.2)
    predicted = HigherOrderKT(extended=True).fit(log).predict_proba(log.drop(columns="item"))
    assert predicted.mean() == pytest.approx(log["correct"].mean(), abs=0.02)


def test_ids_saved_as_floats_match_but_never_at_the_cost_of_an_exact_match():
    log = simulate_log(SKILLS.set_axis(["1.0", "2", "3", "3.0"]), 20, 5, random_state=0)
    model = HigherOrderKT().fit(log)
    first = [
        model.predict_proba(answers([1], skill=skill))[0]
        for skill in ["1.0", 1, "2", "2.0", "3", "3.0", "new"]
    ]
    assert first[0] == first[1] != first[2] == first[3]
    assert len({*first[4:], first[0], first[2]}) == 5


def test_the_layer_learns_what_the_chain_cannot():
    log = simulate_log(SKILLS, 600, 10, random_state=0)
    # Half of the answers copy the one before, whatever the skill.
    copied = np.random.default_rng(0).random(len(log)) < 0.5
    log["correct"] = log["correct"].mask(copied).ffill().fillna(0)
    train, test = log[log["learner"] < 400], log[log["learner"] >= 400]
    plain, extended = (
        log_loss(test["correct"], HigherOrderKT(each).fit(train).predict_proba(test))
        for each in (False, True)
    )
    assert extended < plain - 0.08


def test_items_that_are_seen_once_do_not_make_the_layer_overconfident():
    log, random = simulate_log(SKILLS, 300, 6, random_state=0), np.random.default_rng(0)
    log["item"] = random.integers(2000, size=len(log))
    log["correct"] = random.random(len(log)) < expit(random.normal(size=2000)[log["item"]])
    train, test = log[log["learner"] < 150], log[log["learner"] >= 150]
    predicted = HigherOrderKT(extended=True).fit(train).predict_proba(test)
    assert log_loss(test["correct"], predicted) < np.log(2)


def test_the_extended_model_costs_little_where_the_papers_is_true_and_the_log_small():
    test, losses = simulate_log(SKILLS, 1000, 10, random_state=99), []
    for seed in range(5):
        train = simulate_log(SKILLS, 20, 10, random_state=seed)
        models = [HigherOrderKT(each).fit(train) for each in (False, True)]
        losses.append([log_loss(test["correct"], each.predict_proba(test)) for each in models])
    plain, extended = np.mean(losses, axis=0)
    assert extended < plain + 0.01


def test_plain_knowledge_tracing_recovers_its_parameters_per_skill_or_per_learner():
    truth = SKILLS[2:].drop(columns=["a", "b"]).assign(knew=[0.2, 0.6])
    log = simulate_log(truth, 8000, 10, random_state=0)
    swapped = log.rename(columns={"learner": "skill", "skill": "learner"})
    for model in (KnowledgeTracing().fit(log), KnowledgeTracing("learner").fit(swapped)):
        assert model.parameters_[truth.columns].to_numpy() == pytest.approx(
            truth.to_numpy(), abs=0.03
        )


def test_the_majority_class_predicts_the_share_right_throughout():
    model = MajorityClass().fit(answers([1] * 79 + [0] * 19))
    assert model.predict_proba(small_log()) == pytest.approx(0.8, abs=1e-8)


@pytest.mark.parametrize(
    ("log", "message"),
    [
        (answers([1])[:0], "no rows"),
        (
            answers([1]).drop(columns="skill"),
            r"one column named 'skill'. Its columns are \['learner'",
        ),
        (answers([1, 0], learner=["a", None]), "Row 1 of the log has no 'learner'"),
        (answers([1, np.nan]), "Row 1 of the log has no 'correct'"),
        (answers([1, 0, 0.5]), "row 2 of the log has 0.5"),
        (answers([1], skill=[["a", "b"]]), "Each skill must be one id"),
        (answers([1, -1]), "row 1 of the log has -1"),
        (answers(["1", "0"]), "row 0 of the log has the text '1'"),
    ],
)
def test_a_bad_log_is_refused_with_the_cause(log, message):
    with pytest.raises(ValueError, match=message):
        HigherOrderKT().fit(log)


def test_fit_leaves_the_log_alone_and_comes_before_prediction(model):
    log = small_log()
    with pytest.raises(NotFittedError):
        model.predict_proba(log)
    model.fit(log)
    assert log.equals(small_log())


@pytest.mark.parametrize(
    ("change", "message"),
    [({"learn": 1.5}, "from 0 to 1"), ({"guess": 0.95}, "handicap"), ({"b": np.nan}, "finite")],
)
def test_the_simulator_refuses_impossible_parameters(change, message):
    with pytest.raises(ValueError, match=message):
        simulate_log(SKILLS.assign(**change))


def test_the_simulator_follows_the_learning_curve():
    skill = pd.DataFrame({"a": [2], "b": [0], "learn": [0.25], "guess": [0], "slip": [0.1]})
    log = simulate_log(skill, 40_000, 4, random_state=0)
    curve = log["correct"].to_numpy().reshape(-1, 4).mean(axis=0)
    assert curve == pytest.approx(0.9 * (1 - 0.5 * 0.75 ** np.arange(4)), abs=0.01)


def test_the_docstrings_example_runs():
    assert doctest.testmod(model_module) == (0, 4)


def test_the_worked_example_recovers_its_learn_rates(capsys):
    page = (Path(__file__).parents[3] / "docs" / "tracing.md").read_text(encoding="utf-8")
    example = re.search(r"```python\n(.*?)```", page, re.DOTALL)[1]
    names = {}
    exec(example.replace("sample(train)", "sample(train, draws=300)"), names)
    learn = names["model"].parameters_["learn"]
    assert learn.tolist() == pytest.approx([0.8, 0.6, 0.5, 0.3], abs=0.2)
    assert "r_hat" in capsys.readouterr().out
