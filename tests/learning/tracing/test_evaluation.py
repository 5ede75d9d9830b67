import numpy as np
import pandas as pd
import pytest
from scipy.stats import t as student

from tagtrace.learning import HigherOrderKT, compare_tracers, simulate_log, split_log
from tagtrace.learning.tracing.curves import learning_curves
from tests.support.tracing import SKILLS, small_log

pytestmark = pytest.mark.filterwarnings("error")


class Says:
    def __init__(self, *chances):
        self.chances = np.array(chances)

    def predict_proba(self, log):
        return self.chances


def pairs(log):
    return set(zip(log["learner"], log["skill"], strict=True))


def test_held_out_learners_are_wholly_unseen():
    log = small_log(rows=900, learners=50)
    train, test = split_log(log, random_state=0)
    assert (train["learner"].nunique(), test["learner"].nunique()) == (40, 10)
    assert pd.concat([train, test]).sort_index().equals(log)
    assert train.index.is_monotonic_increasing
    assert test.index.is_monotonic_increasing
    assert not test.equals(split_log(log, random_state=1)[1])


@pytest.mark.parametrize(("share", "expected"), [(0.2, 0.2), (0.99, 0.75)])
def test_held_out_pairs_are_whole_and_leave_every_learner_a_skill(share, expected):
    log = simulate_log(SKILLS, 500, 3, random_state=0)
    train, test = split_log(log, "pairs", share, random_state=0)
    assert not pairs(train) & pairs(test)
    assert train["learner"].nunique() == 500
    assert test["skill"].value_counts().to_numpy() / 1500 == pytest.approx(expected, abs=0.05)


@pytest.mark.parametrize("by", ["learners", "pairs"])
def test_even_a_tiny_share_holds_something_out(by):
    assert len(split_log(small_log(), by, 1e-9, random_state=0)[1])


def test_the_table_is_what_a_calculation_by_hand_gives():
    test = pd.DataFrame({"learner": list("abcabc"), "skill": 0, "correct": [1, 1, 0, 1, 0, 1]})
    first, second = Says(0.9, 0.8, 0.3, 0.6, 0.2, 0.7), Says(0.9, 0.4, 0.6, 0.8, 0.7, 0.7)
    table = compare_tracers({"first": first, "second": second}, test)
    # The learners' accuracies fall by 0, 1 and 0.5: a mean of 0.5 and an s.d. of 0.5.
    likelihood = np.log(0.9 * 0.4 * 0.4 * 0.8 * 0.3 * 0.7)
    assert table.loc["second"].to_dict() == pytest.approx(
        {
            "accuracy": 3 / 6,
            "accuracy_right": 3 / 4,
            "accuracy_wrong": 0,
            "log_likelihood": likelihood,
            "t": -(3**0.5),
            "p": 2 * student.sf(3**0.5, 2),
            "auc": 5.5 / 8,
            "log_loss": -likelihood / 6,
        }
    )
    assert table.loc["first", ["accuracy", "auc"]].tolist() == [1, 1]


def test_what_the_rows_cannot_give_is_nan():
    test = pd.DataFrame({"learner": 0, "skill": 0, "correct": [1, 1]})
    row = compare_tracers({"a": Says(0.9, 0.9), "b": Says(0.9, 0.2)}, test).loc["b"]
    assert list(row.index[row.isna()]) == ["accuracy_wrong", "t", "p", "auc"]


def test_learning_curves_follow_the_simulated_truth():
    log = simulate_log(SKILLS, 20_000, 5, random_state=0)
    curves = learning_curves(HigherOrderKT().fit(log), log)
    truth = log.groupby(["skill", log.groupby(["learner", "skill"]).cumcount()]).mean()
    assert (curves["answers"] == 20_000).all()
    assert curves["observed"].tolist() == pytest.approx(truth["correct"].tolist())
    assert curves["predicted"].tolist() == pytest.approx(truth["correct"].tolist(), abs=0.025)
    assert curves["known"].tolist() == pytest.approx(truth["known"].tolist(), abs=0.05)
