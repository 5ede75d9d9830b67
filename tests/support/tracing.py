"""Knowledge tracing stated plainly, by listing every path of hidden states."""

from itertools import product

import numpy as np
import pandas as pd
from scipy.special import expit, logit
from scipy.stats import norm

#: The paper's synthetic design has these learn rates.
SKILLS = pd.DataFrame(
    {
        "a": [1.2, 0.8, 1.5, 1.0],
        "b": [-0.5, 0.0, 0.5, 1.0],
        "learn": [0.8, 0.6, 0.5, 0.3],
        "guess": [0.2, 0.25, 0.15, 0.3],
        "slip": [0.1, 0.15, 0.05, 0.2],
    }
)
THETA = np.linspace(-8, 8, 641)
PRIOR = norm.pdf(THETA) / norm.pdf(THETA).sum()


def small_log(seed=0, rows=30, learners=3):
    """Skills and learners interleave, and pairs differ in length."""
    random = np.random.default_rng(seed)
    columns = {
        "learner": random.choice([f"learner {n}" for n in range(learners)], rows),
        "skill": random.choice(["sums", "angles", "ratios"], rows),
        "item": random.integers(4, size=rows),
        "correct": random.integers(2, size=rows),
    }
    return pd.DataFrame(columns)


def paths(rows, skill, items=None):
    """For one pair: each path of states, one longer than the rows, and its chance by theta."""
    knew = skill["knew"] if "knew" in skill else expit(1.7 * skill["a"] * (THETA - skill["b"]))
    learn = expit(logit(skill["learn"]) + skill.get("learn_slope", 0) * THETA)
    least = 1.5 if "gap_slope" in skill else 0
    gap = np.log((1 / skill["slip"] - 1 - least) * (1 / skill["guess"] - 1) - 1)
    for states in product([False, True], repeat=len(rows) + 1):
        chance = knew if states[0] else 1 - knew
        for known, after, row in zip(states, states[1:], rows.itertuples(), strict=False):
            ease, wider = (0, 0) if items is None else items.loc[row.item]
            right = logit(skill["guess"]) + skill.get("guess_slope", 0) * THETA + ease
            if known:
                right += np.logaddexp(0, gap + skill.get("gap_slope", 0) * THETA + wider)
                right = np.log(least + np.exp(right))
            chance = chance * expit(right if row.correct else -right)
            chance = chance * (float(after) if known else learn if after else 1 - learn)
        yield states, chance


def joint(rows, parameters, items=None, known=None):
    """P(one learner's rows, theta). ``known`` is a (skill, step) that must be known too."""
    chance = PRIOR
    for name, pair in rows.groupby("skill"):
        step = known[1] if known and known[0] == name else None
        found = paths(pair, parameters.loc[name], items)
        chance = chance * sum(each for states, each in found if step is None or states[step])
    return chance


def log_likelihood(log, parameters, items=None):
    return sum(np.log(joint(rows, parameters, items).sum()) for _, rows in log.groupby("learner"))
