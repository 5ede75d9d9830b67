"""From a model's parameters to the chain's four chances, at each proficiency.

Every model here is a special case of one form, in which four lines in ``theta`` set the chances::

    logit knew      = line 0
    logit learn     = line 1
    logit guess     = line 2 + the item's ease
    odds (1 - slip) = least + odds guess * (1 + exp(line 3 + the item's gap))
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from tagtrace.learning.arrays import Floats, Ints

#: IRT's constant, which makes the logistic curve nearly the normal one.
SCALING = 1.7
#: No logit is beyond this, so that no answer is impossible.
LIMIT = 25.0
#: The paper's bounds: on guess and slip, and on ``a``.
CAP = 0.4
MOST_A = 2.5
#: ``least`` in the extended model, and 0 in the others. It keeps slip under the cap.
#: Without it, a hard log is best fitted by a "known" in which most answers are wrong.
LEAST_ODDS = (1 - CAP) / CAP
PARAMETERS = ["a", "b", "learn", "guess", "slip"]
SLOPES = ["learn_slope", "guess_slope", "gap_slope"]
ITEM_EFFECTS = ["ease", "gap"]


class Chances(NamedTuple):
    """Skills x nodes for the first two. Cells x nodes for the rest: a cell is a skill's item."""

    knew: Floats
    learn: Floats
    guess: Floats
    slip: Floats


def bounded_expit(logits: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-np.clip(logits, -LIMIT, LIMIT))))


def chances_at(
    theta: Floats, lines: Floats, cell_skill: Ints, cell_effects: Floats, least: float
) -> Chances:
    """``lines`` is skills x 4 x (intercept, slope), and ``cell_effects`` cells x (ease, gap)."""
    values = lines[..., :1] + lines[..., 1:] * theta
    guess_odds = np.exp(np.clip(values[cell_skill, 2] + cell_effects[:, :1], -LIMIT, LIMIT))
    widening = 1 + np.exp(np.minimum(values[cell_skill, 3] + cell_effects[:, 1:], 2 * LIMIT))
    return Chances(
        bounded_expit(values[:, 0]),
        bounded_expit(values[:, 1]),
        guess_odds / (1 + guess_odds),
        np.maximum(1 / (1 + least + guess_odds * widening), expit(-LIMIT)),
    )


def least_odds(parameters: pd.DataFrame) -> float:
    return LEAST_ODDS if parameters.columns.isin(SLOPES).any() else 0.0


def lines_of(parameters: pd.DataFrame) -> Floats:
    """From ``PARAMETERS`` and any ``SLOPES``. ``knew`` may take the place of ``a`` and ``b``."""

    def logits(name: str) -> Floats:
        return np.asarray(np.clip(logit(parameters[name].to_numpy(float)), -LIMIT, LIMIT))

    lines = np.zeros((len(parameters), 4, 2))
    if "knew" in parameters:
        lines[:, 0, 0] = logits("knew")
    else:
        lines[:, 0, 1] = SCALING * parameters["a"]
        lines[:, 0, 0] = -lines[:, 0, 1] * parameters["b"]
    lines[:, 1, 0], lines[:, 2, 0] = logits("learn"), logits("guess")
    widening = (np.exp(-logits("slip")) - least_odds(parameters)) / np.exp(lines[:, 2, 0])
    lines[:, 3, 0] = np.log(np.maximum(widening - 1, expit(-LIMIT)))
    lines[:, 1:, 1] = parameters.reindex(columns=SLOPES, fill_value=0.0)
    return lines


def check_parameters(parameters: pd.DataFrame) -> None:
    """Refuse a table from outside that ``lines_of`` could not take at its word."""
    start = ["knew"] if "knew" in parameters else ["a", "b"]
    if missing := [name for name in [*start, *PARAMETERS[2:]] if name not in parameters]:
        raise ValueError(f"The parameters need a column for {', '.join(missing)}")
    if parameters.empty or not parameters.index.is_unique:
        raise ValueError("The parameters need one row for each skill")
    for name in parameters.columns.intersection([*start, *PARAMETERS[2:], *SLOPES]):
        values = parameters[name].to_numpy(float)
        if not np.isfinite(values).all():
            raise ValueError(f"Every {name} must be a finite number")
        if name in ("knew", *PARAMETERS[2:]) and (np.abs(values - 0.5) > 0.5).any():
            raise ValueError(f"Every {name} must be from 0 to 1")
    guess, slip, least = parameters["guess"], parameters["slip"], least_odds(parameters)
    if (guess + slip > 1 + 1e-9).any():
        raise ValueError("guess + slip must be at most 1, or knowing a skill would be a handicap")
    if (guess + slip + least * slip * (1 - guess) > 1 + 1e-9).any():
        raise ValueError(
            f"With slopes, the odds of 1 - slip must exceed those of guess by {least:g}"
        )
