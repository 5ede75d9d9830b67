"""Knowledge tracing's two-state chain: unknown to known, with no forgetting.

It carries P(unknown), because P(known) rounds to 1 after a long run of right answers.
"""

import numpy as np
from numpy.typing import NDArray

from tagtrace.learning.arrays import Floats


def chance_right(unknown: Floats, guess: Floats, slip: float) -> Floats:
    return np.asarray(unknown * guess + (1 - unknown) * (1 - slip))


def after_answer(
    unknown: Floats, correct: NDArray[np.bool_], guess: Floats, slip: float, learn: float
) -> Floats:
    """Bayes' rule on the answer, then the chance of learning from the attempt."""
    right = chance_right(unknown, guess, slip)
    likelihood_ratio = np.where(correct, guess / right, (1 - guess) / (1 - right))
    return np.asarray(unknown * likelihood_ratio * (1 - learn))
