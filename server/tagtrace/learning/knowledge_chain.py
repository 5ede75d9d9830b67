"""Knowledge tracing's two-state chain: unknown to known, with no forgetting.

It carries P(unknown), because P(known) rounds to 1 after a long run of right answers. These
functions are plain arithmetic: live mastery calls them on arrays, and ``tracing`` compiles them.
"""

from typing import Any

#: A number, or an array of them.
Chance = Any

#: The least that a chance becomes. At 0 no evidence could revive it, and just above it is slow.
FLOOR = 1e-150


def chance_of(correct: Chance, unknown: Chance, guess: Chance, slip: Chance) -> Chance:
    """P(this answer), where ``correct`` is 1 or 0."""
    wrong = 1 - correct
    if_unknown = correct * guess + wrong * (1 - guess)
    if_known = correct * (1 - slip) + wrong * slip
    return unknown * if_unknown + (1 - unknown) * if_known


def given_answer(unknown: Chance, correct: Chance, guess: Chance, slip: Chance) -> Chance:
    """P(unknown) at an attempt, by Bayes' rule on its answer."""
    return unknown * chance_of(correct, 1, guess, slip) / chance_of(correct, unknown, guess, slip)


def after_attempt(unknown: Chance, learn: Chance) -> Chance:
    return unknown * (1 - learn) + FLOOR
