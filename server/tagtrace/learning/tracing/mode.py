"""Climbing to a posterior's mode."""

import warnings
from collections.abc import Callable
from typing import Any, Protocol

import numpy as np
from scipy.optimize import minimize
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import ThreadpoolController

from tagtrace.learning.arrays import Floats

#: The steps of each climb. The scale is taken afresh for each, and changes most at first.
_CLIMBS = (4, 4, 8, 8, 16, 16, 32, 32, 64, 64, 128, 128, 256, 256)
#: The mode is reached when no coordinate is about this many posterior s.d. from it.
_TOLERANCE = 0.005

_THREADS = ThreadpoolController()

#: Told the share of the work that is done, now and then.
Progress = Callable[[float], object]


def one_thread() -> Any:
    """BLAS's threads slow products as small as these, and badly so on a busy machine."""
    return _THREADS.limit(limits=1, user_api="blas")


def quietly(share: float) -> None:
    """Progress that is shown to nobody."""


class Posterior(Protocol):
    def __call__(self, point: Floats) -> tuple[float, Floats]:
        """The log density, up to a constant, and its gradient."""

    def scale(self, point: Floats) -> Any:
        """A sparse matrix ``R`` such that ``R R'`` is roughly the covariance near the point."""


def rounded(
    posterior: Posterior, point: Floats, scale: Any
) -> Callable[[Floats], tuple[float, Floats]]:
    """Minus the log density at ``point + scale @ move``, which is about round, and its gradient."""
    back = -scale.T

    def energy(move: Floats) -> tuple[float, Floats]:
        value, gradient = posterior(point + scale @ move)
        return -value, back @ gradient

    return energy


def climb(
    posterior: Posterior, point: Floats, scale: Any, steps: int, least_gain: float = 0
) -> tuple[Floats, bool]:
    """Some steps of L-BFGS. Returns the new point, and whether it is the mode.

    It ends early after a step that gains less than ``least_gain`` of the log density.
    """
    with one_thread():
        energy, start = rounded(posterior, point, scale), np.zeros_like(point)
        first = energy(start)
        # L-BFGS-B tries a step of length 1 first. In these units, that is Newton's step.
        unit = max(float(np.linalg.norm(first[1])), _TOLERANCE)

        def loss(move: Floats) -> tuple[float, Floats]:
            value, gradient = energy(unit * move) if move.any() else first
            return value, unit * gradient

        options = {"maxiter": steps, "ftol": least_gain, "gtol": unit * _TOLERANCE}
        found = minimize(loss, start, jac=True, method="L-BFGS-B", options=options)
    return point + scale @ (unit * found.x), np.abs(found.jac).max() <= unit * _TOLERANCE


def find_mode(posterior: Posterior, point: Floats, progress: Progress) -> Floats:
    for done, steps in enumerate(_CLIMBS):
        progress(done / len(_CLIMBS))
        point, arrived = climb(posterior, point, posterior.scale(point), steps)
        if arrived:
            return point
    warnings.warn("The fit stopped short of the posterior mode", ConvergenceWarning, stacklevel=4)
    return point
