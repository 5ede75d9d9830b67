"""The even grid of proficiencies over which ``theta`` is integrated out."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from tagtrace.learning.arrays import Floats, shares

_REACH = 4.5
_FEWEST = 32


@dataclass(frozen=True)
class Grid:
    """A grid of one node puts everyone at 0, which is plain knowledge tracing."""

    size: int

    @classmethod
    def resolving(cls, precision: float, most: int) -> Self:
        """Nodes about one s.d. apart, for learners whose posterior has this precision."""
        wanted = 2 * _REACH * np.sqrt(precision)
        return cls(int(np.clip(np.ceil(wanted / 16) * 16, _FEWEST, most)))

    @property
    def spacing(self) -> float:
        return 2 * _REACH / self.size

    @cached_property
    def nodes(self) -> Floats:
        return (np.arange(self.size) - (self.size - 1) / 2) * self.spacing

    @cached_property
    def prior(self) -> Floats:
        return shares(np.exp(-(self.nodes**2) / 2))

    def moments(self, weights: Floats) -> tuple[Floats, Floats]:
        """Each row's mean and s.d. No s.d. is less than that of the grid's own rounding."""
        mean = weights @ self.nodes
        variance = weights @ self.nodes**2 - mean**2
        return mean, np.sqrt(np.maximum(variance, self.spacing**2 / 12))
