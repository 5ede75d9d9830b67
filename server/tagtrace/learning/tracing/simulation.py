"""Response logs drawn from the model."""

from numbers import Integral

import numpy as np
import pandas as pd
from sklearn.utils import check_random_state, check_scalar

from tagtrace.learning.knowledge_chain import chance_of
from tagtrace.learning.tracing.chances import chances_at, check_parameters, least_odds, lines_of


def simulate_log(
    parameters: pd.DataFrame,
    learners: int = 100,
    attempts: int = 100,
    *,
    random_state: int | np.random.RandomState | None = None,
) -> pd.DataFrame:
    """A log in which every learner attempts every skill so many times, taking skills in turn.

    ``parameters`` has a row for each skill, with ``a``, ``b``, ``learn``, ``guess`` and ``slip``,
    as ``parameters_`` does. Beside ``learner``, ``skill`` and ``correct``, the log has the truth:
    whether the skill was ``known`` at that attempt, and the learner's ``theta``.
    """
    check_scalar(learners, "learners", Integral, min_val=1)
    check_scalar(attempts, "attempts", Integral, min_val=1)
    check_parameters(parameters)
    random, n_skills = check_random_state(random_state), len(parameters)
    theta = random.standard_normal(learners)
    cells = np.arange(n_skills), np.zeros((n_skills, 2))
    chances = chances_at(theta, lines_of(parameters), *cells, least_odds(parameters))
    # Each becomes learners x 1 x skills, to meet the attempts on the middle axis.
    knew, learn, guess, slip = (chance.T[:, None] for chance in chances)
    needed = np.where(random.random_sample(knew.shape) < knew, 0, random.geometric(learn))
    known = np.arange(attempts)[:, None] >= needed
    correct = random.random_sample(known.shape) < chance_of(1, 1 - known, guess, slip)
    columns = {
        "learner": np.repeat(np.arange(learners), attempts * n_skills),
        "skill": parameters.index[np.tile(np.arange(n_skills), learners * attempts)],
        "correct": correct.ravel().astype(int),
        "known": known.ravel(),
        "theta": np.repeat(theta, attempts * n_skills),
    }
    return pd.DataFrame(columns)
