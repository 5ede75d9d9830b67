"""Posterior draws, and how far they can be trusted."""

import warnings
from collections.abc import Iterable

import numpy as np
import pandas as pd
from sklearn.exceptions import ConvergenceWarning
lazy from arviz_stats.base.array import array_stats

from tagtrace.learning.arrays import Floats

#: The usual limit for one parameter is 1.01, but among hundreds some pass that by chance.
MOST_R_HAT = 1.05
#: For each chain.
LEAST_ESS = 50
MOST_DIVERGENT = 0.01


class Draws(dict[str, Floats]):
    """``(chain, draw, skill)`` arrays under ``a``, ``b``, ``learn``, ``guess`` and ``slip``."""

    def __init__(self, arrays: Iterable[tuple[str, Floats]], skills: pd.Index, divergences: int):
        super().__init__(arrays)
        self.skills = skills
        self.divergences = divergences

    def summary(self, level: float = 0.95) -> pd.DataFrame:
        """By parameter and skill: ``mean``, ``sd``, a central interval from ``low`` to ``high``,
        the mean's Monte Carlo error ``mcse``, bulk ``ess``, and rank-normalised split ``r_hat``.
        """
        if not 0 < level < 1:
            raise ValueError(f"level must be between 0 and 1, such as 0.95, not {level!r}")
        values = self._stacked()
        low, high = np.quantile(values, [(1 - level) / 2, (1 + level) / 2], axis=(1, 2))
        columns = {
            "mean": values.mean(axis=(1, 2)),
            "sd": values.std(axis=(1, 2)),
            "low": low,
            "high": high,
            "mcse": _diagnostic("mcse", values),
            "ess": _diagnostic("ess", values),
            "r_hat": _diagnostic("rhat", values),
        }
        return pd.DataFrame(columns, self._names())

    def warn_if_unreliable(self) -> None:
        values, names = self._stacked(), self._names()
        _, chains, draws = values.shape
        r_hat, ess = _diagnostic("rhat", values), np.nan_to_num(_diagnostic("ess", values))
        if (disagreeing := r_hat > MOST_R_HAT).any():
            name, skill = names[int(np.nanargmax(r_hat))]
            problem = (
                f"The chains disagree on {disagreeing.sum()} of {len(names)} parameters. R-hat is "
                f"{np.nanmax(r_hat):.2f} for {name} of skill {skill}. Take more draws; if that "
                "does not help, the posterior has several modes"
            )
        elif ess.min() < LEAST_ESS * chains:
            name, skill = names[int(ess.argmin())]
            problem = (
                f"The ESS is only {ess.min():.0f} for {name} of skill {skill}. Take more draws"
            )
        elif self.divergences > MOST_DIVERGENT * chains * draws:
            problem = f"{self.divergences} transitions diverged, so the tails may be too light"
        else:
            return
        warnings.warn(problem, ConvergenceWarning, stacklevel=3)

    def _stacked(self) -> Floats:
        return np.concatenate([np.moveaxis(values, -1, 0) for values in self.values()])

    def _names(self) -> pd.MultiIndex:
        return pd.MultiIndex.from_product([list(self), self.skills], names=["parameter", "skill"])


def _diagnostic(name: str, values: Floats) -> Floats:
    """NaN where there are too few chains or draws to tell."""
    return np.asarray(getattr(array_stats, name)(values, chain_axis=1, draw_axis=2), float)
